#include "c_api/pointers.h"

using namespace aicore;
using namespace aicore::test;

TEST_CASE("the C API's functions of bits") {
  checkClean(runKernel([] {
    CHECK(asc_popc(0xf1) == 5);
    CHECK(asc_zero_bits_cnt(0xf1) == 59);
    CHECK(asc_clz(0xf1) == 56);
    CHECK(asc_ffs(0x28) == 3);
    CHECK(asc_ffs(0) == -1);
    CHECK(asc_ffz(0x17) == 3);
    CHECK(asc_sflbits(0x0f00000000000000) == 3);
    CHECK(asc_sflbits(-2) == 62);
    CHECK(asc_sflbits(-1) == -1);
    CHECK(asc_set_nthbit(0, -63) == 2);
    CHECK(asc_clear_nthbit(7, 65) == 5);
  }));
}

TEST_CASE("the C API's scalar conversions and atomics") {
  checkClean(runHost(
      [] {
        auto *counter = inGm<uint32_t>(1, kZero);
        launch([&] {
          CHECK(asc_float2int32_rn(2.5F) == 2);
          CHECK(asc_float2int32_rna(2.5F) == 3);
          CHECK(asc_float2int32_rd(-2.5F) == -3);
          CHECK(asc_float2int32_ru(2.1F) == 3);
          asc_store_dev(counter, 4);
          CHECK(asc_atomic_add(counter, 3) == 4);
          CHECK(asc_atomic_sub(counter, 1) == 7);
          CHECK(asc_atomic_xor(counter, 3) == 6);
          CHECK(asc_atomic_cas(counter, 5, 9) == 5);
          CHECK(asc_atomic_inc(counter, 9) == 9);
          CHECK(*counter == 0);
          CHECK(std::array{asc_atomic_dec(counter, 6), asc_atomic_or(counter, 9), asc_atomic_and(counter, 12),
                           asc_atomic_min(counter, 5), asc_atomic_max(counter, 8),
                           *counter} == std::array<uint32_t, 6>{0, 6, 15, 12, 5, 8});
        });
      },
      "950"));
}

TEST_CASE("asc_set_ctrl changes the bits that differ") {
  for (const char *chip : {"910b", "950"}) {
    checkClean(runKernel(
        [] {
          half *x = filled(inUb<half>(0), 16, [](int) { return 60000; });
          asc_set_ctrl(asc_clear_nthbit(asc_get_ctrl(), 48));
          const AscendC::LocalTensor<half> tensor(AscendC::TPosition::VECCALC, 0, 16);
          AscendC::Add(tensor, tensor, tensor, 16);
          CHECK(static_cast<float>(x[0]) == 65504);
        },
        chip));
  }
  checkNotes(runKernel([] {
               asc_init(), asc_set_ctrl(asc_set_nthbit(asc_get_ctrl(), 49));
               CHECK((asc_get_ctrl() >> 49 & 1) == 1);
               asc_ub_dcci_single(inUb<void>(0)), asc_init();
             }),
             Code::ParameterRange, "the caching of UB");
  checkRaises(runKernel([] { asc_dcci_entire_ub(); }), Code::ParameterRange, "asks for asc_set_ctrl");
  checkRaises(runKernel([] { asc_set_ctrl(asc_set_nthbit(asc_get_ctrl(), 50)); }, "950"), Code::ParameterRange,
              "bit 50");
}

TEST_CASE("asc_set_ctrl sets the mask's mode, and saturates integers") {
  checkClean(runKernel([] {
    int16_t *x = filled(inUb<int16_t>(0), 256, [](int) { return 30000; });
    asc_set_ctrl(asc_get_ctrl() | 1ULL << 53 | 1ULL << 56), asc_set_vector_mask(0, 130);
    asc_add(x, x, x, 1, 1, 1, 1, 8, 8, 8);
    CHECK(first(x + 129, 2) == std::vector<double>{32767, 30000});
    CHECK((asc_get_ctrl() >> 56 & 1) == 1);
    asc_set_mask_norm();
    CHECK((asc_get_ctrl() >> 56 & 1) == 0);
  }));
}

TEST_CASE("each of the C API's waits orders a copy in before the copy out") {
  const auto run = [](const std::function<void()> &before, const std::function<void()> &between) {
    return runChecked(
        [&] {
          float *gm = inGm<float>(16, kIndex);
          launch([&] {
            float *ub = inUb<float>(0);
            before();
            asc_copy_gm2ub(ub, gm, 32);
            between();
            asc_copy_ub2gm(gm + 8, ub, 32);
          });
        },
        "950");
  };
  const auto nothing = [] {};
  checkRaises(run(nothing, nothing), Code::PipeRace, "asc_copy_ub2gm can read");
  checkClean(run(nothing, [] { asc_sync(); }));
  checkClean(run(nothing, [] { asc_sync_mte2(0); }));
  checkClean(run(nothing, [] {
    asc_sync_notify(PIPE_MTE2, PIPE_MTE3, EVENT_ID1), asc_sync_wait(PIPE_MTE2, PIPE_MTE3, EVENT_ID1);
  }));
  checkClean(run([] { asc_lock(PIPE_MTE2, 3); },
                 [] { asc_unlock(PIPE_MTE2, 3), asc_lock(PIPE_MTE3, 3), asc_unlock(PIPE_MTE3, 3); }));
}

TEST_CASE("the C API's meetings join the right cores") {
  std::string order;
  const auto kernel = [&] {
    if (ASC_IS_AIC) {
      asc_sync_block_wait(PIPE_S, 1);
      order += 'c';
      asc_sync_intra_arrive(PIPE_FIX, 16 + 2);
      return;
    }
    CHECK(asc_get_block_idx() < asc_get_block_num());
    CHECK(asc_get_sub_block_num() == 2);
    order += 'a';
    asc_sync_inter_arrive(PIPE_MTE3, 0), asc_sync_inter_wait(PIPE_S, 0);
    asc_sync_subblock_arrive(PIPE_MTE3, 3), asc_sync_subblock_wait(PIPE_S, 3);
    asc_sync_block_arrive(PIPE_MTE3, 1);
    if (asc_get_sub_block_id() == 0) return;
    asc_sync_intra_wait(PIPE_S, 2);
    order += 'z';
  };
  checkClean(runKernel(kernel, "950", 2, abi::KernelType::Mix1To2));
  CHECK((order == "aaaacczz" || order == "aaaaczcz"));
}

TEST_CASE("each chip has only the C API's functions whose pages list it") {
  const auto reciprocal = [] { asc_rcp(inUb<float>(256), filled(inUb<float>(0), 64, kIndex), 64); };
  checkRaises(runKernel(reciprocal, "950"), Code::WrongChip, "the 950 has no asc_rcp");
  checkRaises(runKernel(reciprocal, "310p"), Code::WrongChip, "the 310p has no asc_rcp");
  const auto both = [&] { reciprocal(), asc_set_ffts_base_addr(0); };
  const Report report = runKernel(both, "950");
  REQUIRE(report.diagnostics.size() == 2);
  CHECK(messagesOf(report).find("the 950 has no asc_set_ffts_base_addr") != std::string::npos);
}

TEST_CASE("functions that need no unit, or that share a name, have their pages' chips too") {
  checkRaises(runKernel([] { asc_popc(1); }, "310p"), Code::WrongChip, "has no asc_popc");
  checkRaises(runKernel([] { asc_sync(); }, "310b"), Code::WrongChip, "has no asc_sync");
  checkRaises(runKernel([] { asc_get_phy_buf_addr(0); }, "310p"), Code::WrongChip, "has no asc_get_phy_buf_addr");
  static_assert(asc_get_vf_len() == 256);
  checkRaises(runKernel([] { asc_get_vf_len(); }), Code::WrongChip, "has no asc_get_vf_len");
  checkRaises(runKernel([] { asc_dcci_entire_ub(); }, "950"), Code::WrongChip, "has no asc_dcci_entire_ub");
  checkRaises(runKernel([] { asc_float2int32_rn(1.5F); }), Code::WrongChip, "with these arguments");
  checkRaises(runKernel([] { asc_float2int32_rn(inUb<int32_t>(0), inUb<float>(0), 8); }, "950"), Code::WrongChip,
              "with these arguments");
}

TEST_CASE("a mutex that does not block orders what follows its release, and not what it holds") {
  const auto run = [](const std::function<void(float *)> &between) {
    return runChecked(
        [&] {
          float *gm = inGm<float>(16, kIndex);
          launch([&] {
            asc_init();
            asc_lock(PIPE_MTE2, 3), asc_copy_gm2ub(inUb<float>(0), gm, 32), asc_unlock(PIPE_MTE2, 3);
            asc_lock(PIPE_MTE3, 3, ASC_LOCK_NON_BLOCK);
            between(gm);
          });
        },
        "950");
  };
  const auto release = [] { asc_unlock(PIPE_MTE3, 3, ASC_LOCK_NON_BLOCK); };
  const auto copyOut = [](float *gm) { asc_copy_ub2gm(gm + 8, inUb<float>(0), 32); };
  checkRaises(run([](float *) { asc_unlock(PIPE_MTE3, 3); }), Code::ParameterRange, "does not pair");
  checkRaises(run([](float *) { asc_lock(PIPE_V, 3); }), Code::ParameterRange, "does not pair");
  checkRaises(run([&](float *gm) { copyOut(gm), release(); }), Code::PipeRace, "asc_copy_ub2gm can read");
  checkClean(run([&](float *gm) { release(), asc_lock(PIPE_MTE3, 3), copyOut(gm), asc_unlock(PIPE_MTE3, 3); }));
}

TEST_CASE("the C API's scalar exchange takes float and int32_t") {
  checkClean(runHost(
      [] {
        auto *real = inGm<float>(1, kZero);
        auto *whole = inGm<int32_t>(1, kZero);
        launch([&] { asc_atomic_exch(real, 2.5F), asc_atomic_cas(whole, 0, -7); });
        CHECK(std::pair(*real, *whole) == std::pair(2.5F, -7));
      },
      "950"));
}

TEST_CASE("the C API's other waits order a copy out before the buffer's next write") {
  const auto run = [](const std::function<void()> &between) {
    return runChecked([&] {
      float *gm = inGm<float>(16, kIndex);
      launch([&] {
        asc_copy_gm2ub(inUb<float>(0), gm, 32), asc_sync_vec();
        asc_copy_ub2gm(gm + 8, inUb<float>(0), 32), between();
        asc_copy_gm2ub(inUb<float>(0), gm, 32);
      });
    });
  };
  checkClean(run([] { asc_sync_mte3(0); }));
  checkClean(run([] { asc_sync_pipe(PIPE_ALL); }));
  checkRaises(run([] { asc_sync_pipe(PIPE_V), asc_sync_data_barrier(DSB_ALL); }), Code::PipeRace, "asc_copy_gm2ub");
}

TEST_CASE("the C API's system variables and caches") {
  checkClean(runHost([] {
    auto *words = inGm<uint64_t>(8, kIndex);
    launch(
        [&] {
          asc_set_ffts_base_addr(4096);
          CHECK(asc_get_ffts_base_addr() == 4096);
          CHECK(asc_get_core_id() == asc_get_block_idx());
          const int64_t start = asc_get_system_cycle();
          asc_datacache_preload(words, 0), asc_dcci_single(words);
          asc_icache_preload(onChip<void>(asc_get_program_counter()), 1);
          CHECK(asc_get_icache_preload_status() == 0);
          CHECK(asc_get_system_cycle() >= start);
          asc_set_store_atomic_config_v1(3, 0);
          asc_store_atomic_config config;
          asc_get_store_atomic_config(config);
          CHECK(config.atomic_type == 3);
          asc_set_atomic_none();
        },
        2);
  }));
  checkClean(runKernel(
      [] {
        uint32_t version = 0;
        asc_get_arch_ver(version);
        CHECK(version != 0);
        __VEC_SCOPE__ { asc_clear_ar_spr(); }
        CHECK(std::pair(asc_get_ar_spr(), asc_get_squeeze_status()) == std::pair<int64_t, int64_t>(0, 0));
      },
      "950"));
}

TEST_CASE("asc_dci drops what the cache holds, and needs a barrier first") {
  const auto run = [](const std::function<void(const AscendC::GlobalTensor<int32_t> &)> &before) {
    return runChecked(
        [&] {
          const auto gm = global(std::vector<int32_t>(16));
          launch([&] { asc_init(), before(gm), asc_dci(); });
        },
        "950");
  };
  const auto wait = [] { asc_sync_data_barrier(DSB_ALL); };
  checkClean(run([&](auto gm) { gm.GetValue(0), wait(); }));
  checkClean(run([&](auto gm) { gm.SetValue(0, 1), asc_dcci_entire_out(), wait(); }));
  checkRaises(run([&](auto gm) { gm.SetValue(0, 1), wait(); }), Code::CacheLine, "discards a store");
  checkRaises(run([](auto) { asc_sync_data_barrier(DSB_UB); }), Code::ParameterRange, "asc_sync_data_barrier");
}

TEST_CASE("the C API's scalar calls have their own pages' limits") {
  checkClean(runKernel([] { asc_icache_preload(nullptr, 32), asc_get_phy_buf_addr(192 << 10); }));
  checkRaises(runKernel([] { asc_get_phy_buf_addr((192 << 10) + 1); }), Code::ParameterRange, "offset");
  const auto array = [] {
    const abi::Site site{"left", __FILE__, __LINE__};
    abi::aicore_cube_array(&site, abi::Position::A2, 512);
  };
  for (const bool isArrayFirst : {false, true}) {
    const auto kernel = [&] {
      if (isArrayFirst) array();
      asc_get_phy_buf_addr(0);
      if (!isArrayFirst) array();
    };
    checkRaises(runKernel(kernel, "910b", 1, abi::KernelType::Cube), Code::WrongPosition, "on-chip arrays");
  }
  checkRaises(runKernel([] { asc_sync_data_barrier(DSB_SEQ); }), Code::ParameterRange, "DSB_UB");
  checkRaises(runKernel([] { asc_set_store_atomic_config_v2(2, 2); }, "950"), Code::ParameterRange, "9 or 10");
  checkRaises(runKernel([] { asc_lock(PIPE_V, 0, ASC_LOCK_NON_BLOCK); }, "950"), Code::EventMisuse, "still locked");
}

TEST_CASE("the C API's registers start afresh with each launch") {
  checkClean(runHost([] {
    launch([] {
      asc_set_ffts_base_addr(64);
      CHECK(asc_get_ffts_base_addr() == 64);
    });
    launch([] { CHECK(asc_get_ffts_base_addr() == 0); });
  }));
}

TEST_CASE("the C API joins a cube core and one vector core by any id up to 15") {
  const auto kernel = [] {
    if (ASC_IS_AIC) asc_sync_intra_arrive(PIPE_FIX, 15);
    else if (asc_get_sub_block_id() == 0) asc_sync_intra_wait(PIPE_V, 15);
  };
  checkClean(runChecked([&] { launch(kernel, 1, abi::KernelType::Mix1To2); }, "950"));
}

TEST_CASE("only one pipe at a time uses a cross-core flag of the C API") {
  const auto run = [](const std::function<void()> &onCube, const std::function<void()> &onVector) {
    return runChecked([&] { launch([&] { ASC_IS_AIC ? onCube() : onVector(); }, 1, abi::KernelType::Mix1To2); }, "950");
  };
  const auto setTwice = [] { asc_sync_block_arrive(PIPE_FIX, 2), asc_sync_block_arrive(PIPE_FIX, 2); };
  checkRaises(run(setTwice, [] { asc_sync_block_wait(PIPE_MTE2, 2), asc_sync_block_wait(PIPE_V, 2); }),
              Code::EventMisuse, "at the same time");
  checkClean(run(setTwice, [] { asc_sync_block_wait(PIPE_S, 2), asc_sync_block_wait(PIPE_V, 2); }));
  checkClean(run(setTwice, [] {
    asc_sync_block_wait(PIPE_MTE2, 2), asc_sync_notify(PIPE_MTE2, PIPE_V, 0), asc_sync_wait(PIPE_MTE2, PIPE_V, 0);
    asc_sync_block_wait(PIPE_V, 2);
  }));
  const auto waitTwice = [] {
    for (int i = 0; i < 2 && asc_get_sub_block_id() == 0; ++i) asc_sync_intra_wait(PIPE_V, 2);
  };
  checkRaises(run([] { asc_sync_intra_arrive(PIPE_FIX, 2), asc_sync_intra_arrive(PIPE_MTE1, 2); }, waitTwice),
              Code::EventMisuse, "at the same time");
}

TEST_CASE("a store that bypasses the cache waits for the write-back of its line") {
  const auto run = [](bool isDirty, const std::function<void(int32_t *)> &afterFlush) {
    return runChecked(
        [&] {
          const auto gm = global(std::vector<int32_t>(32));
          launch([&] {
            if (isDirty) gm.SetValue(0, 1);
            asc_dcci_single(gm.GetPhyAddr()), afterFlush(gm.GetPhyAddr());
          });
        },
        "950");
  };
  checkRaises(run(true, [](int32_t *gm) { asc_store_dev(gm + 1, 2); }), Code::CacheLine, "write-back of a flushed");
  checkClean(run(true, [](int32_t *gm) { asc_sync_data_barrier(DSB_DDR), asc_store_dev(gm + 1, 2); }));
  checkClean(run(true, [](int32_t *gm) { asc_store_dev(gm + 16, 2), asc_atomic_add(gm, 2); }));
  checkClean(run(false, [](int32_t *gm) { asc_store_dev(gm, 2); }));
}

TEST_CASE("a core that is alone in its block answers its own asc_sync_block_arrive") {
  for (const auto type : {abi::KernelType::Vector, abi::KernelType::Cube}) {
    const auto wait = [&](int times) {
      const auto kernel = [&] {
        asc_sync_block_arrive(PIPE_S, 1);
        for (int i = 0; i < times; ++i) asc_sync_block_wait(PIPE_S, 1);
      };
      return runKernel(kernel, "950", 2, type);
    };
    checkClean(wait(1));
    checkRaises(wait(2), Code::Deadlock, "");
  }
}

#include "simt/threads.h"
#include "simt_api/cooperative_groups.h"

using namespace aicore;
using namespace aicore::test;
namespace cg = cooperative_groups;

TEST_CASE("a block, its tiles and the lanes that meet are groups with their own ranks") {
  checkClean(runThreads(dim3(2), dim3(16, 4), [](int32_t *) {
    const auto block = cg::this_thread_block();
    const int rank = static_cast<int>(threadIdx.y * 16 + threadIdx.x), place = rank % 8;
    block.sync();
    CHECK(std::array{block.thread_rank(), block.size(), block.num_threads(), block.dim_threads().y, block.group_dim().x,
                     block.group_index().x, block.thread_index().y} ==
          std::array<unsigned, 7>{unsigned(rank), 64, 64, 4, 16, blockIdx.x, threadIdx.y});

    const auto tile = cg::tiled_partition<8>(block);
    tile.sync();
    CHECK(numbers(std::array{tile.thread_rank(), tile.size(), tile.num_threads(), tile.meta_group_rank(),
                             tile.meta_group_size()}) == numbers(std::array{place, 8, 8, rank / 8, 8}));
    CHECK(std::array{tile.shfl(rank, 3), tile.shfl_up(rank, 2), tile.shfl_down(rank, 2), tile.shfl_xor(rank, 1)} ==
          std::array{rank - place + 3, place < 2 ? rank : rank - 2, place >= 6 ? rank : rank + 2, rank ^ 1});
    CHECK(std::array<int64_t, 3>{tile.ballot(place < 3), tile.any(rank == 9), tile.all(rank < 12)} ==
          std::array<int64_t, 3>{7, rank / 8 == 1, rank < 8});

    const auto odd = cg::binary_partition(cg::coalesced_threads(), rank % 2 == 1);
    CHECK(numbers(std::array{odd.thread_rank(), odd.num_threads(), odd.meta_group_rank(), odd.meta_group_size()}) ==
          numbers(std::array{rank % 32 / 2, 16, rank % 2, 2}));
    CHECK(odd.shfl_down(rank, 1) == (rank % 32 >= 30 ? rank : rank + 2));
    CHECK(odd.shfl_up(rank, 1) == (rank % 32 < 2 ? rank : rank - 2));
    CHECK(odd.ballot(rank % 32 < 6) == 7);
  }));
}

TEST_CASE("a tile of several warps meets through its block_tile_memory") {
  std::vector<int32_t> memory(256 + sizeof(cg::block_tile_memory<256>) / 4);
  checkClean(runThreads(
      dim3(1), dim3(256),
      [](int32_t *gm) {
        const auto block = cg::this_thread_block(*reinterpret_cast<cg::block_tile_memory<256> *>(gm + 256));
        const auto wide = cg::tiled_partition<128>(block);
        const cg::thread_block_tile<64> half = cg::tiled_partition<64>(wide);
        const int rank = static_cast<int>(threadIdx.x);
        CHECK(numbers(std::array{half.thread_rank(), half.size(), half.meta_group_rank(), half.meta_group_size(),
                                 cg::tiled_partition<16>(half).meta_group_rank()}) ==
              numbers(std::array{rank % 64, 64, rank / 64 % 2, 2, rank % 64 / 16}));
        asc_stcg(gm + rank, rank);
        wide.sync();
        CHECK(asc_ldcg(gm + (rank ^ 127)) == (rank ^ 127));
        CHECK(std::array{half.shfl(rank, 64 + 40), wide.any(rank == 200), half.all(rank != 70), wide.shfl(rank, 65)} ==
              std::array<int, 4>{rank / 64 * 64 + 40, rank >= 128, rank / 64 != 1, rank / 128 * 128 + 65});
      },
      &memory));
  const auto raises = [](auto body, const char *words) {
    checkRaises(runThreads(dim3(1), dim3(64), [&](int32_t *) { body(); }), Code::Assertion, words);
  };
  raises([] { cg::tiled_partition<64>(cg::this_thread_block()); }, "block_tile_memory");
  raises([] { cg::tiled_partition(cg::this_thread_block(), 64); }, "only the template");
  raises([] { cg::tiled_partition<4>(cg::this_thread_block()).shfl_xor(1, 4); }, "lane_mask");
  raises([] { cg::this_thread_block(*static_cast<cg::block_tile_memory<32> *>(AICORE_UB_ADDRESS 64)); },
         "MaxBlockSize");
  raises(
      [] {
        cg::block_tile_memory<> own;
        cg::this_thread_block(own);
      },
      "GM or UB");
}

namespace {

/// In a block of 64 threads, whose block_tile_memory is in UB.
Report runInBlock(const std::function<void(const cg::thread_block &)> &body) {
  MemoryFiles files;
  return runNative(Project(files, {}, {.chip = "950"}), [&] {
    launchThreads(
        1, 64, [&] { body(cg::this_thread_block<64>(*static_cast<cg::block_tile_memory<64> *>(AICORE_UB_ADDRESS 0))); },
        64);
    return 0;
  });
}

} // namespace

TEST_CASE("the threads of a group make the same call") {
  static_assert(!std::is_default_constructible_v<cg::thread_block>);
  checkClean(runInBlock([](const cg::thread_block &block) {
    const auto wide = cg::tiled_partition<64>(block);
    for (int rank = 0; rank < 3; ++rank) {
      CHECK(wide.shfl(threadIdx.x, 20 * rank) == 20U * rank);
      wide.sync();
    }
    const auto tile = cg::tiled_partition<8>(block);
    if (tile.meta_group_rank() == 1) tile.sync();
    CHECK(cg::binary_partition<8, cg::thread_block>(tile, threadIdx.x % 2 == 0).size() == 4);
  }));
  const auto raises = [](auto body, const char *words) { checkRaises(runInBlock(body), Code::Assertion, words); };
  const auto syncsApart = [](const auto &group) {
    if (threadIdx.x % 2 == 0) return group.sync();
    group.sync();
  };
  raises([&](auto block) { syncsApart(cg::tiled_partition<4>(block)); }, "same call");
  raises([&](auto block) { syncsApart(cg::tiled_partition<64>(block)); }, "same call");
#if defined(__clang__)
  const auto syncsApartOnOneLine = [](const auto &group) { threadIdx.x < 32 ? group.sync() : (void)group.sync(); };
  raises([&](auto block) { syncsApartOnOneLine(cg::tiled_partition<64>(block)); }, "same call");
#endif
  raises([&](auto) { syncsApart(cg::coalesced_threads()); }, "same call");
  raises([](auto block) { cg::tiled_partition<64>(block).shfl(1, threadIdx.x / 32); }, "same src_rank");
  checkRaises(runKernel([] { cg::thread_block::size(); }, "950"), Code::WrongContext, "belongs to SIMT threads");
}

TEST_CASE("the sync of a wide tile orders all its threads, and needs every one") {
  checkClean(runThreads(1, 256, [](int32_t *gm) {
    const auto tile =
        cg::tiled_partition<128>(cg::this_thread_block(*reinterpret_cast<cg::block_tile_memory<256> *>(gm + 256)));
    const auto own = static_cast<int32_t>(threadIdx.x);
    for (int32_t round = 0; round < 3; ++round) {
      asc_stcg(gm + own, own + round);
      tile.sync();
      CHECK(asc_ldcg(gm + (own ^ 126)) == (own ^ 126) + round);
      tile.sync();
    }
  }));
  checkRaises(runInBlock([](const cg::thread_block &block) {
                const auto tile = cg::tiled_partition<64>(block);
                if (threadIdx.x < 40) tile.any(1);
              }),
              Code::Assertion, "same call");
}

TEST_CASE("a block_tile_memory needs no first value") {
  MemoryFiles files;
  checkClean(runNative(Project(files, {}, {.chip = "950"}), [] {
    using Scratch = cg::block_tile_memory<64>;
    void *scratch = nullptr;
    aclrtMalloc(&scratch, sizeof(Scratch), ACL_MEM_MALLOC_HUGE_FIRST);
    launchThreads(1, 64,
                  [&] { cg::tiled_partition<64>(cg::this_thread_block(*static_cast<Scratch *>(scratch))).sync(); });
    aclrtFree(scratch);
    return 0;
  }));
}

TEST_CASE("the last tile of a size chosen at run time may be short") {
  checkClean(runThreads(1, 38, [](int32_t *) {
    const cg::thread_group tile = cg::tiled_partition(cg::this_thread_block(), 4);
    tile.sync();
    CHECK(numbers(std::array{tile.size(), tile.meta_group_rank(), tile.meta_group_size()}) ==
          numbers(std::array{threadIdx.x < 36 ? 4U : 2U, threadIdx.x / 4, 10U}));
    CHECK(cg::tiled_partition(cg::coalesced_threads(), 3).size() == (laneid() < 30 ? 3U : 2U));
  }));
}

TEST_CASE("a tile of a size chosen at run time may lie across two warps") {
  constexpr unsigned kThreads = 70;
  for (const unsigned size : {3U, 7U, 31U}) {
    checkClean(runThreads(2, kThreads, [&](int32_t *gm) {
      const unsigned own = threadIdx.x, rank = own % size, first = own - rank, count = min(size, kThreads - first);
      const cg::thread_group tile = cg::tiled_partition(cg::this_thread_block(), size);
      CHECK(numbers(std::array{tile.thread_rank(), tile.size(), tile.meta_group_rank(), tile.meta_group_size()}) ==
            numbers(std::array{rank, count, own / size, (kThreads + size - 1) / size}));
      int32_t *shared = gm + blockIdx.x * kThreads + first;
      asc_stcg(shared + rank, 1);
      tile.sync();
      CHECK(asc_ldcg(shared + count - 1 - rank) == 1);
      CHECK(tile.ballot(rank != 1) == (((1U << count) - 1) & ~2U));
      CHECK(tile.shfl(own, static_cast<int>(count - 1 - rank)) == first + count - 1 - rank);
      const cg::thread_group pair = cg::tiled_partition(tile, 2);
      CHECK(pair.shfl_up(own, 1) == own - rank % 2);
    }));
  }
  checkRaises(
      runThreads(1, 64, [](int32_t *) { cg::binary_partition(cg::tiled_partition(cg::this_thread_block(), 3), true); }),
      Code::Assertion, "one warp");
}

TEST_CASE("a lane's masks") {
  checkClean(runThreads(dim3(1), dim3(40), [](int32_t *) {
    const uint32_t lane = threadIdx.x % 32;
    CHECK(static_cast<uint32_t>(lanemask_ge()) == UINT32_MAX << lane);
    CHECK(static_cast<uint32_t>(lanemask_gt()) == UINT32_MAX << lane << 1);
    CHECK(static_cast<uint32_t>(lanemask_le()) == UINT32_MAX >> (31 - lane));
    CHECK(static_cast<uint32_t>(lanemask_lt()) == UINT32_MAX >> (31 - lane) >> 1);
  }));
}

TEST_CASE("a thread tells the address spaces apart, and its cache hints change no value") {
  std::vector<int32_t> memory{7, 0};
  checkClean(runThreads(
      dim3(1), dim3(1),
      [](int32_t *gm) {
        const int32_t own = 0;
        const void *ub = AICORE_UB_ADDRESS 64;
        for (const void *pointer : std::initializer_list<const void *>{gm, ub, &own})
          CHECK(std::array{__isGlobal(pointer), __isUbuf(pointer), __isLocal(pointer)} ==
                std::array<unsigned, 3>{pointer == gm, pointer == ub, pointer == &own});
        CHECK(__cvta_global_to_generic(__cvta_generic_to_global(gm)) == gm);
        CHECK(__cvta_ubuf_to_generic(__cvta_generic_to_ubuf(ub)) == ub);
        CHECK(std::array{__cvta_generic_to_ubuf(ub), __cvta_generic_to_ubuf(nullptr),
                         __cvta_generic_to_local(nullptr)} == std::array<size_t, 3>{64, 0xfff80000, 0xfff00000});
        CHECK(__isLocal(__cvta_ubuf_to_generic(SIZE_MAX)) == 0);
        CHECK(__cvta_local_to_generic(__cvta_generic_to_local(&own)) == &own);
        asc_stwt(gm + 1, asc_ldca(gm) + 1);
        asc_dcci_single(gm), asc_dcci_entire(gm);
      },
      &memory));
  CHECK(memory[1] == 8);
}

TEST_CASE("a block passes for a thread_group, which can wait and be cut") {
  checkClean(runThreads(dim3(1), dim3(64), [](int32_t *gm) {
    const cg::thread_group &group = cg::this_thread_block();
    const int rank = static_cast<int>(threadIdx.x);
    asc_stcg(gm + rank, rank);
    group.sync();
    CHECK(asc_ldcg(gm + 63 - rank) == 63 - rank);
    static_assert(std::is_same_v<decltype(cg::tiled_partition(group, 8)), cg::thread_group>);
    const cg::thread_group eight = cg::tiled_partition(group, 8), five = cg::tiled_partition(group, 5);
    CHECK(numbers(std::array{group.size(), group.thread_rank(), eight.thread_rank(), five.meta_group_rank(),
                             cg::tiled_partition(eight, 2).meta_group_rank()}) ==
          numbers(std::array{64, rank, rank % 8, rank / 5, rank % 8 / 2}));
    CHECK(five.shfl(rank, 3) == rank - rank % 5 + 3);
  }));
  checkRaises(runThreads(1, 64, [](int32_t *) { cg::thread_group(cg::this_thread_block()).any(1); }), Code::Assertion,
              "at most 32 threads");
}

TEST_CASE("a shuffle from a lane that is not active gets a note") {
  checkClean(runThreads(1, 8, [](int32_t *) { asc_shfl_up(1, 4), asc_shfl_down(1, 4, 8), asc_shfl_xor(1, 7); }));
  const std::function<void(int32_t *)> shuffles[]{
      [](int32_t *) { asc_shfl(1, 8); }, [](int32_t *) { asc_shfl_down(1, 1); }, [](int32_t *) { asc_shfl_xor(1, 8); }};
  for (const auto &shuffle : shuffles) {
    const Report report = runThreads(1, 8, shuffle);
    checkRaises(report, Code::Unchecked, "not active");
    CHECK(report.status() == Status::Ok);
  }
}

// Guards on UB, dumps, tiling macros and small helpers, and the warnings about memory and flags that two users share.
#include "reg/registers.h"

#include "aicore/ascendc/tensor_list.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

constexpr TQueConfig kTwoBuffers{.bufferLen = 64, .bufferNumber = 2};

Report runWithChecks(const std::function<void()> &kernel) {
  return runChecked([&] { launch(kernel); });
}

void checkRaisesIf(bool isBroken, const Report &report, Code code, const char *words) {
  isBroken ? checkRaises(report, code, words) : checkClean(report);
}

} // namespace

TEST_CASE("CheckLocalMemoryIA guards the blocks after its start, up to its end, against the chosen accesses") {
  const auto run = [](int64_t block, bool guardsWrites, bool isByAddress) {
    return runWithChecks([=] {
      const auto first = static_cast<uint32_t>(isByAddress ? local<float>(0, 8).GetPhyAddr() / 32 : 0);
      CheckLocalMemoryIA({1, first + 2, first + 4, true, true, true, guardsWrites, true, true, true});
      Duplicate(local<float>(32 * block, 8), 1.0F, 8);
      CheckLocalMemoryIA({.enableBit = 1});
      PipeBarrier<PIPE_V>(), Duplicate(local<float>(96, 8), 1.0F, 8);
    });
  };
  for (const bool isByAddress : {false, true}) {
    for (const int64_t block : {2, 3, 4, 5})
      checkRaisesIf(block == 3 || block == 4, run(block, true, isByAddress), Code::Assertion, "guards");
  }
  checkClean(run(3, false, false));
  checkRaises(runWithChecks([] {
                CheckLocalMemoryIA({.endAddr = 1, .isScalarWrite = true, .isEnable = true});
                local<float>(32, 8).SetValue(0, 1), CheckLocalMemoryIA({});
              }),
              Code::Assertion, "SetValue");
  checkRaises(runWithChecks([] { CheckLocalMemoryIA({.isMteRead = true, .isEnable = true}); }), Code::StateLeak,
              "still set");
  checkRaises(runKernel([] { CheckLocalMemoryIA({.enableBit = 4}); }), Code::ParameterRange, "enableBit");
  checkRaises(runKernel([] { CheckLocalMemoryIA({.endAddr = 65536}); }), Code::ParameterRange, "endAddr");
  checkRaises(runKernel([] { CheckLocalMemoryIA({}); }, "950"), Code::WrongChip, "CheckLocalMemoryIA");
}

TEST_CASE("a dump of the Fixpipe buffer shows only the bits that it keeps") {
  const auto dump = [](aicore::abi::DumpFamily family, std::string &text) {
    return runKernel(
        [&] {
          const auto words = local<uint64_t>(0, 4, TPosition::C2PIPE2GM);
          contents(words)[0] = ~uint64_t{0};
          const aicore::abi::Dump one{aicore::abi::DumpStyle::List, 0, 1, nullptr, family};
          text = aicore::abi::aicore_dump(aicore::sdk::Caller()("dump"), &words.view, &one);
        },
        "950", 1, aicore::abi::KernelType::Cube);
  };
  std::string text;
  checkClean(dump(aicore::abi::DumpFamily::Tensor, text));
  CHECK(text.ends_with("[" + std::to_string(0x00007fe0ffffe0ff) + "]\n"));
  checkRaises(dump(aicore::abi::DumpFamily::CheckPoint, text), Code::WrongPosition, "cannot print");
}

TEST_CASE("a tuple takes plain numbers for its narrow items, and a TensorTrait gives its layout's parts") {
  const Std::tuple<int4b_t, fp8_e8m0_t, bool> items = {1, 13, true};
  CHECK((Std::get<0>(items).bits == 1 && Std::get<1>(items).bits == 13));
  constexpr auto kTrait = MakeTensorTrait<half, TPosition::VECIN>(MakeLayout(MakeShape(10, 20), MakeStride(1, 100)));
  static_assert(Std::get<1>(kTrait.GetShape()) == 20 && Std::get<1>(kTrait.GetStride()) == 100);
}

TEST_CASE("the tiling macros copy members, and test lists of keys") {
  struct Part {
    int32_t length;
  };
  const struct {
    int32_t sizes[2];
    Part part;
  } whole{{1, 2}, {3}}, *tiling = &whole;
  checkClean(runKernel([&] {
    COPY_TILING_WITH_STRUCT(Part, tiling->part, member)
    COPY_TILING_WITH_STRUCT(Part, &tiling->part, pointed)
    COPY_TILING_WITH_ARRAY(int32_t, 2, tiling->sizes, sizes)
    CHECK((member->length == 3 && pointed->length == 3 && (*sizes)[1] == 2));
  }));
  static_assert(sdk::bothChoose(true, true) && !sdk::bothChoose(true, false) && !sdk::bothChoose(true, 11 & 0xff));
  const auto run = [](int key, const char *chip) {
    return runHost(
        [=] {
          ICPU_SET_TILING_KEY(key);
          launch([] { CHECK((TILING_KEY_LIST(0, 2) && !TILING_KEY_LIST(1, 3))); }, 1);
        },
        chip);
  };
  checkClean(run(2, "910b"));
  checkRaises(run(0, "910b"), Code::ParameterRange, "should be positive");
  checkRaises(run(2, "310p"), Code::WrongChip, "TILING_KEY_LIST");
}

TEST_CASE("the helpers keep to their domains") {
  for (const int divisor : {-1, 0, 1})
    checkRaisesIf(divisor < 0, runKernel([=] { CeilDivision(4, divisor); }, "950"), Code::ParameterRange, "negative");
  checkRaises(runKernel([] { CeilDivision(-1, 4); }, "950"), Code::ParameterRange, "negative");
  checkRaises(runKernel([] { TensorTrait<double>(); }), Code::WrongType, "TensorTrait");
  checkRaises(runKernel([] {
                DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_ATOMIC>(
                    local<float>(0, 8));
              }),
              Code::WrongChip, "CACHELINE_ATOMIC");
  checkRaises(runHost([] {
                const auto words = global(std::vector<uint64_t>(8));
                launch([&] { DataCachePreload(words, 0); }, 1);
              }),
              Code::WrongType, "cacheOffset");
  checkRaises(runKernel([] {
                uint64_t shape[1]{};
                TensorDesc<float> desc;
                desc.SetShapeAddr(shape), desc.GetShape(0);
              }),
              Code::ParameterRange, "axis 0");
}

TEST_CASE("an index of constants is a constant, and a layout gives references to its parts") {
  using Std::Int;
  const auto fixed = MakeLayout(MakeShape(Int<4>{}, Int<0>{}), MakeStride(Int<3>{}, Int<20>{}));
  static_assert(decltype(fixed(Int<9>{}))::value == 9 % 4 * 3 + 9 / 4 * 20);
  auto layout = MakeLayout(MakeShape(2, 3), MakeStride(3, 1));
  layout.Shape<0>() = 5, layout.Get<1, 0>() = 7;
  CHECK((layout.Size() == 15 && layout(MakeCoord(2, 1)) == 15));
}

TEST_CASE("memory and flags that may have two users get a warning") {
  for (const bool isNested : {false, true}) {
    const Report report = runKernel([=] {
      const TPipe pipe;
      LocalTensor<half> first, second;
      PopStackBuffer<half, TPosition::LCM>(first);
      // A native build keeps no list of calls, so this one stands for the call of a function of the user's.
      const aicore::abi::Site call{"helper", __FILE__, __LINE__};
      const aicore::abi::CallFrame *&top = Session::current().machine.sites.top();
      const aicore::abi::CallFrame frame{top, 1, &call};
      if (isNested) top = &frame;
      PopStackBuffer<half, TPosition::LCM>(second);
      top = frame.parent;
    });
    checkRaisesIf(isNested, report, Code::OperandOverlap, "same spare memory");
  }
  for (const TPosition position : {TPosition::A1, TPosition::A2}) {
    const Report report = runKernel(
        [=] {
          TPipe pipe;
          TBuf<TPosition::A1> buffer;
          aicore::abi::aicore_cube_array(aicore::sdk::Caller()("array"), position, 512), pipe.InitBuffer(buffer, 512);
        },
        "910b", 1, aicore::abi::KernelType::Cube);
    checkRaisesIf(position == TPosition::A1, report, Code::BufferCapacity, "both static arrays and allocated");
  }
  for (const int flag : {3, 4}) {
    const Report report = runHost([=] {
      const auto workspace = global(std::vector<uint8_t>(aicore::abi::kSystemWorkspaceBytes));
      launch(
          [&] {
            aicore::abi::aicore_become_client(aicore::sdk::Caller()("REGIST_MATMUL_OBJ"), workspace.GetPhyAddr(), 2);
            CrossCoreSetFlag<0, PIPE_V>(flag), CrossCoreWaitFlag(flag);
          },
          1);
    });
    checkRaisesIf(flag == 3, report, Code::EventMisuse, "Matmul's own");
  }
  for (const int flag : {10, 11}) {
    const Report report = runKernel(
        [=] {
          if ASCEND_IS_AIC
            CrossCoreSetFlag<4, PIPE_FIX>(flag);
          else if (GetSubBlockIdx() == 0) CrossCoreWaitFlag<4, PIPE_V>(flag);
        },
        "950", 1, aicore::abi::KernelType::Mix1To2);
    checkRaisesIf(flag == 11, report, Code::ParameterRange, "mode 4 has flag 11");
  }
}

TEST_CASE("two ways of handing out memory get a warning together") {
  checkRaises(runKernel([] {
                const TPipe pipe;
                LocalMemAllocator().Alloc<float>(8);
              }),
              Code::BufferCapacity, "beside a TPipe");
  checkRaises(runKernel([] {
                LocalMemAllocator().Alloc<float>(8);
                TBuf<> buffer;
                TPipe().InitBuffer(buffer, 32);
              }),
              Code::BufferCapacity, "beside a TPipe");
  for (const bool resets : {false, true}) {
    const Report report = runKernel([=] {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> placed, plain;
      pipe.InitBuffer(placed, Std::make_tuple(0, 64));
      if (resets) pipe.Reset();
      pipe.InitBuffer(plain, 1, 64);
    });
    checkRaisesIf(!resets, report, Code::BufferCapacity, "with and without addresses");
  }
}

TEST_CASE("a NotifyNextBlock needs the next block to wait for it") {
  for (const int takingPart : {1, 2}) {
    const Report report = runHost([=] {
      const auto workspace = global(std::vector<int32_t>(16));
      launch(
          [&] {
            const auto scratch = local<int32_t>(0, 24);
            InitDetermineComputeWorkspace(workspace, scratch);
            if (GetBlockIdx() < takingPart) WaitPreBlock(workspace, scratch), NotifyNextBlock(workspace, scratch);
          },
          2);
    });
    checkRaisesIf(takingPart == 1, report, Code::EventMisuse, "NotifyNextBlock still lacks its partner");
  }
}

TEST_CASE("a core preloads at most four lines in a row") {
  const auto run = [](int64_t lines, bool readsBetween) {
    return runChecked([=] {
      const auto words = global(std::vector<uint64_t>(64));
      launch(
          [&] {
            for (int64_t line = 0; line < lines; ++line) {
              DataCachePreload(words, 64 * line);
              if (readsBetween) words.GetValue(8 * line);
            }
          },
          2);
    });
  };
  checkClean(run(4, false));
  checkClean(run(8, true));
  checkRaises(run(5, false), Code::Limit, "follows four others");
}

TEST_CASE("the scalar Cast to float takes only the small types of its page") {
  checkClean(runKernel([] { Cast(fp8_e5m2_t{}); }, "950"));
  checkRaises(runKernel([] { Cast(fp8_e8m0_t{}); }, "950"), Code::WrongType, "does not take fp8_e8m0_t");
}

TEST_CASE("each extent of a layout has its stride") {
  using Pair = Std::tuple<int, int>;
  using sdk::layouts::isCongruent;
  static_assert(isCongruent<Std::tuple<Pair, int>, Std::tuple<Pair, Std::Int<1>>>());
  static_assert(!isCongruent<Pair, Std::tuple<int>>() && !isCongruent<Std::tuple<Pair, int>, Pair>());
}

TEST_CASE("InitSocState removes the boundary of image loads") {
  const auto kernel = [] {
    SetLoadDataBoundary(1024), InitSocState();
    CHECK(Session::current().machine.cores[0].block.cube.boundary == 0);
  };
  checkClean(runKernel(kernel, "910b", 1, aicore::abi::KernelType::Cube));
}

TEST_CASE("a queue keeps to its TQueConfig") {
  for (const auto &each : {std::pair{2, 64}, {1, 64}, {2, 32}}) {
    const Report report = runKernel([=] {
      TPipe pipe;
      TQue<TPosition::VECIN, 1, &kTwoBuffers> queue;
      pipe.InitBuffer(queue, each.first, each.second);
    });
    checkRaisesIf(each != std::pair{2, 64}, report, Code::ParameterRange, "TQueConfig");
  }
}

TEST_CASE("printf keeps to the device's room") {
  for (const int64_t extra : {0, 1}) {
    checkRaisesIf(extra != 0, runKernel([=] { aicore::abi::aicore_count_print(30 * 1024 + extra); }), Code::Limit,
                  "drops");
    const Report report = runRegisters([=](uint8_t * /*ub*/) { aicore::abi::aicore_count_print(2048 - 32 + extra); });
    checkRaisesIf(extra != 0, report, Code::Limit, "more than the 2048 bytes");
  }
}

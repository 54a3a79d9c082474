// Constraints that hold for several calls: which chips have them, overlap, and spare UB.
#include "c_api/asc_simd.h"
#include "support/device.h"

#define ASCENDC_TIME_STAMP_ON

namespace aicore::test {
namespace {

using namespace AscendC;

TEST_CASE("a call that is composed or computed in a header is judged by its own page's chips") {
  const struct {
    std::string_view name, chips;
    void (*call)();
  } rows[]{
      {"PrintTimeStamp", "310b 910b 950", [] { PrintTimeStamp(65536); }},
      {"asc_time_stamp", "910b 950", [] { asc_time_stamp(65536); }},
      {"MakeTensorTrait", "310p 910b 950",
       [] { MakeTensorTrait<float, TPosition::VECIN>(MakeLayout(MakeShape(2), MakeStride(1))); }},
      {"Crd2Idx", "910b 950", [] { Crd2Idx(1, 2, 3); }},
      {"GetVecLen", "950", [] { GetVecLen(); }},
      {"GetDataBlockSizeInBytes", "310p 910b 950", [] { GetDataBlockSizeInBytes(); }},
      {"asc_get_sys_virtual_base", "910b 950", [] { CHECK(asc_get_sys_virtual_base() == 0); }},
      {"asc_get_phy_stack_base", "910b 950", [] { CHECK(asc_get_phy_stack_base() == 0); }},
      {"asc_get_smmu_tag_version", "910b 950", [] { CHECK(asc_get_smmu_tag_version() == 0); }},
  };
  for (const auto &[name, chips, call] : rows) {
    for (const char *chip : {"310b", "310p", "910b", "950"}) {
      if (chips.find(chip) != std::string_view::npos) checkClean(runKernel(call, chip));
      else checkRaises(runKernel(call, chip), Code::WrongChip, name);
    }
  }
  checkRaises(runKernel([] { MakeTensorTrait<double, TPosition::VECIN>(MakeLayout(MakeShape(2), MakeStride(1))); }),
              Code::WrongType, "TensorTrait");
}

TEST_CASE("the marks of a trace have an id of 0 to 9, and pair up") {
  checkClean(runKernel([] {
    TRACE_START(USER_DEFINE_9);
    TRACE_START(PIPE_V, TraceId::USER_DEFINE_0);
    TRACE_STOP(PIPE_S, 0);
    TRACE_STOP(9);
  }));
  checkRaises(runKernel([] { TRACE_START(10); }), Code::ParameterRange, "0 to 9");
  checkRaises(runKernel([] { TRACE_STOP(1); }), Code::ParameterRange, "do not pair up");
  const auto onTwoPipes = [] {
    TRACE_START(PIPE_V, 1);
    TRACE_STOP(PIPE_S, 1);
  };
  checkRaises(runKernel(onTwoPipes, "950"), Code::ParameterRange, "do not pair up");
}

TEST_CASE("a destination may start with its source, but not inside it") {
  using Floats = const LocalTensor<float> &;
  void (*const calls[])(Floats, Floats){
      [](Floats dst, Floats src) { Cast(dst.ReinterpretCast<half>(), src, RoundMode::CAST_NONE, 128); },
      [](Floats dst, Floats src) {
        asc_mul_cast_half2uint8((uint8_t *)dst.GetPhyAddr(), (half *)src.GetPhyAddr(), (half *)src.GetPhyAddr(), 128);
      },
      [](Floats dst, Floats src) {
        Select(dst, src[512].ReinterpretCast<uint8_t>(), src, src[256], SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
      },
      [](Floats dst, Floats src) { Compare(dst.ReinterpretCast<uint8_t>(), src, src[256], CMPMODE::LT, 64); },
      [](Floats dst, Floats src) { ReduceRepeat<ReduceType::SUM>(dst, src, 64, 4, 1, 1, 8); },
      [](Floats dst, Floats src) { Transpose(dst.ReinterpretCast<half>(), src.ReinterpretCast<half>()); },
      [](Floats dst, Floats src) {
        uint64_t kept = 0;
        GatherMask(dst, src, 1, false, 0, {1, 2, 8, 8}, kept);
      },
  };
  for (const auto call : calls) {
    const auto run = [&](int64_t shift) {
      return runChecked([&] {
        launch([&] {
          const auto all = local<float>(0, 2048);
          Duplicate(all, 1.0F, 2048);
          PipeBarrier<PIPE_V>();
          call(all[shift], all);
        });
      });
    };
    checkClean(run(0));
    checkClean(run(1024));
    checkRaises(run(8), Code::OperandOverlap, "overlap");
  }
  const auto sortInPlace = [] { Sort32(local<float>(0, 64), local<float>(0, 32), local<uint32_t>(512, 32), 1); };
  checkRaises(runKernel(sortInPlace), Code::OperandOverlap, "one of its sources");
}

TEST_CASE("a call that works in the last 8 KB of UB has no operand there") {
  using Halves = const LocalTensor<half> &;
  const struct {
    const char *chip;
    int64_t ubKiB;
    void (*call)(Halves dst);
  } rows[]{
      {"910b", 192,
       [](Halves dst) { Select(dst, local<uint8_t>(0, 32), dst, half(0), SELMODE::VSEL_TENSOR_SCALAR_MODE, 128); }},
      {"310p", 256, [](Halves dst) { Brcb(dst, local<half>(0, 16), 1, {1, 8}); }},
      {"950", 256, [](Halves dst) { Abs(dst, dst, 128, 1, {}); }},
      {"950", 256, [](Halves dst) { AddRelu(dst, dst, dst, 128, 1, {}); }},
      {"950", 256, [](Halves dst) { Compare(dst, dst, CMPMODE::LT, 128, {}); }},
  };
  for (const auto &row : rows) {
    const int64_t limit = (row.ubKiB - 8) * 1024;
    checkClean(runKernel([&] { row.call(local<half>(limit - 256, 128)); }, row.chip));
    checkRaises(runKernel([&] { row.call(local<half>(limit, 128)); }, row.chip), Code::BufferCapacity, "8192 spare");
  }
}

TEST_CASE("ND2NZ from UB needs room there for its fractals") {
  // By the page's formula: ((64 * 2 / 32 - 1) * 128 + (128 - 1) * 1 + 1) * 32 bytes.
  constexpr int64_t kNeeded = 16384;
  const auto run = [](int64_t spare) {
    const auto kernel = [&] {
      TPipe pipe;
      TBuf<> all;
      pipe.InitBuffer(all, 256 * 1024 - spare);
      DataCopy(local<half>(0, 8192, Position::A1), all.Get<half>(), Nd2NzParams{1, 128, 64, 0, 64, 128, 1, 0});
    };
    return runKernel(kernel, "950", 1, abi::KernelType::Mix1To2);
  };
  checkClean(run(kNeeded));
  checkRaises(run(kNeeded - 32), Code::BufferCapacity, "16384 spare bytes");
}

} // namespace
} // namespace aicore::test

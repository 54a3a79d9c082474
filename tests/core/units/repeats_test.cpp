// Overlap between repeats, the bits that a comparison leaves alone, and blocks gathered from any element.
#include "c_api/asc_simd.h"
#include "support/device.h"

namespace aicore::test {
namespace {

using namespace AscendC;

TEST_CASE("a call that works in place does not let a repeat read what an earlier one wrote") {
  using Floats = const LocalTensor<float> &;
  // With a spread of 2, the second repeat writes what the third reads.
  void (*const calls[])(Floats, int64_t){
      [](Floats x, int64_t spread) {
        Select(x, x[2048].ReinterpretCast<uint8_t>(), x, x[1024], SELMODE::VSEL_CMPMASK_SPR, 64, 3,
               {1, 1, 1, 8 * spread, 8, 8});
      },
      [](Floats x, int64_t spread) { ReducePairElem<ReduceType::SUM>(x, x, 64, 3, 2 * spread, 1, 8); },
      [](Floats x, int64_t spread) { ReduceRepeat<ReduceType::SUM>(x, x, 64, 3, 64 * spread, 1, 8); },
      [](Floats x, int64_t spread) {
        SetDeqScale(1, 0, true);
        CastDequant<int8_t, int16_t, true, false>(x.ReinterpretCast<int8_t>(), x.ReinterpretCast<int16_t>(), 128, 3,
                                                  {1, 1, 8 * spread, 8});
      },
  };
  for (const auto call : calls) {
    checkClean(runKernel([&] { call(local<float>(0, 4096), 1); }));
    checkRaises(runKernel([&] { call(local<float>(0, 4096), 2); }), Code::OperandOverlap, "an earlier repeat");
  }
  // This result lands in a lane that the third repeat's mask leaves out.
  checkClean(
      runKernel([] { ReduceRepeat<ReduceType::SUM>(local<float>(0, 512), local<float>(0, 512), 4, 3, 132, 1, 8); }));
}

TEST_CASE("a lane that the mask leaves out keeps its bit of the comparison register") {
  checkClean(runChecked([] {
    launch([] {
      const auto x = local<half>(0, 128);
      const auto bits = local<uint16_t>(256, 64);
      Duplicate(x, half(1), 128);
      Duplicate<uint16_t>(bits, 0xffff, 64);
      PipeBarrier<PIPE_V>();
      SetCmpMask(bits);
      Compare(x, x, CMPMODE::LT, 4, {});
      PipeBarrier<PIPE_V>();
      GetCmpMask(bits);
      PipeBarrier<PIPE_ALL>();
      CHECK(bits.GetValue(0) == 0xfff0);
      CHECK(bits.GetValue(7) == 0xffff);
    });
  }));
}

TEST_CASE("the C API gathers a block that starts inside another, with a warning") {
  const auto kernel = [] {
    const auto dst = contents(local<uint32_t>(0, 64)), src = contents(local<uint32_t>(256, 64)),
               offsets = contents(local<uint32_t>(512, 8));
    std::ranges::copy(sequence<uint32_t>(64), src.begin());
    std::ranges::fill(offsets, 12);
    asc_gather_datablock(dst.data(), src.data(), offsets.data(), 8, 1, 1);
    CHECK(dst[63] == 10);
  };
  checkRaises(runKernel(kernel), Code::Misaligned, "not a multiple of 32");
}

} // namespace
} // namespace aicore::test

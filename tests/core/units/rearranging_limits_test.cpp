// What the pages of masks, fills, transposes, copies, selection and gathering ask of their operands.
#include <cmath>

#include "c_api/asc_simd.h"
#include "support/device.h"

namespace aicore::test {
namespace {

using namespace AscendC;

/// Byte offsets of floats, at 8192 in UB.
LocalTensor<uint32_t> offsetsFrom(int64_t count, int64_t first, int64_t step) {
  const auto tensor = local<uint32_t>(8192, count);
  for (int64_t i = 0; i < count; ++i) contents(tensor)[i] = static_cast<uint32_t>(4 * (first + i * step));
  return tensor;
}

TEST_CASE("SetVectorMask holds each half to its type and mode") {
  checkClean(runKernel([] { SetVectorMask<int64_t>(0, UINT32_MAX), SetVectorMask<float>(0, 0); }));
  checkRaises(runKernel([] { SetVectorMask<int64_t>(0, uint64_t{1} << 32); }), Code::ParameterRange, "maskLow");
  checkClean(runKernel([] { SetMaskCount(), SetVectorMask<half, MaskMode::COUNTER>(0, 0); }));
  checkRaises(runKernel([] { SetMaskCount(), SetVectorMask<half, MaskMode::COUNTER>(1, 8); }), Code::ParameterRange,
              "maskHigh");
  checkRaises(runKernel([] { SetMaskCount(), SetVectorMask<half, MaskMode::COUNTER>(-1); }), Code::ParameterRange,
              "is -1");
  checkRaises(runKernel([] { SetVectorMask<half, MaskMode::COUNTER>(8); }), Code::ParameterRange, "SetMaskCount first");
}

TEST_CASE("an empty call that rearranges does nothing on the 910b, and is in doubt on the 950") {
  const auto x = local<uint32_t>(0, 64), y = local<uint32_t>(256, 64);
  const auto reals = local<float>(512, 64);
  const auto bits = local<uint8_t>(768, 32);
  const std::function<void()> calls[]{
      [&] { Brcb(x, y, 0, {}); },
      [&] { CreateVecIndex(reals, 0.0F, 0); },
      [&] { Copy(x, y, 64, 0, {}); },
      [&] { Compare(bits, reals, reals, CMPMODE::LT, 0); },
      [&] { Select(reals, bits, reals, reals, SELMODE::VSEL_CMPMASK_SPR, 0); },
      [&] { Gather(x, y, y, 0, 0); },
      [&] { Gatherb(x, y, y, 0, {}); },
  };
  for (const auto &call : calls) {
    checkClean(runKernel(call));
    checkRaises(runKernel(call, "950"), Code::ParameterRange, "no lane to compute");
  }
  checkRaises(runKernel([&] { VectorPadding(x, y, 0, false, 0, 1, {}); }, "310p"), Code::ParameterRange, "starts at 1");
}

TEST_CASE("the scalar of a fill, a shift or a choice has its tensor's type and range") {
  const auto x = local<int16_t>(0, 128);
  const auto reals = local<half>(256, 128);
  const auto bits = local<uint8_t>(512, 32);
  const std::function<void()> calls[]{
      [&] { Duplicate(x, 1, 8); },
      [&] { CreateVecIndex(x, 1, 8, 1, 1, 8); },
      [&] { ShiftLeft(x, x, 1, 8); },
      [&] { Compares(bits, reals, 0, CMPMODE::LT, 128); },
      [&] { Select(reals, bits, reals, 0, SELMODE::VSEL_TENSOR_SCALAR_MODE, 8); },
  };
  for (const auto &call : calls) checkRaises(runKernel(call), Code::WrongType, "as its tensor is");
  checkClean(runKernel([&] {
    CreateVecIndex<int16_t>(x, -32768, 8), CreateVecIndex<half>(reals, 65504, 1);
    ShiftRight<int16_t, int16_t, true, true>(x, x, 1, 8);
  }));
  checkRaises(runKernel([&] { CreateVecIndex<int16_t>(x, 32768, 8); }), Code::ParameterRange, "firstValue");
  checkRaises(runKernel([&] { CreateVecIndex<half>(reals, 70000, 8); }), Code::ParameterRange, "firstValue");
}

TEST_CASE("Select takes one of two tensors for a scalar only with a config") {
  using Reals = LocalTensor<float>;
  const auto x = local<float>(0, 64), y = local<float>(256, 64), z = local<float>(512, 64);
  const auto bits = local<uint8_t>(768, 32);
  constexpr auto kMode = SELMODE::VSEL_TENSOR_SCALAR_MODE;
  checkRaises(runKernel([&] { Select(x, bits, y, z, kMode, 64); }, "950"), Code::ParameterRange, "does not fit");
  checkClean(runKernel(
      [&] {
        Duplicate(y, 1.0F, 64), Duplicate(z, 2.0F, 1);
        Compares<BinaryDefaultType, BinaryDefaultType, true, DEFAULT_BINARY_CONFIG, LocalTensor<uint8_t>, Reals, Reals>(
            bits, y, z, CMPMODE::GT, 64);
        Select<BinaryDefaultType, uint8_t, DEFAULT_BINARY_CONFIG, Reals, Reals, Reals>(x, bits, y, z, kMode, 64);
        CHECK(x.GetValue(63) == 2);
      },
      "950"));
}

TEST_CASE("only the forms whose page says so need the end of UB") {
  const auto last = local<float>(256 * 1024 - 256, 64);
  const auto bits = local<uint8_t>(0, 32);
  checkClean(runKernel([&] { Duplicate(last, 0.0F, 64, 1, 1, 8), Not(last, last, 64, 1, {}); }, "950"));
  const auto withScalar = [&] { Select(last, bits, last, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64); };
  checkClean(runKernel(withScalar, "310b"));
  checkRaises(runKernel(withScalar, "310p"), Code::BufferCapacity, "8192 spare bytes");
  checkRaises(
      runKernel([&] { SetCmpMask(bits), Select<float, SELMODE::VSEL_CMPMASK_SPR>(last, last, last, 1, {}); }, "950"),
      Code::BufferCapacity, "8192 spare bytes");
}

TEST_CASE("a repeat of a call that rearranges is in place or apart, and reads nothing that an earlier one wrote") {
  const auto x = local<float>(0, 1024);
  const auto transposes = [&](int64_t firstBlock, int64_t dstStride, int64_t srcStride) {
    LocalTensor<float> to[16], from[16];
    for (int i = 0; i < 16; ++i) to[i] = x[8 * (firstBlock + i)], from[i] = x[8 * i];
    TransDataTo5HD(to, from, {false, false, 2, dstStride, srcStride});
  };
  const auto scatters = [&](int64_t count, int64_t first, int64_t step) {
    Scatter(x, x, offsetsFrom(count, first, step), 0, count);
  };
  const auto compacts = [&](int64_t stride) {
    uint64_t kept = 0;
    GatherMask(x, x, 1, false, 0, {1, 2, stride, 0}, kept);
  };
  const auto copiesRows = [&](int64_t first, int64_t stride) {
    SetMaskCount(), Copy(x[first], x, 16, 2, {1, 1, stride, stride});
  };
  constexpr std::string_view kCarried = "an earlier repeat", kPartial = "overlaps a source";
  const std::pair<std::function<void()>, std::string_view> rows[]{
      {[&] { transposes(0, 16, 16); }, ""},
      {[&] { transposes(32, 16, 16); }, ""},
      {[&] { transposes(16, 16, 16); }, kCarried},
      {[&] { transposes(8, 32, 32); }, kPartial},
      {[&] { scatters(64, 63, -1); }, ""},
      {[&] { scatters(64, 1, 1); }, kPartial},
      {[&] { scatters(128, 127, -1); }, kCarried},
      {[&] { Gather(x, x, offsetsFrom(64, 0, 1), 256, 64); }, ""},
      {[&] { Gather(x, x, offsetsFrom(64, 0, 1), 4, 64); }, kPartial},
      {[&] { compacts(8); }, ""},
      {[&] { compacts(0); }, kCarried},
      {[&] { copiesRows(32, 2); }, ""},
      {[&] { copiesRows(16, 2); }, kCarried},
      {[&] { copiesRows(8, 4); }, kPartial},
      {[&] { DataCopy(x, x, 64), DataCopy(x[8], x, {2, 1, 1, 1}); }, ""},
      {[&] { DataCopy(x[8], x, 64); }, kPartial},
      {[&] { DataCopy(x[8], x, {2, 1, 0, 0}); }, kCarried},
      {[&] { Compare(x.ReinterpretCast<uint8_t>(), x, x, CMPMODE::EQ, 64, 2, {1, 1, 1, 8, 8, 8}); }, "its sources"},
      {[&] { Compare(x.ReinterpretCast<uint8_t>(), x, x[64], CMPMODE::EQ, 64, 2, {1, 1, 1, 8, 0, 8}); }, kCarried},
  };
  for (const auto &row : rows) {
    INFO("row ", &row - rows);
    const Report report = runKernel(row.first, "950");
    if (row.second.empty()) checkClean(report);
    else checkRaises(report, Code::OperandOverlap, row.second);
  }
}

TEST_CASE("a tensor at a fixed address is as long as its page asks") {
  const auto x = local<half>(0, 512), y = local<half>(1024, 512);
  const auto transposes = [&](int64_t address, int64_t bytes) {
    return runKernel(
        [&] { Transpose(x, y, local<uint8_t>(address, bytes), {1, 2, 4, 4, TransposeType::TRANSPOSE_NCHW2NHWC}); });
  };
  checkClean(transposes(2048, 2048));
  checkRaises(transposes(2048, 2016), Code::OutOfBounds, "needs 2048");
  checkRaises(transposes(1024, 2048), Code::OperandOverlap, "sharedTmpBuffer");
  checkRaises(runKernel([&] { Brcb(x, local<half>(1024, 16), 3, {}); }), Code::OutOfBounds, "needs 48");
  checkRaises(runKernel([&] { DeInterleave(x, local<half>(2048, 16), y, 64); }, "950"), Code::OutOfBounds, "needs 64");
}

TEST_CASE("a copy from GM keeps to the forms, types and order of calls that its page gives") {
  using Global = const GlobalTensor<half> &;
  const auto copies = [](const char *chip, const std::function<void(Global)> &kernel) {
    return runHost([&] { launch([&, gm = global(sequence<half>(256))] { kernel(gm); }); }, chip);
  };
  const auto x = local<half>(0, 256);
  const DataCopyExtParams bursts{2, 8, 0, 0, 0};
  const auto statesMode = [&](Global gm) { DataCopyPad<half, PaddingMode::Normal>(x, gm, bursts, {}); };
  checkClean(copies("950", statesMode));
  checkRaises(copies("910b", statesMode), Code::WrongChip, "DataCopyPad(mode)");
  checkClean(copies("950", [&](Global gm) {
    DataCopyPad<half, PaddingMode::Compact>(x, gm, DataCopyExtParams{2, 8, 0, 70000, 0}, {true, 99, 99, 0});
    CHECK(numbers(contents(x).first(9)) == std::vector<double>{0, 1, 2, 3, 4, 5, 6, 7, 0});
  }));
  checkRaises(copies("910b", [&](Global gm) { SetPadValue(1), DataCopyPad(x, gm, bursts, {false, 0, 4, 0}); }),
              Code::WrongType, "SetPadValue must be half");

  const NdDmaParams<half, 1> row{{{1}, {1}, {16}}, 0}, far{{{uint64_t{1} << 39}, {1}, {1}, {1}, {1}}, 0};
  checkRaises(copies("950", [&](Global gm) { DataCopy(x, gm, row); }), Code::CacheLine, "NdDmaDci first");
  checkClean(copies("950", [&](Global gm) { NdDmaDci(), DataCopy(x, gm, row); }));
  checkRaises(copies("950", [&](Global gm) { DataCopy(x, gm, far); }), Code::ParameterRange, "1 TiB");

  const SliceInfo slices[]{{0, 15, 0, 1, 16}, {1, 1, 0, 1, 2}};
  checkRaises(copies("910b", [&](Global gm) { DataCopy(x, gm, slices, slices, 3); }), Code::ParameterRange, "dimValue");
  checkRaises(copies("910b", [&](Global gm) { DataCopy(x, gm, slices, slices, 1); }), Code::ParameterRange, "is 2");
  checkRaises(copies("910b", [&](Global gm) { DataCopy(x, gm, &slices[0], slices, 2); }), Code::ParameterRange,
              "startIndex");
  checkRaises(runKernel([] { DataCopy(local<int4b_t>(0, 64), local<int4b_t>(32, 64), 64); }), Code::WrongType, "int4");
}

TEST_CASE("the 310P warns of the one cast that its table lacks") {
  const auto kernel = [] { Cast(local<int32_t>(0, 8), local<float>(32, 8), RoundMode::CAST_RINT, 8); };
  checkClean(runKernel(kernel, "310b"));
  checkRaises(runKernel(kernel, "310p"), Code::WrongType, "does not list float to int32_t");
}

TEST_CASE("two copies to the same bytes of UB need a barrier in the 950's C API") {
  const auto run = [](bool waits) {
    const auto kernel = [&] {
      float *ub = contents(local<float>(0, 16)).data();
      asc_copy_ub2ub(ub, ub + 8, 32);
      if (waits) asc_sync();
      asc_copy_ub2ub(ub, ub + 8, 32);
    };
    return runChecked([&] { launch(kernel); }, "950");
  };
  checkClean(run(true));
  checkRaises(run(false), Code::PipeRace, "asc_copy_ub2ub");
}

TEST_CASE("on the 950, isPad alone fills the rest of a block with the padding value") {
  for (const auto &[chip, isPad, filler] : {std::tuple{"950", true, -1}, {"950", false, 5}, {"910b", true, 5}}) {
    const auto host = [&] {
      const auto gm = global(sequence<int8_t>(40, 5));
      launch([&] {
        const auto x = local<int8_t>(0, 64);
        DataCopyPad(x, gm, DataCopyExtParams{1, 40, 0, 0, 0}, DataCopyPadExtParams<int8_t>{isPad, 0, 0, -1});
        CHECK(numbers(contents(x).subspan(40)) == std::vector<double>(24, filler));
      });
    };
    checkClean(runHost(host, chip));
  }
}

TEST_CASE("the bits of a mask choose among the first 128 bytes of each repeat of Copy") {
  const auto kernel = [] {
    const auto src = local<uint8_t>(0, 512), dst = local<uint8_t>(512, 512);
    std::ranges::copy(sequence<uint8_t>(512, 1), contents(src).begin());
    std::ranges::fill(contents(dst), 0);
    const uint64_t bits[]{2, uint64_t{1} << 63};
    Copy(dst, src, bits, 2, {});
    SetVectorMask<uint8_t>(0, 8);
    Copy<fp4x2_e2m1_t, false>(dst.ReinterpretCast<fp4x2_e2m1_t>(), src.ReinterpretCast<fp4x2_e2m1_t>(),
                              MASK_PLACEHOLDER, 2, {});
    std::vector<double> expected(512);
    for (const int lane : {1, 3, 127}) expected[lane] = expected[256 + lane] = lane + 1;
    CHECK(numbers(contents(dst)) == expected);
  };
  checkClean(runKernel(kernel, "950"));
}

TEST_CASE("the copies between fractals and rows in UB take the 950's forms and types") {
  const auto host = [] {
    const auto gm = global(sequence<half>(512, 1));
    launch([&] {
      const auto x = local<half>(0, 512);
      DataCopy<half, true>(x, gm, Nd2NzParams{1, 2, 3, 0, 3, 8, 1, 1});
      CHECK(numbers(contents(x).first(8)) == std::vector<double>{1, 2, 3, 0, 4, 5, 6, 0});
      DataCopy(gm.ReinterpretCast<complex64>(), x.ReinterpretCast<complex64>(), Nz2NdParamsFull{1, 2, 16, 1, 2, 16, 1});
    });
  };
  checkClean(runHost(host, "950"));
}

TEST_CASE("the operator & covers a whole tensor where And counts 16-bit lanes") {
  const auto kernel = [] {
    const auto x = local<int32_t>(0, 64), y = local<int32_t>(256, 64);
    std::ranges::fill(contents(x), 0x60006), std::ranges::fill(contents(y), 0x30003);
    x = x & y;
    CHECK(x.GetValue(63) == 0x20002);
  };
  checkRaises(runKernel(kernel), Code::WrongType, "16-bit lanes");
}

TEST_CASE("both sides of a comparison of whole tensors are whole repeats") {
  const auto comparing = [](int rightCount) {
    return runKernel([=] { local<uint8_t>(1024, 32) = local<float>(0, 64) < local<float>(256, rightCount); });
  };
  checkClean(comparing(128));
  checkRaises(comparing(72), Code::ParameterRange, "multiple of 256");
}

TEST_CASE("the C API clamps its sums of half, and scales +0 in asc_leakyrelu") {
  const auto kernel = [] {
    half *x = contents(local<half>(0, 256)).data();
    std::ranges::copy(std::array{half(60000), half(60000), half(-30000), half(100), half(0)}, x);
    asc_datablock_reduce_sum(x + 128, x, 4), asc_repeat_reduce_sum(x + 144, x, 4), asc_leakyrelu(x, x, half(-1), 5);
    // The page gives 65504 - 29900. In half that is 65504 - 29904, whose tie goes to the even neighbour.
    CHECK(numbers(std::array{x[128], x[144]}) == std::vector<double>{35584, 35584});
    CHECK(std::signbit(static_cast<float>(x[4])));
  };
  checkClean(runKernel(kernel));
}

TEST_CASE("a load into L1 takes the types of 8 bits") {
  const auto loads = []<typename T>(T, const char *chip) {
    const auto host = [] {
      const auto gm = global(std::vector<uint8_t>(32));
      GlobalTensor<T> from;
      from.SetGlobalBuffer(reinterpret_cast<T *>(gm.GetPhyAddr()));
      launch([&] { DataCopy(local<T>(0, 32, Position::A1), from, 32); }, 1, abi::KernelType::Cube);
    };
    return runHost(host, chip);
  };
  checkClean(loads(bool{}, "910b"));
  checkClean(loads(int4x2_t{}, "950"));
}

TEST_CASE("a client of the Matmul library may copy from UB to any position in the 910b's L1") {
  const auto run = [](bool isClient) {
    return runKernel([&] {
      if (isClient) abi::aicore_become_client(sdk::Caller()("REGIST_MATMUL_OBJ"), nullptr);
      DataCopy(local<half>(0, 16, Position::A1), local<half>(0, 16), 16);
    });
  };
  checkClean(run(true));
  checkRaises(run(false), Code::WrongPosition, "no path from UB to L1");
}

} // namespace
} // namespace aicore::test

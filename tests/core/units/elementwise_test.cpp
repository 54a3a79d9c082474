#include "support/device.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

/// Three operands of random small integers, and what the whole of UB should hold.
template <typename T> struct Operands {
  static constexpr int64_t kSize = 16384 / sizeof(T), kPerBlock = 32 / sizeof(T), kLanes = 8 * kPerBlock;
  LocalTensor<T> all = local<T>(0, 3 * kSize), a = all[kSize], b = all[2 * kSize];
  std::vector<double> wanted;

  explicit Operands(Random &random) {
    for (T &value : contents(all)) value = static_cast<T>(random.between(-99, 99));
    wanted = numbers(contents(all));
  }

  void subtractLane(int64_t repeat, int64_t lane, const BinaryRepeatParams &s) {
    const auto at = [&](int64_t block, int64_t step) {
      return (repeat * step + lane / kPerBlock * block) * kPerBlock + lane % kPerBlock;
    };
    wanted[at(s.dstBlkStride, s.dstRepStride)] =
        wanted[kSize + at(s.src0BlkStride, s.src0RepStride)] - wanted[2 * kSize + at(s.src1BlkStride, s.src1RepStride)];
  }
};

BinaryRepeatParams randomStrides(Random &random) {
  if (random.between(0, 3) == 0) return {};
  return {random.between(1, 3),  random.between(0, 3),  random.between(0, 3),
          random.between(0, 30), random.between(0, 30), random.between(0, 30)};
}

template <typename T>
std::vector<double> after(const std::vector<T> &values, const std::function<void(LocalTensor<T>)> &operation,
                          const std::string &chip = "910b") {
  std::vector<double> result;
  checkClean(runKernel(
      [&] {
        const auto x = local<T>(0, values.size());
        std::ranges::copy(values, contents(x).begin());
        operation(x);
        result = numbers(contents(x));
      },
      chip));
  return result;
}

using Numbers = std::vector<double>;

} // namespace

TEST_CASE_TEMPLATE("mask, repeat and strides select the lanes that the manual says, and touch no others", T, int16_t,
                   half, float, int32_t) {
  Random random(4);
  checkClean(runKernel([&] {
    for (int trial = 0; trial < 60; ++trial) {
      Operands<T> x(random);
      const BinaryRepeatParams strides = randomStrides(random);
      const int64_t repeats = random.between(0, 9), length = random.chance() ? x.kLanes : random.between(0, x.kLanes);
      uint64_t bits[2] = {random.bits(), sizeof(T) == 2 ? random.bits() : 0};
      const bool perBit = random.chance();
      if (perBit) Sub(x.all, x.a, x.b, bits, repeats, strides);
      else Sub(x.all, x.a, x.b, length, repeats, strides);
      for (int64_t i = 0; i < repeats * x.kLanes; ++i) {
        const int64_t lane = i % x.kLanes;
        if (perBit ? (bits[lane / 64] >> lane % 64 & 1) != 0 : lane < length)
          x.subtractLane(i / x.kLanes, lane, strides);
      }
      REQUIRE(numbers(contents(x.all)) == x.wanted);
    }
  }));
}

TEST_CASE_TEMPLATE("a count covers exactly its elements, also as a counter mask with strides", T, half, float) {
  Random random(5);
  checkClean(runKernel([&] {
    for (int trial = 0; trial < 60; ++trial) {
      Operands<T> x(random);
      const int64_t count = random.between(0, 600);
      const bool asMask = random.chance();
      const BinaryRepeatParams strides = asMask ? randomStrides(random) : BinaryRepeatParams();
      if (asMask) {
        SetMaskCount();
        SetVectorMask<T, MaskMode::COUNTER>(count);
        Sub<T, false>(x.all, x.a, x.b, MASK_PLACEHOLDER, 1, strides);
      } else {
        Sub(x.all, x.a, x.b, count);
      }
      for (int64_t i = 0; i < count; ++i) x.subtractLane(i / x.kLanes, i % x.kLanes, strides);
      REQUIRE(numbers(contents(x.all)) == x.wanted);
    }
  }));
}

TEST_CASE("unary, scalar and fill operations work in each form") {
  const std::vector<float> values{-4, 9, -16, 25};
  uint64_t odd[1] = {0b1010};
  CHECK(after<float>(values, [](auto x) { Abs(x, x, 3); }) == Numbers{4, 9, 16, 25});
  CHECK(after<float>(values, [&](auto x) { Sqrt(x, x, odd, 1, {1, 1, 8, 8}); }) == Numbers{-4, 3, -16, 5});
  CHECK(after<float>(values, [](auto x) { Relu(x, x, 2, 1, {}); }) == Numbers{0, 9, -16, 25});
  CHECK(after<float>(values, [](auto x) { Muls(x, x, 0.5F, 4); }) == Numbers{-2, 4.5, -8, 12.5});
  CHECK(after<float>(values, [&](auto x) { Mins(x, x, 10.0F, odd, 1, {}); }) == Numbers{-4, 9, -16, 10});
  CHECK(after<float>(values, [](auto x) { Duplicate(x, 7.0F, 2); }) == Numbers{7, 7, -16, 25});
  CHECK(after<float>(values, [&](auto x) { Duplicate(x, 7.0F, odd, 1, 1, 8); }) == Numbers{-4, 7, -16, 7});
  CHECK(after<half>({1, 2}, [](auto x) { Adds<half>(x, x, half(0.25), 2); }) == Numbers{1.25, 2.25});
  CHECK(after<bfloat16_t>({256, 258}, [](auto x) { Adds(x, x, 1, 2); }, "950") == Numbers{256, 260});
}

TEST_CASE("operators cover the whole destination") {
  CHECK(after<float>({3, 5}, [](auto x) { x = x * x; }) == Numbers{9, 25});
  CHECK(after<float>({3, 5}, [](auto x) { x = x / x; }) == Numbers{1, 1});
  CHECK(after<int32_t>({3, 5}, [](auto x) { x = x - x; }) == Numbers{0, 0});
  CHECK(after<int16_t>({3, 5}, [](auto x) { x[0] = x & x; }) == Numbers{3, 5});
}

TEST_CASE("the mask persists from one call to the next, and a count resets it") {
  CHECK(after<float>({1, 1, 1}, [](auto x) {
          Adds(x, x, 1.0F, 2, 1, {});
          Muls<float, false>(x, x, 10, MASK_PLACEHOLDER, 1, {});
        }) == Numbers{20, 20, 1});
  CHECK(after<float>(std::vector<float>(64, 1), [](auto x) {
          Adds(x, x, 0.0F, 2);
          Muls<float, false>(x, x, 10, MASK_PLACEHOLDER, 1, {});
        }) == Numbers(64, 10));
}

TEST_CASE("a repeat stride of 0 accumulates, because each repeat sees the one before") {
  CHECK(after<float>(std::vector<float>(256, 1), [](auto x) { Add(x, x[64], x, 64, 3, {1, 1, 1, 0, 8, 0}); })[63] == 4);
}

TEST_CASE("the 950 takes the scalar first or from a tensor, and the 910b does not") {
  CHECK(after<float>({1, 4}, [](auto x) { Subs(x, 10.0F, x, 2); }, "950") == Numbers{9, 6});
  CHECK(after<float>(
            sequence<float>(10), [](auto x) { Muls(x, x, x[9], 3); }, "950") == Numbers{0, 9, 18, 3, 4, 5, 6, 7, 8, 9});
  const auto x = local<float>(0, 8);
  checkRaises(runKernel([&] { Adds(x, 1.0F, x, 8); }), Code::WrongChip, "must be a plain value");
}

TEST_CASE("the 950 flushes subnormals in Div unless the call asks to keep them") {
  static constexpr DivConfig kKeep{DivAlgo::PRECISION_1ULP_FTZ_FALSE};
  std::vector<half> values(17, 8);
  values[0] = 0x1p-14;
  CHECK(after<half>(values, [](auto x) { Div(x, x, x[16], 1); })[0] == 0x1p-17);
  CHECK(after<half>(values, [](auto x) { Div(x, x, x[16], 1); }, "950")[0] == 0);
  CHECK(after<half>(values, [](auto x) { Div<half, kKeep>(x, x, x[16], 1); }, "950")[0] == 0x1p-17);
}

TEST_CASE("values that the device's fields would wrap are refused") {
  const auto x = local<float>(0, 64);
  checkRaises(runKernel([&] { Abs(x, x, 64, 256, {}); }), Code::ParameterRange,
              "repeatTime of Abs is 256, but must be 0 to 255");
  checkRaises(runKernel([&] { Abs(x, x, 65, 1, {}); }), Code::ParameterRange, "mask of Abs is 65, but must be 0 to 64");
  checkRaises(runKernel([&] { Abs(x, x, 64, 1, {1, 1, 256, 8}); }), Code::ParameterRange, "dstRepStride of Abs is 256");
  checkRaises(runKernel([&] { Add(x, x, x, 64, 1, {1, 1, 256, 8, 8, 8}); }), Code::ParameterRange,
              "src1BlkStride of Add is 256");
  checkRaises(runKernel([&] { Abs(x, x, -1); }), Code::ParameterRange, "count of Abs is -1");
  checkRaises(runKernel([&] { Abs(x, x, int64_t{1} << 32); }), Code::ParameterRange, "count of Abs is 4294967296");
  checkRaises(runKernel([&] { Duplicate<int16_t>(x.ReinterpretCast<int16_t>(), 70000, 1); }), Code::ParameterRange,
              "the scalar of Duplicate is 70000");
  checkRaises(runKernel([&] { Abs(x, x, 64, 1, {0, 1, 8, 8}); }), Code::ParameterRange, "dstBlkStride of Abs is 0");
}

TEST_CASE("operands must be aligned, in UB, inside it, and of a type that the chip has") {
  const auto x = local<float>(0, 64), last = local<float>(int64_t{192} * 1024 - 32, 8);
  checkRaises(runKernel([&] { Add(x, x, x[1], 8); }), Code::Misaligned, "src1 of Add starts at byte 4 of UB");
  checkRaises(runKernel([&] { Abs(last, x, 9); }), Code::OutOfBounds, "writes bytes 196576..196611 of UB");
  checkClean(runKernel([&] { Abs(last, x, 8, 1, {}); }));
  checkClean(runKernel([&] { Abs(last, x, 9); }, "950"));
  checkRaises(runKernel([&] { Abs(LocalTensor<float>(), x, 8); }), Code::OutOfBounds, "dst of Abs has no memory");
  checkRaises(runKernel([&] { Abs(x, local<float>(0, 8, TPosition::A1), 8); }), Code::WrongPosition,
              "is in L1, but must be in UB");
  const auto b = x.ReinterpretCast<bfloat16_t>();
  checkRaises(runKernel([&] { Add(b, b, b, 8); }), Code::WrongType, "It takes int16_t, int32_t, half, float.");
  checkRaises(runKernel([&] { Neg(x, x, 8); }), Code::WrongChip, "the 910b has no Neg");
  const auto bytes = x.ReinterpretCast<int8_t>();
  checkRaises(runKernel([&] { Add(bytes, bytes, bytes, 8, 1, {}); }, "950"), Code::WrongType, "takes a mask only for");
}

TEST_CASE("on the 910b, And with a count takes 32-bit tensors, and counts 16-bit lanes") {
  const Report report = runKernel([] {
    const auto a = local<int32_t>(0, 8), b = local<int32_t>(32, 8);
    std::ranges::fill(contents(a), 0x30003), std::ranges::fill(contents(b), 0x60006);
    AscendC::And(a, a, b, 8);
    CHECK(numbers(contents(a).subspan(3, 2)) == std::vector<double>{0x20002, 0x30003});
  });
  checkRaises(report, Code::WrongType, "And counts 16-bit lanes");
}

TEST_CASE("reciprocals and logic on tensors") {
  checkClean(runKernel([] {
    const auto x = local<float>(0, 2), y = local<float>(32, 2);
    x.SetValue(0, 4), x(1) = 0.25;
    AscendC::Reciprocal(y, x, 2);
    CHECK(numbers(contents(y)) == std::vector<double>{0.25, 4});
    AscendC::Rsqrt(y, x, 2);
    CHECK(std::array<float, 2>{y(0), y(1)} == std::array<float, 2>{0.5, 2});
    const auto bits = local<uint16_t>(64, 1), other = local<uint16_t>(96, 1);
    bits.SetValue(0, 0xff0f), other.SetValue(0, 0x0180);
    AscendC::Not(bits, bits, 1), AscendC::Or(bits, bits, other, 1);
    CHECK(bits.GetValue(0) == 0x01f0);
  }));
}

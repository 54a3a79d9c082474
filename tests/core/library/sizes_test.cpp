// A buffer of any size that a helper gives is enough for its function, which then gives what it does with no buffer.
#include <set>

#include "library/bench.h"

using namespace AscendC;
using namespace aicore::test;

namespace {

constexpr uint32_t kCount = 1024;
const ge::Shape kShape = shapeOf({16, 64});
/// For the functions that work element by element. It is enough for the least buffer to split their work.
constexpr uint32_t kLanes = 384;
const ge::Shape kLaneShape = shapeOf({kLanes});

constexpr QuantizeConfig kQuantize{QuantizePolicy::PER_TOKEN, false};
constexpr DequantizeConfig kRestore{DequantizePolicy::PER_TENSOR};

using Buffer = LocalTensor<uint8_t>;
using Helper = std::function<void(uint32_t &, uint32_t &)>;

/// `call` takes a buffer or none.
template <typename T = float, typename Result = T, uint32_t count = kCount>
void checkSizes(const char *name, const Helper &sizes, const Helper &factors, const auto &call) {
  INFO(std::string(name));
  checkClean(runOn("950", [&](Bench &bench) {
    uint32_t most = 0, least = 0, copies = 0, extra = 0;
    sizes(most, least);
    CHECK(least <= most);
    if (factors) factors(copies, extra);
    const double scale = std::is_integral_v<T> ? 100 : 1, start = std::string_view(name) == "Acosh" ? 1 : 0.125;
    const auto x = bench.holding<T>(bench.uniform(count, start * scale, (start + 0.75) * scale)),
               y = bench.holding<T>(bench.uniform(count, scale, 1.25 * scale));
    const auto z = bench.holding<Result>(Numbers(count));
    call(z, x, y, bench.buffer(65536));
    settle();
    const Numbers roomy = numbers(contents(z));
    for (const uint32_t bytes : std::set{least, most, factors ? uint32_t(copies * count * sizeof(T) + extra) : most}) {
      const auto again = bench.holding<Result>(Numbers(count));
      call(again, x, y, bench.buffer(std::max(bytes, 32U)));
      checkHolds(again, roomy);
    }
  }));
}

const platform_ascendc::PlatformAscendC platform() { return platform_ascendc::PlatformAscendC(nullptr); }

} // namespace

#define HELPER(...) [](uint32_t &most, uint32_t &least) { __VA_ARGS__; }
#define CALL(...)                                                                                                      \
  [](auto z, [[maybe_unused]] auto x, [[maybe_unused]] auto y, [[maybe_unused]] Buffer buffer) { __VA_ARGS__; }
#define BY_LANES(Name, T, ...)                                                                                         \
  checkSizes<T, T, kLanes>(#Name, HELPER(Get##Name##MaxMinTmpSize(kLaneShape, sizeof(T), false, most, least)),         \
                           HELPER(Get##Name##TmpBufferFactorSize(sizeof(T), most, least)), CALL(__VA_ARGS__))
#define ON_PLATFORM(Name, T, Result, ...)                                                                              \
  checkSizes<T, Result, kLanes>(                                                                                       \
      #Name, HELPER(Get##Name##MaxMinTmpSize(platform(), kLaneShape, sizeof(T), false, most, least)),                  \
      HELPER(Get##Name##TmpBufferFactorSize(platform(), sizeof(T), most, least)), CALL(__VA_ARGS__))
#define UNARY(Name) BY_LANES(Name, float, Name(z, x, buffer, kLanes))
#define BINARY(Name) BY_LANES(Name, float, Name(z, x, y, buffer, kLanes))

TEST_CASE("the sizes of the functions that work element by element") {
  UNARY(Acos);
  UNARY(Acosh);
  UNARY(Asin);
  UNARY(Asinh);
  UNARY(Atan);
  UNARY(Atanh);
  UNARY(Ceil);
  UNARY(Cos);
  UNARY(Cosh);
  UNARY(Digamma);
  UNARY(Erf);
  UNARY(Erfc);
  UNARY(Floor);
  UNARY(Frac);
  UNARY(Lgamma);
  UNARY(Log2);
  UNARY(Sigmoid);
  UNARY(Sign);
  UNARY(Sin);
  UNARY(Sinh);
  UNARY(Tan);
  UNARY(Tanh);
  UNARY(Trunc);
  BINARY(Fmod);
  BINARY(GeGLU);
  BINARY(Hypot);
  BINARY(ReGlu);
  BY_LANES(Xor, int16_t, Xor(z, x, y, buffer, kLanes));
  BY_LANES(Axpy, float, Axpy(z, x, 2.0F, buffer, kLanes));
  BY_LANES(Clamp, float, ClampMax(z, x, buffer, 0.5F, kLanes));
  BY_LANES(Exp, float, Exp<float, 10>(z, x, buffer, kLanes));
  BY_LANES(Log, float, Log(z, x, kLanes));
  BY_LANES(Log10, float, Log10(z, x, kLanes));
  ON_PLATFORM(Round, float, float, Round(z, x, buffer, kLanes));
  ON_PLATFORM(Rint, float, float, Rint(z, x, buffer, kLanes));
  ON_PLATFORM(Fma, float, float, Fma(z, x, y, y, buffer, kLanes));
  ON_PLATFORM(SinCos, float, float, SinCos(z, y, x, buffer, kLanes));
  ON_PLATFORM(IsInf, float, float, IsInf(z, x, buffer, kLanes));
  ON_PLATFORM(IsNan, float, float, IsNan(z, x, buffer, kLanes));
  ON_PLATFORM(BitwiseNot, int16_t, int16_t, BitwiseNot(z, x, kLanes));
  ON_PLATFORM(BitwiseAnd, int16_t, int16_t, BitwiseAnd(z, x, y, kLanes));
  ON_PLATFORM(BitwiseOr, int16_t, int16_t, BitwiseOr(z, x, y, kLanes));
  ON_PLATFORM(BitwiseXor, int16_t, int16_t, BitwiseXor(z, x, y, kLanes));
  ON_PLATFORM(LogicalAnd, float, bool, LogicalAnd(z, x, y, kLanes));
  ON_PLATFORM(LogicalOr, float, bool, LogicalOr(z, x, y, kLanes));
  ON_PLATFORM(LogicalXor, float, bool, LogicalXor(z, x, y, kLanes));
  ON_PLATFORM(LogicalAnds, float, bool, LogicalAnds(z, x, 1.0F, kLanes));
  ON_PLATFORM(LogicalOrs, float, bool, LogicalOrs(z, x, 0.0F, kLanes));
  ON_PLATFORM(LogicalNot, float, bool, LogicalNot(z, x, kLanes));
  ON_PLATFORM(Where, float, float, LogicalNot(buffer.ReinterpretCast<bool>(), x, 32),
              Where(z, x, y, buffer.ReinterpretCast<bool>(), 32));
  checkSizes<float, float, kLanes>(
      "Power", HELPER(GetPowerMaxMinTmpSize(kLaneShape, kLaneShape, false, 4, false, most, least)),
      HELPER(GetPowerTmpBufferFactorSize(true, true, false, 4, most, least)), CALL(Power(z, x, y, buffer, kLanes)));
  checkSizes<float, float, kLanes>("SwiGLU", HELPER(GetSwiGLUMaxMinTmpSize(kLaneShape, 4, most, least, false)),
                                   HELPER(GetSwiGLUTmpBufferFactorSize(4, most, least)),
                                   CALL(SwiGLU(z, x, y, 1.0F, buffer, kLanes)));
  checkSizes<float, float, kLanes>(
      "Gelu", HELPER(most = GetGeluMaxTmpSize(kLaneShape, 4), least = GetGeluMinTmpSize(kLaneShape, 4)), {},
      CALL(Gelu(z, x, buffer, kLanes)));
  checkSizes<float, float, kLanes>("Silu", HELPER(GetSiluTmpSize(kLaneShape, 4, false, most, least)), {},
                                   CALL(Silu(z, x, kLanes)));
  checkSizes<float, float, kLanes>("Swish", HELPER(GetSwishTmpSize(kLaneShape, 4, false, most, least)), {},
                                   CALL(Swish(z, x, kLanes, 1.0F)));
  checkSizes<float, float, kLanes>("Arange", HELPER(GetArangeMaxMinTmpSize(most, least)), {},
                                   CALL(Arange(z, 1.0F, 2.0F, kLanes)));
}

TEST_CASE("the sizes of the functions on rows") {
  checkSizes<half>("Mean", HELPER(GetMeanMaxMinTmpSize(64, 2, 4, false, most, least)),
                   HELPER(GetMeanTmpBufferFactorSize(2, most, least)),
                   CALL(Mean<half, float>(z, x, buffer, {16, 64, 64})));
  checkSizes<int16_t>("ReduceXorSum", HELPER(GetReduceXorSumMaxMinTmpSize(kShape, 2, false, most, least)), {},
                      CALL(ReduceXorSum(z, x, y, buffer, 128)));
  checkSizes("DropOut",
             HELPER(most = GetDropOutMaxTmpSize(kShape, 4, false), least = GetDropOutMinTmpSize(kShape, 4, false)), {},
             CALL(DropOut(z, x, y.template ReinterpretCast<uint8_t>(), buffer, 0.5F, {16, 64, 64})));
  checkSizes("Select",
             HELPER(most = GetSelectMaxTmpSize(kShape, shapeOf({1}), 4, kShape, 4, false),
                    least = GetSelectMinTmpSize(kShape, shapeOf({1}), 4, kShape, 4, false)),
             {}, CALL(Select(z, x, -1.0F, y.template ReinterpretCast<uint32_t>(), buffer, {16, 64, 64})));
  checkSizes(
      "Sort", HELPER(most = least = std::max(GetSortTmpSize(platform(), 256, 4), GetConcatTmpSize(platform(), 256, 4))),
      {}, CALL(Sort<float, true>(z, x, y.template ReinterpretCast<uint32_t>(), buffer.ReinterpretCast<float>(), 8)));
  checkSizes("SoftmaxFlash",
             HELPER(most = GetSoftMaxFlashMaxTmpSize(shapeOf({4, 64}), 4, false, false),
                    least = GetSoftMaxFlashMinTmpSize(shapeOf({4, 64}), 4, false, false)),
             {}, CALL(SoftmaxFlash<float>(z, z[512], z[640], x, z[768], y, y, buffer, {}, false, {4, 64, 4, 64})));
  checkSizes("WelfordUpdate", HELPER(GetWelfordUpdateMaxMinTmpSize(shapeOf({1, 256}), 4, 4, false, false, most, least)),
             {}, CALL(WelfordUpdate<float, float>(z, z[256], y, y[256], x, buffer, {1, 256, 256, 0.5F})));
  checkSizes("WelfordFinalize", HELPER(GetWelfordFinalizeMaxMinTmpSize(shapeOf({256}), 4, false, most, least)), {},
             CALL(WelfordFinalizePara para{2, 256, 2, 256, 0, 0, 1.0F / 256, 1.0F / 512};
                  WelfordFinalize(z, z[8], x, y, buffer, para)));
  checkSizes("Normalize", HELPER(GetNormalizeMaxMinTmpSize(shapeOf({8, 64}), 4, 4, false, true, false, most, least)),
             {}, CALL(Normalize<float, float>(z, z[512], x, y, x, y, y, buffer, 0.001F, {8, 64, 64})));
}

TEST_CASE("the sizes of quantisation") {
  checkSizes<half, int8_t>("AscendQuant", HELPER(GetAscendQuantMaxMinTmpSize(kShape, 2, most, least)),
                           HELPER(GetAscendQuantTmpBufferFactorSize(most, least)),
                           CALL(AscendQuant(z, x, buffer, 50, 1, kCount)));
  checkSizes<float, int8_t>("Quantize", HELPER(GetQuantizeMaxMinTmpSize(kShape, 4, most, least)),
                            HELPER(GetQuantizeTmpBufferFactorSize(most, least)),
                            CALL(Quantize<kQuantize>(z, x, buffer, y, y, {16, 64})));
  checkSizes<int32_t, float>("AscendDequant", HELPER(GetAscendDequantMaxMinTmpSize(kShape, 4, most, least)),
                             HELPER(GetAscendDequantTmpBufferFactorSize(kShape, most, least)),
                             CALL(AscendDequant(z, x, 0.5F, buffer, {16, 64, 64})));
  checkSizes<int32_t, float>("Dequantize", HELPER(GetDequantizeMaxMinTmpSize(kShape, 4, most, least)),
                             HELPER(GetDequantizeTmpBufferFactorSize(kShape, most, least)),
                             CALL(Dequantize<kRestore>(z, x, 0.5F, 0.0F, buffer, {16, 64})));
  checkSizes<int8_t, half>(
      "AscendAntiQuant",
      HELPER(GetAscendAntiQuantMaxMinTmpSize(kShape, kShape, false, ge::DT_INT8, ge::DT_FLOAT16, most, least)),
      HELPER(GetAscendAntiQuantTmpBufferFactorSize(kShape, kShape, false, ge::DT_INT8, ge::DT_FLOAT16, most, least)),
      CALL(AscendAntiQuant<int8_t, half, false>(z, x, 3, 0.25, buffer, 16)));
  checkSizes<int8_t, half>(
      "AntiQuantize",
      HELPER(GetAntiQuantizeMaxMinTmpSize(kShape, kShape, false, ge::DT_INT8, ge::DT_FLOAT16, most, least)),
      HELPER(GetAntiQuantizeTmpBufferFactorSize(kShape, kShape, ge::DT_INT8, ge::DT_FLOAT16, most, least)),
      CALL(AntiQuantize<kRestore>(z, x, half(0.5), half(0), buffer, {16, 64})));
}

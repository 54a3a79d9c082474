// Each function with a size helper: the helper's least is enough and gives what a roomy buffer does, one block less is
// reported, and the call leaves alone what lies beyond the helper's most.
#include "library/ones.h"

using namespace AscendC;
using namespace aicore;
using namespace aicore::test;

namespace {

using Buffer = LocalTensor<uint8_t>;

enum class Space : uint8_t { Roomy, Least, ByFactors, Short };

/// One call. A row asks the helpers for its sizes, then makes the operands, and last of all the space.
class Trial {
public:
  Trial(Bench &bench, Space space, uint32_t rows, uint32_t columns)
      : m(rows), n(columns), count(rows * columns), shape(shapeOf({rows, columns})), bench_(bench), space_(space) {}

  const uint32_t m, n, count;
  const ge::Shape shape;
  const platform_ascendc::PlatformAscendC platform{nullptr};
  uint32_t most = 0, least = 0, copies = UINT32_MAX, extra = 0, factorBytes = 0;

  /// Reals from `lowest` to less than one more, or whole numbers from 0 to 6.
  template <typename T> LocalTensor<T> in(int64_t size, double lowest = 0.125) {
    const auto tensor = zeros(size * sizeof(T)).template ReinterpretCast<T>();
    int i = 0;
    for (T &value : contents(tensor)) value = T(std::is_integral_v<T> ? ++i % 7 : lowest + ++i * 37 % 97 / 128.0);
    return tensor;
  }
  template <typename T> LocalTensor<T> truths(int64_t size) {
    const auto tensor = in<T>(size);
    for (T &value : contents(tensor)) value = T(value > T(0.25) ? 1 : 0);
    return tensor;
  }
  /// One value for each row, which fills a block.
  template <typename T> LocalTensor<T> blocks() {
    constexpr size_t kWidth = kBlockBytes / sizeof(T);
    const auto tensor = in<T>(m * kWidth);
    const auto values = contents(tensor);
    for (size_t i = 0; i < values.size(); ++i) values[i] = values[i - i % kWidth];
    return tensor;
  }
  template <typename T> LocalTensor<T> out(int64_t size) {
    return results_.emplace_back(zeros(size * sizeof(T))).template ReinterpretCast<T>();
  }

  Buffer buffer() {
    buffer_ = bench_.buffer(bytes() + kBlockBytes);
    buffer_.SetSize(bytes());
    std::ranges::fill(contents(buffer_), kMark);
    return buffer_;
  }
  /// For a call without a buffer.
  void leaveSpace() {
    if (space_ != Space::Roomy) bench_.buffer(abi::aicore_unbuffered_bytes(sdk::Caller()("leaveSpace")) - bytes());
  }

  /// The single block that a helper asks for an idle buffer need not be left free in UB.
  bool canLack() const { return least > (buffer_.GetSize() > 0 ? 0 : kBlockBytes); }

  std::vector<uint8_t> finish() const {
    settle();
    CHECK(least <= most);
    if (space_ == Space::Roomy && buffer_.GetSize() > 0)
      CHECK(std::ranges::count(contents(buffer_).subspan(most), kMark) == kMargin);
    std::vector<uint8_t> all;
    for (const Buffer &result : results_) std::ranges::copy(contents(result), std::back_inserter(all));
    return all;
  }

private:
  static constexpr uint8_t kMark = 0xa5;
  static constexpr uint32_t kMargin = 2048;

  uint32_t bytes() const {
    if (space_ == Space::ByFactors && factorBytes != 0) return alignUp(copies * factorBytes + extra, kBlockBytes);
    return space_ == Space::Roomy ? most + kMargin : space_ == Space::Short ? std::max(least, 32U) - 32 : least;
  }
  Buffer zeros(int64_t size) {
    const Buffer tensor = bench_.buffer(size);
    Duplicate(seenAs<uint16_t>(tensor), uint16_t{0}, tensor.GetSize() / 2);
    settle();
    return tensor;
  }

  Bench &bench_;
  Space space_;
  Buffer buffer_;
  std::vector<Buffer> results_;
};

using Chips = std::initializer_list<const char *>;
using Shapes = std::vector<std::pair<uint32_t, uint32_t>>;
constexpr Chips kEvery{"310b", "310p", "910b", "a3", "950"}, kMost{"310p", "910b", "a3", "950"},
    kNewer{"910b", "a3", "950"}, k310p{"310p"}, k950{"950"};
const Shapes kLanes{{1, 32}, {3, 96}}, kRows{{1, 32}, {8, 64}, {3, 288}}, kOddRows{{8, 8}, {5, 9}, {2, 200}};

void checkSizes(const std::string &name, Chips chips, const Shapes &shapes, void (*call)(Trial &)) {
  for (const std::string chip : chips) {
    for (const auto &shape : shapes) {
      // It has the 910b's library.
      if (chip == "a3" && shape != shapes.back()) continue;
      INFO(name, " of ", shape.first, " by ", shape.second, " on the ", chip);
      bool canLack = false, hasFactors = false;
      std::vector<uint8_t> results;
      const auto run = [&](Space space) {
        return runOn(chip, [&](Bench &bench) {
          Trial trial(bench, space, shape.first, shape.second);
          call(trial);
          results = trial.finish(), canLack = trial.canLack(), hasFactors = trial.factorBytes != 0;
        });
      };
      checkClean(run(Space::Roomy));
      const std::vector<uint8_t> roomy = results;
      for (const Space space : {Space::Least, Space::ByFactors}) {
        if (space == Space::ByFactors && (!hasFactors || shape != shapes.front())) continue;
        checkClean(run(space));
        CHECK(results == roomy);
      }
      if (canLack) checkRaises(run(Space::Short), Code::BufferCapacity, "");
    }
  }
}

template <typename... Types> void checkTypes(const char *name, Chips chips, const Shapes &shapes, auto call) {
  (checkSizes(name + (" in " + std::to_string(sizeof(Types)) + " bytes"), chips, shapes,
              [](Trial &t) { decltype(call)()(t, Types()); }),
   ...);
}

template <typename T> constexpr ge::DataType kTypeOf = ge::DT_UINT8;
template <> constexpr ge::DataType kTypeOf<half> = ge::DT_FLOAT16;
template <> constexpr ge::DataType kTypeOf<bfloat16_t> = ge::DT_BF16;
template <> constexpr ge::DataType kTypeOf<float> = ge::DT_FLOAT;
template <> constexpr ge::DataType kTypeOf<int32_t> = ge::DT_INT32;
template <> constexpr ge::DataType kTypeOf<int64_t> = ge::DT_INT64;

constexpr TopKConfig kRadix{TopKAlgo::RADIX_SELECT};
constexpr TransDataConfig kToBlocks{DataFormat::NCDHW, DataFormat::NDC1HWC0};
constexpr QuantizeConfig kQuantize{QuantizePolicy::PER_CHANNEL, true};
constexpr DequantizeConfig kRestore{DequantizePolicy::PER_TOKEN};

template <typename T> uint32_t padded(uint32_t count) { return alignUp(count, kBlockBytes / sizeof(T)); }

template <typename Tiling> Tiling normTiling(const Trial &t) { return {1, t.m, t.n, t.n}; }

} // namespace

#define LIST(...) __VA_ARGS__
#define ROW(name, types, chips, shapes, ...)                                                                           \
  checkTypes<LIST types>(name, chips, shapes, []<typename T>(Trial &t, T) { __VA_ARGS__; })
#define REALS (half, float)
#define SIZES t.most, t.least
#define FACTORS (t.factorBytes = std::max<uint32_t>(t.count * sizeof(T), 256), t.copies), t.extra
#define IN t.in<T>(t.count)
#define OUT t.out<T>(t.count)

/// `first` are the helpers' arguments before the shape or the size, each with its comma.
#define HELPED(Name, first, types, chips, ...)                                                                         \
  ROW(#__VA_ARGS__, types, chips, kLanes, Get##Name##MaxMinTmpSize(LIST first t.shape, sizeof(T), false, SIZES);       \
      Get##Name##TmpBufferFactorSize(LIST first sizeof(T), FACTORS); __VA_ARGS__)
#define UNARY(Name) HELPED(Name, (), REALS, kMost, Name(OUT, IN, t.buffer(), t.count))
#define ON_950(Name, types, ...) HELPED(Name, (t.platform, ), types, k950, __VA_ARGS__)
#define UNBUFFERED(Name, Result, ...)                                                                                  \
  const auto z = t.out<Result>(t.count);                                                                               \
  const auto x = IN;                                                                                                   \
  t.leaveSpace(), Name(z, __VA_ARGS__, t.count)

TEST_CASE("the sizes of the functions that work element by element") {
  UNARY(Acos), UNARY(Asin), UNARY(Asinh), UNARY(Atan), UNARY(Atanh), UNARY(Ceil), UNARY(Cos), UNARY(Cosh);
  UNARY(Digamma), UNARY(Erf), UNARY(Erfc), UNARY(Frac), UNARY(Lgamma), UNARY(Log2), UNARY(Sign), UNARY(Sin);
  UNARY(Sigmoid), UNARY(Sinh), UNARY(Tan), UNARY(Tanh), UNARY(Trunc);
  HELPED(Acosh, (), REALS, kMost, Acosh(OUT, t.in<T>(t.count, 1), t.buffer(), t.count));
  HELPED(Floor, (), REALS, kEvery, Floor(OUT, IN, t.buffer(), t.count));
  HELPED(Round, (t.platform, ), REALS, kMost, Round(OUT, IN, t.buffer(), t.count));
  HELPED(Sign, (), (int64_t), k950, Sign(OUT, IN, t.buffer(), t.count));
  HELPED(Exp, (), REALS, kNewer, Exp<T, 10>(OUT, IN, t.buffer(), t.count));
  HELPED(Axpy, (), REALS, kMost, Axpy(t.out<float>(t.count), IN, 2, t.buffer(), t.count));
  HELPED(Clamp, (), REALS, kMost, ClampMax(OUT, IN, t.buffer(), 0.5, t.count));
  HELPED(Clamp, (), REALS, kMost, ClampMin(OUT, IN, t.buffer(), 0, t.count));
  HELPED(Clamp, (), (uint8_t, bfloat16_t, float, int64_t), k950, UNBUFFERED(Clamp, T, x, x, x));
  HELPED(Fmod, (), REALS, kMost, Fmod(OUT, IN, IN, t.buffer(), t.count));
  HELPED(GeGLU, (), REALS, kMost, GeGLU(OUT, IN, IN, t.buffer(), t.count));
  HELPED(ReGlu, (), REALS, kMost, ReGlu(OUT, IN, IN, t.buffer(), t.count));
  HELPED(Hypot, (), (half, bfloat16_t, float), k950, Hypot(OUT, IN, IN, t.buffer(), t.count));
  HELPED(Xor, (), (int16_t), kEvery, Xor(OUT, IN, IN, t.buffer(), t.count));
  HELPED(Log, (), REALS, kMost, UNBUFFERED(Log, T, x));
  HELPED(Log10, (), REALS, kMost, UNBUFFERED(Log10, T, x));
  HELPED(Tanh, (), REALS, kMost, UNBUFFERED(Tanh, T, x));
  HELPED(Cosh, (), REALS, kMost, UNBUFFERED(Cosh, T, x));
  HELPED(Floor, (), REALS, kEvery, UNBUFFERED(Floor, T, x));
  HELPED(Sin, (SinConfig{SinAlgo::RADIAN_REDUCTION}, ), (float), k950,
         Sin<T, false, SinConfig{SinAlgo::RADIAN_REDUCTION}>(OUT, t.in<T>(t.count, 1e6), t.buffer(), t.count));
  HELPED(Cos, (CosConfig{CosAlgo::RADIAN_REDUCTION}, ), (float), k950,
         Cos<T, false, CosConfig{CosAlgo::RADIAN_REDUCTION}>(OUT, t.in<T>(t.count, 1e6), t.buffer(), t.count));
  HELPED(Fmod, (), (float), k950,
         Fmod<T, false, FmodConfig{FmodAlgo::ITERATION_COMPENSATION}>(OUT, IN, IN, t.buffer(), t.count));
  ON_950(Rint, REALS, Rint(OUT, IN, t.buffer(), t.count));
  ON_950(Fma, REALS, Fma(OUT, IN, IN, IN, t.buffer(), t.count));
  ON_950(SinCos, REALS, SinCos(OUT, OUT, IN, t.buffer(), t.count));
  ON_950(IsInf, REALS, IsInf(t.out<bool>(t.count), IN, t.buffer(), t.count));
  ON_950(IsNan, REALS, IsNan(OUT, IN, t.buffer(), t.count));
#define WIDTHS (uint8_t, int16_t, int32_t, int64_t)
  ON_950(BitwiseNot, WIDTHS, UNBUFFERED(BitwiseNot, T, x));
  ON_950(BitwiseAnd, WIDTHS, UNBUFFERED(BitwiseAnd, T, x, x));
  ON_950(BitwiseOr, WIDTHS, UNBUFFERED(BitwiseOr, T, x, x));
  ON_950(BitwiseXor, WIDTHS, UNBUFFERED(BitwiseXor, T, x, x));
  ON_950(LogicalNot, WIDTHS, UNBUFFERED(LogicalNot, bool, x));
  ON_950(LogicalAnd, WIDTHS, UNBUFFERED(LogicalAnd, bool, x, x));
  ON_950(LogicalOr, WIDTHS, UNBUFFERED(LogicalOr, bool, x, x));
  ON_950(LogicalXor, WIDTHS, UNBUFFERED(LogicalXor, bool, x, x));
  ON_950(LogicalAnds, WIDTHS, UNBUFFERED(LogicalAnds, bool, x, T(1)));
  ON_950(LogicalOrs, WIDTHS, UNBUFFERED(LogicalOrs, bool, T(0), x));
  ON_950(Where, WIDTHS, const auto condition = t.in<bool>(t.count); UNBUFFERED(Where, T, x, T(9), condition));
#define POWER(types, chips, ...)                                                                                       \
  ROW(#__VA_ARGS__, types, chips, kLanes,                                                                              \
      GetPowerMaxMinTmpSize(t.shape, t.shape, std::is_integral_v<T>, sizeof(T), false, SIZES);                         \
      GetPowerTmpBufferFactorSize(true, true, std::is_integral_v<T>, sizeof(T), FACTORS); __VA_ARGS__)
  POWER((half, float, int32_t), kMost, Power(OUT, IN, IN, t.buffer(), t.count));
  POWER((int8_t, uint16_t), k950, Power(OUT, IN, IN, t.buffer(), t.count));
  POWER((bfloat16_t, float), k950,
        Power<T, false, PowerConfig{PowerAlgo::DOUBLE_FLOAT_TECH}>(OUT, IN, IN, t.buffer(), t.count));
  ROW("SwiGLU", REALS, kMost, kLanes, GetSwiGLUMaxMinTmpSize(t.shape, sizeof(T), SIZES, false);
      GetSwiGLUTmpBufferFactorSize(sizeof(T), FACTORS); SwiGLU(OUT, IN, IN, 1.5F, t.buffer(), t.count));
#define GELU(Name)                                                                                                     \
  ROW(#Name, REALS, kMost, kLanes, GetGeluMaxMinTmpSize(t.shape, sizeof(T), SIZES); Name(OUT, IN, t.buffer(), t.count))
  GELU(Gelu), GELU(FasterGelu), GELU(FasterGeluV2);
  ROW("Silu", REALS, kMost, kLanes, GetSiluTmpSize(t.shape, sizeof(T), false, SIZES); UNBUFFERED(Silu, T, x));
  ROW("Swish", REALS, kMost, kLanes, GetSwishTmpSize(t.shape, sizeof(T), false, SIZES); const auto z = OUT, x = IN;
      t.leaveSpace(), Swish(z, x, t.count, 2));
  ROW("Arange", REALS, kMost, kLanes, GetArangeMaxMinTmpSize(SIZES); UNBUFFERED(Arange, T, T(1), T(x.GetSize())));
}

#define EACH_SIZE(Name, ...) t.most = Get##Name##MaxTmpSize(__VA_ARGS__), t.least = Get##Name##MinTmpSize(__VA_ARGS__)
#define BLOCKS_IN(Type) t.blocks<Type>()
#define BLOCKS_OUT(Type) t.out<Type>(t.m * kBlockBytes / sizeof(Type))

TEST_CASE("the sizes of the softmax family") {
#define SHAPE SoftMaxShapeInfo{t.m, t.n, t.m, t.n - 3}
#define SOFTMAX(Name, chips, sizes, ...)                                                                               \
  ROW(#__VA_ARGS__, REALS, chips, kRows, EACH_SIZE(Name, t.shape, LIST sizes); __VA_ARGS__)
  SOFTMAX(SoftMax, kEvery, (sizeof(T), false), SoftMax<T>(OUT, IN, t.buffer(), {}, SHAPE));
  SOFTMAX(SoftMax, kEvery, (4, false),
          SoftMax<T>(OUT, BLOCKS_OUT(float), BLOCKS_OUT(float), IN, t.buffer(), {}, SHAPE));
  SOFTMAX(SoftMax, kMost, (sizeof(T), false),
          SoftMax<T, false, false, true>(OUT, BLOCKS_OUT(T), BLOCKS_OUT(T), IN, t.buffer(), {}, SHAPE));
  SOFTMAX(SoftMax, kEvery, (sizeof(T), false), const auto z = OUT, x = IN; t.leaveSpace(), SoftMax<T>(z, x, {}, SHAPE));
  SOFTMAX(SoftMax, kEvery, (sizeof(T), false),
          SimpleSoftMax<T>(OUT, BLOCKS_IN(T), BLOCKS_IN(T), IN, t.buffer(), {}, SHAPE));
  SOFTMAX(LogSoftMax, kMost, (sizeof(T), false),
          LogSoftMax<T>(OUT, BLOCKS_OUT(T), BLOCKS_OUT(T), IN, t.buffer(), {}, SHAPE));
#define FLASH                                                                                                          \
  OUT, BLOCKS_OUT(T), BLOCKS_OUT(T), IN, BLOCKS_OUT(T), BLOCKS_IN(T), BLOCKS_IN(T), t.buffer(), {}
  SOFTMAX(SoftMaxFlash, kMost, (sizeof(T), true, false), SoftmaxFlash<T>(FLASH, true, SHAPE));
  SOFTMAX(SoftMaxFlashV2, kEvery, (sizeof(T), sizeof(T), true), SoftmaxFlashV2<T, true>(FLASH, SHAPE));
  SOFTMAX(SoftMaxGrad, kEvery, (sizeof(T), false, false), SoftmaxGrad<T>(OUT, IN, IN, t.buffer(), {}, false, SHAPE));
  SOFTMAX(SoftMaxGrad, kEvery, (sizeof(T), true, false),
          SoftmaxGradFront<T>(BLOCKS_OUT(T), IN, IN, t.buffer(), {}, SHAPE));
  ROW("SoftmaxFlashV3", (half), kNewer, (Shapes{{8, 512}, {8, 704}}),
      GetSoftMaxFlashV3MaxMinTmpSize(t.shape, 2, 4, SIZES, true);
      SoftmaxFlashV3<T, float, true>(OUT, BLOCKS_OUT(float), BLOCKS_OUT(float), BLOCKS_OUT(float), IN, BLOCKS_OUT(T),
                                     BLOCKS_IN(float), BLOCKS_IN(float), BLOCKS_IN(float), t.buffer(), {},
                                     {t.m, t.n, t.m, t.n, 2}));
}

TEST_CASE("the sizes of the norms") {
  const Shapes shapes{{8, 16}, {1, 64}, {3, 288}};
#define NORM(types, ...) ROW(#__VA_ARGS__, types, kMost, shapes, __VA_ARGS__)
#define LAYERS shapeOf({1, t.m, t.n, t.n}), sizeof(T), false, SIZES
#define CUBE shapeOf({1, t.m, t.n})
#define WEIGHTS t.in<T>(t.n)
#define MOMENTS(Type) t.out<Type>(t.m), t.out<Type>(t.m)
  NORM(REALS, GetLayerNormMaxMinTmpSize(LAYERS);
       LayerNorm(OUT, MOMENTS(T), IN, WEIGHTS, WEIGHTS, t.buffer(), 0.1, normTiling<LayerNormTiling>(t)));
  NORM(REALS, GetLayerNormMaxMinTmpSize(t.shape, sizeof(T), false, true, false, SIZES);
       LayerNorm(OUT, MOMENTS(float), IN, WEIGHTS, WEIGHTS, 0.1F, t.buffer(), {t.m, t.n, t.n}, {}));
  NORM(REALS, GetNormalizeMaxMinTmpSize(t.shape, sizeof(T), sizeof(T), false, true, false, SIZES);
       Normalize(OUT, t.out<float>(t.m), t.in<float>(t.m), t.in<float>(t.m), IN, WEIGHTS, WEIGHTS, t.buffer(), 0.1F,
                 {t.m, t.n, t.n}));
  NORM(REALS, GetRmsNormMaxMinTmpSize(CUBE, sizeof(T), SIZES);
       RmsNorm(OUT, IN, WEIGHTS, t.buffer(), 0.1, normTiling<RmsNormTiling>(t)));
  NORM(REALS, GetDeepNormMaxMinTmpSize(CUBE, sizeof(T), false, false, SIZES);
       DeepNorm(OUT, MOMENTS(T), IN, IN, WEIGHTS, WEIGHTS, t.buffer(), 2, 0.1, normTiling<DeepNormTiling>(t)));
  ROW("LayerNormGrad", REALS, kMost, (Shapes{{8, 16}, {1, 64}, {3, 288}}), GetLayerNormGradMaxMinTmpSize(LAYERS);
      LayerNormGrad(OUT, OUT, IN, IN, t.in<T>(t.m), t.in<T>(t.m), WEIGHTS, t.buffer(), 0.1, {0, 1, t.m, t.n, t.n}));
  ROW("LayerNormGrad", (float), kMost, (Shapes{{8, 8}, {2, 24}}), GetLayerNormGradMaxMinTmpSize(LAYERS);
      LayerNormGrad(OUT, OUT, IN, IN, t.in<T>(t.m), t.in<T>(t.m), WEIGHTS, t.buffer(), 0.1, {0, 1, t.m, t.n, t.n}));
  NORM(REALS, GetLayerNormGradBetaMaxMinTmpSize(LAYERS);
       LayerNormGradBeta(t.out<T>(t.n), t.out<T>(t.n), IN, IN, t.buffer(), {0, 1, t.m, t.n, t.n}));
  NORM(REALS, const ge::Shape batch = shapeOf({t.m, 1, t.n});
       GetBatchNormMaxMinTmpSize(batch, batch, sizeof(T), false, SIZES);
       BatchNorm(OUT, t.out<T>(t.n), t.out<T>(t.n), IN, t.in<T>(t.m), t.in<T>(t.m), t.buffer(), 0.1, {t.m, t.n}));
  ROW("GroupNorm", REALS, kNewer, (Shapes{{2, 16}, {12, 48}}),
      GetGroupNormMaxMinTmpSize(shapeOf({1, t.m, 1, t.n}), sizeof(T), false, 2, SIZES);
      GroupNorm(OUT, MOMENTS(T), IN, t.in<T>(t.m), t.in<T>(t.m), t.buffer(), 0.1, {1, t.m, t.n, 2}));
#define RUNNING(results) t.out<float>(results), t.out<float>(results), t.in<float>(t.n), t.in<float>(t.n)
  NORM(REALS, GetWelfordUpdateMaxMinTmpSize(shapeOf({1, t.n}), sizeof(T), 4, false, false, SIZES);
       WelfordUpdate(RUNNING(t.n), WEIGHTS, t.buffer(), {1, t.n, t.n, 0.5F}));
  NORM((float), GetWelfordFinalizeMaxMinTmpSize(shapeOf({t.n}), 4, false, SIZES);
       WelfordFinalize(RUNNING(1), t.buffer(), {2, t.n, 2, t.n - 3, 1, 3, 0.25F, 0.125F}));
}

TEST_CASE("the sizes of the reductions") {
#define ROWS_IN t.in<T>(t.m * padded<T>(t.n))
  ROW("Sum", REALS, kMost, kOddRows, GetSumMaxMinTmpSize(t.n, sizeof(T), false, SIZES);
      Sum(t.out<T>(t.m), ROWS_IN, t.buffer(), {t.m, padded<T>(t.n), t.n}));
  ROW("Mean", REALS, kMost, kOddRows, GetMeanMaxMinTmpSize(t.n, sizeof(T), 4, false, SIZES);
      GetMeanTmpBufferFactorSize(sizeof(T), FACTORS);
      Mean<T, float>(t.out<T>(t.m), ROWS_IN, t.buffer(), {t.m, padded<T>(t.n), t.n}));
  ROW("ReduceXorSum", (int16_t), kMost, kOddRows, GetReduceXorSumMaxMinTmpSize(t.shape, 2, false, SIZES);
      ReduceXorSum(t.out<T>(1), IN, IN, t.buffer(), t.count));
#define PATTERN(Name, types, chips, Axes, isPadded, reuses)                                                            \
  ROW(#Name " " #Axes ", padded " #isPadded ", reused " #reuses, types, chips, kOddRows,                               \
      GetReduce##Name##MaxMinTmpSize(t.shape, kTypeOf<T>, ReducePattern::Axes, isPadded, reuses, SIZES);               \
      CHECK(t.most == t.least); const uint32_t extents[]{t.m, t.n}; Reduce##Name<T, Pattern::Reduce::Axes, reuses>(    \
          t.out<T>(std::max(t.m, t.n)), t.truths<T>(t.m * padded<T>(t.n)), t.buffer(), extents, isPadded))
#define PATTERNS(Name, types, chips, isPadded)                                                                         \
  PATTERN(Name, types, chips, AR, isPadded, false), PATTERN(Name, types, chips, AR, isPadded, true),                   \
      PATTERN(Name, types, chips, RA, isPadded, false)
  PATTERNS(Sum, (float), kNewer, true), PATTERNS(Sum, (int32_t, int64_t), k950, false);
  PATTERNS(Mean, (float), kNewer, true), PATTERNS(Prod, (float), kNewer, true);
  PATTERNS(Max, REALS, kNewer, true), PATTERNS(Max, (uint8_t, bfloat16_t, int64_t), k950, true);
  PATTERNS(Min, REALS, kNewer, true), PATTERNS(Min, (uint8_t, bfloat16_t, float), k950, false);
  PATTERNS(Any, (uint8_t, float), kNewer, true), PATTERNS(All, (uint8_t, float), kNewer, true);
#define CUMULATIVE(isLastAxis)                                                                                         \
  ROW("CumSum " #isLastAxis, REALS, kMost, kRows,                                                                      \
      GetCumSumMaxMinTmpSize(t.shape, sizeof(T), isLastAxis, false, SIZES);                                            \
      CumSum<T, CumSumConfig{isLastAxis}>(OUT, {}, IN, t.buffer(), {t.m, t.n}))
  CUMULATIVE(true), CUMULATIVE(false);
}

TEST_CASE("the sizes of the sorts") {
#define SORT(chips, group, isFull)                                                                                     \
  ROW("Sort " #isFull, REALS, chips, (Shapes{{1, group}, {3, group}}),                                                 \
      t.most = t.least = GetSortTmpSize(t.platform, t.count, sizeof(T));                                               \
      Sort<T, isFull>(t.out<T>(t.most / sizeof(T)), t.in<T>(8 * t.count), t.in<uint32_t>(t.count),                     \
                      seenAs<T>(t.buffer()), t.m))
  SORT(kNewer, 32, true), SORT(kNewer, 32, false), SORT(k310p, 16, true);
  ROW("Concat", REALS, kMost, (Shapes{{1, 16}, {3, 16}}),
      t.most = t.least = GetConcatTmpSize(t.platform, t.count, sizeof(T));
      LocalTensor<T> scores; Concat(scores, IN, seenAs<T>(t.buffer()), t.m));
  ROW("Sort by count", (uint8_t, half, float, int64_t), k950, kOddRows,
      GetSortMaxMinTmpSize(t.shape, kTypeOf<T>, ge::DT_UINT32, false, {.hasDstIndex = true}, SIZES);
      Sort<T>(OUT, t.out<uint32_t>(t.count), IN, t.buffer(), t.count));
#define TOP(mode, ...)                                                                                                 \
  TopK<T, false, false, false, TopKMode::mode __VA_OPT__(, ) __VA_ARGS__>(                                             \
      t.out<T>(32 * t.m), t.out<int32_t>(8 * t.m), IN, {}, {}, t.buffer(), 5, {}, {int(t.m), int(t.n), int(t.n)})
  const Shapes small{{1, 32}, {20, 32}};
#define TOPS(mode, shapes)                                                                                             \
  ROW(#mode, REALS, kMost, shapes,                                                                                     \
      GetTopKMaxMinTmpSize(t.platform, t.n, t.m, false, false, TopKMode::mode, true, sizeof(T), SIZES);                \
      TOP(mode));                                                                                                      \
  ROW(#mode " by radix", (uint8_t, half, int64_t), k950, shapes,                                                       \
      GetTopKMaxMinTmpSize(t.n, t.m, 5, false, false, TopKMode::mode, true, kTypeOf<T>, kRadix, SIZES);                \
      TOP(mode, kRadix))
  TOPS(TOPK_NORMAL, kRows);
  TOPS(TOPK_NSMALL, small);
}

TEST_CASE("the sizes of the functions that shape and filter") {
  const Shapes planes{{16, 32}, {32, 48}};
#define BROADCAST(types, chips, shapes, axis)                                                                          \
  ROW("Broadcast " #axis, types, chips, shapes, const uint32_t from[]{(axis) == 0 ? 1 : t.m, (axis) == 0 ? t.n : 1},   \
      to[]{t.m, t.n};                                                                                                  \
      GetBroadCastMaxMinTmpSize(t.platform, shapeOf({from[0], from[1]}), t.shape, sizeof(T), false, SIZES);            \
      Broadcast<T, 2, axis>(OUT, IN, to, from, t.buffer()))
  BROADCAST((uint8_t, half, float), kMost, kRows, 0), BROADCAST((int64_t), k950, kRows, 0);
  BROADCAST((uint8_t, half, float), kMost, (Shapes{{32, 32}, {32, 7}}), 1),
      BROADCAST((half, int64_t), k950, kOddRows, 1);
#define PAD(stored)                                                                                                    \
  ROW("Pad " #stored, REALS, kMost, planes, GetPadMaxMinTmpSize(shapeOf({t.m, stored}), sizeof(T), SIZES);             \
      Pad(OUT, IN, {0, 1, 5}, t.buffer(), {t.m, stored, t.n - 1}))
  PAD(t.n), PAD(t.n - 1);
  ROW("UnPad", REALS, kMost, planes, GetUnPadMaxMinTmpSize(t.platform, t.shape, sizeof(T), SIZES);
      UnPad(OUT, IN, {0, 1}, t.buffer(), {{t.m, t.n, t.n}}));
#define TRANSPOSE(types, chips, kind, ...)                                                                             \
  ROW("Transpose " #kind, types, chips, (Shapes{{16, 16}}), const ge::Shape shape = shapeOf({__VA_ARGS__});            \
      ConfusionTransposeTiling tiling; GetTransposeMaxMinTmpSize(shape, sizeof(T), kind, SIZES),                       \
                                       GetTransposeTilingInfo(shape, t.least, sizeof(T), kind, tiling);                \
      Transpose(t.out<T>(shape.GetShapeSize()), t.in<T>(shape.GetShapeSize()), t.buffer(), TransposeType(kind),        \
                tiling))
  TRANSPOSE(REALS, kMost, 1, 1, 2, t.m, t.n), TRANSPOSE(REALS, kMost, 3, 1, 2, t.m, t.n);
  TRANSPOSE(REALS, kMost, 6, 1, 2, t.m, t.n), TRANSPOSE(REALS, kMost, 7, t.m, t.n);
  TRANSPOSE((uint8_t, float), k950, 15, 3, t.m, t.n), TRANSPOSE((uint8_t), k950, 16, t.m, t.n);
  ROW("TransData", (half), kNewer, (Shapes{{16, 16}}),
      GetTransDataMaxMinTmpSize(t.platform, shapeOf({1, t.m, 1, 1, t.n}), shapeOf({1, 1, 1, 1, t.n, 16}),
                                ge::DT_FLOAT16, kToBlocks, SIZES);
      const auto from = MakeLayout(MakeShape(1, t.m, 1, 1, t.n), MakeStride());
      const auto to = MakeLayout(MakeShape(1, 1, 1, 1, t.n, 16), MakeStride());
      TransData<kToBlocks>(OUT, IN, t.buffer(), TransDataParams<decltype(from), decltype(to)>{from, to}));
#define DROP_OUT(maskColumns)                                                                                          \
  ROW("DropOut " #maskColumns, REALS, kMost, kRows, GetDropOutMaxMinTmpSize(t.shape, sizeof(T), false, SIZES);         \
      DropOut(OUT, IN, t.in<uint8_t>(t.count), t.buffer(), 0.5F, {t.m, t.n, maskColumns}))
  DROP_OUT(t.n), DROP_OUT(t.n / 8);
  ROW("Select", REALS, kMost, kRows, GetSelectMaxMinTmpSize(t.shape, shapeOf({1}), sizeof(T), t.shape, 1, false, SIZES);
      Select(OUT, IN, T(9), t.in<uint8_t>(t.count), t.buffer(), {t.m, t.n, t.n}));
}

TEST_CASE("the sizes of quantisation") {
#define CODES t.out<int8_t>(t.count)
  ROW("AscendQuant", REALS, kMost, kRows, GetAscendQuantMaxMinTmpSize(t.shape, sizeof(T), SIZES);
      GetAscendQuantTmpBufferFactorSize(FACTORS); AscendQuant(CODES, IN, t.buffer(), 50, 1, t.count));
  ROW("AscendQuant by channel", REALS, kMost, kRows, GetAscendQuantMaxMinTmpSize(t.shape, sizeof(T), SIZES);
      AscendQuant(CODES, IN, t.buffer(), t.in<T>(t.n, 50), WEIGHTS, t.n, t.n, t.count));
  ROW("Quantize", REALS, k950, kRows, GetQuantizeMaxMinTmpSize(t.shape, sizeof(T), SIZES);
      GetQuantizeTmpBufferFactorSize(FACTORS);
      Quantize<kQuantize>(CODES, IN, t.buffer(), t.in<T>(t.n, 50), WEIGHTS, {t.m, t.n}));
  ROW("AscendDequant", (int32_t), kMost, kRows, GetAscendDequantMaxMinTmpSize(t.shape, 4, SIZES);
      GetAscendDequantTmpBufferFactorSize(t.shape, FACTORS);
      AscendDequant(t.out<float>(t.count), IN, 0.5F, t.buffer(), {t.m, t.n, t.n}));
  ROW("AscendDequant to half", (int32_t), kMost, kRows, GetAscendDequantMaxMinTmpSize(t.shape, 4, SIZES);
      AscendDequant(t.out<half>(t.count), IN, seenAs<uint64_t>(t.in<float>(2 * t.n)), t.buffer(), {t.m, t.n, t.n}));
  ROW("Dequantize", (int32_t, float), k950, kRows, GetDequantizeMaxMinTmpSize(t.shape, 4, SIZES);
      GetDequantizeTmpBufferFactorSize(t.shape, FACTORS);
      Dequantize<kRestore>(t.out<half>(t.count), IN, t.in<float>(t.m), 0, t.buffer(), {t.m, t.n}));
#define ANTI(types, chips, isTransposed)                                                                               \
  ROW("AscendAntiQuant " #isTransposed, types, chips, kRows,                                                           \
      GetAscendAntiQuantMaxMinTmpSize(t.shape, t.shape, isTransposed, ge::DT_INT8, kTypeOf<T>, SIZES);                 \
      GetAscendAntiQuantTmpBufferFactorSize(t.shape, t.shape, isTransposed, ge::DT_INT8, kTypeOf<T>, FACTORS);         \
      AscendAntiQuant<int8_t, T, isTransposed>(OUT, t.in<int8_t>(t.count), IN, IN, t.buffer(),                         \
                                               (isTransposed) ? t.n : t.m, {t.m, t.n, t.m, t.n}))
  ANTI((half), kMost, false), ANTI((half), kMost, true), ANTI((bfloat16_t), kNewer, false);
  ROW("AntiQuantize", REALS, k950, kRows,
      GetAntiQuantizeMaxMinTmpSize(t.shape, t.shape, false, ge::DT_INT8, kTypeOf<T>, SIZES);
      GetAntiQuantizeTmpBufferFactorSize(t.shape, t.shape, ge::DT_INT8, kTypeOf<T>, FACTORS);
      AntiQuantize<kRestore>(OUT, t.in<int8_t>(t.count), t.in<T>(t.m), t.in<T>(t.m), t.buffer(), {t.m, t.n}));
}

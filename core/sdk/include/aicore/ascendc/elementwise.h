// Element-wise vector operations. The model finds each one in its operation table by the name given here.
#pragma once

#include "aicore/ascendc/mask.h"
#include "aicore/ascendc/precision.h"
#include "aicore/ascendc/tensor.h"

namespace AscendC {

struct BinaryDefaultType {};

struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{};

} // namespace AscendC

// The manual's examples name it without its namespace.
using AscendC::BinaryDefaultType;

namespace aicore::sdk {

/// Builds the descriptor of one element-wise call.
struct VectorCall : abi::Elementwise {
  VectorCall(const abi::Tensor &out, const abi::VectorOperand &first, const abi::VectorOperand &second, bool isSetMask,
             bool subnormalsStay = false)
      : abi::Elementwise{.dst = {abi::OperandKind::Vector, &out},
                         .src0 = first,
                         .src1 = second,
                         .setsMask = isSetMask,
                         .keepsSubnormals = subnormalsStay} {}

  VectorCall(const abi::VectorOperand &first, const abi::VectorOperand &second, bool isSetMask)
      : abi::Elementwise{.dst = {}, .src0 = first, .src1 = second, .setsMask = isSetMask} {}

  /// Each of these completes the descriptor, which lives to the end of the full expression.
  const abi::Elementwise *over(int64_t elements) {
    count = elements;
    return this;
  }

  const abi::Elementwise *over(Mask mask, int64_t repeatTime, const AscendC::BinaryRepeatParams &strides) {
    form = mask.form();
    bits = mask.bits;
    repeats = repeatTime;
    dst.blockStride = strides.dstBlkStride;
    dst.repeatStride = strides.dstRepStride;
    src0.blockStride = strides.src0BlkStride;
    src0.repeatStride = strides.src0RepStride;
    src1.blockStride = strides.src1BlkStride;
    src1.repeatStride = strides.src1RepStride;
    return over(mask.lanes);
  }

  const abi::Elementwise *over(Mask mask, int64_t repeatTime, const AscendC::UnaryRepeatParams &s) {
    return over(mask, repeatTime,
                {s.dstBlkStride, s.srcBlkStride, s.srcBlkStride, s.dstRepStride, s.srcRepStride, s.srcRepStride});
  }

  template <typename... Extent> void run(const abi::Site *site, const Extent &...extent) {
    abi::aicore_elementwise(site, over(extent...));
  }
};

template <typename T> inline constexpr bool kIsTensor = false;
template <typename T> inline constexpr bool kIsTensor<AscendC::LocalTensor<T>> = true;

template <typename T = void, typename Held>
  requires(std::is_void_v<T> || std::is_same_v<Primitive<T>, Primitive<Held>>)
abi::VectorOperand operand(const AscendC::LocalTensor<Held> &tensor, bool asScalar = false) {
  return {asScalar ? abi::OperandKind::FirstElement : abi::OperandKind::Vector, &tensor.view};
}

template <typename T, typename Value>
  requires std::is_constructible_v<Primitive<T>, Value>
abi::VectorOperand operand(Value value, bool /*asScalar*/ = true) {
  return {abi::OperandKind::Scalar, nullptr, scalarOperand<T>(value)};
}

inline constexpr AscendC::BinaryConfig kUnstatedConfig{INT8_MIN};

/// Only some chips have the forms that state one, or that state the flexible forms' type.
template <typename Stated, AscendC::BinaryConfig config> AscendC::BinaryConfig checked([[maybe_unused]] Caller at) {
  if constexpr (config.scalarTensorIndex == kUnstatedConfig.scalarTensorIndex) {
    if constexpr (std::is_same_v<Stated, AscendC::BinaryDefaultType>) useName("BinaryDefaultType", at);
    return {};
  } else {
    static_assert(config.scalarTensorIndex == 0 || config.scalarTensorIndex == 1, "scalarTensorIndex must be 0 or 1");
    useName("BinaryConfig", at);
    return config;
  }
}

/// The flexible forms of arithmetic leave the scalar's type open. Some calls have those alone, and some have both.
enum class ScalarForms : uint8_t { Strict, Both, Flexible };

/// `Stated` is the call's template argument for the tensor's type, which would convert the scalar.
template <typename Stated, typename Source, typename Value, ScalarForms forms = ScalarForms::Strict>
void checkScalar([[maybe_unused]] const char *api, [[maybe_unused]] Caller at) {
  if constexpr (!kIsTensor<Source> && kIsTensor<Value>) {
    checkScalar<Stated, Value, Source, forms>(api, at);
  } else if constexpr (forms != ScalarForms::Flexible && kIsTensor<Source> && !kIsTensor<Value> &&
                       !std::is_same_v<AscendC::LocalTensor<Stated>, Source>) {
    using T = Source::PrimType;
    if constexpr (typeOf<T>() != typeOf<Value>()) {
      if (forms == ScalarForms::Strict || !abi::aicore_chip_has(abi::Feature::FlexibleScalars))
        abi::aicore_foreign_scalar(at(api), typeOf<T>());
    }
  }
}

/// A flexible form whose mask is set outside wants none in its arguments.
template <ScalarForms forms, typename First, typename Second> void wantPlaceholder(const abi::Site *site, Mask mask) {
  constexpr bool kIsFlexible =
      forms == ScalarForms::Flexible || (forms == ScalarForms::Both && (!kIsTensor<First> || kIsTensor<Second>));
  if (kIsFlexible && (mask.bits != nullptr ? mask.bits[0] != 0 : mask.lanes != 0))
    abi::failWith(site, abi::Fault::ParameterRange, "the mask of {} must be MASK_PLACEHOLDER, since isSetMask is false",
                  {site->api}, "", abi::Outcome::Warning);
}

/// `Stated` is a first template argument that may name the type of a tensor of `T`.
template <typename Stated, typename T>
concept Names = std::is_same_v<Stated, AscendC::BinaryDefaultType> || std::is_same_v<Stated, T>;

/// One operand is a scalar, on either side; of two tensors, the config names the one whose first element is.
template <typename Dst, typename First, typename Second>
VectorCall scalarCall(const AscendC::LocalTensor<Dst> &dst, const First &src0, const Second &src1, bool isSetMask,
                      const AscendC::BinaryConfig &config = {}) {
  using T = std::conditional_t<kIsTensor<First>, First,
                               std::conditional_t<kIsTensor<Second>, Second, AscendC::LocalTensor<Dst>>>::PrimType;
  constexpr bool kTwoTensors = kIsTensor<First> && kIsTensor<Second>;
  return {dst.view, operand<T>(src0, kTwoTensors && config.scalarTensorIndex == 0),
          operand<T>(src1, kTwoTensors && config.scalarTensorIndex != 0), isSetMask};
}

/// As above, for a call that has flexible forms.
template <typename Stated, AscendC::BinaryConfig config, typename Dst, typename First, typename Second>
VectorCall flexibleCall([[maybe_unused]] const char *api, Caller at, const Dst &dst, const First &src0,
                        const Second &src1, bool isSetMask = true) {
  const AscendC::BinaryConfig place = checked<Stated, config>(at);
  if constexpr (kIsTensor<First> && kIsTensor<Second>) {
    if ((place.scalarTensorIndex == 0 ? src0.hasVariableIndex : src1.hasVariableIndex) &&
        abi::aicore_chip_has(abi::Feature::FlexibleScalars))
      abi::failWith(at(api), abi::Fault::ParameterRange,
                    "the index of the element that {} takes for its scalar must be known at compile time", {api},
                    "Make the index constexpr, or read the element with GetValue.", abi::Outcome::Warning);
  }
  return scalarCall(dst, src0, src1, isSetMask, place);
}

template <typename T, typename U>
VectorCall unaryCall(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<U> &src, bool isSetMask = true) {
  return {dst.view, operand(src), {}, isSetMask};
}

template <typename T, typename U, typename V>
VectorCall binaryCall(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<U> &src0,
                      const AscendC::LocalTensor<V> &src1, bool isSetMask = true) {
  return {dst.view, operand(src0), operand(src1), isSetMask};
}

template <typename Dst, typename... Sources>
concept OfOneType = ((!kIsTensor<Sources> || std::is_same_v<Sources, AscendC::LocalTensor<Dst>>) && ...);

/// Beside a tensor of a plain type, a scalar may be of any type that converts. A TensorTrait takes only its own.
template <typename Dst, typename Source>
concept FitsWith = std::is_same_v<Source, Dst> || std::is_same_v<Source, typename Dst::PrimType> ||
                   (!kIsTensor<Source> && std::is_same_v<Dst, AscendC::LocalTensor<typename Dst::PrimType>>);

template <typename Dst, typename... Sources>
concept ScalarOperands = kIsTensor<Dst> && (FitsWith<Dst, Sources> && ...);

} // namespace aicore::sdk

namespace AscendC {

/// `keeps` says whether subnormals stay, and any further argument is one more template parameter.
#define AICORE_OF_ONE_SOURCE(Name, keeps, ...)                                                                         \
  template <typename T __VA_OPT__(, ) __VA_ARGS__>                                                                     \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count, sdk::Caller at = {}) {                \
    sdk::VectorCall(dst.view, sdk::operand(src), {}, true, keeps).run(at(#Name), count);                               \
  }                                                                                                                    \
  template <typename T, bool isSetMask = true __VA_OPT__(, ) __VA_ARGS__>                                              \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, sdk::Mask mask, int64_t repeatTime,                  \
            const UnaryRepeatParams &repeatParams, sdk::Caller at = {}) {                                              \
    sdk::VectorCall(dst.view, sdk::operand(src), {}, isSetMask, keeps).run(at(#Name), mask, repeatTime, repeatParams); \
  }

#define AICORE_OF_TWO_SOURCES(Name, keeps, ...)                                                                        \
  template <typename T __VA_OPT__(, ) __VA_ARGS__>                                                                     \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t count,          \
            sdk::Caller at = {}) {                                                                                     \
    sdk::VectorCall(dst.view, sdk::operand(src0), sdk::operand(src1), true, keeps).run(at(#Name), count);              \
  }                                                                                                                    \
  template <typename T, bool isSetMask = true __VA_OPT__(, ) __VA_ARGS__>                                              \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, sdk::Mask mask,         \
            int64_t repeatTime, const BinaryRepeatParams &repeatParams, sdk::Caller at = {}) {                         \
    sdk::VectorCall(dst.view, sdk::operand(src0), sdk::operand(src1), isSetMask, keeps)                                \
        .run(at(#Name), mask, repeatTime, repeatParams);                                                               \
  }

#define AICORE_UNARY(Name) AICORE_OF_ONE_SOURCE(Name, false)
#define AICORE_BINARY(Name) AICORE_OF_TWO_SOURCES(Name, false)
#define AICORE_WITH_CONFIG(Name, FORMS)                                                                                \
  FORMS(Name, (sdk::keepsSubnormals<T, config>(#Name "(config)", at)),                                                 \
        Name##Config config = sdk::kUnstatedPrecision<Name##Config>)

/// The forms with U are for a TensorTrait, where the scalar's type is stated too.
#define AICORE_WITH_SCALAR(Name, forms)                                                                                \
  template <typename T, typename U, bool isSetMask = true, bool = true>                                                \
    requires std::is_same_v<PrimT<T>, U>                                                                               \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, std::type_identity_t<U> scalar, int64_t count,       \
            sdk::Caller at = {}) {                                                                                     \
    sdk::scalarCall(dst, src, scalar, isSetMask).run(at(#Name), count);                                                \
  }                                                                                                                    \
  template <typename T, typename U, bool isSetMask = true, bool = true>                                                \
    requires std::is_same_v<PrimT<T>, U>                                                                               \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, std::type_identity_t<U> scalar, sdk::Mask mask,      \
            int64_t repeatTime, const UnaryRepeatParams &repeatParams, sdk::Caller at = {}) {                          \
    sdk::scalarCall(dst, src, scalar, isSetMask).run(at(#Name), mask, repeatTime, repeatParams);                       \
  }                                                                                                                    \
  template <typename T = void, bool isSetMask = true, BinaryConfig config = sdk::kUnstatedConfig, typename Dst,        \
            typename First, typename Second>                                                                           \
    requires sdk::ScalarOperands<Dst, First, Second>                                                                   \
  void Name(const Dst &dst, First src0, Second src1, int64_t count, sdk::Caller at = {}) {                             \
    sdk::checkScalar<T, First, Second, sdk::ScalarForms::forms>(#Name, at);                                            \
    sdk::flexibleCall<T, config>(#Name, at, dst, src0, src1, isSetMask).run(at(#Name), count);                         \
  }                                                                                                                    \
  template <typename T = void, bool isSetMask = true, BinaryConfig config = sdk::kUnstatedConfig, typename Dst,        \
            typename First, typename Second>                                                                           \
    requires sdk::ScalarOperands<Dst, First, Second>                                                                   \
  void Name(const Dst &dst, First src0, Second src1, sdk::Mask mask, int64_t repeatTime,                               \
            const UnaryRepeatParams &repeatParams, sdk::Caller at = {}) {                                              \
    sdk::checkScalar<T, First, Second, sdk::ScalarForms::forms>(#Name, at);                                            \
    if constexpr (!isSetMask) sdk::wantPlaceholder<sdk::ScalarForms::forms, First, Second>(at(#Name), mask);           \
    sdk::flexibleCall<T, config>(#Name, at, dst, src0, src1, isSetMask)                                                \
        .run(at(#Name), mask, repeatTime, repeatParams);                                                               \
  }

/// The modulus of complex numbers.
template <typename T, typename U>
  requires std::is_same_v<U, Complex<T>>
void Abs(const LocalTensor<T> &dst, const LocalTensor<U> &src, int64_t count, sdk::Caller at = {}) {
  sdk::useName("Abs(complex)", at);
  sdk::unaryCall(dst, src).run(at("Abs"), count);
}

template <typename T>
void Neg(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count, sdk::Caller at = {}) {
  sdk::unaryCall(dst, src).run(at("Neg"), count);
}

template <typename T>
void Prelu(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t count,
           sdk::Caller at = {}) {
  sdk::binaryCall(dst, src0, src1).run(at("Prelu"), count);
}

AICORE_UNARY(Abs)
AICORE_UNARY(Not)
AICORE_UNARY(Relu)

AICORE_BINARY(Add)
AICORE_BINARY(And)
AICORE_BINARY(Max)
AICORE_BINARY(Min)
AICORE_BINARY(Mul)
AICORE_BINARY(Or)
AICORE_BINARY(Sub)

AICORE_WITH_CONFIG(Div, AICORE_OF_TWO_SOURCES)
AICORE_WITH_CONFIG(Exp, AICORE_OF_ONE_SOURCE)
AICORE_WITH_CONFIG(Ln, AICORE_OF_ONE_SOURCE)
AICORE_WITH_CONFIG(Reciprocal, AICORE_OF_ONE_SOURCE)
AICORE_WITH_CONFIG(Rsqrt, AICORE_OF_ONE_SOURCE)
AICORE_WITH_CONFIG(Sqrt, AICORE_OF_ONE_SOURCE)

AICORE_WITH_SCALAR(Adds, Both)
AICORE_WITH_SCALAR(Ands, Strict)
AICORE_WITH_SCALAR(Divs, Flexible)
AICORE_WITH_SCALAR(LeakyRelu, Strict)
AICORE_WITH_SCALAR(Maxs, Both)
AICORE_WITH_SCALAR(Mins, Both)
AICORE_WITH_SCALAR(Muls, Both)
AICORE_WITH_SCALAR(Ors, Strict)
AICORE_WITH_SCALAR(Subs, Flexible)

#undef AICORE_OF_ONE_SOURCE
#undef AICORE_OF_TWO_SOURCES
#undef AICORE_UNARY
#undef AICORE_BINARY
#undef AICORE_WITH_CONFIG
#undef AICORE_WITH_SCALAR

template <typename Stated = BinaryDefaultType, bool isSetMask = true, typename T, typename Value>
  requires sdk::Names<Stated, T>
void Duplicate(const LocalTensor<T> &dst, Value scalarValue, int64_t count, sdk::Caller at = {}) {
  sdk::checkScalar<Stated, LocalTensor<T>, Value>("Duplicate", at);
  sdk::VectorCall(dst.view, sdk::operand<T>(scalarValue, true), {}, isSetMask).run(at("Duplicate"), count);
}

template <typename Stated = BinaryDefaultType, bool isSetMask = true, typename T, typename Value>
  requires sdk::Names<Stated, T> && (!sdk::kIsTensor<Value>)
void Duplicate(const LocalTensor<T> &dst, Value scalarValue, sdk::Mask mask, int64_t repeatTime, int64_t dstBlockStride,
               int64_t dstRepeatStride, sdk::Caller at = {}) {
  sdk::checkScalar<Stated, LocalTensor<T>, Value>("Duplicate", at);
  sdk::VectorCall(dst.view, sdk::operand<T>(scalarValue), {}, isSetMask)
      .run(at("Duplicate"), mask, repeatTime, UnaryRepeatParams{dstBlockStride, 0, dstRepeatStride, 0});
}

#define AICORE_SHIFT(Name, toLeft)                                                                                     \
  template <typename Stated = BinaryDefaultType, bool isSetMask = true, typename T, typename Value>                    \
    requires sdk::Names<Stated, T> && std::is_convertible_v<Value, sdk::Wide>                                          \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, Value scalarValue, int64_t count,                    \
            sdk::Caller at = {}) {                                                                                     \
    sdk::checkScalar<Stated, LocalTensor<T>, Value>(#Name, at);                                                        \
    abi::aicore_shift(at(#Name), sdk::scalarCall(dst, src, sdk::Wide(scalarValue).value, isSetMask).over(count),       \
                      toLeft, false);                                                                                  \
  }                                                                                                                    \
  template <typename Stated = BinaryDefaultType, bool isSetMask = true, typename T, typename Value>                    \
    requires sdk::Names<Stated, T> && std::is_convertible_v<Value, sdk::Wide>                                          \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, Value scalarValue, sdk::Mask mask,                   \
            int64_t repeatTime, const UnaryRepeatParams &repeatParams, bool roundEn = false, sdk::Caller at = {}) {    \
    sdk::checkScalar<Stated, LocalTensor<T>, Value>(#Name, at);                                                        \
    abi::aicore_shift(                                                                                                 \
        at(#Name),                                                                                                     \
        sdk::scalarCall(dst, src, sdk::Wide(scalarValue).value, isSetMask).over(mask, repeatTime, repeatParams),       \
        toLeft, roundEn);                                                                                              \
  }                                                                                                                    \
  template <typename T, typename U, bool isSetMask = true, bool = true>                                                \
    requires std::is_same_v<PrimT<T>, U>                                                                               \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, std::type_identity_t<U> scalarValue, int64_t count,  \
            sdk::Caller at = {}) {                                                                                     \
    Name<T, isSetMask>(dst, src, scalarValue, count, at);                                                              \
  }                                                                                                                    \
  template <typename T, typename U, bool isSetMask = true, bool = true>                                                \
    requires std::is_same_v<PrimT<T>, U>                                                                               \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, std::type_identity_t<U> scalarValue, sdk::Mask mask, \
            int64_t repeatTime, const UnaryRepeatParams &repeatParams, bool roundEn = false, sdk::Caller at = {}) {    \
    Name<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, repeatParams, roundEn, at);                            \
  }                                                                                                                    \
  template <typename T, typename U>                                                                                    \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<U> &src1, int64_t count,          \
            sdk::Caller at = {}) {                                                                                     \
    abi::aicore_shift(at(#Name), sdk::binaryCall(dst, src0, src1).over(count), toLeft, false);                         \
  }
AICORE_SHIFT(ShiftLeft, true)
AICORE_SHIFT(ShiftRight, false)
#undef AICORE_SHIFT

struct CopyRepeatParams {
  int64_t dstStride = DEFAULT_BLK_STRIDE, srcStride = DEFAULT_BLK_STRIDE;
  int64_t dstRepeatSize = DEFAULT_REPEAT_STRIDE, srcRepeatSize = DEFAULT_REPEAT_STRIDE;

  constexpr CopyRepeatParams() = default;
  constexpr CopyRepeatParams(sdk::Wide dstBlock, sdk::Wide srcBlock, sdk::Wide dstRepeat, sdk::Wide srcRepeat)
      : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}
};

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count, sdk::Caller at = {}) {
  abi::aicore_copy_lanes(at("Copy"), sdk::unaryCall(dst, src).over(count));
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, sdk::Mask mask, int64_t repeatTime,
          const CopyRepeatParams &repeatParams, sdk::Caller at = {}) {
  const auto &[dstBlock, srcBlock, dstRepeat, srcRepeat] = repeatParams;
  abi::aicore_copy_lanes(at("Copy"),
                         sdk::unaryCall(dst, src, isSetMask)
                             .over(mask, repeatTime, UnaryRepeatParams{dstBlock, srcBlock, dstRepeat, srcRepeat}));
}

} // namespace AscendC

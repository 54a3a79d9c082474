// Computations on vector registers.
#pragma once

#include "aicore/ascendc/gather_mask_mode.h"
#include "aicore/library/abi.h"
#include "aicore/reg/registers.h"

namespace aicore::sdk {

enum class LogarithmAlgorithm : uint8_t { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };

template <typename Algo> struct RegisterAlgorithm {
  abi::MaskMergeMode mrgMode = abi::MaskMergeMode::ZEROING;
  Algo algo = Algo::INTRINSIC;
};

template <typename Algo> struct RegisterPrecision {
  abi::MaskMergeMode mrgMode = abi::MaskMergeMode::ZEROING;
  bool precisionMode = false;
  Algo algo = Algo::INTRINSIC;
};

template <typename Mode> consteval auto specificMode(Mode mode) {
  if constexpr (std::is_pointer_v<Mode>) return *mode;
  else if constexpr (std::is_enum_v<Mode>) return RegisterAlgorithm<LogarithmAlgorithm>{mode};
  else return mode;
}

/// From a merge mode, or from one of the structs above or its address.
template <abi::RegisterOp op, auto given> consteval abi::RegisterModes modesOf() {
  constexpr auto kMode = specificMode(given);
  using Algo = decltype(kMode.algo);
  static_assert(isOneStep(kMode.algo) || (op == abi::RegisterOp::Div && std::is_same_v<Algo, AscendC::DivAlgo>) ||
                    (op == abi::RegisterOp::Sqrt && std::is_same_v<Algo, AscendC::SqrtAlgo>),
                "this algorithm belongs to another function");
  return {.merge = kMode.mrgMode, .keepsSubnormals = keepsSubnormals(kMode.algo), .needsFloat = !isOneStep(kMode.algo)};
}

template <typename Variant>
consteval abi::RegisterModes modesWith(Variant variant, abi::MaskMergeMode merge = abi::MaskMergeMode::ZEROING) {
  return {merge, static_cast<int16_t>(variant)};
}

/// Whether a scalar of another type loses more than precision when it becomes a `Lane`. A whole number may have the
/// lane's bits in either sign.
template <typename Lane, typename Value> bool isMangledIn([[maybe_unused]] Value value) {
  if constexpr (std::is_integral_v<Lane> && std::is_integral_v<Value> && sizeof(Lane) < sizeof(Value)) {
    const Value cut = value >> 8 * sizeof(Lane);
    return cut != 0 && cut != static_cast<Value>(-1) >> 8 * sizeof(Lane);
  } else {
    return typeOf<Value>() == abi::Type::Double ||
           (std::is_integral_v<Lane> && (std::is_floating_point_v<Value> || kIsFloat16<Value>));
  }
}

/// The pages ask for a scalar of the type `Wanted`. Unless it `isPaired`, the manual's own code gives other types too.
template <typename Wanted, bool isPaired, typename Value>
void checkScalarType([[maybe_unused]] const abi::Site *site, [[maybe_unused]] Value value) {
  if constexpr (typeOf<Value>() != typeOf<Wanted>()) {
    if (isPaired || isMangledIn<Wanted>(value))
      abi::failWith(site, abi::Fault::WrongType, "the scalar of {} is not of the type that its page asks for",
                    {site->api}, "Cast it to the register's type, or to int16_t if it is a shift.",
                    abi::Outcome::Warning);
  }
}

template <typename Register, bool isPaired = false, typename Value>
int64_t scalarFor(const abi::Site *site, Value value) {
  checkScalarType<typename Register::ActualT, isPaired>(site, value);
  return scalarOperand<typename Register::ActualT>(value);
}

} // namespace aicore::sdk

namespace AscendC::Reg {

using AscendC::DivAlgo, AscendC::ExpAlgo, AscendC::LnAlgo, AscendC::SqrtAlgo;
using LogAlgo = sdk::LogarithmAlgorithm;
using Log2Algo = sdk::LogarithmAlgorithm;
using Log10Algo = sdk::LogarithmAlgorithm;
using DivSpecificMode = sdk::RegisterPrecision<DivAlgo>;
using SqrtSpecificMode = sdk::RegisterPrecision<SqrtAlgo>;
using ExpSpecificMode = sdk::RegisterAlgorithm<ExpAlgo>;
using LnSpecificMode = sdk::RegisterAlgorithm<LnAlgo>;
using LogSpecificMode = sdk::RegisterAlgorithm<LogAlgo>;
using Log2SpecificMode = sdk::RegisterAlgorithm<Log2Algo>;
using Log10SpecificMode = sdk::RegisterAlgorithm<Log10Algo>;

using AscendC::GatherMaskMode;
enum class HistogramsBinType : uint8_t { BIN0, BIN1 };
enum class HistogramsType : uint8_t { FREQUENCY, ACCUMULATE };
enum class IndexOrder : uint8_t { INCREASE_ORDER, DECREASE_ORDER };
enum class PairReduce : uint8_t { SUM };

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};

// The arguments after the names are the fields of abi::RegisterCall from `modes` on.
#define AICORE_COMPUTE(Name, Op, ...) sdk::compute(at("Reg::" #Name), {abi::RegisterOp::Op, __VA_ARGS__})
#define AICORE_IN(name) sdk::inRegister(name)
#define AICORE_ZEROING MaskMergeMode mode = MaskMergeMode::ZEROING

#define AICORE_UNARY(Name, Op, Mode)                                                                                   \
  template <typename T = DefaultType, Mode mode = MaskMergeMode::ZEROING, sdk::RegisterOf<T> U>                        \
  void Name(U &dstReg, U &srcReg, MaskReg &mask, sdk::Caller at = {}) {                                                \
    AICORE_COMPUTE(Name, Op, sdk::modesOf<abi::RegisterOp::Op, mode>(), AICORE_IN(dstReg), AICORE_IN(srcReg), {},      \
                   &mask);                                                                                             \
  }

#define AICORE_BINARY(Name, Mode)                                                                                      \
  template <typename T = DefaultType, Mode mode = MaskMergeMode::ZEROING, sdk::RegisterOf<T> U>                        \
  void Name(U &dstReg, U &srcReg0, U &srcReg1, MaskReg &mask, sdk::Caller at = {}) {                                   \
    AICORE_COMPUTE(Name, Name, sdk::modesOf<abi::RegisterOp::Name, mode>(), AICORE_IN(dstReg), AICORE_IN(srcReg0),     \
                   AICORE_IN(srcReg1), &mask);                                                                         \
  }

#define AICORE_WITH_SCALAR(Name, isPaired)                                                                             \
  template <typename T = DefaultType, typename U, AICORE_ZEROING, sdk::RegisterOf<T> S>                                \
  void Name(S &dstReg, S &srcReg, U scalarValue, MaskReg &mask, sdk::Caller at = {}) {                                 \
    AICORE_COMPUTE(Name, Name, {mode}, AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask,                                \
                   sdk::scalarFor<S, isPaired>(at("Reg::" #Name), scalarValue));                                       \
  }

#define AICORE_SHIFT(Name)                                                                                             \
  template <typename T = DefaultType, typename U = DefaultType, AICORE_ZEROING, sdk::RegisterOf<T> S,                  \
            sdk::RegisterOf<U> V>                                                                                      \
  void Name(S &dstReg, S &srcReg0, V &srcReg1, MaskReg &mask, sdk::Caller at = {}) {                                   \
    AICORE_COMPUTE(Name, Name, {mode}, AICORE_IN(dstReg), AICORE_IN(srcReg0), AICORE_IN(srcReg1), &mask);              \
  }                                                                                                                    \
  template <typename T = DefaultType, typename U, AICORE_ZEROING, sdk::RegisterOf<T> S>                                \
  void Name##s(S &dstReg, S &srcReg, U scalarValue, MaskReg &mask, sdk::Caller at = {}) {                              \
    sdk::checkScalarType<int16_t, true>(at("Reg::" #Name "s"), scalarValue);                                           \
    AICORE_COMPUTE(Name##s, Name##s, {mode}, AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask,                          \
                   static_cast<int64_t>(scalarValue));                                                                 \
  }

#define AICORE_WITH_CARRY(Name)                                                                                        \
  template <typename T = DefaultType, sdk::RegisterOf<T> U>                                                            \
  void Name(MaskReg &carry, U &dstReg, U &srcReg0, U &srcReg1, MaskReg &mask, sdk::Caller at = {}) {                   \
    AICORE_COMPUTE(Name, Name##Carry, {}, AICORE_IN(dstReg), AICORE_IN(srcReg0), AICORE_IN(srcReg1), &mask, 0,         \
                   AICORE_IN(carry));                                                                                  \
  }                                                                                                                    \
  template <typename T = DefaultType, sdk::RegisterOf<T> U>                                                            \
  void Name##C(MaskReg &carry, U &dstReg, U &srcReg0, U &srcReg1, MaskReg &carrySrc, MaskReg &mask,                    \
               sdk::Caller at = {}) {                                                                                  \
    AICORE_COMPUTE(Name##C, Name##Carry, {}, AICORE_IN(dstReg), AICORE_IN(srcReg0), AICORE_IN(srcReg1), &mask, 0,      \
                   AICORE_IN(carry), AICORE_IN(carrySrc));                                                             \
  }

#define AICORE_SHUFFLE(Name)                                                                                           \
  template <typename T = DefaultType, sdk::RegisterOf<T> U>                                                            \
  void Name(U &dstReg0, U &dstReg1, U &srcReg0, U &srcReg1, sdk::Caller at = {}) {                                     \
    AICORE_COMPUTE(Name, Name, {}, AICORE_IN(dstReg0), AICORE_IN(srcReg0), AICORE_IN(srcReg1), nullptr, 0,             \
                   AICORE_IN(dstReg1));                                                                                \
  }

#define AICORE_HALF(Name)                                                                                              \
  template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST,                \
            sdk::RegisterOf<T> S, sdk::RegisterOf<U> V>                                                                \
  void Name(S &dstReg, V &srcReg, sdk::Caller at = {}) {                                                               \
    AICORE_COMPUTE(Name, Name, sdk::modesWith(part), AICORE_IN(dstReg), AICORE_IN(srcReg));                            \
  }

#define AICORE_OLDER_REDUCE(Name, TYPE)                                                                                \
  template <typename T = DefaultType, typename U = DefaultType, AICORE_ZEROING, sdk::RegisterOf<T> S,                  \
            sdk::RegisterOf<U> V>                                                                                      \
  void Name(S &dstReg, const V &srcReg, const MaskReg &mask, sdk::Caller at = {}) {                                    \
    AICORE_COMPUTE(Name, Reduce, sdk::modesWith(ReduceType::TYPE, mode), AICORE_IN(dstReg), AICORE_IN(srcReg), {},     \
                   &mask);                                                                                             \
  }

AICORE_UNARY(Abs, Abs, MaskMergeMode)
AICORE_UNARY(Exp, Exp, auto)
AICORE_UNARY(Ln, Ln, auto)
AICORE_UNARY(Log, Ln, auto)
AICORE_UNARY(Log2, Log2, auto)
AICORE_UNARY(Log10, Log10, auto)
AICORE_UNARY(Neg, Neg, MaskMergeMode)
AICORE_UNARY(Not, Not, MaskMergeMode)
AICORE_UNARY(Relu, Relu, MaskMergeMode)
AICORE_UNARY(Sqrt, Sqrt, auto)

AICORE_BINARY(AbsSub, MaskMergeMode)
AICORE_BINARY(Add, MaskMergeMode)
AICORE_BINARY(And, MaskMergeMode)
AICORE_BINARY(Div, auto)
AICORE_BINARY(Max, MaskMergeMode)
AICORE_BINARY(Min, MaskMergeMode)
AICORE_BINARY(Mul, MaskMergeMode)
AICORE_BINARY(MulAddDst, MaskMergeMode)
AICORE_BINARY(MulDstAdd, MaskMergeMode)
AICORE_BINARY(Or, MaskMergeMode)
AICORE_BINARY(Prelu, MaskMergeMode)
AICORE_BINARY(Sub, MaskMergeMode)
AICORE_BINARY(Xor, MaskMergeMode)

AICORE_WITH_SCALAR(Adds, false)
AICORE_WITH_SCALAR(Axpy, true)
AICORE_WITH_SCALAR(LeakyRelu, true)
AICORE_WITH_SCALAR(Maxs, false)
AICORE_WITH_SCALAR(Mins, false)
AICORE_WITH_SCALAR(Muls, false)

AICORE_SHIFT(ShiftLeft)
AICORE_SHIFT(ShiftRight)
AICORE_WITH_CARRY(Add)
AICORE_WITH_CARRY(Sub)
AICORE_SHUFFLE(Interleave)
AICORE_SHUFFLE(DeInterleave)
AICORE_HALF(Pack)
AICORE_HALF(UnPack)
AICORE_OLDER_REDUCE(ReduceSum, SUM)
AICORE_OLDER_REDUCE(ReduceMax, MAX)
AICORE_OLDER_REDUCE(ReduceMin, MIN)

template <typename T = DefaultType, typename U = DefaultType, AICORE_ZEROING, sdk::RegisterOf<T> S,
          sdk::RegisterOf<U> V>
  requires(!std::is_same_v<S, V>)
void Abs(S &dstReg, V &srcReg, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Abs, Modulus, {mode}, AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask);
}

template <typename T = DefaultType, sdk::RegisterOf<T> U>
void Mull(U &dstReg0, U &dstReg1, U &srcReg0, U &srcReg1, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Mull, Mull, {}, AICORE_IN(dstReg0), AICORE_IN(srcReg0), AICORE_IN(srcReg1), &mask, 0,
                 AICORE_IN(dstReg1));
}

template <typename T = DefaultType, typename U = DefaultType, RegLayout layout = RegLayout::ZERO, AICORE_ZEROING,
          sdk::RegisterOf<T> S, sdk::RegisterOf<U> V>
void ExpSub(S &dstReg, V &srcReg0, V &srcReg1, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(ExpSub, ExpSub, {mode, 0, layout}, AICORE_IN(dstReg), AICORE_IN(srcReg0), AICORE_IN(srcReg1), &mask);
}

template <typename T0 = DefaultType, typename T1 = DefaultType, typename T2, RegLayout layout = RegLayout::ZERO,
          sdk::RegisterOf<T0> T3, sdk::RegisterOf<T1> T4>
void MulsCast(T3 &dstReg, T4 &srcReg, T2 scalarValue, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(MulsCast, MulsCast, {.layout = layout}, AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask,
                 sdk::scalarFor<T4, true>(at("Reg::MulsCast"), scalarValue));
}

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, sdk::RegisterOf<T> U>
void Compare(MaskReg &dst, U &srcReg0, U &srcReg1, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Compare, Compare, sdk::modesWith(mode), AICORE_IN(dst), AICORE_IN(srcReg0), AICORE_IN(srcReg1), &mask);
}

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, sdk::RegisterOf<T> U, typename S>
void Compares(MaskReg &dst, U &srcReg, S scalarValue, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Compares, Compare, sdk::modesWith(mode), AICORE_IN(dst), AICORE_IN(srcReg), {}, &mask,
                 sdk::scalarFor<U, !std::is_integral_v<typename U::ActualT>>(at("Reg::Compares"), scalarValue));
}

template <typename T = DefaultType, sdk::RegisterOf<T> U>
void Select(U &dstReg, U &srcReg0, U &srcReg1, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Select, Select, {}, AICORE_IN(dstReg), AICORE_IN(srcReg0), AICORE_IN(srcReg1), &mask);
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, sdk::RegisterOf<T> U>
void Move(U &dstReg, U &srcReg, const MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Move, Move, {mode}, AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask);
}

template <typename T = DefaultType, sdk::RegisterOf<T> U> void Move(U &dstReg, U &srcReg, sdk::Caller at = {}) {
  AICORE_COMPUTE(Move, Move, {}, AICORE_IN(dstReg), AICORE_IN(srcReg));
}

template <typename T = DefaultType, typename U, sdk::RegisterOf<T> S>
void Duplicate(S &dstReg, U scalarValue, sdk::Caller at = {}) {
  AICORE_COMPUTE(Duplicate, Duplicate, {}, AICORE_IN(dstReg), {}, {}, nullptr,
                 sdk::scalarFor<S>(at("Reg::Duplicate"), scalarValue));
}

template <typename T = DefaultType, AICORE_ZEROING, typename U, sdk::RegisterOf<T> S>
  requires(!sdk::RegisterOf<U>)
void Duplicate(S &dstReg, U scalarValue, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Duplicate, Duplicate, {mode}, AICORE_IN(dstReg), {}, {}, &mask,
                 sdk::scalarFor<S>(at("Reg::Duplicate"), scalarValue));
}

template <typename T = DefaultType, HighLowPart pos = HighLowPart::LOWEST, AICORE_ZEROING, sdk::RegisterOf<T> S>
void Duplicate(S &dstReg, S &srcReg, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Duplicate, Duplicate, sdk::modesWith(pos, mode), AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask);
}

template <typename T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, typename U, sdk::RegisterOf<T> S>
void Arange(S &dstReg, U scalarValue, sdk::Caller at = {}) {
  AICORE_COMPUTE(Arange, Arange, sdk::modesWith(order), AICORE_IN(dstReg), {}, {}, nullptr,
                 sdk::scalarFor<S>(at("Reg::Arange"), scalarValue));
}

inline constexpr CastTrait defaultCastTrait{};

template <typename T = DefaultType, typename U = DefaultType, CastTrait trait = defaultCastTrait, sdk::RegisterOf<T> S,
          sdk::RegisterOf<U> V>
void Cast(S &dstReg, V &srcReg, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Cast, Cast, {trait.mrgMode, static_cast<int16_t>(trait.roundMode), trait.layoutMode, trait.satMode},
                 AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask);
}

template <typename T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE, AICORE_ZEROING, sdk::RegisterOf<T> S>
void Truncate(S &dstReg, S &srcReg, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Truncate, Truncate, sdk::modesWith(roundMode, mode), AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask);
}

template <ReduceType type = ReduceType::SUM, typename T = DefaultType, typename U = DefaultType, AICORE_ZEROING,
          sdk::RegisterOf<T> S, sdk::RegisterOf<U> V>
void Reduce(S &dstReg, const V &srcReg, const MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Reduce, Reduce, sdk::modesWith(type, mode), AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask);
}

template <ReduceType type = ReduceType::SUM, typename T = DefaultType, AICORE_ZEROING, sdk::RegisterOf<T> U,
          sdk::RegisterOf V>
void ReduceDataBlock(U &dstReg, const V &srcReg, const MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(ReduceDataBlock, ReduceDataBlock, sdk::modesWith(type, mode), AICORE_IN(dstReg), AICORE_IN(srcReg), {},
                 &mask);
}

template <PairReduce = PairReduce::SUM, typename T = DefaultType, AICORE_ZEROING, sdk::RegisterOf<T> U>
void PairReduceElem(U &dstReg, const U &srcReg, const MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(PairReduceElem, PairReduceElem, {mode}, AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask);
}

template <typename T = DefaultType, typename U = DefaultType, HistogramsBinType mode, HistogramsType type,
          sdk::RegisterOf<T> S, sdk::RegisterOf<U> V>
void Histograms(V &dstReg, S &srcReg, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Histograms, Histograms, sdk::modesWith(type), AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask,
                 static_cast<int64_t>(mode));
}

template <typename T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, sdk::RegisterOf<T> U>
void Squeeze(U &dstReg, U &srcReg, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Squeeze, Squeeze, sdk::modesWith(store), AICORE_IN(dstReg), AICORE_IN(srcReg), {}, &mask);
}

template <typename T = DefaultType, sdk::RegisterOf<T> U>
void Unsqueeze(U &dstReg, MaskReg &mask, sdk::Caller at = {}) {
  AICORE_COMPUTE(Unsqueeze, Unsqueeze, {}, AICORE_IN(dstReg), {}, {}, &mask);
}

template <typename T = DefaultType, typename U = DefaultType, sdk::RegisterOf<T> S, sdk::RegisterOf<U> V>
void Gather(S &dstReg, S &srcReg, V &indexReg, sdk::Caller at = {}) {
  AICORE_COMPUTE(Gather, Gather, {}, AICORE_IN(dstReg), AICORE_IN(srcReg), AICORE_IN(indexReg));
}

#undef AICORE_COMPUTE
#undef AICORE_IN
#undef AICORE_ZEROING
#undef AICORE_UNARY
#undef AICORE_BINARY
#undef AICORE_WITH_SCALAR
#undef AICORE_SHIFT
#undef AICORE_WITH_CARRY
#undef AICORE_SHUFFLE
#undef AICORE_HALF
#undef AICORE_OLDER_REDUCE

} // namespace AscendC::Reg

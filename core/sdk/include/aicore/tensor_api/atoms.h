// The Tensor API's Copy and Mmad. An atom is an operation with its options.
#pragma once

#include "aicore/tensor_api/matrices.h"
#include "aicore/tensor_api/tensors.h"

namespace aicore::sdk::layouts {

template <typename U> constexpr int64_t outerStride(const U &stride) {
  if constexpr (is_tuple_v<U>) return static_cast<int64_t>(std::get<1>(stride));
  else return static_cast<int64_t>(stride);
}

template <typename T> constexpr int64_t innerPart(const T &axis) {
  if constexpr (is_tuple_v<T>) return product(std::get<0>(axis));
  else return 1;
}

template <typename Tensor> Matrix matrixOf(const Tensor &tensor) {
  using Found = AscendC::Te::GetLayoutPattern<typename Tensor::layoutType>;
  Matrix matrix{tensor.Data().Get(), tensor.bypassesL2, Pattern::None, 0, 0, 0, 0};
  if constexpr (requires { Found::kPattern; }) matrix.pattern = Found::kPattern, matrix.isOfScales = Found::kIsOfScales;
  const auto describe = [&](const auto &shape, const auto &stride) {
    matrix.rows = product(std::get<0>(shape)), matrix.columns = product(std::get<1>(shape));
    matrix.rowStride = outerStride(std::get<0>(stride)), matrix.columnStride = outerStride(std::get<1>(stride));
    matrix.innerRows = innerPart(std::get<0>(shape)), matrix.innerColumns = innerPart(std::get<1>(shape));
    matrix.hasRowsInFractals = innerPart(std::get<1>(stride)) == 1;
  };
  using Extents = std::remove_cvref_t<decltype(tensor.Shape())>;
  if constexpr (Tensor::rank != 2) {
    if constexpr (Tensor::rank == 4 || Tensor::rank == 5) {
      withIndices<Extents>([&](auto... i) {
        matrix.extents = {product(std::get<i>(tensor.Shape()))...};
        matrix.strides = {product(std::get<i>(tensor.Stride()))...};
      });
    }
  } else if constexpr (kIsBatch<Extents>) {
    matrix.batch = product(std::get<0>(tensor.Shape())), matrix.batchStride = product(std::get<0>(tensor.Stride()));
    describe(std::get<1>(tensor.Shape()), std::get<1>(tensor.Stride()));
  } else {
    describe(tensor.Shape(), tensor.Stride());
  }
  if (matrix.pattern == Pattern::None) matrix.pattern = patternOfNumbers(matrix);
  return matrix;
}

/// A native build does not know where a plain pointer leads, and takes it to be `usual`.
template <typename Tensor> constexpr abi::Position positionOf(abi::Position usual) {
  return Tensor::iterator::kPosition != abi::Position::MAX ? Tensor::iterator::kPosition : usual;
}
template <typename Tensor> constexpr bool isIn(abi::Position position) {
  return positionOf<Tensor>(position) == position;
}

} // namespace aicore::sdk::layouts

namespace AscendC::Te {

enum class RoundMode : uint8_t { DEFAULT, HYBRID };
enum DualDstMode : uint8_t { DUAL_DST_DISABLE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

struct CopyL0C2GMTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false, enableChannelSplit = false;
};
struct CopyL0C2UBTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false, enableChannelSplit = false;
  DualDstMode dualDstCtl = DUAL_DST_DISABLE;
};
struct FixpipeParams {
  uint8_t unitFlag = 0;
  bool subBlockId = false;
};

template <typename T> struct Img2ColParams {
  uint16_t mExtension = 0, kExtension = 0;
  uint8_t padList[4] = {0, 0, 0, 0};
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool filterSizeW = false, filterSizeH = false, transpose = false, fMatrixCtrl = false;
  T padValue{};
};

#define AICORE_COPY(Name, source, destination, Trait)                                                                  \
  struct Name##TraitDefault {                                                                                          \
    using TraitType = Trait;                                                                                           \
    static constexpr TraitType value{};                                                                                \
  };                                                                                                                   \
  struct Name {                                                                                                        \
    static constexpr TPosition from = Location::source::value, to = Location::destination::value;                      \
  };
AICORE_COPY(CopyGM2L1, GM, L1, Std::ignore_t)
AICORE_COPY(CopyL12L0A, L1, L0A, Std::ignore_t)
AICORE_COPY(CopyL12L0B, L1, L0B, Std::ignore_t)
AICORE_COPY(CopyL12L0ScaleA, L1, L0ScaleA, Std::ignore_t)
AICORE_COPY(CopyL12L0ScaleB, L1, L0ScaleB, Std::ignore_t)
AICORE_COPY(CopyL12BT, L1, BIAS, Std::ignore_t)
AICORE_COPY(CopyL12FB, L1, FIXBUF, Std::ignore_t)
AICORE_COPY(CopyL0C2GM, L0C, GM, CopyL0C2GMTrait)
AICORE_COPY(CopyL0C2UB, L0C, UB, CopyL0C2UBTrait)
#undef AICORE_COPY

template <typename Operation> struct CopyAtom {
  sdk::layouts::CopyOptions options;

  constexpr CopyAtom with(const FixpipeParams &params) const {
    CopyAtom atom = *this;
    atom.options.unitFlag = params.unitFlag, atom.options.subBlock = params.subBlockId ? 1 : 0;
    return atom;
  }
  template <typename T> CopyAtom with(const Img2ColParams<T> &p) const {
    static_assert(std::is_same_v<Operation, CopyL12L0A>, "only CopyL12L0A takes Img2ColParams");
    CopyAtom atom = *this;
    atom.options.window = sdk::layouts::Window{{{p.padList[0], p.padList[1], p.padList[2], p.padList[3]}},
                                               {0, p.kExtension, p.mExtension, 0, 0, p.strideW, p.strideH, p.filterW,
                                                p.filterH, p.dilationFilterW, p.dilationFilterH, p.transpose, 0,
                                                p.filterSizeW, p.filterSizeH, p.fMatrixCtrl},
                                               sdk::typeOf<T>(),
                                               static_cast<uint64_t>(sdk::scalarOperand<T>(p.padValue))};
    return atom;
  }
};

template <typename Operation, typename Trait = CopyL0C2UBTraitDefault>
constexpr CopyAtom<Operation> MakeCopy(const Operation & /*operation*/, const Trait & /*trait*/ = {}) {
  CopyAtom<Operation> atom{};
  if constexpr (Operation::from == TPosition::CO1)
    atom.options = {Trait::value.roundMode == RoundMode::HYBRID, Trait::value.enableRelu,
                    Trait::value.enableChannelSplit};
  if constexpr (requires { Trait::value.dualDstCtl; }) atom.options.bothCores = Trait::value.dualDstCtl;
  return atom;
}

template <typename Operation, typename Dst, typename Src>
void Copy(const CopyAtom<Operation> &atom, const Dst &dst, const Src &src, sdk::Caller at = {}) {
  using namespace sdk::layouts;
  static_assert(isIn<Dst>(Operation::to) && isIn<Src>(Operation::from),
                "the tensors of Copy are not in the memories that its operation names");
  sdk::layouts::copy(at("Copy"), Operation::to, matrixOf(dst), Operation::from, matrixOf(src), atom.options);
}

template <typename T> inline constexpr bool IsCopyQuantParamV = std::is_integral_v<T> || IsAttrTensorV<T>;

template <typename Operation, typename Dst, typename Src, typename Quant>
  requires IsCopyQuantParamV<Quant>
void Copy(CopyAtom<Operation> atom, const Dst &dst, const Src &src, const Quant &quant, sdk::Caller at = {}) {
  static_assert(Operation::from == TPosition::CO1, "only a copy out of L0C quantises");
  if constexpr (std::is_integral_v<Quant>) {
    atom.options.scale = static_cast<uint64_t>(quant);
  } else {
    atom.options.scales = sdk::layouts::matrixOf(quant);
    atom.options.scalesPosition = sdk::layouts::positionOf<Quant>(TPosition::A1);
  }
  Copy(atom, dst, src, at);
}

enum class MmadType : uint8_t { NORMAL, MX };

struct MmadTrait {
  int32_t fmOffset = 0;
  bool kDirectionAlign = false, cmatrixSource = false, disableGemv = true;
  MmadType mmadType = MmadType::NORMAL;

  constexpr MmadTrait() = default;
  constexpr MmadTrait(int32_t offset, bool alignsK, bool fromBiasTable, bool hasNoGemv, MmadType type)
      : fmOffset(offset), kDirectionAlign(alignsK), cmatrixSource(fromBiasTable), disableGemv(hasNoGemv),
        mmadType(type) {}
};
struct MmadTraitDefault {
  using TraitType = MmadTrait;
  static constexpr MmadTrait value{};
};
struct MmadOperation {};

struct MmadParams {
  int64_t m = 0, n = 0, k = 0, unitFlag = 0;
  bool cmatrixInitVal = false;

  constexpr MmadParams() = default;
  constexpr MmadParams(sdk::Wide rows, sdk::Wide columns, sdk::Wide depth, sdk::Wide unit, bool fromZero)
      : m(rows), n(columns), k(depth), unitFlag(unit), cmatrixInitVal(fromZero) {}
};

template <typename Trait> struct MmadAtom {
  MmadParams params;

  constexpr MmadAtom with(const MmadParams &given) const { return {given}; }

  template <typename C, typename A, typename B>
  void run(sdk::Caller at, const C &c, const A &a, const B &b, const sdk::layouts::Matrix *bias = nullptr,
           TPosition biasPosition = TPosition::C2) const {
    using namespace sdk::layouts;
    static_assert(isIn<C>(TPosition::CO1) && isIn<A>(TPosition::A2) && isIn<B>(TPosition::B2),
                  "the tensors of Mmad must be in L0C, L0A and L0B");
    constexpr MmadTrait kTrait = Trait::value;
    multiply(at("Mmad"), matrixOf(c), matrixOf(a), matrixOf(b), bias, biasPosition,
             {params.m, params.n, params.k, params.unitFlag, kTrait.cmatrixSource, params.cmatrixInitVal, 0, 0,
              kTrait.disableGemv},
             kTrait.mmadType == MmadType::MX ? abi::Product::Scaled : abi::Product::Dense);
  }
};

template <std::same_as<MmadOperation> Operation, typename Trait = MmadTraitDefault>
constexpr MmadAtom<Trait> MakeMmad(const Operation & /*operation*/, const Trait & /*trait*/ = {}) {
  return {};
}

template <typename Trait, typename C, typename A, typename B>
void Mmad(const MmadAtom<Trait> &atom, const C &dst, const A &fm, const B &filter, sdk::Caller at = {}) {
  atom.run(at, dst, fm, filter);
}
template <typename Trait, typename C, typename A, typename B, typename Bias>
  requires IsAttrTensorV<Bias>
void Mmad(const MmadAtom<Trait> &atom, const C &dst, const A &fm, const B &filter, const Bias &bias,
          sdk::Caller at = {}) {
  const sdk::layouts::Matrix row = sdk::layouts::matrixOf(bias);
  atom.run(at, dst, fm, filter, &row, sdk::layouts::positionOf<Bias>(TPosition::C2));
}

} // namespace AscendC::Te

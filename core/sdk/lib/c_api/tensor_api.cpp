// Chooses the instruction for each pair of layouts of the Tensor API.
#include "aicore/library/abi.h"
#include "aicore/tensor_api/matrices.h"

namespace aicore::sdk::layouts {
namespace {

using abi::Position;
using abi::Type;

constexpr int64_t kBlockBytes = 32, kFractalRows = 16, kFractalBytes = 512;

constexpr int64_t ceilDiv(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
bool isFourBit(const Matrix &matrix) { return matrix.start.type >= Type::Int4 && matrix.start.type <= Type::Fp4E1M2; }
int64_t bytesIn(const Matrix &matrix, int64_t elements) {
  return isFourBit(matrix) ? elements / 2 : elements * matrix.start.elementBytes;
}

Matrix transposed(Matrix matrix) {
  using enum Pattern;
  constexpr Pattern kTurned[]{None, DN, ND, ZN, NZ, NN, ZZ, ScalesByPairsOfRows, ScalesByPairsOfColumns, Image};
  matrix.pattern = kTurned[static_cast<size_t>(matrix.pattern)];
  std::swap(matrix.rows, matrix.columns);
  std::swap(matrix.rowStride, matrix.columnStride);
  return matrix;
}

abi::Tensor tensorOf(const abi::Site *site, const Matrix &matrix, Position position) {
  abi::Tensor tensor = pointers::tensorAt(site, matrix.start, static_cast<pointers::Memory>(position));
  tensor.bypassesL2 = matrix.bypassesL2;
  return tensor;
}

void requireTensorApi(const abi::Site *site) {
  constexpr abi::TypesByChip kOnlyNewest{{0, 0, ~0U}};
  abi::aicore_require_type(site, Type::Float, &kOnlyNewest);
}

/// One matrix of a batch. The destination is NZ, ZZ or ND, or has been turned so that it is.
class Move {
public:
  Move(const abi::Site *site, const Matrix &dst, const Matrix &src) : site_(site), dst_(dst), src_(src) {}

  void intoL1() const {
    using enum Pattern;
    const abi::Tensor dst = tensorOf(site_, dst_, Position::A1), src = tensorOf(site_, src_, Position::GM);
    if (dst_.pattern == src_.pattern && dst_.pattern != ND) return copyFractals(dst, src);
    if (dst_.pattern == ZZ) return copyScales(viewAs<uint16_t>(dst), viewAs<uint16_t>(src));
    if (dst_.pattern == ND && src_.pattern == ND) return copyRows(viewAs<uint8_t>(dst), viewAs<uint8_t>(src));
    const int64_t perUnit = isFourBit(src_) ? 2 : 1, blockStride = bytesIn(dst_, dst_.columnStride) / kBlockBytes;
    if (dst_.pattern == NZ && src_.pattern == ND) {
      const abi::Nd2Nz params{1, src_.rows, src_.columns / perUnit, 0, src_.rowStride / perUnit, blockStride, 1, 0};
      return abi::aicore_copy_nd2nz(site_, &dst, &src, &params);
    }
    requirePatterns(dst_.pattern == NZ && src_.pattern == DN);
    const abi::Dn2Nz params{1, src_.rows, src_.columns, 0, src_.columnStride, blockStride, 1, 0};
    const bool isByte = dst.elementBytes == 1 && !isFourBit(dst_);
    const abi::Tensor to = isByte ? viewAs<uint8_t>(dst) : dst, from = isByte ? viewAs<uint8_t>(src) : src;
    abi::aicore_copy_dn2nz(site_, &to, &from, &params);
  }

  void intoL0(Position position) const {
    const bool transposes = src_.pattern == Pattern::ZN;
    requirePatterns(dst_.pattern == Pattern::NZ && (transposes || src_.pattern == Pattern::NZ));
    const Matrix stored = transposes ? transposed(src_) : src_;
    const int64_t rows = std::min(stored.rows, transposes ? dst_.columns : dst_.rows),
                  columns = std::min(stored.columns, transposes ? dst_.rows : dst_.columns);
    const abi::Tensor dst = tensorOf(site_, dst_, position), src = tensorOf(site_, src_, Position::A1);
    const abi::Load2DV2 params{0,
                               0,
                               ceilDiv(rows, kFractalRows),
                               ceilDiv(bytesIn(stored, columns), kBlockBytes),
                               bytesIn(stored, stored.columnStride) / kFractalBytes,
                               bytesIn(dst_, dst_.columnStride) / kFractalBytes,
                               transposes};
    abi::aicore_load_2d_v2(site_, &dst, &src, &params);
  }

  void besideL0(pointers::Memory memory) const {
    requirePatterns(dst_.pattern == Pattern::ZZ && src_.pattern == Pattern::ZZ);
    pointers::loadScales(site_, dst_.start.address, memory, src_.start,
                         {0, 0, std::min(dst_.rows, src_.rows) / kFractalRows, std::min(dst_.columns, src_.columns) / 2,
                          src_.rowStride / kBlockBytes, dst_.rowStride / kBlockBytes});
  }

  void intoTable(Position position) const {
    requirePatterns(dst_.pattern == Pattern::ND && src_.pattern == Pattern::ND);
    const abi::Tensor dst = tensorOf(site_, dst_, position), src = tensorOf(site_, src_, Position::A1);
    const int64_t pairsOfBlocks =
        ceilDiv(bytesIn(src_, src_.rows * std::min(dst_.columns, src_.columns)), 2 * kBlockBytes);
    const abi::Bursts bursts{1, pairsOfBlocks * (position == Position::C2 ? 2 : 1), 0, 0};
    abi::aicore_copy_bursts(site_, &dst, &src, &bursts);
  }

  void outOfL0C(Position position, const Drain &drain) const {
    using enum abi::OutputLayout;
    requirePatterns(src_.pattern == Pattern::NZ &&
                    (dst_.pattern == Pattern::ND || dst_.pattern == Pattern::DN || dst_.pattern == Pattern::NZ));
    const abi::OutputLayout layout = dst_.pattern == Pattern::ND   ? ROW_MAJOR
                                     : dst_.pattern == Pattern::DN ? COLUMN_MAJOR
                                                                   : NZ;
    const abi::Tensor dst = tensorOf(site_, dst_, position), src = tensorOf(site_, src_, Position::CO1),
                      scales = drain.scales != nullptr ? tensorOf(site_, *drain.scales, Position::A1) : abi::Tensor{};
    const abi::Fixpipe params{drain.bothCores == 2 ? src_.columns : std::min(dst_.columns, src_.columns),
                              drain.bothCores == 1 ? src_.rows : std::min(dst_.rows, src_.rows),
                              src_.columnStride / kFractalRows,
                              layout == ROW_MAJOR ? dst_.rowStride : dst_.columnStride,
                              drain.relu,
                              modeOf(drain),
                              drain.scale != nullptr ? *drain.scale : 0,
                              drain.unitFlag,
                              drain.splitsChannels,
                              drain.bothCores,
                              drain.subBlock};
    const abi::Nz2NdBatch one;
    const abi::FixpipeCall call{
        &params, abi::FixpipeForm::Arch3510, layout, &one, 1, drain.scales != nullptr ? &scales : nullptr};
    awaitTurn(site_, dst);
    abi::aicore_fixpipe(site_, &dst, &src, &call);
  }

private:
  const abi::Site *site_;
  Matrix dst_, src_;

  void requirePatterns(bool areKnown) const {
    if (!areKnown) abi::aicore_unsupported(site_, "the Tensor API's Copy between these layouts");
  }

  void copyFractals(const abi::Tensor &dst, const abi::Tensor &src) const {
    const bool isNz = dst_.pattern == Pattern::NZ;
    requirePatterns(isNz || dst_.pattern == Pattern::ZZ);
    const int64_t length = isNz ? src_.rows : src_.columns / 2;
    const auto gapOf = [&](const Matrix &each) {
      return bytesIn(each, isNz ? each.columnStride : each.rowStride) / kBlockBytes - length;
    };
    const abi::Bursts bursts{isNz ? bytesIn(src_, src_.columns) / kBlockBytes : src_.rows / kFractalRows, length,
                             gapOf(src_), gapOf(dst_)};
    abi::aicore_copy_bursts(site_, &dst, &src, &bursts);
  }

  void copyScales(const abi::Tensor &dst, const abi::Tensor &src) const {
    const int64_t pairs = src_.columns / 2, stride = dst_.rowStride / kBlockBytes;
    requirePatterns(src_.start.type == Type::Fp8E8M0 &&
                    (src_.pattern == Pattern::ND || src_.pattern == Pattern::ScalesByPairsOfColumns));
    const abi::Dn2Nz byRows{1, pairs, src_.rows, 0, src_.rowStride / 2, stride, 1, 0};
    const abi::Nd2Nz byPairs{1, pairs, src_.rows, 0, src_.columnStride / 2, stride, 1, 0};
    if (src_.pattern == Pattern::ND) abi::aicore_copy_dn2nz(site_, &dst, &src, &byRows);
    else abi::aicore_copy_nd2nz(site_, &dst, &src, &byPairs);
  }

  void copyRows(abi::Tensor dst, abi::Tensor src) const {
    const bool isDense = src_.rowStride == src_.columns && dst_.rowStride == src_.columns;
    const int64_t bytes = bytesIn(src_, src_.columns * (isDense ? src_.rows : 1));
    const abi::Nd2Nz params{1, 1, bytes, 0, bytes, 1, 1, 0};
    for (int64_t row = 0; row < (isDense ? 1 : src_.rows); ++row) {
      abi::aicore_copy_nd2nz(site_, &dst, &src, &params);
      dst.offset += bytesIn(dst_, dst_.rowStride), src.offset += bytesIn(src_, src_.rowStride);
    }
  }

  abi::QuantMode modeOf(const Drain &drain) const {
    using namespace abi;
    const Type to = dst_.start.type;
    const bool fromFloat = src_.start.type == Type::Float;
    if (drain.scale == nullptr && drain.scales == nullptr)
      return !fromFloat || to == Type::Float ? NoQuant : to == Type::Half ? F322F16 : F322BF16;
    const QuantMode scalar = to == Type::Half       ? (fromFloat ? QF322F16_PRE : DEQF16)
                             : to == Type::BFloat16 ? (fromFloat ? QF322BF16_PRE : QS322BF16_PRE)
                             : to == Type::Float    ? QF322F32_PRE
                             : to == Type::Fp8E4M3  ? QF322FP8_PRE
                             : to == Type::HiFloat8 ? (drain.isHybrid ? QF322HIF8_PRE_HYBRID : QF322HIF8_PRE)
                             : fromFloat            ? QF322B8_PRE
                                                    : REQ8;
    return static_cast<QuantMode>(scalar + (drain.scales != nullptr ? 1 : 0));
  }
};

} // namespace

void copy(const abi::Site *site, Position to, Matrix dst, Position from, Matrix src, const Drain &drain) {
  requireTensorApi(site);
  abi::aicore_require_range(site, "the batch of src", src.batch, dst.batch, dst.batch, "");
  if (to != Position::C2 && from != Position::CO1 && dst.start.type != src.start.type)
    abi::failWith(site, abi::Fault::WrongType, "the tensors of {} must have one type", {site->api});
  const bool isTurned = to == Position::B2 || to == Position::BesideB2 ||
                        (to == Position::A1 && (dst.pattern == Pattern::ZN || dst.pattern == Pattern::NN));
  if (isTurned) dst = transposed(dst), src = transposed(src);
  for (int64_t i = 0; i < dst.batch; ++i) {
    const Move move(site, dst, src);
    if (from == Position::CO1) move.outOfL0C(to, drain);
    else if (to == Position::A1) move.intoL1();
    else if (to == Position::A2 || to == Position::B2) move.intoL0(to);
    else if (to > Position::MAX)
      move.besideL0(to == Position::BesideA2 ? pointers::Memory::L0A : pointers::Memory::L0B);
    else move.intoTable(to);
    for (Matrix *each : {&dst, &src}) each->start.address += bytesIn(*each, each->batchStride);
  }
}

void multiply(const abi::Site *site, const Matrix &c, const Matrix &a, const Matrix &b, const Matrix *bias,
              const abi::Mmad &params, abi::Product kind) {
  requireTensorApi(site);
  const abi::Tensor sum = tensorOf(site, c, Position::CO1), left = tensorOf(site, a, Position::A2),
                    right = tensorOf(site, b, Position::B2),
                    row = bias != nullptr ? tensorOf(site, *bias, Position::C2) : abi::Tensor{};
  abi::aicore_mmad(site, &sum, &left, &right, bias != nullptr ? &row : nullptr, &params, kind);
}

} // namespace aicore::sdk::layouts

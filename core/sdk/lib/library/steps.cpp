#include "steps.h"

namespace aicore::sdk::library {
namespace {

using abi::MaskForm;
using abi::OperandKind;
using enum View::Kind;

constexpr int64_t kWidestStride = 255;

int64_t strideInBlocks(const View &view) { return bytesIn(view.tensor.type, view.stride) / kBlockBytes; }

abi::VectorOperand operandOf(const View &view, bool repeatsAreRows) {
  switch (view.kind) {
  case Matrix: return {OperandKind::Vector, &view.tensor, 0, 1, repeatsAreRows ? strideInBlocks(view) : 8};
  case BlockPerRow: return {OperandKind::Vector, &view.tensor, 0, 0, repeatsAreRows ? 1 : 0};
  case Scalar: return {OperandKind::Scalar, nullptr, view.bits};
  case FirstElement: return {OperandKind::FirstElement, &view.tensor};
  case None: break;
  }
  return {};
}

} // namespace

int64_t bitsOf(Type type) {
  if (isIn(type, setOf(Type::Int4, Type::Fp4E2M1, Type::Fp4E1M2))) return 4;
  if (isIn(type, kShorts | setOf(Type::Half, Type::BFloat16))) return 16;
  if (isIn(type, kWords | setOf(Type::Float, Type::Complex32))) return 32;
  return isIn(type, kLongs | setOf(Type::Double, Type::Complex64)) ? 64 : 8;
}

Type unsignedLike(Type type) {
  const int64_t bits = bitsOf(type);
  return bits == 64 ? Type::UInt64 : bits == 32 ? Type::UInt32 : bits == 16 ? Type::UInt16 : Type::UInt8;
}

Tensor as(Tensor tensor, Type type) {
  tensor.type = type;
  tensor.elementBytes = static_cast<uint16_t>(bytesIn(type, 1));
  return tensor;
}

Tensor after(Tensor tensor, int64_t elements) {
  const int64_t bytes = elements * bitsOf(tensor.type) / 8;
  tensor.offset += bytes;
  tensor.bytes -= bytes;
  return tensor;
}

double realAt(const void *bytes, Type type) {
  return type == Type::Half ? static_cast<float>(*static_cast<const Half *>(bytes))
                            : *static_cast<const float *>(bytes);
}

bool overlaps(const Tensor &a, int64_t aBytes, const Tensor &b, int64_t bBytes) {
  return a.position != abi::Position::MAX && b.position != abi::Position::MAX && a.offset < b.offset + bBytes &&
         b.offset < a.offset + aBytes;
}

View View::ofBits(int64_t bits) {
  View view;
  view.kind = Scalar;
  view.bits = bits;
  return view;
}

View View::scalar(Type type, double real, int64_t integer) {
  return ofBits(type == Type::Float      ? scalarOperand<float>(real)
                : type == Type::Half     ? scalarOperand<Half>(real)
                : type == Type::BFloat16 ? scalarOperand<BFloat16>(real)
                                         : integer);
}

View View::from(int64_t row, int64_t column) const {
  View rest = *this;
  if (hasRows()) rest.tensor = after(tensor, row * stride + (kind == Matrix ? column : 0));
  return rest;
}

int64_t View::bytes(Extent extent) const {
  return hasRows() ? bytesIn(tensor.type, (extent.rows - 1) * stride + extent.columns) : 0;
}

Operation conversion(Type from, Type to) {
  const bool isExact = isIn(from, kBytes | setOf(Type::Int4)) || (to == Type::Float && bitsOf(from) <= 16);
  return isExact ? RoundMode::CAST_NONE : to == Type::HiFloat8 ? RoundMode::CAST_ROUND : RoundMode::CAST_RINT;
}

Steps::Steps(const Site *site, Type type, const abi::TypesByChip &types, std::initializer_list<NamedOperand> operands)
    : site(site) {
  abi::aicore_require_type(site, type, &types);
  for (const auto &[name, tensor] : operands) {
    if (tensor == nullptr || tensor->position == abi::Position::MAX) continue;
    abi::aicore_require_in_ub(site, name, tensor);
    if (misaligned_.tensor == nullptr && !isAligned(*tensor)) misaligned_ = {name, tensor};
  }
  abi::aicore_begin_steps(site);
  abi::aicore_mask(site, abi::MaskChange::NormalMode, 0, 0, 0);
}

Steps::~Steps() {
  if (misaligned_.tensor != nullptr && hasVectorUnit())
    requireAligned(misaligned_.name, *misaligned_.tensor, abi::Outcome::Warning);
}

void Steps::issue(const Operation &operation, const abi::Elementwise &request) const {
  using enum Operation::Kind;
  if (operation.kind == Cast) abi::aicore_cast(site, &request, operation.mode);
  else if (operation.kind == ShiftLeft || operation.kind == ShiftRight)
    abi::aicore_shift(site, &request, operation.kind == ShiftLeft, false);
  else abi::aicore_elementwise_as(site, operation.name, &request);
}

void Steps::apply(const Operation &operation, Extent extent, View dst, View a, View b) const {
  // The 910b has bitwise operations only on 16 bits.
  if (const int64_t bits = bitsOf(dst.tensor.type);
      operation.kind == Operation::Kind::Bitwise && extent.columns * bits % 16 == 0) {
    extent.columns = extent.columns * bits / 16;
    for (View *view : {&dst, &a, &b})
      view->tensor = as(view->tensor, Type::UInt16), view->stride = view->stride * bits / 16;
  }
  const auto [rows, columns] = extent;
  int64_t widest = 1;
  bool isDense = true, hasBlocks = false, canStride = true;
  for (const View *view : {&dst, &a, &b}) {
    if (!view->hasRows()) continue;
    widest = std::max<int64_t>(widest, view->tensor.elementBytes);
    isDense &= rows == 1 || view->stride == columns;
    hasBlocks |= view->kind == BlockPerRow;
    canStride &= view->stride % perBlock(view->tensor.type) == 0 && strideInBlocks(*view) <= kWidestStride;
  }
  const auto run = [&](int64_t row, int64_t column, MaskForm form, int64_t count, int64_t repeats, bool overRows) {
    const View to = dst.from(row, column), first = a.from(row, column), second = b.from(row, column);
    issue(operation, {.dst = operandOf(to, overRows),
                      .src0 = operandOf(first, overRows),
                      .src1 = operandOf(second, overRows),
                      .form = form,
                      .keepsSubnormals = true,
                      .count = count,
                      .repeats = repeats});
  };
  const int64_t lanes = kRepeatBytes / widest, whole = columns / lanes;
  if (isDense && !hasBlocks) {
    run(0, 0, MaskForm::Count, rows * columns, 1, false);
    return barrier();
  }
  if (canStride && (widest == 2 || widest == 4) && ceilDiv(columns, lanes) <= rows) {
    for (int64_t row = 0; row < rows; row += kMostRepeats) {
      for (int64_t column = 0; column < columns; column += lanes)
        run(row, column, MaskForm::Continuous, std::min(lanes, columns - column), std::min(kMostRepeats, rows - row),
            true);
    }
  } else if (hasBlocks) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t done = 0; done < whole; done += kMostRepeats)
        run(row, done * lanes, MaskForm::Continuous, lanes, std::min(kMostRepeats, whole - done), false);
      if (columns % lanes != 0) run(row, whole * lanes, MaskForm::Continuous, columns % lanes, 1, false);
    }
  } else {
    for (int64_t row = 0; row < rows; ++row) run(row, 0, MaskForm::Count, columns, 1, false);
  }
  resetMask();
  barrier();
}

void Steps::move(Extent extent, const View &dst, const View &src) const {
  const Type from = src.tensor.type, to = dst.tensor.type;
  if (from != to) apply(conversion(from, to), extent, dst, src);
  else if (dst.tensor.offset != src.tensor.offset || dst.stride != src.stride)
    apply({"Or", Operation::Kind::Bitwise}, extent, dst, src, src);
}

void Steps::moveElements(const Tensor &dst, const Tensor &src, int64_t count) const {
  if (isAligned(dst) && isAligned(src)) return move({1, count}, dst, src);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t lane = after(src, i).offset % kBlockBytes / src.elementBytes;
    takeColumn(after(dst, i), after(src, i - lane), 1, lane);
  }
}

// A reduction is the one instruction that writes at any element, and the maximum of one lane is that lane.
void Steps::takeColumn(const Tensor &dst, const View &src, int64_t rows, int64_t column) const {
  const uint64_t bits[]{uint64_t{1} << column, 0};
  reduceRepeats(ReduceType::MAX, {dst, 1}, src, {rows, 0}, bits);
  barrier();
}

View Steps::spread(const Tensor &blocks, const Tensor &src, int64_t count) const {
  constexpr int64_t kMostAligned = 240 * 8;
  const View spread = View::blocks(as(blocks, src.type));
  for (int64_t done = 0; done < count; done += kMostAligned) {
    const Tensor to = spread.from(done).tensor, from = after(src, done);
    const abi::Elementwise request{.dst = {OperandKind::Vector, &to},
                                   .src0 = {OperandKind::Vector, &from},
                                   .src1 = {},
                                   .form = MaskForm::Continuous,
                                   .repeats = ceilDiv(std::min(kMostAligned, count - done), 8)};
    abi::aicore_broadcast_blocks(site, &request);
  }
  barrier();
  return spread;
}

void Steps::reduceRepeats(ReduceType type, const View &dst, const View &src, Extent extent,
                          const uint64_t *bits) const {
  for (int64_t row = 0; row < extent.rows; row += kMostRepeats) {
    if (row > 0) barrier();
    const View to = dst.from(row), from = src.from(row);
    const abi::Elementwise request{.dst = {OperandKind::Vector, &to.tensor, 0, 1, dst.stride},
                                   .src0 = operandOf(from, true),
                                   .src1 = {},
                                   .form = bits != nullptr ? MaskForm::Bits : MaskForm::Continuous,
                                   .count = extent.columns,
                                   .bits = bits,
                                   .repeats = std::min(kMostRepeats, extent.rows - row)};
    abi::aicore_reduce_groups(site, &request, abi::ReduceGroup::Repeat, type, abi::ReduceOrder::ORDER_ONLY_VALUE);
  }
  resetMask();
}

int64_t Steps::partialsPerRow(int64_t columns, Type type) {
  const int64_t lanes = 8 * perBlock(type);
  return columns <= lanes || isIn(type, kLongs) ? 0 : alignUp(ceilDiv(columns, lanes), perBlock(type));
}

void Steps::reduceRows(ReduceType type, const Tensor &dst, View src, Extent extent, const View &partials) const {
  auto [rows, columns] = extent;
  if (isIn(dst.type, kLongs)) {
    // Only the reduction of all lanes takes these, and it then needs no space to work in.
    for (int64_t row = 0; row < rows; ++row) {
      const Tensor to = after(dst, row), from = src.from(row).tensor;
      const abi::Elementwise request{
          .dst = {OperandKind::Vector, &to}, .src0 = {OperandKind::Vector, &from}, .src1 = {}, .count = columns};
      abi::aicore_reduce_all(site, &request, &from, type, false);
      barrier();
    }
    return;
  }
  const int64_t lanes = kRepeatBytes / dst.elementBytes;
  for (; columns > lanes; columns = ceilDiv(columns, lanes), src = partials) {
    // In place, the results land in a row's first repeat, which must have been read by then.
    const bool isInPlace = src.tensor.offset == partials.tensor.offset;
    const int64_t whole = columns / lanes, tail = columns % lanes;
    if (whole <= std::min(rows, lanes - 1)) {
      for (int64_t i = 0; i < whole; ++i) {
        if (i == 1 && isInPlace) barrier();
        reduceRepeats(type, partials.from(0, i), src.from(0, i * lanes), {rows, lanes}, nullptr);
      }
    } else {
      for (int64_t row = 0; row < rows; ++row)
        reduceRepeats(type, {partials.from(row).tensor, 1}, {src.from(row).tensor, lanes}, {whole, lanes}, nullptr);
    }
    if (tail != 0 && isInPlace) barrier();
    if (tail != 0) reduceRepeats(type, partials.from(0, whole), src.from(0, whole * lanes), {rows, tail}, nullptr);
    barrier();
  }
  reduceRepeats(type, {dst, 1}, src, {rows, columns}, nullptr);
  barrier();
}

void Steps::pack(const Tensor &dst, const View &src, Extent extent, int64_t pattern) const {
  const abi::GatherMaskCall call{&dst,        &src.tensor,         nullptr, pattern, true, extent.columns, 1,
                                 extent.rows, strideInBlocks(src), 0};
  abi::aicore_gather_mask(site, &call);
  barrier();
}

void Steps::fillEnd(const View &dst, int64_t rows, int64_t column, const View &scalar) const {
  const uint64_t bits[]{(uint64_t{1} << perBlock(dst.tensor.type)) - (uint64_t{1} << column), 0};
  const int64_t most = strideInBlocks(dst) <= kWidestStride ? kMostRepeats : 1;
  for (int64_t row = 0; row < rows && bits[0] != 0; row += most) {
    const View to = dst.from(row);
    issue("Duplicate", {.dst = operandOf(to, most > 1),
                        .src0 = operandOf(scalar, false),
                        .src1 = {},
                        .form = MaskForm::Bits,
                        .bits = bits,
                        .repeats = std::min(most, rows - row)});
  }
  resetMask();
  barrier();
}

void Steps::countFrom(const Tensor &dst, int64_t firstBits, int64_t count) const {
  const abi::Elementwise request{.dst = {OperandKind::Vector, &dst},
                                 .src0 = {OperandKind::Scalar, nullptr, firstBits},
                                 .src1 = {},
                                 .count = count};
  abi::aicore_create_index(site, &request);
  barrier();
}

void Steps::resetMask() const { abi::aicore_mask(site, abi::MaskChange::Reset, 0, 0, 0); }

void Steps::barrier() const { abi::aicore_barrier(site, abi::Pipe::V); }

void Steps::handOver(abi::Pipe from, abi::Pipe to) const {
  // The manual keeps this id for the library, so the call needs no TPipe.
  constexpr int32_t kId = 7;
  abi::aicore_event(site, abi::EventAction::Set, {from, to}, kId);
  abi::aicore_event(site, abi::EventAction::Wait, {from, to}, kId);
}

bool Steps::hasVectorFunctions() { return abi::aicore_chip_has(abi::Feature::VectorFunctions); }

bool Steps::hasProposals() { return abi::aicore_chip_has(abi::Feature::ProposalLibrary); }

bool Steps::holdsNumbers(const Tensor &tensor) const {
  constexpr abi::Domain kEmpty{.lowest = 1, .highest = 0, .operand = nullptr};
  return !abi::aicore_require_values(site, &tensor, Count().of(tensor), &kEmpty);
}

bool Steps::hasVectorUnit() const { return abi::aicore_core_query(site, abi::CoreQuery::IsVector) != 0; }

} // namespace aicore::sdk::library

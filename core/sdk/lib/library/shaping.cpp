// The functions that fill, repeat, pad and filter.
#include <bit>

#include "expression.h"

namespace aicore::sdk::library {
namespace {

constexpr int64_t kMostRank = 9;
constexpr uint32_t kPaddable = kReals | kShorts | kWords;
constexpr auto kVector = abi::OperandKind::Vector;

/// Neighbouring axes of one kind, as one.
struct Axis {
  int64_t length;
  bool isRepeated;
};

/// What a broadcast does, and in which way.
struct Repetition {
  enum class Way : uint8_t { Copy, Across, ByPlaces };

  std::vector<Axis> axes;
  int64_t srcCount = 1, dstCount = 1, leastBytes = kIdleBufferBytes;
  /// The last axis, and all before it.
  Extent extent{};
  Way way = Way::Copy;
  /// The 910b cannot gather bytes.
  bool widens = false;

  Repetition(const BroadcastShapes &shapes, int64_t elementBytes) {
    const auto multiply = [](int64_t &count, int64_t factor) { count = std::min<int64_t>(count * factor, INT32_MAX); };
    for (int64_t i = 0; i < shapes.rank; ++i) {
      multiply(srcCount, shapes.src[i]), multiply(dstCount, shapes.dst[i]);
      if (shapes.dst[i] <= 1) continue;
      if (axes.empty() || axes.back().isRepeated != (shapes.src[i] == 1)) axes.push_back({1, shapes.src[i] == 1});
      multiply(axes.back().length, shapes.dst[i]);
    }
    if (axes.empty()) axes.push_back({1, true});
    const Axis last = axes.back();
    extent = {dstCount / last.length, last.length};
    const bool isSimple = axes.size() == 1 || (axes.size() == 2 && last.length * elementBytes % kBlockBytes == 0);
    if (isSimple && !last.isRepeated && dstCount * elementBytes % 2 == 0) return;
    if (isSimple && last.isRepeated && (elementBytes == 2 || elementBytes == 4)) {
      way = Way::Across;
      leastBytes = std::clamp<int64_t>(alignUp(extent.rows, 8), 8, kBlockBytes / elementBytes) * kBlockBytes;
      return;
    }
    way = Way::ByPlaces, widens = elementBytes == 1 && !Steps::hasVectorFunctions();
    leastBytes = kLeastBufferBytes + (widens ? alignUp(2 * srcCount, kBlockBytes) : 0);
  }
};

/// Each element of `src` fills a row of whole blocks, or the only row.
void repeatAcross(const Steps &steps, const Tensor &dst, const Tensor &src, const Repetition &plan, Scratch &scratch) {
  const Extent extent = plan.extent;
  const int64_t unit = perBlock(src.type), all = alignUp(extent.rows, 8),
                held = scratch.open(plan.leastBytes) / kBlockBytes;
  const int64_t most = held >= all ? all : held / unit * unit;
  const Tensor blocks = scratch.take(src.type, 0);
  for (int64_t row = 0; row < extent.rows; row += most) {
    const int64_t rows = std::min(most, extent.rows - row);
    steps.move({rows, extent.columns}, View(dst, extent.columns).from(row),
               steps.spread(blocks, after(src, row), rows));
  }
}

/// Works out each element's place in `src`, so it serves any shape.
void repeatByPlaces(const Steps &steps, const Tensor &dst, Tensor src, const Repetition &plan, Scratch &scratch) {
  const std::vector<Axis> &axes = plan.axes;
  const int64_t srcCount = plan.srcCount;
  if (plan.widens) {
    scratch.open(alignUp(2 * srcCount, kBlockBytes) + 16 * kBlockBytes);
    const Tensor halves = scratch.take(Type::Half, srcCount);
    steps.move({1, srcCount}, halves, src);
    src = halves;
  }
  Expression expression;
  Value rest = expression.column(), place = rest * 0;
  double stride = 1;
  for (size_t i = axes.size(); i-- > 1;) {
    const auto length = static_cast<double>(axes[i].length);
    const Value outer = quotient(rest, axes[i].length);
    if (!axes[i].isRepeated) place = place + (rest - outer * length) * stride, stride *= length;
    rest = outer;
  }
  place = place + rest * (axes[0].isRepeated ? 0 : stride);
  expression.run(steps, expression.lookUp(src, srcCount, place), dst, {1, plan.dstCount}, scratch);
}

void checkExtents(const Site *site, const BroadcastShapes &shapes) {
  abi::aicore_require_range(site, "the rank", shapes.rank, 1, kMostRank, "");
  for (int64_t i = 0; i < shapes.rank; ++i) {
    if (shapes.src[i] != 1)
      abi::aicore_require_range(site, "an extent of dstShape", shapes.dst[i], shapes.src[i], shapes.src[i], "");
  }
}

/// The result of a call that `isPlain`, and so only copies or repeats one element, is clear for any axis.
void checkAxis(const Steps &steps, Type type, const BroadcastShapes &shapes, int64_t axis, bool isPlain) {
  const int64_t kept = shapes.src[1 - axis];
  if (!isPlain) steps.requireRange(axis == 0 ? "dstShape[1]" : "dstShape[0]", shapes.dst[1 - axis], kept, kept);
  const abi::Outcome outcome = isPlain ? abi::Outcome::Warning : abi::Outcome::Stop;
  if (axis == 1 && Steps::hasProposals()) steps.requireMultiple("srcShape[0]", kept, perBlock(type), outcome);
  // The form with a tiling takes any row, so on that chip the result is clear.
  if (axis == 0)
    steps.requireMultiple("srcShape[1]", kept, perBlock(type),
                          Steps::hasVectorFunctions() ? abi::Outcome::Warning : outcome);
}

/// For a call whose steps need none of the space that its helper asks for.
void adviseOfUnused(const Site *site, const Tensor *buffer, int64_t leastBytes,
                    std::initializer_list<Elements> operands) {
  Scratch scratch(site, buffer, leastBytes);
  scratch.avoid(operands);
  scratch.advise();
}

abi::VectorOperand choiceOf(const View &view) {
  if (view.hasRows()) return {kVector, &view.tensor};
  return {abi::OperandKind::Scalar, nullptr, view.bits};
}

void selectByBits(const Steps &steps, const Tensor &dst, const Tensor &bits, const View &whereSet,
                  const View &otherwise, int64_t count) {
  const abi::Elementwise request{
      .dst = {kVector, &dst}, .src0 = choiceOf(whereSet), .src1 = choiceOf(otherwise), .count = count};
  abi::aicore_select(steps.site, &request, &bits,
                     otherwise.hasRows() ? abi::SelectMode::VSEL_TENSOR_TENSOR_MODE
                                         : abi::SelectMode::VSEL_TENSOR_SCALAR_MODE);
  steps.barrier();
}

/// Rows without gaps are taken as one.
Extent joined(const Choice &call, int64_t lanesPerElement) {
  const auto [rows, columns] = call.extent;
  return call.maskColumns * lanesPerElement == columns ? Extent{1, rows * columns} : call.extent;
}

void selectByElements(const Steps &steps, const Choice &call, View whereSet, View whereZero, bool asksForSpace = true) {
  const Extent extent = joined(call, 1);
  const View dst(call.dst, extent.columns);
  const int64_t maskBits = bitsOf(call.mask.type);
  const View mask(as(call.mask, maskBits == 8    ? Type::UInt8
                                : maskBits == 16 ? Type::Int16
                                                 : Type::Int32),
                  call.maskColumns);
  const bool swaps = !whereSet.hasRows();
  if (swaps) std::swap(whereSet, whereZero);
  if (!whereSet.hasRows()) {
    steps.apply("Duplicate", extent, dst, whereSet);
    whereSet = dst;
  }
  Scratch scratch(steps.site, call.buffer, kLeastChoiceBytes, std::max(dst.bytes(extent), kLeastBufferBytes));
  if (!asksForSpace) scratch.allowReserved();
  for (const View &operand : {dst, mask, whereSet, whereZero}) scratch.avoid(operand.tensor, operand.bytes(extent));
  // Compare takes whole repeats. This many lanes are also whole blocks of any operand.
  const Type real = maskBits == 32 ? Type::Float : Type::Half;
  const int64_t lanes = 8 * perBlock(real);
  const int64_t most =
      lanes * std::min(ceilDiv(extent.columns, lanes), scratch.open(kLeastChoiceBytes) / kLeastChoiceBytes);
  const Tensor reals = scratch.take(real, most), bits = scratch.take(Type::UInt8, most / 8);
  steps.apply("Duplicate", {1, most}, reals, View::ofBits(0));
  for (int64_t row = 0; row < extent.rows; ++row) {
    for (int64_t column = 0; column < extent.columns; column += most) {
      const int64_t count = std::min(most, extent.columns - column);
      steps.move({1, count}, reals, mask.from(row, column));
      const abi::Elementwise request{.dst = {kVector, &bits},
                                     .src0 = {kVector, &reals},
                                     .src1 = {abi::OperandKind::Scalar},
                                     .count = alignUp(count, lanes)};
      abi::aicore_compare(steps.site, &request, swaps ? abi::CMPMODE::EQ : abi::CMPMODE::NE);
      steps.barrier();
      selectByBits(steps, dst.from(row, column).tensor, bits, whereSet.from(row, column), whereZero.from(row, column),
                   count);
    }
  }
}

double halfOf(int64_t bits) { return static_cast<float>(std::bit_cast<Half>(static_cast<uint16_t>(bits))); }

View viewOf(const Argument &argument, const Tensor &dst, int64_t stride) {
  if (argument.tensor != nullptr) return {as(*argument.tensor, dst.type), stride};
  return View::scalar(dst.type, argument.real, argument.integer);
}

} // namespace

void requireFillable(const Site *site, Type type) {
  const abi::TypesByChip types = onChips(kPaddable, kAllReals | kIntegers);
  abi::aicore_require_type(site, type, &types);
  if (abi::aicore_buffered_bytes(site) == 0) return;
  // Released kernels do it where no buffer holds anything.
  abi::failWith(site, abi::Fault::OperandOverlap, "{} comes after InitBuffer, but on the chip it works in UB",
                {site->api}, "The manual allows it only before InitBuffer.", abi::Outcome::Note);
}

void arange(const Site *site, const Tensor &dst, int64_t firstBits, int64_t stepBits, int64_t count) {
  constexpr uint32_t kOn910b = kReals | setOf(Type::Int16, Type::Int32);
  const Steps steps(site, dst.type, onChips(kOn910b, kOn910b | setOf(Type::Int64)), {{"dst", &dst}});
  steps.requireRange("count", count, 0);
  steps.adviseRange("count", count, 1);
  steps.adviseRange("the size of dst", Count().of(dst), count);
  steps.adviseNd(&dst);
  if (isIn(dst.type, kReals) ? stepBits > View::scalar(dst.type, -0.0).bits : stepBits < 0)
    abi::failWith(site, abi::Fault::ParameterRange, "diffValue of {} must not be negative", {site->api}, "",
                  abi::Outcome::Warning);
  if (stepBits == View::scalar(dst.type, 1, 1).bits) return steps.countFrom(dst, firstBits, count);
  // Half counts exactly only to 2,048, so each repeat is the first one, moved to its own start.
  const int64_t run = dst.type == Type::Half ? std::min(count, kRepeatBytes / dst.elementBytes) : count;
  steps.countFrom(dst, 0, run);
  steps.apply("Muls", {1, run}, dst, dst, View::ofBits(stepBits));
  for (int64_t done = run; done < count; done += run) {
    const double start = halfOf(firstBits) + halfOf(stepBits) * static_cast<double>(done);
    steps.apply("Adds", {1, std::min(run, count - done)}, after(dst, done), dst, View::scalar(dst.type, start));
  }
  steps.apply("Adds", {1, run}, dst, dst, View::ofBits(firstBits));
}

void checkTiledBroadcast(const Site *site, Type type, const BroadcastShapes &shapes, const BroadcastOptions &options) {
  requireOption(site, "Broadcast(tiling)", type, onChips(0, kIntegers | kAllReals));
  if (options.constRank != -1)
    abi::aicore_require_range(site, "constRank", options.constRank, shapes.rank, shapes.rank, "");
  checkExtents(site, shapes);
  for (int64_t i = 0; i < shapes.rank; ++i)
    reportRange(site, "an extent of dstShape", shapes.dst[i], shapes.src[i], UINT32_MAX, abi::Outcome::Warning);
  if (options.fixesDstShape) reportReserved(site, "constDstShape");
  if (options.fixesSrcShape) reportReserved(site, "constSrcShape");
  if (options.fixesInnerPad) reportReserved(site, "constSrcInnerPad");
}

int64_t leastBroadcastBytes(const BroadcastShapes &shapes, int64_t elementBytes) {
  return Repetition(shapes, elementBytes).leastBytes;
}

void broadcast(const Site *site, const Tensor &dst, const Tensor &src, const Tensor *buffer,
               const BroadcastShapes &shapes, int64_t axis) {
  const Steps steps(site, src.type, {{0, kReals | kBytes, ~setOf(Type::Int4, Type::Other)}, kShorts | kWords},
                    {{"dst", &dst}, {"src", &src}, temporary(buffer)});
  checkExtents(site, shapes);
  steps.adviseNd(&src);
  const Repetition plan(shapes, dst.elementBytes);
  steps.requireRange("count", plan.dstCount, 0);
  if (plan.dstCount == 0) return;
  const Tensor to = as(dst, unsignedLike(dst.type)), from = as(src, to.type);
  if (axis >= 0) checkAxis(steps, to.type, shapes, axis, plan.srcCount == 1 || plan.dstCount == plan.srcCount);
  const int64_t dstBytes = plan.dstCount * dst.elementBytes, srcBytes = plan.srcCount * dst.elementBytes;
  steps.requireApart(dst, dstBytes, src, srcBytes);
  Scratch scratch(site, buffer, plan.leastBytes, std::max(dstBytes, kLeastBufferBytes));
  // The form with a tiling has no buffer.
  if (axis < 0 && Steps::hasVectorFunctions()) scratch.allowReserved();
  scratch.avoid(dst, dstBytes);
  scratch.avoid(src, srcBytes);
  if (plan.way == Repetition::Way::Across) return repeatAcross(steps, to, from, plan, scratch);
  if (plan.way == Repetition::Way::ByPlaces) return repeatByPlaces(steps, to, from, plan, scratch);
  steps.move(plan.extent, {to, plan.extent.columns}, from);
  scratch.advise();
}

void pad(const Site *site, const Tensor &dst, const Tensor &src, const Tensor *buffer, Rows rows, int64_t left,
         int64_t right, int32_t value) {
  const Steps steps(site, src.type, onBoth(kPaddable), {{"dst", &dst}, {"src", &src}, temporary(buffer)});
  steps.adviseMatrix(src);
  const int64_t width = alignUp(rows.columns, perBlock(src.type));
  steps.requireRows({rows.count, width, rows.used}, src.type);
  const bool isWhole = width == rows.columns;
  if (isWhole) steps.requireRange("the row length", rows.used, 1, width - 1);
  steps.requireMultiple("the size of src", rows.count * rows.columns, perBlock(src.type), abi::Outcome::Error);
  steps.requireRange("leftPad", left, 0, width - rows.columns);
  steps.requireRange("rightPad", right, 0, isWhole ? width - 1 : width - rows.columns - left);
  if (isWhole) steps.adviseRange("rightPad", right, 0, width - rows.used);
  const int64_t kept = isWhole ? std::min(rows.used, width - right) : rows.columns;
  const View to(dst, width), filler = View::scalar(dst.type, value, value);
  if (isWhole) {
    adviseOfUnused(site, buffer, kLeastBufferBytes, {{&dst, rows.count * width}, {&src, rows.count * width}});
    steps.move({rows.count, kept}, to, {src, width});
    const int64_t unit = perBlock(dst.type), whole = alignUp(kept, unit);
    if (whole < width) steps.apply("Duplicate", {rows.count, width - whole}, to.from(0, whole), filler);
    return steps.fillEnd(to.from(0, whole - unit), rows.count, kept - (whole - unit), filler);
  }
  Expression expression;
  const Value index = expression.column(), row = quotient(index, width);
  const Value column = index - row * static_cast<double>(width) - static_cast<double>(left);
  const Value nearest = clamp(column, 0, static_cast<double>(kept - 1));
  Value isPadding = below(0, abs(column - nearest));
  if (dst.elementBytes == 2) isPadding = isPadding.as(Type::Int32).to(Type::Int16);
  const Value element = expression.lookUp(src, rows.count * kept, row * static_cast<double>(kept) + nearest);
  Scratch scratch = laneScratch(site, buffer, bytesIn(src.type, rows.count * kept));
  expression.run(steps, where(isPadding.as(dst.type), value, element), dst, {1, rows.count * width}, scratch);
}

void unpad(const Site *site, const Tensor &dst, const Tensor &src, const Tensor *buffer, Extent extent, int64_t left,
           int64_t right) {
  const Steps steps(site, src.type, onBoth(kPaddable), {{"dst", &dst}, {"src", &src}, temporary(buffer)});
  steps.adviseMatrix(src);
  steps.requireRows({extent.rows, extent.columns, extent.columns}, src.type);
  steps.requireRange("leftPad", left, 0, perBlock(src.type) - 1);
  steps.requireRange("rightPad", right, 1, perBlock(src.type) - 1);
  steps.pack(dst, {src, extent.columns}, {extent.rows, extent.columns - right}, 7);
  adviseOfUnused(site, buffer, kLeastBufferBytes,
                 {{&dst, extent.rows * (extent.columns - right)}, {&src, extent.rows * extent.columns}});
}

void choose(const Site *site, const Choice &call, const Argument &whereSet, const Argument &whereZero, bool isWhere) {
  const Steps steps(site, call.dst.type,
                    isWhere ? onChips(0, kIntegers | kAllReals | setOf(Type::Bool)) : onBoth(kReals),
                    {{"dst", &call.dst},
                     {"mask", &call.mask},
                     {"src0", whereSet.tensor},
                     {"src1", whereZero.tensor},
                     temporary(call.buffer)});
  const auto [rows, columns] = call.extent;
  if (isWhere) steps.requireRange("count", columns, 0);
  else steps.requireRows({rows, columns, columns}, call.dst.type);
  steps.requireRange("maskLastAxis", call.maskColumns, columns);
  steps.requireType(call.mask.type, setOf(Type::Bool) | (isWhere ? 0 : kBytes | kShorts | kWords));
  if (columns == 0) return;
  for (const Tensor *src : {whereSet.tensor, whereZero.tensor}) {
    if (src == nullptr) continue;
    steps.requireType(src->type, setOf(call.dst.type));
    if (!isWhere) steps.adviseRange("the size of src", Count().of(*src), rows * columns, rows * columns);
  }
  if (whereSet.isConverted || whereZero.isConverted) reportForeignType(site);
  if (isWhere) {
    steps.forbidInPlace({{&call.dst, columns}},
                        {{whereSet.tensor, columns}, {whereZero.tensor, columns}, {&call.mask, columns}});
  } else {
    steps.requireMultiple("maskLastAxis", call.maskColumns, std::max<int64_t>(16, perBlock(call.mask.type)),
                          abi::Outcome::Error);
    steps.adviseRange("the size of mask", Count().of(call.mask), rows * call.maskColumns, rows * call.maskColumns);
  }
  const Tensor dst = as(call.dst, call.dst.type == Type::Bool ? Type::UInt8 : call.dst.type);
  selectByElements(steps, {dst, call.mask, call.buffer, call.extent, call.maskColumns}, viewOf(whereSet, dst, columns),
                   viewOf(whereZero, dst, columns), !isWhere);
}

void dropOut(const Site *site, const Choice &call, const Tensor &src, float keptShare, int64_t mode) {
  const Steps steps(site, src.type, onChips(kReals, kAllReals),
                    {{"dst", &call.dst}, {"src", &src}, {"mask", &call.mask}, temporary(call.buffer)});
  const auto [rows, columns] = call.extent;
  steps.adviseNd(&src);
  steps.requireRange("dropOutMode", mode, 0, 4);
  steps.requireRange("firstAxis", rows, 1);
  steps.requireRange("srcLastAxis", columns, 1);
  steps.requireRange("maskLastAxis", call.maskColumns, 1);
  if (!(keptShare > 0 && keptShare < 1)) {
    abi::failWith(site, abi::Fault::ParameterRange, "keepProb of {} must be above 0 and below 1", {site->api}, "",
                  keptShare == 1 ? abi::Outcome::Warning : abi::Outcome::Error);
  }
  const bool isBits = mode == 0 ? call.maskColumns < columns : mode >= 3, isDense = mode == 2 || mode == 3;
  const int64_t needed = isBits ? ceilDiv(columns, 8) : columns;
  if (!isDense) steps.requireRange("maskLastAxis", call.maskColumns, needed);
  // A dense mask may be padded at its end only.
  if (isDense && rows > 1 && (!isBits || columns % 8 == 0))
    steps.adviseRange("maskLastAxis", call.maskColumns, needed, needed);
  if (!isDense && call.maskColumns > needed) {
    steps.requireMultiple("srcLastAxis", columns, perBlock(src.type));
    steps.requireMultiple("the number of valid bytes in a row of the mask", needed, 2, abi::Outcome::Error);
  }
  const Choice choice{call.dst, call.mask, call.buffer, isDense ? Extent{1, rows * columns} : call.extent,
                      isDense ? rows * needed : call.maskColumns};
  const View from(src, columns), zero = View::ofBits(0);
  if (isBits)
    adviseOfUnused(site, call.buffer, kLeastChoiceBytes, {{&call.dst, rows * columns}, {&src, rows * columns}});
  else selectByElements(steps, choice, from, zero);
  const Extent extent = joined(choice, 8);
  for (int64_t row = 0; isBits && row < extent.rows; ++row)
    selectByBits(steps, after(call.dst, row * columns), after(call.mask, row * call.maskColumns), from.from(row), zero,
                 extent.columns);
  steps.apply("Muls", {1, rows * columns}, call.dst, call.dst, View::scalar(src.type, 1.0 / keptShare));
}

} // namespace aicore::sdk::library

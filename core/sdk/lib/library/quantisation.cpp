// Scaling to 8 bits and back.
#include <cmath>

#include "expression.h"

namespace aicore::sdk::library {
namespace {

constexpr uint32_t kSmallReals = setOf(Type::Fp8E4M3, Type::Fp8E5M2, Type::HiFloat8);

constexpr abi::Domain kOfScales{.lowest = -65504, .highest = 65504, .operand = "scaleTensor"};

/// The shape of scales or offsets, as stated or from their ShapeInfo.
Extent extentOf(const Site *site, const Tensor &tensor, Extent stated) {
  const Rows rows = rowsOf(site, tensor, {stated.rows, stated.columns}, {});
  return {rows.count, rows.columns};
}

/// A config that is filled in takes the place of the arguments. Any other changes nothing, so it is only warned of.
QuantisedCounts withConfig(const Steps &steps, QuantisedCounts counts, std::initializer_list<Argument> arguments,
                           const Tensor *buffer) {
  const Tensor *src = arguments.begin()[0].tensor, *scale = arguments.begin()[1].tensor,
               *offset = arguments.begin()[2].tensor;
  const auto [all, scales, offsets, bufferBytes] = counts.config;
  const bool isFilled = all != 0 && bufferBytes != 0 && (scales != 0 || counts.scales.value == Count::kAll);
  const abi::Outcome outcome = isFilled ? abi::Outcome::Stop : abi::Outcome::Warning;
  reportRange(steps.site, "config.calcCount", all, 0, Count().of(*src), outcome);
  if (buffer != nullptr)
    reportRange(steps.site, "workLocalSize", bufferBytes, 0, std::max<int64_t>(buffer->bytes, 0), outcome);
  if (scale != nullptr && scales != 0) {
    reportRange(steps.site, "config.scaleCount", scales, 0, Count().of(*scale), outcome);
    steps.requireMultiple("config.scaleCount", scales, 32, outcome);
    steps.requireMultiple("config.calcCount", all, scales, outcome);
  }
  if (offset != nullptr) reportRange(steps.site, "config.offsetCount", offsets, scales, scales, outcome);
  if (isFilled) counts.all = all;
  if (isFilled && scales != 0) counts.scales = scales, counts.offsets = offsets;
  return counts;
}

} // namespace

void quantise(const Site *site, const Tensor &dst, std::initializer_list<Argument> arguments, const Tensor *buffer,
              const QuantisedCounts &given) {
  const Argument &src = arguments.begin()[0], &scale = arguments.begin()[1], &offset = arguments.begin()[2];
  const Steps steps(
      site, src.type, onChips(kReals, given.namesSource ? kReals : kAllReals),
      {{"dst", &dst}, {"src", src.tensor}, {"scale", scale.tensor}, {"offset", offset.tensor}, temporary(buffer)});
  const abi::TypesByChip results = onChips(setOf(Type::Int8), setOf(Type::Int8) | kSmallReals);
  abi::aicore_require_type(site, dst.type, &results);
  if (given.takesAnyType) requireOption(site, "AscendQuant<dstT,srcT>", Offered::WithRegisters);
  const QuantisedCounts counts = withConfig(steps, given, arguments, buffer);
  const int64_t count = counts.all.of(*src.tensor),
                width = scale.tensor != nullptr ? counts.scales.of(*scale.tensor) : count;
  steps.requireRange("calCount", count, 0);
  if (count == 0) return;
  if (scale.tensor == nullptr && std::abs(scale.real) > kOfScales.highest) {
    abi::failWith(site, abi::Fault::ParameterRange, "the scale of {} is beyond the range of half", {site->api}, "",
                  abi::Outcome::Error);
  }
  if (scale.tensor != nullptr) {
    steps.requireRange("scaleCount", width, 1, std::min(Count().of(*scale.tensor), Count().of(dst)));
    if (offset.tensor != nullptr) {
      steps.requireRange("offsetCount", counts.offsets.of(*offset.tensor), width, width);
      steps.adviseRange("offsetCount", width, 0, Count().of(*offset.tensor));
    }
    abi::aicore_require_values(site, scale.tensor, width, &kOfScales);
    steps.requireMultiple("scaleCount", width, 32);
  }
  // The page's own examples break this rule.
  steps.requireMultiple("calCount", count, scale.tensor != nullptr ? width : perBlock(dst.type), abi::Outcome::Warning);
  // The manual's steps round everything to half first.
  const Type work = dst.type == Type::Int8 && src.type != Type::BFloat16 ? Type::Half : Type::Float;
  const auto scaleRows = [&](int64_t first, Extent extent) {
    Expression expression;
    Value result = expression.input(View(*src.tensor, width).from(first)).to(work);
    result = result * expression.input(scale).to(work);
    result = result + expression.input(offset).to(work);
    // Rounding to half first would round twice.
    if (dst.type == Type::Int8 && work == Type::Float) result = rounded(result, RoundMode::CAST_RINT);
    Scratch scratch(site, buffer, kLeastBufferBytes);
    expression.run(steps, result, View(dst, width).from(first), extent, scratch);
  };
  scaleRows(0, {count / width, width});
  if (count % width != 0) scaleRows(count / width, {1, count % width});
}

void dequantise(const Site *site, const Tensor &dst, const Tensor &src, const Argument &scale, const Tensor *buffer,
                Extent extent, int64_t used, bool foldsOneRow) {
  const Steps steps(site, dst.type, onBoth(scale.tensor != nullptr ? kAllReals : setOf(Type::Float, Type::BFloat16)),
                    {{"dst", &dst}, {"src", &src}, {"deqScale", scale.tensor}, temporary(buffer)});
  steps.forbidInPlace({{&dst, 1}}, {{&src, 1}, {scale.tensor, 1}});
  const abi::TypesByChip scales =
      onBoth(dst.type == Type::Half ? setOf(Type::UInt64) : setOf(Type::Float, Type::BFloat16));
  abi::aicore_require_type(site, scale.type, &scales);
  steps.adviseMatrix(src);
  steps.requireRows({extent.rows, extent.columns, used}, src.type);
  if (scale.tensor != nullptr) steps.requireRange("calCount", used, 1, Count().of(*scale.tensor));
  if (foldsOneRow && extent.rows == 1 && used % perBlock(dst.type) == 0 && extent.columns % used == 0)
    extent = {extent.columns / used, used};
  Expression expression;
  const Value x = expression.input(View(src, extent.columns)).to(Type::Float);
  // The low half of a 64-bit scale is a float.
  const Value factor = scale.type == Type::UInt64 && scale.tensor != nullptr
                           ? expression.lookUp(as(*scale.tensor, Type::Float), 2 * used, expression.column() * 2)
                           : expression.input(scale).to(Type::Float);
  Scratch scratch = laneScratch(site, buffer, bytesIn(src.type, extent.rows * extent.columns));
  expression.run(steps, x * factor, {dst, alignUp(extent.columns, perBlock(dst.type))}, {extent.rows, used}, scratch);
}

void antiQuantise(const Site *site, const AntiQuantisation &call) {
  const Type from = call.src.type;
  const Steps steps(
      site, from,
      onChips(setOf(Type::Int8, Steps::hasProposals() ? Type::Int8 : Type::Int4), setOf(Type::Int8) | kSmallReals),
      {{"dst", &call.dst},
       {"src", &call.src},
       {"scale", call.scale.tensor},
       {"offset", call.offset.tensor},
       temporary(call.buffer)});
  const abi::TypesByChip results = onBoth(setOf(Type::Half, Type::BFloat16));
  abi::aicore_require_type(site, call.dst.type, &results);
  steps.forbidInPlace({{&call.dst, 1}}, {{&call.src, 1}, {call.scale.tensor, 1}, {call.offset.tensor, 1}});
  const int64_t count = call.src.bytes * 8 / bitsOf(from);
  steps.requireRange("k", call.k, 1);
  steps.requireRange("the size of src", count, 0);
  if (call.isTransposed) steps.requireMultiple("k", call.k, perBlock(from), abi::Outcome::Error);
  steps.requireMultiple("the size of src", count, perBlock(from), abi::Outcome::Warning);
  const bool byChannel = call.scale.tensor != nullptr, byRows = byChannel && !call.isTransposed;
  const Extent scales = byChannel ? extentOf(site, *call.scale.tensor, call.scales) : Extent{1, 1};
  if (byChannel) {
    steps.requireMultiple("the size of src", count, call.k);
    steps.requireRange("scaleHeight", scales.rows, byRows ? 1 : count / call.k, byRows ? call.k : count / call.k);
    steps.requireRange("scaleWidth", scales.columns, byRows ? count / call.k : 1, byRows ? count / call.k : call.k);
    steps.requireMultiple("k", call.k, byRows ? scales.rows : scales.columns);
  }
  if (const Extent offsets =
          call.offset.tensor != nullptr ? extentOf(site, *call.offset.tensor, call.offsets) : Extent{};
      offsets.rows != 0) {
    reportRange(site, "offsetHeight", offsets.rows, scales.rows, scales.rows, abi::Outcome::Error);
    reportRange(site, "offsetWidth", offsets.columns, scales.columns, scales.columns, abi::Outcome::Error);
  }
  const Type work = call.dst.type == Type::Half ? Type::Half : Type::Float;
  // Untransposed, each group of rows shares one row of scales. Transposed, each run of elements shares one scale.
  const Extent extent = byRows ? Extent{call.k / scales.rows, scales.columns} : Extent{1, count};
  for (int64_t group = 0; group < (byRows ? scales.rows : 1); ++group) {
    Expression expression;
    const Value place = byChannel && !byRows ? quotient(expression.column(), call.k / scales.columns) : Value();
    const auto parameter = [&](const Argument &argument) {
      if (argument.tensor == nullptr) return expression.input(argument).to(work);
      if (byRows) return expression.input(after(*argument.tensor, group * extent.columns)).to(work);
      return expression.lookUp(*argument.tensor, scales.rows * scales.columns, place).to(work);
    };
    const int64_t first = group * extent.rows;
    Value result = expression.input(View(call.src, extent.columns).from(first)).to(work);
    result = result + parameter(call.offset);
    result = result * parameter(call.scale);
    Scratch scratch(site, call.buffer, kLeastBufferBytes);
    expression.run(steps, result, View(call.dst, extent.columns).from(first), extent, scratch);
  }
}

} // namespace aicore::sdk::library

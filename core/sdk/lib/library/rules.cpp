// The checks of a call's options and parameters against its page of the manual.
#include "aicore/cube_abi.h"
#include "steps.h"

namespace aicore::sdk::library {

void requireOption(const Site *site, const char *name, Type type, const abi::TypesByChip &types) {
  const Site option = renamed(site, name);
  abi::aicore_require_type(&option, type, &types);
}

void requireOption(const Site *site, const char *name, Offered offered) {
  requireOption(site, name, Type::Float, onChips(offered == Offered::WithRegisters ? 0 : kFloat, kFloat));
}

void reportReserved(const Site *site, const char *name) {
  abi::failWith(site, abi::Fault::ParameterRange, "{} of {} is reserved here, and should keep its default",
                {name, site->api}, "", abi::Outcome::Warning);
}

void reportForeignType(const Site *site) {
  abi::failWith(site, abi::Fault::WrongType, "{} is given a data type that its function does not take", {site->api}, "",
                abi::Outcome::Warning);
}

void requireReusable(const Site *site, bool reusesSource, Type type) {
  if (reusesSource) requireOption(site, "isReuseSource", type, onBoth(kFloat));
}

void requireBasicBlock(const Site *site, int64_t rows, int64_t columns, int64_t leastColumns) {
  if (isBasicBlock(rows, columns, leastColumns)) return;
  abi::failWith(site, abi::Fault::ParameterRange,
                "isBasicBlock of {} needs a multiple of 8 rows whose length is a multiple of 64 from {} to 1984, but "
                "gets {} rows of {}",
                {site->api, leastColumns, rows, columns}, "", abi::Outcome::Error);
}

void reportRange(const Site *site, const char *name, int64_t value, int64_t lowest, int64_t highest,
                 abi::Outcome outcome) {
  if (value >= lowest && value <= highest) return;
  if (lowest == highest)
    return abi::failWith(site, abi::Fault::ParameterRange, "{} of {} is {}, but must be {}",
                         {name, site->api, value, lowest}, "", outcome);
  abi::failWith(site, abi::Fault::ParameterRange, "{} of {} is {}, but must be {} to {}",
                {name, site->api, value, lowest, highest}, "", outcome);
}

void reportMultiple(const Site *site, const char *name, int64_t value, int64_t unit, abi::Outcome outcome) {
  if (value % unit == 0) return;
  abi::failWith(site, abi::Fault::ParameterRange, "{} of {} is {}, which is not a multiple of {}",
                {name, site->api, value, unit}, "", outcome);
}

Rows rowsOf(const Site *site, const Tensor &src, Rows stated, Rows tiled) {
  if (stated.count != 0 || stated.columns != 0)
    return {stated.count, stated.columns, stated.used != 0 ? stated.used : stated.columns};
  if (src.shape == 0) return tiled;
  abi::Shape shape;
  abi::aicore_shape_load(site, src.shape, &shape);
  const int last = std::min<int>(shape.shapeDim, abi::Shape::kMostDimensions) - 1,
            originalLast = std::min<int>(shape.originalShapeDim, abi::Shape::kMostDimensions) - 1;
  if (last < 0) return tiled;
  Rows rows{1, shape.shape[last], originalLast >= 0 ? shape.originalShape[originalLast] : shape.shape[last]};
  for (int i = 0; i < last; ++i) rows.count = std::min(rows.count * shape.shape[i], int64_t{INT32_MAX});
  return rows;
}

void Steps::adviseRange(const char *name, int64_t value, int64_t lowest, int64_t highest) const {
  reportRange(site, name, value, lowest, highest, abi::Outcome::Warning);
}

void Steps::adviseWholeBlocks(const char *name, const Tensor &tensor, int64_t count) const {
  adviseRange(name, Count().of(tensor), alignUp(count, perBlock(tensor.type)));
}

void Steps::adviseNd(const Tensor *tensor) const {
  if (tensor == nullptr || tensor->shape == 0) return;
  abi::Shape shape;
  abi::aicore_shape_load(site, tensor->shape, &shape);
  if (shape.format == 0) return;
  abi::failWith(site, abi::Fault::ParameterRange, "{} takes only the ND format, but a source's ShapeInfo has another",
                {site->api}, "", abi::Outcome::Warning);
}

void Steps::adviseMatrix(const Tensor &tensor) const {
  if (tensor.shape == 0) return;
  abi::Shape shape;
  abi::aicore_shape_load(site, tensor.shape, &shape);
  adviseRange("the rank of the source's ShapeInfo", shape.shapeDim, 0, 2);
}

void Steps::adviseZeroPadding(const Tensor &matrix, Rows rows) const {
  if (rows.used == rows.columns) return;
  const abi::Domain zero{0, 0, 0, rows.columns, rows.columns - rows.used, "the padding"};
  const Tensor padding = after(matrix, rows.used);
  abi::aicore_require_values(site, &padding, rows.count * rows.columns - rows.used, &zero);
}

void Steps::requireType(Type type, uint32_t types) const { abi::aicore_require_among(site, type, types); }

void Steps::requireAligned(const char *name, const Tensor &tensor, abi::Outcome outcome) const {
  if (isAligned(tensor)) return;
  abi::failWith(site, abi::Fault::Misaligned, "{} of {} starts at byte {} of {}, which is not a multiple of {}",
                {name, site->api, tensor.offset, "UB", kBlockBytes}, "", outcome);
}

void Steps::requireRange(const char *name, int64_t value, int64_t lowest, int64_t highest) const {
  abi::aicore_require_range(site, name, value, lowest, highest, "");
}

void Steps::requireMultiple(const char *name, int64_t value, int64_t unit, abi::Outcome outcome) const {
  reportMultiple(site, name, value, unit, outcome);
}

void Steps::requireRows(Rows rows, Type type) const {
  requireRange("the number of rows", rows.count, 1);
  requireRange("the padded row length", rows.columns, 1);
  requireMultiple("the padded row length", rows.columns, perBlock(type));
  requireRange("the row length", rows.used, 1, rows.columns);
}

void Steps::forbidInPlace(const Tensor &dst, const Tensor &src, int64_t dstCount, int64_t srcCount) const {
  if (overlaps(dst, bytesIn(dst.type, dstCount), src, bytesIn(src.type, srcCount))) abi::reportInPlace(site);
}

void Steps::forbidInPlace(std::initializer_list<Elements> results, std::initializer_list<Elements> sources) const {
  for (const auto &[dst, dstCount] : results) {
    for (const auto &[src, srcCount] : sources) {
      if (dst != nullptr && src != nullptr && dstCount > 0 && srcCount > 0)
        forbidInPlace(*dst, *src, dstCount, srcCount);
    }
  }
}

void Steps::requireApart(const Tensor &dst, int64_t dstBytes, const Tensor &src, int64_t srcBytes) const {
  if (overlaps(dst, dstBytes, src, srcBytes))
    abi::failWith(site, abi::Fault::OperandOverlap, "the destination of {} overlaps a source", {site->api},
                  "Use another destination.");
}

} // namespace aicore::sdk::library

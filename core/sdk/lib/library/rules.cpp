// The checks of a call's options and parameters against its page of the manual.
#include "steps.h"

namespace aicore::sdk::library {

void requireOption(const Site *site, const char *name, Type type, const abi::TypesByChip &types) {
  const Site option = renamed(site, name);
  abi::aicore_require_type(&option, type, &types);
}

void requireOption(const Site *site, const char *name, Offered offered) {
  requireOption(site, name, Type::Float, onChips(offered == Offered::WithRegisters ? 0 : kFloat, kFloat));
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

void Steps::adviseRange(const char *name, int64_t value, int64_t lowest, int64_t highest) const {
  reportRange(site, name, value, lowest, highest, abi::Outcome::Warning);
}

void Steps::requireType(Type type, uint32_t types) const {
  const abi::TypesByChip everywhere = onBoth(types);
  abi::aicore_require_type(site, type, &everywhere);
}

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

void Steps::requireApart(const Tensor &dst, int64_t dstBytes, const Tensor &src, int64_t srcBytes) const {
  if (overlaps(dst, dstBytes, src, srcBytes))
    abi::failWith(site, abi::Fault::OperandOverlap, "the destination of {} overlaps a source", {site->api},
                  "Use another destination.");
}

} // namespace aicore::sdk::library

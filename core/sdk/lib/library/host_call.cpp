#include "aicore/library/host_call.h"

#include <array>
#include <bit>

#include "aicore/library/generators.h"
#include "transpose.h"

namespace aicore::sdk::library {

uint32_t sizesByChip(uint32_t usual, uint32_t withRegisters) {
  return Steps::hasVectorFunctions() ? withRegisters : usual;
}

bool isSortable(ge::DataType type) {
  using enum ge::DataType;
  constexpr std::array kTypes{DT_FLOAT16, DT_BF16,  DT_FLOAT,  DT_INT8,  DT_UINT8, DT_INT16,
                              DT_UINT16,  DT_INT32, DT_UINT32, DT_INT64, DT_UINT64};
  return std::ranges::count(kTypes, type) != 0;
}

const HostCall &HostCall::range(const char *name, int64_t value, int64_t lowest, int64_t highest) const {
  reportRange(&site, name, value, lowest, highest, abi::Outcome::Warning);
  return *this;
}

const HostCall &HostCall::multiple(const char *name, int64_t value, int64_t unit) const {
  if (unit > 0) reportMultiple(&site, name, value, unit, abi::Outcome::Warning);
  return *this;
}

const HostCall &HostCall::typeSize(int64_t bytes, uint32_t sizes) const {
  if (!std::has_single_bit(static_cast<uint64_t>(bytes)) || (bytes & sizes) == 0) {
    abi::failWith(&site, abi::Fault::ParameterRange, "{} is given a type of {} bytes, which its function does not take",
                  {site.api, bytes}, "", abi::Outcome::Warning);
  }
  return *this;
}

const HostCall &HostCall::extents(const ge::Shape &shape) const {
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) range("each extent", shape.GetDim(axis), 0);
  return *this;
}

const HostCall &HostCall::data(const ge::Shape &shape, int64_t bytes, uint32_t sizes) const {
  return extents(shape).typeSize(bytes, sizes);
}

const HostCall &HostCall::rank(const ge::Shape &shape, int64_t lowest, int64_t highest) const {
  return range("the rank", static_cast<int64_t>(shape.GetDimNum()), lowest, highest);
}

const HostCall &HostCall::type(ge::DataType type, std::initializer_list<ge::DataType> types,
                               std::initializer_list<ge::DataType> withRegisters) const {
  const bool isListed = std::ranges::count(types, type) != 0 ||
                        (Steps::hasVectorFunctions() && std::ranges::count(withRegisters, type) != 0);
  if (!isListed || (type == ge::DT_BF16 && !abi::aicore_chip_has(abi::Feature::BFloat16Library)))
    reportForeignType(&site);
  return *this;
}

const HostCall &HostCall::reserved(const char *name, bool isSet) const {
  if (isSet) reportReserved(&site, name);
  return *this;
}

const HostCall &HostCall::reuse(bool reusesSource, int64_t bytes, Reuse rule) const {
  return reserved("isReuseSource", reusesSource && (rule == Reuse::Reserved || (rule == Reuse::OfFloat && bytes != 4)));
}

const HostCall &HostCall::basicBlock(bool isWanted, int64_t rows, int64_t columns, int64_t bytes) const {
  return fixed("isBasicBlock", isWanted && !isBasicBlock(rows, columns, bytes == 2 ? 128 : 64) ? 1 : 0, 0);
}

const HostCall &HostCall::reduces(const ge::Shape &shape, int64_t pattern, bool isPadded,
                                  bool registersTakeUnpadded) const {
  extents(shape).rank(shape, 2).range("pattern", pattern, 0, static_cast<int64_t>(AscendC::ReducePattern::RA));
  return registersTakeUnpadded && Steps::hasVectorFunctions() ? *this : fixed("isSrcInnerPad", isPadded ? 1 : 0, 1);
}

const HostCall &HostCall::sorts(const ge::Shape &shape, ge::DataType values, ge::DataType indices,
                                const AscendC::SortConfig &config) const {
  using enum ge::DataType;
  extents(shape).fixed("hasSrcIndex without hasDstIndex", config.hasSrcIndex && !config.hasDstIndex ? 1 : 0, 0);
  const bool merges = config.type == AscendC::SortType::MERGE_SORT;
  if (merges) type(values, {DT_FLOAT16, DT_FLOAT});
  else if (!isSortable(values)) reportForeignType(&site);
  if (!config.hasDstIndex) return *this;
  return merges || !config.hasSrcIndex ? type(indices, {DT_UINT32})
                                       : type(indices, {DT_UINT32, DT_INT32, DT_UINT64, DT_INT64});
}

const HostCall &HostCall::antiQuantises(const ge::Shape &shape, const ge::Shape &scales, ge::DataType from,
                                        ge::DataType to) const {
  using enum ge::DataType;
  const bool takesNibbles = !Steps::hasVectorFunctions() && !Steps::hasProposals();
  type(from, {DT_INT8, takesNibbles ? DT_INT4 : DT_INT8},
       {DT_HIFLOAT8, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT4_E1M2});
  return extents(shape).extents(scales).type(to, {DT_FLOAT16, DT_BF16}, {DT_FLOAT});
}

const HostCall &HostCall::broadcasts(const ge::Shape &src, const ge::Shape &dst) const {
  rank(src, 1, Steps::hasVectorFunctions() ? 9 : 2).rank(dst, static_cast<int64_t>(src.GetDimNum()));
  for (size_t axis = 0; axis < std::min(src.GetDimNum(), dst.GetDimNum()); ++axis) {
    if (src.GetDim(axis) != 1) fixed("an extent of dstShape", dst.GetDim(axis), src.GetDim(axis));
  }
  return *this;
}

const HostCall &HostCall::transposes(const ge::Shape &shape, int64_t bytes, int64_t transposeType) const {
  checkTransposed(&site, "transposeTypeIn", transposeType, static_cast<int64_t>(shape.GetDimNum()),
                  {shape.GetDim(0), shape.GetDim(1)}, abi::Outcome::Error);
  const uint32_t types = transposedTypes(transposeType);
  return data(shape, bytes, (isIn(Type::UInt8, types) ? 1 : 0) | (isIn(Type::Float, types) ? kRealSizes : 0));
}

const HostCall &HostCall::raises(bool ofIntegers, int64_t bytes) const {
  return typeSize(bytes, ofIntegers ? sizesByChip(4, kNarrowSizes) : kRealSizes);
}

const HostCall &HostCall::pads(const ge::Shape &shape, const ge::Shape &original) const {
  rank(shape, 2).rank(original, 2);
  if (shape.GetDimNum() != 2 || original.GetDimNum() != 2) return *this;
  return range("oriSrcShape[0]", original.GetDim(0), 1, shape.GetDim(0))
      .range("oriSrcShape[1]", original.GetDim(1), 1, shape.GetDim(1));
}

const HostCall &HostCall::selects(const ge::Shape &src0, const ge::Shape &src1, const ge::Shape &mask,
                                  int64_t maskBytes) const {
  const int64_t first = src0.GetShapeSize(), second = src1.GetShapeSize();
  if (first < 0 || second < 0) return extents(first < 0 ? src0 : src1);
  fixed("the size of the scalar's shape", std::min(first, second), 1).typeSize(maskBytes, kNarrowSizes);
  return mask.GetShapeSize() < 0 ? *this : range("the size of mask", mask.GetShapeSize(), std::max(first, second));
}

bool HostCall::changesFormat(const ge::Shape &src, const ge::Shape &dst, ge::DataType type,
                             const AscendC::TransDataConfig &config) const {
  using enum ge::DataType;
  // The helper's page leaves out this one, which the function takes.
  if (type == DT_BF16) reportForeignType(&site);
  const auto from = src.GetDims(), to = dst.GetDims();
  return std::ranges::count(std::array{DT_FLOAT16, DT_BF16, DT_FLOAT, DT_INT16, DT_UINT16}, type) != 0 &&
         isOffered(config) && src.GetShapeSize() > 0 && dst.GetShapeSize() > 0 &&
         checkImages(&site, {imageFormatOf(config.srcFormat), from}, {imageFormatOf(config.dstFormat), to});
}

} // namespace aicore::sdk::library

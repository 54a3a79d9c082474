#include "aicore/library/host_call.h"

#include <bit>

#include "steps.h"

namespace aicore::sdk::library {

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

const HostCall &HostCall::data(const ge::Shape &shape, int64_t bytes, uint32_t sizes) const {
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) range("each extent", shape.GetDim(axis), 0);
  return typeSize(bytes, sizes);
}

const HostCall &HostCall::rank(const ge::Shape &shape, int64_t lowest, int64_t highest) const {
  return range("the rank", static_cast<int64_t>(shape.GetDimNum()), lowest, highest);
}

const HostCall &HostCall::type(ge::DataType type, std::initializer_list<ge::DataType> types) const {
  if (std::ranges::count(types, type) == 0) {
    abi::failWith(&site, abi::Fault::WrongType, "{} is given a data type that its function does not take", {site.api},
                  "", abi::Outcome::Warning);
  }
  return *this;
}

const HostCall &HostCall::broadcasts(const ge::Shape &src, const ge::Shape &dst) const {
  rank(src, 1, Steps::hasVectorFunctions() ? 9 : 2).rank(dst, static_cast<int64_t>(src.GetDimNum()));
  for (size_t axis = 0; axis < std::min(src.GetDimNum(), dst.GetDimNum()); ++axis) {
    if (src.GetDim(axis) != 1) fixed("an extent of dstShape", dst.GetDim(axis), src.GetDim(axis));
  }
  return *this;
}

const HostCall &HostCall::transposes(const ge::Shape &shape, int64_t transposeType) const {
  const bool isNewer = transposeType >= 13 && Steps::hasVectorFunctions();
  reportRange(&site, "transposeTypeIn", transposeType, isNewer ? 13 : 1, isNewer ? 16 : 7, abi::Outcome::Error);
  reportRange(&site, "the rank", static_cast<int64_t>(shape.GetDimNum()), leastAxesOf(transposeType),
              mostAxesOf(transposeType), abi::Outcome::Error);
  return *this;
}

} // namespace aicore::sdk::library

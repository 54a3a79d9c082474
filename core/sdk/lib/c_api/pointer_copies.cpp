// What the pages of the C API's copies between GM and UB ask for, beyond what their twins do.
#include <algorithm>
#include <vector>

#include "aicore/c_api/copies.h"
#include "checks.h"

namespace aicore::pointers {
namespace {

void wantListed(Site site, CacheMode cache, bool loads) {
  if (cache.number >= 0 && cache.number != 3 && cache.number <= (loads ? 6 : 4)) return;
  abi::failWith(site, abi::Fault::ParameterRange, "l2_cache_mode of {} is {}, which is none of its modes",
                {site->api, cache.number}, "", abi::Outcome::Warning);
}

} // namespace

void copyBlocks(Site site, MoveRequest request, int64_t bytes) {
  if (!takesNewerForms()) return request.blocks(bytes);
  copyBytes(site, request, bytes);
}

void copyBytes(Site site, MoveRequest request, int64_t bytes) {
  request.exactly(bytes);
  if (bytes % kBlockBytes == 0 || !takesNewerForms()) return;
  abi::failWith(
      site, abi::Fault::Misaligned, "the size of {} is {} bytes, which is not a multiple of 32", {site->api, bytes},
      "For any other size, use the form with bursts of the function whose name ends in _align.", abi::Outcome::Warning);
}

void copyBursts(Site site, MoveRequest request, const abi::Bursts &bursts) {
  if (!takesNewerForms()) return request.bursts(bursts);
  constexpr const char *kHelp = "The parameter has 16 bits. Those of the function whose name ends in _align are wider.";
  requireRange(site, "len_burst", bursts.length, 0, UINT16_MAX, kHelp);
  requireRange(site, "src_stride", bursts.srcGap, 0, UINT16_MAX, kHelp);
  requireRange(site, "dst_stride", bursts.dstGap, 0, UINT16_MAX, kHelp);
  request.strided(bursts.count, bursts.length, bursts.dstGap, bursts.srcGap);
}

void warnOfUnit(Site site, const char *parameter, int64_t unitBytes) {
  abi::failWith(site, abi::Fault::ParameterRange,
                "the page of {} counts {} in 32 bytes, but that of the same instruction in C++ counts it in {}",
                {site->api, parameter, unitBytes}, "The model follows the C++ page. Check this call on the chip.",
                abi::Outcome::Warning);
}

MoveRequest unalignedCopy(Site site, Pointer dst, Memory to, Pointer src, Memory from, CacheMode cache) {
  wantListed(site, cache, from == Memory::GM);
  const Types further = takesNewerForms() ? kFp8 | kHiFloat8 : to == Memory::GM ? kLongs | kOf<double> : 0;
  requireType(site, dst.type, kNumbers | further);
  if (src.type != dst.type) failMixedTypes(site);
  return {site, dst, to, src, from, cache.bypassesL2};
}

void setDimension(Site site, int index, int64_t dstStride, int64_t srcStride) {
  constexpr const char *kHelp = "It counts elements.";
  requireRange(site, "dst_stride", dstStride, 0, (1 << 20) - 1, kHelp);
  requireRange(site, "src_stride", srcStride, 0, (int64_t{1} << 40) - 1, kHelp);
  abi::Dimension &dimension = registersOf(site).dimensions[index];
  dimension.dstStride = dstStride, dimension.srcStride = srcStride;
}

void copyDimensions(Site site, Pointer dst, Pointer src, const int64_t (&sizes)[5], int64_t left, int64_t right,
                    bool padsWithConstant, CacheMode cache) {
  wantListed(site, cache, true);
  requireType(site, dst.type, kNumbers | kFp4 | kFp8 | kExponent);
  if (src.type != dst.type) failMixedTypes(site);
  // The small floats move as the bytes that their padding is given in.
  if (dst.type > abi::Type::Float) dst.type = src.type = abi::Type::Int8;
  CoreRegisters &registers = registersOf(site);
  registers.dimensions[0].left = left, registers.dimensions[0].right = right;
  const auto isPadded = [](const abi::Dimension &each) { return each.left != 0 || each.right != 0; };
  // The strides of an unused dimension would hide that the others rise.
  std::vector<abi::Dimension> used;
  for (int i = 0; i < 5; ++i) {
    abi::Dimension &dimension = registers.dimensions[i];
    dimension.size = sizes[i];
    if (sizes[i] != 1 || isPadded(dimension) || (i == 4 && used.empty())) used.push_back(dimension);
  }
  const bool isUnset = registers.dimensionPaddingType == abi::Type::Other;
  if (padsWithConstant && registers.dimensionPaddingType != dst.type &&
      (!isUnset || std::ranges::any_of(used, isPadded))) {
    warn(site, isUnset ? abi::Fault::ParameterRange : abi::Fault::WrongType,
         isUnset ? "{} pads with a constant, but asc_set_ndim_pad_value has not set one"
                 : "the padding of {} was set in another type than that of its pointers",
         "Give asc_set_ndim_pad_value a value of the pointers' type. For a small float, use int8_t.");
  }
  MoveRequest(site, dst, Memory::UB, src, Memory::GM, cache.bypassesL2)
      .dimensions(used, padsWithConstant ? &registers.dimensionPadding : nullptr);
}

} // namespace aicore::pointers

// What the pages of the C API's copies between GM and UB ask for, beyond what their twins do.
#include "aicore/c_api/copies.h"
#include "failures.h"

namespace aicore::pointers {

void copyBlocks(Site site, MoveRequest request, int64_t bytes) {
  if (!takesNewerForms()) return request.blocks(bytes);
  copyBytes(site, request, bytes);
}

void copyBytes(Site site, MoveRequest request, int64_t bytes) {
  request.exactly(bytes);
  if (bytes % AscendC::ONE_BLK_SIZE == 0 || !takesNewerForms()) return;
  abi::failWith(
      site, abi::Fault::Misaligned, "the size of {} is {} bytes, which is not a multiple of 32", {site->api, bytes},
      "For any other size, use the form with bursts of the function whose name ends in _align.", abi::Outcome::Warning);
}

void copyBursts(Site site, MoveRequest request, const abi::Bursts &bursts) {
  if (!takesNewerForms()) return request.bursts(bursts);
  constexpr const char *kHelp = "The parameter has 16 bits. Those of the function whose name ends in _align are wider.";
  abi::aicore_require_range(site, "len_burst", bursts.length, 0, UINT16_MAX, kHelp);
  abi::aicore_require_range(site, "src_stride", bursts.srcGap, 0, UINT16_MAX, kHelp);
  abi::aicore_require_range(site, "dst_stride", bursts.dstGap, 0, UINT16_MAX, kHelp);
  request.strided(bursts.count, bursts.length, bursts.dstGap, bursts.srcGap);
}

MoveRequest unalignedCopy(Site site, Pointer dst, Memory to, Pointer src, Memory from, bool bypassesL2) {
  const Types further = takesNewerForms() ? kFp8 | kHiFloat8 : to == Memory::GM ? kLongs | kOf<double> : 0;
  requireType(site, dst.type, kNumbers | further);
  if (src.type != dst.type) failMixedTypes(site);
  return {site, dst, to, src, from, bypassesL2};
}

void setDimension(Site site, int index, int64_t dstStride, int64_t srcStride) {
  constexpr const char *kHelp = "It counts elements.";
  abi::aicore_require_range(site, "dst_stride", dstStride, 0, (1 << 20) - 1, kHelp);
  abi::aicore_require_range(site, "src_stride", srcStride, 0, (int64_t{1} << 40) - 1, kHelp);
  abi::Dimension &dimension = registersOf(site).dimensions[index];
  dimension.dstStride = dstStride, dimension.srcStride = srcStride;
}

MoveRequest dimensionCopy(Site site, Pointer dst, Pointer src, bool padsWithConstant, bool bypassesL2) {
  requireType(site, dst.type, kNumbers | kFp4 | kFp8 | kExponent);
  if (src.type != dst.type) failMixedTypes(site);
  // The small floats move as the bytes that their padding is given in.
  if (dst.type > abi::Type::Float) dst.type = src.type = abi::Type::Int8;
  const CoreRegisters &registers = registersOf(site);
  if (padsWithConstant && registers.dimensionPadding != 0 && registers.dimensionPaddingType != dst.type) {
    abi::failWith(site, abi::Fault::WrongType, "the padding of {} was set in another type than that of its pointers",
                  {site->api}, "Cast the argument of asc_set_ndim_pad_value. For a small float, use int8_t.",
                  abi::Outcome::Warning);
  }
  return {site, dst, Memory::UB, src, Memory::GM, bypassesL2};
}

} // namespace aicore::pointers

// LoadUnzipIndex and LoadDataUnzip, as far as their pages go: they do not give the format of the data.
#include "aicore/ascendc/cube_310p.h"
#include "checks.h"

namespace aicore::sdk::cube {

using abi::Fault;
using pointers::requireRange;
using pointers::Site;

void loadUnzipIndex(Site site, const abi::Tensor &table, int64_t entries) {
  requireOlderCube(site);
  requireRange(site, "numOfIndexTabEntry", entries, 1, UINT32_MAX);
  if ((reinterpret_cast<uintptr_t>(table.origin) + table.offset) % 2 != 0)
    pointers::fail(site, Fault::Misaligned, "src of {} must start at a multiple of 2 bytes");
  if (!table.isUnsized) {
    requireRange(site, "the size of src in bytes", table.bytes, 512, 32768);
    pointers::requireMultiple(site, "the size of src in bytes", table.bytes, 512);
  }
  pointers::registersOf(site).loads.hasUnzipIndex = true;
}

void loadCompressed(Site site, const abi::Tensor &dst) {
  requireOlderCube(site);
  pointers::requireType(site, dst.type, {abi::Type::Int8});
  using enum abi::Position;
  if (dst.position != A1 && dst.position != B1 && dst.position != B2)
    pointers::fail(site, Fault::WrongPosition, "dst of {} must be in A1, B1 or B2");
  if (dst.offset % (dst.position == B2 ? 512 : 32) != 0)
    pointers::fail(site, Fault::Misaligned, "dst of {} must start at a multiple of 32 bytes in L1, and of 512 in L0B");
  if (!pointers::registersOf(site).loads.hasUnzipIndex)
    pointers::fail(site, Fault::ParameterRange, "{} has no index", "Call LoadUnzipIndex first.");
  pointers::refuse(site, "of a format that the manual does not give");
}

} // namespace aicore::sdk::cube

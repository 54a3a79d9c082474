#include "units/cube/unit_flags.h"

#include <fmt/format.h>

#include "aicore/sizes.h"

namespace aicore {
namespace {

constexpr int64_t kBytesPerFlag = 512, kPassesTurn = 3;

L0CFlags::Bits flagsOf(ByteRange bytes) {
  const L0CFlags::Bits all = ~L0CFlags::Bits();
  return (all << static_cast<size_t>(bytes.begin / kBytesPerFlag)) &
         ~(all << static_cast<size_t>(ceilDiv(bytes.end, kBytesPerFlag)));
}

} // namespace

void requireUnitFlag(const Call &call, int64_t unitFlag) {
  if (unitFlag != 0) call.requireRange("unitFlag, unless it is 0,", unitFlag, 2, kPassesTurn);
}

void writeUnitFlags(const Call &call, ByteRange sums, int64_t unitFlag) {
  if (!call.has(Feature::UnitFlags)) return;
  L0CFlags &flags = call.core.block.cube.unitFlags;
  const L0CFlags::Bits written = flagsOf(sums), undrained = flags.set & flags.used & written;
  // The library's products may be padded beyond what it drains, so nothing waits for them. A callback may drain them.
  if (call.isStepOfLibrary()) flags.set |= written;
  if (unitFlag == 0 || call.isStepOfLibrary()) {
    flags.used &= ~written;
    return;
  }
  // A drain reads whole fractals, so the second flag of a fractal whose last rows are padding does not count.
  if ((undrained & (undrained >> 1)).any()) {
    call.report(Severity::Error, Code::Deadlock, say("{} waits for unit flags that nothing has cleared", call.api()),
                "Drain all of the last result with a unitFlag of 3, or clear the flags with SetFixPipeConfig.");
  }
  flags.used |= written;
  flags.set = unitFlag == kPassesTurn ? flags.set | written : flags.set & ~written;
}

void readUnitFlags(const Call &call, int64_t start, const Drain &request, int64_t unitFlag) {
  constexpr int64_t kRowOfSums = kFractalRows * 4;
  L0CFlags &flags = call.core.block.cube.unitFlags;
  if (!call.has(Feature::UnitFlags) || call.isStepOfLibrary()) return;
  if (request.rows == 0 || (unitFlag == 0 && flags.used.none())) return;
  L0CFlags::Bits read;
  for (int64_t matrix = 0; matrix < request.count; ++matrix) {
    for (int64_t group = 0; group * kFractalRows < request.columns; ++group) {
      const int64_t top = start + matrix * request.srcMatrixStride + group * request.srcGroupRows * kRowOfSums;
      read |= flagsOf({top, top + request.rows * kRowOfSums});
    }
  }
  if (unitFlag == 0 && (read & flags.used).any()) {
    call.report(Severity::Warning, Code::ParameterRange,
                say("{} has no unitFlag, but the product that it drains has one", call.api()));
  } else if (unitFlag != 0 && (read & ~flags.set).any()) {
    call.report(Severity::Error, Code::Deadlock, say("{} waits for unit flags that no product has set", call.api()),
                "Give the last Mmad of each result a unitFlag of 3. A drain with 3 clears the flags that it reads.");
  }
  if (unitFlag == kPassesTurn) flags.set &= ~read;
}

} // namespace aicore

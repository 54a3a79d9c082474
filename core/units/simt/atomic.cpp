#include "units/simt/atomic.h"

#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "model/machine/vector_function.h"
#include "units/move/data_cache.h"
#include "units/simt/raw_pointers.h"
#include "units/simt/scalar_arithmetic.h"

namespace aicore {
namespace {

using abi::AtomicOperation;

void checkAddress(const Call &call, const abi::Atomic &request, size_t bytes) {
  const abi::AddressSpace space = addressSpaceOf(call, request.address);
  if (space == abi::AddressSpace::Ub && bytes == sizeof(uint64_t)) {
    call.fail(Code::WrongPosition, say("{} on {} is given an address in UB", call.api(), nameOf(request.type)),
              "64-bit atomics work only on GM.");
  }
  if (reinterpret_cast<uintptr_t>(request.address) % bytes != 0)
    call.fail(Code::Misaligned, say("the address of {} is not a multiple of {} bytes", call.api(), bytes));
}

void checkUseOfResult(const Call &call, const abi::Atomic &request) {
  // Native code keeps no tally, so its use is not known.
  if (call.machine.tally == &call.machine.ownTally) return;
  call.report(Severity::Warning, Code::WrongType,
              say("the result of {} on {} is used, but the chip does not return the old value", call.api(),
                  nameOf(request.type)),
              "Leave the result unused, or use a float or a pair of 16-bit floats.");
}

bool update(abi::Atomic &request, size_t bytes) {
  uint64_t old = 0;
  std::memcpy(&old, request.address, bytes);
  uint64_t result = combine(request.operation, request.type, old, request.bits, request.compare);
  if (request.lanes == 2 && request.operation != AtomicOperation::Exchange &&
      request.operation != AtomicOperation::CompareAndSwap)
    result |= combine(request.operation, request.type, old >> 16, request.bits >> 16) << 16;
  std::memcpy(request.address, &result, bytes);
  // The chip returns an unusable value for a single half or bfloat16_t. NaN makes a use of it show.
  request.bits = bytes == sizeof(uint16_t) ? ~uint64_t{0} : old;
  return result != old;
}

} // namespace

bool executeAtomic(const Call &call, abi::Atomic &request) {
  const auto bytes = static_cast<size_t>(sizeOf(request.type) * request.lanes);
  checkAddress(call, request, bytes);
  RawKind kind = RawKind::Atomic;
  if (std::exchange(call.machine.tally->dropsOldValue, false))
    kind = request.operation == AtomicOperation::Exchange ? RawKind::Replacement : RawKind::Update;
  else if (bytes == sizeof(uint16_t)) checkUseOfResult(call, request);
  announceRaw(call, request.address, bytes, kind);
  return update(request, bytes);
}

bool executeScalarAtomic(const Call &call, abi::Atomic &request) {
  using namespace types;
  const bool replaces =
      request.operation == AtomicOperation::Exchange || request.operation == AtomicOperation::CompareAndSwap;
  call.requireType(request.type, !call.has(Feature::ScalarAtomics) ? none
                                 : replaces && !request.isOfCApi   ? u32 | u64
                                                                   : s32 | u32 | f32 | s64 | u64);
  // Left set, it would pass to a thread's next atomic.
  call.machine.tally->dropsOldValue = false;
  issueUncached(call, request.type, request.address, true, true);
  return update(request, static_cast<size_t>(sizeOf(request.type)));
}

} // namespace aicore

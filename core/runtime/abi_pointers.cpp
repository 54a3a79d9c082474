// The C ABI for calls that take pointers in place of tensors.
#include "aicore/intrinsics/abi.h"
#include "runtime/entry.h"
#include "units/move/pointers.h"

namespace aicore::abi {

void aicore_locate(const Site *site, uintptr_t address, Tensor *tensor) {
  onDevice(site, [&](const Call &call) { locate(call, address, *tensor); });
}

uintptr_t aicore_ub_address(uintptr_t address) {
  Session &session = Session::current();
  if (!session.scheduler.inLaunch() || address >= static_cast<uintptr_t>(session.machine.chip.memory(Space::UB).bytes))
    return address;
  return session.guard([&] {
    const Core &core = session.scheduler.current();
    session.machine.stream.notify(&Observer::onPointerTaken, core.index);
    return reinterpret_cast<uintptr_t>(core.memories->get(session.machine.chip, Space::UB) + address);
  });
}

uintptr_t aicore_cube_array(const Site *site, Position position, int64_t bytes) {
  return onDevice(site, [&](const Call &call) { return placeCubeArray(call, position, bytes); });
}

void aicore_use_offset(const Site *site, int64_t offset) {
  onDevice(site, [&](const Call &call) { noteBareOffset(call, offset); });
}

void aicore_copy_to_l0c(const Site *site, const Tensor *dst, const Tensor *src, const Bursts *bursts) {
  onDevice(site, [&](const Call &call) { copyToL0C(call, *dst, *src, *bursts); });
}

uint32_t aicore_core_index(const Site *site) {
  return onDevice(site, [&](const Call &call) { return call.core.index; });
}

} // namespace aicore::abi

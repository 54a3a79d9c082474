// The C ABI of register functions.
#include "runtime/entry.h"
#include "units/reg/computation.h"
#include "units/reg/transfer.h"

namespace aicore::abi {
namespace {

reg::RegisterUnit &currentUnit() {
  Session &session = Session::current();
  if (!session.registers) session.registers = std::make_shared<reg::RegisterUnit>();
  return *session.registers;
}

/// Calls `action(step)` inside a register function.
template <typename Action> void inRegisterFunction(const Site *site, Action action) {
  onAnyLevel(site, [&](const Call &call) {
    reg::Step step(call, currentUnit());
    step.unit.enter(call);
    action(step);
  });
}

} // namespace

void aicore_register_compute(const Site *site, const RegisterCall *request) {
  inRegisterFunction(site, [&](reg::Step &step) { reg::compute(step, *request); });
}

void aicore_register_move(const Site *site, const RegisterMove *request) {
  inRegisterFunction(site, [&](reg::Step &step) {
    reg::move(step, *request);
    if (request->unaligned == nullptr) return;
    request->unaligned->lastStore = *site;
    request->unaligned->isOfCApi = request->isOfCApi;
  });
}

void aicore_register_address(const Site *site, const AddressAxis *axes, uint32_t axisCount, uint32_t elementBytes,
                             AddressRegister *result) {
  inRegisterFunction(site, [&](reg::Step &step) {
    *result = step.unit.createAddress(step.call, {axes, axisCount}, elementBytes, result->isOfCApi);
  });
}

void aicore_register_barrier(const Site *site, MemType src, MemType dst) {
  inRegisterFunction(site, [&](reg::Step &step) { reg::localMemBar(step.call, src, dst); });
}

int64_t aicore_register_squeezed_bytes(const Site *site, SqueezedBytesAction action) {
  return onDevice(site, [&](const Call &call) { return currentUnit().accessSqueezedBytes(call, action); });
}

void aicore_register_abandon(const UnalignedRegister *unaligned) {
  onAnyLevel(&unaligned->lastStore, [&](const Call &call) { reg::reportAbandoned(call, *unaligned); });
}

} // namespace aicore::abi

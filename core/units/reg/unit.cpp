#include "units/reg/unit.h"

#include <utility>

#include "model/machine/vector_function.h"

namespace aicore::reg {

void RegisterUnit::enter(const Call &call) {
  requireRegisterFunction(call);
  if (function_ == registerFunctionSerial(call.machine)) return;
  function_ = registerFunctionSerial(call.machine);
  for (RegisterFile *file : {&addresses_, &unalignedLoads, &unalignedStores}) file->beginFunction();
  squeezed.reset();
}

abi::AddressRegister RegisterUnit::createAddress(const Call &call, std::span<const abi::AddressAxis> axes,
                                                 int64_t elementBytes, bool isOfCApi) {
  std::array<uint32_t, 5> key{call.site};
  uint32_t elements = 0;
  for (size_t i = 0; i < axes.size(); ++i) {
    elements += axes[i].index * axes[i].stride;
    key[i + 1] = axes[i].stride;
  }
  // The chip steps the register from one turn of the loop to the next, so it is needed in between.
  Latest &latest = latestAddresses_[key];
  if (axes.back().index != 0) useAddress(call, latest.id, isOfCApi);
  else latest.skippedBytes = 0;
  return {static_cast<int32_t>(elements * elementBytes + latest.skippedBytes), latest.id = addresses_.create(),
          static_cast<uint32_t>(axes.back().stride * elementBytes), isOfCApi};
}

void RegisterUnit::useAddress(const Call &call, uint32_t id, bool isOfCApi) {
  addresses_.use(call, id, isOfCApi ? Severity::Warning : Severity::Error);
}

void RegisterUnit::skip(const abi::AddressRegister &address, int64_t bytes) {
  for (auto &[key, latest] : latestAddresses_) latest.skippedBytes += latest.id == address.id ? bytes : 0;
}

int64_t RegisterUnit::offsetIn(const Call &call, const abi::AddressRegister &address) {
  if (address.id == 0) {
    call.fail(Code::Uninitialized, say("the AddrReg of {} has no value", call.api()),
              "Assign it from CreateAddrReg inside the loop.");
  }
  useAddress(call, address.id, address.isOfCApi);
  return address.offset;
}

int64_t RegisterUnit::accessSqueezedBytes(const Call &call, abi::SqueezedBytesAction action) {
  if (action == abi::SqueezedBytesAction::ClearInside) enter(call);
  else if (!call.chip().has(Feature::VectorFunctions))
    call.fail(Code::WrongChip, say("the {} has no register AR", call.chip().name), "Choose the 950.");
  else if (call.machine.level.registerDepth > 0) {
    call.fail(Code::WrongContext, say("{} is used in a register function", call.api()),
              "Call it after the function returns. Inside one, Reg::ClearSpr clears AR.");
  }
  SpecialRegister &ar = specialRegisters_[call.core.memories];
  return action == abi::SqueezedBytesAction::Read ? ar.bytes : std::exchange(ar, {0, true}).bytes;
}

void localMemBar(const Call &call, abi::MemType from, abi::MemType to) {
  // The model keeps scalar accesses in order anyway.
  if (abi::isScalarAccess(from) && abi::isScalarAccess(to)) return;
  static constexpr Operation kLocalMemBar{.name = "LocalMemBar", .traits = {InstructionKind::Register}};
  const RegisterUse use{.action = RegisterUse::Action::Barrier, .from = from, .to = to};
  call.issue(kLocalMemBar, {.pipe = Pipe::V, .registers = &use});
}

} // namespace aicore::reg

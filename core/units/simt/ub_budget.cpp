#include "units/simt/ub_budget.h"

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "units/move/pointers.h"

namespace aicore {

void checkUbBudget(const Call &call, bool forThreads) {
  const MemorySpec &ub = call.chip().memory(Space::UB);
  const UbVariables &variables = call.machine.ubVariables;
  const int64_t dynamicBytes = dynamicUbInUse(call), budget = call.chip().ubBudget(forThreads);
  if (variables.staticBytes() + dynamicBytes <= budget && variables.floor() >= dynamicBytes) return;
  call.fail(Code::BufferCapacity,
            say("{} bytes of static and {} of dynamic UB pass the {} that a kernel{} may use", variables.staticBytes(),
                dynamicBytes, budget, forThreads ? " with SIMT threads" : ""),
            say("Of the {} bytes of UB, {} are reserved{}.", ub.bytes, ub.reserved,
                forThreads ? say(" and at least {} are the threads' data cache", Chip::kSmallestDataCache) : ""));
}

void *addressOfUbVariable(const Call &call, const abi::UbVariable &variable) {
  if (const abi::ThreadState *thread = call.machine.level.thread; thread == nullptr || thread->linear == 0)
    call.machine.stream.notify(&Observer::onPointerTaken, call.core.index);
  uint8_t *ub = call.core.memories->get(call.chip(), Space::UB);
  if (variable.bytes == 0) return ub;
  UbVariables &variables = call.machine.ubVariables;
  const bool inThread = call.machine.level.thread != nullptr;
  const UbVariables::Placed *placed = variables.find(variable);
  if (placed == nullptr) {
    placed = &variables.place(variable);
    checkUbBudget(call, inThread);
  }
  if (!inThread) noteUbArray(call, {placed->offset, placed->offset + alignUp(int64_t{variable.bytes}, kBlockBytes)});
  return ub + placed->offset;
}

} // namespace aicore

#include "model/machine/vector_function.h"

#include <fmt/format.h>

namespace aicore {
namespace {

using abi::FunctionKind;

std::string_view describeLevel(const Level &level) {
  if (level.registerDepth > 0) return "a __simd_vf__ function";
  if (level.thread == nullptr) return "the kernel's scalar code";
  return level.thread->kind == abi::ThreadKind::Kernel ? "a SIMT kernel" : "a __simt_vf__ function";
}

void requireChip(const Call &call) {
  if (call.chip().has(Feature::VectorFunctions)) return;
  call.fail(Code::WrongChip,
            say("{} needs SIMT or register vector functions, and the {} has none", call.api(), call.chip().name),
            "Choose the 950.");
}

[[noreturn]] void failCall(const Call &call, std::string_view qualifier, const Text &help) {
  call.fail(Code::WrongContext,
            say("the {} function {} is called from {}", qualifier, call.api(), describeLevel(call.machine.level)),
            help);
}

void enterThreadBody(const Call &call, FunctionKind kind) {
  const abi::ThreadState *thread = call.machine.level.thread;
  const bool isKernel = kind == FunctionKind::Kernel;
  if (thread != nullptr && !thread->entered && isKernel == (thread->kind == abi::ThreadKind::Kernel)) return;
  if (isKernel) failCall(call, "__global__", "Only the host starts a kernel.");
  failCall(call, "__simt_vf__",
           say("Start it from a kernel or an __aicore__ function: asc_vf_call<{}>(dim3(threads), ...).", call.api()));
}

void enterRegisterFunction(const Call &call, FunctionKind kind) {
  Level &level = call.machine.level;
  if (kind == FunctionKind::SimdEntry && (level.thread != nullptr || level.registerDepth > 0))
    failCall(call, "__simd_vf__", "Start it from a kernel or an __aicore__ function, with no dim3.");
  if (level.registerDepth == 0) {
    requireVectorFunctionStart(call);
    call.machine.stream.notify(&Observer::onFunctionBegin, call.core.index, call.site, 0U);
    ++level.registerSerial;
  }
  ++level.registerDepth;
}

} // namespace

void requireRegisterFunction(const Call &call) {
  if (call.machine.level.registerDepth > 0) return;
  requireChip(call);
  call.fail(Code::WrongContext,
            say("{} works on registers, but is called from {}", call.api(), describeLevel(call.machine.level)),
            "Move it into a __simd_vf__ function, and start that with asc_vf_call.");
}

void requireThread(const Call &call) {
  if (call.machine.level.thread != nullptr) return;
  requireChip(call);
  call.fail(Code::WrongContext,
            say("{} belongs to SIMT threads, but is used in {}", call.api(), describeLevel(call.machine.level)),
            "Use it in a __simt_vf__ or __simt_callee__ function, or launch with <<<grid, block, ub, stream>>>.");
}

void requireVectorFunctionStart(const Call &call) {
  requireChip(call);
  if (const Level &level = call.machine.level; level.thread != nullptr || level.registerDepth > 0) {
    call.fail(Code::WrongContext, say("{} is used in {}", call.api(), describeLevel(level)),
              "Vector functions do not nest. Start each from the kernel or an __aicore__ function.");
  }
  if (!call.core.hasVector) {
    call.fail(Code::WrongContext, say("{} needs a vector core, but runs on a cube core", call.api()),
              "Declare the kernel __vector__, or put the call under `if ASCEND_IS_AIV`.");
  }
}

void enterFunction(const Call &call, FunctionKind kind) {
  if (kind == FunctionKind::SimdEntry || kind == FunctionKind::VectorScope) return enterRegisterFunction(call, kind);
  requireChip(call);
  enterThreadBody(call, kind);
}

abi::AddressSpace addressSpaceOf(const Call &call, const void *address) {
  if (ubOffsetOf(call, address)) return abi::AddressSpace::Ub;
  return call.machine.gm.find(address) != nullptr ? abi::AddressSpace::Global : abi::AddressSpace::Other;
}

void failGmInRegisterFunction(const Call &call, const Text &what) {
  call.fail(Code::WrongPosition, say("{}, but a __simd_vf__ function can reach only UB", what),
            "Copy the data to UB first, and pass a __ubuf__ pointer.");
}

void checkPointerArgument(const Call &call, FunctionKind kind, uint32_t position, const void *pointer) {
  requireChip(call);
  const abi::AddressSpace space = addressSpaceOf(call, pointer);
  if (kind == FunctionKind::SimdEntry && space == abi::AddressSpace::Global)
    failGmInRegisterFunction(call, say("argument {} points to GM", position));
  if (space != abi::AddressSpace::Other || pointer == nullptr) return;
  call.fail(Code::WrongPosition,
            say("argument {} of the vector function points to neither GM nor this core's UB", position),
            "It cannot reach the caller's local variables or host memory. Pass the value, or put it in UB.");
}

} // namespace aicore

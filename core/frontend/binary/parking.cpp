#include "frontend/binary/parking.h"

#include <algorithm>

#include "frontend/binary/opcodes.h"
#include "frontend/binary/parked_function.h"

namespace aicore {
namespace {

/// The scheduler's loop is where parking ends, so it is not one of them.
WaitingCalls findWaitingCalls(const Module &module, const std::set<uint32_t> &waits) {
  const uint32_t scheduler = module.required("aicore_run_task");
  WaitingCalls found{waits, {}};
  for (size_t known = 0; std::exchange(known, found.functions.size()) != found.functions.size();) {
    for (const uint32_t function : module.table) {
      if (found.functions.contains(function)) found.types.insert(module.typeOf(function));
    }
    for (uint32_t index = module.importedFunctions; index < module.functionCount(); ++index) {
      const Module::Function &function = module.function(index);
      const auto callsWaiting = [&](Module::CallSite call) { return found.functions.contains(call.callee); };
      const auto mayWait = [&](uint32_t type) { return found.types.contains(type); };
      if (index != scheduler && !found.functions.contains(index) &&
          (std::ranges::any_of(function.calls, callsWaiting) || std::ranges::any_of(function.indirectTypes, mayWait)))
        found.functions.insert(index);
    }
  }
  return found;
}

/// A body for `void (uint32_t function, uint32_t result)`. It calls with zeros, which the function replaces.
std::string resumerOf(const Module &module, const std::vector<uint32_t> &parking) {
  using namespace value_type;
  Instructions code;
  code.op(kI32 - kV128 + 1);
  for (uint8_t type = kI32; type >= kV128; --type) code.op(1).op(type);
  for (size_t i = 0; i <= parking.size(); ++i) code.open(opcode::kBlock);
  code.op(opcode::kLocalGet, 0).op(opcode::kBranchTable, parking.size());
  for (size_t i = 0; i <= parking.size(); ++i) appendLeb(code.bytes, i);
  for (const uint32_t function : parking) {
    const Module::Signature signature = module.signatureOf(function);
    code.op(opcode::kEnd);
    if (!signature.results.empty()) code.op(opcode::kLocalGet, 1);
    for (const char type : signature.parameters) code.op(opcode::kLocalGet, 2 + kI32 - type);
    code.op(opcode::kCall, function);
    if (!signature.results.empty()) code.store(signature.results[0], 0);
    code.op(opcode::kReturn);
  }
  return code.op(opcode::kEnd).op(opcode::kEnd).bytes;
}

} // namespace

std::string withParking(std::string_view program, Waits waits) {
  const Module module(program);
  std::set<uint32_t> imports;
  for (const char *name : {"aicore_yield", "aicore_await_threads", waits == Waits::All ? "aicore_pause" : ""}) {
    if (const std::optional<uint32_t> index = module.functionNamed(name)) imports.insert(*index);
  }
  const Parking parking{findWaitingCalls(module, imports), module.required("aicore_park"),
                        module.required("aicore_parked")};
  std::vector<CodeEdit> edits;
  std::vector<uint32_t> parked;
  for (const uint32_t index : parking.calls.functions) {
    if (index < module.importedFunctions) continue;
    addParkingEdits(module, index, static_cast<uint32_t>(parked.size()), parking, edits);
    parked.push_back(index);
  }
  const Module::Function &resumer = module.function(module.required("aicore_resume_function"));
  edits.push_back({resumer.begin, resumer.end, resumerOf(module, parked)});
  ProgramInfo info = ProgramInfo::decode(module.customSections.at(ProgramInfo::kSectionName));
  for (ProgramInfo::Row &row : info.rows) row.offset -= static_cast<uint32_t>(module.code.data() - program.data());
  const std::string code = editedCode(module, std::move(edits), info.rows);
  return withProgramInfo(module.with({{Module::kCodeSection, code}}), std::move(info));
}

} // namespace aicore

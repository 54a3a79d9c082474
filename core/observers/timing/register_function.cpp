#include "observers/timing/register_function.h"

#include <algorithm>

#include "model/stream/register_use.h"

namespace aicore::timing {

void RegisterFunction::begin() {
  arithmeticCycles_ = ubCycles_ = stores_ = 0;
  start_ = end_;
}

void RegisterFunction::add(const Instruction &instruction, Arithmetic &done) {
  const bool isStore = !instruction.writes.empty(), isAccess = isStore || !instruction.reads.empty();
  // Operations on masks have no type, and a unit of their own.
  Cost cost{0, 1};
  if (isAccess) ubCycles_ += (cost = UnitCosts::registerAccess(instruction)).cycles;
  else if (instruction.type != Type::Other)
    arithmeticCycles_ += (cost = UnitCosts::registerOperation(instruction, done)).cycles;
  stores_ += isStore ? 1 : 0;
  if (instruction.registers == nullptr) return;

  const RegisterUse &use = *instruction.registers;
  if (use.action == RegisterUse::Action::Barrier) {
    const auto covers = [](abi::MemType kind, size_t stores) {
      return kind == abi::MemType::VEC_ALL || kind == (stores != 0 ? abi::MemType::VEC_STORE : abi::MemType::VEC_LOAD);
    };
    for (size_t from = 0; from < 2; ++from) {
      for (size_t to = 0; to < 2; ++to) {
        if (covers(use.from, from) && covers(use.to, to))
          accessesStart_[to] = std::max(accessesStart_[to], accessesEnd_[from]);
      }
    }
    return;
  }
  double time = std::max({start_, retired_[oldest_], isAccess ? accessesStart_[isStore ? 1 : 0] : 0});
  for (const RegisterUse::Source &source : use.sources) {
    const Value &value = values_[source.tag.value % values_.size()];
    if (value.tag == source.tag.value) time = std::max(time, value.ready);
  }
  time += cost.latency;
  for (const abi::RegisterTag &result : use.results) values_[result.value % values_.size()] = {result.value, time};
  if (isAccess) accessesEnd_[isStore ? 1 : 0] = std::max(accessesEnd_[isStore ? 1 : 0], time);
  retired_[oldest_] = end_ = std::max(end_, time);
  if (++oldest_ == retired_.size()) oldest_ = 0;
}

// Only one store goes each cycle.
double RegisterFunction::cycles() const {
  return costs_.functionCycles + std::max({arithmeticCycles_, ubCycles_, stores_, end_ - start_});
}

} // namespace aicore::timing

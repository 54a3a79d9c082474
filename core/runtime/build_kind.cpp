#include "runtime/build_kind.h"

#include <set>

#include <fmt/format.h>

namespace aicore {

void BuildKind::note(abi::DebugUse use) {
  isCpuDebug_ = true;
  hasDebugLaunch_ |= use == abi::DebugUse::Launch;
  if (use < abi::DebugUse::Launch) mode_ = use;
}

abi::KernelType BuildKind::typeFor(abi::KernelType own) const {
  using enum abi::KernelType;
  if (!mode_ || !inDebugLaunch()) return own;
  if (mode_ == abi::DebugUse::MixedMode) return own == Mix1To1 ? own : Mix1To2;
  return mode_ == abi::DebugUse::CubeMode ? Cube : Vector;
}

void BuildKind::checkCall(const Call &call) const {
  if (!isCpuDebug_ && isAmong(" Print ToFile GetBaseAddr ", call.api()))
    warn(call.site, say("only a CPU debug build has {}", call.api()),
         "Put it under #ifdef ASCENDC_CPU_DEBUG. DumpTensor and GetPhyAddr work on the chip too.");
}

void BuildKind::checkArgument(std::string_view name, const void *address) const {
  if (!inDebugLaunch() || address == nullptr) return;
  const Allocation *memory = machine_.gm.find(address);
  if (memory == nullptr || !shared_.contains(memory->data))
    warn(launch_, say("{} needs memory from GmAlloc, but {} is other memory", "ICPU_RUN_KF", quotedName(name)), {});
}

void BuildKind::noteFree(const void *address, SiteId site) {
  const Allocation *memory = machine_.gm.find(address);
  if (shared_.erase(address) == 0 && machine_.sites[site].api == "GmFree" && memory != nullptr &&
      memory->data == address)
    warn(site, say("{} needs memory from GmAlloc, but {} is other memory", "GmFree", memory->name), {});
}

// Many short programs take their GM from GmAlloc only for brevity, so this waits for the launch of a debug build.
void BuildKind::reportLeaks() const {
  if (!hasDebugLaunch_) return;
  std::set<SiteId> sites;
  for (const auto &[address, site] : shared_) sites.insert(site);
  for (const SiteId site : sites)
    warn(site, "the memory of this GmAlloc is never freed", "Call GmFree, or its file stays in /tmp.");
}

void BuildKind::warn(SiteId site, Text message, Text help) const {
  machine_.diagnostics.add(
      {Code::WrongContext, Severity::Warning, std::move(message), std::move(help), {machine_.sites.at(site, {})}});
}

} // namespace aicore

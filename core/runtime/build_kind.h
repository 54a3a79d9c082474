// Which of the vendor's kinds of build the program is, as its calls show, and the rules that follow from that.
#pragma once

#include <map>

#include "aicore/build_abi.h"
#include "model/machine/call.h"

namespace aicore {

class BuildKind {
public:
  explicit BuildKind(Machine &machine) : machine_(machine) {}

  void note(abi::DebugUse use);
  void beginLaunch(SiteId site, bool isDirect) { launch_ = site, isDirect_ = isDirect; }
  /// The cores of the current launch, for a kernel of that type.
  abi::KernelType typeFor(abi::KernelType own) const;
  /// Whether the host has launched the kernel itself, for the chip.
  bool isDirectOnChip() const { return isDirect_ && !isCpuDebug_; }

  void checkCall(const Call &call) const;
  void checkArgument(std::string_view name, const void *address) const;
  void noteGmAlloc(const void *address, SiteId site) { shared_.emplace(address, site); }
  void noteFree(const void *address, SiteId site);
  void reportLeaks() const;

private:
  Machine &machine_;
  bool isCpuDebug_ = false, hasDebugLaunch_ = false, isDirect_ = false;
  std::optional<abi::DebugUse> mode_;
  SiteId launch_ = 0;
  /// The live memory of GmAlloc.
  std::map<const void *, SiteId> shared_;

  bool inDebugLaunch() const { return hasDebugLaunch_ && !isDirect_; }
  void warn(SiteId site, Text message, Text help) const;
};

} // namespace aicore

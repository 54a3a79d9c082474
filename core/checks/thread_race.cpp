#include "checks/thread_race.h"

#include <fmt/format.h>

#include "machine/call.h"

namespace aicore {
namespace {

using enum ThreadShadow::Plane;

ThreadShadow::Plane planeOf(const RawAccess &access) {
  return access.isAtomic ? Atomic : access.isWrite ? Store : Load;
}

std::string_view verbOf(ThreadShadow::Plane plane) {
  return plane == Store ? "writes" : plane < Atomic ? "reads" : "atomically updates";
}

std::string describePlace(const Machine &machine, const RawAccess &access) {
  const UbVariables::Placed *variable = access.space == Space::UB ? machine.ubVariables.near(access.offset) : nullptr;
  const int64_t offset = access.offset - (variable != nullptr ? variable->offset : 0);
  return fmt::format("bytes {}..{} of {}", offset, offset + access.bytes - 1,
                     access.space == Space::GM ? machine.gm[access.allocation].name
                     : variable != nullptr     ? fmt::format("'{}' in UB", variable->variable->name)
                                               : "UB");
}

std::string cureFor(uint32_t first, uint32_t second, bool isUpdate) {
  std::string cure = ThreadOrder::blockOf(first) != ThreadOrder::blockOf(second)
                         ? "No barrier spans blocks. Give each block its own elements, or split the kernel in two."
                         : "Put asc_syncthreads() between the two accesses, or give each thread its own elements.";
  if (isUpdate)
    cure +=
        " To combine values, use an atomic such as asc_atomic_add; a lock needs asc_threadfence() before its release.";
  else if (ThreadOrder::warpOf(first) == ThreadOrder::warpOf(second))
    cure += " Lanes of one warp can also use asc_shfl.";
  return cure;
}

} // namespace

void ThreadRace::onLaunch(const LaunchInfo & /*launch*/) {
  order_ = {};
  gm_.clear();
  ub_.clear();
  fenced_.clear();
}

void ThreadRace::onInstruction(const Instruction &instruction) {
  if (instruction.kind == InstructionKind::Await) order_.meetOtherCores(instruction.core);
}

void ThreadRace::onThreads(const ThreadLaunch &launch) {
  order_.beginThreads(launch);
  launches_.resize(std::max<size_t>(launches_.size(), launch.core + 1));
  launches_[launch.core] = launch;
}

void ThreadRace::onFence(uint32_t core, uint32_t thread, bool reachesOtherBlocks) {
  order_.release(core, thread, reachesOtherBlocks);
  fenced_.insert(thread);
}

void ThreadRace::onRawAccesses(std::span<const RawAccess> accesses) {
  for (const RawAccess &access : accesses) {
    if (access.thread == RawAccess::kNoThread) continue;
    std::vector<ThreadShadow> &shadows = access.space == Space::GM ? gm_ : ub_;
    if (shadows.size() <= access.allocation) shadows.resize(access.allocation + 1);
    const bool isFlag = access.isWrite && !fenced_.empty() && fenced_.erase(access.thread) != 0;
    const Access own{order_.now(), access.thread, access.site, isFlag};
    if (access.isAtomic) order_.acquire(access.core, access.thread);
    shadows[access.allocation].forEachCell(
        static_cast<size_t>(access.offset), access.bytes,
        [&](ThreadShadow::Page &page, size_t cell) { check(access, own, page, cell); });
  }
}

void ThreadRace::check(const RawAccess &access, const Access &own, ThreadShadow::Page &page, size_t cell) {
  const Plane kind = planeOf(access);
  const auto compareWith = [&](Plane plane) {
    const Access *earlier = page.find(plane, cell);
    if (!races(earlier, access)) return;
    const bool bothWrite = kind == Store && plane == Store;
    if (earlier->isFlag && !bothWrite) order_.acquire(access.core, access.thread);
    else if (bothWrite ? !access.keepsValue : !own.isFlag) report(access, *earlier, plane);
  };
  compareWith(Store);
  if (kind != Load) {
    compareWith(Load);
    compareWith(OtherLoad);
  }
  if (kind != Atomic) {
    compareWith(Atomic);
    compareWith(OtherAtomic);
  }
  remember(access, own, page, cell, kind);
}

void ThreadRace::remember(const RawAccess &access, const Access &own, ThreadShadow::Page &page, size_t cell,
                          Plane plane) const {
  Access &first = page.at(plane, cell);
  if (plane == Store || !races(&first, access)) {
    first = own;
    return;
  }
  // The two that are kept lie as far apart as can be, so that no one barrier or warp call hides both.
  Access &second = page.at(static_cast<Plane>(plane + 1), cell);
  if (!races(&second, access) || (own.thread ^ first.thread) >= (second.thread ^ first.thread) || own.isFlag)
    second = own;
}

void ThreadRace::report(const RawAccess &access, const Access &earlier, Plane plane) {
  // A plain read of what others update atomically gets some value that it has had, which may be all that is wanted.
  const Severity severity = plane == Store || planeOf(access) == Store ? Severity::Error : Severity::Warning;
  const SiteId earlierSite = earlier.site;
  const auto key = std::tuple(std::min(access.site, earlierSite), std::max(access.site, earlierSite), severity);
  auto finding = findings_.find(key);
  if (finding == findings_.end()) {
    finding = findings_.emplace(key, describe(access, earlier, plane)).first;
    finding->second.severity = severity;
  }
  machine_.diagnostics.add(finding->second);
}

Diagnostic ThreadRace::describe(const RawAccess &access, const Access &earlier, Plane plane) const {
  const ThreadLaunch &launch = launches_[access.core];
  const auto name = [&](uint32_t thread) { return describeThread(thread, launch.blockDim, launch.gridDim); };
  const std::string_view verb = verbOf(planeOf(access)), earlierVerb = verbOf(plane);
  return {.code = Code::ThreadRace,
          .message =
              fmt::format("one thread {} {} while another {} them", verb, describePlace(machine_, access), earlierVerb),
          .help = cureFor(earlier.thread, access.thread, access.site == earlier.site),
          .locations = {machine_.sites.at(access.site, fmt::format("{} {}", name(access.thread), verb)),
                        machine_.sites.at(earlier.site, fmt::format("{} {}", name(earlier.thread), earlierVerb))}};
}

} // namespace aicore

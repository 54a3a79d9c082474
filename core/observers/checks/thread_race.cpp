#include "observers/checks/thread_race.h"

#include <fmt/format.h>

#include "model/machine/call.h"
#include "model/stream/raw_batch.h"

namespace aicore {
namespace {

using enum ThreadShadow::Plane;

ThreadShadow::Plane planeOf(const RawAccess &access) {
  return access.isAtomic ? Atomic : access.isWrite ? Store : Load;
}

/// A bit for each plane whose accesses conflict with this kind.
unsigned rivalsOf(ThreadShadow::Plane kind) { return kind == Store ? ~0U : ~(3U << kind); }

/// Whether no lane writes what another touches, so that the order among them does not matter.
bool lanesAreApart(const RawBatch &batch, const RawBatch::Stripe &stripe) {
  constexpr size_t kMostCompared = 32;
  if (stripe.first.size() > kMostCompared) return false;
  for (const abi::LoggedAccess &entry : stripe.first) {
    const RawAccess &source = batch.sources()[entry.source];
    const auto meets = [&](const abi::LoggedAccess &other) {
      const RawAccess &its = batch.sources()[other.source];
      return its.space == source.space && its.allocation == source.allocation &&
             (other.offset != entry.offset || its.bytes != source.bytes) &&
             other.offset < entry.offset + source.bytes * stripe.lanes &&
             entry.offset < other.offset + its.bytes * stripe.lanes;
    };
    if (source.isAtomic || (source.isWrite && std::ranges::any_of(stripe.first, meets))) return false;
  }
  return true;
}

template <typename IsUnordered>
void remember(const ThreadShadow::Access &own, ThreadShadow::Page &page, size_t cell, ThreadShadow::Plane plane,
              IsUnordered isUnordered) {
  ThreadShadow::Access &first = page.at(plane, cell);
  if (plane == Store || !isUnordered(first)) {
    first = own;
    return;
  }
  // The two that are kept lie as far apart as can be, so that no one barrier or warp call hides both.
  ThreadShadow::Access &second = page.at(static_cast<ThreadShadow::Plane>(plane + 1), cell);
  if (!isUnordered(second) || (own.thread ^ first.thread) >= (second.thread ^ first.thread) || own.isFlag) second = own;
}

const char *verbOf(ThreadShadow::Plane plane) {
  return plane == Store ? "writes" : plane < Atomic ? "reads" : "atomically updates";
}

Text describePlace(const Machine &machine, const RawAccess &access) {
  const UbVariables::Placed *variable = access.space == Space::UB ? machine.ubVariables.near(access.offset) : nullptr;
  const int64_t offset = access.offset - (variable != nullptr ? variable->offset : 0);
  return say("bytes {}..{} of {}", offset, offset + access.bytes - 1,
             access.space == Space::GM ? machine.gm[access.allocation].name
             : variable != nullptr     ? say("'{}' in UB", variable->variable->name)
                                       : "UB");
}

Text cureFor(uint32_t first, uint32_t second, bool isUpdate) {
  Text cure = ThreadOrder::blockOf(first) != ThreadOrder::blockOf(second)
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
  runs_.clear();
  coresMayMeet_ = !machine_.hindsight.polls.keys.empty();
  quiet_.emplace();
}

void ThreadRace::onInstruction(const Instruction &instruction) {
  coresMayMeet_ |= instruction.kind() == InstructionKind::Await || instruction.isAtomic;
}

void ThreadRace::onThreads(const ThreadLaunch &launch) {
  order_.beginThreads(launch);
  launches_.resize(std::max<size_t>(launches_.size(), launch.core + 1));
  launches_[launch.core] = launch;
  runs_.resize(std::max<size_t>(runs_.size(), launch.block + 1));
  runs_[launch.block].push_back(
      {order_.now(), races_.now(launch.core, Pipe::V), static_cast<uint32_t>(machine_.cores[launch.core].block.index)});
}

void ThreadRace::onWarpCall(uint32_t core, uint32_t warp, uint32_t lanes) {
  stopSettingAside();
  order_.meetInWarp(core, warp, lanes);
}

void ThreadRace::onFence(uint32_t core, uint32_t thread, bool reachesOtherBlocks) {
  stopSettingAside();
  order_.fence(core, thread, reachesOtherBlocks);
  fenced_.insert(thread);
}

void ThreadRace::takeInQuietReads() {
  quiet_->drain([&](const RawAccess &read, QuietReads::When when) {
    const auto isUnorderedThen = [&](const Access &earlier) {
      return earlier.time != 0 && earlier.thread != read.thread &&
             (ThreadOrder::blockOf(earlier.thread) != ThreadOrder::blockOf(read.thread) ||
              earlier.time >= when.lastBarrier);
    };
    ThreadShadow &shadow = shadowOf(read);
    shadow.cover(static_cast<size_t>(read.range().end));
    shadow.forEachCell(static_cast<size_t>(read.offset), read.bytes, [&](ThreadShadow::Page &page, size_t cell) {
      remember({when.time, read.thread, read.site, false}, page, cell, Load, isUnorderedThen);
    });
  });
}

void ThreadRace::stopSettingAside() {
  if (quiet_) takeInQuietReads();
  quiet_.reset();
}

void ThreadRace::setAsideQuietReads(const RawBatch &batch, std::span<bool> isQuiet) {
  if (coresMayMeet_ || (quiet_ && quiet_->isFull())) stopSettingAside();
  for (const RawAccess &source : batch.sources()) {
    if (quiet_ && source.isWrite && source.space == Space::GM && quiet_->noteWrite(source.allocation))
      takeInQuietReads();
  }
  std::ranges::transform(batch.sources(), isQuiet.begin(), [&](const RawAccess &source) {
    return quiet_ && source.space == Space::GM && !quiet_->isWritten(source.allocation);
  });
  if (quiet_) quiet_->add(batch, isQuiet, {order_.now(), order_.lastBarrier(batch.sources().front().core)});
}

void ThreadRace::onRawAccesses(const RawBatch &batch) {
  if (!batch.sources().front().byThread()) return;
  std::array<bool, RawBatch::kMostSources> isQuiet;
  setAsideQuietReads(batch, isQuiet);
  for (const RawBatch::Source &source : batch.sources()) {
    if (!isQuiet[&source - batch.sources().data()]) shadowOf(source).cover(static_cast<size_t>(source.hull.end));
  }
  const auto checkEntry = [&](abi::LoggedAccess entry) {
    if (!isQuiet[entry.source]) check(batch.expand(entry));
  };
  for (const RawBatch::Stripe &stripe : batch.stripes()) {
    if (stripe.lanes == 1 || !fenced_.empty() || !lanesAreApart(batch, stripe)) {
      std::ranges::for_each(std::span(stripe.first.data(), stripe.first.size() * stripe.lanes), checkEntry);
      continue;
    }
    for (size_t column = 0; column < stripe.first.size(); ++column) {
      if (isQuiet[stripe.first[column].source]) continue;
      const RawAccess first = batch.expand(stripe.first[column]);
      const uint32_t claimed =
          shadowOf(first).claimUntouched(planeOf(first), static_cast<size_t>(first.offset), first.bytes, stripe.lanes,
                                         {order_.now(), first.thread, first.site, false});
      for (uint32_t lane = claimed; lane < stripe.lanes; ++lane) checkEntry(stripe.at(lane, column));
    }
  }
}

ThreadShadow &ThreadRace::shadowOf(const RawAccess &access) {
  std::vector<ThreadShadow> &shadows = access.space == Space::GM ? gm_ : ub_;
  if (shadows.size() <= access.allocation) shadows.resize(access.allocation + 1);
  return shadows[access.allocation];
}

[[gnu::always_inline]] inline void ThreadRace::check(const RawAccess &access) {
  const bool isFlag = access.isWrite && !fenced_.empty() && fenced_.erase(access.thread) != 0;
  const Access own{order_.now(), access.thread, access.site, isFlag};
  if (order_.hasFlags() || order_.hasFenced(access.core)) [[unlikely]]
    followFlags(access, isFlag);
  shadowOf(access).forEachCell(static_cast<size_t>(access.offset), access.bytes,
                               [&](ThreadShadow::Page &page, size_t cell) { check(access, own, page, cell); });
}

void ThreadRace::check(const RawAccess &access, const Access &own, ThreadShadow::Page &page, size_t cell) {
  const Plane kind = planeOf(access);
  for (unsigned planes = page.planes() & rivalsOf(kind); planes != 0; planes &= planes - 1) {
    const auto plane = static_cast<Plane>(std::countr_zero(planes));
    if (mayRace(page.at(plane, cell), access)) judge(access, own, page, cell, plane);
  }
  remember(own, page, cell, kind, [&](const Access &earlier) { return isUnordered(earlier, access); });
}

void ThreadRace::followFlags(const RawAccess &access, bool isFlag) {
  const ThreadOrder::FlagId flag = (uint64_t{access.allocation} << 1 | (access.space == Space::GM ? 1 : 0)) << 32 |
                                   static_cast<uint64_t>(access.offset);
  if (access.reads()) order_.acquire(access.core, access.thread, flag);
  // A write that changes nothing tells nobody anything.
  if (!(isFlag || (access.isAtomic && order_.hasFenced(access.core))) || access.keepsValue) return;
  order_.publish(access.core, access.thread, flag);
  machine_.leads.signals.insert({access.site, access.core});
}

bool ThreadRace::isOrderedByCores(const Access &earlier, const RawAccess &access) const {
  const uint32_t block = ThreadOrder::blockOf(earlier.thread), ownBlock = ThreadOrder::blockOf(access.thread);
  if (block == ownBlock) return false;
  const Run &then = std::ranges::upper_bound(runs_[block], earlier.time, {}, &Run::start)[-1],
            &now = runs_[ownBlock].back();
  return races_.precedes(then.moment, then.block, now.moment, now.block);
}

void ThreadRace::judge(const RawAccess &access, const Access &own, ThreadShadow::Page &page, size_t cell, Plane plane) {
  using Order = ThreadOrder;
  const Access earlier = page.at(plane, cell);
  const bool bothWrite = planeOf(access) == Store && plane == Store;
  if ((bothWrite ? access.keepsValue : earlier.isFlag || own.isFlag) ||
      (coresMayMeet_ && isOrderedByCores(earlier, access)))
    return;
  if (!order_.hasFlags() || !order_.isHandedOver(earlier.thread, earlier.time, access.core, access.thread, true))
    return report(access, earlier, plane);
  machine_.leads.reliesOnSignals = true;
  if (Order::warpOf(earlier.thread) == Order::warpOf(access.thread))
    note(access, "lanes of one warp take turns through a lock or a flag, and on the chip the one that waits may keep "
                 "the other from running");
  if (access.isWrite || Order::blockOf(earlier.thread) == Order::blockOf(access.thread) ||
      (page.planes() >> Load & 1) == 0)
    return;
  const Access &cached = page.at(Load, cell);
  if (cached.time != 0 && cached.time < earlier.time && Order::blockOf(cached.thread) == Order::blockOf(access.thread))
    note(
        access,
        "a thread reads again what another block has written since, and its core's cache may still hold the old value");
}

void ThreadRace::note(const RawAccess &access, const char *message) {
  if (noted_.emplace(access.site, message).second)
    machine_.diagnostics.add(unchecked(message, {machine_.sites.at(access.site, {})}));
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
  const char *verb = verbOf(planeOf(access)), *earlierVerb = verbOf(plane);
  return {.code = Code::ThreadRace,
          .message = say("one thread {} {} while another {} them", verb, describePlace(machine_, access), earlierVerb),
          .help = cureFor(earlier.thread, access.thread, access.site == earlier.site),
          .locations = {machine_.sites.at(access.site, say("{} {}", name(access.thread), verb)),
                        machine_.sites.at(earlier.site, say("{} {}", name(earlier.thread), earlierVerb))}};
}

} // namespace aicore

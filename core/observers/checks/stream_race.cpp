// stream-race. The model does a stream's work at once, but on the chip it runs while the host and other streams go on.
#include "model/stream/raw_batch.h"
#include "observers/checks/byte_marks.h"
#include "observers/checks/findings.h"

namespace aicore {
namespace {

using abi::StreamAction;
constexpr Code kStreamRace{"stream-race"};

/// Some bytes of one allocation. Most work is waited for before anything meets it, so they are spelled out late.
class Touched {
public:
  int64_t allocationBytes = 0;

  bool empty() const { return footprints_.empty() && marks_.empty(); }

  void add(const Footprint &footprint) {
    footprints_.push_back(footprint);
    // Beyond this, the marks take less room.
    if (std::ssize(footprints_) > std::max<int64_t>(allocationBytes / 8 / sizeof(Footprint), 1024)) spellOut();
  }

  /// A thread's access is quicker to mark than to keep.
  void add(ByteRange range) {
    if (marks_.empty()) add(Footprint{.base = range.begin, .runBytes = range.end - range.begin});
    else marks_.set(clipped(range), true);
  }

  void add(Touched &other) {
    allocationBytes = std::max(allocationBytes, other.allocationBytes);
    for (const Footprint &footprint : std::exchange(other.footprints_, {})) add(footprint);
    other.forEachRange([&](ByteRange range) { add(range); });
  }

  std::optional<ByteRange> firstSharedWith(Touched &other) {
    if (empty() || other.empty()) return std::nullopt;
    spellOut();
    std::optional<ByteRange> shared;
    other.forEachRange([&](ByteRange range) {
      const int64_t begin = shared ? range.end : marks_.find(range, true);
      if (begin < range.end) shared = {begin, marks_.find({begin, range.end}, false)};
    });
    return shared;
  }

private:
  std::vector<Footprint> footprints_;
  ByteMarks marks_;

  ByteRange clipped(ByteRange range) const { return {range.begin, std::min(range.end, allocationBytes)}; }

  void spellOut() {
    if (marks_.empty()) marks_ = ByteMarks(allocationBytes, false);
    for (const Footprint &footprint : std::exchange(footprints_, {}))
      footprint.forEachSpan([&](ByteRange span) { marks_.set(clipped(span), true); });
  }

  template <typename Visitor> void forEachRange(Visitor visit) const {
    for (const Footprint &footprint : footprints_) footprint.forEachSpan([&](ByteRange span) { visit(clipped(span)); });
    for (ByteRange rest{0, marks_.empty() ? 0 : allocationBytes}; (rest.begin = marks_.find(rest, true)) < rest.end;) {
      const int64_t begin = std::exchange(rest.begin, marks_.find(rest, false));
      visit(ByteRange{begin, rest.begin});
    }
  }
};

/// For each stream, how much of its work is known to be over.
using Clock = std::map<const void *, uint64_t>;

void join(Clock &clock, const Clock &other) {
  for (const auto &[stream, time] : other) clock[stream] = std::max(clock[stream], time);
}

/// A launch, or one side of a copy.
struct Work {
  SiteId site;
  abi::Stream stream;
  bool isFree = false, isRuntimeCall = false;
  uint64_t time = 0;
  /// By allocation: its reads and its writes.
  std::map<uint32_t, std::array<Touched, 2>> gm{};
  std::vector<ByteRange> hostBytes{};
  bool writesHost = false;
  /// The latest wait that might have been meant to cover it.
  std::optional<SiteId> missedBy{};

  bool isKnownTo(const Clock &clock) const {
    const auto known = clock.find(stream.handle);
    return known != clock.end() && known->second >= time;
  }
};

class StreamRace : public Observer {
public:
  explicit StreamRace(Findings &findings) : findings_(findings) {}

  void onLaunch(const LaunchInfo &launch) override {
    if (launch.stream.isAsynchronous || !pending_.empty()) launch_ = {launch.site, launch.stream};
  }

  void onInstruction(const Instruction &instruction) override {
    if (!launch_) return;
    for (const Footprint &read : instruction.reads) touch(*launch_, read, false);
    for (const Write &write : instruction.writes) touch(*launch_, write.footprint, true);
  }

  void onRawAccesses(const RawBatch &batch) override {
    if (!launch_) return;
    std::array<Touched *, RawBatch::kMostSources> touched;
    std::ranges::transform(batch.sources(), touched.begin(), [&](const RawAccess &source) {
      return touchedBy(*launch_, source.space, source.allocation, source.isWrite);
    });
    for (const RawBatch::Run &run : batch.runs()) {
      if (touched[run.source] != nullptr) touched[run.source]->add(run.range());
    }
  }

  void onLaunchEnd() override {
    if (launch_) submit(*std::exchange(launch_, std::nullopt));
  }

  void onHostAccess(const HostAccess &access) override { submit(access, false); }
  void onFree(const HostAccess &memory) override { submit(memory, true); }

  void onStreamAction(StreamAction action, const void *stream, const void *event, SiteId site) override {
    Clock &own = streams_[stream];
    switch (action) {
    case StreamAction::Record:
      join(own, host_);
      events_[event] = own;
      lastRecord_ = time_;
      return;
    case StreamAction::WaitForEvent: join(own, events_[event]); break;
    case StreamAction::Synchronise: join(host_, own); break;
    case StreamAction::SynchroniseEvent: join(host_, events_[event]); break;
    case StreamAction::SynchroniseAll:
      for (const auto &[handle, clock] : streams_) join(host_, clock);
    }
    std::erase_if(pending_, [&](const Work &work) { return work.isKnownTo(host_); });
    for (Work &work : pending_) {
      if (action != StreamAction::WaitForEvent || !work.isKnownTo(own)) work.missedBy = site;
    }
    findings_.machine.stream.batch().log.watches.clear();
    for (const Work &work : pending_) watchHost(work);
  }

private:
  Findings &findings_;
  Clock host_;
  std::map<const void *, Clock> streams_, events_;
  uint64_t time_ = 0, lastRecord_ = 0;
  /// What the host has not waited for.
  std::vector<Work> pending_;
  std::optional<Work> launch_;

  void watchHost(const Work &work) const {
    if (!work.hostBytes.empty())
      findings_.machine.stream.batch().log.watches.add(work.hostBytes.front().begin, work.hostBytes.back().end,
                                                       work.writesHost);
  }

  /// Null for a memory that no other work can reach.
  Touched *touchedBy(Work &work, Space space, uint32_t allocation, bool isWrite) const {
    if (space != Space::GM || isStaticData(space, allocation)) return nullptr;
    Touched &touched = work.gm[allocation][isWrite ? 1 : 0];
    touched.allocationBytes = findings_.machine.gm[allocation].bytes;
    return &touched;
  }

  void touch(Work &work, const Footprint &footprint, bool isWrite) const {
    if (Touched *touched = touchedBy(work, footprint.space, footprint.allocation, isWrite)) touched->add(footprint);
  }

  void submit(const HostAccess &access, bool isFree) {
    if (!access.stream.isAsynchronous && pending_.empty()) return;
    Work work{access.site, access.stream, isFree, !access.isOwnCode};
    work.writesHost = access.isWrite;
    if (access.inHostMemory) access.bytes.forEachSpan([&](ByteRange span) { work.hostBytes.push_back(span); });
    else touch(work, access.bytes, access.isWrite);
    submit(std::move(work));
  }

  void submit(Work work) {
    Clock &clock = work.stream.isAsynchronous ? streams_[work.stream.handle] : host_;
    join(clock, host_);
    for (Work &earlier : pending_) {
      if (!earlier.isKnownTo(clock)) compare(earlier, work);
    }
    if (!work.stream.isAsynchronous) return;
    clock[work.stream.handle] = work.time = ++time_;
    watchHost(work);
    // With no event between them, nothing can wait for one turn of a loop and not for the next.
    const auto same = std::ranges::find_if(pending_, [&](const Work &each) {
      return each.time > lastRecord_ && each.site == work.site && each.stream.handle == work.stream.handle &&
             each.hostBytes.empty() && work.hostBytes.empty();
    });
    if (same == pending_.end()) return pending_.push_back(std::move(work));
    same->time = work.time;
    for (auto &[allocation, sides] : work.gm) {
      for (size_t side = 0; side < sides.size(); ++side) same->gm[allocation][side].add(sides[side]);
    }
  }

  void compare(Work &earlier, Work &later) {
    for (auto &[allocation, sides] : later.gm) {
      const auto its = earlier.gm.find(allocation);
      if (its == earlier.gm.end()) continue;
      for (const auto &[wrote, writes] : {std::pair{1, 0}, {1, 1}, {0, 1}}) {
        const std::optional<ByteRange> shared = its->second[wrote].firstSharedWith(sides[writes]);
        if (shared)
          report(earlier, wrote != 0, later, writes != 0, findings_.describeBytes(Space::GM, allocation, *shared));
      }
    }
    const auto meetsEarlier = [&](ByteRange bytes) {
      const auto next = std::ranges::upper_bound(earlier.hostBytes, bytes.begin, {}, &ByteRange::end);
      return next != earlier.hostBytes.end() && next->overlaps(bytes);
    };
    if ((earlier.writesHost || later.writesHost) && std::ranges::any_of(later.hostBytes, meetsEarlier))
      report(earlier, earlier.writesHost, later, later.writesHost, "the host's buffer");
  }

  Text cure(const Work &earlier, const Work &later) const {
    if (earlier.missedBy) {
      return say(
          "The {} at {} does not wait for it: that is for another stream, or for an event that was recorded earlier.",
          findings_.api(*earlier.missedBy), findings_.lineOf(*earlier.missedBy, later.site));
    }
    return later.stream.isAsynchronous ? "Use one stream for both, or put aclrtRecordEvent after the first and "
                                         "aclrtStreamWaitEvent before the second."
                                       : "Work in a stream only starts when its call returns. Call "
                                         "aclrtSynchronizeStream on that stream first.";
  }

  void report(const Work &earlier, bool wrote, const Work &later, bool writes, const Text &bytes) {
    findings_.nextStep();
    findings_.report(kStreamRace, later.site, earlier.site, [&]() -> Diagnostic {
      const std::string &first = findings_.api(earlier.site), &second = findings_.api(later.site);
      const char *verb = later.isFree ? "frees" : writes ? "writes" : "reads";
      // The manual does not say whether the runtime's blocking calls wait for the default stream.
      const bool mayWait = earlier.stream.handle == nullptr && later.isRuntimeCall && !later.stream.isAsynchronous;
      return {kStreamRace,
              mayWait ? Severity::Warning : Severity::Error,
              wrote ? say("{} {} {} while {} can still be writing there", second, verb, bytes, first)
                    : say("{} {} {} while {} can still be reading there", second, verb, bytes, first),
              cure(earlier, later),
              {findings_.at(later.site, later.stream.isAsynchronous ? say("{}, in another stream", second)
                                                                    : say("{}, on the host", second)),
               findings_.at(earlier.site, say("{} is put into its stream here", first))}};
    });
  }
};

const Registered<StreamRace> kStreamRaceCheck;

} // namespace
} // namespace aicore

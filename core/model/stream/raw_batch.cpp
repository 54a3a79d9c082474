#include "model/stream/raw_batch.h"

#include <algorithm>
#include <bit>

namespace aicore {
namespace {

uint32_t placeInBlock(uint32_t thread) {
  return thread == RawAccess::kNoThread ? 0 : thread % RawAccess::kThreadsPerBlock;
}

using Run = RawBatch::Run;

bool reaches(const Run &run, uint32_t offset) { return offset - run.begin <= run.end - run.begin; }

/// A loop takes turns among a few places.
Run *recentRunReaching(std::span<Run> runs, abi::LoggedAccess entry) {
  constexpr size_t kRecent = 8;
  for (Run &run : runs.last(std::min(runs.size(), kRecent))) {
    if (run.source == entry.source && reaches(run, entry.offset)) return &run;
  }
  return nullptr;
}

} // namespace

uint8_t RawBatch::sourceOf(const RawAccess &access) {
  RawAccess common = access;
  common.offset = 0;
  common.thread -= placeInBlock(access.thread);
  for (size_t i = sources_.size(); i-- > 0;) {
    if (common == sources_[i]) return static_cast<uint8_t>(i);
  }
  sources_.push_back({common});
  return static_cast<uint8_t>(sources_.size() - 1);
}

void RawBatch::add(const RawAccess &access, const void *address) {
  log.append(address, access.bytes, access.isWrite, static_cast<uint32_t>(access.offset), placeInBlock(access.thread),
             sourceOf(access));
}

void RawBatch::openWindow(abi::CodeSite codeSite, const void *address, uintptr_t begin, uintptr_t bytes,
                          uint64_t chain) {
  const abi::LoggedAccess last = entries().back();
  const Source &source = sources_[last.source];
  if (bytes < source.bytes) return;
  abi::AccessWindow &window = log.windowOf(codeSite, source.isWrite);
  if (window.starts == 0) openWindows_.push_back(&window);
  const uintptr_t origin = reinterpret_cast<uintptr_t>(address) - last.offset;
  window = {codeSite, source.bytes, begin, bytes - source.bytes + 1, origin, last.source, chain};
}

void RawBatch::close() {
  log.settle();
  for (abi::AccessWindow *window : openWindows_) window->starts = 0;
  openWindows_.clear();
  findStripes();
  for (Source &source : sources_) source.entries = 0, source.hull = {INT64_MAX, 0};
  for (const Stripe &stripe : stripes_) {
    for (const abi::LoggedAccess &entry : stripe.first) {
      Source &source = sources_[entry.source];
      source.entries += stripe.lanes;
      source.hull = {std::min<int64_t>(source.hull.begin, entry.offset),
                     std::max(source.hull.end, entry.offset + int64_t{source.bytes} * stripe.lanes)};
    }
  }
}

void RawBatch::findStripes() {
  constexpr uint32_t kFewestLanes = 4;
  const abi::LoggedAccess *loose = log.entries.data(), *const end = loose + log.size;
  // Entries are compared as numbers, without their top byte, which is keepsValue.
  const auto bits = [](abi::LoggedAccess entry) { return std::bit_cast<uint64_t>(entry) << 8; };
  std::array<uint64_t, kMostSources> steps;
  for (size_t i = 0; i < sources_.size(); ++i) steps[i] = bits({sources_[i].bytes, 1, 0, false});
  stripes_.clear();
  for (const abi::LoggedAccess *first = loose; first != end;) {
    const abi::LoggedAccess *next = std::find_if(first, end, [&](auto entry) { return entry.thread != first->thread; });
    const std::span row(first, next);
    for (const auto *above = first; next != end && bits(*next) - bits(*above) == steps[above->source]; ++above) ++next;
    const auto lanes = static_cast<uint32_t>((next - first) / row.size());
    if (lanes >= kFewestLanes) {
      if (loose != first) stripes_.push_back({{loose, first}, 1});
      stripes_.push_back({row, lanes});
      loose = first + lanes * row.size();
    }
    first += lanes * row.size();
  }
  if (loose != end) stripes_.push_back({{loose, end}, 1});
}

void RawBatch::clear() {
  log.size = 0;
  sources_.clear();
  runCount_ = 0;
}

std::span<const Run> RawBatch::runs() const {
  if (runCount_ != 0) return {runs_.data(), runCount_};
  // After this many in a row, a source is taken to be scattered.
  constexpr uint32_t kMostMisses = 16;
  struct Latest {
    Run *run;
    uint32_t bytes, misses;
  };
  std::array<Latest, kMostSources> latestOf;
  Run none{~0U, ~0U, 0, 0};
  size_t count = 0;
  for (size_t i = 0; i < sources_.size(); ++i) latestOf[i] = {&none, sources_[i].bytes, 0};
  for (const Stripe &stripe : stripes_) {
    for (const abi::LoggedAccess &entry : stripe.first) {
      Latest &latest = latestOf[entry.source];
      if (!reaches(*latest.run, entry.offset)) {
        latest.run = latest.misses < kMostMisses ? recentRunReaching({runs_.data(), count}, entry) : nullptr;
        latest.misses = latest.run == nullptr ? latest.misses + 1 : 0;
        if (latest.run == nullptr)
          latest.run = &(runs_[count++] = {entry.offset, entry.offset, entry.thread, entry.source});
      }
      latest.run->end = std::max(latest.run->end, entry.offset + latest.bytes * stripe.lanes);
    }
  }
  return {runs_.data(), runCount_ = count};
}

} // namespace aicore

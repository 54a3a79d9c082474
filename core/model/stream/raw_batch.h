// The accesses through raw pointers that one core has made since anything else happened.
#pragma once

#include <span>
#include <vector>

#include "aicore/simt/access_log.h"
#include "model/stream/raw_access.h"

namespace aicore {

/// Iterating it gives each RawAccess in order. A busy observer goes by the runs, or by the stripes.
class RawBatch {
public:
  static constexpr size_t kMostSources = 256;

  /// What some entries have in common. Its offset is 0, and its thread is the first of the block.
  struct Source : RawAccess {
    uint32_t entries = 0;
    /// From the lowest of their bytes to the highest.
    ByteRange hull{};
  };

  /// Neighbouring accesses of one source, taken as one.
  struct Run {
    uint32_t begin, end;
    uint16_t firstThread;
    uint8_t source;

    ByteRange range() const { return {begin, end}; }
  };

  /// Entries that are the first of `lanes` rows. In each row the next thread does the same to the next elements.
  struct Stripe {
    std::span<const abi::LoggedAccess> first;
    /// With 1, the entries are of any threads.
    uint32_t lanes;

    const abi::LoggedAccess &at(size_t lane, size_t column) const { return first.data()[lane * first.size() + column]; }
  };

  class Iterator {
  public:
    Iterator(const RawBatch &batch, const abi::LoggedAccess *entry) : batch_(&batch), entry_(entry) {}
    RawAccess operator*() const { return batch_->expand(*entry_); }
    void operator++() { ++entry_; }
    bool operator==(const Iterator &) const = default;

  private:
    const RawBatch *batch_;
    const abi::LoggedAccess *entry_;
  };

  abi::AccessLog log;

  Iterator begin() const { return {*this, log.entries.data()}; }
  Iterator end() const { return {*this, log.entries.data() + log.size}; }
  std::span<const abi::LoggedAccess> entries() const { return {log.entries.data(), log.size}; }
  std::span<const Source> sources() const { return sources_; }
  /// They cover the entries, in order.
  std::span<const Stripe> stripes() const { return stripes_; }
  /// They cover the same bytes as the entries.
  std::span<const Run> runs() const;
  /// Calls `visit` with a RawAccess for each run of the sources that `wants` takes.
  template <typename Wants, typename Visitor> void forEachRun(Wants wants, Visitor visit) const {
    std::array<bool, kMostSources> isWanted;
    bool wantsAny = false;
    for (size_t i = 0; i < sources_.size(); ++i) wantsAny |= isWanted[i] = wants(sources_[i]);
    for (const Run &run : wantsAny ? runs() : std::span<const Run>()) {
      if (!isWanted[run.source]) continue;
      RawAccess access = expand({run.begin, run.firstThread, run.source, false});
      access.bytes = run.end - run.begin;
      visit(access);
    }
  }
  template <typename Visitor> void forEachRun(Visitor visit) const {
    forEachRun([](const Source & /*source*/) { return true; }, visit);
  }

  RawAccess expand(abi::LoggedAccess entry) const {
    RawAccess access = sources_[entry.source];
    access.offset = entry.offset;
    access.thread += entry.thread;
    access.keepsValue = entry.keepsValue;
    return access;
  }

  bool isFull() const { return log.size == abi::AccessLog::kCapacity || sources_.size() == kMostSources; }
  /// The access is about to happen.
  void add(const RawAccess &access, const void *address);
  /// Lets the program log more accesses like the last one itself, within `bytes` from `begin`, until the batch ends.
  void openWindow(abi::CodeSite codeSite, const void *address, uintptr_t begin, uintptr_t bytes, uint64_t chain);
  /// Readies it for the observers.
  void close();
  void clear();

private:
  std::vector<Source> sources_;
  std::vector<abi::AccessWindow *> openWindows_;
  std::vector<Stripe> stripes_;
  mutable std::array<Run, abi::AccessLog::kCapacity> runs_;
  /// 0 until they are asked for.
  mutable size_t runCount_ = 0;

  uint8_t sourceOf(const RawAccess &access);
  void findStripes();
};

} // namespace aicore

// cache-line. Scalar accesses to GM go through a write-back cache in each core, which nothing keeps coherent with
// other cores or with copies. The model's memory is always coherent, so this says where the chip's would not be.
#pragma once

#include <set>

#include "observers/checks/races.h"

namespace aicore {

class DataCache : public Observer {
public:
  /// It must see each instruction after `races` has.
  DataCache(Findings &findings, Races &races) : findings_(findings), races_(races) {}

  void onLaunch(const LaunchInfo &launch) override;
  void onInstruction(const Instruction &instruction) override;
  void onRawAccesses(const RawBatch &batch) override;
  void onBlockEnd(uint32_t core) override;

private:
  static constexpr int64_t kLineBytes = 64;

  struct Party {
    Moment moment;
    uint32_t block;
    SiteId site;

    bool sharesCacheWith(const Party &other) const { return moment.core == other.moment.core && block == other.block; }
  };

  /// A core's copy of a line. The masks have a bit for each byte.
  struct Copy {
    /// The access that brought it in, or the last store.
    Party holder;
    uint64_t dirty = 0;
    /// Bytes that `outdater` may have changed in GM since the copy was made.
    uint64_t stale = 0;
    Party outdater{};
    /// A dirty copy is remembered after it has gone, for those who are not ordered after that.
    bool isGone = false;
    std::optional<Moment> flushedAt{};
    uint64_t storedAt = 0, goneAt = 0;
  };

  struct Flush {
    SiteId site;
    uint64_t time;
  };

  /// The allocation, and the line in it.
  using LineId = std::pair<uint32_t, int64_t>;

  Findings &findings_;
  Races &races_;
  std::map<LineId, std::vector<Copy>> lines_;
  /// By core: the lines that it holds, or held until it flushed them one by one.
  std::map<uint32_t, std::set<LineId>> held_;
  /// By core: its latest, for the cure.
  std::map<uint32_t, Flush> flushes_;
  /// By core: the time of its latest barrier for GM.
  std::map<uint32_t, uint64_t> barriers_;
  uint64_t time_ = 0;

  void preload(const Instruction &instruction);
  /// The scalar unit reaches that memory without its cache.
  void checkSsBufferAccess(SiteId site, int64_t offset);
  void scalarAccess(const Party &party, uint32_t allocation, ByteRange bytes, bool isWrite);
  void uncachedAccess(const Party &party, const Footprint &footprint, bool isWrite);
  Copy &fill(const Party &party, LineId line, uint64_t wanted);
  /// Checks an access against the copies in other caches, or in all of them if it does not go through one.
  void meetCopies(const Party &party, LineId line, std::vector<Copy> &copies, uint64_t bytes, bool isWrite,
                  bool isCached);
  void drop(uint32_t core, LineId line, std::optional<Moment> flushedAt);
  void dropAll(uint32_t core, std::optional<Moment> flushedAt);

  enum class Fault : uint8_t { LostUpdate, StaleRead, NotWrittenBack };
  void report(Fault fault, LineId line, const Party &party, const Party &other, const Copy *unflushed = nullptr);
  /// For a flush of the whole cache that writes nothing back.
  void reportDiscarded(const Party &party);
  /// The manual promises a flush only from its address to the end of the line.
  void warnOfStoresBefore(const Party &party, const Footprint &flushed);
  /// For a store that bypasses the cache.
  void warnOfPendingWriteBack(const Party &party, const Footprint &store);
  Text cureForStaleRead(const Party &reader) const;
  Text cureForUnflushed(const Copy &copy) const;
};

} // namespace aicore

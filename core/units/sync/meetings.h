// The signals that cores have sent and not yet received in one launch. Every way to synchronise cores is made of them.
#pragma once

#include <deque>
#include <map>

#include "units/sync/marks.h"

namespace aicore {

/// Names a place where signals gather, or where they wait to be received.
struct Slot {
  enum class Kind : uint8_t {
    Flag,
    PairFlag,
    AllCores,
    GroupFlag,
    CubeFlag,
    Barrier,
    SoftwareBarrier,
    BlockFlag,
    BlockOrder,
    Message
  };

  Kind kind;
  /// A core's index, or an address in GM.
  uintptr_t owner = 0;
  int64_t id = 0;
  auto operator<=>(const Slot &) const = default;
};

/// When each of `senders` cores has sent one more signal to `gathering`, each of `receivers` gets one.
struct SignalRoute {
  Slot gathering;
  int64_t senders;
  std::vector<Slot> receivers;
};

struct MutexState {
  std::optional<SiteId> lockedAt;
  Pipe pipe = Pipe::All; ///< That holds it, or held it last.
  uint32_t meeting = 0;
  bool isAllocated = false;
};

/// A core's last mode for one flag, and its sets in modes 0 and 1 that it has not yet waited for.
struct FlagUse {
  int64_t mode = 0, unanswered = 0;
};

/// What units/service.h keeps for a core.
struct ServiceState {
  std::deque<std::vector<uint8_t>> mail;
  std::vector<uint64_t> words;
  std::pair<int64_t, size_t> blockAndRetiredQueues;
};

struct Meetings {
public:
  static constexpr size_t kMutexes = 32;
  static Meetings &of(const Call &call);

  explicit Meetings(size_t cores) : mutexes(cores), services(cores), waits_(cores), clocks_(cores, Clock(cores)) {}

  /// By core.
  std::vector<std::array<MutexState, kMutexes>> mutexes;
  std::vector<ServiceState> services;
  /// By block. Each frees its memory.
  std::map<int64_t, std::shared_ptr<uint8_t>> ssBuffers;
  std::optional<SiteId> unmixedKernel;
  /// By vector core.
  std::map<int64_t, bool> hasBlockOrder;
  Marks marks;
  /// By core and flag.
  std::map<std::pair<uint32_t, int64_t>, FlagUse> flagUses;
  /// By address, how many more calls of IBSet there have been than of IBWait.
  std::map<const uint8_t *, int64_t> blockFlags;
  /// A call that polls a workspace, and a set of one of the flags that SyncAll uses in hardware.
  std::optional<SiteId> softwareSync, barrierFlag;
  bool hasHardwareBarrier = false;

  uint32_t newMeeting() { return ++meetings_; }

  /// `sender` tells the senders of one route apart.
  void signal(const Call &call, Pipe pipe, const SignalRoute &route, int64_t sender);
  /// `until` completes "it is held until ...", for the report of a deadlock.
  void beginWait(const Call &call, Pipe pipe, Slot slot, Text until);
  /// Receives the signal and ends the wait, if it has come.
  bool mustWait(const Call &call);

  /// Adds what each core and pipe waits for, and the signals that lack a partner.
  void describeWaits(const Machine &machine, Diagnostic &diagnostic) const;
  /// Reports what shows only at the launch's end, such as flags that are still set and mutexes that are still locked.
  void reportLeftovers(Machine &machine) const;

private:
  /// For each core, how many of its waits are known to be over.
  using Clock = std::vector<uint32_t>;

  struct Round {
    uint32_t meeting;
    SiteId site;
    int64_t senders, arrived = 0;
    size_t unreceived = 0;
    Clock clock{};
  };
  struct Gathering {
    std::map<int64_t, size_t> sent;
    size_t completed = 0;
    std::deque<Round> open;
  };
  struct Inbox {
    std::deque<std::shared_ptr<Round>> rounds;
    /// The receiver's clock at each receipt that a later signal may still need to follow.
    std::deque<uint32_t> receipts;
    size_t delivered = 0;
  };
  struct Wait {
    Slot slot;
    Pipe pipe;
    Text until;
  };

  uint32_t meetings_ = 0;
  std::map<Slot, Gathering> gatherings_;
  std::map<Slot, Inbox> inboxes_;
  std::vector<std::optional<Wait>> waits_;
  std::vector<Clock> clocks_;

  void deliver(const Call &call, const std::shared_ptr<Round> &round, const Slot &slot);
};

} // namespace aicore

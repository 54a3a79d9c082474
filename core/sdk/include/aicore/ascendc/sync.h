// Events, barriers and mutexes.
#pragma once

#include "aicore/ascendc/system.h"
#include "aicore/sync_abi.h"

// In the order of aicore::abi::Pipe.
enum pipe_t : uint8_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX, PIPE_ALL };

enum event_t : int32_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace AscendC {

using TEventID = int8_t;

enum class HardEvent : uint8_t {
#define AICORE_EVENTS_FROM(from)                                                                                       \
  from##_S = PIPE_##from << 3, from##_V, from##_M, from##_MTE1, from##_MTE2, from##_MTE3, from##_FIX
  AICORE_EVENTS_FROM(S),
  AICORE_EVENTS_FROM(V),
  AICORE_EVENTS_FROM(M),
  AICORE_EVENTS_FROM(MTE1),
  AICORE_EVENTS_FROM(MTE2),
  AICORE_EVENTS_FROM(MTE3),
  AICORE_EVENTS_FROM(FIX),
#undef AICORE_EVENTS_FROM
  MAX,
};

} // namespace AscendC

namespace aicore::sdk {

constexpr abi::Event pipesOf(AscendC::HardEvent event) {
  return {static_cast<abi::Pipe>(static_cast<uint8_t>(event) >> 3),
          static_cast<abi::Pipe>(static_cast<uint8_t>(event) & 7)};
}

constexpr abi::Event pipesOf(pipe_t from, pipe_t to) {
  return {static_cast<abi::Pipe>(from), static_cast<abi::Pipe>(to)};
}

} // namespace aicore::sdk

namespace AscendC {

template <HardEvent event> void SetFlag(int64_t eventID, sdk::Caller at = {}) {
  abi::aicore_event(at("SetFlag"), abi::EventAction::SetFlag, sdk::pipesOf(event), eventID);
}

template <HardEvent event> void WaitFlag(int64_t eventID, sdk::Caller at = {}) {
  abi::aicore_event(at("WaitFlag"), abi::EventAction::Wait, sdk::pipesOf(event), eventID);
}

template <pipe_t from, pipe_t to> class TQueSync {
public:
  void SetFlag(int64_t id, sdk::Caller at = {}) {
    abi::aicore_event(at("TQueSync::SetFlag"), abi::EventAction::SetFlag, sdk::pipesOf(from, to), id);
  }
  void WaitFlag(int64_t id, sdk::Caller at = {}) {
    abi::aicore_event(at("TQueSync::WaitFlag"), abi::EventAction::Wait, sdk::pipesOf(from, to), id);
  }
};

template <pipe_t pipe> void PipeBarrier(sdk::Caller at = {}) {
  abi::aicore_barrier(at("PipeBarrier"), static_cast<abi::Pipe>(pipe));
}

using MutexID = uint8_t;

struct Mutex {
  template <pipe_t pipe> static void Lock(int64_t id, sdk::Caller at = {}) {
    abi::aicore_mutex(at("Mutex::Lock"), abi::MutexAction::Lock, static_cast<abi::Pipe>(pipe), id);
  }
  template <pipe_t pipe> static void Unlock(int64_t id, sdk::Caller at = {}) {
    abi::aicore_mutex(at("Mutex::Unlock"), abi::MutexAction::Unlock, static_cast<abi::Pipe>(pipe), id);
  }
};

inline MutexID AllocMutexID(sdk::Caller at = {}) {
  return abi::aicore_mutex(at("AllocMutexID"), abi::MutexAction::Allocate, {}, 0);
}
inline void ReleaseMutexID(int64_t id, sdk::Caller at = {}) {
  abi::aicore_mutex(at("ReleaseMutexID"), abi::MutexAction::Release, {}, id);
}

} // namespace AscendC

// The compiler's own forms.
inline void set_flag(pipe_t from, pipe_t to, int64_t id, aicore::sdk::Caller at = {}) {
  aicore::abi::aicore_event(at("set_flag"), aicore::abi::EventAction::Set, aicore::sdk::pipesOf(from, to), id);
}
inline void wait_flag(pipe_t from, pipe_t to, int64_t id, aicore::sdk::Caller at = {}) {
  aicore::abi::aicore_event(at("wait_flag"), aicore::abi::EventAction::Wait, aicore::sdk::pipesOf(from, to), id);
}
inline void pipe_barrier(pipe_t pipe, aicore::sdk::Caller at = {}) {
  aicore::abi::aicore_barrier(at("pipe_barrier"), static_cast<aicore::abi::Pipe>(pipe));
}

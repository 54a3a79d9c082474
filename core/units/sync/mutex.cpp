#include "units/sync/mutex.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "units/sync/meetings.h"

namespace aicore {
namespace {

constexpr int64_t kUserMutexes = 28;

// A pipe that locks again what it has just unlocked waits for nothing, and adds to the same meeting.
void lock(const Call &call, MutexState &mutex, Pipe pipe, int64_t id) {
  if (mutex.lockedAt) {
    call.fail(Code::EventMisuse,
              say("mutex {} is locked on {} while {} still holds it", id, nameOf(pipe), nameOf(mutex.pipe)),
              "In program order, each Lock must be followed by its Unlock before the next Lock of that id.",
              {call.machine.sites.at(*mutex.lockedAt, "locked here")});
  }
  if (mutex.pipe != pipe) {
    if (mutex.meeting != 0) call.issue(operations::kAwait, {.pipe = pipe, .meeting = {mutex.meeting, true}});
    mutex.meeting = Meetings::of(call).newMeeting();
  }
  mutex.pipe = pipe;
  mutex.lockedAt = call.site;
}

void unlock(const Call &call, MutexState &mutex, Pipe pipe, int64_t id) {
  if (!mutex.lockedAt || mutex.pipe != pipe) {
    call.fail(Code::EventMisuse, say("mutex {} is unlocked on {}, which does not hold it", id, nameOf(pipe)),
              "Lock it first, and name the same pipe in both calls.");
  }
  call.issue(operations::kSignal, {.pipe = pipe, .meeting = {mutex.meeting}});
  mutex.lockedAt.reset();
}

} // namespace

uint8_t useMutex(const Call &call, abi::MutexAction action, Pipe pipe, int64_t id) {
  if (!call.has(Feature::Mutexes)) call.requireType(Type::Other, types::none);
  call.requireRange("the id", id, 0, Meetings::kMutexes - 1);
  if (pipe == Pipe::All) call.fail(Code::ParameterRange, "a mutex is held by one pipe, not by PIPE_ALL");
  auto &mutexes = Meetings::of(call).mutexes[call.core.index];
  switch (action) {
  case abi::MutexAction::Lock:
    if (id >= kUserMutexes)
      call.report(Severity::Warning, Code::EventMisuse, say("mutex {} is reserved for the system", id),
                  "Use the ids 0 to 27.");
    else if (call.core.block.pipe.created && !mutexes[id].isAllocated)
      call.report(Severity::Warning, Code::EventMisuse,
                  say("mutex {} does not come from AllocMutexID, so the TPipe may use it too", id));
    [[fallthrough]];
  case abi::MutexAction::LockAnyId: lock(call, mutexes[id], pipe, id); break;
  case abi::MutexAction::Unlock: unlock(call, mutexes[id], pipe, id); break;
  case abi::MutexAction::Allocate:
    id = std::ranges::find(mutexes, false, &MutexState::isAllocated) - mutexes.begin();
    if (id >= kUserMutexes)
      call.fail(Code::EventMisuse, say("all {} mutex ids are allocated", kUserMutexes),
                "Call ReleaseMutexID when an id has served.");
    mutexes[id].isAllocated = true;
    Meetings::of(call).marks.exchange(call, abi::Mark::MutexId, id, 1);
    break;
  case abi::MutexAction::Release:
    if (!std::exchange(mutexes[id].isAllocated, false))
      call.fail(Code::EventMisuse, say("mutex {} is released, but is not allocated", id));
    Meetings::of(call).marks.exchange(call, abi::Mark::MutexId, id, 0);
    break;
  }
  return static_cast<uint8_t>(id);
}

} // namespace aicore

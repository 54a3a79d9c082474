#include "units/sync/sync.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "units/sync/meetings.h"
#include "units/sync/pipe.h"

namespace aicore {
namespace {

std::string eventName(abi::Event pipes) { return fmt::format("{}_{}", nameOf(pipes.from), nameOf(pipes.to)); }

int32_t firstFreeId(const Call &call, const EventFlags &flags, abi::Event pipes) {
  requirePipe(call);
  const int id = std::countr_one(flags.allocated);
  if (id >= call.chip().eventIds) {
    call.fail(Code::EventMisuse,
              say("all {} ids of the event {} are allocated", call.chip().eventIds, eventName(pipes)),
              "Call ReleaseEventID when an id has served.");
  }
  return id;
}

void markId(const Call &call, abi::Event pipes, int64_t id, bool isAllocated) {
  const int64_t pair = static_cast<int64_t>(pipes.from) << 8 | static_cast<int64_t>(pipes.to);
  Meetings::of(call).marks.exchange(call, abi::Mark::EventId, pair << 8 | id, isAllocated ? 1 : 0);
}

/// Whether the manual's tables have the event, on the chips that they cover.
bool isListedEvent(abi::Event pipes) {
  const auto joins = [&](Pipe one, std::initializer_list<Pipe> others) {
    return std::ranges::any_of(
        others, [&](Pipe other) { return std::minmax(one, other) == std::minmax(pipes.from, pipes.to); });
  };
  using enum Pipe;
  return !joins(S, {M, MTE1, FIX}) && !joins(V, {M, MTE1, FIX}) && !joins(M, {MTE3});
}

void checkUsersEvent(const Call &call, const EventFlags &flags, abi::Event pipes, int64_t id) {
  if (call.chip().cubeCores != 0 && !call.has(Feature::VectorFunctions) && !isListedEvent(pipes))
    call.report(Severity::Warning, Code::WrongChip, say("the manual does not list {} for this chip", eventName(pipes)));
  if (((flags.allocated | flags.fetched) >> id & 1) != 0) return;
  // A queue holds an id of the same event for as long as one of its hand-overs is pending.
  const auto holdsAnId = [&](const Buffer &buffer) {
    return buffer.pendingEvent && buffer.pendingEvent->from == pipes.from && buffer.pendingEvent->to == pipes.to;
  };
  const PipeState &pipe = call.core.block.pipe;
  if (std::ranges::none_of(std::span(pipe.buffers).subspan(pipe.retiredBuffers), holdsAnId)) return;
  call.report(
      Severity::Warning, Code::EventMisuse,
      say("id {} of the event {} does not come from the TPipe, so a queue may be using it", id, eventName(pipes)),
      "Take the id from FetchEventID or AllocEventID.");
}

} // namespace

int32_t event(const Call &call, abi::EventAction action, abi::Event pipes, int64_t id) {
  if (pipes.from >= Pipe::All || pipes.to >= Pipe::All) call.fail(Code::EventMisuse, "an event joins two single pipes");
  call.requireRange("the event id", id, 0, call.chip().eventIds - 1);
  EventFlags &flags = call.core.block.events[static_cast<size_t>(pipes.from)][static_cast<size_t>(pipes.to)];
  const auto bit = static_cast<uint8_t>(1U << id);
  const EventToken token{pipes.from, pipes.to, static_cast<uint32_t>(id)};
  switch (action) {
  case abi::EventAction::Fetch: {
    const int32_t fetched = firstFreeId(call, flags, pipes);
    flags.fetched |= 1U << fetched;
    return fetched;
  }
  case abi::EventAction::Allocate: {
    const int32_t allocated = firstFreeId(call, flags, pipes);
    flags.allocated |= 1U << allocated;
    markId(call, pipes, allocated, true);
    return allocated;
  }
  case abi::EventAction::Release:
    if ((flags.allocated & bit) == 0)
      call.report(
          Severity::Warning, Code::EventMisuse,
          say("id {} of the event {} is released, but AllocEventID has not given it out", id, eventName(pipes)));
    flags.allocated &= ~bit;
    markId(call, pipes, id, false);
    break;
  case abi::EventAction::Set:
  case abi::EventAction::SetFlag:
    if ((flags.set & bit) != 0) {
      call.fail(Code::EventMisuse,
                say("the event {} with id {} is set again before anything has waited for it", eventName(pipes), id),
                "An event is one bit, so the chip may hang. Give each pending SetFlag its own id, from AllocEventID.");
    }
    if (pipes.from == pipes.to) {
      call.report(Severity::Error, Code::EventMisuse,
                  say("the event {} joins a pipe to itself, and the chip has no such event", eventName(pipes)),
                  pipes.to == Pipe::S
                      ? "The hardware keeps scalar instructions in order. Remove the call."
                      : say("Use PipeBarrier<PIPE_{}>() to order a pipe with itself.", nameOf(pipes.to)));
    }
    if (action == abi::EventAction::SetFlag) checkUsersEvent(call, flags, pipes, id);
    flags.set |= bit;
    call.issue(operations::kSetFlag, {.pipe = pipes.from, .event = token});
    break;
  case abi::EventAction::Wait:
    if ((flags.set & bit) == 0) {
      call.fail(
          Code::Deadlock,
          say("{} waits for the event {} with id {}, which has not been set", nameOf(pipes.to), eventName(pipes), id),
          "Each WaitFlag needs an earlier SetFlag with the same event and id. A wait at the top of a loop needs "
          "one before the loop.");
    }
    flags.set &= ~bit;
    call.issue(operations::kWaitFlag, {.pipe = pipes.to, .event = token});
    break;
  }
  return 0;
}

void barrier(const Call &call, Pipe pipe) {
  if (pipe == Pipe::S)
    call.fail(Code::ParameterRange, "there is no barrier for PIPE_S",
              "The hardware keeps scalar instructions in order. Remove the call.");
  call.issue(operations::kPipeBarrier, {.pipe = pipe});
}

} // namespace aicore

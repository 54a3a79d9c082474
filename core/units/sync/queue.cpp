#include "units/sync/queue.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/machine/operand.h"
#include "units/sync/pipe.h"

namespace aicore {
namespace {

/// Where a queue's buffers lie, the pipe that fills them, and the pipe that drains them.
struct Handover {
  Position home;
  Pipe producer, consumer;
};

Handover handoverOf(const Call &call, abi::Route route) {
  using enum Position;
  if (route.from == GM && isInUb(route.to)) return {route.to, Pipe::MTE2, Pipe::V};
  if (isInUb(route.from) && route.to == GM) return {route.from, Pipe::V, Pipe::MTE3};
  if (route.from == VECIN && route.to == VECOUT) return {VECIN, Pipe::MTE2, Pipe::MTE3};
  // The manual omits this pair. Released kernels use it to pass data through UB.
  if (route.from == VECCALC && route.to == VECCALC) return {VECCALC, Pipe::MTE2, Pipe::MTE3};
  if (isInUb(route.from) && isInUb(route.to)) return {route.from, Pipe::V, Pipe::V};
  if (isInL1(route.to) && (route.from == GM || isInUb(route.from)))
    return {route.to, route.from == GM ? Pipe::MTE2 : Pipe::MTE3, Pipe::MTE1};
  if (route.to == A2 || route.to == B2 || route.to == C2)
    return {route.to, route.from == GM ? Pipe::MTE2 : Pipe::MTE1, Pipe::M};
  if (route.to == C2PIPE2GM) return {route.to, Pipe::FIX, Pipe::FIX};
  if (route.from == CO1) return {CO1, Pipe::M, call.chip().hasFixpipe() ? Pipe::FIX : Pipe::V};
  if (route.from == CO2 && route.to == GM) return {CO2, Pipe::V, Pipe::MTE3};
  if (route.from == CO2 && isInUb(route.to)) return {CO2, Pipe::V, Pipe::V};
  call.refuse(say("a queue from {} to {}", nameOf(route.from), nameOf(route.to)));
}

class QueueCall {
public:
  QueueCall(const Call &call, uint32_t id) : call_(call), pipe_(call.core.block.pipe), id_(id), queue_(find(id)) {}

  void allocate(abi::Tensor &tensor) {
    for (uint32_t tried = 0; tried < queue_.bufferCount; ++tried) {
      const uint32_t id = queue_.firstBuffer + queue_.nextToAllocate;
      queue_.nextToAllocate = (queue_.nextToAllocate + 1) % queue_.bufferCount;
      if (buffer(id).state != BufferState::Free) continue;
      checkEventBudget(buffer(id));
      checkStillHeld(call_, id);
      receive(id, BufferState::Allocated, tensor);
      const Footprint claimed{.space = localSpaceOf(call_, tensor.position),
                              .allocation = call_.core.index,
                              .base = tensor.offset,
                              .runBytes = tensor.bytes,
                              .buffer = id};
      call_.machine.stream.notify(&Observer::onBufferClaimed, claimed, call_.site);
      return;
    }
    const Buffer &oldest = buffer(queue_.firstBuffer + queue_.nextToAllocate);
    fail(say("no buffer is left for AllocTensor: the queue has {}, all in use", queue_.bufferCount),
         "Call FreeTensor on each tensor when it has served, or give InitBuffer more buffers.", oldest,
         "one is in use since here");
  }

  bool enqueue(const abi::Tensor &tensor, const abi::Route *route) {
    const Buffer &held = heldBuffer(tensor, id_);
    if (vacancies() == 0) {
      call_.report(Severity::Error, Code::QueueMisuse,
                   say("EnQue fails, because the queue's depth is {} and it is full", queue_.depth),
                   "The depth is the number of EnQue calls allowed before a DeQue. Raise it in the TQue's type.",
                   {at(buffer(queue_.queued.front()), "the tensor at its head entered here")});
      return false;
    }
    if (held.state == BufferState::Queued)
      fail("this tensor is already in the queue", "Take it out with DeQue first.", held, "it entered here");
    const Handover handover = handoverOf(call_, route != nullptr ? *route : queue_.route);
    send(tensor.buffer, BufferState::Queued, handover.producer, handover.consumer);
    queue_.queued.push_back(tensor.buffer);
    return true;
  }

  void dequeue(abi::Tensor &tensor) {
    if (queue_.queued.empty())
      call_.fail(Code::QueueMisuse, "DeQue finds the queue empty",
                 "Each DeQue needs an earlier EnQue on the same queue.");
    receive(queue_.queued.front(), BufferState::Dequeued, tensor);
    queue_.queued.erase(queue_.queued.begin());
  }

  void free(const abi::Tensor &tensor) {
    const uint32_t owner = ownerOf(tensor);
    const Buffer &held = heldBuffer(tensor, owner != 0 ? owner : id_);
    if (owner != id_) reportOtherQueue(held);
    if (held.state == BufferState::Queued)
      fail("FreeTensor is called on a tensor that is still in the queue",
           "Take it out with DeQue first, which also waits for its data.", held, "it entered here");
    if (held.state == BufferState::Allocated && held.position == Position::TSCM)
      call_.report(Severity::Warning, Code::QueueMisuse, say("{} needs {} first", call_.api(), "EnQue, DeQue"));
    send(tensor.buffer, BufferState::Free, queue_.consumer, queue_.producer);
  }

  int32_t queued() const { return static_cast<int32_t>(queue_.queued.size()); }

  /// A depth of 0 marks the in-place style, which has no limit of its own.
  int32_t vacancies() const {
    return static_cast<int32_t>(queue_.depth > 0 ? std::min<int64_t>(queue_.depth, INT32_MAX) : queue_.bufferCount) -
           queued();
  }

  int32_t idleBuffers() const {
    const auto own = std::span(pipe_.buffers).subspan(queue_.firstBuffer - 1, queue_.bufferCount);
    return static_cast<int32_t>(std::ranges::count(own, BufferState::Free, &Buffer::state));
  }

private:
  const Call &call_;
  PipeState &pipe_;
  uint32_t id_;
  Queue &queue_;

  Queue &find(uint32_t id) const {
    if (id <= pipe_.retiredQueues || id > pipe_.queues.size()) {
      call_.fail(Code::QueueMisuse, say("{} is called on a queue that has no buffers", call_.api()),
                 "Call InitBuffer on the queue first, and again after the TPipe is reset or destroyed.");
    }
    return pipe_.queues[id - 1];
  }

  Buffer &buffer(uint32_t id) const { return pipe_.buffers[id - 1]; }
  Location at(const Buffer &each, Text label) const {
    return call_.machine.sites.at(each.lastChange, std::move(label));
  }

  [[noreturn]] void fail(const Text &message, const Text &help, const Buffer &related, Text label) const {
    call_.fail(Code::QueueMisuse, message, help, {at(related, std::move(label))});
  }

  /// 0 for a tensor that is of no queue.
  uint32_t ownerOf(const abi::Tensor &tensor) const {
    return tensor.buffer != 0 && tensor.buffer <= pipe_.buffers.size() ? buffer(tensor.buffer).queue : 0;
  }

  // The buffer becomes free in its own queue, but behind this one's event. The race check says if that is too little.
  void reportOtherQueue(const Buffer &held) const {
    call_.report(Severity::Warning, Code::QueueMisuse,
                 say("{} is given a tensor that does not belong to this queue", call_.api()),
                 "A tensor goes back to the queue whose AllocTensor gave it.",
                 {call_.machine.sites.at(held.created, "its queue gets its buffers here")});
  }

  const Buffer &heldBuffer(const abi::Tensor &tensor, uint32_t queue) const {
    if (ownerOf(tensor) != queue) {
      call_.fail(Code::QueueMisuse, say("{} is given a tensor that does not belong to this queue", call_.api()),
                 "A tensor goes back to the queue whose AllocTensor gave it.");
    }
    const Buffer &held = buffer(tensor.buffer);
    if (held.state == BufferState::Free)
      fail(say("{} is given a tensor that has been freed", call_.api()), "Get a new one with AllocTensor.", held,
           "it was freed here");
    return held;
  }

  /// Each tensor in use holds one of its position's event ids, and a freed one keeps it until it is allocated again.
  void checkEventBudget(const Buffer &next) const {
    constexpr int kTscmBuffers = 10;
    const int limit = next.position == Position::TSCM ? kTscmBuffers : call_.chip().eventIds;
    const auto live = std::span(pipe_.buffers).subspan(pipe_.retiredBuffers);
    if (std::ssize(live) <= limit) return;
    int inUse = 0, freed = 0;
    for (const Buffer &each : live) {
      if (each.position != next.position || &each == &next) continue;
      if (each.state != BufferState::Free) ++inUse;
      else if (each.pendingEvent && each.isCounted) ++freed;
    }
    if (inUse >= limit) {
      call_.fail(Code::QueueMisuse,
                 say("{} tensors at {} are already in use, which is all that the {} allows", limit,
                     nameOf(next.position), call_.chip().name),
                 "The chip would hang. Free some first, or put several tensors in one buffer.");
    }
    if (inUse + freed < limit) return;
    call_.report(Severity::Warning, Code::QueueMisuse,
                 say("{} other buffers at {} already hold all of its event ids", inUse + freed, nameOf(next.position)),
                 "A freed buffer keeps its id. Call FreeAllEvent on a queue that has served, or use fewer buffers.");
  }

  void send(uint32_t id, BufferState state, Pipe from, Pipe to) {
    Buffer &sent = buffer(id);
    sent.state = state;
    sent.lastChange = call_.site;
    if (from == to) return;
    sent.pendingEvent = {from, to, EventToken::kFirstQueueId + id};
    call_.issue(state == BufferState::Queued ? operations::kEnQue : operations::kFreeTensor,
                {.pipe = from, .event = *sent.pendingEvent});
  }

  void receive(uint32_t id, BufferState state, abi::Tensor &tensor) {
    Buffer &received = buffer(id);
    received.state = state;
    received.lastChange = call_.site;
    if (received.pendingEvent)
      call_.issue(state == BufferState::Dequeued ? operations::kDeQue : operations::kAllocTensor,
                  {.pipe = received.pendingEvent->to, .event = *received.pendingEvent});
    received.pendingEvent.reset();
    viewBuffer(call_, id, tensor);
  }
};

} // namespace

uint32_t createQueue(const Call &call, abi::Route route, int64_t depth, int64_t buffers, int64_t bytes) {
  std::vector<Queue> &queues = call.core.block.pipe.queues;
  const auto id = static_cast<uint32_t>(queues.size() + 1);
  const auto [home, producer, consumer] = handoverOf(call, route);
  const uint32_t first = allocateBuffers(call, home, buffers, bytes, id);
  queues.push_back({route, depth, first, static_cast<uint32_t>(buffers), producer, consumer});
  return id;
}

bool useQueue(const Call &call, uint32_t id, abi::QueueAction action, const abi::Route *route, abi::Tensor &tensor) {
  QueueCall queue(call, id);
  switch (action) {
  case abi::QueueAction::Allocate: queue.allocate(tensor); break;
  case abi::QueueAction::Enqueue: return queue.enqueue(tensor, route);
  case abi::QueueAction::Dequeue: queue.dequeue(tensor); break;
  case abi::QueueAction::Free: queue.free(tensor); break;
  }
  return true;
}

int32_t queryQueue(const Call &call, uint32_t id, abi::QueueQuery query) {
  const QueueCall queue(call, id);
  switch (query) {
  case abi::QueueQuery::Queued: return queue.queued();
  case abi::QueueQuery::Vacancies: return queue.vacancies();
  case abi::QueueQuery::IdleBuffers: break;
  }
  return queue.idleBuffers();
}

} // namespace aicore

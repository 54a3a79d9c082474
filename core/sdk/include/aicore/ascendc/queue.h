// TPipe, and the queues and buffers that it gives memory to.
#pragma once

#include "aicore/ascendc/sync.h"
#include "aicore/ascendc/tensor.h"

namespace AscendC {

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0> class TQueBind {
public:
  template <typename T> LocalTensor<T> AllocTensor(sdk::Caller at = {}) {
    LocalTensor<T> tensor;
    AllocTensor(tensor, at);
    return tensor;
  }

  template <typename T> void AllocTensor(LocalTensor<T> &tensor, sdk::Caller at = {}) {
    abi::aicore_queue(at("AllocTensor"), id_, abi::QueueAction::Allocate, nullptr, &tensor.view);
  }

  template <typename T> bool EnQue(LocalTensor<T> tensor, sdk::Caller at = {}) {
    return abi::aicore_queue(at("EnQue"), id_, abi::QueueAction::Enqueue, nullptr, &tensor.view);
  }

  template <TPosition from, TPosition to, typename T> bool EnQue(LocalTensor<T> tensor, sdk::Caller at = {}) {
    const abi::Route route{from, to};
    return abi::aicore_queue(at("EnQue"), id_, abi::QueueAction::Enqueue, &route, &tensor.view);
  }

  template <typename T> LocalTensor<T> DeQue(sdk::Caller at = {}) {
    LocalTensor<T> tensor;
    DeQue(tensor, at);
    return tensor;
  }

  template <typename T> void DeQue(LocalTensor<T> &tensor, sdk::Caller at = {}) {
    abi::aicore_queue(at("DeQue"), id_, abi::QueueAction::Dequeue, nullptr, &tensor.view);
  }

  template <TPosition from, TPosition to, typename T> LocalTensor<T> DeQue(sdk::Caller at = {}) {
    const abi::Route route{from, to};
    LocalTensor<T> tensor;
    abi::aicore_queue(at("DeQue"), id_, abi::QueueAction::Dequeue, &route, &tensor.view);
    return tensor;
  }

  template <typename T> void FreeTensor(LocalTensor<T> tensor, sdk::Caller at = {}) {
    abi::aicore_queue(at("FreeTensor"), id_, abi::QueueAction::Free, nullptr, &tensor.view);
  }

  int32_t GetTensorCountInQue(sdk::Caller at = {}) {
    return abi::aicore_queue_query(at("GetTensorCountInQue"), id_, abi::QueueQuery::Queued);
  }
  bool HasTensorInQue(sdk::Caller at = {}) {
    return abi::aicore_queue_query(at("HasTensorInQue"), id_, abi::QueueQuery::Queued) > 0;
  }
  bool VacantInQue(sdk::Caller at = {}) {
    return abi::aicore_queue_query(at("VacantInQue"), id_, abi::QueueQuery::Vacancies) > 0;
  }
  bool HasIdleBuffer(sdk::Caller at = {}) {
    return abi::aicore_queue_query(at("HasIdleBuffer"), id_, abi::QueueQuery::IdleBuffers) > 0;
  }

private:
  friend class TPipe;
  uint32_t id_ = 0;
};

} // namespace AscendC

namespace aicore::sdk {

/// The hand-over that a TQue's single position stands for.
constexpr abi::Route routeOf(abi::Position position) {
  using enum abi::Position;
  switch (position) {
  case VECOUT:
  case CO2: return {position, GM};
  case VECCALC: return {VECCALC, VECCALC};
  case A2: return {A1, A2};
  case B2: return {B1, B2};
  case C2:
  case C2PIPE2GM: return {C1, position};
  case CO1: return {CO1, CO2};
  default: return {GM, position};
  }
}

} // namespace aicore::sdk

namespace AscendC {

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<sdk::routeOf(pos).from, sdk::routeOf(pos).to, depth, mask> {};

template <TPosition pos = TPosition::VECCALC> class TBuf {
public:
  template <typename T> LocalTensor<T> Get(sdk::Caller at = {}) const { return slice<T>(at("Get"), 0, memory_.bytes); }

  template <typename T> LocalTensor<T> Get(int64_t len, sdk::Caller at = {}) const {
    return slice<T>(at("Get"), 0, sdk::toBytes(len, sizeof(T)));
  }

  template <typename T> LocalTensor<T> GetWithOffset(int64_t size, int64_t bufOffset, sdk::Caller at = {}) const {
    return slice<T>(at("GetWithOffset"), bufOffset, sdk::toBytes(size, sizeof(T)));
  }

private:
  friend class TPipe;
  abi::Tensor memory_;

  template <typename T> LocalTensor<T> slice(const abi::Site *site, int64_t offset, int64_t bytes) const {
    abi::aicore_buffer_view(site, &memory_, offset, bytes);
    LocalTensor<T> tensor;
    tensor.view = sdk::viewAs<T>(memory_);
    tensor.view.offset += offset;
    tensor.view.bytes = bytes;
    return tensor;
  }
};

/// A handle: the allocations and event ids belong to the core, so that each core has its own.
class TPipe {
public:
  struct Borrowed {};

  TPipe(sdk::Caller at = {}) : created_(at) { Init(at); }
  constexpr explicit TPipe(Borrowed /*tag*/) : owner_(false) {}
  TPipe(const TPipe &) = delete;
  TPipe &operator=(const TPipe &) = delete;
  ~TPipe() {
    if (owner_) Destroy(created_);
  }

  void Init(sdk::Caller at = {}) {
    abi::aicore_pipe(at("TPipe"), abi::PipeAction::Create);
    owner_ = this != &borrowed;
  }
  void Reset(sdk::Caller at = {}) { abi::aicore_pipe(at("Reset"), abi::PipeAction::Reset); }
  void Destroy(sdk::Caller at = {}) { release(at("Destroy"), abi::PipeAction::Destroy); }
  void DestroyWithoutPipeAll(sdk::Caller at = {}) {
    release(at("DestroyWithoutPipeAll"), abi::PipeAction::DestroyWithoutBarrier);
  }

  template <TPosition src, TPosition dst, int32_t depth, auto mask>
  bool InitBuffer(TQueBind<src, dst, depth, mask> &que, int64_t num, int64_t len, sdk::Caller at = {}) {
    que.id_ = abi::aicore_queue_create(at("InitBuffer"), {src, dst}, depth, num, len);
    return true;
  }

  template <TPosition pos> bool InitBuffer(TBuf<pos> &buf, int64_t len, sdk::Caller at = {}) {
    abi::aicore_buffer_create(at("InitBuffer"), pos, len, &buf.memory_);
    return true;
  }

  TEventID FetchEventID(HardEvent event, sdk::Caller at = {}) {
    return eventId(at("FetchEventID"), abi::EventAction::Fetch, event, 0);
  }
  template <HardEvent event> TEventID FetchEventID(sdk::Caller at = {}) { return FetchEventID(event, at); }
  template <HardEvent event> TEventID AllocEventID(sdk::Caller at = {}) {
    return eventId(at("AllocEventID"), abi::EventAction::Allocate, event, 0);
  }
  template <HardEvent event> void ReleaseEventID(int64_t id, sdk::Caller at = {}) {
    eventId(at("ReleaseEventID"), abi::EventAction::Release, event, id);
  }

  /// What GetTPipePtr returns.
  static TPipe borrowed;

private:
  sdk::Caller created_;
  bool owner_ = true;

  void release(const abi::Site *site, abi::PipeAction action) {
    abi::aicore_pipe(site, action);
    owner_ = false;
  }

  static TEventID eventId(const abi::Site *site, abi::EventAction action, HardEvent event, int64_t id) {
    return static_cast<TEventID>(abi::aicore_event(site, action, sdk::pipesOf(event), id));
  }
};

} // namespace AscendC

inline AscendC::TPipe *GetTPipePtr() { return &AscendC::TPipe::borrowed; }

namespace AscendC {

using ::GetTPipePtr;

} // namespace AscendC

// TPipe, and the queues and buffers that it gives memory to.
#pragma once

#include <optional>
#include <tuple>

#include "aicore/ascendc/copy.h"
#include "aicore/ascendc/sync.h"

namespace AscendC {

using TBufHandle = uint8_t *;

/// Hints for the device's compiler. The model converts a format only in a copy that asks for it.
struct TQueConfig {
  bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
  uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false, enableLoopQueue = false;
};

} // namespace AscendC

namespace aicore::sdk {

template <typename Pool> const abi::Pool *customPoolOf(const Pool *pool) {
  static_assert(requires { pool->aicoreHandles; }, "InitBufHandle takes a pool that uses EXTERN_IMPL_BUFPOOL");
  return &pool->aicorePool;
}

template <typename T>
concept IsQueue = requires { T::kRoute; };

} // namespace aicore::sdk

namespace AscendC {

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0> class TQueBind {
public:
  static constexpr abi::Route kRoute{src, dst};

  template <typename T> LocalTensor<T> AllocTensor(sdk::Caller at = {}) {
    LocalTensor<T> tensor;
    abi::aicore_queue(styled<false>(at("AllocTensor")), id_, abi::QueueAction::Allocate, nullptr, &tensor.view);
    return tensor;
  }

  template <typename T> void AllocTensor(LocalTensor<T> &tensor, sdk::Caller at = {}) {
    abi::aicore_queue(styled<true>(at("AllocTensor")), id_, abi::QueueAction::Allocate, nullptr, &tensor.view);
  }

  template <typename T> bool EnQue(LocalTensor<T> tensor, sdk::Caller at = {}) {
    return abi::aicore_queue(at("EnQue"), id_, abi::QueueAction::Enqueue, nullptr, &tensor.view);
  }

  template <TPosition from, TPosition to, typename T> bool EnQue(LocalTensor<T> tensor, sdk::Caller at = {}) {
    const abi::Route route = chosenRoute<from, to>(at("EnQue"));
    return abi::aicore_queue(at("EnQue"), id_, abi::QueueAction::Enqueue, &route, &tensor.view);
  }

  template <typename T> LocalTensor<T> DeQue(sdk::Caller at = {}) {
    LocalTensor<T> tensor;
    abi::aicore_queue(styled<false>(at("DeQue")), id_, abi::QueueAction::Dequeue, nullptr, &tensor.view);
    return tensor;
  }

  template <typename T> void DeQue(LocalTensor<T> &tensor, sdk::Caller at = {}) {
    abi::aicore_queue(styled<true>(at("DeQue")), id_, abi::QueueAction::Dequeue, nullptr, &tensor.view);
  }

  template <TPosition from, TPosition to, typename T> LocalTensor<T> DeQue(sdk::Caller at = {}) {
    const abi::Route route = chosenRoute<from, to>(at("DeQue"));
    LocalTensor<T> tensor;
    abi::aicore_queue(styled<false>(at("DeQue")), id_, abi::QueueAction::Dequeue, &route, &tensor.view);
    return tensor;
  }

  template <typename T> void FreeTensor(LocalTensor<T> tensor, sdk::Caller at = {}) {
    abi::aicore_queue(at("FreeTensor"), id_, abi::QueueAction::Free, nullptr, &tensor.view);
  }

  int32_t GetTensorCountInQue(sdk::Caller at = {}) {
    return abi::aicore_queue_query(queried(at("GetTensorCountInQue")), id_, abi::QueueQuery::Queued);
  }
  bool HasTensorInQue(sdk::Caller at = {}) {
    return abi::aicore_queue_query(queried(at("HasTensorInQue")), id_, abi::QueueQuery::Queued) > 0;
  }
  bool VacantInQue(sdk::Caller at = {}) {
    return abi::aicore_queue_query(queried(at("VacantInQue")), id_, abi::QueueQuery::Vacancies) > 0;
  }
  bool HasIdleBuffer(sdk::Caller at = {}) {
    return abi::aicore_queue_query(queried(at("HasIdleBuffer")), id_, abi::QueueQuery::IdleBuffers) > 0;
  }

  void FreeAllEvent(sdk::Caller at = {}) { abi::aicore_queue_release_events(styled<false>(at("FreeAllEvent")), id_); }

  /// The buffers have no memory until InitBufHandle.
  void InitStartBufHandle(TBufHandle /*startBufhandle*/, int64_t num, int64_t /*len*/, sdk::Caller at = {}) {
    create(at("InitStartBufHandle"), num, 0);
  }
  template <typename Pool>
  void InitBufHandle(Pool *bufPool, int64_t index, TBufHandle /*bufhandle*/, int64_t curPoolAddr, int64_t len,
                     sdk::Caller at = {}) {
    abi::aicore_buffer_place(at("InitBufHandle"), id_, index, nullptr, curPoolAddr, len, sdk::customPoolOf(bufPool));
  }

private:
  friend class TPipe;
  template <TPosition, uint32_t> friend class TBufPool;
  using Bind = TQueBind;
  uint32_t id_ = 0;

  /// A depth of 0 marks a queue whose tensors are filled in place, and each form of a call suits only one style.
  template <bool isInPlace> static const abi::Site *styled(const abi::Site *site) {
    if constexpr (isInPlace != (depth == 0))
      abi::failWith(site, abi::Fault::ParameterRange, "this form of {} is not for a queue whose depth is {}",
                    {site->api, int64_t{depth}},
                    "With a depth of 0, pass the tensor to AllocTensor and DeQue. With any other, take their result.",
                    abi::Outcome::Warning);
    return site;
  }

  static const abi::Site *queried(const abi::Site *site) {
    if constexpr (dst == TPosition::TSCM)
      abi::failWith(site, abi::Fault::WrongPosition, "the {} does not take {}", {"TSCM", site->api}, "",
                    abi::Outcome::Warning);
    return styled<false>(site);
  }

  template <TPosition from, TPosition to> static abi::Route chosenRoute([[maybe_unused]] const abi::Site *site) {
    constexpr TPosition kInUb = from == TPosition::GM ? to : to == TPosition::GM ? from : TPosition::MAX;
    if constexpr (kInUb != TPosition::VECIN && kInUb != TPosition::VECOUT)
      abi::failWith(site, abi::Fault::WrongPosition, "the positions of {} must be GM and one of VECIN and VECOUT",
                    {site->api}, "", abi::Outcome::Warning);
    return {from, to};
  }

  static void checkConfig([[maybe_unused]] const abi::Site *site, [[maybe_unused]] int64_t buffers,
                          [[maybe_unused]] int64_t bytes) {
    if constexpr (std::is_pointer_v<decltype(mask)>) {
      if ((mask->bufferNumber != 0 && mask->bufferNumber != buffers) ||
          (mask->bufferLen != 0 && mask->bufferLen != bytes))
        abi::failWith(site, abi::Fault::ParameterRange, "num and len of {} differ from those in the queue's TQueConfig",
                      {site->api}, "", abi::Outcome::Warning);
    }
  }

  void create(const abi::Site *site, int64_t buffers, int64_t bytes) {
    sdk::usesPosition(src), sdk::usesPosition(dst);
    id_ = abi::aicore_queue_create(site, kRoute, depth, buffers, bytes);
  }
};

} // namespace AscendC

namespace aicore::sdk {

/// The hand-over that a TQue's single position stands for.
constexpr abi::Route routeOf(abi::Position position) {
  using enum abi::Position;
  switch (position) {
  case VECOUT:
  case CO2: return {position, GM};
  case VECCALC: return {VECCALC, VECIN};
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

template <TPosition pos, int32_t depth, auto mask = 0> using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

template <TPosition pos = TPosition::VECCALC> class TBuf {
public:
  template <typename T> LocalTensor<T> Get(sdk::Caller at = {}) const { return slice<T>(at("Get"), 0, memory_.bytes); }

  template <typename T> LocalTensor<T> Get(int64_t len, sdk::Caller at = {}) const {
    return slice<T>(at("Get"), 0, sdk::bytesOf<T>(len));
  }

  template <typename T> LocalTensor<T> GetWithOffset(int64_t size, int64_t bufOffset, sdk::Caller at = {}) const {
    return slice<T>(at("GetWithOffset"), bufOffset, sdk::bytesOf<T>(size));
  }

  // A TBuf answers a queue's calls too, and keeps its memory.
  template <typename T> LocalTensor<T> AllocTensor(sdk::Caller at = {}) const { return Get<T>(at); }
  template <typename T> void FreeTensor(const LocalTensor<T> & /*tensor*/) const {}

  void InitStartBufHandle(TBufHandle /*startBufhandle*/, int64_t num, int64_t /*len*/, sdk::Caller at = {}) {
    abi::aicore_require_range(at("InitStartBufHandle"), "num", num, 1, 1, "");
    abi::aicore_buffer_create(at("InitStartBufHandle"), pos, 0, &memory_);
  }
  template <typename Pool>
  void InitBufHandle(Pool *bufPool, int64_t index, TBufHandle /*bufhandle*/, int64_t curPoolAddr, int64_t len,
                     sdk::Caller at = {}) {
    abi::aicore_buffer_place(at("InitBufHandle"), 0, index, &memory_, curPoolAddr, len, sdk::customPoolOf(bufPool));
  }

private:
  friend class TPipe;
  template <TPosition, uint32_t> friend class TBufPool;
  abi::Tensor memory_;

  template <typename T> LocalTensor<T> slice(const abi::Site *site, int64_t offset, int64_t bytes) const {
    sdk::usesPosition(pos);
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
  /// Both already stand for the core's one pipe.
  TPipe &operator=(const TPipe & /*other*/) {
    return *this;
  } // NOLINT(cert-oop54-cpp,bugprone-unhandled-self-assignment)
  ~TPipe() {
    if (owner_) Destroy(created_);
  }

  void Init(sdk::Caller at = {}) {
    abi::aicore_pipe(at("TPipe"), abi::PipeAction::Create);
    abi::aicore_pipe_handle(at("TPipe"), this);
    owner_ = this != &borrowed;
    placesBuffers_.reset();
  }
  void Reset(sdk::Caller at = {}) {
    abi::aicore_pipe(at("Reset"), abi::PipeAction::Reset);
    placesBuffers_.reset();
  }
  void Destroy(sdk::Caller at = {}) { release(at("Destroy"), abi::PipeAction::Destroy); }
  void DestroyWithoutPipeAll(sdk::Caller at = {}) {
    release(at("DestroyWithoutPipeAll"), abi::PipeAction::DestroyWithoutBarrier);
  }

  template <sdk::IsQueue T> bool InitBuffer(T &que, int64_t num, int64_t len, sdk::Caller at = {}) {
    // Matmul gives the position to more chips than have the class, so a TQue there passes.
    if constexpr (T::kRoute.to == TPosition::TSCM && std::is_same_v<T, typename T::Bind>) sdk::useName("TSCM", at);
    que.checkConfig(at("InitBuffer"), num, len);
    que.create(at("InitBuffer"), num, len);
    keepToOneStyle(at("InitBuffer"), false);
    return true;
  }

  /// Each tuple is the address and the length of one buffer.
  template <sdk::IsQueue T, typename Address, typename Length, typename... Rest>
  bool InitBuffer(T &que, const std::tuple<Address, Length> &first, const Rest &...rest) {
    static_assert(T::kRoute.to != TPosition::TSCM, "a TSCM takes no addresses");
    // No defaulted parameter can follow a pack, so the TPipe's line stands in.
    que.create(created_("InitBuffer"), 1 + sizeof...(Rest), 0);
    int64_t index = 0;
    const auto place = [&]<typename Start, typename Size>(const std::tuple<Start, Size> &range) {
      static_assert(!std::is_floating_point_v<Start> && !std::is_floating_point_v<Size>,
                    "an address and a length are integers");
      abi::aicore_buffer_place(created_("InitBuffer"), que.id_, index++, nullptr, std::get<0>(range),
                               std::get<1>(range), nullptr, true);
    };
    place(first), (place(rest), ...);
    keepToOneStyle(created_("InitBuffer"), true);
    return true;
  }

  template <TPosition pos> bool InitBuffer(TBuf<pos> &buf, int64_t len, sdk::Caller at = {}) {
    sdk::usesPosition(pos);
    abi::aicore_buffer_create(at("InitBuffer"), pos, len, &buf.memory_);
    keepToOneStyle(at("InitBuffer"), false);
    return true;
  }

  template <typename Pool> bool InitBufPool(Pool &bufPool, int64_t len, sdk::Caller at = {}) {
    abi::aicore_pool_create(at("InitBufPool"), &bufPool.aicorePool, len, nullptr, nullptr);
    return true;
  }
  template <typename Pool, typename Shared>
  bool InitBufPool(Pool &bufPool, int64_t len, Shared &shareBuf, sdk::Caller at = {}) {
    abi::aicore_pool_create(at("InitBufPool"), &bufPool.aicorePool, len, nullptr, &shareBuf.aicorePool);
    return true;
  }

  template <typename T> void InitSpmBuffer(const GlobalTensor<T> &workspace, int64_t bufferSize, sdk::Caller at = {}) {
    abi::aicore_spill_create(at("InitSpmBuffer"), &workspace.view, bufferSize);
    spillsToL1_ = false;
  }
  void InitSpmBuffer(int64_t bufferSize, sdk::Caller at = {}) {
    abi::aicore_spill_create(at("InitSpmBuffer"), nullptr, bufferSize);
    spillsToL1_ = true;
  }

#define AICORE_SPILL(Name, restores)                                                                                   \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T> &buffer, const DataCopyParams &copyParams, int64_t offset = 0, sdk::Caller at = {}) { \
    const abi::Bursts bursts = copyParams.bursts();                                                                    \
    abi::aicore_spill(at(#Name), &buffer.view, &bursts, offset, restores);                                             \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T> &buffer, int64_t size, int64_t offset = 0, sdk::Caller at = {}) {                     \
    if (!(restores) && spillsToL1_ && sdk::bytesOf<T>(size) % ONE_BLK_SIZE != 0)                                       \
      abi::failWith(at(#Name), abi::Fault::Misaligned, "{} of {} is {} bytes, which is not a multiple of 32",          \
                    {"writeSize", #Name, sdk::bytesOf<T>(size)}, "", abi::Outcome::Error);                             \
    Name(buffer, {1, (sdk::bytesOf<T>(size) + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE, 0, 0}, offset, at);                    \
  }
  AICORE_SPILL(WriteSpmBuffer, false)
  AICORE_SPILL(ReadSpmBuffer, true)
#undef AICORE_SPILL

  uint8_t *GetBaseAddr(int8_t logicPos, sdk::Caller at = {}) {
    const abi::Tensor start{.position = static_cast<TPosition>(logicPos)};
    return abi::aicore_address(at("GetBaseAddr"), &start);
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

  /// What GetTPipePtr returns while no TPipe is alive, so that a call through it is reported.
  static TPipe borrowed;

private:
  sdk::Caller created_;
  bool owner_ = true, spillsToL1_ = false;
  std::optional<bool> placesBuffers_;

  void keepToOneStyle(const abi::Site *site, bool isPlaced) {
    if (!placesBuffers_) placesBuffers_ = isPlaced;
    if (placesBuffers_ == isPlaced) return;
    abi::failWith(site, abi::Fault::BufferCapacity,
                  "InitBuffer is used both with and without addresses, so its buffers may overlap", {},
                  "Give addresses to all buffers, or to none.", abi::Outcome::Warning);
  }

  void release(const abi::Site *site, abi::PipeAction action) {
    abi::aicore_pipe(site, action);
    owner_ = false;
  }

  static TEventID eventId(const abi::Site *site, abi::EventAction action, HardEvent event, int64_t id) {
    return static_cast<TEventID>(abi::aicore_event(site, action, sdk::pipesOf(event), id));
  }
};

} // namespace AscendC

inline AscendC::TPipe *GetTPipePtr(aicore::sdk::Caller at = {}) {
  void *pipe = aicore::abi::aicore_pipe_handle(at("GetTPipePtr"), nullptr);
  return pipe != nullptr ? static_cast<AscendC::TPipe *>(pipe) : &AscendC::TPipe::borrowed;
}

namespace AscendC {

using ::GetTPipePtr;

} // namespace AscendC

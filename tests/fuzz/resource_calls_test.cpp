// Copies, memory managers, a core's state, synchronisation and the host's calls.
#include "draw.h"

namespace aicore::test {
namespace {

using namespace abi;
using sdk::waitIf;
using enum Type;
using enum Position;

/// Between GM and UB, either way.
std::pair<const Tensor *, const Tensor *> endsOfCopy(Draw &d) {
  const Type type = d.type({Half, Float, Int8, Int64});
  const Tensor *global = d.tensor(type, {GM}), *local = d.tensor(type);
  if (d.oneOf({true, false, false}))
    aicore_atomic_mode(d.at("SetAtomic"), d.upTo(AtomicChange::AddOfAnyType), d.type({type}));
  return d.flag() ? std::pair(global, local) : std::pair(local, global);
}

Bursts bursts(Draw &d, int64_t length) { return {d({1, 3}), d({length}), d({0, 1}), d({0, 1})}; }

} // namespace

TEST_CASE("fuzz: DataCopy") {
  fuzzKernel(kAllChips, [](Draw &d) {
    const auto [dst, src] = endsOfCopy(d);
    const Bursts shape = bursts(d, 2);
    if (d.flag()) aicore_copy_count(d.at("DataCopy"), dst, src, d({64, 100}));
    else aicore_copy_bursts(d.at("DataCopy"), dst, src, &shape);
  });
}

TEST_CASE("fuzz: DataCopyPad") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    const auto [dst, src] = endsOfCopy(d);
    if (d.flag()) {
      const std::array<LoopLevel, 2> levels{{{d({1, 2}), d({256}), d({256})}, {d({1, 2}), d({1024}), d({1024})}}};
      aicore_loop_mode(d.at("SetLoopModePara"), d.upTo(LoopDirection::OUT_TO_UB), levels.data());
    }
    if (d.flag()) aicore_pad_value(d.at("SetPadValue"), d.type({dst->type}), d({0}));
    const Bursts shape = bursts(d, 40);
    const Padding padding{d.flag(),  d.oneOf({true, false, false}), d.flag(), d({0, 1}),
                          d({0, 2}), static_cast<uint64_t>(d({0}))};
    aicore_copy_padded(d.at("DataCopyPad"), dst, src, &shape, &padding);
  });
}

TEST_CASE("fuzz: copies of slices") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    const auto [dst, src] = endsOfCopy(d);
    std::array<std::array<Slice, 8>, 2> sides;
    for (auto &side : sides) {
      side.fill({0, 0, 0, 1, 1});
      side[0] = {d({0}), d({63}), d({0}), d({1}), d({64})};
      side[1] = {d({0}), d({1}), d({0}), d({1}), d({2, 3})};
    }
    aicore_copy_slices(d.at("DataCopy"), dst, src, sides[0].data(), sides[1].data(), d({1, 2, 8}));
  });
}

TEST_CASE("fuzz: NDDMA") {
  fuzzKernel({"950"}, [](Draw &d) {
    const Type type = d.type();
    const Tensor *dst = d.tensor(type), *src = d.tensor(type, {GM});
    std::vector<Dimension> dimensions(d.oneOf({1, 2, 5}));
    for (Dimension &each : dimensions) each = {d({1, 8}), d({1, 8}), d({1, 2}), d({0, 0, 1}), d({0, 0, 1})};
    const auto padding = static_cast<uint64_t>(d({0}));
    if (d.flag()) aicore_drop_nddma_cache(d.at("NdDmaDci"));
    aicore_copy_dimensions(d.at("DataCopy"), dst, src, dimensions.data(), std::ssize(dimensions),
                           d.flag() ? &padding : nullptr);
  });
}

TEST_CASE("fuzz: elements, fills and dumps") {
  fuzzKernel(kAllChips, [](Draw &d) {
    const Tensor *tensor = d.tensor(d.type(), {GM, VECCALC});
    const int64_t index = d({0, 9});
    aicore_element_polls(d.at("GetValue"), tensor, index, ElementAccess::Read);
    std::memset(aicore_element(d.at("SetValue"), tensor, index, d.upTo(ElementAccess::Reference)), 0,
                tensor->elementBytes);
    if (tensor->position == GM) aicore_fill_global(d.at("InitOutput"), tensor, d({1, 100}), d({0}));
    Shape shape{static_cast<uint8_t>(d({1, 2})), 0, 0, {static_cast<uint32_t>(d({4})), static_cast<uint32_t>(d({8}))}};
    const uint32_t stored = aicore_shape_store(d.at("SetShapeInfo"), &shape);
    aicore_shape_load(d.at("GetShapeInfo"), d({stored}), &shape);
    const Dump dump{d.upTo(DumpStyle::Blocks), 0, d({32}), &shape};
    aicore_dump(d.at("DumpTensor"), tensor, &dump);
    aicore_count_print(d({64}) & INT32_MAX);
    aicore_peek(d.at("Print"), tensor);
  });
}

TEST_CASE("fuzz: queues") {
  fuzzKernel(kAllChips, [](Draw &d) {
    aicore_pipe(d.at("TPipe"), PipeAction::Create);
    const Route route{d.position({GM}), d.position({VECIN})};
    const uint32_t queue = aicore_queue_create(d.at("InitBuffer"), route, d({1, 2}), d({1, 2}), d({100, 256}));
    if (d.flag()) aicore_buffer_place(d.at("InitBufHandle"), queue, d({0}), nullptr, d({1024}), d({256}));
    Tensor tensor;
    for (const int64_t step : {0, 1, 2, 3}) {
      if (d({0}) % 8 == 7) aicore_pipe(d.at("Reset"), d.upTo(PipeAction::DestroyWithoutBarrier));
      aicore_queue(d.at("Queue"), d({queue}), static_cast<QueueAction>(d({step}) & 3), nullptr, &tensor);
      aicore_queue_query(d.at("Query"), d({queue}), d.upTo(QueueQuery::IdleBuffers));
      tensor.buffer = d({tensor.buffer});
      if (d.flag()) aicore_user_tag(d.at("GetUserTag"), &tensor, nullptr);
    }
    aicore_queue_release_events(d.at("FreeAllEvent"), d({queue}));
  });
}

TEST_CASE("fuzz: buffers and pools") {
  fuzzKernel(kAllChips, [](Draw &d) {
    aicore_pipe(d.at("TPipe"), PipeAction::Create);
    Pool outer{d.position({VECCALC}), d({4})}, inner{d.position({VECCALC}), d({4})};
    aicore_pool_create(d.at("InitBufPool"), &outer, d({4096}), nullptr, nullptr);
    const bool shares = d.flag();
    aicore_pool_create(d.at("InitBufPool"), &inner, d({1024}), shares ? nullptr : &outer, shares ? &outer : nullptr);
    Tensor buffer;
    aicore_buffer_create(d.at("InitBuffer"), d.position({VECCALC}), d({0, 64}), &buffer);
    if (d.flag()) aicore_pool_take(d.at("InitBuffer"), &inner, 0, &buffer, d({100}));
    else
      aicore_buffer_place(d.at("InitBufHandle"), 0, d({0}), &buffer, d({512}), d({128}), d.flag() ? &inner : nullptr);
    aicore_buffer_view(d.at("GetWithOffset"), &buffer, d({0, 32}), d({32}));
    aicore_pool_reset(d.at("Reset"), &inner);
    aicore_spare_memory(d.at("PopStackBuffer"), d.tensor(d.type()), d.flag());
  });
}

TEST_CASE("fuzz: allocators and spills") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    Tensor *tensor = d.tensor(d.type());
    if (d.flag()) {
      const Position own = d.position({VECCALC});
      const int64_t next = aicore_allocator_create(d.at("LocalMemAllocator"), own);
      tensor->bytes = d({100});
      aicore_allocator_take(d.at("Alloc"), own, next, tensor);
      return;
    }
    aicore_pipe(d.at("TPipe"), PipeAction::Create);
    aicore_spill_create(d.at("InitSpmBuffer"), d.flag() ? d.tensor(d.type(), {GM}) : nullptr, d({4096}));
    const Bursts shape = bursts(d, 2);
    aicore_spill(d.at("WriteSpmBuffer"), tensor, &shape, d({0, 32}), d.flag());
  });
}

TEST_CASE("fuzz: control registers and the data cache") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    const auto first = static_cast<int32_t>(d({6, 48})), last = static_cast<int32_t>(d({first}));
    if (d.flag()) aicore_control(d.at("CtrlSpr"), d.upTo(ControlAccess::WriteForCApi), first, last, d({0, 1}));
    aicore_cache(d.at("Cache"), d.upTo(CacheAction::DataBarrier), d.tensor(d.type({UInt64}), {GM}), d({0, 1}));
    auto bits = static_cast<uint64_t>(d({1}));
    const auto address = [&] { return reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(d.gm) + d({0, 64})); };
    aicore_uncached_access(d.at("Bypass"), d.type({Int32, UInt8}), address(), d.flag(), &bits);
    Atomic request{d.upTo(AtomicOperation::CompareAndSwap), d.type({UInt32}), 1, address(), 0, bits};
    if (d.flag()) aicore_scalar_atomic(d.at("Atomic"), &request);
  });
}

TEST_CASE("fuzz: events and mutexes") {
  fuzzKernel(kAllChips, [](Draw &d) {
    aicore_pipe(d.at("TPipe"), PipeAction::Create);
    const auto pipe = [&](Pipe usual) { return static_cast<Pipe>(d({static_cast<int64_t>(usual)}) & 7); };
    const Event pipes{pipe(Pipe::MTE2), pipe(Pipe::V)};
    const int64_t id =
        aicore_event(d.at("AllocEventID"), d.oneOf({EventAction::Fetch, EventAction::Allocate}), pipes, 0);
    for (const EventAction action : {EventAction::SetFlag, EventAction::Wait})
      aicore_event(d.at("Flag"), action, pipes, d({id}));
    if (d.flag()) aicore_event(d.at("ReleaseEventID"), EventAction::Release, pipes, d({id}));
    aicore_barrier(d.at("PipeBarrier"), pipe(Pipe::V));
    aicore_exchange_mark(d.at("Mark"), d.upTo(Mark::PreviousTask), d({0}), d({0, 1}));
    aicore_pipe_handle(d.at("GetTPipePtr"), nullptr);
    const UbWatch watch{d({0, 3}), d({0, 64}), d({8, 65535}), static_cast<uint8_t>(d({0, 63}))};
    aicore_watch_ub(d.at("CheckLocalMemoryIA"), &watch);
    if (d.flag()) return;
    const int64_t mutex = aicore_mutex(d.at("AllocMutexID"), MutexAction::Allocate, {}, 0);
    for (const MutexAction action : {MutexAction::Lock, MutexAction::Unlock, MutexAction::Release})
      aicore_mutex(d.at("Mutex"), action, pipe(Pipe::V), d({mutex}));
  });
}

TEST_CASE("fuzz: synchronising cores") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    const Site *site = d.at("Sync");
    const abi::SyncWorkspaces workspaces{d.tensor(Int32, {GM}), d.tensor(Int32)};
    const int64_t mode = d({0}), flag = d({3});
    switch (d.upTo(3)) {
    case 0:
      aicore_cross_core_set(site, {mode, static_cast<Pipe>(d({5}) & 7), flag, d.flag()});
      return waitIf(aicore_cross_core_wait(site, {d({mode}), static_cast<Pipe>(d({0}) & 7), d({flag})}), site);
    case 1: return waitIf(aicore_software_barrier(site, &workspaces, d.flag(), d({0, 1})), site);
    case 2: return waitIf(aicore_block_order(site, &workspaces, d.upTo(BlockOrder::NotifyNext)), site);
    default:
      for (const bool isSet : {true, false})
        waitIf(aicore_block_flag(site, &workspaces, isSet, d.flag(), d({0}), d({0, 1})), site);
    }
  });
}

TEST_CASE("fuzz: the host's calls") {
  fuzzHost(kAllChips, [](Draw &d) {
    // Larger sizes that the model grants only take time.
    const auto size = [&](int64_t usual) {
      const auto bytes = static_cast<uint64_t>(d({usual}));
      return bytes <= GlobalMemory::kCapacity ? bytes % (1 << 21) : bytes;
    };
    void *own = aicore_gm_allocate(d.at("aclrtMalloc"), size(4096), d.flag());
    const auto within = [&](void *start) {
      return reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(start) + d({0}));
    };
    const auto count = [&](int64_t usual) { return static_cast<uint64_t>(d({usual})); };
    const abi::Stream stream{d.flag(), d.flag() ? own : nullptr};
    const HostCopy rows{within(own), within(d.gm), count(4096), count(100), true,  true, false,
                        0,           count(3),     count(128),  count(128), stream};
    aicore_host_copy(d.at("aclrtMemcpy2d"), &rows);
    aicore_stream(d.at("aclrtRecordEvent"), static_cast<StreamAction>(count(2) % 5), stream.handle, own);
    // A pointer outside GM would be taken for the host's, which the model cannot check.
    const HostCopy fill{.dst = own, .src = nullptr, .dstBytes = count(4096), .rowBytes = count(100), .isFill = true};
    aicore_host_copy(d.at("aclrtMemset"), &fill);
    aicore_gm_free(d.at("aclrtFree"), within(own));
    const int64_t blocks = d({1, 2});
    sdk::launch(*d.at("kernel"), blocks < 65536 ? blocks % 100 : blocks, d({0}),
                [&] { aicore_kernel_enter(sdk::Caller()("kernel"), KernelType::Vector); });
  });
}

} // namespace aicore::test

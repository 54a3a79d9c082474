// Rules of the queues, the cache and the core's state that stand on the manual's overviews, and SSBuffer.
#include "support/device.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;
using enum abi::KernelType;

namespace {

/// The kernel gets 16 zeroed words, and runs with the checks on.
Report runOnWords(const std::function<void(GlobalTensor<uint64_t>)> &kernel, int64_t blocks = 1,
                  abi::KernelType type = Vector) {
  return runChecked(
      [&] {
        const auto words = global(std::vector<uint64_t>(16));
        launch([&] { kernel(words); }, blocks, type);
      },
      "950");
}

void flushLine(const GlobalTensor<uint64_t> &words) {
  DataCacheCleanAndInvalid<uint64_t, CacheLine::SINGLE_CACHE_LINE>(words);
}

GlobalTensor<uint64_t> ssBuffer() {
  GlobalTensor<uint64_t> words;
  words.SetGlobalBuffer(static_cast<uint64_t *>(GetSsbufBaseAddr()));
  return words;
}

template <typename Queue> void passThrough(Queue &queue) {
  queue.EnQue(queue.template AllocTensor<half>());
  queue.FreeTensor(queue.template DeQue<half>());
}

template <typename Queue> Report useQueues(int count, bool freesEvents) {
  return runKernel(
      [=] {
        TPipe pipe;
        for (Queue &queue : std::vector<Queue>(count)) {
          pipe.InitBuffer(queue, 1, 32);
          passThrough(queue);
          if (freesEvents) queue.FreeAllEvent();
        }
      },
      "950");
}

template <typename T, typename Value>
concept AddsAtomically = requires(T *address, Value value) { AtomicAdd(address, value); };
static_assert(AddsAtomically<float, float> && !AddsAtomically<uint32_t, float>);

} // namespace

TEST_CASE("a freed buffer keeps its event id until FreeAllEvent") {
  using Plain = TQue<TPosition::VECIN, 1>;
  using Shared = TSCM<TPosition::VECIN, 1>;
  checkClean(useQueues<Plain>(8, false));
  checkClean(useQueues<Plain>(9, true));
  checkRaises(useQueues<Plain>(9, false), Code::QueueMisuse, "FreeAllEvent");
  checkClean(useQueues<Shared>(10, false));
  checkRaises(useQueues<Shared>(11, false), Code::QueueMisuse, "10 other buffers at TSCM");
}

TEST_CASE("a TSCM has no queries, and its tensors go through the queue") {
  const auto run = [](void (*use)(TSCM<TPosition::VECIN, 1> &)) {
    const auto kernel = [=] {
      TPipe pipe;
      TSCM<TPosition::VECIN, 1> queue;
      pipe.InitBuffer(queue, 1, 32);
      use(queue);
    };
    return runKernel(kernel, "950");
  };
  checkRaises(run([](auto &queue) { queue.HasIdleBuffer(); }), Code::WrongPosition, "HasIdleBuffer");
  checkRaises(run([](auto &queue) { queue.FreeTensor(queue.template AllocTensor<half>()); }), Code::QueueMisuse,
              "EnQue");
}

TEST_CASE("the edge chips take what their guide and examples use") {
  const auto kernel = [] {
    TPipe pipe;
    TQueBind<TPosition::CO2, TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    passThrough(queue);
  };
  checkClean(runKernel(kernel, "310p"));
  const auto events = [] {
    const TPipe pipe;
    const TEventID id = GetTPipePtr()->AllocEventID<HardEvent::S_V>();
    SetFlag<HardEvent::S_V>(id), WaitFlag<HardEvent::S_V>(id);
    GetTPipePtr()->ReleaseEventID<HardEvent::S_V>(id);
  };
  checkClean(runKernel(events, "310b"));
}

TEST_CASE("InitSocState leaves the mask alone on the 310P") {
  const auto host = [] { launch([] { SetMaskCount(), SetAtomicAdd<float>(), InitSocState(); }); };
  checkClean(runChecked(host));
  checkRaises(runChecked(host, "310p"), Code::StateLeak, "counter mode");
}

TEST_CASE("only the 950 has a SyncAll with a config, whatever that holds") {
  for (const auto kernel :
       {+[] { SyncAll<true, DEFAULT_SYNC_ALL_CONFIG>(); }, +[] { SyncAll<false, SyncAllConfig{PIPE_V, PIPE_V}>(); }}) {
    checkClean(runKernel(kernel, "950", 2, Mix1To2));
    checkRaises(runKernel(kernel, "910b", 2, Mix1To2), Code::WrongChip, "names pipes");
  }
}

TEST_CASE("a UB workspace at a fixed address is held to its size") {
  const auto run = [](int64_t words) {
    return runHost([=] {
      const auto gm = global(std::vector<int32_t>(8));
      launch([&] { InitDetermineComputeWorkspace(gm, local<int32_t>(0, words)); });
    });
  };
  checkClean(run(16));
  checkRaises(run(8), Code::BufferCapacity, "the call needs 64");
}

TEST_CASE("a preloaded line goes stale like any other") {
  for (const bool preloads : {false, true}) {
    const auto kernel = [=](const auto &words) {
      if (GetBlockIdx() == 0) WriteGmByPassDCache(words.GetPhyAddr(9), uint64_t{1});
      else if (preloads) DataCachePreload(words, int64_t{64});
      SyncAll();
      if (GetBlockIdx() == 1) words.GetValue(9);
    };
    const Report report = runOnWords(kernel, 2);
    preloads ? checkRaises(report, Code::CacheLine, "old value") : checkClean(report);
  }
}

TEST_CASE("a flush covers its line from its address on") {
  checkClean(runOnWords([](const auto &words) { words.SetValue(3, 1), flushLine(words[3]); }));
  checkRaises(runOnWords([](const auto &words) { words.SetValue(3, 1), flushLine(words[4]); }), Code::CacheLine,
              "before its address");
}

TEST_CASE("in atomic mode, the saturation bit is set after a flush") {
  for (const bool flushes : {false, true}) {
    const Report report = runOnWords([=](const auto &words) {
      SetAtomicAdd<half>();
      if (flushes) flushLine(words);
      SetCtrlSpr<48, 48>(1);
      DisableDmaAtomic();
    });
    flushes ? checkClean(report) : checkRaises(report, Code::CacheLine, "CTRL[48]");
  }
}

TEST_CASE("a dump has the alignment of its memory") {
  const auto kernel = [] {
    const abi::Dump dump{abi::DumpStyle::List, 0, 1};
    const auto sums = local<float>(32, 8, Position::CO1);
    abi::aicore_dump(sdk::Caller()("DumpTensor"), &sums.view, &dump);
  };
  checkRaises(runKernel(kernel, "910b", 1, Cube), Code::Misaligned, "multiple of 64");
}

TEST_CASE("the cores of a block share 3 KB of SSBuffer, with no cache between them") {
  constexpr int64_t kLast = (3072 - 32) / 8;
  const auto pass = [](bool waits) {
    const auto kernel = [=](const auto & /*words*/) {
      if ASCEND_IS_AIC {
        ssBuffer().SetValue(kLast, 7 + block_idx);
        if (waits) CrossCoreSetFlag<4, PIPE_S>(0);
      } else if (GetSubBlockIdx() == 0) {
        if (waits) CrossCoreWaitFlag<4, PIPE_S>(0);
        const uint64_t value = ssBuffer().GetValue(kLast);
        if (waits) CHECK(value == static_cast<uint64_t>(7 + block_idx));
      }
    };
    return runOnWords(kernel, 2, Mix1To2);
  };
  checkClean(pass(true));
  CHECK(pass(false).status() != Status::Ok);
}

TEST_CASE("a core of one kind has 1 KB of SSBuffer, on the 950") {
  const auto store = [](int64_t word) { return runOnWords([=](const auto &) { ssBuffer().SetValue(word, 1); }, 2); };
  checkClean(store(124));
  checkRaises(store(128), Code::OutOfBounds, "SSBuffer");
  checkRaises(store(1), Code::Misaligned, "byte 8");
  checkRaises(runKernel([] { GetSsbufBaseAddr(); }), Code::WrongChip, "GetSsbufBaseAddr");
}

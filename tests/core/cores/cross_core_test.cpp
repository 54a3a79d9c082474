#include "support/gallery.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;
using enum abi::KernelType;

namespace {

using Visits = std::vector<int64_t>;

/// 0 for a cube core, and 1 or 2 for its vector cores.
int64_t role() { return ASCEND_IS_AIC ? 0 : 1 + GetSubBlockIdx(); }

std::string labelsOf(const Report &report) {
  std::string text;
  for (const Location &location : report.diagnostics.at(0).locations) text += location.label.english() + "\n";
  return text;
}

class SyncLog : public Observer {
public:
  std::string text;

  void onInstruction(const Instruction &instruction) override {
    if (instruction.kind() != InstructionKind::Signal && instruction.kind() != InstructionKind::Await) return;
    text += std::to_string(instruction.core) + (instruction.kind() == InstructionKind::Signal ? ">" : "<") +
            std::string(instruction.pipe == Pipe::All ? "All" : nameOf(instruction.pipe)) + "#" +
            std::to_string(instruction.meeting.id) + (instruction.meeting.isOver ? ". " : " ");
  }
};

std::string streamOf(const std::function<void()> &kernel, const std::string &chip, abi::KernelType type) {
  SyncLog log;
  checkClean(runHost(
      [&] {
        Session::current().machine.stream.subscribe(log);
        launch(kernel, 1, type);
      },
      chip));
  return log.text;
}

using WithWorkspaces = std::function<void(const GlobalTensor<int32_t> &, const LocalTensor<int32_t> &)>;

Report runWithWorkspaces(const WithWorkspaces &kernel, int64_t blocks, const std::string &chip = "910b",
                         int32_t fill = 0) {
  return runHost(
      [&] {
        const GlobalTensor<int32_t> gm = global(std::vector<int32_t>(64, fill));
        launch([&] { kernel(gm, local<int32_t>(0, 1024)); }, blocks);
      },
      chip);
}

} // namespace

TEST_CASE("mode 0 joins all cores of one kind, and mode 1 the vector cores of a block") {
  Visits log;
  checkClean(runKernel(
      [&] {
        if ASCEND_IS_AIC
          return;
        log.push_back(0);
        CrossCoreSetFlag<0, PIPE_MTE3>(3);
        CrossCoreWaitFlag(3);
        log.push_back(1);
      },
      "910b", 3, Mix1To2));
  CHECK(log == Visits{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1});
  CHECK(streamOf(
            [] {
              if ASCEND_IS_AIC
                return;
              CrossCoreSetFlag<1, PIPE_V>(0);
              CrossCoreWaitFlag<1, PIPE_MTE2>(0);
            },
            "910b", Mix1To2) == "1>V#1 2>V#1 2<All#1 1<All#1. ");
}

TEST_CASE("in mode 2 the cube waits for both vector cores, and each of them for the cube") {
  const auto exchange = [] {
    if ASCEND_IS_AIC {
      CrossCoreWaitFlag<2, PIPE_MTE2>(5);
      CrossCoreSetFlag<2, PIPE_FIX>(5);
    } else {
      ffts_cross_core_sync(PIPE_MTE3, 1 | 2 << 4 | 5 << 8);
      wait_flag_dev(5);
    }
  };
  CHECK(streamOf(exchange, "950", Mix1To2) == "1>MTE3#1 2>MTE3#1 0<MTE2#1. 0>FIX#2 1<All#2 2<All#2. ");
  checkClean(runKernel(exchange, "910b", 30, Mix1To1));
  const Report report = runKernel(
      [] {
        if (role() == 0) CrossCoreWaitFlag<2, PIPE_MTE2>(5);
        if (role() == 1) CrossCoreSetFlag<2, PIPE_MTE3>(5);
      },
      "950", 2, Mix1To2);
  checkRaises(report, Code::Deadlock, "cannot finish");
  CHECK(labelsOf(report) == "CrossCoreWaitFlag holds MTE2 of block 0, cube core and 1 more until flag 5 is set\n"
                            "CrossCoreSetFlag has been reached by 1 of the 2 cores that it needs\n");
}

TEST_CASE("in mode 4 the cube reaches its second vector core at 16 more") {
  const auto kernel = [] {
    if (role() == 0) CrossCoreSetFlag<4, PIPE_S>(16 + 2), CrossCoreWaitFlag<4, PIPE_FIX>(16 + 3);
    if (role() == 2) CrossCoreWaitFlag<4, PIPE_V>(2), CrossCoreSetFlag<4, PIPE_MTE3>(3);
  };
  CHECK(streamOf(kernel, "950", Mix1To2) == "0>S#1 2<V#1. 2>MTE3#2 0<FIX#2. ");
  checkRaises(runKernel(kernel, "910b", 1, Mix1To2), Code::ParameterRange, "has the modes 0, 1 and 2");
  checkRaises(runKernel(kernel, "950", 1, Mix1To1), Code::EventMisuse, "__mix__(1, 2)");
}

TEST_CASE("a counter must not be able to pass 15, in any schedule") {
  const auto pipeline = [](int sets, int lead) {
    return runKernel(
        [=] {
          for (int i = 0; i < sets; ++i) {
            if (role() == 0 && i >= lead) CrossCoreWaitFlag(1);
            if (role() == 0) CrossCoreSetFlag<2, PIPE_FIX>(0);
            if (role() == 1) CrossCoreWaitFlag(0);
            if (role() == 1 && i + lead < sets) CrossCoreSetFlag<2, PIPE_MTE2>(1);
          }
        },
        "910b", 1, Mix1To1);
  };
  checkClean(pipeline(15, 100));
  checkClean(pipeline(100, 15));
  checkRaises(pipeline(16, 100), Code::EventMisuse, "flag 0 in block 0, vector core 0 can pass 15");
  // Here the receiver happens to keep up, because the sender also waits for others, but nothing makes it.
  checkRaises(runKernel(
                  [] {
                    for (int i = 0; i < 16; ++i) {
                      if (role() == 0)
                        CrossCoreSetFlag<2, PIPE_FIX>(0), CrossCoreSetFlag<0, PIPE_FIX>(1), CrossCoreWaitFlag(1);
                      else CrossCoreWaitFlag(0);
                    }
                  },
                  "910b", 2, Mix1To1),
              Code::EventMisuse, "can pass 15");
}

TEST_CASE("flags are held to their pipes, kernels and chips") {
  checkRaises(runKernel([] { CrossCoreSetFlag<0, PIPE_ALL>(0); }), Code::ParameterRange, "cannot follow PIPE_ALL");
  checkRaises(runKernel([] { CrossCoreSetFlag<2, PIPE_V>(0); }), Code::EventMisuse, "which this kernel lacks");
  checkRaises(runKernel([] { CrossCoreSetFlag<0, PIPE_V>(7); }), Code::EventMisuse, "flag 7 is still set");
  checkRaises(runKernel([] { SyncAll(); }, "310"), Code::WrongChip, "takes workspaces");
}

TEST_CASE("SyncAll joins cube cores when asked, and names pipes on the 950") {
  CHECK(streamOf([] { SyncAll<false>(); }, "910b", Mix1To1) == "0>All#1 1>All#1 1<All#1 0<All#1. ");
  static constexpr SyncAllConfig kConfig{PIPE_MTE3, PIPE_MTE2};
  CHECK(streamOf([] { SyncAll<true, kConfig>(); }, "950", Mix1To2) == "1>MTE3#1 2>MTE3#1 2<MTE2#1 1<MTE2#1. ");
  checkRaises(runKernel([] { SyncAll<true, kConfig>(); }), Code::WrongChip, "names pipes");
}

TEST_CASE("SyncAll in software joins the cores that it is told to, through a zeroed workspace") {
  Visits log;
  const auto kernel = [&](const auto &gm, const auto &ub) {
    log.push_back(GetBlockIdx());
    SyncAll(gm, ub, 2);
    log.push_back(10 + GetBlockIdx());
  };
  checkClean(runWithWorkspaces(kernel, 3));
  CHECK(log == Visits{0, 1, 11, 2, 12, 10});
  checkClean(runWithWorkspaces(kernel, 2, "310"));
  checkRaises(runWithWorkspaces(kernel, 2, "910b", 1), Code::EventMisuse, "is not zero at byte 0");
  checkRaises(runWithWorkspaces([](const auto &gm, const auto &ub) { SyncAll(gm, ub); }, 9), Code::OutOfBounds,
              "elements 0..71");
}

TEST_CASE("IBWait holds a core until the matching IBSet") {
  Visits log;
  const auto backwards = [&](int64_t event) {
    return runWithWorkspaces(
        [&](const auto &gm, const auto &ub) {
          if (GetBlockIdx() < 2) IBWait(gm, ub, GetBlockIdx() + 1, 0);
          log.push_back(GetBlockIdx());
          if (GetBlockIdx() > 0) IBSet(gm, ub, GetBlockIdx(), event);
        },
        3);
  };
  checkClean(backwards(0));
  CHECK(log == Visits{2, 1, 0});
  CHECK(labelsOf(backwards(1))
            .starts_with("IBWait holds every pipe of block 0 until IBSet is called with blockIdx 1 and eventID 0"));
}

TEST_CASE("IBSet stores 1 in its slot of the workspace, until IBWait takes it") {
  checkClean(runWithWorkspaces(
      [](const auto &gm, const auto &ub) {
        if (GetBlockIdx() == 0) return;
        const int32_t *slot = gm.GetPhyAddr(8 * (2 + 1));
        IBSet(gm, ub, 1, 1);
        CHECK(*slot == 1);
        IBWait(gm, ub, 1, 1);
        CHECK(*slot == 0);
      },
      2));
}

TEST_CASE("a workspace must be declared as large as the call needs") {
  const auto declaring = [](int64_t gmSize, int64_t ubSize) {
    return runWithWorkspaces(
        [=](auto gm, auto ub) {
          gm.SetGlobalBuffer(gm.GetPhyAddr(), gmSize), ub.SetSize(ubSize);
          SyncAll(gm, ub);
        },
        2);
  };
  checkClean(declaring(16, 16));
  checkRaises(declaring(15, 16), Code::BufferCapacity, "gmWorkspace of SyncAll has 60 bytes");
  checkRaises(declaring(16, 15), Code::BufferCapacity, "ubWorkspace of SyncAll has 60 bytes");
}

TEST_CASE("WaitPreBlock puts blocks in order, whichever is ready first") {
  Visits log;
  checkClean(runWithWorkspaces(
      [&](const auto &gm, const auto &ub) {
        InitDetermineComputeWorkspace(gm, ub);
        SyncAll();
        WaitPreBlock(gm, ub);
        log.push_back(GetBlockIdx());
        NotifyNextBlock(gm, ub);
      },
      4));
  CHECK(log == Visits{0, 1, 2, 3});
  checkRaises(runWithWorkspaces([](const auto &gm, const auto &ub) { WaitPreBlock(gm, ub); }, 2), Code::EventMisuse,
              "before Init");
  const auto initialisesOnce = [](const auto &gm, const auto &ub) {
    if (GetBlockIdx() == 0) InitDetermineComputeWorkspace(gm, ub);
    WaitPreBlock(gm, ub), NotifyNextBlock(gm, ub);
  };
  checkRaises(runWithWorkspaces(initialisesOnce, 2), Code::EventMisuse, "before Init");
}

TEST_CASE("a core that polls GM gives way, and is stopped if nothing will come") {
  const auto poll = [](bool isSet) {
    return runWithWorkspaces(
        [=](const auto &gm, const auto & /*ub*/) {
          if (GetBlockIdx() == 1 && isSet) WriteGmByPassDCache(gm.GetPhyAddr(), 7);
          while (GetBlockIdx() == 0 && ReadGmByPassDCache(gm.GetPhyAddr()) != 7) {
          }
        },
        2);
  };
  checkClean(poll(true));
  checkRaises(poll(false), Code::Deadlock, "keeps reading memory that nothing changes");
}

TEST_CASE("scalar atomics return the old value, on the 950") {
  const auto kernel = [](const auto &gm, const auto & /*ub*/) {
    auto *word = reinterpret_cast<uint32_t *>(gm.GetPhyAddr());
    CHECK(AtomicAdd(word, 5U) == 0);
    CHECK(AtomicMax(word, 9U) == 5);
    CHECK(AtomicMin(gm.GetPhyAddr(), -1) == 9);
    CHECK(AtomicCas(word, 3U, 4U) == UINT32_MAX);
    CHECK(AtomicExch(word, 3U) == UINT32_MAX);
    CHECK(AtomicCas(word, 3U, 4U) == 3);
    CHECK(*word == 4);
  };
  checkClean(runWithWorkspaces(kernel, 1, "950"));
  const auto exchange = [](const auto &gm, const auto & /*ub*/) { AtomicExch(gm.GetPhyAddr(), 1); };
  checkRaises(runWithWorkspaces(exchange, 1, "950"), Code::WrongType, "It takes uint32_t, uint64_t");
  checkRaises(runWithWorkspaces(exchange, 1), Code::WrongChip, "has no AtomicExch");
}

TEST_CASE("cache control reaches the stream") {
  struct : Observer {
    Visits lines;
    void onInstruction(const Instruction &instruction) override {
      if (instruction.kind() == InstructionKind::CacheFlush)
        lines.push_back(instruction.flushed != nullptr ? instruction.flushed->base : -1);
      if (instruction.kind() == InstructionKind::DataBarrier) lines.push_back(-2);
    }
  } log;
  checkClean(runWithWorkspaces(
      [&](const auto &gm, const auto & /*ub*/) {
        Session::current().machine.stream.subscribe(log);
        DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(gm[20]);
        dcci(gm.GetPhyAddr(), ENTIRE_DATA_CACHE);
        DataSyncBarrier<MemDsbT::UB>();
        DataSyncBarrier<MemDsbT::DDR>();
      },
      1));
  CHECK(log.lines == Visits{80, -1, -2});
  checkRaises(runKernel([] { ICachePreLoad(8); }), Code::ParameterRange, "must be 0 to 7");
}

TEST_CASE("a mutex orders each holder after the last pipe that held it") {
  CHECK(streamOf(
            [] {
              Mutex::Lock<PIPE_MTE2>(3), Mutex::Unlock<PIPE_MTE2>(3);
              Mutex::Lock<PIPE_MTE2>(3), Mutex::Unlock<PIPE_MTE2>(3);
              Mutex::Lock<PIPE_V>(3), Mutex::Unlock<PIPE_V>(3);
            },
            "950", Vector) == "0>MTE2#1 0>MTE2#1 0<V#1. 0>V#2 ");
  checkRaises(runKernel([] { Mutex::Lock<PIPE_V>(0), Mutex::Lock<PIPE_MTE3>(0); }, "950"), Code::EventMisuse,
              "while V still holds it");
  checkRaises(runKernel([] { Mutex::Lock<PIPE_V>(0), Mutex::Unlock<PIPE_M>(0); }, "950"), Code::EventMisuse,
              "does not hold it");
  checkRaises(runKernel([] { Mutex::Lock<PIPE_V>(0); }, "950"), Code::EventMisuse, "still locked");
  checkRaises(runKernel([] { Mutex::Lock<PIPE_V>(0); }), Code::WrongChip, "has no Mutex::Lock");
  checkRaises(runKernel(
                  [] {
                    ReleaseMutexID(AllocMutexID());
                    for (int id = 0; id < 28; ++id) CHECK(AllocMutexID() == id);
                    AllocMutexID();
                  },
                  "950"),
              Code::EventMisuse, "all 28 mutex ids");
}

TEST_CASE("the compiler's own names reach the same events") {
  checkClean(
      runKernel([] { set_flag(PIPE_V, PIPE_MTE3, EVENT_ID1), pipe_barrier(PIPE_V), WaitFlag<HardEvent::V_MTE3>(1); }));
  checkRaises(runKernel([] { wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID1); }), Code::Deadlock, "V_MTE3 with id 1");
}

TEST_CASE("the gallery's kernels whose cores work together match their references") {
  checkMatches(runGallery("reduce_across_cores", "reduce_across_cores"));
  checkMatches(runGallery("reduce_across_cores", "reduce_across_cores", {{"blockDim", "64"}, {"rows", "50"}}, "950"));
  checkMatches(runGallery("matmul_leaky_relu", "matmul_leaky_relu"));
  checkMatches(runGallery("matmul_leaky_relu", "matmul_leaky_relu", {{"blockDim", "1"}, {"tilesPerBlock", "20"}}));
}

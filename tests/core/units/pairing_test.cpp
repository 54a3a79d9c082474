// Calls that need a partner, ids that others may use too, and the calls that some chips' pages leave out.
#include "reg/registers.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

struct Breach {
  const char *chip;
  Code code;
  const char *words;
  void (*kernel)();
};

void checkBreaches(std::initializer_list<Breach> breaches) {
  for (const auto &[chip, code, words, kernel] : breaches) checkRaises(runKernel(kernel, chip), code, words);
}

void dumpSilently(int64_t count) {
  const LocalTensor<float> tensor = local<float>(0, count);
  const aicore::abi::Dump dump{aicore::abi::DumpStyle::List, 0, count, nullptr, aicore::abi::DumpFamily::CApi};
  aicore::abi::aicore_dump(aicore::sdk::Caller()("asc_dump"), &tensor.view, &dump);
}

class WidePool {
public:
  void InitBuffer(TBuf<> &buffer, uint32_t address) {
    buffer.InitStartBufHandle(GetBufHandle(19), 1, 64);
    buffer.InitBufHandle<WidePool>(this, 0, GetBufHandle(19), address, 64);
  }

  EXTERN_IMPL_BUFPOOL(WidePool, TPosition::VECCALC, 20)
};

Report runWidePool(uint32_t bytes, uint32_t address, bool resets) {
  return runKernel([=] {
    TPipe pipe;
    WidePool pool;
    TBuf<> buffer;
    if (bytes != 0) pipe.InitBufPool(pool, bytes);
    pool.InitBuffer(buffer, address);
    if (resets) pool.Reset();
    buffer.Get<half>();
  });
}

} // namespace

TEST_CASE("a start needs its stop, and an id its release") {
  checkBreaches({
      {"910b", Code::EventMisuse, "TRACE_START still lacks", [] { TRACE_START(1); }},
      {"910b", Code::EventMisuse, "asc_prof_start still lacks", [] { asc_prof_start(); }},
      {"910b", Code::ParameterRange, "at this MetricsProfStop", [] { MetricsProfStop(); }},
      {"910b", Code::EventMisuse, "AllocEventID still lacks", [] { TPipe().AllocEventID<HardEvent::S_V>(); }},
      {"950", Code::EventMisuse, "AllocMutexID still lacks", [] { AllocMutexID(); }},
      {"910b", Code::EventMisuse, "exactly once", [] { WaitPreTaskEnd(), WaitPreTaskEnd(); }},
  });
  for (const int64_t callers : {49, 50}) {
    const Report report = runKernel([=] { GetBlockIdx() < callers ? SetNextTaskStart() : void(); }, "910b", 50);
    callers == 50 ? checkClean(report) : checkRaises(report, Code::EventMisuse, "exactly once");
  }
}

TEST_CASE("signals through a workspace need their waits, their room and a core for each block") {
  using Body = void (*)(const GlobalTensor<int32_t> &, const LocalTensor<int32_t> &);
  const auto run = [](int64_t blocks, Body body) {
    return runHost([=] {
      const auto gm = global(std::vector<int32_t>(512));
      launch([&] { body(gm, local<int32_t>(0, 24)); }, blocks);
    });
  };
  checkRaises(run(1, [](auto &gm, auto &ub) { IBSet(gm, ub, 0, 0); }), Code::EventMisuse, "IBSet still lacks");
  checkRaises(run(2, [](auto &gm, auto &ub) { InitDetermineComputeWorkspace(gm, ub), NotifyNextBlock(gm, ub); }),
              Code::EventMisuse, "NotifyNextBlock still lacks");
  const Body signalsItself = [](auto &gm, auto &ub) {
    IBSet(gm, ub, GetBlockIdx(), 0), IBWait(gm, ub, GetBlockIdx(), 0);
  };
  checkClean(run(48, signalsItself));
  checkRaises(run(49, signalsItself), Code::EventMisuse, "only 48 of the 49 blocks");
  const Body joinsTwo = [](auto &gm, auto &ub) { SyncAll(gm, ub, 2); };
  checkClean(run(3, joinsTwo));
  checkRaises(run(4, joinsTwo), Code::BufferCapacity, "must have 128 bytes");
}

TEST_CASE("an id that something else may use is reported") {
  checkBreaches({
      {"910b", Code::EventMisuse, "SyncAll's own",
       [] { CrossCoreSetFlag<0, PIPE_V>(11), CrossCoreWaitFlag(11), SyncAll(); }},
      {"910b", Code::ParameterRange, "low four bits", [] { CrossCoreSetFlag<0, PIPE_V>(16), CrossCoreWaitFlag(0); }},
      {"910b", Code::ParameterRange, "modes 0, 1 and 2",
       [] { CrossCoreSetFlag<0, PIPE_V>(0), CrossCoreWaitFlag<4>(0); }},
      {"910b", Code::EventMisuse, "in mode 1 before the wait",
       [] {
         CrossCoreSetFlag<0, PIPE_V>(0), CrossCoreSetFlag<1, PIPE_V>(0), CrossCoreWaitFlag(0), CrossCoreWaitFlag(0);
       }},
      {"950", Code::EventMisuse, "does not come from AllocMutexID",
       [] {
         const TPipe pipe;
         Mutex::Lock<PIPE_V>(0), Mutex::Unlock<PIPE_V>(0);
       }},
  });
  for (const bool fetches : {false, true}) {
    const Report report = runKernel([=] {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBuffer<decltype(queue)>(queue, 1, 32);
      queue.EnQue(queue.AllocTensor<half>());
      const TEventID id = fetches ? pipe.FetchEventID(HardEvent::MTE2_V) : TEventID{0};
      SetFlag<HardEvent::MTE2_V>(id), WaitFlag<HardEvent::MTE2_V>(id);
    });
    fetches ? checkClean(report) : checkRaises(report, Code::EventMisuse, "a queue may be using it");
  }
}

TEST_CASE("a call whose page leaves out the chip gets a warning there") {
  const std::pair<const char *, void (*)()> uses[]{
      {"310b", [] { GetUserWorkspace(nullptr); }},
      {"910b", [] { GlobalTensor<float>().ReinterpretCast<half>(); }},
      {"910b", [] { SetFlag<HardEvent::M_V>(0), WaitFlag<HardEvent::M_V>(0); }},
  };
  for (const auto &[chip, kernel] : uses) {
    const Report report = runKernel(kernel, chip);
    checkRaises(report, Code::WrongChip, "the manual does not list");
    CHECK(report.status() == Status::Ok);
    checkClean(runKernel(kernel, "950"));
  }
}

TEST_CASE("the C API may signal from PIPE_S, and use mode 4 with one vector core") {
  const auto meet = [](int64_t mode, int64_t flag) {
    const auto kernel = [=] {
      const abi::Site site{"asc_sync", __FILE__, __LINE__};
      if ASCEND_IS_AIC
        abi::aicore_cross_core_set(&site, {mode, abi::Pipe::S, flag, true});
      else sdk::waitIf(abi::aicore_cross_core_wait(&site, {mode, abi::Pipe::S, flag, true}), &site);
    };
    return runKernel(kernel, "950", 2, abi::KernelType::Mix1To1);
  };
  checkClean(meet(2, 1));
  checkClean(meet(4, 10));
  checkRaises(meet(4, 16), Code::ParameterRange, "flagId");
}

TEST_CASE("pools and pipes hold their buffers to what they own") {
  checkClean(runWidePool(128, 64, false));
  checkRaises(runWidePool(128, 96, false), Code::BufferCapacity, "outside its pool");
  checkRaises(runWidePool(0, 0, false), Code::QueueMisuse, "has no memory");
  checkRaises(runWidePool(128, 0, true), Code::QueueMisuse, "has released");
  checkClean(runKernel([] {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> outer, inner;
    TBuf<> buffer;
    CHECK(GetTPipePtr() == &pipe);
    pipe.InitBufPool(outer, 128), outer.InitBufPool(inner, 64), outer.InitBuffer(buffer, 64);
  }));
  checkBreaches({
      {"910b", Code::QueueMisuse, "has released",
       [] {
         TPipe pipe;
         TBuf<> buffer;
         pipe.InitBuffer(buffer, 32), pipe.Reset(), buffer.Get<half>();
       }},
      {"910b", Code::BufferCapacity, "makes 65 buffers",
       [] {
         TPipe pipe;
         TQue<TPosition::VECIN, 1> queue;
         for (int i = 0; i < 65; ++i) pipe.InitBuffer(queue, Std::make_tuple(32 * i, 32));
       }},
      {"910b", Code::WrongPosition, "the positions of EnQue",
       [] {
         TPipe pipe;
         TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
         pipe.InitBuffer(queue, 1, 32);
         queue.EnQue<TPosition::VECIN, TPosition::VECOUT>(queue.AllocTensor<half>());
       }},
      {"310p", Code::Misaligned, "writeSize",
       [] {
         TPipe pipe;
         pipe.InitSpmBuffer(64), pipe.WriteSpmBuffer(local<half>(0, 16), 15);
       }},
      {"910b", Code::ParameterRange, "rwMode",
       [] { GlobalTensor<half>().SetL2CacheHint<CacheRwMode::READ>(CacheMode::CACHE_MODE_NORMAL); }},
      {"910b", Code::WrongType, "PopStackBuffer",
       [] {
         const TPipe pipe;
         LocalTensor<bfloat16_t> rest;
         PopStackBuffer<bfloat16_t, TPosition::LCM>(rest);
       }},
      {"910b", Code::OperandOverlap, "same spare memory as PopStackBuffer",
       [] {
         const TPipe pipe;
         LocalTensor<half> rest;
         PopStackBuffer<half, TPosition::LCM>(rest);
         Duplicate(local<float>(65536, 8), 0.0F, 8), Tanh(local<float>(66560, 8), local<float>(65536, 8), 8);
       }},
  });
}

TEST_CASE("tensors of int4b_t count half bytes") {
  checkClean(runKernel([] {
    const auto values = local<int4b_t>(0, 64);
    for (int i = 0; i < 4; ++i) values.SetValue(i, i + 1);
    CHECK((values.ReinterpretCast<uint16_t>().GetValue(0) == 0x4321 && values.GetValue(3).bits == 4));
  }));
  checkRaises(runKernel(
                  [] {
                    GlobalTensor<int4b_t> three;
                    three.SetGlobalBuffer(nullptr, 3);
                    CHECK((three.GetSize() == 3 && three.ReinterpretCast<uint8_t>().GetSize() == 1));
                  },
                  "950"),
              Code::Misaligned, "rounds it down");
}

TEST_CASE("the scalar helpers and the dumps keep to their pages' limits") {
  checkBreaches({
      {"950", Code::ParameterRange, "is negative", [] { Std::sqrt(-1.0F); }},
      {"950", Code::WrongType, "two operands of one type", [] { CHECK(Std::min(3, 4U) == 3); }},
      {"910b", Code::Limit, "has now dumped",
       [] {
         for (const int count : {30 * 256 - 8, 1, 1}) dumpSilently(count);
       }},
  });
  // In a register function, each of these takes 72 + 256 bytes of the 2,048.
  for (const int dumps : {6, 7}) {
    const Report report = runRegisters([=](uint8_t * /*ub*/) {
      for (int i = 0; i < dumps; ++i) dumpSilently(64);
    });
    dumps == 6 ? checkClean(report) : checkRaises(report, Code::Limit, "more than the 2048 bytes");
  }
}

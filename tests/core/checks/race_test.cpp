#include "checks/kernel.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;
using enum HardEvent;

TEST_CASE("a race names the tensor, both places, the turn of the loop and the event at fault") {
  const Report report = check([](Tensors &t) {
    for (int64_t i = 0; i < 4; ++i) {
      DataCopy(t.x, t.in[64 * i], 64);
      order<MTE2_V>();
      order<V_MTE2>();
      Abs(t.y, t.x, 64);
    }
  });
  checkRaises(report, Code::PipeRace, "DataCopy can overwrite UB while Abs is still reading it");
  const Diagnostic &race = report.diagnostics[0];
  CHECK(race.locations.at(0).label == "DataCopy on MTE2 writes UB 0..255, block 0, second time through");
  CHECK(race.locations.at(1).label == "Abs on V reads UB 0..255, block 0");
  CHECK(race.help.english().starts_with("The V_MTE2 event at line " + std::to_string(race.locations[1].line - 1) +
                                        " is set before the Abs."));
  CHECK(race.count == 3);
}

TEST_CASE("a queue orders only the two pipes of its position, and only through DeQue") {
  const auto through = [](bool copiesOut, bool dequeues) {
    return check([=](Tensors &t) {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBuffer(queue, 1, 256);
      const auto tensor = queue.AllocTensor<float>();
      DataCopy(tensor, t.in, 64);
      queue.EnQue(tensor);
      if (dequeues) queue.DeQue<float>();
      if (copiesOut) DataCopy(t.out, tensor, 64);
      else Abs(t.y, tensor, 64);
      if (!dequeues) queue.DeQue<float>();
      queue.FreeTensor(tensor);
    });
  };
  checkClean(through(false, true));
  checkRaises(through(true, true), Code::PipeRace, "SetFlag<HardEvent::MTE2_MTE3>");
  checkRaises(through(false, false), Code::PipeRace, "has no DeQue before the Abs");
}

TEST_CASE("the vector pipe is ordered with itself by the compiler, or on the 950 by the hardware") {
  const auto chain = [](Tensors &t) {
    Duplicate(t.x, 1.0F, 64);
    Abs(t.y, t.x, 64);
  };
  checkClean(check(chain));
  checkClean(check(chain, {.chip = "950", .autoSync = false}));
  checkRaises(check(chain, {.autoSync = false}), Code::PipeRace, "PipeBarrier<PIPE_V>");
}

TEST_CASE("auto-sync covers scalar accesses, and its events order other things too") {
  const auto kernel = [](Tensors &t) {
    DataCopy(t.x, t.in, 64);
    const float first = t.x.GetValue(0);
    Adds(t.y, t.x, first, 64);
  };
  checkClean(check(kernel));
  CHECK(check(kernel, {.autoSync = false}).diagnostics.size() == 2);
  checkWarns(check(
                 [](Tensors &t) {
                   t.x.SetValue(0, 1);
                   Abs(t.y, t.x, 1);
                 },
                 {.autoSync = false}),
             Code::PipeRace, "SetFlag<HardEvent::S_V>");
}

TEST_CASE("copies out that overlap need a barrier") {
  const auto rows = [](bool hasBarrier) {
    return check([=](Tensors &t) {
      Duplicate(t.x, 1.0F, 64);
      order<V_MTE3>();
      DataCopy(t.out, t.x, 8);
      if (hasBarrier) PipeBarrier<PIPE_MTE3>();
      DataCopy(t.out[5], t.x, 8);
    });
  };
  checkClean(rows(true));
  checkRaises(rows(false), Code::PipeRace, "in either order");
}

TEST_CASE("small Mmads need a barrier, and unit flags order Mmad with Fixpipe") {
  const auto chain = [](int64_t n, int64_t unitFlag, const std::string &chip = "910b") {
    return check(
        [=](Tensors &t) {
          const auto l1 = local<half>(0, 4096, Position::A1), a = local<half>(0, 256, Position::A2),
                     b = local<half>(0, 4096, Position::B2);
          const auto c = local<float>(0, 4096, Position::CO1);
          AscendC::Fill(l1, InitConstValueParams<half>(1, 256, 0, 1));
          order<MTE2_MTE1>();
          LoadData(a, l1, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
          LoadData(b, l1, LoadData2DParams(0, 16, 1, 0, 0, false, 0));
          order<MTE1_M>();
          Mmad(c, a, b, MmadParams(16, n, 16, unitFlag == 0 ? 0 : 2, false, true));
          Mmad(c, a, b, MmadParams(16, n, 16, unitFlag, false, false));
          FixpipeParamsV220 params(16, 16, 16, 16, false);
          params.unitFlag = unitFlag;
          Fixpipe(t.out, c, params);
        },
        {.chip = chip, .type = abi::KernelType::Cube});
  };
  checkClean(chain(160, 3));
  checkClean(chain(160, 3, "950"));
  const Report onNewer = chain(144, 3, "950");
  checkRaises(onNewer, Code::PipeRace, "PipeBarrier<PIPE_M>");
  CHECK(onNewer.status() == Status::Ok);
  checkRaises(chain(144, 3), Code::PipeRace, "PipeBarrier<PIPE_M>");
  checkRaises(chain(160, 0), Code::PipeRace, "HardEvent::M_FIX");
}

TEST_CASE("a drain needs no barrier after the copy of its scales, but the next copy over them does") {
  const auto drain = [](bool reloads) {
    return check(
        [=](Tensors &t) {
          const auto l1 = local<uint32_t>(0, 256, Position::A1);
          const auto a = local<half>(0, 256, Position::A2), b = local<half>(0, 256, Position::B2);
          const auto c = local<float>(0, 256, Position::CO1);
          const auto scales = local<uint64_t>(0, 16, Position::C2PIPE2GM);
          AscendC::Fill(l1, InitConstValueParams<uint32_t>(1, 32, 0, 0));
          order<MTE2_MTE1>();
          for (const auto &factor : {a, b})
            LoadData(factor, l1.ReinterpretCast<half>(), LoadData2DParams(0, 1, 1, 0, 0, false, 0));
          order<MTE1_M>();
          Mmad(c, a, b, MmadParams(16, 16, 16, 0, false, true));
          order<M_FIX>();
          DataCopy(scales, l1.ReinterpretCast<uint64_t>(), 16);
          SetFixPipeConfig(scales);
          DataCopy(local<uint8_t>(1024, 256, Position::A1), c,
                   DataCopyCO12DstParams(16, 16, 16, 16, VQF322B8_PRE, 0, false, false));
          Fixpipe(t.out, c, FixpipeParamsV220(16, 16, 16, 16, false));
          if (reloads) DataCopy(scales, l1.ReinterpretCast<uint64_t>(), 16);
        },
        {.type = abi::KernelType::Cube});
  };
  checkClean(drain(false));
  CHECK(messagesOf(drain(true)).find("PipeBarrier<PIPE_FIX>") != std::string::npos);
}

TEST_CASE("blocks race in GM, even when they run on one core in turn") {
  const auto store = [](int64_t spacing, bool equalValues) {
    return [=](Tensors &t) {
      Duplicate(t.x, equalValues ? 0.0F : static_cast<float>(GetBlockIdx()), 8);
      order<V_MTE3>();
      DataCopy(t.out[GetBlockIdx() % 48 * spacing], t.x, 8);
    };
  };
  checkClean(check(store(8, false), {.blocks = 48}));
  checkRaises(check(store(5, false), {.blocks = 2}), Code::CoreRace, "two cores write the same bytes");
  checkRaises(check(store(8, false), {.blocks = 49}), Code::CoreRace, "two cores write the same bytes");
  checkWarns(check(store(0, true), {.blocks = 4}), Code::CoreRace, "the same values");
}

TEST_CASE("a read of another core's data races whichever core runs first, unless a barrier is between") {
  for (const int64_t writer : {0, 1}) {
    const auto handOver = [=](bool hasBarrier) {
      return check(
          [=](Tensors &t) {
            if (GetBlockIdx() == writer) {
              Duplicate(t.x, 1.0F, 64);
              order<V_MTE3>();
              DataCopy(t.out, t.x, 64);
            }
            if (hasBarrier) SyncAll();
            if (GetBlockIdx() != writer) DataCopy(t.y, t.out, DataCopyParams(2, 1, 1, 0));
          },
          {.blocks = 2});
    };
    checkClean(handOver(true));
    checkRaises(handOver(false), Code::CoreRace, "one core reads bytes");
  }
}

TEST_CASE("scalar stores from two cores to one cache line lose data") {
  const auto sign = [](int64_t spacing) {
    return check([=](Tensors &t) { t.out.SetValue(GetBlockIdx() * spacing, 1); }, {.blocks = 4});
  };
  checkClean(sign(16));
  checkRaises(sign(15), Code::CacheLine, "the write-back replaces all of the line");
}

TEST_CASE("a line that another core copies into is lost or stale, whichever core runs first") {
  for (const int64_t copier : {0, 1}) {
    const auto beside = [=](const std::function<void(Tensors &)> &before, const std::function<void(Tensors &)> &after) {
      return check(
          [=](Tensors &t) {
            if (GetBlockIdx() == copier) {
              Duplicate(t.x, 1.0F, 8);
              order<V_MTE3>();
              DataCopy(t.out[8], t.x, 8);
            } else {
              before(t);
            }
            SyncAll();
            if (GetBlockIdx() != copier) after(t);
          },
          {.blocks = 2});
    };
    const auto nothing = [](Tensors &) {};
    const auto readsResult = [](Tensors &t) { t.out.GetValue(8); };
    checkClean(beside(nothing, readsResult));
    checkClean(beside([](Tensors &t) { t.out.GetValue(16); }, readsResult));
    checkRaises(beside([](Tensors &t) { t.out.GetValue(0); }, readsResult), Code::CacheLine, "can read an old value");
    checkRaises(beside([](Tensors &t) { t.out.SetValue(0, 1); }, nothing), Code::CacheLine, "the write-back");
  }
}

TEST_CASE("a barrier does not publish a scalar store") {
  checkRaises(check(
                  [](Tensors &t) {
                    if (GetBlockIdx() == 1) t.out.SetValue(0, 1);
                    SyncAll();
                    if (GetBlockIdx() == 0) DataCopy(t.x, t.out, 8);
                  },
                  {.blocks = 2}),
              Code::CacheLine, "can still be in the writer's data cache");
}

TEST_CASE("atomic writes do not race with each other, but do with the clearing of their target") {
  const auto total = [](bool hasBarrier) {
    return check(
        [=](Tensors &t) {
          Duplicate(t.x, 1.0F, 64);
          order<V_MTE3>();
          if (GetBlockIdx() == 0) DataCopy(t.out, t.x, 64);
          if (hasBarrier) SyncAll();
          else PipeBarrier<PIPE_ALL>();
          SetAtomicAdd<float>();
          DataCopy(t.out, t.x, 64);
          DataCopy(t.out, t.x, 64);
          DisableDmaAtomic();
        },
        {.blocks = 3});
  };
  checkClean(total(true));
  CHECK(total(false).diagnostics.at(0).code == Code::CoreRace);
}

TEST_CASE("a cross-core flag covers only the pipe that it names") {
  const auto handOver = [](bool namesTheWriter) {
    return check(
        [=](Tensors &t) {
          Duplicate(t.x, 1.0F, 64);
          order<V_MTE3>();
          DataCopy(t.out[64 * GetBlockIdx()], t.x, 64);
          if (namesTheWriter) CrossCoreSetFlag<0, PIPE_MTE3>(1);
          else CrossCoreSetFlag<0, PIPE_V>(1);
          CrossCoreWaitFlag(1);
          DataCopy(t.y, t.out[64 * (1 - GetBlockIdx())], 64);
        },
        {.blocks = 2, .type = abi::KernelType::Mix1To1});
  };
  checkClean(handOver(true));
  checkRaises(handOver(false), Code::CoreRace, "follows only PIPE_V, and the DataCopy is on PIPE_MTE3");
}

TEST_CASE("a flush before the barrier publishes a store, and one after it does not") {
  for (const int64_t writer : {0, 1}) {
    const auto publish = [=](bool flushesFirst) {
      return check(
          [=](Tensors &t) {
            const auto flush = [&] {
              DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(t.out);
            };
            if (GetBlockIdx() == writer) t.out.SetValue(0, 1);
            if (flushesFirst) flush();
            SyncAll();
            if (!flushesFirst) flush();
            if (GetBlockIdx() != writer) t.out.GetValue(0);
          },
          {.blocks = 2});
    };
    checkClean(publish(true));
    checkRaises(publish(false), Code::CacheLine, "the writer's data cache");
  }
}

// Rates are the manual's. They are read from the difference between two sizes, in which start-up costs cancel.
#include "observers/timing/trace.h"
#include "support/device.h"

using namespace AscendC;
using namespace aicore;
using namespace aicore::test;
using doctest::Approx;

namespace {

constexpr double kCyclesPerUs = 1850;
using Kernel = std::function<void()>;

struct Setup {
  std::string chip = "910b";
  int64_t blocks = 1;
  abi::KernelType type = abi::KernelType::Vector;
  std::function<void(Timing &)> prepare = &Timing::enable;
  bool timingOnly = false;
};

GlobalTensor<float> gm;

LaunchTiming timeOf(const Kernel &kernel, const Setup &setup = {}) {
  const Report report = runHostWith({.chip = setup.chip, .checks = false, .timingOnly = setup.timingOnly}, [&] {
    setup.prepare(Session::current().timing);
    gm.SetGlobalBuffer(static_cast<float *>(GmAlloc(16 << 20)));
    launch(kernel, setup.blocks, setup.type);
  });
  checkClean(report);
  REQUIRE(report.launches.at(0).timing);
  return *report.launches[0].timing;
}

double busyUs(const LaunchTiming &timing, Pipe pipe) {
  const auto found = std::ranges::find(timing.pipes, pipe, &PipeTime::pipe);
  return found == timing.pipes.end() ? 0 : found->busyUs;
}

/// The cycles that one more of `size` adds to a call on the 910b.
double slopeOf(const std::function<void(int64_t size)> &call, const Setup &setup = {}) {
  constexpr int kCalls = 100, kSmall = 4, kLarge = 12;
  const auto repeated = [&](int64_t size) {
    const auto kernel = [&] {
      for (int i = 0; i < kCalls; ++i) call(size);
    };
    return timeOf(kernel, setup).timeUs;
  };
  return (repeated(kLarge) - repeated(kSmall)) * kCyclesPerUs / kCalls / (kLarge - kSmall);
}

/// For long runs whose values do not matter.
Setup on950(int64_t blocks) { return {.chip = "950", .blocks = blocks, .timingOnly = true}; }

auto near(double value) { return Approx(value).epsilon(0.02).scale(0); }
LocalTensor<float> ub(int64_t address) { return local<float>(address, 12288); }

void load() { DataCopy(ub(0), gm[GetBlockIdx() * 12288], 12288); }
void compute() { Exp(ub(0x20000), ub(0x10000), 12288); }

template <typename T> void multiply(int64_t m, int64_t n, int64_t k) {
  using Sum = std::conditional_t<std::is_integral_v<T>, int32_t, float>;
  Mmad(local<Sum>(0, 32768, Position::CO1), local<T>(0, 16384, Position::A2), local<T>(0, 16384, Position::B2),
       MmadParams(m, n, k, 0, false, true));
}

} // namespace

TEST_CASE("vector instructions go at the manual's rates") {
  CHECK(slopeOf([](int64_t repeats) { Abs(ub(0x10000), ub(0), 64 * repeats); }) == near(1));
  CHECK(slopeOf([](int64_t repeats) { Exp(ub(0x10000), ub(0), 64 * repeats); }) == near(64. / 32));
  CHECK(slopeOf([](int64_t repeats) { Ln(local<half>(0x10000, 4096), local<half>(0, 4096), 128 * repeats); }) ==
        near(128. / 32));
}

TEST_CASE("operands in one bank group take turns") {
  CHECK(slopeOf([](int64_t repeats) { Add(ub(0x20000), ub(0), ub(0x10100), 64 * repeats); }) == near(1));
  CHECK(slopeOf([](int64_t repeats) { Add(ub(0x20000), ub(0), ub(0x10000), 64 * repeats); }) == near(2));
  // Blocks 16 apart are all in one group, and blocks 8 apart in two.
  CHECK(slopeOf([](int64_t repeats) { Abs(ub(0x10000), ub(0), 64, repeats, {16, 1, 1, 8}); }) == near(8));
  CHECK(slopeOf([](int64_t repeats) { Abs(ub(0x10000), ub(0), 64, repeats, {1, 8, 8, 1}); }) == near(4));
}

TEST_CASE("the cube unit takes whole fractals, at the manual's rates") {
  const Setup cube{.type = abi::KernelType::Cube};
  CHECK(slopeOf([](int64_t size) { multiply<half>(64, 32, 16 * size); }, cube) == near(64. * 32 * 16 / 4096));
  CHECK(slopeOf([](int64_t size) { multiply<int8_t>(64, 32, 16 * size); }, cube) == near(64. * 32 * 16 / 8192));
  CHECK(slopeOf([](int64_t size) { multiply<float>(64, 32, 16 * size); }, cube) == near(64. * 32 * 16 / 1024));
  CHECK(slopeOf([](int64_t size) { multiply<half>(49, 17, 16 * size - 15); }, cube) == near(64. * 32 * 16 / 4096));
  for (const auto &[to, bytesPerCycle] : {std::pair{Position::A2, 256.}, {Position::B2, 128.}}) {
    const auto move = [to](int64_t fractals) {
      LoadData(local<half>(0, 8192, to), local<half>(0, 8192, Position::A1),
               LoadData2DParams(0, fractals, 1, 0, 0, false, 0));
    };
    CHECK(slopeOf(move, cube) == near(512 / bytesPerCycle));
  }
}

TEST_CASE("pipes overlap unless they are ordered") {
  const double empty = timeOf([] {}).timeUs, loading = timeOf(load).timeUs - empty,
               computing = timeOf(compute).timeUs - empty;
  const auto both = [&](const Kernel &between) { return timeOf([&] { load(), between(), compute(); }).timeUs - empty; };
  CHECK(both([] {}) == near(std::max(loading, computing)));
  CHECK(both([] { PipeBarrier<PIPE_V>(); }) == near(std::max(loading, computing)));
  CHECK(both([] { PipeBarrier<PIPE_ALL>(); }) == near(loading + computing));
  CHECK(both([] { SetFlag<HardEvent::MTE2_V>(0), WaitFlag<HardEvent::MTE2_V>(0); }) == near(loading + computing));
  // The compiler makes the scalar unit wait, but only for the data that it reads.
  CHECK(both([] { ub(0).GetValue(5); }) == near(loading + computing));
  CHECK(both([] { ub(0xc000).GetValue(5); }) == near(std::max(loading, computing)));
}

TEST_CASE("an event covers what came before its set, and not what came after") {
  const auto kernel = [] {
    SetFlag<HardEvent::MTE2_V>(0);
    load();
    WaitFlag<HardEvent::MTE2_V>(0);
    compute();
  };
  CHECK(timeOf(kernel).timeUs == near(timeOf(load).timeUs));
}

TEST_CASE("cores share HBM, and a second reading comes from L2") {
  const auto stream = [](int passes) {
    return [passes] {
      for (int i = 0; i < 8 * passes; ++i) DataCopy(ub(0), gm[(GetBlockIdx() * 8 + i % 8) * 8192], 8192);
    };
  };
  constexpr double kBytes = 64 * 8 * 8192 * sizeof(float);
  const LaunchTiming once = timeOf(stream(1), {"950", 64}), twice = timeOf(stream(2), {"950", 64});
  CHECK(once.hbmBytes == kBytes);
  CHECK(once.bottleneck.kind == "hbm");
  // The published bandwidth is 1.6 TB/s.
  CHECK(once.timeUs == Approx(kBytes / 1.6e6).epsilon(0.2));
  CHECK(once.timeUs > 1.5 * timeOf(stream(1), {"950", 1}).timeUs);
  CHECK(twice.hbmBytes == kBytes);
  CHECK(twice.l2HitRate == 0.5);
  CHECK(twice.timeUs < 1.5 * once.timeUs);
}

TEST_CASE("short and unaligned bursts cost more than their bytes") {
  const auto rows = [](int64_t start, int64_t blocks) {
    return busyUs(timeOf([=] { DataCopy(ub(0), gm[start], DataCopyParams(1024 / blocks, blocks, 64 - blocks, 0)); }),
                  Pipe::MTE2);
  };
  CHECK(rows(0, 1) > 8 * rows(0, 16));
  CHECK(rows(8, 16) > 1.3 * rows(0, 16));
  CHECK(rows(1, 16) > rows(8, 16));
}

TEST_CASE("blocks beyond the cores wait for their turn") {
  const auto work = [] {
    for (int i = 0; i < 200; ++i) compute();
  };
  const double oneWave = timeOf(work, on950(64)).timeUs;
  CHECK(timeOf(work, on950(1)).timeUs == Approx(oneWave).epsilon(0.05));
  CHECK(timeOf(work, on950(65)).timeUs == Approx(2 * oneWave).epsilon(0.05));
  CHECK(timeOf(work, on950(65)).bottleneck.kind == "imbalance");
  CHECK(timeOf([] {}, {"950", 1024}).bottleneck.kind == "launch");
}

TEST_CASE("a block goes to the first core that is free") {
  const auto longAre = [](int64_t first, int64_t second) {
    return [=] {
      for (int i = 0; i < 200 && (GetBlockIdx() == first || GetBlockIdx() == second); ++i) compute();
    };
  };
  CHECK(timeOf(longAre(0, 64), on950(65)).timeUs == Approx(timeOf(longAre(0, 1), on950(65)).timeUs).epsilon(0.05));
}

TEST_CASE("repeated launches hit in L2 if they fit, and else pay for their writes") {
  const auto copy = [](int tiles) {
    return [tiles] {
      for (int i = 0; i < tiles; ++i) {
        const int64_t start = (GetBlockIdx() * tiles + i) * 4096;
        DataCopy(ub(0), gm[start], 4096), DataCopy(gm[(2 << 20) + start], ub(0x10000), 4096);
      }
    };
  };
  // The 310 has 8 MiB of L2. It reads HBM at 67 GB/s, with 60 bytes more for each 512, and writes it at 64.
  const LaunchTiming fits = timeOf(copy(64), {"310", 2}), spills = timeOf(copy(256), {"310", 2});
  CHECK(fits.steadyUs < 0.7 * fits.timeUs);
  constexpr double kBytes = 8 << 20, kHbmUs = kBytes * 572 / 512 / 67e3 + kBytes / 64e3;
  CHECK(spills.timeUs < 0.8 * kHbmUs);
  CHECK(spills.steadyUs.value_or(0) == Approx(kHbmUs).epsilon(0.03));
  CHECK(spills.bound.kind == "hbm");
  CHECK(spills.bound.timeUs == Approx(spills.timeUs).epsilon(0.1));
}

TEST_CASE("a chain of dependent register operations waits for each result") {
  constexpr int kOperations = 1000;
  const auto cyclesOf = [](bool isChain) {
    const auto kernel = [isChain] {
      __VEC_SCOPE__ {
        Reg::MaskReg all = Reg::CreateMask<float>();
        Reg::RegTensor<float> sum, term;
        Reg::Duplicate(sum, 0.0F), Reg::Duplicate(term, 1.0F);
        for (int i = 0; i < kOperations; ++i) Reg::Add(sum, isChain ? sum : term, term, all);
      }
    };
    return busyUs(timeOf(kernel, {"950"}), Pipe::V) * 1650 / kOperations;
  };
  // The manual's two a cycle, and the published latency of 7 to 8.
  CHECK(cyclesOf(false) == Approx(0.5).epsilon(0.1));
  CHECK(cyclesOf(true) == Approx(7.5).epsilon(0.05));
}

TEST_CASE("a barrier between cores makes each wait for the slowest") {
  const auto turns = [](bool meets) {
    return [meets] {
      for (int turn = 0; turn < 2; ++turn) {
        for (int i = 0; i < 200 && GetBlockIdx() == turn; ++i) compute();
        if (meets) SyncAll();
      }
    };
  };
  const Setup two{.blocks = 2, .type = abi::KernelType::Mix1To1};
  CHECK(timeOf(turns(true), two).timeUs == Approx(2 * timeOf(turns(false), two).timeUs).epsilon(0.03));
}

TEST_CASE("a stall names what it waited for, and lines get their time") {
  std::vector<timing::Slice> vector, copies;
  const Report report = runHost([&] {
    Timing &model = Session::current().timing;
    model.keepTrace();
    gm.SetGlobalBuffer(static_cast<float *>(GmAlloc(1 << 20)));
    launch([] { load(), SetFlag<HardEvent::MTE2_V>(0), WaitFlag<HardEvent::MTE2_V>(0), compute(); });
    vector = model.trace()->tracks.at({timing::CoreKind::Vector, 0, Pipe::V});
    copies = model.trace()->tracks.at({timing::CoreKind::Vector, 0, Pipe::MTE2});
  });
  REQUIRE(vector.size() == 2);
  CHECK(vector[0].waitedFor == static_cast<uint32_t>(Pipe::MTE2));
  CHECK(vector[0].cause == copies.at(0).site);
  CHECK(vector[1].startUs == Approx(copies[0].startUs + copies[0].durationUs));
  const LaunchTiming &timing = *report.launches.at(0).timing;
  REQUIRE(timing.lines.size() == 3);
  CHECK(timing.lines[0].api == "DataCopy");
  CHECK(timing.lines[1].busyUs == near(vector[1].durationUs));
  CHECK(timing.lines[2].stalledUs == near(vector[0].durationUs));
  CHECK(timing.buffers.at(0).bytes == 0x20000 + 12288 * sizeof(float));
  CHECK(timing.roofline.operations == 12288);
}

TEST_CASE("a launch too long to keep is scaled up from its start") {
  const auto kernel = [] {
    for (int i = 0; i < 2000; ++i) Abs(ub(0x10000), ub(0), 4096), PipeBarrier<PIPE_ALL>();
  };
  const LaunchTiming whole = timeOf(kernel),
                     part = timeOf(kernel, {.prepare = [](Timing &model) { model.limitSteps(2000); }});
  CHECK(whole.replayedShare == 1);
  CHECK(part.replayedShare == Approx(0.5).epsilon(0.05));
  CHECK(part.timeUs == near(whole.timeUs));
}

TEST_CASE("the 310 is marked as uncalibrated") {
  CHECK_FALSE(timeOf([] {}, {"310"}).isCalibrated);
  CHECK(timeOf([] {}, {"950"}).isCalibrated);
}

TEST_CASE("--timing-only gives the same time, and refuses a read of what it skipped") {
  const auto run = [](bool timingOnly, const Kernel &kernel) {
    return runHostWith({.checks = false, .timingOnly = timingOnly}, [&] {
      Session::current().timing.enable();
      gm = global(std::vector<float>(12288, 3));
      launch(kernel);
    });
  };
  const auto steeredByInput = [] {
    for (int i = 0; i < static_cast<int>(gm.GetValue(0)); ++i) load(), compute();
  };
  const Report skipped = run(true, steeredByInput);
  checkClean(skipped);
  CHECK(skipped.launches.at(0).timing->timeUs == run(false, steeredByInput).launches.at(0).timing->timeUs);
  checkRaises(run(true, [] { compute(), ub(0x20000).GetValue(12287); }), Code::Unsupported, "has not computed");
  checkRaises(run(true, [] { DataCopy(gm[8], ub(0), 8), gm.GetValue(15); }), Code::Unsupported, "has not computed");
  checkClean(run(true, [] { DataCopy(gm[8], ub(0), 8), gm.GetValue(16); }));
}

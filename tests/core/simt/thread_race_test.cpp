#include "simt/threads.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::test;

namespace {

bool raises(const Report &report, Code code) {
  return std::ranges::find(report.diagnostics, code, &Diagnostic::code) != report.diagnostics.end();
}

struct Step {
  enum Kind : uint8_t { Read, Write, Atomic };
  uint32_t block, thread, phase;
  Kind kind;
  int64_t offset, bytes;
};

/// Each phase ends at a warp call, and each second one at a barrier too.
bool conflict(const Step &a, const Step &b) {
  const bool isOrdered = a.block == b.block && (a.thread == b.thread || a.phase / 2 != b.phase / 2 ||
                                                (a.thread / 32 == b.thread / 32 && a.phase != b.phase));
  return !isOrdered && (a.kind != b.kind || a.kind == Step::Write) && a.offset < b.offset + b.bytes &&
         b.offset < a.offset + a.bytes;
}

void perform(const Step &step, uint8_t *gm) {
  auto *word = reinterpret_cast<uint32_t *>(gm + step.offset);
  if (step.kind == Step::Atomic) asc_atomic_add(word, 1);
  else if (step.kind == Step::Read && step.bytes == 1) asc_ldcg(gm + step.offset);
  else if (step.kind == Step::Read) asc_ldcg(word);
  else if (step.bytes == 1) asc_stcg(gm + step.offset, gm[step.offset] + 1);
  else asc_stcg(word, *word + 1);
}

} // namespace

TEST_CASE("thread-race agrees with a comparison of every pair of accesses") {
  Random random(11);
  int racy = 0;
  constexpr int kTrials = 400;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<Step> steps(random.between(2, 7));
    for (Step &step : steps) {
      step = {random.oneOf({0U, 0U, 0U, 0U, 1U}),
              random.oneOf({0U, 1U, 32U, 33U}),
              static_cast<uint32_t>(random.between(0, 3)),
              random.oneOf({Step::Read, Step::Read, Step::Read, Step::Write, Step::Atomic}),
              random.between(0, 1) * 4,
              4};
      if (step.kind != Step::Atomic && random.between(0, 2) == 0) step.offset += random.between(0, 3), step.bytes = 1;
    }
    const bool expected = std::ranges::any_of(steps, [&](const Step &a) {
      return std::ranges::any_of(steps, [&](const Step &b) { return conflict(a, b); });
    });
    const Report report = runThreads<uint8_t>(2, 34, [&](uint8_t *gm) {
      for (uint32_t phase = 0; phase < 4; ++phase) {
        for (const Step &step : steps) {
          if (step.block == blockIdx.x && step.thread == threadIdx.x && step.phase == phase) perform(step, gm);
        }
        asc_activemask();
        if (phase == 1) asc_syncthreads();
      }
    });
    INFO("trial ", trial, "\n", messagesOf(report));
    REQUIRE(raises(report, Code::ThreadRace) == expected);
    racy += expected ? 1 : 0;
  }
  CHECK(racy > kTrials / 4);
  CHECK(racy < kTrials * 3 / 4);
}

TEST_CASE("a race names both threads and both lines, and repeats fold") {
  const Report report = runThreads(1, 8, [](int32_t *gm) {
    asc_stcg(gm + threadIdx.x, 1);
    asc_ldcg(gm + (threadIdx.x ^ 1));
  });
  checkRaises(report, Code::ThreadRace, "one thread writes bytes 4..7");
  const Diagnostic &race = report.diagnostics[0];
  CHECK(race.locations.at(0).label == "block 0, thread 1 writes");
  CHECK(race.locations.at(1).label == "block 0, thread 0 reads");
  CHECK(race.locations[1].line == race.locations[0].line + 1);
  CHECK(race.count == 8);
}

TEST_CASE("threads may store the same value, but not different ones") {
  checkClean(runThreads(3, 64, [](int32_t *gm) { asc_stcg(gm, 1); }));
  checkRaises(runThreads(3, 64, [](int32_t *gm) { asc_stcg(gm, static_cast<int32_t>(blockIdx.x)); }), Code::ThreadRace,
              "No barrier spans blocks");
}

TEST_CASE("a fence before an atomic hands data to another block, and nothing less does") {
  const auto lastBlockSums = [](void (*fence)(sdk::Caller)) {
    return runThreads(70, 40, [=](int32_t *gm) {
      if (threadIdx.x == 39) asc_stcg(gm + 1 + blockIdx.x, 1);
      asc_syncthreads();
      if (threadIdx.x != 0) return;
      fence({});
      if (asc_atomic_add(gm, 1) < 69) return;
      for (int block = 0; block < 70; ++block) asc_ldcg(gm + 1 + block);
    });
  };
  checkClean(lastBlockSums(asc_threadfence));
  CHECK(raises(lastBlockSums(asc_threadfence_block), Code::ThreadRace));
  CHECK(raises(lastBlockSums(asc_nop), Code::ThreadRace));
}

TEST_CASE("a flag that is stored after a fence may be polled") {
  checkClean(runThreads(1, 64, [](int32_t *gm) {
    if (threadIdx.x == 0) {
      while (asc_ldcg(gm) == 0) {
      }
      CHECK(asc_ldcg(gm + 1) == 42);
    } else if (threadIdx.x == 63) {
      asc_stcg(gm + 1, 42);
      asc_threadfence();
      asc_stcg(gm, 1);
    }
  }));
}

TEST_CASE("a barrier that not all threads share is divergent") {
  checkRaises(runThreads(1, 64,
                         [](int32_t *) {
                           if (threadIdx.x < 60) asc_syncthreads();
                         }),
              Code::DivergentBarrier, "thread 60 has already ended");
  checkRaises(runThreads(1, 64,
                         [](int32_t *) {
                           if (threadIdx.x < 60) asc_syncthreads(); // NOLINT(bugprone-branch-clone)
                           else asc_syncthreads();
                         }),
              Code::DivergentBarrier, "different barriers");
}

TEST_CASE("a read of a tensor that nobody has written yet races with a write many blocks later") {
  const auto lastBlockWrites = [](int index) {
    return runThreads(300, 64, [=](int32_t *gm) {
      if (blockIdx.x == 0) asc_ldcg(gm + threadIdx.x);
      else if (blockIdx.x < 299) asc_ldcg(gm + 100 + (threadIdx.x * 37 + blockIdx.x) % 3000);
      else if (threadIdx.x == 0) asc_stcg(gm + index, 1);
    });
  };
  const Report report = lastBlockWrites(41);
  checkRaises(report, Code::ThreadRace, "bytes 164..167");
  CHECK(report.diagnostics[0].locations.at(1).label == "block 0, thread 41 reads");
  checkClean(lastBlockWrites(64));
}

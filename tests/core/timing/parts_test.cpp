#include <functional>
#include <list>
#include <set>

#include <doctest/doctest.h>

#include "model/stream/raw_batch.h"
#include "observers/timing/shared_memory.h"
#include "observers/timing/trace.h"
#include "observers/timing/unit_costs.h"
#include "observers/timing/warps.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::timing;
using doctest::Approx;
using test::Random;

namespace {

const Parameters &k950 = chipNamed("950")->times;

MemoryCosts withLines(int64_t lines) {
  MemoryCosts costs = k950.memory;
  costs.l2Bytes = lines * kLineBytes;
  return costs;
}

/// One thread after another makes `accesses` accesses of four bytes.
FunctionCost runThreads(Space space, bool isWrite, uint32_t threads, int64_t accesses,
                        const std::function<int64_t(int64_t thread, int64_t turn)> &offset) {
  L2Cache l2(k950.memory);
  Warps warps(k950, l2);
  warps.begin(0, threads);
  const auto batch = std::make_unique<RawBatch>();
  const auto flush = [&] {
    batch->close();
    warps.add(*batch);
    batch->clear();
  };
  const uint32_t value = 0;
  for (uint32_t thread = 0; thread < threads; ++thread) {
    for (int64_t turn = 0; turn < accesses; ++turn) {
      if (batch->isFull()) flush();
      batch->add({offset(thread, turn), 1, 4, 7, 0, space, isWrite, thread}, &value);
    }
  }
  flush();
  return warps.close(0, true, 0).cost;
}

} // namespace

TEST_CASE("L2 hits about as often as a plain LRU cache") {
  constexpr size_t kLines = 1024;
  Random random(1);
  for (const int64_t range : {900, 1500, 4000}) {
    L2Cache cache(withLines(kLines));
    std::list<int64_t> recent;
    Traffic traffic;
    int misses = 0, plainMisses = 0;
    for (int i = 0; i < 10000; ++i) {
      const int64_t line = random.between(0, range);
      misses += cache.access(line % 3, line / 3, 15, false, false, traffic);
      plainMisses += recent.remove(line) == 0;
      recent.push_front(line);
      if (recent.size() > kLines) recent.pop_back();
    }
    CHECK(misses == Approx(plainMisses).epsilon(0.01));
    CHECK(traffic.hbmReadBytes == misses * kLineBytes);
  }
}

TEST_CASE("L2 writes back what it gives up, and keeps nothing that bypasses it") {
  L2Cache cache(withLines(1024));
  Traffic traffic;
  for (uint32_t line = 0; line < 1000; ++line) cache.access(0, line, 15, true, false, traffic);
  for (uint32_t line = 0; line < 4000; ++line) CHECK(cache.access(1, line % 2000, 15, false, true, traffic));
  CHECK(traffic.hbmWriteBytes == 0);
  CHECK_FALSE(cache.access(0, 0, 15, false, false, traffic));
  for (uint32_t line = 0; line < 2000; ++line) cache.access(1, line, 15, false, false, traffic);
  CHECK(traffic.hbmWriteBytes == 1000 * kLineBytes);
}

TEST_CASE("the rows of a footprint cover the same bytes") {
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    Footprint footprint{.base = 4096, .runBytes = random.oneOf({2, 4})};
    for (Axis &axis : footprint.axes) axis = {random.between(1, 3), random.oneOf({-8, 0, 2, 4, 8, 12, 64})};
    footprint.axes[random.between(0, 3)] = {};
    std::multiset<int64_t> expected, actual;
    footprint.forEachRun([&](int64_t offset, int64_t bytes) {
      while (bytes-- > 0) expected.insert(offset++);
    });
    const Transfer rows = rowsOf(footprint);
    Footprint merged{.base = rows.base, .runBytes = rows.rowBytes};
    for (size_t i = 0; i < rows.axes.size(); ++i) merged.axes[i] = {rows.axes[i].count, rows.axes[i].stride};
    merged.forEachRun([&](int64_t offset, int64_t bytes) {
      while (bytes-- > 0) actual.insert(offset++);
    });
    REQUIRE(actual == expected);
  }
  CHECK(rowsOf({.runBytes = 32, .axes = {{{128, 4096}, {16, 32}}}}).rowBytes == 512);
}

TEST_CASE("a warp asks for each sector once") {
  const auto sectors = [](int64_t laneStride, int64_t turns) {
    const auto offset = [=](int64_t thread, int64_t turn) { return (turn * 64 + thread) * laneStride; };
    return runThreads(Space::GM, true, 64, turns, offset).threads->traffic.l2Bytes / kSectorBytes;
  };
  CHECK(sectors(4, 3) == 2 * 3);
  CHECK(sectors(16, 3) == 8 * 3);
  CHECK(sectors(4096, 3) == 64 * 3);
  // Only the first part of a long loop is kept, and stands for the rest.
  CHECK(sectors(4, 5000) == Approx(2 * 5000));
}

TEST_CASE("a column of a tile in UB conflicts unless its rows are padded") {
  const auto conflicts = [](int64_t pitch) {
    return runThreads(Space::UB, false, 32, 1, [=](int64_t lane, int64_t) { return lane * pitch * 4; })
        .bankConflictCycles;
  };
  CHECK(conflicts(0) == 0);
  CHECK(conflicts(1) == 0);
  CHECK(conflicts(34) == 0);
  // Rows of 128 bytes fall on 2 of the 32 sub-banks, and rows of 160 bytes on 8.
  CHECK(conflicts(32) == 15 * k950.simt.ubTurnCycles);
  CHECK(conflicts(40) == 3 * k950.simt.ubTurnCycles);
}

TEST_CASE("a long trace is merged, and keeps its order, its busy time and its count") {
  Trace trace(500);
  Trace::Track &track = trace.tracks[{CoreKind::Vector, 0, Pipe::V}];
  Random random(3);
  double now = 0, busy = 0, work = 0;
  for (int i = 0; i < 20000; ++i) {
    const auto us = static_cast<float>(random.between(1, 8));
    const bool isStall = random.chance();
    trace.add(track, isStall ? Slice{now, us, 0, 1, 0, 4} : Slice{now, us, us, 2});
    now += us + static_cast<double>(random.between(0, 1));
    if (!isStall) busy += us, ++work;
  }
  CHECK(track.size() <= 500);
  CHECK(track.size() > 100);
  CHECK(trace.resolutionUs > 0);
  double end = 0;
  for (const Slice &slice : track) {
    REQUIRE(slice.startUs >= end);
    end = slice.startUs + slice.durationUs;
    busy -= slice.busyUs;
    work -= slice.count;
  }
  CHECK(busy == 0);
  CHECK(work == 0);
}

#include "simt/threads.h"

#include <numeric>

#include "support/gallery.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::test;

TEST_CASE("each thread of a three-dimensional launch runs once, with its own indices") {
  std::vector<int32_t> seen(size_t{2} * 3 * 2 * 4 * 5 * 3);
  checkClean(runThreads(
      {2, 3, 2}, {4, 5, 3},
      [](int32_t *gm) {
        const uint32_t block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x,
                       thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
        asc_atomic_add(gm + (block * 60 + thread), 1 + laneid());
      },
      &seen));
  for (size_t i = 0; i < seen.size(); ++i) REQUIRE(seen[i] == 1 + i % 60 % 32);
}

TEST_CASE("no thread passes a barrier before all have reached it") {
  std::vector<int> order;
  checkClean(runThreads(1, 70, [&](int32_t *) {
    for (int round = 0; round < 3; ++round) {
      order.push_back(round);
      asc_syncthreads();
    }
  }));
  CHECK(order.size() == 210);
  CHECK(std::ranges::is_sorted(order));
}

TEST_CASE("shuffles follow the manual for every width and selector") {
  const Report report = runThreads(1, 32, [](int32_t *) {
    const int lane = laneid();
    int wrong = 0;
    for (int width = 2; width <= 32; width += 2) {
      const int place = lane % width;
      for (int n = 0; n < 32; ++n) {
        const int source = lane - place + n % width, across = lane ^ n % width;
        wrong += asc_shfl(lane, n, width) != (source < 32 ? source : -1);
        wrong += asc_shfl_up(lane, n, width) != (place >= n ? lane - n : lane);
        wrong += asc_shfl_down(int64_t{lane} << 40, n, width) !=
                 int64_t{place + n < width && lane + n < 32 ? lane + n : lane} << 40;
        wrong += asc_shfl_xor(half(lane), n % width, width) !=
                 static_cast<float>(across < lane - place + width ? across : lane);
      }
    }
    CHECK(wrong == 0);
  });
  // A short last group lacks some of the lanes that asc_shfl names.
  checkRaises(report, Code::Unchecked, "not active");
  checkRaises(runThreads(1, 32, [](int32_t *) { asc_shfl(1, 0, 33); }), Code::ParameterRange,
              "width of asc_shfl is 33");
  const Report beyond = runThreads(1, 32, [](int32_t *) { CHECK(asc_shfl_xor(laneid(), 16, 16) == laneid() % 16); });
  checkRaises(beyond, Code::ParameterRange, "lane_mask of asc_shfl_xor is 16");
  CHECK(beyond.status() == Status::Ok);
}

TEST_CASE("votes and reductions cover the lanes that are active") {
  checkClean(runThreads(1, 40, [](int32_t *) {
    const int lane = laneid(), lanes = threadIdx.x < 32 ? 32 : 8;
    const uint32_t all = ~0U >> (32 - lanes);
    CHECK(asc_ballot(lane % 3 == 0) == (0x49249249U & all));
    CHECK(asc_all(lane < 8) == (lanes == 8));
    CHECK(asc_any(lane == 9) == (lanes == 32));
    CHECK(asc_reduce_min(3 - lane) == 4 - lanes);
    CHECK((lanemask_le() ^ lanemask_lt()) == lanemask_eq());
    if (lane % 2 == 1) return;
    CHECK(asc_activemask() == (0x55555555U & all));
    CHECK(asc_reduce_max(static_cast<float>(lane)) == static_cast<float>(lanes - 2));
    // Added in order, each 1 would be lost beside 2048; in a tree, only the first is.
    CHECK(static_cast<float>(asc_reduce_add(half(lane == 0 ? 2048 : 1))) == (lanes == 32 ? 2062 : 2050));
  }));
}

TEST_CASE("integer atomics match a plain sequence of the same operations") {
  Random random(3);
  checkClean(runThreads<uint32_t>(1, 1, [&](uint32_t *gm) {
    uint32_t plain = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      const auto value = static_cast<uint32_t>(random.between(-4, 12));
      const uint32_t old = plain;
      uint32_t returned = 0;
      switch (random.between(0, 10)) {
      case 0: returned = asc_atomic_add(gm, value), plain += value; break;
      case 1: returned = asc_atomic_sub(gm, value), plain -= value; break;
      case 2: returned = asc_atomic_max(gm, value), plain = std::max(old, value); break;
      case 3:
        returned = asc_atomic_min(reinterpret_cast<int32_t *>(gm), static_cast<int32_t>(value)),
        plain = static_cast<int32_t>(old) < static_cast<int32_t>(value) ? old : value;
        break;
      case 4: returned = asc_atomic_exch(gm, value), plain = value; break;
      case 5: returned = asc_atomic_cas(gm, value, 7), plain = old == value ? 7 : old; break;
      case 6: returned = asc_atomic_inc(gm, value), plain = old >= value ? 0 : old + 1; break;
      case 7: returned = asc_atomic_dec(gm, value), plain = old == 0 || old > value ? value : old - 1; break;
      case 8: returned = asc_atomic_and(gm, value), plain &= value; break;
      case 9: returned = asc_atomic_or(gm, value), plain |= value; break;
      default: returned = asc_atomic_xor(gm, value), plain ^= value;
      }
      REQUIRE((returned == old && *gm == plain));
    }
  }));
}

TEST_CASE("atomics take pairs and 64 bits, and need an aligned address") {
  std::vector<half2> pairs{{0, 100}};
  checkClean(runThreads<half2>(2, 5, [](half2 *gm) { asc_atomic_add(gm, {1, -2}); }, &pairs));
  CHECK(numbers(std::array{pairs[0].x, pairs[0].y}) == std::vector<double>{10, 80});
  std::vector<int64_t> wide{0};
  checkClean(runThreads<int64_t>(1, 3, [](int64_t *gm) { asc_atomic_add(gm, int64_t{1} << 40); }, &wide));
  CHECK(wide[0] == int64_t{3} << 40);
  checkRaises(runThreads(1, 1, [](int32_t *gm) { asc_atomic_add(reinterpret_cast<int64_t *>(gm + 1), 1); }),
              Code::Misaligned, "multiple of 8");
  checkRaises(runThreads(3, {2, 2}, [](int32_t *gm) { asc_atomic_add(gm + 4093 + blockIdx.x + threadIdx.y, 1); }),
              Code::OutOfBounds, "bytes 16384..16387");
}

TEST_CASE("warps take turns at a lock that is held across a warp call") {
  std::vector<int32_t> memory(2);
  checkClean(runThreads(
      3, 128,
      [](int32_t *gm) {
        if (laneid() != 0) return;
        while (asc_atomic_cas(gm, 0, 1) != 0) {
        }
        const int32_t count = asc_ldcg(gm + 1);
        asc_activemask();
        asc_stcg(gm + 1, count + 1);
        asc_threadfence();
        asc_atomic_exch(gm, 0);
      },
      &memory));
  CHECK(memory == std::vector{0, 12});
  checkRaises(runThreads(1, 2,
                         [](int32_t *gm) {
                           while (asc_atomic_cas(gm, 0, 1) != 0) {
                           }
                         }),
              Code::Deadlock, "a lock that is never released");
}

TEST_CASE("the limits of a launch are enforced") {
  const auto nothing = [](int32_t *) {};
  checkRaises(runThreads(1, {64, 33}, nothing), Code::ParameterRange, "1 to 2048");
  checkRaises(runThreads({256, 256}, 1, nothing), Code::ParameterRange, "1 to 65535");
  checkRaises(runThreads(1, {4, 0}, nothing), Code::ParameterRange, "4 x 0 x 1 threads");
  checkClean(runHost([] { launchThreads(1, 1, [] {}, int64_t{216} * 1024); }, "950"));
  checkRaises(runHost([] { launchThreads(1, 1, [] {}, int64_t{216} * 1024 + 1); }, "950"), Code::BufferCapacity,
              "221184");
  checkRaises(runHost([] { launchThreads(1, 1, [] {}); }, "910b"), Code::WrongChip, "Choose the 950");
  checkRaises(runThreads(1, 1, [](int32_t *) { AscendC::GetBlockIdx(); }), Code::WrongContext, "used in a SIMT thread");
  checkRaises(runKernel([] { asc_syncthreads(); }, "950"), Code::WrongContext, "belongs to SIMT threads");
  const ThreadsSummary summary = runThreads(65535, 32, nothing).launches.at(0).simt.at(0);
  CHECK(summary.threads == 65535 * 32);
  CHECK(summary.registersPerThread == 16);
}

TEST_CASE("the SIMT gallery matches its references") {
  checkMatches(runGallery("simt_add", "simt_add", {{"threads", "2048"}}));
  checkMatches(runGallery("simt_histogram", "simt_histogram", {{"blocks", "70"}}));
  checkMatches(runGallery("simt_transpose", "simt_transpose", {{"rows", "45"}, {"columns", "70"}}));
  checkMatches(runGallery("simt_gather", "simt_gather"));
}

// Reductions, running sums, sorting and the functions that reshape.
#include "library/bench.h"

using namespace AscendC;
using namespace aicore::test;
using aicore::Code;

namespace {

using Pattern::Reduce::AR;
using Pattern::Reduce::RA;
using Fold = double (*)(double, double);

constexpr Fold kPlus = [](double a, double b) { return a + b; }, kTimes = [](double a, double b) { return a * b; },
               kLarger = [](double a, double b) { return std::max(a, b); },
               kSmaller = [](double a, double b) { return std::min(a, b); };
constexpr std::array<std::array<uint32_t, 2>, 6> kShapes{{{1, 1}, {3, 7}, {40, 70}, {300, 20}, {19, 200}, {2, 4500}}};

uint32_t padded(uint32_t columns, size_t elementBytes) { return AlignUp(columns, 32 / elementBytes); }

template <typename T>
using Reducer = void (*)(const LocalTensor<T> &, const LocalTensor<T> &, const LocalTensor<uint8_t> &, const uint32_t *,
                         bool, bool);

#define REDUCER(Name, T)                                                                                               \
  [](const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &buffer, const uint32_t *shape,  \
     bool alongRows, bool reuses) {                                                                                    \
    if (alongRows && reuses) Name<T, AR, true>(dst, src, buffer, shape, true);                                         \
    else if (alongRows) Name<T, AR>(dst, src, buffer, shape, true);                                                    \
    else if (reuses) Name<T, RA, true>(dst, src, buffer, shape, true);                                                 \
    else Name<T, RA>(dst, src, buffer, shape, true);                                                                   \
  },                                                                                                                   \
      Get##Name##MaxMinTmpSize

template <typename T>
void checkReduction(const char *chip, Reducer<T> reducer, decltype(GetReduceSumMaxMinTmpSize) sizes, ge::DataType type,
                    Fold fold, std::array<double, 2> range, double steps = 0, bool averages = false) {
  for (const auto &shape : kShapes) {
    for (const bool alongRows : {false, true}) {
      INFO(shape[0], " by ", shape[1], ", along rows: ", alongRows);
      checkClean(runOn(chip, [&](Bench &bench) {
        const uint32_t columns = padded(shape[1], sizeof(T)), kept = shape[alongRows ? 0 : 1],
                       folded = shape[alongRows ? 1 : 0];
        Numbers x = bench.rows(shape[0], columns, shape[1], range[0], range[1]);
        const auto src = bench.holding<T>(x), dst = bench.empty<T>(kept);
        const Numbers expected = tabulated(kept, [&](int64_t i) {
          const auto at = [&](int64_t j) { return alongRows ? x[i * columns + j] : x[j * columns + i]; };
          double result = at(0);
          for (int64_t j = 1; j < folded; ++j) result = fold(result, at(j));
          return averages ? result / folded : result;
        });
        uint32_t most = 0, least = 0;
        sizes(shapeOf({shape[0], shape[1]}), type, ReducePattern::AR, true, false, most, least, {});
        for (const bool reuses : {false, true}) {
          reducer(dst, src, bench.buffer(shape[0] % 2 == 0 ? most : least), shape.data(), alongRows, reuses);
          checkHolds(dst, expected, steps);
        }
      }));
    }
  }
}

template <typename T> void checkCumSum(Bench &bench, uint32_t rows, uint32_t columns) {
  static constexpr CumSumConfig kAcross{true, false, true}, kDown{false, false, true};
  Numbers x = mapped(bench.uniform(rows * columns, -9, 9), [](double value) { return std::round(value); }), across = x,
          down = x;
  for (size_t i = 0; i < x.size(); ++i)
    across[i] += i % columns > 0 ? across[i - 1] : 0, down[i] += i >= columns ? down[i - columns] : 0;
  uint32_t most = 0, least = 0;
  GetCumSumMaxMinTmpSize(shapeOf({rows, columns}), sizeof(T), true, false, most, least);
  const auto src = bench.holding<T>(x), dst = bench.empty<T>(rows * columns),
             last = bench.empty<T>(std::max(rows, columns));
  CumSum<T, kAcross>(dst, last, src, bench.buffer(least), {rows, columns});
  checkHolds(dst, across);
  checkHolds(last, tabulated(rows, [&](int64_t row) { return across[(row + 1) * columns - 1]; }));
  CumSum<T, kDown>(dst, last, src, bench.buffer(least), {rows, columns});
  checkHolds(dst, down);
  checkHolds(last, {down.end() - columns, down.end()});
  CumSum<T, kAcross>(src, last, src, {rows, columns});
  checkHolds(src, across);
}

/// The places of the `used` numbers from `first`, best first. Equal ones keep their order.
Numbers ranking(const double *first, int64_t used, bool isLargest = true) {
  Numbers order = tabulated(used, [](int64_t i) { return i; });
  std::ranges::stable_sort(order, {}, [&](double i) { return first[static_cast<int64_t>(i)] * (isLargest ? -1 : 1); });
  return order;
}

template <typename T> void checkSort(Bench &bench, int groups) {
  const int count = 32 * groups;
  Numbers x = bench.uniform(count, -50, 50);
  const auto src = bench.holding<T>(x), sorted = bench.empty<T>(GetSortLen<T>(count)),
             spare = bench.empty<T>(GetSortLen<T>(count));
  const auto indices = bench.empty<int32_t>(count);
  ArithProgression<int32_t>(indices, 0, 1, count);
  LocalTensor<T> scores;
  Concat(scores, src, spare, groups);
  Sort<T, true>(sorted, scores, indices.template ReinterpretCast<uint32_t>(), spare, groups);
  Extract(src, indices.template ReinterpretCast<uint32_t>(), sorted, groups);
  const Numbers order = ranking(x.data(), count);
  checkHolds(indices, order);
  checkHolds(src, mapped(order, [&](double i) { return x[static_cast<size_t>(i)]; }));
}

template <typename T, TopKMode mode> void checkTopK(Bench &bench, TopKInfo info, int k, bool isLargest) {
  constexpr bool kIsSmall = mode == TopKMode::TOPK_NSMALL;
  const int64_t valueStride = kIsSmall ? k : padded(k, sizeof(T)), indexStride = kIsSmall ? k : padded(k, 4);
  Numbers x = bench.rows(info.outter, info.inner, info.n, -9, 9);
  const auto src = bench.holding<T>(x), values = bench.empty<T>(info.outter * valueStride);
  const auto indices = bench.empty<int32_t>(info.outter * indexStride);
  const auto given = bench.holding<int32_t>(
      tabulated(kIsSmall ? info.outter * 32 : info.inner, [&](int64_t i) { return i % info.inner - 5; }));
  const auto finished =
      bench.holding<bool>(tabulated(info.outter, [&](int64_t row) { return row == 1 && !bench.is950; }));
  Numbers best(info.outter * valueStride, kUnset), places(info.outter * indexStride, kUnset);
  for (int64_t row = 0; row < info.outter; ++row) {
    const Numbers order = ranking(&x[row * info.inner], info.n, isLargest);
    for (int i = 0; i < k; ++i)
      places[row * indexStride + i] = order[i],
                                 best[row * valueStride + i] = x[row * info.inner + static_cast<int64_t>(order[i])];
  }
  uint32_t most = 0, least = 0;
  GetTopKMaxMinTmpSize(*platform_ascendc::PlatformAscendCManager::GetInstance(), info.inner, info.outter, false, false,
                       mode, isLargest, sizeof(T), most, least);
  TopK<T, false, false, false, mode>(values, indices, src, {}, {}, bench.buffer(least), k, {}, info, isLargest);
  checkHolds(values, best);
  checkHolds(indices, places);
  TopK<T, true, !kIsSmall, false, mode>(values, indices, src, given, finished, k, {}, info, isLargest);
  places = mapped(places, [](double place) { return place - 5; });
  if (!kIsSmall && !bench.is950) std::fill_n(&places[indexStride], k, info.n);
  checkHolds(indices, places);
}

template <typename T> void checkBroadcast(Bench &bench, uint32_t rows, uint32_t columns) {
  Numbers column = bench.uniform(rows, 0, 100), row = bench.uniform(columns, 0, 100);
  const uint32_t shape[]{rows, columns}, ofColumn[]{rows, 1}, ofRow[]{1, columns};
  const auto dst = bench.empty<T>(rows * columns);
  uint32_t most = 0, least = 0;
  GetBroadCastMaxMinTmpSize(*platform_ascendc::PlatformAscendCManager::GetInstance(), shapeOf({rows, 1}),
                            shapeOf({rows, columns}), sizeof(T), false, most, least);
  Broadcast<T, 2, 1>(dst, bench.holding<T>(column), shape, ofColumn, bench.buffer(least));
  checkHolds(dst, tabulated(rows * columns, [&](int64_t i) { return column[i / columns]; }));
  if (padded(columns, sizeof(T)) != columns && !bench.is950) return;
  const BroadcastTiling tiling{2};
  if (padded(columns, sizeof(T)) != columns) Broadcast(dst, bench.holding<T>(row), shape, ofRow, &tiling);
  else BroadCast<T, 2, 0>(dst, bench.holding<T>(row), shape, ofRow);
  checkHolds(dst, tabulated(rows * columns, [&](int64_t i) { return row[i % columns]; }));
}

template <typename T> void checkPad(Bench &bench) {
  constexpr int kRows = 16, kWidth = 32, kUsed = 29;
  Numbers x = bench.uniform(kRows * kUsed, -100, 100);
  const auto src = bench.holding<T>(x), dst = bench.empty<T>(kRows * kWidth);
  const auto expected = [&](int left, int used, double filler) {
    return tabulated(kRows * kWidth, [&](int64_t i) {
      const int64_t column = i % kWidth - left;
      return column >= 0 && column < used ? x[i / kWidth * kUsed + column] : filler;
    });
  };
  PadTiling tiling;
  PadTilingFunc(shapeOf({kRows, kUsed}), shapeOf({kRows, kUsed}), 1024, sizeof(T), tiling);
  Pad(dst, src, {1, 2, -1}, bench.buffer(1024), tiling);
  checkHolds(dst, expected(1, kUsed, -1));
  Pad(dst, src, {0, 3, 5}, tiling);
  PadTilingFunc(shapeOf({kRows, kWidth}), shapeOf({kRows, 27}), 1024, sizeof(T), tiling);
  Pad(dst, dst, {0, 5, 8}, tiling);
  checkHolds(dst, expected(0, 27, 8));
  UnPadTiling back;
  UnPadTilingFunc(shapeOf({kRows, kWidth}), 1024, sizeof(T), back);
  UnPad(src, dst, {0, 5}, back);
  checkHolds(src, tabulated(kRows * 27, [&](int64_t i) { return x[i / 27 * kUsed + i % 27]; }));
}

} // namespace

TEST_CASE("the pattern reductions fold either axis") {
  checkReduction<float>("910b", REDUCER(ReduceSum, float), ge::DT_FLOAT, kPlus, {0, 1}, 16);
  checkReduction<float>("950", REDUCER(ReduceMean, float), ge::DT_FLOAT, kPlus, {0, 1}, 16, true);
  checkReduction<float>("910b", REDUCER(ReduceProd, float), ge::DT_FLOAT, kTimes, {0.9, 1.1}, 100);
  checkReduction<half>("910b", REDUCER(ReduceMax, half), ge::DT_FLOAT16, kLarger, {-99, -1});
  checkReduction<uint8_t>("910b", REDUCER(ReduceAny, uint8_t), ge::DT_UINT8, kLarger, {0, 1.05});
  checkReduction<uint8_t>("950", REDUCER(ReduceAll, uint8_t), ge::DT_UINT8, kSmaller, {0.95, 2});
  checkReduction<int32_t>("950", REDUCER(ReduceSum, int32_t), ge::DT_INT32, kPlus, {-1e5, 1e5});
  checkReduction<bfloat16_t>("950", REDUCER(ReduceMin, bfloat16_t), ge::DT_BF16, kSmaller, {1, 99});
}

TEST_CASE("the 950 reduces 64-bit elements, and rows that are not padded") {
  checkReduction<int64_t>("950", REDUCER(ReduceSum, int64_t), ge::DT_INT64, kPlus, {-1e11, 1e11});
  checkReduction<uint64_t>("950", REDUCER(ReduceMin, uint64_t), ge::DT_UINT64, kSmaller, {0, 1e15});
  const auto check = []<typename T>(T, ge::DataType type, uint32_t rows, uint32_t columns) {
    checkClean(runOn("950", [&](Bench &bench) {
      Numbers x = bench.uniform(rows * columns, -100, 100), ofRows(rows, -999), ofColumns(columns, -999);
      const auto src = bench.holding<T>(x), dst = bench.empty<T>(std::max(rows, columns));
      for (size_t i = 0; i < x.size(); ++i) {
        for (double *most : {&ofRows[i / columns], &ofColumns[i % columns]}) *most = std::max(*most, x[i]);
      }
      uint32_t most = 0, least = 0;
      GetReduceMaxMaxMinTmpSize(shapeOf({rows, columns}), type, ReducePattern::AR, false, false, most, least);
      const uint32_t shape[]{rows, columns};
      ReduceMax<T, AR, true>(dst, src, bench.buffer(least), shape, false), checkHolds(dst, ofRows);
      ReduceMax<T, RA>(dst, src, bench.buffer(least), shape, false), checkHolds(dst, ofColumns);
    }));
  };
  check(0.0F, ge::DT_FLOAT, 37, 5);
  check(half(), ge::DT_FLOAT16, 3, 301);
  check(int8_t(), ge::DT_INT8, 35, 45);
  check(int64_t(), ge::DT_INT64, 5, 71);
}

TEST_CASE("Sum adds neighbours in a tree, and Mean can accumulate in float") {
  onBothChips([](Bench &bench) {
    constexpr uint32_t kRows = 35, kColumns = 304, kUsed = 300;
    Numbers x = bench.rows(kRows, kColumns, kUsed, 0, 9);
    const auto src = bench.holding<half>(x), dst = bench.empty<half>(kRows);
    const std::function<double(int64_t, int64_t, int64_t)> tree = [&](int64_t row, int64_t first,
                                                                      int64_t length) -> double {
      if (length == 1) return first < kUsed ? x[row * kColumns + first] : 0;
      return half(tree(row, first, length / 2) + tree(row, first + length / 2, length / 2));
    };
    uint32_t most = 0, least = 0;
    GetSumMaxMinTmpSize(kUsed, 2, false, most, least);
    Sum(dst, src, bench.buffer(least), {kRows, kColumns, kUsed});
    checkHolds(dst, tabulated(kRows, [&](int64_t row) { return tree(row, 0, 512); }));
    GetMeanMaxMinTmpSize(kUsed, 2, 4, false, most, least);
    Mean<half, float>(dst, src, bench.buffer(least), {kRows, kColumns, kUsed});
    checkHolds(dst,
               tabulated(kRows,
                         [&](int64_t row) {
                           return std::accumulate(&x[row * kColumns], &x[row * kColumns] + kUsed, 0.0) / kUsed;
                         }),
               0.51);
  });
}

TEST_CASE("CumSum runs along either axis") {
  onBothChips([](Bench &bench) {
    checkCumSum<float>(bench, 1, 8);
    checkCumSum<float>(bench, 21, 72);
    checkCumSum<half>(bench, 35, 48);
    checkCumSum<half>(bench, 2, 2080);
  });
}

TEST_CASE("Sort is stable for any number of groups") {
  for (const int groups : {1, 2, 3, 5, 16, 21, 70, 255}) {
    INFO(groups, " groups");
    checkClean(runOn("910b", [&](Bench &bench) { checkSort<half>(bench, groups); }));
    checkClean(runOn("950", [&](Bench &bench) { checkSort<float>(bench, groups); }));
  }
}

TEST_CASE("the 950 sorts any count, upwards unless it is told otherwise") {
  checkClean(runOn("950", [](Bench &bench) {
    static constexpr SortConfig kDownwards{SortType::RADIX_SORT, true};
    Numbers x = bench.uniform(203, -9, 9);
    const auto src = bench.holding<half>(x), dst = bench.empty<half>(203);
    const auto indices = bench.empty<uint32_t>(203),
               given = bench.holding<uint32_t>(tabulated(203, [](int64_t i) { return 3 * i; }));
    uint32_t most = 0, least = 0;
    GetSortMaxMinTmpSize(shapeOf({203}), ge::DT_FLOAT16, ge::DT_UINT32, false, {}, most, least);
    Sort(dst, indices, src, bench.buffer(least), 203);
    const Numbers order = ranking(x.data(), 203, false);
    checkHolds(indices, order);
    checkHolds(dst, mapped(order, [&](double i) { return x[static_cast<size_t>(i)]; }));
    Sort<half, uint32_t, false, kDownwards>(dst, indices, src, given, 203);
    checkHolds(indices, mapped(ranking(x.data(), 203), [](double i) { return 3 * i; }));
  }));
}

TEST_CASE("the 950 sorts and selects among any type") {
  static constexpr TopKConfig kRadix{TopKAlgo::RADIX_SELECT};
  const auto check = []<typename T>(T, ge::DataType type, double lowest, double highest, int count = 203) {
    checkClean(runOn("950", [&](Bench &bench) {
      Numbers x = bench.uniform(count, lowest, highest);
      const auto src = bench.holding<T>(x), dst = bench.empty<T>(count);
      uint32_t most = 0, least = 0;
      GetSortMaxMinTmpSize(shapeOf({count}), type, count > 203 ? ge::DT_UINT32 : ge::DT_INT64, false, {}, most, least);
      const auto buffer = bench.buffer(least);
      Numbers order = ranking(x.data(), count, false);
      Sort(dst, src, buffer, count);
      checkHolds(dst, mapped(order, [&](double i) { return x[static_cast<size_t>(i)]; }));
      if (count > 203) return;
      const auto given = bench.holding<int64_t>(tabulated(count, [](int64_t i) { return -3 * i; })),
                 found = bench.empty<int64_t>(count);
      Sort(dst, found, src, given, buffer, count);
      checkHolds(found, mapped(order, [](double i) { return -3 * i; }));

      const auto indices = bench.empty<int32_t>(18);
      TopK<T, false, false, false, TopKMode::TOPK_NORMAL, kRadix>(dst, indices, src, {}, {}, 8, {}, {2, 96, 90});
      order = ranking(&x[96], 90), order.resize(8);
      checkHolds(indices[8], order);
      GetTopKMaxMinTmpSize(32, 6, 3, false, false, TopKMode::TOPK_NSMALL, false, type, kRadix, most, least);
      TopK<T, false, false, false, TopKMode::TOPK_NSMALL, kRadix>(dst, indices, src, {}, {}, bench.buffer(least), 3, {},
                                                                  {6, 32, 29}, false);
      order = tabulated(18, [&](int64_t i) { return ranking(&x[i / 3 * 32], 29, false)[i % 3]; });
      checkHolds(indices, order);
      checkHolds(dst, tabulated(18, [&](int64_t i) { return x[i / 3 * 32 + static_cast<int64_t>(order[i])]; }));
    }));
  };
  check(int8_t(), ge::DT_INT8, -128, 127);
  check(uint16_t(), ge::DT_UINT16, 0, 65535);
  check(bfloat16_t(), ge::DT_BF16, -9, 9);
  check(0.0F, ge::DT_FLOAT, -9, 9);
  check(int32_t(), ge::DT_INT32, -3e5, 3e5);
  check(uint32_t(), ge::DT_UINT32, 0, 4e9);
  check(int64_t(), ge::DT_INT64, -1e18, 1e18);
  check(half(), ge::DT_FLOAT16, -9, 9, 9000);
}

TEST_CASE("the 310P sorts and merges proposals") {
  const auto check = []<typename T>(T, int groups) {
    checkClean(runOn("310p", [&](Bench &bench) {
      const int count = 16 * groups;
      const platform_ascendc::PlatformAscendC platform(nullptr);
      CHECK(GetSortLen<T>(count) == 8 * count);
      Numbers x = bench.uniform(count, -50, 50);
      const auto src = bench.holding<T>(x), sorted = bench.empty<T>(8 * count), values = bench.empty<T>(count),
                 spare = bench.buffer(GetSortTmpSize(platform, count, sizeof(T))).template ReinterpretCast<T>();
      const auto given = bench.holding<uint32_t>(tabulated(count, [](int64_t i) { return 70001 * i; })),
                 found = bench.empty<uint32_t>(count);
      LocalTensor<T> proposals;
      Concat(proposals, src, bench.buffer(GetConcatTmpSize(platform, count, sizeof(T))).template ReinterpretCast<T>(),
             groups);
      if (groups == 2) {
        const uint16_t lengths[]{16, 16, 0, 0};
        uint32_t taken[4];
        Sort<T, false>(spare, proposals, given, sorted, groups);
        MrgSort(sorted, {spare, spare[GetSortOffset<T>(16)], {}, {}}, lengths, taken, 0b11, 1), PipeBarrier<PIPE_V>();
      } else {
        Sort<T, true>(sorted, proposals, given, spare, groups);
      }
      Extract(values, found, sorted, groups);
      const Numbers order = ranking(x.data(), count);
      checkHolds(found, mapped(order, [](double i) { return 70001 * i; }));
      checkHolds(values, mapped(order, [&](double i) { return x[static_cast<size_t>(i)]; }));
    }));
  };
  for (const int groups : {1, 2, 21}) check(half(), groups), check(0.0F, groups);
}

TEST_CASE("MrgSort says how much of each list it took") {
  onBothChips([](Bench &bench) {
    const auto lists = bench.empty<float>(128), merged = bench.empty<float>(128);
    const auto scores = bench.holding<float>(tabulated(64, [](int64_t i) { return i < 32 ? i : i - 39.5; }));
    Sort<float, false>(lists, scores, bench.holding<uint32_t>(Numbers(64)), {}, 2);
    const uint16_t lengths[]{32, 32, 0, 0};
    uint32_t taken[4];
    MrgSort<float, true>(merged, {lists, lists[GetSortOffset<float>(32)], {}, {}}, lengths, taken, 0b11, 1);
    CHECK(taken[0] == 32);
    CHECK(taken[1] == 24);
  });
}

TEST_CASE("TopK picks the largest or smallest of each row, whatever its padding holds") {
  onBothChips([](Bench &bench) {
    checkTopK<float, TopKMode::TOPK_NORMAL>(bench, {3, 160, 150}, 11, true);
    checkTopK<half, TopKMode::TOPK_NORMAL>(bench, {2, 1024, 1024}, 300, false);
    checkTopK<half, TopKMode::TOPK_NSMALL>(bench, {37, 32, 29}, 3, false);
    checkTopK<float, TopKMode::TOPK_NSMALL>(bench, {5, 32, 32}, 32, true);
  });
}

TEST_CASE("Broadcast repeats rows and columns of any length") {
  for (const auto &shape : {std::array<uint32_t, 2>{1, 77}, {3, 5}, {45, 64}, {300, 32}, {2, 2304}, {21, 1}}) {
    INFO(shape[0], " by ", shape[1]);
    onBothChips([&](Bench &bench) {
      if (shape[1] == 1 && !bench.is950) return;
      checkBroadcast<float>(bench, shape[0], shape[1]);
      checkBroadcast<half>(bench, shape[0], shape[1]);
      checkBroadcast<uint8_t>(bench, shape[0], shape[1]);
    });
  }
  checkClean(runOn("950", [](Bench &bench) {
    const uint32_t to[]{2, 3, 4, 5}, from[]{2, 1, 4, 1};
    BroadcastTiling tiling;
    GetBroadcastTilingInfo<int64_t>(4, to, from, false, tiling);
    const auto dst = bench.empty<int64_t>(120);
    Broadcast(dst, bench.holding<int64_t>({0, 1, 2, 3, 4, 5, 6, 7}), to, from, &tiling);
    checkHolds(dst, tabulated(120, [](int64_t i) { return static_cast<int>(i / 60 * 4 + i / 5 % 4); }));
  }));
}

TEST_CASE("Pad and UnPad change the width of rows") {
  onBothChips(checkPad<half>);
  onBothChips(checkPad<int32_t>);
}

TEST_CASE("Select and DropOut keep what their masks say") {
  onBothChips([](Bench &bench) {
    constexpr uint32_t kRows = 3, kColumns = 176, kMaskColumns = 192;
    Numbers x = bench.uniform(kRows * kColumns, -9, 9), mask = bench.rows(kRows, kMaskColumns, kColumns, 0, 2.5);
    const auto floats = bench.holding<float>(x), dst = bench.empty<float>(kRows * kColumns);
    const auto bytes = bench.holding<uint8_t>(mask);
    const auto chosen = [&](const std::function<double(bool, double)> &pick) {
      return tabulated(kRows * kColumns,
                       [&](int64_t i) { return pick(mask[i / kColumns * kMaskColumns + i % kColumns] != 0, x[i]); });
    };
    const auto buffer = bench.buffer(288);
    Select(dst, floats, -1.0F, bytes, buffer, {kRows, kColumns, kMaskColumns});
    checkHolds(dst, chosen([](bool isSet, double value) { return isSet ? -1 : value; }));
    DropOut(dst, floats, bytes, buffer, 0.5F, {kRows, kColumns, kMaskColumns});
    checkHolds(dst, chosen([](bool isSet, double value) { return isSet ? 2 * value : 0; }));

    const auto byBits = [&](int64_t stride) {
      return tabulated(kRows * kColumns, [&](int64_t i) {
        return (static_cast<int>(mask[i / kColumns * stride + i % kColumns / 8]) >> i % 8 & 1) != 0 ? 4 * x[i] : 0;
      });
    };
    DropOut(dst, floats, bytes, 0.25F, {kRows, kColumns, 32});
    checkHolds(dst, byBits(32));
    DropOut<float, false, 3>(dst, floats, bytes, 0.25F, {kRows, kColumns, kColumns / 8});
    checkHolds(dst, byBits(kColumns / 8));

    const auto halves = bench.holding<half>(x);
    Select(halves, 4, halves, bench.holding<int32_t>(mask), buffer, {kRows, kColumns, kMaskColumns});
    checkHolds(halves, chosen([](bool isSet, double value) { return isSet ? value : 4; }));
  });
}

TEST_CASE("Arange counts, and Fill sets global memory") {
  onBothChips([](Bench &bench) {
    const auto floats = bench.empty<float>(300);
    Arange(floats, -3.5F, 0.25F, 300);
    checkHolds(floats, tabulated(300, [](int64_t i) { return -3.5 + 0.25 * i; }));
    const auto shorts = bench.empty<int16_t>(5);
    Arange<int16_t>(shorts, 7, 100, 5);
    checkHolds(shorts, {7, 107, 207, 307, 407});
  });
  checkClean(runChecked([] {
    const auto memory = global(std::vector<float>(5, 1));
    launch([&] { Fill(memory, 3, 2.5F); });
    CHECK(numbers(std::span(memory.GetPhyAddr(), 5)) == Numbers{2.5, 2.5, 2.5, 1, 1});
  }));
}

TEST_CASE("matrix functions refuse what the manual rules out") {
  const auto run = [](const std::function<void(const LocalTensor<float> &, const LocalTensor<float> &)> &kernel) {
    return runOn("910b", [&](Bench &bench) { kernel(bench.empty<float>(256), bench.empty<float>(256)); });
  };
  static constexpr uint32_t kShape[]{3, 5}, kRow[]{1, 5}, kOther[]{2, 5};
  checkRaises(run([](auto dst, auto src) { ReduceSum<float, AR>(dst, src, kShape, false); }), Code::ParameterRange,
              "srcInnerPad of ReduceSum");
  checkRaises(run([](auto dst, auto src) { Broadcast<float, 2, 0>(dst, src, kShape, kRow); }), Code::ParameterRange,
              "srcShape[1] of Broadcast is 5, which is not a multiple of 8");
  checkRaises(run([](auto dst, auto src) { Broadcast<float, 2, 0>(dst, src, kShape, kOther); }), Code::ParameterRange,
              "dstShape of Broadcast is 3");
  checkRaises(run([](auto dst, auto src) {
                Sort<float, true>(dst, src, src.template ReinterpretCast<uint32_t>(), src[248], 2);
              }),
              Code::BufferCapacity, "Sort needs 512 bytes");
  checkRaises(run([](auto dst, auto src) { Sort(dst, src, 8); }), Code::WrongChip, "the 910b has no Sort");
}

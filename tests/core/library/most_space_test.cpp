// A call leaves alone the part of its buffer that lies beyond its helper's most.
#include "library/bench.h"

using namespace AscendC;
using namespace aicore::test;

namespace {

constexpr uint32_t kRow = 1024, kRows = 100;
constexpr QuantizeConfig kByChannel{QuantizePolicy::PER_CHANNEL, false};

template <typename T> LocalTensor<T> zeros(Bench &bench, int64_t count) { return bench.holding<T>(Numbers(count)); }

void checkKeptWithin(uint32_t most, const std::function<void(Bench &, const LocalTensor<uint8_t> &)> &call) {
  checkClean(runOn("950", [&](Bench &bench) {
    constexpr uint8_t kMark = 0xa5;
    const auto buffer = bench.buffer(most + 4096);
    std::ranges::fill(contents(buffer), kMark);
    call(bench, buffer);
    settle();
    CHECK(std::ranges::count(contents(buffer).subspan(most), kMark) == 4096);
  }));
}

} // namespace

#define CALL(...) [&](Bench &bench, const LocalTensor<uint8_t> &buffer) { __VA_ARGS__; }

TEST_CASE("no call uses more of a buffer than its helper's most") {
  const ge::Shape row = shapeOf({1, kRow}), batch = shapeOf({1, 1, kRow}), narrow = shapeOf({kRows, 9});
  uint32_t ofBatch = 0, ofNorm = 0, ofSoftmax = 0, ofDequant = 0, ofQuantize = 0, least = 0;
  checkClean(runHost(
      [&] {
        GetBatchNormMaxMinTmpSize(batch, batch, 4, false, ofBatch, least);
        GetLayerNormMaxMinTmpSize(narrow, 4, false, true, false, ofNorm, least);
        ofSoftmax = GetSoftMaxMaxTmpSize(narrow, 2, false);
        GetAscendDequantMaxMinTmpSize(row, 4, ofDequant, least);
        GetQuantizeMaxMinTmpSize(row, 2, ofQuantize, least);
      },
      "950"));
  const auto floats = [](Bench &bench) { return zeros<float>(bench, 16 * kRows); };
  checkKeptWithin(ofBatch, CALL(const auto x = floats(bench), weights = floats(bench); BatchNorm(
                                    x, floats(bench), floats(bench), x, weights, weights, buffer, 1.0F, {1, kRow})));
  checkKeptWithin(ofNorm, CALL(const auto x = floats(bench); LayerNorm(floats(bench), floats(bench), floats(bench), x,
                                                                       x, x, 1.0F, buffer, {kRows, 9, 16}, {})));
  checkKeptWithin(
      ofSoftmax, CALL(const auto x = zeros<half>(bench, 16 * kRows); SoftMax(x, x, buffer, {}, {kRows, 16, kRows, 9})));
  checkKeptWithin(ofDequant, CALL(AscendDequant(bench.empty<half>(kRow), zeros<int32_t>(bench, kRow),
                                                zeros<uint64_t>(bench, kRow), buffer, {1, kRow, kRow})));
  checkKeptWithin(ofQuantize, CALL(Quantize<kByChannel>(bench.empty<int8_t>(kRow), zeros<half>(bench, kRow), buffer,
                                                        floats(bench), 0.0F, {1, kRow})));
}

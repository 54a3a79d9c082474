// Memory managers, what a tensor carries, and the scalar helpers.
#include "expected_ub.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

template <typename T> std::pair<int64_t, int64_t> placeOf(const LocalTensor<T> &tensor) {
  return {tensor.view.offset, tensor.GetLength()};
}
using Place = std::pair<int64_t, int64_t>;

/// Leaves a block free between buffers.
class SpacedPool {
public:
  SpacedPool() { Init(); }

  template <typename Holder> void InitBuffer(Holder &holder, uint8_t num, uint32_t len) {
    holder.InitStartBufHandle(GetBufHandle(GetCurBufSize()), num, len);
    for (uint8_t i = 0; i < num; ++i) {
      holder.InitBufHandle(this, i, GetBufHandle(GetCurBufSize()), GetCurAddr(), len);
      SetCurAddr(GetCurAddr() + len + 32);
      SetCurBufSize(GetCurBufSize() + 1);
    }
  }

  EXTERN_IMPL_BUFPOOL(SpacedPool, TPosition::VECCALC, 16)
};

void count(int *calls) { ++*calls; }

} // namespace

TEST_CASE("LocalMemAllocator gives aligned tensors in order, and knows their ends") {
  checkClean(runKernel([] {
    LocalMemAllocator ub;
    CHECK(placeOf(ub.Alloc<half, 5>()) == Place{0, 10});
    CHECK(placeOf(ub.Alloc<TPosition::VECIN, float>(16)) == Place{32, 64});
    CHECK(ub.GetCurAddr() == 96);
    LocalMemAllocator<Hardware::L0A> left;
    left.Alloc<half>(16);
    CHECK(placeOf(left.Alloc<TPosition::A2, half, 256>()) == Place{512, 512});
  }));
  checkRaises(runKernel([] { Duplicate(LocalMemAllocator().Alloc<float>(8), 0.0F, 9); }), Code::OutOfBounds,
              "which has 8 elements");
  checkRaises(runKernel([] { LocalMemAllocator().Alloc<float>(50000); }), Code::BufferCapacity,
              "but the 910b has 196608");
  checkRaises(runKernel([] { LocalMemAllocator().Alloc<TPosition::A1, float>(8); }), Code::WrongPosition,
              "but the allocator is in UB");
  checkRaises(runKernel([] { const LocalMemAllocator<> first, second; }), Code::BufferCapacity,
              "a second LocalMemAllocator");
}

TEST_CASE("pools divide, share and start afresh") {
  checkClean(runKernel([] {
    TPipe pipe;
    TBuf<> first, inPool;
    TQue<TPosition::VECIN, 1> queue;
    TBufPool<TPosition::VECCALC, 8> pool, twin;
    TBufPool<TPosition::VECCALC, 2> inner;
    pipe.InitBuffer(first, 64);
    pipe.InitBufPool(pool, 1000);
    pipe.InitBufPool(twin, 512, pool);
    pool.InitBuffer(queue, 2, 100);
    pool.InitBufPool(inner, 256);
    inner.InitBuffer(inPool, 32);
    CHECK(placeOf(queue.AllocTensor<half>()) == Place{64, 128});
    CHECK(placeOf(queue.AllocTensor<half>()) == Place{192, 128});
    CHECK(placeOf(inPool.Get<half>()) == Place{320, 32});
    for (int stage = 0; stage < 100; ++stage) {
      twin.InitBuffer(inPool, 512);
      twin.Reset();
    }
    CHECK(placeOf(inPool.Get<half>()) == Place{64, 512});
    LocalTensor<float> rest;
    CHECK(PopStackBuffer<float, TPosition::LCM>(rest));
    CHECK(placeOf(rest) == Place{1088, 184 * 1024 - 256 - 1088});
    AICORE_CPU_DEBUG_KERNEL
    CHECK(reinterpret_cast<uint8_t *>(contents(rest).data()) -
              pipe.GetBaseAddr(static_cast<int8_t>(TPosition::VECIN)) ==
          1088);
  }));
  const auto withPool = [](int64_t bytes, int64_t buffers) {
    return runKernel([=] {
      TPipe pipe;
      TBufPool<TPosition::VECCALC> pool;
      TQue<TPosition::VECIN, 1> queue;
      if (bytes != 0) pipe.InitBufPool(pool, bytes);
      pool.InitBuffer(queue, buffers, 64);
    });
  };
  checkRaises(withPool(0, 1), Code::QueueMisuse, "a TBufPool that has no memory");
  checkRaises(withPool(96, 2), Code::BufferCapacity, "asks for 128 bytes, but the TBufPool has 96 of its 96 left");
  checkRaises(withPool(1024, 5), Code::BufferCapacity, "5 buffers in a TBufPool that has room for 4");
}

TEST_CASE("a user may choose the addresses of a queue's buffers, directly or in a pool of their own") {
  checkClean(runKernel([] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> chosen, pooled;
    TBuf<> buffer, first;
    pipe.InitBuffer(chosen, Std::make_tuple(4096, 64), Std::make_tuple(8192U, 96));
    CHECK(placeOf(chosen.AllocTensor<half>()) == Place{4096, 64});
    CHECK(placeOf(chosen.AllocTensor<half>()) == Place{8192, 96});
    pipe.Reset();
    SpacedPool pool;
    pipe.InitBuffer(first, 32);
    pipe.InitBufPool(pool, 1024);
    pool.InitBuffer(pooled, 2, 64);
    pool.InitBuffer(buffer, 1, 32);
    pooled.FreeTensor(pooled.AllocTensor<half>());
    pooled.FreeAllEvent();
    CHECK(placeOf(pooled.AllocTensor<half>()) == Place{128, 64});
    CHECK(placeOf(buffer.Get<half>()) == Place{224, 32});
    pool.Reset();
    CHECK((pool.GetCurAddr() == 32 && pool.GetCurBufSize() == 0));
  }));
}

TEST_CASE("the SPM buffer keeps what is spilled to it, in GM or in the 310's L1") {
  for (const std::string chip : {"910b", "310"}) {
    const auto spillAt = [&](int64_t offset) {
      return runHost(
          [&] {
            const GlobalTensor<float> workspace = global(std::vector<float>(64));
            launch([&] {
              TPipe pipe;
              chip == "310" ? pipe.InitSpmBuffer(128) : pipe.InitSpmBuffer(workspace, 128);
              pipe.WriteSpmBuffer(holding(0, sequence<float>(16)), 16, offset);
              const auto back = local<float>(256, 8);
              pipe.ReadSpmBuffer(back, {1, 1, 0, 0}, offset + 32);
              CHECK(numbers(contents(back)) == numbers(sequence<float>(8, 8)));
            });
          },
          chip);
    };
    checkClean(spillAt(64));
    checkRaises(spillAt(96), Code::OutOfBounds, "reaches byte 159 of an SPM buffer that has 128");
  }
}

TEST_CASE("a tag goes through a queue, and a shape stays with its tensor") {
  checkClean(runKernel([] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 64);
    LocalTensor<half> x = queue.AllocTensor<half>(), fixed = local<half>(1024, 4);
    x.SetUserTag(7);
    fixed.SetUserTag(9);
    queue.EnQue(x);
    CHECK((queue.DeQue<half>().GetUserTag() == 7 && fixed.GetUserTag() == 9));
    const uint32_t extents[]{4, 8};
    x.SetShapeInfo({2, extents, DataFormat::NZ});
    const ShapeInfo shape = x.GetShapeInfo();
    CHECK((GetShapeSize(shape) == 32 && shape.originalShape[1] == 8 && shape.dataFormat == DataFormat::NZ));
  }));
  checkRaises(runKernel([] { local<half>(0, 4).GetShapeInfo(); }), Code::Uninitialized, "has no shape");
}

TEST_CASE("the scalar helpers give the manual's examples") {
  checkClean(runKernel(
      [] {
        CHECK(CountBitsCntSameAsSignBit(0x0100000000000020) == 6);
        CHECK((CountBitsCntSameAsSignBit(-1) == -1 && CountBitsCntSameAsSignBit(-2) == 62));
        CHECK((CountLeadingZero(0x0100000000000020) == 7 && ScalarCountLeadingZero(0) == 64));
        CHECK((GetSFFValue<1>(0x1000000000000100) == 8 && ScalarGetSFFValue<0>(7) == 3 && GetSFFValue<1>(0) == -1));
        CHECK((GetBitCount<1>(0xf0f) == 8 && ScalarGetCountOfValue<0>(0xf0f) == 56));
        CHECK((CeilDivision(7, 2) == 4 && CeilDivision(7, 0) == 0 && DivCeil(33, 16) == 3 && Ceil(32, 16) == 2 &&
               AlignUp(33, 32) == 64));
        CHECK((min(3, 2.5) == 2.5 && max(int64_t{1} << 40, 2) == int64_t{1} << 40 && Std::min(3, 4) == 3));
        CHECK((NumericLimits<half>::Max() == 65504 && NumericLimits<half>::Min() == 0x1p-14 &&
               NumericLimits<half>::SignalingNaN().bits == 0b0'11111'0100000000));
        CHECK((NumericLimits<bfloat16_t>::Lowest() == -0x1.fep127 &&
               NumericLimits<bfloat16_t>::NegativeInfinity() == -INFINITY));
        CHECK((NumericLimits<float>::DeNormMin() == 0x1p-149 && NumericLimits<int8_t>::Min() == -128 &&
               std::isnan(NumericLimits<float>::QuietNaN())));
        NumericLimits<half>::Infinity(local<half>(0, 3), 3);
        CHECK(numbers(contents(local<half>(0, 3))) == Numbers(3, INFINITY));
        const int64_t start = GetSystemCycle();
        CHECK(GetSystemCycle() > start);
        CHECK(GetRuntimeUBSize() == GetUBSizeInBytes());
      },
      "950"));
  checkRaises(runKernel([] { Nop(); }), Code::WrongChip, "the 910b has no Nop");
}

TEST_CASE("a core with both units is neither a cube core nor a vector core") {
  for (const char *chip : {"310", "310p", "310b"}) {
    std::vector<bool> seen;
    checkClean(runKernel([&] { seen = {ASCEND_IS_NOT_AIC, ASCEND_IS_NOT_AIV, g_coreType == MIX}; }, chip));
    CHECK(seen == std::vector{true, true, true});
    checkRaises(runKernel([&] { seen = {ASCEND_IS_AIC}; }, chip), Code::WrongChip, "ASCEND_IS_AIC is false");
    CHECK(seen == std::vector{false});
    checkRaises(runKernel([&] { seen = {ASCEND_IS_AIV}; }, chip), Code::WrongChip, "ASCEND_IS_AIV is false");
    CHECK(seen == std::vector{false});
  }
}

TEST_CASE("Async and g_coreType tell the cores of a mixed launch apart") {
  int cubes = 0, vectors = 0, named = 0;
  checkClean(runKernel(
      [&] {
        Async<EngineType::AIC, count>(&cubes);
        Async<EngineType::AIV, count>(&vectors);
        named += g_coreType == AIV ? 1 : g_coreType == AIC ? 10 : 100;
      },
      "910b", 1, aicore::abi::KernelType::Mix1To2));
  CHECK((cubes == 1 && vectors == 2 && named == 12));
}

TEST_CASE("a tensor tells its position, and can be put after another's start") {
  checkClean(runKernel(
      [] {
        TPipe pipe;
        const auto whole = local<int16_t>(0, 64, TPosition::VECIN);
        std::ranges::copy(sequence<int16_t>(64), contents(whole).begin());
        LocalTensor<int16_t> part;
        part.SetAddrWithOffset(whole, 16), part.SetBufferLen(16);
        Ands(part, part, int16_t{7}, 16);
        CHECK(std::array<int64_t, 4>{whole.GetPosition(), part.GetSize(), whole.GetValue(19), whole.GetValue(35)} ==
              std::array<int64_t, 4>{int(TPosition::VECIN), 16, 3, 35});
        pipe.DestroyWithoutPipeAll();
      },
      "950"));
}

TEST_CASE("hints to caches and to the scheduler change nothing") {
  checkClean(runHost([] {
    const auto words = global(sequence<uint64_t>(16));
    launch([&] {
      WaitPreTaskEnd(), DataCachePreload(words, int64_t{0}), ICachePreLoad(1);
      CHECK(std::array<int64_t, 3>{GetICachePreloadStatus(), GetSubBlockNum(), int64_t(words(9))} ==
            std::array<int64_t, 3>{0, 1, 9});
      const int64_t earlier = GetProgramCounter();
      CHECK(GetProgramCounter() >= earlier);
      SetNextTaskStart();
    });
  }));
}

// The forms of the basic calls that only some chips have, and what those chips do differently.
#include "expected_ub.h"
#include "tiling/platform/platform_ascendc.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

template <typename T> Numbers valuesOf(const LocalTensor<T> &tensor) { return numbers(contents(tensor)); }

} // namespace

TEST_CASE("a form that a chip lacks is reported by name") {
  const auto x = local<float>(0, 64);
  const auto h = local<half>(256, 64);
  const auto words = local<int32_t>(512, 64);
  const auto lacks = [](const char *chip, const std::function<void()> &kernel, const char *name) {
    checkRaises(runKernel(kernel, chip), Code::WrongChip, std::string("has no ") + name);
  };
  static constexpr ExpConfig kExact{ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
  lacks("910b", [&] { Exp<float, kExact>(x, x, 8); }, "Exp(config)");
  lacks("910b", [] { NumericLimits<float>::Max(); }, "NumericLimits");
  lacks("910b", [] { GetUBSizeInBytes(); }, "GetUBSizeInBytes");
  lacks("910b", [&] { VectorPadding(x, x, 0, false, 8); }, "VectorPadding");
  lacks("310b", [&] { ShiftRight(words, words, 1, 64, 1, {}, true); }, "ShiftRight that rounds");
  lacks("310b", [&] { MulAddDst(x, h, h, 8); }, "MulAddDst(widening)");
  lacks("310b", [&] { local<uint8_t>(1024, 8) = x < local<float>(2048, 64); }, "Compare(operator)");
  lacks("310b", [] { GetBitCount<1>(3); }, "GetBitCount");
  lacks("310b", [] { Cast<float, int32_t, RoundMode::CAST_RINT>(1); }, "Cast(scalar)");
  lacks("310p", [] { Cast(1.0F); }, "Cast(bfloat16_t)");
  lacks(
      "310p", [&] { DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_UB>(x); },
      "DataCacheCleanAndInvalid(dcciDst)");
  static_assert(GetBitCount<1>(3) == 2 && NumericLimits<int8_t>::Max() == 127);
}

TEST_CASE("VectorPadding gives what would lie beside each block") {
  checkClean(runKernel(
      [] {
        const auto src = holding<float>(0, sequence<float>(16, 1)), dst = local<float>(256, 10);
        const auto padded = [&](int mode, bool isRight) {
          VectorPadding(dst, src, mode, isRight, 10);
          return valuesOf(dst);
        };
        CHECK(padded(0, false) == Numbers{1, 1, 1, 1, 1, 1, 1, 1, 9, 9});
        CHECK(padded(0, true) == Numbers{8, 8, 8, 8, 8, 8, 8, 8, 16, 16});
        CHECK(padded(1, false) == Numbers{8, 7, 6, 5, 4, 3, 2, 1, 16, 15});
        CHECK(padded(2, false) == Numbers{0, 8, 7, 6, 5, 4, 3, 2, 0, 16});
        CHECK(padded(2, true) == Numbers{7, 6, 5, 4, 3, 2, 1, 0, 15, 14});
        const uint64_t mask[]{0b10'0000'0010};
        VectorPadding(dst, src, 0, true, mask, 1, {});
        CHECK(valuesOf(dst) == Numbers{7, 8, 5, 4, 3, 2, 1, 0, 15, 16});
      },
      "310p"));
}

TEST_CASE("a masked pair keeps its old result on the 910b and the 310P, and gives 0 on the others") {
  for (const auto &[chip, masked] : {std::pair{"910b", 7.0}, {"310p", 7}, {"950", 0}, {"310b", 0}}) {
    checkClean(runKernel(
        [masked = masked] {
          const auto dst = holding<float>(256, std::vector<float>(32, 7));
          const uint64_t mask[]{0b110011};
          ReducePairElem<ReduceType::SUM>(dst, holding<float>(0, sequence<float>(64, 1)), mask, 1, 1, 1, 8);
          CHECK(numbers(contents(dst).first(3)) == Numbers{3, masked, 11});
        },
        chip));
  }
}

TEST_CASE("the 310B has its own sums, casts, gathers and atomic types") {
  checkClean(runKernel(
      [] {
        const auto sums = holding<int32_t>(0, {1, 2}), factors = holding<int32_t>(32, {3, -4});
        MulAddDst(sums, factors, factors, 2);
        CHECK(valuesOf(sums) == Numbers{10, 18});
        const auto h = local<half>(64, 2);
        Cast(h, sums, RoundMode::CAST_NONE, 2);
        CHECK(valuesOf(h) == Numbers{10, 18});
        const auto extremes = local<half>(96, 8);
        ReduceDataBlock<ReduceType::MAX>(extremes, h, 2, 1, 1, 1, 8);
        CHECK(numbers(contents(extremes).first(2)) == Numbers{18, -65504});

        const auto bytes = local<int8_t>(256, 256);
        std::vector<uint32_t> offsets(256, 0);
        offsets[128] = 1;
        Gather(bytes, holding<int8_t>(512, {5, 6}), holding(1024, offsets), 0, 128, 2, 4);
        CHECK((contents(bytes)[127] == 5 && contents(bytes)[128] == 6));

        SetAtomicType<half>();
        SetStoreAtomicConfig<AtomicDtype::ATOMIC_BF16, AtomicOp::ATOMIC_SUM>();
        uint16_t type = 0, operation = 1;
        GetStoreAtomicConfig(type, operation);
        CHECK((type == 6 && operation == 0));
        DisableDmaAtomic();
      },
      "310b"));
}

TEST_CASE("the 310P counts all of a GatherMask, transposes without a work tensor, and keeps only an extreme's value") {
  checkClean(runKernel(
      [] {
        const auto src = holding<float>(0, sequence<float>(128)), dst = local<float>(1024, 64);
        uint64_t kept = 0;
        GatherMask(dst, src, 2, true, 70, {1, 0, 8, 0}, kept);
        CHECK((kept == 35 && contents(dst)[34] == 69));
        Transpose(dst, src, local<uint8_t>(0, 0), {1, 2, 1, 8, TransposeType::TRANSPOSE_NCHW2NHWC});
        CHECK(numbers(contents(dst).first(3)) == Numbers{0, 8, 1});
        ReduceRepeat<ReduceType::MAX>(dst, src, 64, 2, 1, 1, 8);
        float largest = 0;
        GetReduceRepeatMaxMinSpr(largest);
        CHECK(largest == 127);
      },
      "310p"));
  checkRaises(runKernel([] {
                ReduceRepeat<ReduceType::MAX>(local<float>(2048, 8), local<float>(0, 256), 64, 2, 1, 1, 16);
                float value = 0, index = 0;
                GetReduceRepeatMaxMinSpr(value, index);
              }),
              Code::Uninitialized, "contiguous");
}

TEST_CASE("the 950 copies bytes under a mask, rounds to hifloat8_t by a threshold, and has bit 45") {
  checkClean(runKernel(
      [] {
        const auto dst = holding<uint8_t>(512, std::vector<uint8_t>(512));
        Copy(dst, holding<uint8_t>(0, sequence<uint8_t>(512)), 200, 2, {});
        CHECK(numbers(std::array{contents(dst)[199], contents(dst)[200], contents(dst)[257]}) == Numbers{199, 0, 1});

        // Both drop a quarter of a step. Their low 14 bits are just below and just above a quarter of 2^14.
        const auto x = holding<float>(0, {17 + 0xfff * 0x1p-19F, 17 + 0x1fff * 0x1p-19F, 1.0625F, 1.06F});
        Cast(dst.ReinterpretCast<hifloat8_t>(), x, RoundMode::CAST_HYBRID, 4);
        Cast(x, dst.ReinterpretCast<hifloat8_t>(), RoundMode::CAST_NONE, 4);
        CHECK(valuesOf(x) == Numbers{20, 16, 1.125, 1});

        SetCtrlSpr<45, 45>(1);
        CHECK((GetCtrlSpr<45, 45>() == 1 && Session::current().scheduler.current().block.cube.takesFp8AsHiFloat8));
        SetCtrlSpr<45, 45>(0);
      },
      "950"));
}

TEST_CASE("the rarer constraints of the basic calls are checked") {
  const auto x = local<float>(0, 128);
  const auto h = local<half>(1024, 512);
  const auto raises = [](const char *chip, const std::function<void()> &kernel, Code code, const char *words) {
    checkRaises(runKernel(kernel, chip), code, words);
  };
  raises("910b", [&] { Axpy(x, x.ReinterpretCast<half>(), half(2), 64); }, Code::OperandOverlap, "overlaps a source");
  raises("910b", [] { SetVectorMask<float>(1, 1); }, Code::ParameterRange, "maskHigh");
  raises("910b", [] { GetCmpMask(local<uint64_t>(0, 16)); }, Code::WrongType, "uint64_t");
  raises(
      "910b", [] { GlobalTensor<half>().SetL2CacheHint(CacheMode::CACHE_MODE_PERSISTENT); }, Code::ParameterRange,
      "CACHE_MODE_PERSISTENT");
  raises("910b", [] { TPipe().ReleaseEventID<HardEvent::V_S>(1); }, Code::EventMisuse, "has not given it out");
  raises("910b", [&] { DumpAccChkPoint(x, 0, 1, 0); }, Code::Misaligned, "byte 4");
  raises(
      "910b",
      [] {
        TPipe pipe;
        TQue<TPosition::VECIN, 0> queue;
        pipe.InitBuffer(queue, 1, 32);
        queue.FreeTensor(queue.AllocTensor<half>());
      },
      Code::ParameterRange, "whose depth is 0");
  raises("950", [] { MarkStamp<PIPE_V, 256>(); }, Code::ParameterRange, "0 to 255");
  raises("950", [] { ResetCtrlSpr<45, 45>(); }, Code::ParameterRange, "cannot change bits 45");
  raises("950", [] { Duplicate(local<complex32>(0, 64), complex32(), 64, 1, 1, 8); }, Code::WrongType, "a count");
  raises(
      "950", [] { ShiftLeft(local<int32_t>(32, 1), local<int32_t>(32, 1), holding<int32_t>(0, {-1}), 1); },
      Code::ParameterRange, "is -1");

  const auto copies = [&](const std::function<void(const GlobalTensor<half> &)> &kernel) {
    return runHost(
        [&] {
          const auto gm = global(sequence<half>(512));
          launch([&] { kernel(gm); });
        },
        "950");
  };
  const auto looped = [&](int64_t first, uint64_t dstStride) {
    return copies([&](const GlobalTensor<half> &gm) {
      SetLoopModePara({2, 1, 32, dstStride, 0, 0}, DataCopyMVType::OUT_TO_UB);
      DataCopy(h, gm[first], {2, 1, 0, 1});
      ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
    });
  };
  checkClean(looped(0, 32));
  checkRaises(looped(0, 64), Code::OperandOverlap, "more than once");
  checkRaises(looped(1, 32), Code::Misaligned, "loop mode");
  checkRaises(copies([&](const auto &gm) { DataCopy(h, gm, NdDmaParams<half, 2>{{{1, 4}, {1, 3}, {4, 2}}, 0}); }),
              Code::ParameterRange, "loopDstStride");
}

TEST_CASE("a root of float keeps subnormals only by the fast algorithm, which has a limit") {
  checkClean(runKernel(
      [] {
        const auto x = local<float>(0, 8), y = local<float>(32, 8);
        std::ranges::copy(std::array{0x1p-140F, 0x1p126F, 0x1p127F}, contents(x).begin());
        const auto results = [&] { return numbers(contents(y).first(3)); };
        Sqrt<float, SqrtConfig{SqrtAlgo::FAST_INVERSE}>(y, x, 3);
        CHECK(results() == std::vector{0x1p-70, 0x1p63, 0.0});
        Rsqrt<float, RsqrtConfig{RsqrtAlgo::PRECISION_0ULP_FTZ_FALSE}>(y, x, 3);
        CHECK(results() == std::vector{0x1p70, 0x1p-63, HUGE_VAL});
      },
      "950"));
}

TEST_CASE("a root in one step keeps the subnormals of half, and warns that it flushes those of float") {
  const auto root = []<typename T>(T value, double expected) {
    const auto kernel = [=] {
      const auto x = local<T>(0, 1);
      contents(x)[0] = value;
      Sqrt<T, SqrtConfig{SqrtAlgo::PRECISION_1ULP_FTZ_FALSE}>(x, x, 1);
      CHECK(numbers(contents(x)) == std::vector{expected});
    };
    return runKernel(kernel, "950");
  };
  checkClean(root(half(0x1p-20F), 0x1p-10));
  checkRaises(root(0x1p-140F, 0), Code::WrongType, "only the subnormals of half");
}

TEST_CASE("on the 310B, a shift with a count ignores isSetMask") {
  checkClean(runKernel(
      [] {
        const auto x = local<int16_t>(0, 128);
        std::ranges::fill(contents(x), 1);
        ShiftLeft<int16_t, false>(x, x, 2, 3);
        CHECK(numbers(contents(x).subspan(2, 2)) == std::vector<double>{4, 1});
      },
      "310b"));
}

TEST_CASE("the functions of Std keep their argument's type") {
  static_assert(std::is_same_v<Std::Int<3>::value_type, size_t> && Std::Int<3>()() == 3);
  checkClean(runKernel(
      [] {
        static_assert(std::is_same_v<decltype(Std::abs(int8_t{})), int8_t>);
        CHECK(std::array{Std::abs(INT64_MIN + 1), Std::sqrt(INT64_MAX), Std::sqrt((int64_t{1} << 62) - 1)} ==
              std::array<int64_t, 3>{INT64_MAX, 3037000499, INT32_MAX});
        CHECK(Std::sqrt(Std::abs<float>(-6.25F)) == 2.5F);
        const Std::tuple<int4b_t, half, bfloat16_t, bool> mixed{1, 2.0, 3.0, true};
        CHECK(float(Std::get<2>(mixed)) == 3);
        CHECK(aicoreUbSizeBesideThreads() == 216 * 1024);
      },
      "950"));
  checkRaises(runKernel([] { Std::sqrt(4.0F); }), aicore::Code::WrongChip, "Std::sqrt");
}

TEST_CASE("a layout's Get gives its shape or its stride") {
  constexpr auto layout = MakeLayout(MakeShape(MakeShape(2, 3, 4), 5), MakeStride(MakeStride(1, 2, 6), 24));
  static_assert(layout.Get<1>() == layout.GetStride() && layout.Get<0, 0, 2>() == 4 && layout.Get<1, 1>() == 24);
  static_assert(layout.Rank() == 2 && layout.Rank<0>() == 3 && layout.Rank<1>() == 1);
}

TEST_CASE("only the 310P has vector cores beside its AI Cores") {
  for (const std::string chip : {"310p", "910b"})
    checkClean(runHost(
        [&] { CHECK((platform_ascendc::PlatformAscendC(nullptr).GetCoreNumVector() != 0) == (chip == "310p")); },
        chip));
}

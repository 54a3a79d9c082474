// The modes that persist on a core, the copies that they change, and the copies of many dimensions.
#include "expected_ub.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

template <typename T> Numbers valuesOf(const GlobalTensor<T> &tensor) {
  return numbers(std::span(tensor.GetPhyAddr(), tensor.GetSize()));
}

/// Runs one block over GM that holds 0, 1, 2 and so on.
Report withGlobal(int64_t count, const std::string &chip,
                  const std::function<void(const GlobalTensor<float> &)> &kernel) {
  return runHost(
      [&] {
        const GlobalTensor<float> gm = global(sequence<float>(count));
        launch([&] { kernel(gm); });
      },
      chip);
}

} // namespace

TEST_CASE_TEMPLATE("atomic copies from several cores add, or keep the largest or smallest, until the mode ends", T,
                   int8_t, half, float) {
  Random random(8);
  for (int operation = 0; operation < 4; ++operation) {
    checkClean(runHost([&] {
      std::vector<T> first(80), addends(3 * 64);
      for (std::vector<T> *values : {&first, &addends})
        std::ranges::generate(*values, [&] { return static_cast<T>(random.between(-30, 30)); });
      const GlobalTensor<T> gm = global(first);
      launch(
          [&] {
            const auto x =
                holding<T>(0, {addends.begin() + 64 * GetBlockIdx(), addends.begin() + 64 * (GetBlockIdx() + 1)});
            operation == 1 ? SetAtomicMax<T>() : operation == 2 ? SetAtomicMin<T>() : SetAtomicAdd<T>();
            if (operation == 3) SetAtomicNone();
            DataCopy(gm, x, 32);
            DataCopyPad(gm[35], x[32], DataCopyExtParams{1, 27 * sizeof(T), 0, 0, 0});
          },
          3);
      Numbers wanted = numbers(first);
      for (size_t i = 0; i < addends.size(); ++i) {
        if (i % 64 >= 59) continue;
        double &held = wanted[i % 64 + (i % 64 < 32 ? 0 : 3)];
        const double value = addends[i];
        held = std::array{held + value, std::max(held, value), std::min(held, value), value}[operation];
      }
      CHECK(valuesOf(gm) == wanted);
    }));
  }
}

TEST_CASE("the atomic mode has its own type, marks its instruction, and is ended by a TPipe or InitSocState") {
  struct Atomics : Observer {
    std::vector<bool> seen;
    void onInstruction(const Instruction &instruction) override {
      if (instruction.kind() == InstructionKind::Copy) seen.push_back(instruction.isAtomic);
    }
  } atomics;
  const auto x = local<float>(0, 8);
  checkClean(withGlobal(8, "910b", [&](const auto &gm) {
    Session::current().machine.stream.subscribe(atomics);
    SetAtomicAdd<float>();
    DataCopy(x, gm, 8);
    DataCopy(gm, x, 8);
    InitSocState();
    DataCopy(gm, x, 8);
    SetAtomicType<float>();
    const TPipe pipe;
    DataCopy(gm, x, 8);
  }));
  CHECK(atomics.seen == std::vector{false, true, false, false});
  checkRaises(withGlobal(8, "910b", [&](const auto &gm) { SetAtomicAdd<half>(), DataCopy(gm, x, 8); }), Code::WrongType,
              "combines its bytes as half");
  checkRaises(runKernel([] { SetAtomicAdd<half>(); }, "310"), Code::WrongType, "It takes float.");
}

TEST_CASE("SetStoreAtomicConfig is another way to set the atomic mode") {
  checkClean(withGlobal(8, "910b", [](const auto &gm) {
    SetStoreAtomicConfig<AtomicDtype::ATOMIC_F32, AtomicOp::ATOMIC_SUM>();
    DataCopy(gm, holding(0, std::vector<float>(8, 10)), 8);
    CHECK(gm.GetValue(7) == 17);
    uint16_t type = 9, operation = 9;
    SetStoreAtomicConfig<AtomicDtype::ATOMIC_S8, AtomicOp::ATOMIC_SUM>();
    GetStoreAtomicConfig(type, operation);
    CHECK((type == 5 && operation == 0));
  }));
}

TEST_CASE("saturation persists, and follows the manual's table of special values") {
  checkClean(runKernel([] {
    const auto x = holding<half>(0, {65504, -INFINITY, NAN, 1}), out = local<half>(32, 4);
    const auto shorts = holding<int16_t>(64, {32767, -32768});
    const auto wide = holding<float>(96, {1e9F, NAN, 300});
    CHECK(!GetSaturationFlag<SaturationMode::FLOAT>());
    Add(out, x, x, 1);
    CHECK(out.GetValue(0) == INFINITY);
    SetSaturationFlag<SaturationMode::FLOAT>(true);
    CHECK(GetCtrlSpr<48, 48>() == 0);
    Add(out, x, x, 4);
    CHECK(numbers(contents(out)) == Numbers{65504, -65504, 0, 2});
    Add(shorts, shorts, shorts, 2);
    CHECK(numbers(contents(shorts)) == Numbers{32767, -32768});
    Cast(out, wide, RoundMode::CAST_NONE, 3);
    CHECK(numbers(contents(out)) == Numbers{65504, 0, 300, 2});
    Duplicate<half>(x, INFINITY, 1);
    CHECK(x.GetValue(0) == INFINITY);
    SetSaturationFlag<SaturationMode::CAST>(false);
    const auto bytes = local<int8_t>(128, 3);
    Cast(bytes, out, RoundMode::CAST_RINT, 3);
    CHECK(bytes.GetValue(2) == 44);
  }));
}

TEST_CASE("the 950's control register holds the atomic mode and integer saturation") {
  checkClean(withGlobal(8, "950", [](const auto &gm) {
    SetAtomicMin<half>();
    CHECK(GetCtrlSpr<6, 10>() == (2 | 2 << 3));
    SetCtrlSpr<6, 10>(1);
    DataCopy(gm, holding(0, std::vector<float>(8, 10)), 8);
    CHECK(gm.GetValue(7) == 17);
    const auto x = holding<int8_t>(0, {100});
    SetCtrlSpr<53, 53>(1);
    Add(x, x, x, 1);
    CHECK(x.GetValue(0) == 127);
    ResetCtrlSpr<53, 53>();
    Add(x, x, x, 1);
    CHECK(x.GetValue(0) == -2);
  }));
  checkRaises(runKernel([] { SetCtrlSpr<53, 53>(1); }), Code::ParameterRange, "It takes bit 48.");
  checkRaises(runKernel([] { SetCtrlSpr<48, 48>(2); }), Code::ParameterRange, "value of SetCtrlSpr is 2");
  checkRaises(runKernel([] { SetCtrlSpr<6, 8>(7); }, "950"), Code::ParameterRange, "CTRL[8:6]");
}

TEST_CASE("SetPadValue pads a copy that gives no value") {
  checkClean(withGlobal(8, "910b", [](const auto &gm) {
    const auto x = local<float>(0, 8);
    SetPadValue(-1.5F);
    DataCopyPad(x, gm[4], {1, 12, 0, 0, 0}, {false, 1, 2, 0});
    CHECK(numbers(contents(x)) == Numbers{-1.5, 4, 5, 6, -1.5, -1.5, -1.5, -1.5});
  }));
}

TEST_CASE("loop mode repeats a copy along two more axes until it is reset") {
  checkClean(withGlobal(256, "950", [](const auto &gm) {
    const auto x = holding(0, std::vector<float>(128, -1));
    SetLoopModePara({2, 3, 40, 32, 200, 128}, DataCopyMVType::OUT_TO_UB);
    DataCopy(x, gm, 8);
    Numbers wanted(128, -1);
    for (int i = 0; i < 48; ++i) {
      const int outer = i / 16, inner = i / 8 % 2;
      wanted[32 * outer + 8 * inner + i % 8] = 50 * outer + 10 * inner + i % 8;
    }
    CHECK(numbers(contents(x)) == wanted);
    ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
    DataCopy(x, gm[100], 8);
    CHECK(x.GetValue(8) == 10);
    SetLoopModePara({2, 1, 32, 4, 0, 0}, DataCopyMVType::UB_TO_OUT);
    DataCopyPad(gm, x, {1, 4, 0, 0, 0});
    CHECK((gm.GetValue(0) == 100 && gm.GetValue(1) == 10 && gm.GetValue(2) == 2));
  }));
  checkRaises(withGlobal(8, "950",
                         [](const auto &gm) {
                           SetLoopModePara({1 << 20, 1 << 20, 0, 0, 0, 0}, DataCopyMVType::OUT_TO_UB);
                           DataCopy(local<float>(0, 8), gm, 8);
                         }),
              Code::Limit, "loop mode repeats DataCopy");
}

TEST_CASE("slices of up to six dimensions go to UB and back") {
  Random random(9);
  for (int trial = 0; trial < 20; ++trial) {
    bool hasSingleRow = false;
    const Report report = withGlobal(1 << 18, "910b", [&](const auto &gm) {
      const int64_t dimensions = random.between(1, 6), burst = random.between(1, 2);
      std::vector<SliceInfo> outer, inner;
      std::vector<int64_t> picked{0};
      for (int64_t i = 0, unit = 1; i < dimensions; unit *= outer[i++].shapeValue) {
        const int64_t length = i == 0 ? 8 * burst : 1, count = random.between(1, 2), gap = random.between(0, 1),
                      start = random.between(0, 1);
        const int64_t end = start + count * (length + gap) - gap - 1;
        hasSingleRow |= start == end;
        outer.emplace_back(start, end, gap, i == 0 ? burst : 1, end + random.between(1, 2));
        inner.emplace_back(0, count * length - 1, 0, i == 0 ? burst : 1, count * length);
        std::vector<int64_t> next;
        for (int64_t k = 0; k < count * length; ++k) {
          for (const int64_t index : picked)
            next.push_back(index + (start + k / length * (length + gap) + k % length) * unit);
        }
        picked = next;
      }
      const auto x = local<float>(0, static_cast<int64_t>(picked.size()));
      DataCopy(x, gm, inner.data(), outer.data(), dimensions);
      REQUIRE(numbers(contents(x)) == numbers(picked));
      Adds(x, x, 0.5F, x.GetSize());
      DataCopy(gm, x, outer.data(), inner.data(), dimensions);
      Numbers wanted = numbers(sequence<float>(gm.GetSize()));
      for (const int64_t index : picked) wanted[index] += 0.5;
      REQUIRE((valuesOf(gm) == wanted));
    });
    // Each of the two copies warns of a dimension that ends where it starts.
    CHECK(report.status() == Status::Ok);
    CHECK(report.diagnostics.size() == (hasSingleRow ? 2U : 0U));
  }
  const SliceInfo ragged[]{{0, 10, 0, 1, 16}};
  checkRaises(withGlobal(16, "910b", [&](const auto &gm) { DataCopy(local<float>(0, 16), gm, ragged, ragged); }),
              Code::ParameterRange, "no whole number of slices of 8");
}

TEST_CASE("NDDMA strides, broadcasts and pads in five dimensions") {
  Random random(10);
  static constexpr NdDmaConfig kNearest{true};
  for (int trial = 0; trial < 20; ++trial) {
    checkClean(withGlobal(512, "950", [&](const auto &gm) {
      NdDmaParams<float, 5> params{{}, -7};
      auto &[srcStride, dstStride, size, left, right] = params.loopInfo;
      const bool nearest = random.chance();
      int64_t total = 1;
      for (const int i : random.chance() ? std::array{0, 1, 2, 3, 4} : std::array{3, 1, 4, 0, 2}) {
        srcStride[i] = random.oneOf({0, 1, 7, 40}), size[i] = random.between(1, 3), left[i] = random.between(0, 1),
        right[i] = random.between(0, 2);
        dstStride[i] = std::exchange(total, total * (left[i] + size[i] + right[i]));
      }
      const auto x = local<float>(0, total);
      NdDmaDci();
      nearest ? DataCopy<float, 5, kNearest>(x, gm, params) : DataCopy(x, gm, params);
      Numbers wanted;
      for (int64_t place = 0; place < total; ++place) {
        int64_t source = 0;
        bool isPadding = false;
        for (int i = 0; i < 5; ++i) {
          const int64_t index = place / dstStride[i] % (left[i] + size[i] + right[i]) - left[i],
                        inside = std::clamp<int64_t>(index, 0, size[i] - 1);
          isPadding |= index != inside;
          source += inside * static_cast<int64_t>(srcStride[i]);
        }
        wanted.push_back(isPadding && !nearest ? -7 : static_cast<double>(source));
      }
      REQUIRE((numbers(contents(x)) == wanted));
    }));
  }
}

TEST_CASE("InitOutput fills GM to the element") {
  checkClean(withGlobal(5, "910b", [](const auto &gm) {
    InitOutput(gm[1], 3, 2.5F);
    CHECK(valuesOf(gm) == Numbers{0, 2.5, 2.5, 2.5, 4});
  }));
}

TEST_CASE("loop mode that is left on is reported") {
  checkRaises(
      runChecked([] { launch([] { SetLoopModePara({2, 1, 32, 32, 0, 0}, DataCopyMVType::OUT_TO_UB); }); }, "950"),
      Code::StateLeak, "ResetLoopModePara");
}

TEST_CASE("loops may not write the same bytes twice") {
  checkRaises(runHost(
                  [] {
                    const auto source = global(sequence<float>(16));
                    launch([&] {
                      SetLoopModePara({2, 1, 32, 0, 0, 0}, DataCopyMVType::OUT_TO_UB);
                      DataCopy(local<float>(0, 16), source, DataCopyParams(1, 1, 0, 0));
                    });
                  },
                  "950"),
              Code::OperandOverlap, "more than once");
}

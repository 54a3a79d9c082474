// What the pages of the Matmul library exclude.
#include "matmul/problem.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using Plain = Matmul<InGm<half>, InGm<half>, InGm<float>>;
template <MatmulConfig config> using Configured = Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, config>;

template <typename Object> Report defining(const char *chip) {
  return runChecked([] { launch([] { Object().Init(nullptr); }, 1, abi::KernelType::Cube); }, chip);
}

template <typename Object = Plain, typename T = half, typename Use>
Report calling(const char *chip, Use use, const std::function<void(TCubeTiling &)> &change = [](TCubeTiling &) {}) {
  const Problem p = problem({32, 32, 32});
  return runChecked(
      [&] {
        const auto c = zeros<float>(4 * p.m * p.n);
        TCubeTiling t = p.tiling<T>(16, 16, 16);
        change(t);
        withMatmul<Object, T>(p, t, [&](auto &mm) { use(mm, c); });
      },
      chip);
}

void checkFirst(const Report &report, Code code, std::string_view words) {
  INFO("wanted: ", words, "\ngot: ", messagesOf(report));
  REQUIRE(!report.diagnostics.empty());
  CHECK(nameOf(report.diagnostics[0].code) == nameOf(code));
  CHECK(report.diagnostics[0].message.english().find(words) != std::string::npos);
}

} // namespace

TEST_CASE("a Matmul's types, formats and settings are held to their chips") {
  checkRaises(defining<Matmul<InGm<half>, InGm<float>, InGm<float>>>("910b"), Code::WrongType, "does not combine");
  checkRaises(defining<Matmul<InGm<int16_t>, InGm<int16_t>, InGm<int32_t>>>("950"), Code::WrongType,
              "does not combine");
  checkRaises(defining<Matmul<InGm<float>, InGm<float>, InGm<int8_t>>>("910b"), Code::WrongType, "does not combine");
  checkRaises(defining<Matmul<InGm<int4b_t>, InGm<int4b_t>, InGm<int32_t>>>("950"), Code::WrongChip, "int4b_t");
  checkRaises(defining<Matmul<InGm<int8_t>, InGm<int8_t>, InGm<int8_t>>>("310b"), Code::WrongChip, "type of C");
  checkRaises(defining<Matmul<InGm<half>, InGm<int8_t>, InGm<float>>>("910b"), Code::WrongChip, "a B of int8_t");
  checkRaises(defining<Matmul<InGm<half, false, CubeFormat::COLUMN_MAJOR>, InGm<half>, InGm<float>>>("910b"),
              Code::WrongChip, "COLUMN_MAJOR");
  checkRaises(defining<Matmul<InGm<half>, InGm<half, false, CubeFormat::VECTOR>, InGm<float>>>("910b"),
              Code::ParameterRange, "this format");
  checkRaises(defining<Configured<MatmulConfig{.enableRelu = true}>>("910b"), Code::WrongChip, "enableRelu");
  checkClean(defining<Configured<MatmulConfig{.enableRelu = true}>>("950"));
  checkRaises(
      defining<Configured<GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulFuncParams{.enableL1CacheUB = true})>>("950"),
      Code::WrongChip, "enableL1CacheUB");
  checkRaises(defining<Configured<MatmulConfig{.isPartialOutput = true}>>("910b"), Code::ParameterRange,
              "other than MDL");
}

TEST_CASE("a Matmul's calls are held to their pages") {
  const auto all = [](auto &mm, const auto &c) { mm.IterateAll(c); };
  const auto breaks = [](const Report &report, const char *words) { checkFirst(report, Code::ParameterRange, words); };
  checkRaises(calling("910b", [](auto &mm, const auto &) { mm.SetTensorA(local<half>(0, 256, Position::VECIN)); }),
              Code::ParameterRange, "position is not VECOUT");
  checkRaises(
      calling("310p", [](auto &mm, const auto &) { mm.SetLocalWorkspace(local<uint8_t>(0, 32, Position::VECIN)); }),
      Code::ParameterRange, "position is not VECCALC");
  checkRaises(calling("910b", [](auto &mm, const auto &) { mm.SetLocalWorkspace(local<uint8_t>(0, 32)); }),
              Code::WrongChip, "SetLocalWorkspace");
  checkRaises(calling("950", [](auto &mm, const auto &) { mm.SetAntiQuantScalar(half(0), half(1)); }), Code::WrongChip,
              "SetAntiQuantScalar");
  checkRaises(calling("910b", [](auto &mm, const auto &) { mm.SetSelfDefineData(MatmulQuantParams{}); }),
              Code::WrongChip, "a struct");
  checkClean(calling("950", [](auto &mm, const auto &c) {
    mm.IterateAll(c), mm.SetSelfDefineData(MatmulQuantParams{}), mm.SetSelfDefineData(1), mm.SetOrgShape(32, 32, 32),
        mm.SetSubBlockIdx(1);
    CHECK(mm.GetSubBlockIdx() == 1);
  }));
  breaks(calling("910b", [](auto &mm, const auto &) { mm.SetSelfDefineData(1); }), "set before it");
  breaks(calling("910b", [](auto &mm, const auto &) { mm.SetOrgShape(32, 32, 32); }), "set before it");
  breaks(calling("910b", [](auto &mm, const auto &c) { mm.IterateAll(c, 0, false, false, true); }), "fakeMsg");
  const auto forColumns = [](TCubeTiling &t) {
    auto tiler = Problem{32, 32, 32}.tiler<half>();
    tiler.SetDequantType(matmul_tiling::DequantType::TENSOR), tiler.GetTiling(t);
  };
  breaks(calling("910b", [](auto &mm, const auto &) { mm.SetQuantScalar(1); }, forColumns), "DequantType");
  breaks(calling("910b", all, [](TCubeTiling &t) { t.Ka = 65536; }), "intrinsicsCheck");
  breaks(calling("910b", all, [](TCubeTiling &t) { t.depthA1 = 5; }), "depthA1");
  breaks(calling<Configured<MatmulConfig{.iterateMode = ITERATE_MODE_NORMAL}>>("910b", all), "iterateMode");
  breaks(calling<Matmul<InGm<float, true>, InGm<float>, InGm<float>>, float>("910b", all), "ISTRANS");
  breaks(calling("910b", [](auto &mm, const auto &c) { mm.IterateBatch(c, 1, 1, false); }), "NONE");
  using Normal = MatmulType<Position::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
  using Batches = Matmul<Normal, Normal, InGm<float>>;
  breaks(calling<Batches>("910b", [](auto &mm, const auto &c) { mm.IterateBatch(c, 256, 1, false); }),
         "larger than L1");
  breaks(calling<Batches>("310p", [](auto &mm, const auto &c) { mm.IterateBatch(c, false, 0, false); }),
         "size of the batch");
}

TEST_CASE("a tiler refuses what its pages exclude, and keeps within the memories that it is told of") {
  checkClean(runHost([] {
    using namespace matmul_tiling;
    TCubeTiling t;
    auto tiler = Problem{512, 512, 512, false, false, true}.tiler<half>();
    int32_t m = 0, n = 0, k = 0;
    CHECK(tiler.SetBiasType(Position::GM, CubeFormat::NZ, DataType::DT_FLOAT) == -1);
    CHECK(tiler.GetTiling(t) == -1);
    CHECK(tiler.GetSingleShape(m, n, k) == -1);
    CHECK(tiler.SetBiasType(Position::GM, CubeFormat::ND, DataType::DT_FLOAT) == 0);
    tiler.SetBufferSpace(-1, -1, -1, 256);
    REQUIRE(tiler.GetTiling(t) == 0);
    CHECK(t.baseN == 64);
    CHECK(tiler.SetAType(Position::A2, CubeFormat::ND, DataType::DT_FLOAT16) == -1);
    CHECK(tiler.SetBType(Position::GM, CubeFormat::VECTOR, DataType::DT_FLOAT16) == -1);
    CHECK(tiler.SetCType(Position::GM, CubeFormat::ND, DataType::DT_INT4) == -1);
    MatmulApiTiling small(PlatformInfo{{}, 65536, 16384, 0, 8192, 8192});
    small.SetShape(512, 512, 512);
    REQUIRE(small.GetTiling(t) == 0);
    CHECK((t.baseM * t.baseN * 4 <= 16384 && t.baseM * t.baseK * 2 * t.dbL0A <= 8192 && t.shareL1Size <= 65536));
  }));
}

namespace {
template <MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
using WithPolicy =
    Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CFG_NORM, MatmulCallBackFunc<>, MATMUL_POLICY>;
} // namespace

TEST_CASE("a Matmul should be registered before any InitBuffer") {
  void *systemWorkspace = nullptr;
  const auto kernel = [&] {
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 32);
    WithPolicy<> mm;
    REGIST_MATMUL_OBJ(&pipe, systemWorkspace, mm);
  };
  checkRaises(runHost([&] { systemWorkspace = GmAlloc(abi::kSystemWorkspaceBytes), launchMixed(kernel); }),
              Code::ParameterRange, "comes after InitBuffer");
}

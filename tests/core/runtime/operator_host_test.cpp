// What the framework does for an operator, from its prototype, its template keys and its tiling structs.
#include "aclnn/aclnn_base.h"
#include "aicore/operator/steps.h"
#include "ascendc/host_api/tiling/template_argument.h"
#include "frontend/project/kernel_macros.h"
#include "frontend/project/operator_folder.h"
#include "register/device_op_impl_registry.h"
#include "register/op_def_registry.h"
#include "support/device.h"
#include "utils/log/asc_cpu_log.h"

using namespace aicore;
using namespace aicore::test;
using ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT16, ge::DT_INT32, ge::FORMAT_NC, ge::FORMAT_ND;
using ops::OpDef;

namespace {

using Definer = std::function<void(OpDef &)>;

ge::Format formatInTiling = FORMAT_ND;

ge::graphStatus tileOnce(gert::TilingContext *context) {
  formatInTiling = context->GetInputDesc(0)->GetStorageFormat();
  context->SetNeedAtomic(context->GetInputDesc(0)->GetDataType() == DT_INT32);
  return context->SetBlockDim(1);
}

/// Surveys the operator, and then runs `main` in its project.
Report runOperator(const Definer &define, const std::function<void()> &main,
                   const std::vector<std::pair<std::string, std::string>> &settings = {}) {
  sdk::op::Implementation &implementation = sdk::op::Implementation::of("Trial") = {};
  implementation.declaredBy([&] {
    OpDef definition("Trial");
    definition.AICore().SetTiling(tileOnce).AddConfig("ascend910b");
    define(definition);
    definition.declare();
  });
  MemoryFiles files({{"kernel.json", R"({"version": 1, "operator": "Trial"})"},
                     {"op_host/trial.cpp", ""},
                     {"op_kernel/trial.cpp", ""}});
  Options options{.chip = "910b"};
  const auto run = [&](const std::function<void()> &step) {
    return runNative(Project(files, loadManifest(files, options), options), [&] { return step(), 0; });
  };
  std::string survey;
  checkClean(run([&] { sdk::op::survey(), survey = Session::current().survey->found.encode(); }));
  options.survey = survey;
  options.settings = settings;
  const Report report = run(main);
  implementation = {};
  return report;
}

Report declaring(const Definer &define) {
  return runHost([&] {
    OpDef definition("Declared");
    define(definition);
    definition.declare();
  });
}

std::string inferredOf(const Report &report) { return report.stages.at(1).rows.at(0).second.english(); }

ge::graphStatus takesEightRows(const ge::Operator &op, ge::AscendString &result) {
  result = R"({"ret_code": "0", "reason": "rows"})";
  return op.GetInputDesc(0).GetShape().GetDim(0) == 8 ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus widensHalves(const ge::Operator & /*op*/, ge::AscendString &result) {
  result = R"({"input0": {"name": "format", "dtype": "int8, float16", "format": "ND,ND"},
               "output0": {"name": "y", "dtype": "int32,float32", "format": "ND,ND"}})";
  return ge::GRAPH_SUCCESS;
}

/// Calls the operator on a view of 0, 1, ... 11. The result is six words at each address that the kernel would get.
Report calling(const Definer &define, std::vector<int64_t> strides, std::array<int32_t, 12> &seen,
               aclFormat format = ACL_FORMAT_ND) {
  static std::array<void *, 4> addresses;
  return runOperator(define, [&] {
    std::iota(seen.begin(), seen.end(), 0);
    const int64_t shape[]{2, 3};
    void *in = nullptr, *out = nullptr;
    aclrtMalloc(&in, sizeof seen, ACL_MEM_MALLOC_HUGE_FIRST), aclrtMalloc(&out, sizeof seen, ACL_MEM_MALLOC_HUGE_FIRST);
    for (void *each : {in, out}) aclrtMemcpy(each, sizeof seen, seen.data(), sizeof seen, ACL_MEMCPY_HOST_TO_DEVICE);
    aclrtStream stream = nullptr;
    aclrtCreateStream(&stream);
    static std::unique_ptr<aclTensor, decltype(&aclDestroyTensor)> x(nullptr, aclDestroyTensor),
        y(nullptr, aclDestroyTensor);
    x.reset(aclCreateTensor(shape, 2, ACL_INT32, strides.data(), 0, format, shape, 2, in));
    y.reset(aclCreateTensor(shape, 2, ACL_INT32, nullptr, 0, ACL_FORMAT_ND, shape, 2, out));
    uint64_t bytes = 0;
    // It stays reachable when a fault ends the run.
    static std::deque<aclOpExecutor *> &executors = *new std::deque<aclOpExecutor *>;
    aclOpExecutor *&executor = executors.emplace_back();
    static constexpr abi::Site kSite{"aclnnTrial", __FILE__, __LINE__};
    sdk::op::prepareCall({x.get()}, {}, {y.get()}, &bytes, &executor, &kSite);
    sdk::op::makeCall([](const abi::OpTiling &) { abi::aicore_op_bind(&kSite, addresses.data(), 4); }, nullptr, bytes,
                      executor, stream, &kSite);
    aclrtSynchronizeStream(stream);
    for (const size_t i : {0, 1}) aclrtMemcpy(&seen[6 * i], 24, addresses[i], 24, ACL_MEMCPY_DEVICE_TO_HOST);
  });
}

Report keying(const sdk::op::KeyParts &declared, const sdk::op::KeyParts &selected, const char *chip = "910b") {
  sdk::op::Keys keys{"Keyed", {declared, selected}, {}};
  return runHost([&] { sdk::op::keyOf(keys, sdk::Caller()("key"), {1}); }, chip);
}

} // namespace

TEST_CASE("a prototype is held to the pages of its settings") {
  using ops::ScalarType;
  const std::pair<Definer, const char *> faults[]{
      {[](OpDef &op) { op.Attr("a").AttrType(ops::OPTIONAL).Int(); }, "has no default"},
      {[](OpDef &op) { op.Attr("a").AttrType(ops::DYNAMIC); }, "only OPTIONAL or REQUIRED"},
      {[](OpDef &op) { op.Input("x").ValueDepend(ops::DYNAMIC); }, "only OPTIONAL or REQUIRED"},
      {[](OpDef &op) { op.Input("x").DataType({DT_INT32}).ValueDepend(ops::REQUIRED); }, "int64 among them"},
      {[](OpDef &op) { op.Input("x").DataType({DT_FLOAT, ge::DT_INT64}).ValueDepend(ops::REQUIRED); }, "all float"},
      {[](OpDef &op) { op.Input("x").DataType({DT_FLOAT}), op.Input("x").DataType({DT_INT32}); }, "defined twice"},
      {[](OpDef &op) { op.Input("x").Follow("y"), op.Input("y"); }, "not defined before it"},
      {[](OpDef &op) { op.Input("x").InitValue(0); }, "is an input"},
      {[](OpDef &op) { op.Output("y").Scalar(); }, "is an output"},
      {[](OpDef &op) { op.Output("y").DataType({ge::DT_BF16}).InitValue(0); }, "defined only for"},
      {[](OpDef &op) { op.Output("y").InitValue(0).InitValue({ScalarType::INT8, 1}); }, "more than one form"},
      {[](OpDef &op) { op.Output("y").InitValue({ScalarType::INVALID_DTYPE, 1}); }, "no valid ScalarType"},
      {[](OpDef &op) { op.Output("y").DataType({DT_FLOAT, DT_INT32}).InitValue(std::vector<ops::ScalarVar>(1)); },
       "for each type"},
      {[](OpDef &op) { op.AICore().AddConfig("ascend910b", ops::OpAICoreConfig().NeedCheckSupportFlag(true)); },
       "from SetCheckSupport"}};
  for (const auto &[define, words] : faults) checkRaises(declaring(define), Code::Assertion, words);
  checkClean(declaring([](OpDef &op) {
    op.Input("x").DataType({DT_INT16, ge::DT_INT64}).ValueDepend(ops::OPTIONAL, ops::DependScope::TILING);
    op.Output("y").DataType({DT_FLOAT16}).InitValue({ScalarType::INT8, 1}).InitValue({ScalarType::INT8, 2});
    op.Attr("a").AttrType(ops::OPTIONAL).Int(1);
    CHECK(!op.Attr("a").Comment("the same attribute").IsRequired());
    op.AICore().SetOpSpecInfo(takesEightRows).SetOpSupportInfo(+[](const ge::Operator &, ge::AscendString &) {
      return 0;
    });
  }));
}

TEST_CASE("an output follows the head of a chain, unless InferShape decides") {
  const Definer chain = [](OpDef &op) {
    op.Input("a").DataType({DT_FLOAT}), op.Input("b").Follow("a"), op.Output("y").Follow("b");
  };
  const auto inferredBy = [&](ge::graphStatus (*infer)(gert::InferShapeContext *)) {
    return runOperator([&](OpDef &op) { chain(op), op.SetInferShape(infer); }, sdk::op::infer, {{"a_shape", "3,5"}});
  };
  CHECK(inferredOf(inferredBy(nullptr)).ends_with("[3, 5]"));
  CHECK(inferredOf(inferredBy([](gert::InferShapeContext *context) {
          return *context->GetOutputShape(0) = {7}, ge::GRAPH_SUCCESS;
        })).ends_with("[7]"));
  checkRaises(inferredBy([](gert::InferShapeContext *) { return ge::GRAPH_SUCCESS; }), Code::Assertion, "every output");
}

TEST_CASE("a configuration's flags call the operator's own check and its choice of types") {
  const auto checking = [](bool flag, const char *shape) {
    return runOperator(
        [&](OpDef &op) {
          op.Input("x").DataType({DT_FLOAT}), op.Output("y").Follow("x");
          op.AICore()
              .SetCheckSupport(takesEightRows)
              .SetOpSelectFormat(widensHalves)
              .AddConfig("ascend910b", ops::OpAICoreConfig("ascend910b").NeedCheckSupportFlag(flag));
        },
        sdk::op::infer, {{"x_shape", shape}});
  };
  checkClean(checking(true, "8,2")), checkClean(checking(false, "9,2"));
  checkRaises(checking(true, "9,2"), Code::ParameterRange, "rows");
  const auto selecting = [](const char *type, optiling::OP_CHECK_FUNC select = widensHalves) {
    return runOperator(
        [&](OpDef &op) {
          op.Input("x"), op.Output("y").Follow("x", ops::FollowType::SHAPE), op.AICore().SetOpSelectFormat(select);
        },
        sdk::op::infer, {{"x_type", type}});
  };
  CHECK(inferredOf(selecting("float16")).starts_with("float32"));
  CHECK(inferredOf(selecting("int8")).starts_with("int32"));
  checkRaises(selecting("int16"), Code::Assertion, "no combination");
  const auto unclosed = [](const ge::Operator &, ge::AscendString &result) {
    return result = R"({"output0": {"dtype": "int8"})", ge::GRAPH_SUCCESS;
  };
  checkRaises(selecting("int8", unclosed), Code::Assertion, "in JSON");
}

TEST_CASE("a combination uses another's kernel only if that one is listed") {
  const Definer define = [](OpDef &op) {
    op.Input("x")
        .DataType({DT_FLOAT16, DT_FLOAT, DT_INT16, DT_INT32})
        .DataTypeForBinQuery({DT_INT16, DT_FLOAT16, DT_FLOAT16, DT_INT16})
        .FormatList({FORMAT_ND});
    op.Output("y")
        .DataTypeList({DT_INT16})
        .Format({FORMAT_ND, FORMAT_ND, FORMAT_ND, FORMAT_NC})
        .Follow("x", ops::FollowType::SHAPE);
  };
  for (const auto &each :
       {std::pair{"float16", "int16_t"}, {"float32", "half"}, {"int16", "half"}, {"int32", "int32_t"}}) {
    checkClean(runOperator(define,
                           [&] {
                             sdk::op::infer();
                             CHECK(op::kernelMacros(Session::current().harness.project()).at("DTYPE_X") == each.second);
                           },
                           {{"x_type", each.first}}));
  }
}

TEST_CASE("an aclnn call closes gaps, fills outputs and drops plain formats, as the prototype asks") {
  using Words = std::array<int32_t, 12>;
  Words seen{};
  const auto with = [](const Definer &more) {
    return [more](OpDef &op) { op.Input("x").DataType({DT_INT32}), op.Output("y").DataType({DT_INT32}), more(op); };
  };
  const Definer plain = with([](OpDef &) {});
  const Definer closing =
      with([](OpDef &op) { op.Input("x").AutoContiguous(), op.Output("y").InitValue({ops::ScalarType::INT32, 9}); });
  checkClean(calling(closing, {1, 2}, seen));
  CHECK(seen == Words{0, 2, 4, 1, 3, 5, 9, 9, 9, 9, 9, 9});
  checkClean(calling(closing, {8, 1}, seen));
  CHECK(seen == Words{0, 1, 2, 8, 9, 10, 9, 9, 9, 9, 9, 9});
  checkClean(
      calling(with([](OpDef &op) { op.Input("x").IgnoreContiguous(), op.Output("y").InitValue(0); }), {8, 1}, seen));
  CHECK(seen == Words{0, 1, 2, 3, 4, 5});
  checkRaises(calling(plain, {8, 1}, seen), Code::Assertion, "neither AutoContiguous");
  checkClean(calling(plain, {3, 1}, seen, ACL_FORMAT_NCHW));
  CHECK(formatInTiling == FORMAT_ND);
  checkClean(calling(with([](OpDef &op) { op.FormatMatchMode(ops::FormatCheckOption::STRICT); }), {3, 1}, seen,
                     ACL_FORMAT_NCHW));
  CHECK(formatInTiling == ge::FORMAT_NCHW);
  checkRaises(
      runOperator([](OpDef &op) { op.Input("x").DataType({DT_FLOAT}), op.Output("y").Follow("x").InitValue(0); },
                  [] { sdk::op::infer(), sdk::op::tile(); }),
      Code::Assertion, "SetNeedAtomic");
}

TEST_CASE("an InitValue keeps every bit of an integer, or is refused") {
  constexpr int64_t kOdd = (int64_t{1} << 53) + 1;
  const auto starting = [](ge::DataType type, ops::ScalarVar value) -> Definer {
    return [=](OpDef &op) {
      op.Input("x").DataType({DT_INT32});
      op.Output("y").DataType({type}).Follow("x", ops::FollowType::SHAPE).InitValue(value);
    };
  };
  std::array<int32_t, 12> seen{};
  checkClean(calling(starting(DT_INT32, {ops::ScalarType::INT64, kOdd}), {3, 1}, seen));
  CHECK(seen[6] == 1);
  const auto running = [&](ge::DataType type, ops::ScalarVar value, auto expected) {
    return runOperator(starting(type, value), [&] {
      sdk::op::infer(), sdk::op::tile();
      Harness &harness = Session::current().harness;
      const Storage values = harness.firstValues(*harness.tensorNamed("y"));
      auto first = expected;
      std::memcpy(&first, values.data(), sizeof first);
      CHECK(first == expected);
    });
  };
  checkClean(running(ge::DT_INT64, {ops::ScalarType::INT64, INT64_MAX}, INT64_MAX));
  checkClean(running(ge::DT_INT64, {ops::ScalarType::INT64, INT64_MIN}, INT64_MIN));
  checkClean(running(ge::DT_UINT64, {ops::ScalarType::UINT64, UINT64_MAX}, UINT64_MAX));
  checkClean(running(DT_FLOAT, {ops::ScalarType::FLOAT32, -INFINITY}, -INFINITY));
  checkRaises(running(ge::DT_INT64, {ops::ScalarType::INT64, kOdd}, kOdd), Code::Unsupported, "53 significant bits");
}

namespace {

template <typename... Values> void logError(const char *format, Values... values) {
  ASC_CPU_LOG_ERROR(format, values...);
}

} // namespace

TEST_CASE("a line of the log is held to its format, and a binding to its chips and bits") {
  checkClean(runHost([] { logError("%*d%% %s %.1f %zu", 2, 1, "of", 2.5F, sizeof(int)); }));
  checkRaises(runHost([] { logError("%d %d", 1); }), Code::WrongType, "its format");
  checkRaises(runHost([] { logError("%d", 1.5); }), Code::WrongType, "its format");
  static constexpr uint64_t kAllBits = sdk::boundCapabilities<tileOnce, 15, takesEightRows, widensHalves>();
  checkClean(runHost([] { sdk::checkBinding(kAllBits); }, "910_93"));
  checkRaises(runHost([] { sdk::checkBinding(kAllBits + 1); }), Code::ParameterRange, "bits other than");
  for (const char *chip : {"950", "310p"})
    checkRaises(runHost([] { sdk::checkBinding(4); }, chip), Code::WrongChip, "no SuperKernel");
}

TEST_CASE("template parameters are held to their widths, their ranges and their declarations") {
  const sdk::op::KeyPart four = ASCENDC_TPL_UINT_DECL(N, 2, ASCENDC_TPL_UI_MIX, 1, 0, 2, 9),
                         one = ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_LIST, 1);
  checkClean(
      keying({four}, {one, ASCENDC_TPL_DETERMINISTIC_SEL(true), ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY)}));
  const std::tuple<sdk::op::KeyParts, sdk::op::KeyParts, const char *> faults[]{
      {{ASCENDC_TPL_UINT_DECL(N, 2, ASCENDC_TPL_UI_RANGE, 1, 0, 4)}, {one}, "do not fit"},
      {{ASCENDC_TPL_UINT_DECL(N, 8, ASCENDC_TPL_UI_RANGE, 2, 0, 4)}, {one}, "as many ranges"},
      {{ASCENDC_TPL_UINT_DECL(N, 8, ASCENDC_TPL_UI_RANGE, 1, 0, 4, 7)}, {one}, "as many ranges"},
      {{ASCENDC_TPL_UINT_DECL(N, 8, 3, 1)}, {one}, "three ASCENDC_TPL_UI modes"},
      {{ASCENDC_TPL_BOOL_DECL(N, 1, 2)}, {}, "do not fit"},
      {{four}, {ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_RANGE, 1, 1, 3)}, "does not declare"},
      {{four}, {ASCENDC_TPL_BOOL_SEL(M, 0)}, "not declared"},
      {{four}, {one, ASCENDC_TPL_DETERMINISTIC_SEL(2)}, "do not fit"},
      {{four}, {one, ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_AICORE)}, "reserved"},
      {{four, ASCENDC_TPL_TILING_STRUCT_SEL(Data)}, {one}, "belongs in a selection"},
      {{ASCENDC_TPL_KERNEL_TYPE_DECL(K, 1)}, {ASCENDC_TPL_KERNEL_TYPE_SEL(1)}, "in every selection"}};
  for (const auto &[declared, selected, words] : faults)
    checkRaises(keying(declared, selected), Code::Assertion, words);
  checkRaises(keying({four}, {one, ASCENDC_TPL_DETERMINISTIC_SEL(true)}, "950"), Code::WrongChip, "DETERMINISTIC");
  checkRaises(keying({four}, {one, ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AICORE)}), Code::WrongChip, "KERNEL_TYPE");
  checkClean(keying({four}, {one, ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AICORE)}, "310p"));
  const sdk::op::KeyPart withSpareCores = ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_VECTOR_CORE);
  checkClean(keying({four}, {one, withSpareCores}, "310p"));
  checkRaises(keying({four}, {one, withSpareCores}), Code::WrongChip, "KERNEL_TYPE");

  const op::KeyPart wide{"WIDE", abi::KeyPartKind::Plain, 1, {0, 1}}, narrow{"WIDE", abi::KeyPartKind::Plain, 1, {0}};
  const op::TemplateKeys keys{{wide}, {{wide, {"", abi::KeyPartKind::Determinism, 1, {1}}}, {narrow}}};
  CHECK((keys.instanceOf(1)->isDeterministic && !keys.instanceOf(0)->isDeterministic));
}

TEST_CASE("a tiling struct is held to the rules for its name and its registration") {
  using namespace sdk::op;
  const auto saving = [](const char *name) {
    return runHost([&] { checkTilingStruct(name, sdk::Caller()("SaveToBuffer")); });
  };
  noteStruct("Part"), noteStruct("Whole"), noteField("part", "Part", {}, 0);
  checkRaises(saving("Whole"), Code::WrongType, "registered as PartOp");
  noteTiling("PartOp", "Part"), noteTiling("Held_12", "Whole");
  checkRaises(saving("Whole"), Code::WrongType, "Held has no default");
  noteTiling("Held", "Part");
  checkClean(saving("Whole"));
  noteStruct("Part"), noteField("more", nullptr, Type::Int8, 0);
  checkRaises(saving("Whole"), Code::WrongType, "two different tiling structs");

  const int32_t two[]{1, 2};
  checkRaises(runHost([&] { CHECK(ArraySource<int32_t, 3>(two).length == 2); }), Code::Assertion, "shorter array");
  checkClean(
      runHost([&] { CHECK(ArraySource<int32_t, 2>(two).length + ArraySource<int32_t, 1>(&two[1]).length == 3); }));
}

TEST_CASE("a built context has the platform that it was given") {
  using namespace platform_ascendc;
  using context_ascendc::ContextBuilder;
  checkClean(runHost([] {
    const auto architectureOf = [](const char *soc) {
      const auto holder = ContextBuilder().AddPlatformInfo(soc).BuildTilingContext();
      return PlatformAscendC(holder->GetContext<gert::TilingContext>()->GetPlatformInfo()).GetCurNpuArch();
    };
    CHECK(architectureOf(nullptr) == NpuArch::DAV_2201);
    CHECK(architectureOf("Ascend310P3") == NpuArch::DAV_2002);
    CHECK(architectureOf("Ascend310B1") == NpuArch::DAV_3002);
    CHECK(architectureOf("Ascend950PR_9599") == NpuArch::DAV_3510);
    fe::PlatFormInfos own;
    const auto holder = ContextBuilder().PlatformInfo(&own).BuildTilingContext();
    CHECK(holder->context->GetPlatformInfo() == &own);
    CHECK(static_cast<void *>(holder->computeNodeExtendHolder.get()) == holder->MutableComputeNodeInfo());
    CHECK(context_ascendc::KernelRunContextHolder().context == nullptr);
    CHECK(!context_ascendc::OpTilingRegistry().LoadTilingLibrary("notes.txt"));
    CHECK(context_ascendc::OpTilingRegistry().GetTilingFunc(nullptr) == nullptr);
  }));
  checkRaises(runHost([] { ContextBuilder().AddPlatformInfo("Ascend1"); }), Code::WrongChip, "no chip Ascend1");
  checkRaises(runHost([] { ContextBuilder().NodeIoNum(3, 1).IrInstanceNum({1}).BuildTilingContext(); }),
              Code::Assertion, "different inputs");
  checkRaises(runHost([] {
                uint64_t rate = 0;
                PlatformAscendC(nullptr).GetCoreMemBw(CoreMemType::UB, rate);
              }),
              Code::ParameterRange, "only L2 and HBM");
  CHECK((sdk::op::isLogged(3) && sdk::op::isLogged(2) && !sdk::op::isLogged(1)));
}

TEST_CASE("the registry finds a lambda for the AI CPU") {
  checkClean(runHost([] {
    const context_ascendc::OpTilingRegistry registry;
    optiling::DeviceOpImplRegister("SunkLambda").Tiling([](gert::TilingContext *) -> ge::graphStatus { return 7; });
    const context_ascendc::TilingFunc found = registry.GetTilingFunc("SunkLambda");
    REQUIRE(found != nullptr);
    CHECK(found(nullptr) == 7);
  }));
}

// A program that calls an operator's tiling function on a context of its own.
#include "ascendc/host_api/tiling/template_argument.h"
#include "register/device_op_impl_registry.h"
#include "register/op_config_registry.h"
#include "support/device.h"
#include "tiling/context/context_builder.h"

using namespace aicore;
using namespace aicore::test;
using context_ascendc::ContextBuilder;

namespace {

ge::graphStatus tile(gert::TilingContext *context) {
  const gert::RuntimeAttrs &attributes = *context->GetAttrs();
  const int64_t rows = context->GetDynamicInputShape(2, 1)->GetStorageShape().GetDim(0);
  context->GetRawTilingData()->Append(rows * *attributes.GetInt(0) + attributes.GetListInt(2)->GetData()[1]);
  context->GetWorkspaceSizes(1)[0] = context->GetInputTensor(0)->GetData<uint16_t>()[1];
  context->SetBlockDim(*context->GetCompileInfo<int>());
  return context->GetOptionalInputShape(1) == nullptr && attributes.GetStr(1) == std::string("mean") ? ge::GRAPH_SUCCESS
                                                                                                     : ge::GRAPH_FAILED;
}

struct Pool : ops::OpDef {
  explicit Pool(const char *name) : OpDef(name) {
    AICore().SetTiling(tile);
    HostCPU()
        .Engine("DNN_VM_HOST_CPU")
        .FlagPartial(false)
        .ComputeCost("100")
        .FlagAsync(false)
        .KernelSo("pool.so")
        .FunctionName("RunCpuKernel")
        .UserDefined(true)
        .OpkernelLib("CUSTHOSTCPUKernel")
        .ExtendCfgInfo("key", "value");
  }
};
OP_ADD(Pool);
DEVICE_IMPL_OP_OPTILING(Sunk).Tiling(tile);

Report defining(const std::function<void(ops::OpDef &)> &define) {
  return runHost([&] {
    ops::OpDef definition("Faulty");
    define(definition);
    definition.declare();
  });
}

} // namespace

TEST_CASE("a tiling function runs on a context that a program has built") {
  checkClean(runHost([] {
    const auto data = gert::TilingData::CreateCap(64);
    const auto workspaces = gert::ContinuousVector::Create<size_t>(4);
    float values[]{0, 1};
    int cores = 5;
    const gert::StorageShape pair = {{2}, {2}}, matrix = {{7, 3}, {7, 3}};
    const std::shared_ptr<context_ascendc::KernelRunContextHolder> holder =
        ContextBuilder()
            .SetOpNameType("pool1", "Pool")
            .NodeIoNum(3, 1)
            .IrInstanceNum({1, 0, 2})
            .AddInputTd(0, ge::DT_FLOAT16, ge::FORMAT_ND, ge::FORMAT_ND, pair, values)
            .AddInputTd(1, ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND, pair)
            .AddInputTd(2, ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND, matrix)
            .AddOutputTd(0, ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND, matrix)
            .AddAttr("scale", int64_t{10})
            .AddAttr("mode", std::string("mean"))
            .AddAttr("pads", std::vector<int64_t>{1, 2})
            .CompileInfo(&cores)
            .PlatformInfo(nullptr)
            .AddPlatformInfo("Ascend910B1")
            .TilingData(data.get())
            .Workspace(workspaces.get())
            .BuildTilingContext();
    auto *context = holder->GetContext<gert::TilingContext>();
    const context_ascendc::OpTilingRegistry registry;
    REQUIRE(registry.LoadTilingLibrary("liboptiling.so"));
    CHECK(registry.GetTilingFunc("Absent") == nullptr);
    CHECK(registry.GetTilingFunc("Sunk") == &tile);
    REQUIRE(registry.GetTilingFunc("Pool")(context) == ge::GRAPH_SUCCESS);
    CHECK(*static_cast<int64_t *>(data->GetData()) == 72);
    CHECK(*static_cast<const size_t *>(workspaces->GetData()) == 0x3c00);
    CHECK(context->GetBlockDim() == 5);
    CHECK(context->GetNodeName() == std::string("pool1"));
    const auto parsing = ContextBuilder().Inputs({nullptr}).Outputs({&cores}).BuildKernelRunContext();
    CHECK(parsing->GetContext<gert::TilingParseContext>()->GetCompiledInfo<int>() == &cores);
  }));
  checkRaises(runHost([] { ContextBuilder().AddAttr("a", true).AddAttr("a", false); }), Code::Assertion, "twice");
  checkRaises(runHost([] { ContextBuilder().AddOutputTd(0, ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND, {}); }),
              Code::Assertion, "before NodeIoNum");
}

TEST_CASE("a prototype may not combine what its pages exclude") {
  using ops::OpDef;
  checkRaises(defining([](OpDef &op) { op.Input("x").DataType({ge::DT_FLOAT}).DataTypeList({ge::DT_FLOAT}); }),
              Code::Assertion, "both DataType and DataTypeList");
  checkRaises(defining([](OpDef &op) { op.Input("x").Format({ge::FORMAT_ND}).FormatForBinQuery({}); }), Code::Assertion,
              "one entry of FormatForBinQuery");
  checkRaises(defining([](OpDef &op) { op.Output("y").ValueDepend(ops::REQUIRED); }), Code::Assertion, "is an output");
  checkRaises(defining([](OpDef &op) { op.Attr("lambda").Float(); }), Code::Assertion, "reserved in Python");
  checkRaises(defining([](OpDef &op) { op.Attr("soc_version").Float(); }), Code::Assertion, "reserved in Python");
  checkRaises(defining([](OpDef &op) { op.Input("x").Version(1), op.Attr("a").Int().Version(3); }), Code::Assertion,
              "no gap");
  checkClean(defining([](OpDef &op) { op.Input("x").Version(2), op.Attr("a").Int().Version(1); }));
  checkRaises(defining([](OpDef &op) { op.Input("x").Scalar().To("y"); }), Code::Assertion, "names no input");
  checkRaises(defining([](OpDef &op) { op.Input("x"), op.Input("y").Follow("x", ops::FollowType::SHAPE); }),
              Code::Assertion, "cannot follow the shape");
  checkRaises(defining([](OpDef &op) {
                op.Input("x"), op.Input("y").Follow("x", ops::FollowType::DTYPE), op.Output("z").Follow("y");
              }),
              Code::Assertion, "chain of Follow");
  checkRaises(defining([](OpDef &op) { op.Output("y"), op.EnableFallBack(); }), Code::Assertion, "infers both");
  checkRaises(defining([](OpDef &op) { op.HostCPU().UserDefined(false); }), Code::Assertion, "the one value");
  checkRaises(defining([](OpDef &op) {
                op.Output("y")
                    .DataType({ge::DT_INT16, ge::DT_INT16})
                    .InitValue({{ops::ScalarType::INT16, 1}, {ops::ScalarType::INT16, 2}});
              }),
              Code::Assertion, "two different entries");
  CHECK(ops::ScalarVar(ops::ScalarType::FLOAT16, 1.5).scalar_num.value_f32 == 1.5F);
  CHECK(ops::ScalarVar(ops::ScalarType::INT8, -2).scalar_num.value_i64 == -2);
  static_assert(C_FORMAT_FRACTAL_ZZ + 1 == C_FORMAT_FRACTAL_NZ && C_FORMAT_NYUV_A + 1 == C_FORMAT_NCL);
}

TEST_CASE("a built context holds literal attributes, and a program's own pointers") {
  checkClean(runHost([] {
    int first = 0, second = 0;
    const auto holder = ContextBuilder()
                            .AddAttr("a", 7)
                            .AddAttr("b", "text")
                            .AddAttr("c", {{1, 2}, {3, 4}})
                            .AddAttr("d", std::vector<std::string>{"up", "down"})
                            .AddAttr("e", {5})
                            .AddAttr("f", {0.5F})
                            .Inputs({&first})
                            .Outputs({nullptr, &second})
                            .BuildKernelRunContext();
    const gert::RuntimeAttrs &attributes = *holder->MutableComputeNodeInfo()->GetAttrs();
    CHECK(*attributes.GetInt(0) == 7);
    CHECK(attributes.GetStr(1) == std::string("text"));
    CHECK(static_cast<const int64_t *>(attributes.GetListListInt(2)->Get(1)->GetData())[0] == 3);
    const auto &texts = *attributes.GetAttrPointer<gert::ContinuousVector>(3);
    CHECK((texts.GetSize() == 2 && static_cast<const char *>(texts.GetData()) + 3 == std::string("down")));
    CHECK(attributes.GetListInt(4)->GetData()[0] == 5);
    CHECK(attributes.GetListFloat(5)->GetData()[0] == 0.5F);
    CHECK(*holder->context->GetInputPointer<void *>(0) == &first);
    CHECK(*holder->GetContext<gert::KernelContext>()->GetOutputPointer<void *>(1) == &second);
  }));
  checkRaises(runHost([] { ContextBuilder().CompileInfo(nullptr).BuildKernelRunContext(); }), Code::Assertion,
              "only BuildTilingContext");
  checkRaises(runHost([] { ContextBuilder().NodeIoNum(1, 1).BuildTilingContext(); }), Code::Assertion, "only one of");
}

// A program that calls an operator's tiling function on a context of its own.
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
        .FunctionName("Run")
        .UserDefined(true)
        .OpkernelLib("own")
        .ExtendCfgInfo("key", "value");
  }
};
OP_ADD(Pool);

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
    const float values[]{0, 1};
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
}

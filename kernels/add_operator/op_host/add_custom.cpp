// The host's side of AddCustom: its tiling function, its inference, and its prototype.
#include <algorithm>

#include "../op_kernel/add_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static uint64_t CeilDiv(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

static ge::graphStatus TilingFunc(gert::TilingContext *context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
  const uint64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const uint64_t elementBytes = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());

  // Tiles are counted in lines of 512 bytes. Three queues of two buffers share UB.
  const uint64_t lineBytes = 512, lines = std::max<uint64_t>(CeilDiv(length * elementBytes, lineBytes), 1);
  const uint64_t mostTileLines = ubBytes / 6 / lineBytes;
  // A core is worth starting for 4 KiB, and every core should take the same number of turns.
  const uint64_t cores = std::min<uint64_t>(platform.GetCoreNumAiv(), CeilDiv(lines, 8));
  const uint64_t turns = CeilDiv(lines, cores * mostTileLines);
  const uint64_t tileLines = CeilDiv(lines, cores * turns);

  AddCustomTilingData *tiling = context->GetTilingData<AddCustomTilingData>();
  tiling->totalLength = length;
  tiling->tileLength = tileLines * lineBytes / elementBytes;
  context->SetBlockDim(std::min(cores, CeilDiv(lines, tileLines)));
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

} // namespace optiling

namespace ge {

static graphStatus InferShape(gert::InferShapeContext *context) {
  if (*context->GetInputShape(0) != *context->GetInputShape(1)) return GRAPH_FAILED;
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return GRAPH_SUCCESS;
}

static graphStatus InferDataType(gert::InferDataTypeContext *context) {
  return context->SetOutputDataType(0, context->GetInputDataType(0));
}

} // namespace ge

namespace ops {

class AddCustom : public OpDef {
public:
  explicit AddCustom(const char *name) : OpDef(name) {
    // Position i in each list is one combination that the operator supports.
    const std::vector<ge::DataType> types{ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_INT32};
    const std::vector<ge::Format> formats{ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_ND};
    this->Input("x").ParamType(REQUIRED).DataType(types).Format(formats);
    this->Input("y").ParamType(REQUIRED).DataType(types).Format(formats);
    this->Output("z").ParamType(REQUIRED).DataType(types).Format(formats);
    this->SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
    this->AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b").AddConfig("ascend950");
  }
};

OP_ADD(AddCustom);

} // namespace ops

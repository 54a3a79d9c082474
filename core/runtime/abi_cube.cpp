// The C ABI of the cube unit.
#include "runtime/entry.h"
#include "units/cube/broadcast.h"
#include "units/cube/fixpipe.h"
#include "units/cube/format_copy.h"
#include "units/cube/image_to_column.h"
#include "units/cube/load.h"
#include "units/cube/mmad.h"
#include "units/cube/pieces.h"

namespace aicore::abi {

#define AICORE_MOVE(entry, Params, unit)                                                                               \
  void entry(const Site *site, const Tensor *dst, const Tensor *src, const Params *params) {                           \
    onDevice(site, [&](const Call &call) { unit(call, *dst, *src, *params); });                                        \
  }
AICORE_MOVE(aicore_copy_nd2nz, Nd2Nz, copyNd2Nz)
AICORE_MOVE(aicore_copy_dn2nz, Dn2Nz, copyDn2Nz)
AICORE_MOVE(aicore_load_scales, LoadScales, loadScales)
AICORE_MOVE(aicore_load_indices, Load2D, loadIndices)
AICORE_MOVE(aicore_broadcast_to_l0c, Bursts, broadcastToL0C)
AICORE_MOVE(aicore_copy_nz2nd, Nz2Nd, copyNz2Nd)
AICORE_MOVE(aicore_load_2d, Load2D, load2D)
AICORE_MOVE(aicore_load_2d_v2, Load2DV2, load2DV2)
AICORE_MOVE(aicore_load_transposed, LoadTransposed, loadTransposed)
AICORE_MOVE(aicore_load_transposed_v2, LoadTransposedV2, loadTransposedV2)
AICORE_MOVE(aicore_load_3d_v1, Load3DV1, load3DV1)
AICORE_MOVE(aicore_load_3d_v2, Load3DV2, load3DV2)
AICORE_MOVE(aicore_fixpipe, FixpipeCall, fixpipe)
#undef AICORE_MOVE

void aicore_fill(const Site *site, const Tensor *dst, const FillBlocks *params, uint64_t bits) {
  onDevice(site, [&](const Call &call) { fill(call, *dst, *params, bits); });
}

void aicore_mmad(const Site *site, const Tensor *dst, const Tensor *a, const Tensor *b, const Tensor *bias,
                 const Mmad *params, Product kind) {
  onDevice(site, [&](const Call &call) { mmad(call, *dst, *a, *b, bias, *params, kind, Session::current().checks); });
}

void aicore_configure_product(const Site *site, ProductSetting setting, int64_t value) {
  onDevice(site, [&](const Call &call) { configureProduct(call, setting, value); });
}

void aicore_copy_fractals(const Site *site, const Tensor *dst, const Tensor *src, const Bursts *bursts, bool relu,
                          const Dequantisation *how) {
  onDevice(site, [&](const Call &call) {
    copyFractals(call, *dst, *src, *bursts, relu, how != nullptr ? *how : Dequantisation{});
  });
}

uint8_t *aicore_move_pieces(const Site *site, const Tensor *dst, Position memory, const Piece *pieces, uint32_t count) {
  return onDevice(site, [&](const Call &call) { return movePieces(call, *dst, memory, {pieces, count}); });
}

void aicore_require_among(const Site *site, Type type, uint32_t types) {
  onDevice(site, [&](const Call &call) { call.requireType(type, std::bit_cast<TypeSet>(types)); });
}

void aicore_configure_load(const Site *site, const FeatureMap *featureMap, const uint64_t *paddingBits,
                           const LoadRepeat *repeat) {
  onDevice(site, [&](const Call &call) {
    CubeState &registers = call.core.block.cube;
    if (featureMap != nullptr) registers.featureMap = *featureMap, registers.hasFeatureMap = true;
    if (paddingBits != nullptr) registers.paddingBits = *paddingBits, registers.hasPadding = true;
    if (repeat != nullptr) setLoadRepeat(call, *repeat);
  });
}

void aicore_configure_image(const Site *site, const FeatureMap *rightFeatureMap, const int64_t *boundary) {
  onDevice(site, [&](const Call &call) {
    if (rightFeatureMap != nullptr) call.core.block.cube.rightFeatureMap = *rightFeatureMap;
    if (boundary == nullptr) return;
    call.requireRange("the boundary", *boundary, 0, UINT32_MAX);
    call.core.block.cube.boundary = *boundary;
  });
}

void aicore_configure_fixpipe(const Site *site, const Nz2NdBatch *batch, const uint64_t *quantisation,
                              const Tensor *scales, bool clearsUnitFlags) {
  onDevice(site, [&](const Call &call) {
    if (batch != nullptr) call.core.block.cube.batch = *batch;
    if (quantisation != nullptr) call.core.block.cube.quantisation = *quantisation;
    if (clearsUnitFlags) call.core.block.cube.unitFlags = {};
    if (scales == nullptr || !call.core.hasCube) return;
    Operand(call, *scales, "quantPre").requireSpace(Space::Fixpipe);
    call.requireType(scales->type, types::u64, types::s64);
    call.core.block.cube.scales = *scales;
  });
}

void aicore_configure_stages(const Site *site, const uint64_t *limit, const Tensor *operand, int64_t groupStride) {
  onDevice(site, [&](const Call &call) { configureStages(call, limit, operand, groupStride); });
}

} // namespace aicore::abi

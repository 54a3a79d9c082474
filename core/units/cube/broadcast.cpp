#include "units/cube/broadcast.h"

#include "units/move/transfer.h"

namespace aicore {
namespace {

constexpr Operation kBroadcast{.name = "BroadCastVecToMM",
                               .help = "Repeats each 16 elements of UB as the 16 rows of a fractal in L0C.",
                               .types = {types::f16 | types::s32 | types::f32, types::none, types::none},
                               .traits = kCopying};
const Listed kListedBroadcasts{&kBroadcast};

} // namespace

void broadcastToL0C(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                    const abi::Bursts &bursts) {
  call.requireType(dstTensor.type, call.typesOf(kBroadcast));
  call.requireType(srcTensor.type, dstTensor.type);
  call.requireRange("blockCount", bursts.count, 1, 255);
  call.requireRange("blockLen", bursts.length, 1, 255);
  call.requireRange("srcGap", bursts.srcGap, 0, 255);
  call.requireRange("dstGap", bursts.dstGap, 0, 255);
  const Operand dst(call, dstTensor, "dst"), src(call, srcTensor, "src");
  dst.requireSpace(Space::L0C);
  src.requireSpace(Space::UB);
  const int64_t row = kFractalRows * dst.elementBytes, fractal = kFractalRows * row;
  dst.requireAlignment(fractal);
  src.requireAlignment();
  transfer(call, kBroadcast, Pipe::V, dst,
           dst.runs(row, {kFractalRows, row}, {bursts.length, fractal},
                    {bursts.count, (bursts.length + bursts.dstGap) * fractal}),
           src,
           src.runs(row, {kFractalRows, 0}, {bursts.length, row},
                    {bursts.count, bursts.length * row + bursts.srcGap * kBlockBytes}));
}

} // namespace aicore

// LoadData's 3D forms. They unfold an image into a matrix with a row for each window position and a column for each
// (channel block, filter row, filter column, channel), and load part of that.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// Both use the feature map and padding registers.
void load3DV1(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
              const abi::Load3DV1 &params);
void load3DV2(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
              const abi::Load3DV2 &params);

void setLoadRepeat(const Call &call, const abi::LoadRepeat &repeat);

/// Along one axis of the unfolded image, a load takes `length` elements from each `stride`.
struct Stretches {
  int64_t length = 1, stride = 1;

  int64_t placeOf(int64_t index) const { return index / length * stride + index % length; }
};

/// The work of both, on any chip. The strides are in fractals: to the next 16 rows, and to the next block along K.
void unfoldImage(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                 const abi::FeatureMap &map, const abi::Load3DV2 &params, int64_t rowStride, int64_t blockStride,
                 int64_t boundaryUnit = 1, Stretches ofRows = {}, Stretches ofColumns = {});

/// Window positions along one axis. With a stride of 0, it has more than a load can take before it reaches the edge.
constexpr int64_t windowCount(int64_t paddedSize, int64_t filter, int64_t dilation, int64_t stride) {
  const int64_t room = paddedSize - dilation * (filter - 1) - 1;
  return room < 0 ? 0 : room == 0 ? 1 : stride == 0 ? 1 << 26 : room / stride + 1;
}

} // namespace aicore

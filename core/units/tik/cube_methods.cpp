// matmul and conv2d. Their operands are in L1, so they load L0A and L0B themselves, a piece at a time.
#include <algorithm>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "units/cube/image_to_column.h"
#include "units/cube/load.h"
#include "units/cube/mmad.h"
#include "units/move/copy.h"
#include "units/tik/method.h"

namespace aicore::tik {
namespace {

/// Rows of a matrix, and 32-byte blocks along K. The rows are whole fractals.
struct Piece {
  int64_t row, rows, block, blocks;
};

abi::Tensor shifted(abi::Tensor tensor, int64_t bytes) {
  tensor.offset += bytes;
  return tensor;
}

/// `src` is [K1, allRows, K0].
void loadPiece(const Call &call, const abi::Tensor &dst, const abi::Tensor &src, int64_t allRows, Piece piece) {
  const int64_t fractals = piece.rows / kFractalRows, srcStride = allRows / kFractalRows;
  const abi::Tensor first = shifted(src, (piece.block * allRows + piece.row) * kBlockBytes);
  if (call.chip().has(Feature::NzL0A))
    return load2DV2(call, dst, first,
                    {.mStep = fractals, .kStep = piece.blocks, .srcStride = srcStride, .dstStride = fractals});
  if (dst.position == Position::A2) {
    for (int64_t i = 0; i < fractals; ++i)
      load2D(call, shifted(dst, i * piece.blocks * kFractalBytes), first,
             {.startIndex = i, .repeatTimes = piece.blocks, .srcStride = srcStride});
  } else if (fractals == srcStride) {
    load2D(call, dst, first, {.repeatTimes = fractals * piece.blocks, .srcStride = 1});
  } else {
    for (int64_t i = 0; i < piece.blocks; ++i)
      load2D(call, shifted(dst, i * fractals * kFractalBytes), first,
             {.startIndex = i * srcStride, .repeatTimes = fractals, .srcStride = 1});
  }
}

class Product {
public:
  using LoadLeft = std::function<void(const abi::Tensor &l0a, Piece piece)>;

  Product(const Arguments &arguments, std::string_view rightName, Type leftType)
      : arguments_(arguments), call_(arguments.call), dst_(arguments.tensor("dst", Space::L0C)),
        right_(arguments.tensor(rightName, Space::L1)), leftType_(leftType) {
    if (!arguments.has("bias")) return;
    if (!arguments.flag("init_l1out"))
      call_.fail(Code::ParameterRange, say("{} takes a bias only with init_l1out", call_.api()));
    bias_ = arguments.tensor("bias", Space::L1);
  }

  void run(int64_t m, int64_t k, int64_t n, const LoadLeft &loadLeft) const {
    const int64_t allRows = alignUp(m, kFractalRows), allColumns = alignUp(n, kFractalRows),
                  perBlock = kBlockBytes / right_.elementBytes, allBlocks = ceilDiv(k, perBlock);
    const int64_t room = halfOf(Space::L0A) / kBlockBytes, mostRows = std::min(allRows, room);
    // Mmad has no stride for its result, so a product that is split by rows takes one group of columns at a time.
    const int64_t mostColumns =
        mostRows < allRows ? kFractalRows
                           : std::min(allColumns, usesBiasTable() ? halfOf(Space::Bias) / dst_.elementBytes : room);
    const int64_t mostBlocks = room / std::max(mostRows, mostColumns);
    for (int64_t column = 0; column < allColumns; column += mostColumns) {
      const int64_t columns = std::min(mostColumns, allColumns - column);
      const std::optional<abi::Tensor> bias = loadBias(column, columns);
      for (int64_t row = 0; row < allRows; row += mostRows) {
        const int64_t rows = std::min(mostRows, allRows - row);
        for (int64_t block = 0; block < allBlocks; block += mostBlocks) {
          const int64_t blocks = std::min(mostBlocks, allBlocks - block);
          const abi::Tensor a = buffer(Space::L0A, Position::A2, leftType_),
                            b = buffer(Space::L0B, Position::B2, right_.type);
          loadLeft(a, {row, rows, block, blocks});
          loadPiece(call_, b, right_, allColumns, {column, columns, block, blocks});
          multiplyInCube(call_, shifted(dst_, (column * allRows + row * kFractalRows) * dst_.elementBytes), a, b,
                         block == 0 && bias ? &*bias : nullptr,
                         {.m = std::min(rows, m - row),
                          .n = std::min(columns, n - column),
                          .k = std::min(blocks * perBlock, k - block * perBlock),
                          .cmatrixInitVal = block == 0 && arguments_.flag("init_l1out") ? 1 : 0,
                          .disableGemv = 1});
        }
      }
    }
  }

private:
  const Arguments &arguments_;
  const Call &call_;
  abi::Tensor dst_, right_;
  Type leftType_;
  std::optional<abi::Tensor> bias_;

  int64_t halfOf(Space space) const { return call_.chip().memory(space).bytes / 2; }
  bool usesBiasTable() const { return bias_ && halfOf(Space::Bias) != 0; }

  abi::Tensor buffer(Space space, Position position, Type type) const {
    return {.offset = arguments_.frame.nextHalf(space) * halfOf(space),
            .elementBytes = static_cast<uint16_t>(sizeOf(type)),
            .type = type,
            .position = position};
  }

  std::optional<abi::Tensor> loadBias(int64_t column, int64_t columns) const {
    if (!bias_) return std::nullopt;
    const abi::Tensor part = shifted(*bias_, column * bias_->elementBytes);
    if (!usesBiasTable()) return part;
    const abi::Tensor table = buffer(Space::Bias, Position::C2, part.type);
    copyCount(call_, table, part, columns);
    return table;
  }
};

void matmul(const Arguments &arguments) {
  using namespace types;
  const abi::Tensor a = arguments.tensor("a", Space::L1);
  arguments.call.requireType(a.type, s8 | u8 | f16);
  const int64_t m = arguments.immediate("m", 1, 4096), k = arguments.immediate("k", 1, 32768 / a.elementBytes),
                n = arguments.immediate("n", 1, 4096);
  Product(arguments, "b", a.type).run(m, k, n, [&](const abi::Tensor &l0a, Piece piece) {
    loadPiece(arguments.call, l0a, a, alignUp(m, kFractalRows), piece);
  });
}

void conv2d(const Arguments &arguments) {
  using namespace types;
  const Call &call = arguments.call;
  const abi::Tensor image = arguments.tensor("feature_map", Space::L1);
  call.requireType(image.type, s8 | f16);
  const std::vector<int64_t> shape = arguments.immediates("fm_shape", 4, 1, 4096),
                             filter = arguments.immediates("kernel_shape", 5, 1, 4096);
  const std::vector<int64_t> stride = arguments.immediates("stride", 2, 1, 63),
                             pad = arguments.immediates("pad", 4, 0, 255),
                             dilation = arguments.immediates("dilation", 2, 1, 255);
  const int64_t perBlock = kBlockBytes / image.elementBytes, outputs = filter[3];
  if (shape[3] == 4) call.refuse("a C0 of 4");
  call.requireRange("C0 in fm_shape", shape[3], perBlock, perBlock);
  call.requireRange("C1 in fm_shape", shape[0], 1, 2048 / perBlock);
  call.requireRange("C1 in kernel_shape", filter[0], shape[0], shape[0], "It is the same as in fm_shape.");
  call.requireRange("Kh in kernel_shape", filter[1], 1, 255);
  call.requireRange("Kw in kernel_shape", filter[2], 1, 255);
  call.requireRange("C0 in kernel_shape", filter[4], perBlock, perBlock);
  if (outputs % kFractalRows != 0)
    call.fail(Code::ParameterRange, say("Cout in kernel_shape of conv2d is {}, but must be a multiple of 16", outputs));
  const int64_t pixels = windowCount(shape[1] + pad[2] + pad[3], filter[1], dilation[0], stride[0]) *
                         windowCount(shape[2] + pad[0] + pad[1], filter[2], dilation[1], stride[1]);
  if (pixels == 0)
    call.fail(Code::ParameterRange, "the dilated kernel of conv2d is larger than the padded feature map");

  CubeState &registers = call.core.block.cube;
  registers.featureMap = {{pad[0], pad[1], pad[2], pad[3]}, shape[1], shape[2]};
  registers.paddingBits = bitsOf(arguments.number(arguments["pad_value"], "pad_value"), image.type);
  Product(arguments, "weight", image.type)
      .run(pixels, shape[0] * filter[1] * filter[2] * perBlock, outputs, [&](const abi::Tensor &l0a, Piece piece) {
        const abi::Load3DV2 window{shape[0] * perBlock, piece.blocks * perBlock,
                                   piece.rows,          piece.block * perBlock,
                                   piece.row,           stride[1],
                                   stride[0],           filter[2],
                                   filter[1],           dilation[1],
                                   dilation[0]};
        const bool isNz = call.chip().has(Feature::NzL0A);
        unfoldImage(call, l0a, image, registers.featureMap, window, isNz ? 1 : piece.blocks,
                    isNz ? piece.rows / kFractalRows : 1);
      });
}

} // namespace

std::vector<Method> cubeMethods() {
  return {
      {"matmul", "dst a b m k n init_l1out bias", matmul},
      {"conv2d", "dst feature_map weight fm_shape kernel_shape stride pad dilation pad_value init_l1out bias", conv2d}};
}

} // namespace aicore::tik

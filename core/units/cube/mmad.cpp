#include "units/cube/mmad.h"

#include <utility>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "base/numeric/convert.h"
#include "base/numeric/matrix_product.h"
#include "base/numeric/packed_lanes.h"
#include "model/operation/operation.h"
#include "units/cube/factors.h"
#include "units/cube/unit_flags.h"
#include "units/move/path.h"

namespace aicore {
namespace {

using namespace types;

constexpr TypeSet kFp8Factors = TypeSet(Type::Fp8E4M3) | Type::Fp8E5M2;

const Operation kMmad{"Mmad",
                      "C = A x B, plus C or a bias. The types are A's; C is float, or int32 for integers",
                      {s8 | u8 | f16, s4 | s8 | f16 | bf16 | f32, s8 | kFp8Factors | Type::HiFloat8 | f16 | bf16 | f32},
                      {InstructionKind::Matrix}};
const Operation kMmadMx{"MmadMx",
                        "As Mmad, with a power of two for each 32 elements along K",
                        {none, none, fp4 | kFp8Factors},
                        {InstructionKind::Matrix}};
const Operation kMmadSparse{"MmadWithSparse",
                            "As Mmad, with a B that keeps two of each four elements along K",
                            {none, s8, none},
                            {InstructionKind::Matrix, Rate::SparseProduct}};
const Operation kMmadHf32{.name = "Mmad", .traits = {InstructionKind::Matrix, Rate::Hf32Product}};
const Listed kListedProducts{&kMmad, &kMmadMx, &kMmadSparse};

const Operation &operationOf(abi::Product kind) {
  return kind == abi::Product::Scaled ? kMmadMx : kind == abi::Product::Sparse ? kMmadSparse : kMmad;
}

void checkTypes(const Call &call, abi::Product kind, Type c, Type a, Type b) {
  const bool isOffered = kind == abi::Product::Dense ||
                         call.has(kind == abi::Product::Scaled ? Feature::ScaledProducts : Feature::SparseProducts);
  call.requireType(a, isOffered ? call.typesOf(operationOf(kind)) : none);
  const Type sum = isFloatingPoint(a) || isSmallFloat(a) ? Type::Float : Type::Int32;
  const bool areKin = (fp4.contains(a) && fp4.contains(b)) || (kFp8Factors.contains(a) && kFp8Factors.contains(b));
  if ((b == a || areKin || (a == Type::UInt8 && b == Type::Int8)) && c == sum) return;
  if (call.chip().has(Feature::NarrowSums) && a == Type::Half && b == a && c == a) return;
  if (call.chip().column == TypeColumn::Of310 && a == Type::UInt8 && b == a && c == Type::UInt32)
    call.refuse(say("{} into {}", call.api(), nameOf(c)));
  call.fail(Code::WrongType, say("{} cannot multiply {} by {} into {}", call.api(), nameOf(a), nameOf(b), nameOf(c)),
            say("Both factors must be {}, and the result {}.", nameOf(a), nameOf(sum)));
}

/// The first `rows` rows, as whole blocks along K. The last fractal may be partly used.
void addReads(const Operand &operand, const BlockedRows &layout, int64_t rows, int64_t blocks, Footprint *&reads) {
  const Axis alongK{blocks, layout.blockStride};
  const int64_t whole = rows / kFractalRows;
  if (whole != 0) *reads++ = operand.read(operand.runs(kFractalBytes, {whole, layout.fractalStride}, alongK));
  if (rows % kFractalRows != 0)
    *reads++ =
        operand.read(operand.runs(rows % kFractalRows * kBlockBytes, alongK).shifted(whole * layout.fractalStride));
}

/// The `k` elements of one row. `firstRead` is the first that addReads gave for the operand.
void addSources(const Operand &operand, const BlockedRows &layout, int64_t row, int64_t rows, int64_t k,
                size_t firstRead, std::vector<SourceBytes> &sources) {
  const size_t read = firstRead + (rows > kFractalRows && row >= alignDown(rows, kFractalRows) ? 1 : 0);
  int64_t start = operand.offset + row / kFractalRows * layout.fractalStride + row % kFractalRows * layout.rowStride;
  for (int64_t left = bytesOfElements(operand.type, k); left > 0; left -= kBlockBytes, start += layout.blockStride)
    sources.push_back({read, {start, start + std::min(left, kBlockBytes)}});
}

BlockedRows layoutOfA(const Call &call, const Operand &a, const abi::Mmad &params, int64_t blocks) {
  // One row is a plain vector.
  if (params.m == 1 && params.disableGemv == 0) return {a.data(), a.type, 0, 0, kBlockBytes};
  if (call.chip().has(Feature::NzL0A))
    return {a.data(), a.type, kBlockBytes, kFractalBytes, ceilDiv(params.m, kFractalRows) * kFractalBytes};
  const int64_t blocksPerRow = params.kDirectionAlign != 0 && a.type == Type::Float ? alignUp(blocks, 2) : blocks;
  return {a.data(), a.type, kBlockBytes, blocksPerRow * kFractalBytes, kFractalBytes};
}

/// What a factor has beside it, and the bytes of that which a product of this depth reads.
struct Beside {
  Operand operand;
  Footprint read;
};

void reportOddFractal(const Call &call, Severity severity, std::string_view name, int64_t offset, Space space) {
  if (offset % (2 * kFractalBytes) != kFractalBytes) return;
  call.report(severity, Code::Misaligned,
              say("{} of {} starts at byte {} of {}, which is not a multiple of {}", name, call.api(), offset,
                  nameOf(space), 2 * kFractalBytes));
}

Beside scalesOf(const Call &call, const Operand &factor, int64_t rows, int64_t depth) {
  const Operand scales(call,
                       {.offset = factor.offset / kBytesPerScaleByte,
                        .type = Type::Fp8E8M0,
                        .position = factor.space == Space::L0A ? Position::BesideA2 : Position::BesideB2},
                       "the scales");
  return {scales, scales.read(scales.runs(offsetOfScale(alignUp(rows, kFractalRows), 0, depth)))};
}

Beside indicesOf(const Call &call, const Operand &b, int64_t bytes) {
  const Operand indices(call,
                        {.offset = b.offset / kBytesPerIndexByte, .type = Type::UInt8, .position = Position::BesideB2},
                        "the indices");
  return {indices, indices.read(indices.runs(bytes / kBytesPerIndexByte))};
}

void multiplyWidened(const Call &call, MatrixProduct product, const abi::Mmad &params, abi::Product kind,
                     std::span<const Beside> beside) {
  const CubeState &state = call.core.block.cube;
  const bool isSparse = kind == abi::Product::Sparse, isFloat = product.a.type == Type::Float;
  if (state.takesFp8AsHiFloat8 && kind == abi::Product::Dense && kFp8Factors.contains(product.a.type))
    product.a.type = product.b.type = Type::HiFloat8;
  const BlockedRows storedB = product.b;
  WidenedFactor a(product.a, product.m, product.k),
      b(product.b, product.n, isSparse ? alignUp(product.k, 4) / 2 : product.k);
  if (isSparse && !b.spread(storedB, beside[0].operand.data(), params.n) && !call.isStepOfLibrary())
    call.report(Severity::Warning, Code::ParameterRange, say("an index of {} is 3, but must be 0 to 2", call.api()));
  if (kind == abi::Product::Scaled)
    a.scale(beside[0].operand.data(), params.m), b.scale(beside[1].operand.data(), params.n);
  if (isFloat)
    a.roundToHf32(call.chip().hf32MantissaBits, state.hf32Tie),
        b.roundToHf32(call.chip().hf32MantissaBits, state.hf32Tie);
  multiply(product);
}

/// Sums in float, and rounds once at the end.
void multiplyIntoHalf(MatrixProduct product, bool saturates) {
  std::vector<float> sums(product.m * product.n);
  uint8_t *halves = std::exchange(product.c, reinterpret_cast<uint8_t *>(sums.data()));
  for (size_t i = 0; i < sums.size(); ++i) convert({Type::Half, Type::Float}, halves + 2 * i, &sums[i]);
  multiply(product);
  for (size_t i = 0; i < sums.size(); ++i)
    convert({.from = Type::Float, .to = Type::Half, .saturatesReals = saturates}, &sums[i], halves + 2 * i);
}

/// Memory that nothing has written also reads as NaN, and other checks follow that.
bool holdsNan(const BlockedRows &factor, int64_t row, int64_t depth) {
  const int64_t bytes = sizeOf(factor.type);
  for (int64_t k = 0; k < depth; ++k) {
    const uint8_t *element = factor.data + offsetInFactor(factor, row, k * bytes);
    if (std::isnan(readDouble(factor.type, element)) && (element[0] & element[bytes - 1]) != kPoison) return true;
  }
  return false;
}

/// A NaN in a factor spoils a whole row or column of the result, so only the first of each is searched.
void warnOfNan(const Call &call, const MatrixProduct &product, const abi::Mmad &params, const Operand &dst) {
  const auto isNan = [&](int64_t lane) {
    return dst.type == Type::Float ? std::isnan(laneAt<float>(product.c, lane))
                                   : (laneAt<uint16_t>(product.c, lane) & 0x7fff) > 0x7c00;
  };
  bool isFound = false;
  for (int64_t row = 0; row < params.m && !isFound; ++row)
    isFound = isNan(row * 16) && holdsNan(product.a, row, params.k);
  for (int64_t column = 0; column < params.n && !isFound; ++column)
    isFound = isNan(column / 16 * product.m * 16 + column % 16) && holdsNan(product.b, column, params.k);
  if (isFound)
    call.report(Severity::Warning, Code::ParameterRange,
                say("a factor of {} is NaN, which can stop the chip", call.api()));
}

/// Null for the result itself, which the guide gives as a bias. The 310B's examples leave theirs in L1.
const abi::Tensor *checkBias(const Call &call, const abi::Tensor &dst, const abi::Tensor &biasTensor) {
  const Chip &chip = call.chip();
  if (chip.memory(Space::Bias).bytes == 0) call.fail(Code::WrongChip, say("the {} has no bias table", chip.name));
  const Operand bias(call, biasTensor, "the bias");
  if (bias.space == Space::L0C && bias.offset == dst.offset && bias.type == dst.type) return nullptr;
  if (bias.space != Space::L1 || !chip.has(Feature::M300Fixpipe)) bias.requireSpace(Space::Bias);
  return &biasTensor;
}

void saturate(uint8_t *sums, int64_t count) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  for (int64_t i = 0; i < count; ++i) {
    const auto sum = laneAt<float>(sums, i);
    setLane(sums, i, std::isnan(sum) ? 0.0F : std::clamp(sum, -kLargest, kLargest));
  }
}

} // namespace

void configureProduct(const Call &call, abi::ProductSetting setting, int64_t value) {
  CubeState &state = call.core.block.cube;
  if (call.chip().hf32MantissaBits == 0) call.requireType(Type::Float, none);
  call.requireRange("mode", value, 0, setting == abi::ProductSetting::Hf32Tie ? 2 : 1);
  if (setting == abi::ProductSetting::Hf32) state.roundsToHf32 = value != 0;
  if (setting == abi::ProductSetting::HiFloat8) state.takesFp8AsHiFloat8 = value != 0;
  if (setting != abi::ProductSetting::Hf32Tie) return;
  state.hf32Tie = static_cast<abi::Tie>(value);
  // Kernels restore the default after they turn HF32 off.
  if (state.roundsToHf32 && (*state.roundsToHf32 || state.hf32Tie == abi::Tie::ToEven)) return;
  call.report(Severity::Warning, Code::ParameterRange, say("{} comes before HF32 is turned on", call.api()));
}

void multiplyInCube(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &aTensor,
                    const abi::Tensor &bTensor, const abi::Tensor *biasTensor, const abi::Mmad &params,
                    abi::Product kind, bool looksForNan) {
  checkTypes(call, kind, dstTensor.type, aTensor.type, bTensor.type);
  const Operand dst(call, dstTensor, "dst"), a(call, aTensor, "the left matrix"), b(call, bTensor, "the right matrix");
  dst.requireSpace(Space::L0C);
  a.requireSpace(Space::L0A);
  b.requireSpace(Space::L0B);
  // The pages of the calls on pointers ask only for the memory's own alignment.
  if (dstTensor.isPointer && kind != abi::Product::Sparse) dst.requireAlignment();
  else dst.requireAlignment(kFractalRows * kFractalRows * dst.elementBytes);
  a.requireAlignment();
  b.requireAlignment();
  if (params.m == 0 || params.n == 0 || params.k == 0) return;

  const int64_t keptK = kind == abi::Product::Sparse ? alignUp(params.k, 4) / 2 : params.k;
  const int64_t blocks = ceilDiv(bytesOfElements(a.type, params.k), kBlockBytes),
                blocksOfB = ceilDiv(bytesOfElements(b.type, keptK), kBlockBytes), m = alignUp(params.m, kFractalRows),
                n = alignUp(params.n, kFractalRows);
  MatrixProduct product{layoutOfA(call, a, params, blocks),
                        {b.data(), b.type, kBlockBytes, kFractalBytes, n * kBlockBytes},
                        m,
                        n,
                        params.k,
                        dst.data()};
  std::array<Footprint, 7> reads;
  Footprint *end = reads.data();
  addReads(a, product.a, params.m, blocks, end);
  const size_t firstOfB = end - reads.data();
  addReads(b, product.b, params.n, blocksOfB, end);
  const size_t firstBeside = end - reads.data();
  std::vector<Beside> beside;
  if (kind == abi::Product::Sparse) beside.push_back(indicesOf(call, b, blocksOfB * n * kBlockBytes));
  if (kind == abi::Product::Scaled) {
    for (const Operand *factor : {&a, &b}) {
      if (isFourBit(factor->type)) continue;
      if (dstTensor.isPointer)
        reportOddFractal(call, Severity::Note, factor == &a ? "the left matrix" : "the right matrix", factor->offset,
                         factor->space);
      else factor->requireAlignment(2 * kFractalBytes);
    }
    beside.push_back(scalesOf(call, a, params.m, params.k));
    beside.push_back(scalesOf(call, b, params.n, params.k));
  }
  for (const Beside &each : beside) *end++ = each.read;
  const size_t firstOfStart = end - reads.data();
  Write write = dst.write(dst.runs(m * n * dst.elementBytes), LaneOrigin::Combined);
  if (biasTensor != nullptr) {
    const Operand bias(call, *biasTensor, "the bias");
    if (dst.type == Type::Half) call.refuse("a bias with sums in half");
    if (bias.type != dst.type)
      call.fail(Code::WrongType,
                say("the bias of {} is {}, but must be {}", call.api(), nameOf(bias.type), nameOf(dst.type)));
    bias.requireAlignment();
    *end++ = bias.read(bias.runs(params.n * bias.elementBytes));
    product.bias = bias.data();
  } else if (params.cmatrixInitVal == 0 || params.isBias != 0) {
    *end++ = write.footprint;
    product.accumulates = true;
  }
  const LaneMapOf lanes([&](int64_t offset, std::vector<SourceBytes> &sources) {
    const int64_t lane = (offset - dst.offset) / dst.elementBytes, row = lane / 16 % m,
                  column = lane / 16 / m * 16 + lane % 16;
    if (row >= params.m || column >= params.n) return;
    addSources(a, product.a, row, params.m, params.k, 0, sources);
    addSources(b, product.b, column, params.n, keptK, firstOfB, sources);
    for (size_t i = 0; i < beside.size(); ++i) {
      const bool isScale = kind == abi::Product::Scaled;
      const int64_t line = isScale && i == 0 ? row : column;
      for (int64_t k = 0; k < keptK; k += kElementsPerScale) {
        const int64_t at = beside[i].read.base + (isScale ? offsetOfScale(line, k, params.k)
                                                          : (k * n + line * kBlockBytes) / kBytesPerIndexByte);
        sources.push_back({firstBeside + i,
                           {at, at + (isScale ? 1 : ceilDiv(std::min(kBlockBytes, keptK - k), kBytesPerIndexByte))}});
      }
    }
    const int64_t start = product.bias != nullptr ? reads[firstOfStart].base + column * dst.elementBytes : offset;
    if (product.bias != nullptr || product.accumulates)
      sources.push_back({firstOfStart, {start, start + dst.elementBytes}});
  });
  write.lanes = &lanes;
  const bool isHf32 = a.type == Type::Float && call.core.block.cube.roundsToHf32.value_or(false);
  call.issue(isHf32 ? kMmadHf32 : operationOf(kind), {.pipe = Pipe::M,
                                                      .type = a.type,
                                                      .reads = {reads.data(), end},
                                                      .writes = {&write, 1},
                                                      .hasUnitFlag = params.unitFlag != 0});
  writeUnitFlags(call, write.footprint.extent(), params.unitFlag);
  if (call.machine.skipsExecution) return;
  const bool saturates = !call.core.block.control.has(ControlState::kRealsOverflow);
  if (dst.type == Type::Half) multiplyIntoHalf(product, saturates);
  else if (isHf32 || kind != abi::Product::Dense || a.type >= Type::Int4)
    multiplyWidened(call, product, params, kind, beside);
  else multiply(product);
  if (looksForNan && dst.type != Type::Int32 && !isFourBit(a.type)) warnOfNan(call, product, params, dst);
  if (dst.type == Type::Float && saturates) saturate(dst.data(), m * n);
}

void mmad(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &aTensor, const abi::Tensor &bTensor,
          const abi::Tensor *biasTensor, abi::Mmad params, abi::Product kind, bool hasChecks) {
  if (!runsHere(call, Unit::Cube)) return;
  for (const auto &[name, value] : {std::pair{"m", params.m}, {"n", params.n}, {"k", params.k}})
    call.requireRange(name, value, 0, 4095, "Split the product.");
  requireUnitFlag(call, params.unitFlag);
  const Chip &chip = call.chip();
  if (!call.has(Feature::UnitFlags)) call.requireRange("unitFlag, on this chip,", params.unitFlag, 0, 0);
  if (!call.instructionSet().hasFixpipe())
    call.requireRange("cmatrixSource, on this chip,", params.cmatrixSource, 0, 0);
  // The library's own loads make up for a K that ends early. The pages of the calls on pointers allow one.
  if (kind == abi::Product::Scaled && params.k % (2 * kElementsPerScale) != 0 && !call.isStepOfLibrary()) {
    const Text message = say("k of {} is {}, but must be a multiple of 64", call.api(), params.k);
    constexpr std::string_view kHelp = "Pad both matrices with zeros.";
    if (!dstTensor.isPointer) call.fail(Code::ParameterRange, message, kHelp);
    call.report(Severity::Note, Code::ParameterRange, message, kHelp);
  }
  if (kind == abi::Product::Sparse && params.m == 1 && !dstTensor.isPointer)
    call.requireRange("m, since a sparse product has no GEMV,", params.m, 2, 4095);
  if (kind == abi::Product::Sparse) call.requireRange("kDirectionAlign", params.kDirectionAlign, 0, 0);
  if (!chip.has(Feature::NzL0A)) call.requireRange("disableGemv, on this chip,", params.disableGemv, 0, 0);
  if (kind == abi::Product::Sparse) params.disableGemv = 1;
  if (!call.has(Feature::KDirectionAlign))
    call.requireRange("kDirectionAlign, on this chip,", params.kDirectionAlign, 0, 0);
  if (dstTensor.type == Type::Half && !call.isStepOfLibrary())
    reportOddFractal(call, Severity::Warning, "dst", dstTensor.offset, Space::L0C);
  if (biasTensor != nullptr && aTensor.type == Type::Int4 && !call.isStepOfLibrary())
    call.fail(Code::WrongType, say("this form of {} does not take {}", call.api(), nameOf(aTensor.type)),
              "Set cmatrixSource instead of giving a bias.");
  const abi::Tensor startOfTable{.elementBytes = 4, .type = dstTensor.type, .position = Position::C2};
  if (biasTensor == nullptr && params.cmatrixSource != 0 && params.cmatrixInitVal == 0) biasTensor = &startOfTable;
  if (biasTensor != nullptr) {
    biasTensor = checkBias(call, dstTensor, *biasTensor);
    params.cmatrixInitVal = 0;
  }
  multiplyInCube(call, dstTensor, aTensor, bTensor, biasTensor, params, kind, hasChecks && !call.isStepOfLibrary());
}

} // namespace aicore

#include "units/vector/vector_operands.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/format.h>

#include "aicore/sizes.h"

namespace aicore {
namespace {

using abi::OperandKind;

int64_t widestElement(const abi::Elementwise &request) {
  // A mask has 128 bits, so with one a repeat has no more lanes than that.
  int64_t bytes = request.form == abi::MaskForm::Count ? 1 : 2;
  for (const abi::VectorOperand *operand : {&request.dst, &request.src0, &request.src1}) {
    if (operand->tensor != nullptr) bytes = std::max<int64_t>(bytes, operand->tensor->elementBytes);
  }
  return bytes;
}

Type sourceType(const abi::Elementwise &request) {
  return (request.src0.tensor != nullptr   ? request.src0
          : request.src1.tensor != nullptr ? request.src1
                                           : request.dst)
      .tensor->type;
}

bool isOnPointers(const abi::Elementwise &request) {
  const abi::Tensor *tensor = request.dst.tensor != nullptr ? request.dst.tensor : request.src0.tensor;
  return tensor != nullptr && tensor->isPointer;
}

/// A size of 0 states nothing: kernels give it to a tensor of which only the address matters.
bool statesLessThan(const Call &call, const abi::Tensor &tensor, int64_t bytes) {
  return tensor.bytes != 0 && tensor.bytes < bytes && !tensor.isPointer && !call.isStepOfLibrary();
}

/// One bit for each two lanes, which share a byte.
LaneMask byPairs(LaneMask mask) {
  LaneMask pairs{0, 0};
  for (int pair = 0; pair < 64; ++pair) pairs.low |= static_cast<uint64_t>(mask.has(2 * pair)) << pair;
  return pairs;
}

} // namespace

Operand vectorOperand(const Call &call, const abi::Tensor &tensor, std::string_view role, int64_t alignment) {
  Operand operand(call, tensor, role);
  operand.requireSpace(Space::UB);
  operand.requireAlignment(alignment);
  return operand;
}

abi::Tensor tensorAtAddress(const Call &call, uint64_t address, Type type) {
  const auto ub = reinterpret_cast<uintptr_t>(call.core.memories->get(call.chip(), Space::UB));
  const auto ubBytes = static_cast<uint64_t>(call.chip().memory(Space::UB).bytes);
  // A small number is an address as the chip counts it.
  const uint64_t offset = address < ubBytes ? address : static_cast<uint32_t>(address - ub);
  if (offset >= ubBytes)
    call.fail(Code::OutOfBounds, say("{} is given an address that is not in UB", call.api()),
              "Take it from a LocalTensor's GetPhyAddr.");
  return {.offset = static_cast<int64_t>(offset),
          .elementBytes = static_cast<uint16_t>(sizeOf(type)),
          .type = type,
          .position = Position::VECCALC};
}

bool issueVector(const Call &call, const Operation &operation, Type type, std::span<const Footprint> reads,
                 std::span<const Write> writes) {
  call.issue(operation, {.pipe = Pipe::V, .type = type, .reads = reads, .writes = writes});
  return !call.machine.skipsExecution;
}

void checkStrides(const Call &call, const abi::Elementwise &request, int64_t widestRepeatStride) {
  if (request.form == abi::MaskForm::Count) return;
  const bool isBinary = request.src0.kind == OperandKind::Vector && request.src1.kind == OperandKind::Vector;
  const int64_t widestBlockStride = isBinary ? 255 : 65535;
  // The C API has 16 bits for each stride of a call with one source.
  if (!isBinary && isOnPointers(request)) widestRepeatStride = 65535;
  constexpr std::string_view kHelp = "Strides count 32-byte blocks, from start to start.";
  call.requireRange("dstBlkStride", request.dst.blockStride, 0, widestBlockStride, kHelp);
  call.requireRange("dstRepStride", request.dst.repeatStride, 0, widestRepeatStride, kHelp);
  call.requireRange(isBinary ? "src0BlkStride" : "srcBlkStride", request.src0.blockStride, 0, widestBlockStride, kHelp);
  call.requireRange(isBinary ? "src0RepStride" : "srcRepStride", request.src0.repeatStride, 0, widestRepeatStride,
                    kHelp);
  call.requireRange("src1BlkStride", request.src1.blockStride, 0, widestBlockStride, kHelp);
  call.requireRange("src1RepStride", request.src1.repeatStride, 0, widestRepeatStride, kHelp);
}

void requireChip(const Call &call, bool hasIt, std::string_view form) {
  if (hasIt) return;
  call.fail(Code::WrongChip,
            say("the {} has no {}", call.chip().name, form.empty() ? call.api() : say("{} {}", call.api(), form)),
            "Choose a chip that has it.");
}

void warnIfEmpty(const Call &call, bool isEmpty) {
  if (!isEmpty || !call.has(Feature::VectorFunctions) || call.isStepOfLibrary()) return;
  call.report(
      Severity::Warning, Code::ParameterRange,
      say("{} has no lane to compute, and the {} may still write its destination", call.api(), call.chip().name),
      "Skip the calls that have no lane to compute.");
}

void requireOwnSize(const Call &call, const abi::Tensor &tensor, std::string_view role, int64_t bytes) {
  if (!statesLessThan(call, tensor, bytes)) return;
  const std::vector<Buffer> &buffers = call.core.block.pipe.buffers;
  const bool hasBuffer = tensor.buffer != 0;
  if (hasBuffer && (tensor.buffer > buffers.size() || tensor.offset + bytes > buffers[tensor.buffer - 1].range.end))
    return;
  call.report(hasBuffer ? Severity::Warning : Severity::Error, Code::OutOfBounds,
              say("{} of {} has {} bytes, but the call needs {}", role, call.api(), tensor.bytes, bytes));
}

void checkWorkSize(const Call &call, const abi::Tensor &work, int64_t used, int64_t asked) {
  if (!statesLessThan(call, work, asked)) return;
  if (work.buffer == 0 && work.bytes < used) return requireOwnSize(call, work, "sharedTmpBuffer", used);
  call.report(Severity::Warning, Code::ParameterRange,
              say("sharedTmpBuffer of {} has {} bytes, but the manual asks for {}", call.api(), work.bytes, asked));
}

VectorArgument::VectorArgument(const Call &call, const abi::VectorOperand &request, std::string_view role,
                               Type scalarType, int64_t lanes, bool byCount)
    : request_(request), blockStride_(byCount ? 1 : request.blockStride), repeatStride_(request.repeatStride) {
  if (request.kind == OperandKind::Scalar) {
    // Either reading of the bits will do: -1 and 0xffff are both common for a 16-bit integer.
    if (const int64_t bits = 8 * sizeOf(scalarType); bits < 64)
      call.requireRange("the scalar", request.scalar, -(int64_t{1} << (bits - 1)), (int64_t{1} << bits) - 1);
    broadcast(&request.scalar, sizeOf(scalarType));
  }
  if (request.tensor == nullptr) return;
  const Operand &operand = tensor_.emplace(call, *request.tensor, role);
  operand.requireSpace(Space::UB);
  if (request.kind == OperandKind::Vector) operand.requireAlignment();
  // Beside a wider operand a four-bit value is a lane; otherwise its byte is.
  laneBits_ = isFourBit(operand.type) && lanes < kRepeatBytes ? 4 : 8 * operand.elementBytes;
  blocksPerRepeat_ = lanes * laneBits_ / 8 / kBlockBytes;
  if (byCount) repeatStride_ = blocksPerRepeat_;
}

void VectorArgument::broadcast(const void *value, int64_t bytes) {
  for (int64_t i = 0; i < kLaneBatchBytes; ++i) batch_[i] = static_cast<const uint8_t *>(value)[i & (bytes - 1)];
}

bool VectorArgument::isDense(int64_t repeats) const {
  return request_.kind != OperandKind::Vector ||
         (blockStride_ == 1 && (repeatStride_ == blocksPerRepeat_ || repeats <= 1));
}

Footprint VectorArgument::footprint(const VectorPart &part) const {
  if (part.repeats == 0) return tensor_->runs(part.denseLanes * laneBits_ / 8);
  Footprint masked = tensor_->runs(kBlockBytes, {blocksPerRepeat_, blockStride_ * kBlockBytes},
                                   {part.repeats, repeatStride_ * kBlockBytes});
  masked.maskedLaneBytes = static_cast<uint8_t>(tensor_->elementBytes);
  masked.mask = laneBits_ == 4 ? byPairs(part.mask) : part.mask;
  return masked.shifted(part.firstRepeat * masked.axes[1].stride);
}

int64_t VectorArgument::end(const VectorPart &part) const {
  return request_.kind == OperandKind::Vector && tensor_ && !request_.tensor->isPointer ? footprint(part).extent().end
                                                                                        : 0;
}

std::optional<int64_t> VectorArgument::offsetOf(int64_t repeat, int64_t lane) const {
  if (request_.kind != OperandKind::Vector) return tensor_ ? std::optional(tensor_->offset) : std::nullopt;
  const int64_t byte = lane * laneBits_ / 8;
  return tensor_->offset + (repeat * repeatStride_ + byte / kBlockBytes * blockStride_) * kBlockBytes +
         byte % kBlockBytes;
}

LoopOperand VectorArgument::read(const VectorPart &part, Footprint *&reads) {
  if (request_.kind == OperandKind::Vector) return {tensor_->memory, &(*reads++ = tensor_->read(footprint(part)))};
  if (request_.kind == OperandKind::FirstElement) {
    *reads++ = tensor_->read(tensor_->runs(tensor_->elementBytes));
    broadcast(tensor_->data(), tensor_->elementBytes);
  }
  return {batch_.data()};
}

const uint8_t *VectorArgument::pack(const PackedRepeat &repeat, RepeatBytes &buffer) const {
  uint8_t *next = buffer.data();
  if (request_.kind != OperandKind::Vector) {
    for (; repeat.index == 0 && next < buffer.data() + kRepeatBytes; next += kLaneBatchBytes)
      std::memcpy(next, batch_.data(), kLaneBatchBytes);
    return buffer.data();
  }
  if (repeat.isPrefix && blockStride_ == 1) return tensor_->data() + repeat.index * repeatStride_ * kBlockBytes;
  footprint({.firstRepeat = repeat.index, .repeats = 1, .mask = repeat.mask})
      .forEachRun([&](int64_t offset, int64_t bytes) {
        std::memcpy(next, tensor_->memory + offset, bytes);
        next += bytes;
      });
  return buffer.data();
}

void VectorArgument::unpack(const PackedRepeat &repeat, const uint8_t *lanes) const {
  if (request_.kind != OperandKind::Vector) return;
  if (repeat.isPrefix && blockStride_ == 1) {
    std::memcpy(tensor_->data() + repeat.index * repeatStride_ * kBlockBytes, lanes, repeat.count * laneBits_ / 8);
    return;
  }
  footprint({.firstRepeat = repeat.index, .repeats = 1, .mask = repeat.mask})
      .forEachRun([&](int64_t offset, int64_t bytes) {
        std::memcpy(tensor_->memory + offset, lanes, bytes);
        lanes += bytes;
      });
}

VectorOperands::VectorOperands(const Call &call, const abi::Elementwise &request, int64_t widestRepeatStride)
    : VectorOperands(call, request, applyMask(call, request, widestElement(request)), widestRepeatStride) {}

VectorOperands::VectorOperands(const Call &call, const abi::Elementwise &request, const Coverage &coverage,
                               int64_t widestRepeatStride)
    : lanes(kRepeatBytes / widestElement(request)), coverage(coverage),
      dst(call, request.dst, "dst", sourceType(request), lanes, request.form == abi::MaskForm::Count),
      a(call, request.src0, request.src1.kind == OperandKind::Vector ? "src0" : "src", sourceType(request), lanes,
        request.form == abi::MaskForm::Count),
      b(call, request.src1, "src1", sourceType(request), lanes, request.form == abi::MaskForm::Count), call_(call),
      hasMask_(request.form != abi::MaskForm::Count) {
  checkScalarForm(call, request);
  checkStrides(call, request, widestRepeatStride);
}

int64_t VectorOperands::denseLanes() const {
  const LaneMask all = LaneMask::firstLanes(lanes);
  const int64_t repeats = coverage.allRepeats();
  const bool isDense = (coverage.mask & all) == all && dst.isDense(repeats) && a.isDense(repeats) && b.isDense(repeats);
  return isDense ? coverage.repeats * lanes + coverage.tailLanes : 0;
}

void VectorOperands::issue(const Operation &operation, bool readsDst, LaneOrigin origin) {
  forEachPart([&](const VectorPart &part) {
    std::array<Footprint, 4> reads;
    Footprint *end = reads.data();
    a.read(part, end);
    b.read(part, end);
    if (readsDst) dst.read(part, end);

    const Write write = dstWrite(part, origin);
    call_.issue(operation, {.pipe = Pipe::V,
                            .type = dst.tensor().type,
                            .reads = {reads.data(), end},
                            .writes = {&write, 1},
                            .scalar = scalar()});
  });
}

void VectorOperands::requireSpareUb(int64_t bytes) const {
  forEachPart([&](const VectorPart &part) {
    aicore::requireSpareUb(call_, bytes, std::max({dst.end(part), a.end(part), b.end(part)}));
  });
}

void VectorOperands::requireSpareUbForMask(std::span<const Write> writes) const {
  if (!hasMask_ || !call_.has(Feature::VectorFunctions)) return;
  requireSpareUb();
  for (const Write &write : writes) aicore::requireSpareUb(call_, kScratchBytes, write.footprint.extent().end);
}

bool VectorOperands::requireRepeatsApart(std::span<const Write> writes, int64_t group,
                                         const std::function<int64_t(int64_t, int64_t)> &resultOf) const {
  if (!hasMask_ || coverage.repeats < 2 || writes.empty() || call_.isStepOfLibrary()) return true;
  const int64_t perBlock = lanes / kBlocksPerRepeat;
  group = std::min(group, perBlock);
  for (const VectorArgument *source : {&a, &b}) {
    const VectorPart all{.repeats = coverage.repeats, .mask = coverage.mask};
    if (!source->isVector() || std::ranges::none_of(writes, [&](const Write &write) {
          return write.footprint.extent().overlaps(source->footprint(all).extent());
        }))
      continue;
    // For each block of UB: the last repeat that reads it, and as which of its blocks.
    std::vector<std::pair<int32_t, int32_t>> lastRead(call_.chip().memory(Space::UB).bytes / kBlockBytes);
    for (int32_t repeat = 0; repeat < coverage.repeats; ++repeat) {
      for (int32_t block = 0; block < kBlocksPerRepeat; ++block) {
        if (coverage.mask.ofBlock(block, perBlock) != 0)
          lastRead[*source->offsetOf(repeat, block * perBlock) / kBlockBytes] = {repeat, block};
      }
    }
    for (int64_t i = 0; i < coverage.repeats * lanes; i += group) {
      const uint64_t active = coverage.mask.ofBlock(i % lanes / group, group);
      if (active == 0) continue;
      const int64_t at = resultOf(i / lanes, i % lanes + std::countr_zero(active));
      const auto [repeat, block] = lastRead[at / kBlockBytes];
      if (repeat > i / lanes && coverage.mask.has(block * perBlock + at % kBlockBytes * perBlock / kBlockBytes)) {
        reportCarriedOverlap(call_);
        return false;
      }
    }
  }
  return true;
}

Write VectorOperands::dstWrite(const VectorPart &part, LaneOrigin origin, const LaneMap *map) const {
  const Write write = dst.tensor().write(dst.footprint(part), origin, map);
  const Footprint &lanes = write.footprint;
  if (lanes.maskedLaneBytes != 0 && lanes.axes[0].stride == 0 && lanes.bytes() > kBlockBytes * lanes.axes[1].count)
    warnOfZeroBlockStride(call_);
  return write;
}

std::vector<Footprint> VectorOperands::sourceReads() {
  std::array<Footprint, 4> reads;
  Footprint *end = reads.data();
  forEachPart([&](const VectorPart &part) { a.read(part, end), b.read(part, end); });
  return {reads.data(), end};
}

std::vector<Write> VectorOperands::dstWrites(LaneOrigin origin, const LaneMap *map) const {
  std::vector<Write> writes;
  forEachPart([&](const VectorPart &part) { writes.push_back(dstWrite(part, origin, map)); });
  return writes;
}

PackedRepeat VectorOperands::shapeOf(LaneMask mask, int64_t lanes) {
  const LaneMask all = LaneMask::firstLanes(lanes), active = mask & all;
  const int64_t count = active == all ? lanes : active.count();
  return {.count = count, .mask = active, .isPrefix = active == LaneMask::firstLanes(count)};
}

void VectorOperands::loadDst(const PackedRepeat &repeat, RepeatBytes &buffer) const {
  const uint8_t *held = dst.pack(repeat, buffer);
  if (held != buffer.data()) std::memcpy(buffer.data(), held, repeat.count * dst.tensor().elementBytes);
}

void warnOfZeroBlockStride(const Call &call) {
  call.report(
      Severity::Warning, Code::ParameterRange,
      say("dstBlkStride of {} is 0, so all blocks of a repeat go to one place and the result is undefined", call.api()),
      "Use 1 for a contiguous destination.");
}

void checkScalarForm(const Call &call, const abi::Elementwise &request) {
  const OperandKind first = request.src0.kind, second = request.src1.kind;
  if (second != OperandKind::None && first != OperandKind::Vector && second != OperandKind::Vector) {
    call.fail(Code::WrongType, say("one operand of {} must be a tensor", call.api()));
  }
  const bool isFlexible = first == OperandKind::FirstElement || second == OperandKind::FirstElement ||
                          (first == OperandKind::Scalar && second == OperandKind::Vector);
  if (isFlexible && !call.chip().has(Feature::FlexibleScalars)) {
    call.fail(Code::WrongChip,
              say("on the {}, the scalar of {} must be a plain value, and come after the tensor", call.chip().name,
                  call.api()),
              "GetValue reads a value from a tensor.");
  }
}

} // namespace aicore

#include "units/reg/transfer.h"

#include <algorithm>

#include "model/machine/operand.h"
#include "model/machine/vector_function.h"

namespace aicore::reg {
namespace {

/// The id of the InitBuffer allocation that holds this byte of UB, or 0.
uint32_t bufferAt(const Call &call, int64_t offset) {
  const PipeState &pipe = call.core.block.pipe;
  for (size_t i = pipe.retiredBuffers; i < pipe.buffers.size(); ++i) {
    const Buffer &buffer = pipe.buffers[i];
    if (buffer.range.overlaps({offset, offset + 1}) && call.chip().spaceOf(buffer.position) == Space::UB)
      return static_cast<uint32_t>(i + 1);
  }
  return 0;
}

/// A strided move may point anywhere while its mask is empty.
bool movesNoBlock(const abi::RegisterMove &request) {
  return (request.kind == abi::RegisterMoveKind::LoadBlocks || request.kind == abi::RegisterMoveKind::StoreBlocks) &&
         Predicate(request.mask, kRegisterBytes / request.data.elementBytes).extent() == 0;
}

} // namespace

Transfer::Transfer(Step &step, const abi::RegisterMove &request) : step(step), call(step.call), request(request) {
  const void *address = const_cast<const void *>(request.pointer.address);
  const std::optional<int64_t> offset = ubOffsetOf(call, address);
  if (!offset && addressSpaceOf(call, address) == abi::AddressSpace::Global)
    failGmInRegisterFunction(call, say("the pointer of {} points to GM", call.api()));
  if (!offset && !movesNoBlock(request)) {
    call.fail(Code::OutOfBounds, say("the pointer of {} does not point into this core's UB", call.api()),
              "Take it from a LocalTensor's GetPhyAddr, and check what is added to it.");
  }
  start = pointer_ = offset.value_or(0);
  buffer_ = bufferAt(call, pointer_);
  if (request.offset != nullptr) start += step.unit.offsetIn(call, *request.offset);
}

abi::Tensor Transfer::tensorAt(int64_t offset) const {
  return {.offset = offset,
          .elementBytes = request.pointer.elementBytes,
          .type = request.pointer.type,
          .position = Position::VECCALC};
}

void Transfer::requireAlignment(int64_t bytes) const {
  if (pointer_ % bytes != 0) Operand(call, tensorAt(pointer_), "the pointer").requireAlignment(bytes);
  const int64_t stride = request.count * (request.data.planes == 0 ? 1 : request.pointer.elementBytes);
  if (request.kind <= abi::RegisterMoveKind::StoreMask && stride % bytes != 0) {
    call.report(Severity::Warning, Code::Misaligned,
                say("{} advances its pointer by {} bytes, which is not a multiple of {}", call.api(), stride, bytes));
  }
  if (start % bytes == 0) return;
  call.fail(Code::Misaligned,
            say("the AddrReg of {} holds an offset of {} bytes, which is not a multiple of {}", call.api(),
                start - pointer_, bytes),
            "The strides of CreateAddrReg count elements of its type. Make each a whole number of that many bytes.");
}

void Transfer::requireSameType() const {
  if (request.pointer.type == request.data.type && request.pointer.elementBytes == request.data.elementBytes) return;
  step.failType(
      say("has a pointer to {} but a register of {}", nameOf(request.pointer.type), nameOf(request.data.type)),
      "Cast the pointer, or the reference to the register.");
}

void Transfer::requireOneRegister(std::string_view form) const {
  if (request.data.planes == 2) step.failType(say("{} does not take RegTraitNumTwo", form));
}

void Transfer::requireUpdate() const {
  if (request.post != abi::PostLiteral::POST_MODE_UPDATE)
    step.failMode("has no POST_MODE_NORMAL in this form", "Use POST_MODE_UPDATE, or add the offset to the pointer.");
}

void Transfer::add(int64_t offset, int64_t at, int64_t bytes) {
  offset += start;
  if (bytes == 0) return;
  if (!pieces_.empty()) {
    if (Piece &last = pieces_.back(); last.offset + last.bytes == offset && last.at + last.bytes == at) {
      last.bytes += bytes;
      return;
    }
  }
  pieces_.push_back({offset, at, bytes});
}

// A load has no mask and usually runs past the data, so a piece of one need only start inside the pointer's buffer.
uint8_t *Transfer::checkBounds(bool isWrite) {
  if (pieces_.empty()) return nullptr;
  const int64_t elementBytes = request.pointer.elementBytes;
  ByteRange all{pieces_.front().offset, pieces_.front().offset}, needed = all;
  for (const Piece &piece : pieces_) {
    all = {std::min(all.begin, piece.offset), std::max(all.end, piece.offset + piece.bytes)};
    needed = {all.begin,
              std::max(needed.end, piece.offset + (isWrite ? piece.bytes : std::min(piece.bytes, elementBytes)))};
  }
  if (const UbVariables::Placed *placed = call.machine.ubVariables.near(pointer_)) {
    if (needed.begin < placed->offset || needed.end > placed->offset + placed->variable->bytes) {
      call.fail(Code::OutOfBounds,
                say("{} {} bytes {}..{} of a __ubuf__ array of {} bytes", call.api(), isWrite ? "writes" : "reads",
                    needed.begin - placed->offset, needed.end - 1 - placed->offset, placed->variable->bytes),
                "Check the offset, and the mask of the last turn.");
    }
  }
  abi::Tensor tensor = tensorAt(all.begin);
  const Operand memory(call, tensor, "the pointer");
  tensor.buffer = buffer_;
  const Operand buffer(call, tensor, "the pointer");
  if (isWrite) {
    buffer.write(buffer.runs(all.end - all.begin));
  } else {
    memory.read(memory.runs(all.end - all.begin));
    buffer.read(buffer.runs(needed.end - needed.begin));
  }
  return memory.memory;
}

Footprint Transfer::footprintOf(const Piece &piece) const {
  return {.space = Space::UB,
          .type = request.pointer.type,
          .isPointer = true,
          .allocation = call.core.index,
          .base = piece.offset,
          .runBytes = piece.bytes,
          .buffer = buffer_};
}

const Operation &Transfer::operation() const {
  static constexpr Operation kContiguous{.name = "register load or store", .traits = {InstructionKind::Register}},
      kByElements{.name = "register gather or scatter", .traits = {InstructionKind::Register, Rate::ElementGather}};
  return request.kind == abi::RegisterMoveKind::Gather || request.kind == abi::RegisterMoveKind::Scatter ? kByElements
                                                                                                         : kContiguous;
}

void Transfer::load(bool spreads, const Arrange &arrange, const Lanes *old) {
  const uint8_t *ub = checkBounds(false);
  const bool hasTwo = arrange != nullptr && request.second.storage != nullptr;
  step.writes(request.data);
  if (hasTwo) step.writes(request.second);
  const auto fill = [&](Lanes loaded, auto takePiece, auto put) {
    for (const Piece &piece : pieces_) takePiece(piece.offset, std::span(&loaded.bytes[piece.at], piece.bytes));
    if (arrange == nullptr) return put(loaded, request.data);
    put(arrange(loaded, 0), request.data);
    if (hasTwo) put(arrange(loaded, 1), request.second);
  };
  const MarkFlowOf flow([&](MarkStore &store) {
    fill(
        old != nullptr ? old->marksIn(store) : Lanes::like(request.data),
        [&](int64_t offset, std::span<uint8_t> marks) {
          if (old != nullptr) std::ranges::fill(marks, 0);
          store.load(offset, marks);
        },
        [&](const Lanes &marks, const abi::RegisterOperand &target) { marks.markOn(target, store); });
  });
  std::vector<Footprint> reads;
  reads.reserve(pieces_.size());
  // What lies past the buffer is padding. A copy into the next buffer does not race with it.
  const int64_t end = buffer_ != 0 ? call.core.block.pipe.buffers[buffer_ - 1].range.end : 0;
  for (Piece piece : pieces_) {
    if (piece.offset < end) piece.bytes = std::min(piece.bytes, end - piece.offset);
    reads.push_back(footprintOf(piece));
  }
  step.issue(operation(),
             {.action = RegisterUse::Action::Load, .flow = &flow, .spreadBytes = spreads ? pieces_.front().bytes : 0},
             request.pointer.type, reads);
  fill(
      old != nullptr ? *old : Lanes::like(request.data),
      [&](int64_t offset, std::span<uint8_t> bytes) { std::memcpy(bytes.data(), ub + offset, bytes.size()); },
      [](const Lanes &lanes, const abi::RegisterOperand &target) { lanes.copyTo(target); });
}

void Transfer::store(const std::function<Lanes(const View &view)> &pack) {
  store(pack([](const Lanes &source) { return source; })[0], [&](MarkStore &store) {
    const Lanes marks = pack([&](const Lanes &source) { return source.marksIn(store); });
    return std::vector(marks.bytes.begin(), marks.bytes.end());
  });
}

void Transfer::store(const uint8_t *bytes, const std::function<std::vector<uint8_t>(MarkStore &)> &carry) {
  uint8_t *ub = checkBounds(true);
  std::vector<Write> writes;
  writes.reserve(pieces_.size());
  for (const Piece &piece : pieces_) writes.push_back({footprintOf(piece), LaneOrigin::Constant});
  const MarkFlowOf flow([&](MarkStore &store) {
    const std::vector<uint8_t> marks = carry(store);
    for (const Piece &piece : pieces_) store.store(piece.offset, std::span(marks).subspan(piece.at, piece.bytes));
  });
  step.issue(operation(), {.action = RegisterUse::Action::Store, .flow = &flow, .shuffles = shuffles_},
             request.pointer.type, {}, writes);
  for (const Piece &piece : pieces_) std::memcpy(ub + piece.offset, bytes + piece.at, piece.bytes);
}

void move(Step &step, const abi::RegisterMove &request) {
  // In the order of RegisterMoveKind.
  constexpr std::array kMoves{loadAligned,   storeAligned,    loadMask,      storeMask,       loadBlocks,
                              storeBlocks,   gatherElements,  gatherBlocks,  scatterElements, loadAnywhere,
                              storeAnywhere, primeUnaligned,  loadUnaligned, storeUnaligned,  storeMaskUnaligned,
                              storeSqueezed, finishUnaligned, finishSqueezed};
  Transfer transfer(step, request);
  kMoves.at(static_cast<size_t>(request.kind))(transfer);
}

} // namespace aicore::reg

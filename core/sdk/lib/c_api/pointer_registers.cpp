#include "aicore/c_api/register_casts.h"
#include "aicore/c_api/register_moves.h"
#include "failures.h"

namespace aicore::pointers {
namespace {

using abi::Type;

Type unsignedOf(uint8_t bytes) { return bytes == 1 ? Type::UInt8 : bytes == 2 ? Type::UInt16 : Type::UInt32; }

/// The C API moves or combines the bits of some types that the operation's twin does not take.
bool takesAsBits(abi::RegisterOp op, Type type) {
  using enum abi::RegisterOp;
  if (op == And || op == Or) return type >= Type::Half;
  return (op == Select || op == Squeeze || op == Interleave || op == DeInterleave) &&
         (type == Type::BFloat16 || type > Type::Float);
}

/// Of the pointer.
Types typesOf(abi::RegisterMoveKind kind) {
  using enum abi::RegisterMoveKind;
  constexpr Types kUpToWords = kMovable | kFp4 | kOf<int4x2_t>;
  switch (kind) {
  case Load:
  case Store:
  case GatherBlocks: return kUpToWords | kLongs;
  case LoadMask: return kOf<uint32_t>;
  case StoreMask:
  case StoreMaskUnaligned: return kOf<uint8_t> | kUnsignedLanes;
  case StoreBlocks:
  case Gather: return kMovable;
  case Scatter: return kNumbers;
  default: return kUpToWords | kOf<int64_t>;
  }
}

/// Turns a form that only the C API has into the one of its twin that moves the same bytes.
void recast(abi::RegisterMove &move) {
  abi::UbPointer &pointer = move.pointer;
  abi::RegisterOperand &data = move.data;
  if (pointer.type != data.type) return;
  if (move.kind == abi::RegisterMoveKind::LoadBlocks && data.elementBytes == 8) {
    pointer.type = data.type = Type::UInt32;
    pointer.elementBytes = data.elementBytes = 4;
  } else if (move.kind == abi::RegisterMoveKind::Gather && move.second.elementBytes == 2 * data.elementBytes &&
             data.elementBytes <= 2 && data.type > Type::UInt8) {
    move.distribution = static_cast<uint8_t>(abi::LoadDist::DIST_UNPACK_B16);
    pointer.type = unsignedOf(pointer.elementBytes);
    data.elementBytes = move.second.elementBytes;
    data.type = unsignedOf(data.elementBytes);
  }
}

} // namespace

void compute(Site site, Types types, abi::RegisterCall call) {
  const Type type = (call.a.storage != nullptr ? call.a : call.dst).type;
  requireType(site, type, types);
  if (call.op == abi::RegisterOp::ReduceDataBlock) {
    const bool widens = call.modes.variant == static_cast<int16_t>(abi::ReduceType::SUM) && type <= Type::UInt16;
    if (call.dst.type != (!widens ? type : type == Type::Int16 ? Type::Int32 : Type::UInt32))
      fail(site, abi::Fault::WrongType, "the destination of {} is not of the type of its results",
           "Sums of 16-bit integers have 32 bits. Other results have the source's type.");
  }
  if (takesAsBits(call.op, type)) {
    for (abi::RegisterOperand *operand : {&call.dst, &call.a, &call.b, &call.secondDst})
      operand->type = unsignedOf(operand->elementBytes);
  }
  sdk::compute(site, call);
}

void castRegister(Site site, const AnyRegister &dst, const AnyRegister &src, const vector_bool &mask,
                  abi::RoundMode rounding, bool saturates, int slot) {
  const abi::RegisterModes modes{.variant = static_cast<int16_t>(rounding),
                                 .layout = static_cast<abi::RegLayout>(slot),
                                 .saturation = saturates ? abi::SatMode::SAT : abi::SatMode::NO_SAT};
  sdk::compute(site, {abi::RegisterOp::Cast, modes, dst, src, {}, &mask});
}

void moveRegister(Site site, Pointer pointer, const Offset &offset, Distribution distribution, abi::RegisterMove move) {
  requireType(site, pointer.type, typesOf(move.kind));
  if (move.kind == abi::RegisterMoveKind::StoreAnywhere)
    abi::aicore_require_range(site, "count", move.count, 1, abi::kRegisterBytes / move.data.elementBytes, "");
  const bool ofMask = move.data.storage != nullptr && move.data.planes == 0;
  move.distribution = distribution.first;
  if (distribution.widest != 0) {
    const uint8_t bytes = move.data.elementBytes;
    if (bytes < distribution.narrowest || bytes > distribution.widest)
      fail(site, abi::Fault::WrongType, "{} does not take elements of this width");
    move.distribution += std::countr_zero(bytes) - std::countr_zero(distribution.narrowest);
  }
  const uintptr_t start = abi::aicore_ub_address(pointer.address) + offset.amount * (ofMask ? 1 : pointer.elementBytes);
  move.pointer = {reinterpret_cast<const void *>(start), pointer.type, pointer.elementBytes};
  move.offset = offset.held;
  recast(move);
  abi::aicore_register_move(site, &move);
}

addr_reg LoopAddress::with(const uint32_t *strides, uint32_t count) const {
  // Outside all loops there has been no turn yet.
  if (count > kMostLoops || (depth_ != 0 && depth_ != count))
    refuse(&site_, "with more or fewer strides than its function has loops around it");
  abi::AddressAxis axes[kMostLoops];
  for (uint32_t i = 0; i < count; ++i) {
    if (indices_[i] < 0) refuse(&site_, "in a loop that does not count from 0 in ones");
    axes[i] = {static_cast<uint16_t>(indices_[i]), strides[count - 1 - i]};
  }
  addr_reg result;
  abi::aicore_register_address(&site_, axes, count, elementBytes_, &result);
  return result;
}

void registerBarrier(Site site, int kind) {
  using enum abi::MemType;
  // MEM_TYPE has four kinds for each pair of units, in this order.
  constexpr abi::MemType kVector[]{VEC_ALL, VEC_STORE, VEC_LOAD}, kScalar[]{SCALAR_ALL, SCALAR_STORE, SCALAR_LOAD};
  constexpr int kFrom[]{0, 1, 2, 1}, kTo[]{0, 2, 1, 1};
  // The model keeps scalar accesses in order anyway.
  if (kind >= SS_ALL) return abi::aicore_hint(site, 0);
  abi::aicore_register_barrier(site, (kind >= SV_ALL ? kScalar : kVector)[kFrom[kind % 4]],
                               (kind / 4 == VS_ALL / 4 ? kScalar : kVector)[kTo[kind % 4]]);
}

} // namespace aicore::pointers

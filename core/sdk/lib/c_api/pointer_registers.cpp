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
  if (move.kind == abi::RegisterMoveKind::Gather && move.second.elementBytes == 2 * data.elementBytes &&
      data.elementBytes <= 2 && data.type > Type::UInt8) {
    move.distribution = static_cast<uint8_t>(abi::LoadDist::DIST_UNPACK_B16);
    pointer.type = unsignedOf(pointer.elementBytes);
    data.elementBytes = move.second.elementBytes;
    data.type = unsignedOf(data.elementBytes);
  }
}

void checkParameters(Site site, const abi::RegisterMove &move) {
  using enum abi::RegisterMoveKind;
  if (move.kind == StoreAnywhere)
    abi::aicore_require_range(site, "count", move.count, 1, abi::kRegisterBytes / move.data.elementBytes, "");
  if (move.kind == LoadBlocks || move.kind == StoreBlocks) {
    abi::aicore_require_range(site, "block_stride", move.count, 0, UINT16_MAX, "");
    abi::aicore_require_range(site, "repeat_stride", move.repeatStride, 0, UINT16_MAX, "");
  }
  if (move.kind == Store && move.second.storage != nullptr) requireType(site, move.second.type, {move.data.type});
}

void pairLoads(Site site, const abi::RegisterMove &move) {
  bool &isAddressed = static_cast<LoadRun *>(move.unaligned)->isAddressed;
  if (move.kind == abi::RegisterMoveKind::PrimeUnaligned) isAddressed = move.offset != nullptr;
  if (isAddressed == (move.offset != nullptr)) return;
  warn(site, abi::Fault::ParameterRange, "this form of {} does not pair with the last call on its unaligned register",
       "Give an addr_reg to both the load and asc_loadunalign_pre, or to neither.");
}

} // namespace

void compute(Site site, abi::RegisterCall call) {
  call.isOfCApi = true;
  sdk::compute(site, call);
}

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
  compute(site, call);
}

void castRegister(Site site, const AnyRegister &dst, const AnyRegister &src, const vector_bool &mask,
                  abi::RoundMode rounding, bool saturates, int slot) {
  const abi::RegisterModes modes{.variant = static_cast<int16_t>(rounding),
                                 .layout = static_cast<abi::RegLayout>(slot),
                                 .saturation = saturates ? abi::SatMode::SAT : abi::SatMode::NO_SAT};
  compute(site, {abi::RegisterOp::Cast, modes, dst, src, {}, &mask});
}

void moveRegister(Site site, Pointer pointer, const Offset &offset, Distribution distribution, abi::RegisterMove move) {
  requireType(site, pointer.type, typesOf(move.kind));
  checkParameters(site, move);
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
  move.isOfCApi = true;
  recast(move);
  abi::aicore_register_move(site, &move);
  if (move.kind == abi::RegisterMoveKind::PrimeUnaligned || move.kind == abi::RegisterMoveKind::LoadUnaligned)
    pairLoads(site, move);
  if (distribution.startsAtBlock && offset.held != nullptr && start % AscendC::ONE_BLK_SIZE != 0) {
    warn(site, abi::Fault::Misaligned, "the pointer of {} is not at a multiple of 32 bytes",
         "The page of this older name asks for that with an addr_reg. The page of the name that replaced it does not.");
  }
}

void warnIfOmitted(Site site, abi::Type type, Types omitted) {
  if ((omitted >> static_cast<int>(type) & 1) == 0) return;
  warn(site, abi::Fault::WrongType, "the manual has no prototype of this form of {} for this type",
       "Cast the pointer and the register to an unsigned type of the same width.");
}

void endStores(Site site, Pointer pointer, const Offset &offset, StoreRun &run, Ending ending) {
  using enum abi::RegisterMoveKind;
  const int32_t end = run.next;
  const bool updates = ending == kEndsUpdating;
  moveRegister(site, pointer, updates ? Offset() : offset, {},
               {.kind = ending == kEndsPlain ? FinishSqueezed : FinishUnaligned,
                .pointer = {},
                .count = updates ? offset.amount : 0,
                .unaligned = &run});
  // The form with an address register lacks this type too, but the store that it pairs with has it.
  if (ending == kEndsPlain) warnIfOmitted(site, pointer.type, kHiFloat8);
  // Where these faults would lose bytes, the move has already failed.
  if (run.endings == 0) {
    warn(site, abi::Fault::ParameterRange, "{} has no store before it on its unaligned register",
         "Pass the register that the stores used.");
  } else if ((run.endings & ending) == 0) {
    warn(site, abi::Fault::ParameterRange, "this form of {} does not pair with the last call on its unaligned register",
         "End asc_storeunalign_postupdate with asc_storeunalign_post_postupdate if it has a count. Otherwise use "
         "asc_storeunalign_post, with the store's kind of offset.");
  } else if (run.next != end) {
    warn(site, abi::Fault::ParameterRange, "{} does not point to where the stores ended",
         "That does no harm only while the stores end at a multiple of 32 bytes.");
  }
  run.endings = 0;
}

const LoopAddress &LoopAddress::inIrregularLoop() const {
  warn(&site_, abi::Fault::ParameterRange, "{} is not in an innermost loop that is free of if and else",
       "Assign the address register in the body of the innermost loop that uses it.");
  return *this;
}

addr_reg LoopAddress::with(const uint32_t *strides, uint32_t count) const {
  abi::aicore_require_range(&site_, "the number of loops", depth_, 0, kMostLoops, "");
  if (depth_ == 0 && strides[0] != 0) {
    warn(&site_, abi::Fault::ParameterRange, "{} is in no loop of its function, so its offset is 0",
         "Assign the address register in the body of the innermost loop that uses it.");
  }
  // A stride of 0 needs no loop.
  while (count > std::max(depth_, 1U) && strides[count - 1] == 0) --count;
  if (depth_ != 0 && depth_ < count) refuse(&site_, "with more strides than its function has loops around it");
  const int32_t *strided = indices_ + (depth_ != 0 ? depth_ - count : 0);
  abi::AddressAxis axes[kMostLoops];
  for (uint32_t i = 0; i < count; ++i) {
    if (strided[i] < 0) refuse(&site_, "in a loop that does not count from 0 in ones");
    axes[i] = {static_cast<uint16_t>(strided[i]), strides[count - 1 - i]};
  }
  addr_reg result;
  result.isOfCApi = true;
  abi::aicore_register_address(&site_, axes, count, elementBytes_, &result);
  return result;
}

void registerBarrier(Site site, int kind) {
  using enum abi::MemType;
  // MEM_TYPE has four kinds for each pair of units, in this order.
  constexpr abi::MemType kVector[]{VEC_ALL, VEC_STORE, VEC_LOAD}, kScalar[]{SCALAR_ALL, SCALAR_STORE, SCALAR_LOAD};
  constexpr int kFrom[]{0, 1, 2, 1}, kTo[]{0, 2, 1, 1};
  abi::aicore_require_range(site, "mem_type", kind, VV_ALL, ST_ST, "");
  abi::aicore_register_barrier(site, (kind >= SV_ALL ? kScalar : kVector)[kFrom[kind % 4]],
                               (kind / 4 % 2 != 0 ? kScalar : kVector)[kTo[kind % 4]]);
}

} // namespace aicore::pointers

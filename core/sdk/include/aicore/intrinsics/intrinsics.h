// The compiler's own functions, which older kernels call in place of the basic API. The dialect rewriter brings those
// that a program uses into the global namespace, so each is listed in names.h.
#pragma once

#include "aicore/intrinsics/debug.h"
#include "aicore/intrinsics/moves.h"
#include "aicore/intrinsics/vector.h"

namespace aicore::pointers {

/// The two halves of atomic mode, which the intrinsics set apart.
void setAtomicOperation(Site site, abi::AtomicChange operation);
void setAtomicType(Site site, abi::Type type);

void storeSyncBase(Site site, uint64_t address);

} // namespace aicore::pointers

#define AICORE_ASK_CORE(name, query)                                                                                   \
  inline int64_t name(AICORE_AT) { return aicore::abi::aicore_core_query(at(#name), aicore::abi::CoreQuery::query); }

namespace aicore::intrinsics {

AICORE_ASK_CORE(get_block_idx, LogicalBlockIndex)
AICORE_ASK_CORE(get_block_num, BlockCount)
AICORE_ASK_CORE(get_subblockid, SubBlockIndex)
AICORE_ASK_CORE(get_subblockdim, TaskRatio)

inline int64_t get_sys_cnt(AICORE_AT) { return abi::aicore_system_query(at("get_sys_cnt"), abi::SystemQuery::Cycle); }
constexpr uint64_t get_imm(uint64_t address) { return address; }
constexpr uint64_t sbitset0(uint64_t bits, int64_t index) { return bits & ~(uint64_t{1} << (index & 63)); }
constexpr uint64_t sbitset1(uint64_t bits, int64_t index) { return bits | uint64_t{1} << (index & 63); }
inline void set_ffts_base_addr(uint64_t address, AICORE_AT) {
  pointers::storeSyncBase(at("set_ffts_base_addr"), address);
}

#define AICORE_ATOMIC(suffix, Half, value)                                                                             \
  inline void set_atomic_##suffix(AICORE_AT) { pointers::setAtomic##Half(at("set_atomic_" #suffix), abi::value); }
AICORE_ATOMIC(none, Operation, AtomicChange::Off)
AICORE_ATOMIC(add, Operation, AtomicChange::Add)
AICORE_ATOMIC(max, Operation, AtomicChange::Max)
AICORE_ATOMIC(min, Operation, AtomicChange::Min)
AICORE_ATOMIC(f32, Type, Type::Float)
AICORE_ATOMIC(f16, Type, Type::Half)
AICORE_ATOMIC(bf16, Type, Type::BFloat16)
AICORE_ATOMIC(s8, Type, Type::Int8)
AICORE_ATOMIC(s16, Type, Type::Int16)
AICORE_ATOMIC(s32, Type, Type::Int32)
#undef AICORE_ATOMIC

} // namespace aicore::intrinsics

// The C API's synchronisation, system variables and atomic modes.
#pragma once

#include "aicore/c_api/types.h"

// A thousand inline bodies would add a second to each edit, so the large families are only declared here, and
// lib/c_api/c_api_bodies.cpp compiles them.
#undef AICORE_LINKAGE
#define AICORE_LINKAGE
#ifndef AICORE_C_API_BODIES
#undef AICORE_BODY
#define AICORE_BODY(...) ;
#endif

enum ascMutexExecuteMode : uint8_t { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

namespace aicore::pointers {

/// For a function that needs nothing of the model, but that not every chip has.
inline void requireOffered(Site site) {
  if (sdk::isInThread(abi::ThreadKind::None)) abi::aicore_hint(site, 0);
}

/// An argument that the device's compiler takes only as a constant.
template <typename T> struct MustBeConstant {
  T value;
  consteval MustBeConstant(T constant) : value(constant) {}
};

void setStoreAtomic(Site site, int64_t code, int64_t operation);
void setNewerStoreAtomic(Site site, int64_t code, int64_t operation);
uint64_t readControl(Site site);
void setControl(Site site, uint64_t wanted);
void awaitMemory(Site site, mem_dsb_t memory);
/// Hands the loops of CoreRegisters to the copy unit.
void applyLoops(Site site, abi::LoopDirection direction);
/// The scalar unit waits for the pipe, and so does all that it issues afterwards.
void awaitPipe(Site site, abi::Pipe pipe, int64_t id);
void lock(Site site, abi::Pipe pipe, int64_t id, ascMutexExecuteMode mode);
void unlock(Site site, abi::Pipe pipe, int64_t id, ascMutexExecuteMode mode);
void resetRegisters(Site site);
void setSyncBase(Site site, uint64_t address);
int64_t syncBaseOf(Site site);
/// `mode` is that of CrossCoreSetFlag.
void arrive(Site site, int64_t mode, abi::Pipe pipe, int64_t flag);
bool beginWait(Site site, int64_t mode, abi::Pipe pipe, int64_t flag);

} // namespace aicore::pointers

#define AICORE_ABI_CALL(entry, name, ...) aicore::abi::aicore_##entry(at(#name) __VA_OPT__(, ) __VA_ARGS__)
#define AICORE_REGISTERS(name) aicore::pointers::registersOf(at(#name))

#define AICORE_LIST(...) __VA_ARGS__
/// Defines `name` and `name_sync`. The body calls the function's site `site`.
#define AICORE_AND_SYNC(name, parameters, ...)                                                                         \
  AICORE_LINKAGE void name(AICORE_LIST parameters, AICORE_AT) AICORE_BODY(const auto site = at(#name); __VA_ARGS__;)   \
      AICORE_LINKAGE void name##_sync(AICORE_LIST parameters, AICORE_AT)                                               \
          AICORE_BODY(const auto site = at(#name "_sync"); __VA_ARGS__;                                                \
                      aicore::abi::aicore_barrier(site, aicore::abi::Pipe::All);)

#define AICORE_MOVE_BETWEEN(to, from, ...)                                                                             \
  aicore::pointers::MoveRequest(site, dst, aicore::pointers::Memory::to, src,                                          \
                                aicore::pointers::Memory::from __VA_OPT__(, ) __VA_ARGS__)

inline void asc_init(AICORE_AT) { aicore::pointers::resetRegisters(at("asc_init")); }

inline void asc_sync(AICORE_AT) { AICORE_ABI_CALL(barrier, asc_sync, aicore::abi::Pipe::All); }
inline void asc_sync_vec(AICORE_AT) { AICORE_ABI_CALL(barrier, asc_sync_vec, aicore::abi::Pipe::All); }
inline void asc_sync_pipe(pipe_t pipe, AICORE_AT) { AICORE_ABI_CALL(barrier, asc_sync_pipe, aicore::abi::Pipe{pipe}); }
inline void asc_sync_mte2(int64_t id, AICORE_AT) {
  aicore::pointers::awaitPipe(at("asc_sync_mte2"), aicore::abi::Pipe::MTE2, id);
}
inline void asc_sync_mte3(int64_t id, AICORE_AT) {
  aicore::pointers::awaitPipe(at("asc_sync_mte3"), aicore::abi::Pipe::MTE3, id);
}
#define AICORE_EVENT(name, action)                                                                                     \
  inline void name(aicore::pointers::MustBeConstant<pipe_t> from, aicore::pointers::MustBeConstant<pipe_t> to,         \
                   int64_t id, AICORE_AT) {                                                                            \
    AICORE_ABI_CALL(event, name, aicore::abi::EventAction::action, aicore::sdk::pipesOf(from.value, to.value), id);    \
  }
AICORE_EVENT(asc_sync_notify, Set)
AICORE_EVENT(asc_sync_wait, Wait)
#undef AICORE_EVENT
inline void asc_sync_data_barrier(aicore::pointers::MustBeConstant<mem_dsb_t> memory, AICORE_AT) {
  aicore::pointers::awaitMemory(at("asc_sync_data_barrier"), memory.value);
}

#define AICORE_MEETING(scope, mode)                                                                                    \
  inline void asc_sync_##scope##_arrive(pipe_t pipe, int64_t flag, AICORE_AT) {                                        \
    aicore::pointers::arrive(at("asc_sync_" #scope "_arrive"), mode, aicore::abi::Pipe{pipe}, flag);                   \
  }                                                                                                                    \
  inline void asc_sync_##scope##_wait(pipe_t pipe, int64_t flag, AICORE_AT) {                                          \
    const auto site = at("asc_sync_" #scope "_wait");                                                                  \
    aicore::sdk::waitIf(aicore::pointers::beginWait(site, mode, aicore::abi::Pipe{pipe}, flag), site);                 \
  }
AICORE_MEETING(inter, 0)
AICORE_MEETING(subblock, 1)
AICORE_MEETING(block, 2)
AICORE_MEETING(intra, 4)
#undef AICORE_MEETING

inline void asc_lock(pipe_t pipe, int64_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK, AICORE_AT) {
  aicore::pointers::lock(at("asc_lock"), aicore::abi::Pipe{pipe}, id, mode);
}
inline void asc_unlock(pipe_t pipe, int64_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK, AICORE_AT) {
  aicore::pointers::unlock(at("asc_unlock"), aicore::abi::Pipe{pipe}, id, mode);
}

AICORE_ASK_CORE(asc_get_block_idx, LogicalBlockIndex)
AICORE_ASK_CORE(asc_get_block_num, BlockCount)
AICORE_ASK_CORE(asc_get_sub_block_id, SubBlockIndex)
AICORE_ASK_CORE(asc_get_sub_block_num, TaskRatio)
inline int64_t asc_get_core_id(AICORE_AT) { return AICORE_ABI_CALL(core_index, asc_get_core_id); }
constexpr int64_t asc_get_vf_len(AICORE_AT) {
  if (!std::is_constant_evaluated() && !aicore::abi::aicore_chip_has(aicore::abi::Feature::VectorFunctions))
    AICORE_ABI_CALL(wrong_chip, asc_get_vf_len);
  return aicore::abi::kRegisterBytes;
}
/// A cast to a `__ubuf__` pointer makes it a real one.
constexpr uint64_t asc_get_phy_buf_addr(uint64_t offset, AICORE_AT) {
  if (!std::is_constant_evaluated() && aicore::sdk::isInThread(aicore::abi::ThreadKind::None))
    AICORE_ABI_CALL(use_offset, asc_get_phy_buf_addr, static_cast<int64_t>(offset));
  return offset;
}

// The manual gives these no value, and the model's addresses have no base.
#define AICORE_ASSUMED_ZERO(name)                                                                                      \
  inline int64_t name(AICORE_AT) {                                                                                     \
    aicore::pointers::requireOffered(at(#name));                                                                       \
    return 0;                                                                                                          \
  }
AICORE_ASSUMED_ZERO(asc_get_sys_virtual_base)
AICORE_ASSUMED_ZERO(asc_get_phy_stack_base)
AICORE_ASSUMED_ZERO(asc_get_smmu_tag_version)
#undef AICORE_ASSUMED_ZERO

inline int64_t asc_get_system_cycle(AICORE_AT) {
  return AICORE_ABI_CALL(system_query, asc_get_system_cycle, aicore::abi::SystemQuery::Cycle);
}
inline int64_t asc_get_program_counter(AICORE_AT) {
  return AICORE_ABI_CALL(system_query, asc_get_program_counter, aicore::abi::SystemQuery::ProgramCounter);
}
inline void asc_get_arch_ver(uint32_t &version, AICORE_AT) {
  version = AICORE_ABI_CALL(system_query, asc_get_arch_ver, aicore::abi::SystemQuery::Architecture);
}

inline int64_t asc_get_ctrl(AICORE_AT) {
  return static_cast<int64_t>(aicore::pointers::readControl(at("asc_get_ctrl")));
}
inline void asc_set_ctrl(uint64_t config, AICORE_AT) { aicore::pointers::setControl(at("asc_set_ctrl"), config); }

inline void asc_set_ffts_base_addr(uint64_t address, AICORE_AT) {
  aicore::pointers::setSyncBase(at("asc_set_ffts_base_addr"), address);
}
inline int64_t asc_get_ffts_base_addr(AICORE_AT) { return aicore::pointers::syncBaseOf(at("asc_get_ffts_base_addr")); }

#define AICORE_ATOMIC_MODE(name, operation, type)                                                                      \
  inline void name(AICORE_AT) {                                                                                        \
    AICORE_ABI_CALL(atomic_mode, name, aicore::abi::AtomicChange::operation, aicore::abi::Type::type);                 \
  }
#define AICORE_ATOMIC_MODES(name, operation)                                                                           \
  AICORE_ATOMIC_MODE(name##_int8, operation, Int8)                                                                     \
  AICORE_ATOMIC_MODE(name##_int16, operation, Int16)                                                                   \
  AICORE_ATOMIC_MODE(name##_int, operation, Int32)                                                                     \
  AICORE_ATOMIC_MODE(name##_bfloat, operation, BFloat16)                                                               \
  AICORE_ATOMIC_MODE(name##_float16, operation, Half)                                                                  \
  AICORE_ATOMIC_MODE(name##_float, operation, Float)
AICORE_ATOMIC_MODES(asc_set_atomic_add, Add)
AICORE_ATOMIC_MODES(asc_set_atomic_max, Max)
AICORE_ATOMIC_MODES(asc_set_atomic_min, Min)
AICORE_ATOMIC_MODE(asc_set_atomic_none, Off, Other)
#undef AICORE_ATOMIC_MODES
#undef AICORE_ATOMIC_MODE

/// The fields that the manual's union overlays on `config`.
#define AICORE_BIT_FIELDS(Name, initial, ...)                                                                          \
  union Name {                                                                                                         \
    uint64_t config = initial;                                                                                         \
    __extension__ struct {                                                                                             \
      __VA_ARGS__;                                                                                                     \
    };                                                                                                                 \
  };

inline constexpr uint64_t ASC_STORE_ATOMIC_DEFAULT_VALUE = 0;
AICORE_BIT_FIELDS(asc_store_atomic_config, ASC_STORE_ATOMIC_DEFAULT_VALUE, uint64_t atomic_type : 3, atomic_op : 2,
                  reserved1 : 59)

inline void asc_set_store_atomic_config_v1(int64_t type, int64_t operation, AICORE_AT) {
  aicore::pointers::setStoreAtomic(at("asc_set_store_atomic_config_v1"), type, operation);
}
inline void asc_set_store_atomic_config_v2(int64_t type, int64_t operation, AICORE_AT) {
  aicore::pointers::setNewerStoreAtomic(at("asc_set_store_atomic_config_v2"), type, operation);
}
inline void asc_get_store_atomic_config(asc_store_atomic_config &config, AICORE_AT) {
  config.config = AICORE_ABI_CALL(control, asc_get_store_atomic_config, aicore::abi::ControlAccess::Read, 6, 10, 0);
}

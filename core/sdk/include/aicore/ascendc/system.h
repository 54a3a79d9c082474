// Which core this is, and the small helpers that kernels take for granted.
#pragma once

#include "aicore/ascendc/language.h"
#include "aicore/library/abi.h"
#include "aicore/resource_abi.h"

namespace aicore::sdk {

/// For a call that is computed here, or for one form of a call, which some chip lacks.
constexpr void useName(const char *api, Caller at) {
  if (!std::is_constant_evaluated()) abi::aicore_use_name(at(api));
}

/// A built-in variable. It is an object rather than a macro, so that a user's variable may shadow it.
struct CoreVariable {
  const char *name;
  abi::CoreQuery query;
  operator int64_t() const { return abi::aicore_core_query(Caller()(name), query); }
};

inline bool hasUnit(abi::CoreQuery unit, Caller at = {}) {
  return abi::aicore_core_query(at("ASCEND_IS_*"), unit) != 0;
}

inline bool hasOnly(abi::CoreQuery unit, const char *macro, Caller at = {}) {
  if (!hasUnit(unit, at)) return false;
  if (!hasUnit(unit == abi::CoreQuery::IsCube ? abi::CoreQuery::IsVector : abi::CoreQuery::IsCube, at)) return true;
  abi::failWith(at(macro), abi::Fault::WrongChip, "{} is false on the {}, whose cores are of neither kind",
                {macro, abi::aicore_chip_name()}, "ASCEND_IS_NOT_AIC and ASCEND_IS_NOT_AIV are both true there.",
                abi::Outcome::Note);
  return false;
}

} // namespace aicore::sdk

inline constexpr aicore::sdk::CoreVariable block_idx{"block_idx", aicore::abi::CoreQuery::LogicalBlockIndex};
inline constexpr aicore::sdk::CoreVariable block_num{"block_num", aicore::abi::CoreQuery::BlockCount};

/// The model keeps SSBuffer in GM.
#define __ssbuf__ __gm__

// In parentheses, because people write `if ASCEND_IS_AIV {`.
#define ASCEND_IS_AIC (::aicore::sdk::hasOnly(::aicore::abi::CoreQuery::IsCube, "ASCEND_IS_AIC"))
#define ASCEND_IS_AIV (::aicore::sdk::hasOnly(::aicore::abi::CoreQuery::IsVector, "ASCEND_IS_AIV"))
#define ASCEND_IS_NOT_AIC (::aicore::sdk::hasUnit(::aicore::abi::CoreQuery::IsVector))
#define ASCEND_IS_NOT_AIV (::aicore::sdk::hasUnit(::aicore::abi::CoreQuery::IsCube))
#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV

namespace AscendC {

namespace abi = aicore::abi;
namespace sdk = aicore::sdk;

#define AICORE_CORE_QUERY(name, query)                                                                                 \
  inline int64_t name(sdk::Caller at = {}) { return abi::aicore_core_query(at(#name), abi::CoreQuery::query); }
AICORE_CORE_QUERY(GetBlockIdx, BlockIndex)
AICORE_CORE_QUERY(GetBlockNum, BlockCount)
AICORE_CORE_QUERY(GetSubBlockIdx, SubBlockIndex)
AICORE_CORE_QUERY(GetSubBlockNum, TaskRatio)
AICORE_CORE_QUERY(GetTaskRatio, TaskRatio)
AICORE_CORE_QUERY(GetTaskRation, TaskRatio)
#undef AICORE_CORE_QUERY

inline constexpr int32_t ONE_BLK_SIZE = 32;
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;

/// It has no page of its own. That of Mmad shows SetOverflow, for every chip.
struct AscendCUtils {
  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * 8; }
  static void SetOverflow(uint64_t overflows, sdk::Caller at = {}) {
    abi::aicore_control(at("SetOverflow"), abi::ControlAccess::WriteOverflow, 48, 48, static_cast<int64_t>(overflows));
  }
};

constexpr int16_t GetDataBlockSizeInBytes(sdk::Caller at = {}) {
  sdk::useName("GetDataBlockSizeInBytes", at);
  return ONE_BLK_SIZE;
}
constexpr uint32_t GetUBSizeInBytes(sdk::Caller at = {}) {
  sdk::useName("GetUBSizeInBytes", at);
  return 248 * 1024;
}

#define AICORE_SYSTEM_QUERY(Result, name, query)                                                                       \
  inline Result name(sdk::Caller at = {}) {                                                                            \
    return static_cast<Result>(abi::aicore_system_query(at(#name), abi::SystemQuery::query));                          \
  }
AICORE_SYSTEM_QUERY(int64_t, GetSystemCycle, Cycle)
AICORE_SYSTEM_QUERY(int64_t, GetProgramCounter, ProgramCounter)
AICORE_SYSTEM_QUERY(uint32_t, GetRuntimeUBSize, UbBytes)
#undef AICORE_SYSTEM_QUERY

/// The dialect rewriter calls this one in a source that has SIMT threads.
inline uint32_t aicoreUbSizeBesideThreads(sdk::Caller at = {}) {
  return static_cast<uint32_t>(
      abi::aicore_system_query(at("GetRuntimeUBSize"), abi::SystemQuery::UbBytesBesideThreads));
}

inline __ssbuf__ void *GetSsbufBaseAddr(sdk::Caller at = {}) {
  return (__ssbuf__ void *)abi::aicore_system_query(at("GetSsbufBaseAddr"), abi::SystemQuery::SsBuffer);
}

inline void GetArchVersion(uint32_t &coreVersion, sdk::Caller at = {}) {
  coreVersion = static_cast<uint32_t>(abi::aicore_system_query(at("GetArchVersion"), abi::SystemQuery::Architecture));
}

template <int count = 1> void Nop(sdk::Caller at = {}) { abi::aicore_hint(at("Nop"), count); }

inline constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
inline constexpr struct RunningCoreType {
  operator int32_t() const { return !ASCEND_IS_NOT_AIV ? AIV : !ASCEND_IS_NOT_AIC ? AIC : MIX; }
} g_coreType;

enum class EngineType : uint8_t { AIC = 1, AIV };

template <EngineType engine, auto function, typename... Arguments>
AICORE_MARK("starts Async")
void Async(Arguments... arguments) {
  sdk::useName("Async", {});
  if (engine == EngineType::AIC ? ASCEND_IS_AIC : ASCEND_IS_AIV) function(arguments...);
}

inline void SetSysWorkspace(GM_ADDR workspace, sdk::Caller at = {}) {
  abi::aicore_system_workspace(at("SetSysWorkspace"), sdk::unplaced(workspace));
}
inline GM_ADDR GetSysWorkSpacePtr(sdk::Caller at = {}) {
  return (GM_ADDR)abi::aicore_system_workspace(at("GetSysWorkSpacePtr"), nullptr);
}
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace, sdk::Caller at = {}) {
  return (GM_ADDR)abi::aicore_user_workspace(at("GetUserWorkspace"), sdk::unplaced(workspace));
}

} // namespace AscendC

namespace aicore::sdk {
/// The rewriter calls it with the kernel's own workspace parameter.
template <typename T> void offerWorkspace(T parameter, Caller at = {}) {
  if constexpr (std::is_pointer_v<T>) abi::aicore_system_workspace(at("the workspace"), (uint8_t *)parameter);
}
} // namespace aicore::sdk

/// For a program that names g_coreType, which is then compiled for each kind of core.
#define AICORE_CONSTANT_CORE_TYPE(kind)                                                                                \
  namespace AscendC {                                                                                                  \
  constexpr int32_t aicoreCoreType = kind;                                                                             \
  }                                                                                                                    \
  using AscendC::aicoreCoreType;

using AscendC::g_coreType;
using AscendC::GetSysWorkSpacePtr;

// Which core this is, and the small helpers that kernels take for granted.
#pragma once

#include "aicore/ascendc/language.h"

namespace aicore::sdk {

/// A built-in variable. It is an object rather than a macro, so that a user's variable may shadow it.
struct CoreVariable {
  const char *name;
  abi::CoreQuery query;
  operator int64_t() const { return abi::aicore_core_query(Caller()(name), query); }
};

} // namespace aicore::sdk

inline constexpr aicore::sdk::CoreVariable block_idx{"block_idx", aicore::abi::CoreQuery::LogicalBlockIndex};
inline constexpr aicore::sdk::CoreVariable block_num{"block_num", aicore::abi::CoreQuery::BlockCount};

// In parentheses, because people write `if ASCEND_IS_AIV {`.
#define AICORE_CORE_IS(kind)                                                                                           \
  (::aicore::abi::aicore_core_query(::aicore::sdk::Caller()("ASCEND_IS_*"), ::aicore::abi::CoreQuery::kind) != 0)
#define ASCEND_IS_AIC AICORE_CORE_IS(IsCube)
#define ASCEND_IS_AIV AICORE_CORE_IS(IsVector)
#define ASCEND_IS_NOT_AIC (!ASCEND_IS_AIC)
#define ASCEND_IS_NOT_AIV (!ASCEND_IS_AIV)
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

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

template <typename A, typename B> using IsSameType = std::is_same<A, B>;

} // namespace AscendC

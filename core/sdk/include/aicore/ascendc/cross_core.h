// Synchronising cores, and kernels.
#pragma once

#include "aicore/ascendc/sync.h"
#include "aicore/ascendc/tensor.h"

namespace aicore::sdk {

inline void waitIf(bool hasBegun, const abi::Site *site) {
  while (hasBegun && abi::aicore_must_wait(site)) abi::aicore_yield();
}

inline void orderBlocks(const abi::Site *site, const abi::Tensor &gm, const abi::Tensor &ub, abi::BlockOrder action) {
  const abi::SyncWorkspaces workspaces{&gm, &ub};
  waitIf(abi::aicore_block_order(site, &workspaces, action), site);
}

inline void useBlockFlag(const abi::Site *site, const abi::SyncWorkspaces &workspaces, bool isSet, bool vectorCoresOnly,
                         int64_t block, int64_t event) {
  waitIf(abi::aicore_block_flag(site, &workspaces, isSet, vectorCoresOnly, block, event), site);
}

} // namespace aicore::sdk

namespace AscendC {

struct SyncAllConfig {
  pipe_t triggerPipe, waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG{PIPE_ALL, PIPE_ALL};

template <bool isAIVOnly = true> void SyncAll(sdk::Caller at = {}) {
  const auto site = at("SyncAll");
  sdk::waitIf(abi::aicore_sync_all(site, isAIVOnly), site);
}

template <bool isAIVOnly, SyncAllConfig config> void SyncAll(sdk::Caller at = {}) {
  const auto site = at("SyncAll");
  sdk::waitIf(abi::aicore_sync_pipes(site, sdk::pipesOf(config.triggerPipe, config.waitPipe), isAIVOnly), site);
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace, int64_t usedCores = 0,
             sdk::Caller at = {}) {
  const abi::SyncWorkspaces workspaces{&gmWorkspace.view, &ubWorkspace.view};
  sdk::waitIf(abi::aicore_software_barrier(at("SyncAll"), &workspaces, isAIVOnly, usedCores), at("SyncAll"));
}

template <uint8_t modeId, pipe_t pipe> void CrossCoreSetFlag(uint16_t flagId, sdk::Caller at = {}) {
  abi::aicore_cross_core_set(at("CrossCoreSetFlag"), {modeId, static_cast<abi::Pipe>(pipe), flagId});
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S> void CrossCoreWaitFlag(uint16_t flagId, sdk::Caller at = {}) {
  const auto site = at("CrossCoreWaitFlag");
  sdk::waitIf(abi::aicore_cross_core_wait(site, {modeId, static_cast<abi::Pipe>(pipe), flagId}), site);
}

#define AICORE_BLOCK_FLAG(name, isSet)                                                                                 \
  template <bool isAIVOnly = true>                                                                                     \
  void name(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace, int64_t block,          \
            int64_t eventID, sdk::Caller at = {}) {                                                                    \
    sdk::useBlockFlag(at(#name), {&gmWorkspace.view, &ubWorkspace.view}, isSet, isAIVOnly, block, eventID);            \
  }
AICORE_BLOCK_FLAG(IBSet, true)
AICORE_BLOCK_FLAG(IBWait, false)
#undef AICORE_BLOCK_FLAG

#define AICORE_BLOCK_ORDER(name, action)                                                                               \
  inline void name(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace,                  \
                   sdk::Caller at = {}) {                                                                              \
    sdk::orderBlocks(at(#name), gmWorkspace.view, ubWorkspace.view, abi::BlockOrder::action);                          \
  }
AICORE_BLOCK_ORDER(InitDetermineComputeWorkspace, Initialise)
AICORE_BLOCK_ORDER(WaitPreBlock, WaitForPrevious)
AICORE_BLOCK_ORDER(NotifyNextBlock, NotifyNext)
#undef AICORE_BLOCK_ORDER

// These act only among the kernels that a graph compiler fuses into one, and a launch here is never that.
template <pipe_t vectorPipe = PIPE_MTE3, pipe_t cubePipe = PIPE_FIX, bool force = false>
void SetNextTaskStart(sdk::Caller at = {}) {
  static_assert(vectorPipe <= PIPE_V || vectorPipe == PIPE_MTE2 || vectorPipe == PIPE_MTE3,
                "AIV_PIPE must be PIPE_S, PIPE_V, PIPE_MTE2 or PIPE_MTE3");
  static_assert(cubePipe >= PIPE_M && cubePipe <= PIPE_FIX,
                "AIC_PIPE must be PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3 or PIPE_FIX");
  abi::aicore_exchange_mark(at("SetNextTaskStart"), abi::Mark::NextTask, 0, 1);
}
template <bool force = false> void WaitPreTaskEnd(sdk::Caller at = {}) {
  abi::aicore_exchange_mark(at("WaitPreTaskEnd"), abi::Mark::PreviousTask, 0, 1);
}

} // namespace AscendC

/// The compiler's own form. `config` has the mode in bits 4 and 5, and the flag in bits 8 to 11.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t config, aicore::sdk::Caller at = {}) {
  aicore::abi::aicore_cross_core_set(at("ffts_cross_core_sync"),
                                     {static_cast<int64_t>(config >> 4 & 3), static_cast<aicore::abi::Pipe>(pipe),
                                      static_cast<int64_t>(config >> 8 & 15)});
}

inline void wait_flag_dev(int64_t flag, aicore::sdk::Caller at = {}) {
  const auto site = at("wait_flag_dev");
  aicore::sdk::waitIf(aicore::abi::aicore_cross_core_wait(site, {0, aicore::abi::Pipe::S, flag}), site);
}

/// The dialect rewriter puts this into a `__vector__` or `__cube__` kernel, if the program synchronises cores.
#define AICORE_UNMIXED_KERNEL                                                                                          \
  if (::aicore::sdk::isInThread(::aicore::abi::ThreadKind::None))                                                      \
    ::aicore::abi::aicore_kernel_is_unmixed(::aicore::sdk::Caller()(__func__));

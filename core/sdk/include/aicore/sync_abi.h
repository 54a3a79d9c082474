// The C ABI for synchronising cores, for mutexes, and for the scalar unit's ways around its data cache.
#pragma once

#include "aicore/simt/abi.h"

namespace aicore::abi {

enum class BlockOrder : uint8_t { Initialise, WaitForPrevious, NotifyNext };
/// The C API may lock the ids that the basic API leaves to the system.
enum class MutexAction : uint8_t { Lock, Unlock, Allocate, Release, LockAnyId };
enum class CacheAction : uint8_t { FlushLine, FlushAll, FlushUb, Preload, PreloadCode, DataBarrier };
/// What a core leaves open until a later call closes it. The last two are made once by every core, and stay.
enum class Mark : uint8_t { Trace, Profile, EventId, MutexId, BlockOrder, NextTask, PreviousTask };

struct CrossCoreFlag {
  int64_t mode;
  Pipe pipe;
  int64_t id;
  /// Its pages allow more than those of CrossCoreSetFlag: PIPE_S in every mode, and in mode 4 every id and one
  /// vector core.
  bool isOfCApi = false;
};

/// The memory through which cores synchronise in software.
struct SyncWorkspaces {
  const Tensor *gm, *ub;
};

extern "C" {

/// A call that returns true has begun a wait. The core then yields for as long as this does too.
bool AICORE_ABI(aicore_must_wait)(const Site *site);

bool AICORE_ABI(aicore_sync_pipes)(const Site *site, Event pipes, bool vectorCoresOnly = true);
void AICORE_ABI(aicore_cross_core_set)(const Site *site, const CrossCoreFlag &flag);
bool AICORE_ABI(aicore_cross_core_wait)(const Site *site, const CrossCoreFlag &flag);
/// The kernel's declared type leaves off the hardware that synchronises cores.
void AICORE_ABI(aicore_kernel_is_unmixed)(const Site *site);

bool AICORE_ABI(aicore_software_barrier)(const Site *site, const SyncWorkspaces *workspaces, bool vectorCoresOnly,
                                         int64_t cores);
bool AICORE_ABI(aicore_block_flag)(const Site *site, const SyncWorkspaces *workspaces, bool isSet, bool vectorCoresOnly,
                                   int64_t block, int64_t event);
bool AICORE_ABI(aicore_block_order)(const Site *site, const SyncWorkspaces *workspaces, BlockOrder action);

uint8_t AICORE_ABI(aicore_mutex)(const Site *site, MutexAction action, Pipe pipe, int64_t id);
/// Returns the mark's earlier value. A value of 0 closes it.
int64_t AICORE_ABI(aicore_exchange_mark)(const Site *site, Mark mark, int64_t id, int64_t value);
void AICORE_ABI(aicore_cache)(const Site *site, CacheAction action, const Tensor *tensor, int64_t amount);

/// These two return whether the core seems to be polling, and so must pause.
bool AICORE_ABI(aicore_scalar_atomic)(const Site *site, Atomic *request);
bool AICORE_ABI(aicore_uncached_access)(const Site *site, Type type, void *address, bool isWrite, uint64_t *bits);
}

} // namespace aicore::abi

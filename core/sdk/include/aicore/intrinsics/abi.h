// The C ABI for calls that take pointers in place of tensors.
#pragma once

#include "aicore/cube_abi.h"
#include "aicore/resource_abi.h"

namespace aicore::abi {

/// No on-chip memory is larger, and no real pointer is smaller.
inline constexpr uintptr_t kOnChipAddresses = uintptr_t{1} << 20;

/// What a vector call leaves in a register, for the scalar unit to read once that call has finished.
enum class HeldResult : uint8_t { Maximum, Minimum, Gathered, Merged };

struct VectorMask {
  uint64_t bits[2];
  bool counts;
  /// Whether any call of the block has chosen the mode.
  bool hasMode;
  /// Whether asc_set_vector_mask set the bits.
  bool isFromCApi;
};

/// The registers of 3D loads, and of copies that pad.
struct LoadSettings {
  /// For the left matrix, and for the right.
  bool hasFeatureMap[2];
  bool hasPadValue;
  uint64_t paddingBits;
  LoadRepeat repeat;
};

extern "C" {

/// Points `tensor` at `address`, which is a real pointer into the memory of its position, or an offset in it.
void AICORE_ABI(aicore_locate)(const Site *site, uintptr_t address, Tensor *tensor);
/// The real pointer for an offset in the running core's UB. Any other address stays as it is.
uintptr_t AICORE_ABI(aicore_ub_address)(uintptr_t address);
/// The offset of an array in one of the cube core's memories. The site has the array's name.
uintptr_t AICORE_ABI(aicore_cube_array)(const Site *site, Position position, int64_t bytes);
/// The program has chosen an offset in one of the core's memories by itself.
void AICORE_ABI(aicore_use_offset)(const Site *site, int64_t offset);
/// `bursts` counts blocks, and its length counts those of the source.
void AICORE_ABI(aicore_copy_to_l0c)(const Site *site, const Tensor *dst, const Tensor *src, const Bursts *bursts);
/// The core's place among those of the launch.
uint32_t AICORE_ABI(aicore_core_index)(const Site *site);
/// Room for the SDK's own registers, which lasts to the end of the launch. Returns whether this call has made it.
bool AICORE_ABI(aicore_core_room)(const Site *site, int64_t bytes, void **room);
/// The C API asks nobody to restore this mask, so it may outlast the kernel.
void AICORE_ABI(aicore_write_mask)(const Site *site, uint64_t high, uint64_t low);
/// A register function has no such mask, so there this ends the run.
void AICORE_ABI(aicore_read_mask)(const Site *site, VectorMask *mask);
/// Returns whether copies in that direction are in loop mode, and if so sets the two `levels`.
bool AICORE_ABI(aicore_read_loops)(const Site *site, LoopDirection direction, LoopLevel *levels);
/// The vector pipe waits for the scalar unit's earlier stores, without using one of the program's events.
void AICORE_ABI(aicore_follow_scalar)(const Site *site);
void AICORE_ABI(aicore_leave_result)(const Site *site, HeldResult result, int64_t value);
/// `source` names the function that should have left it.
int64_t AICORE_ABI(aicore_take_result)(const Site *site, HeldResult result, const char *source);
void AICORE_ABI(aicore_read_load_settings)(const Site *site, LoadSettings *settings);
/// Empties the data cache, and writes nothing back.
void AICORE_ABI(aicore_discard_cache)(const Site *site);
/// `counter` is any number that tells the core's flags apart.
void AICORE_ABI(aicore_use_flag)(const Site *site, int64_t counter, Pipe pipe);
/// Marks a mutex as held or free, with no wait. Returns whether it was held.
bool AICORE_ABI(aicore_mark_mutex)(const Site *site, uint8_t id, bool isHeld);
}

} // namespace aicore::abi

// The hooks on loads and stores. The compiler calls __sanitizer_cov_* everywhere; after linking, core/binary removes
// those calls from host code and sends the rest to aicore_hook_*, with their line table row as a last argument.
#include <cstring>

#include "aicore/simt/abi.h"

#define KEEP(name) __attribute__((export_name(#name))) name

extern "C" {
extern char __stack_high, __global_base;

/// The end of the program's static data and of the task stacks after it. The loader sets it.
__attribute__((visibility("default"))) uintptr_t aicore_own_memory_end;
}

namespace {

__attribute__((always_inline)) inline void check(const void *address, size_t bytes, bool isWrite, uint32_t codeSite) {
  const auto first = reinterpret_cast<uintptr_t>(address);
  const uint64_t end = uint64_t{first} + bytes;
  const bool onMainStack = first >= reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) &&
                           end <= reinterpret_cast<uintptr_t>(&__stack_high);
  const bool inOwnData = first >= reinterpret_cast<uintptr_t>(&__global_base) && end <= aicore_own_memory_end;
  // The access happens after any pause, so it is announced again.
  while (!onMainStack && !inOwnData && aicore::abi::aicore_pointer_access(address, bytes, isWrite, codeSite))
    aicore::abi::aicore_pause();
}

} // namespace

extern "C" {

#define HOOKS(bytes)                                                                                                   \
  void __sanitizer_cov_load##bytes(void * /*address*/) {}                                                              \
  void __sanitizer_cov_store##bytes(void * /*address*/) {}                                                             \
  void KEEP(aicore_hook_load##bytes)(void *address, uint32_t codeSite) { check(address, bytes, false, codeSite); }     \
  void KEEP(aicore_hook_store##bytes)(void *address, uint32_t codeSite) { check(address, bytes, true, codeSite); }
HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

void *KEEP(aicore_hook_memcpy)(void *dst, const void *src, size_t bytes, uint32_t codeSite) {
  if (bytes == 0) return dst;
  check(src, bytes, false, codeSite);
  check(dst, bytes, true, codeSite);
  return std::memmove(dst, src, bytes);
}

void *KEEP(aicore_hook_memset)(void *dst, int value, size_t bytes, uint32_t codeSite) {
  if (bytes != 0) check(dst, bytes, true, codeSite);
  return std::memset(dst, value, bytes);
}
}

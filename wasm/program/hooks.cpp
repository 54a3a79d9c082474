// The hooks on loads and stores. The compiler calls __sanitizer_cov_* throughout device code. After linking,
// core/frontend/binary removes those calls from the SDK's lines, and sends the rest to aicore_hook_*, with a CodeSite
// as a last argument.
#include <cstring>

#include "aicore/plain_code.h"
#include "aicore/simt/access_log.h"
#include "aicore/simt/threads.h"
#include "linkage.h"

using aicore::abi::CodeSite;

extern "C" {
extern char __stack_high, __global_base;

/// The end of the program's static data and of the task stacks after it. The loader sets it.
__attribute__((visibility("default"))) uintptr_t aicore_own_memory_end;
}

const aicore::abi::CallFrame *aicore::abi::aicore_top_call;
aicore::abi::Tally aicore::abi::aicore_tally;

namespace {

aicore::abi::AccessLog *accessLog;

[[gnu::constructor(101)]] void findAccessLog() {
  accessLog = aicore::abi::aicore_access_log(&aicore::abi::aicore_top_call, &aicore::abi::aicore_tally);
}

[[gnu::noinline]] void askModel(const void *address, size_t bytes, bool isWrite, CodeSite codeSite) {
  const auto first = reinterpret_cast<uintptr_t>(address);
  const uintptr_t end = __builtin_elementwise_add_sat(first, bytes);
  const bool onMainStack = first >= reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) &&
                           end <= reinterpret_cast<uintptr_t>(&__stack_high);
  const bool inOwnData = first >= reinterpret_cast<uintptr_t>(&__global_base) && end <= aicore_own_memory_end;
  if (onMainStack || inOwnData || !accessLog->isOnDevice) {
    if (accessLog->watches.cover(first, end, isWrite))
      aicore::abi::aicore_plain_access(address, bytes, isWrite, codeSite);
    return;
  }
  // The access happens after any pause, so it is announced again.
  while (aicore::abi::aicore_pointer_access(address, bytes, isWrite, codeSite)) aicore::abi::aicore_pause();
}

[[gnu::always_inline]] inline void check(const void *address, size_t bytes, bool isWrite, CodeSite codeSite) {
  if (bytes > UINT32_MAX || !accessLog->tryAppend(address, bytes, isWrite, codeSite, aicore::sdk::threadState.linear,
                                                  aicore::abi::aicore_top_call->chain))
    askModel(address, bytes, isWrite, codeSite);
}

} // namespace

extern "C" {

#define HOOKS(bytes)                                                                                                   \
  void __sanitizer_cov_load##bytes(void * /*address*/) {}                                                              \
  void __sanitizer_cov_store##bytes(void * /*address*/) {}                                                             \
  void EXPORT(aicore_hook_load##bytes)(void *address, CodeSite codeSite) { check(address, bytes, false, codeSite); }   \
  void EXPORT(aicore_hook_store##bytes)(void *address, CodeSite codeSite) { check(address, bytes, true, codeSite); }
HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

// core/frontend/ir makes these calls, which are sent to their hooks in the same way.
void *EXPORT(aicore_copy_block)(void *dst, const void *src, size_t bytes) { return std::memmove(dst, src, bytes); }
void *EXPORT(aicore_fill_block)(void *dst, int value, size_t bytes) { return std::memset(dst, value, bytes); }
void EXPORT(aicore_read_block)(const void * /*src*/, size_t /*bytes*/) {}

void *EXPORT(aicore_hook_copy_block)(void *dst, const void *src, size_t bytes, CodeSite codeSite) {
  if (bytes == 0) return dst;
  check(src, bytes, false, codeSite);
  check(dst, bytes, true, codeSite);
  if (!accessLog->watches.isEmpty()) aicore::abi::aicore_plain_copy(dst, src, bytes);
  return std::memmove(dst, src, bytes);
}

void *EXPORT(aicore_hook_fill_block)(void *dst, int value, size_t bytes, CodeSite codeSite) {
  if (bytes != 0) check(dst, bytes, true, codeSite);
  return std::memset(dst, value, bytes);
}

void EXPORT(aicore_hook_read_block)(const void *src, size_t bytes, CodeSite codeSite) {
  check(src, bytes, false, codeSite);
}
}

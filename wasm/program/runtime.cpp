// Linked into every WebAssembly program. It joins the program to the core, which owns the memory and the heap.
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "aicore/abi.h"
#include "linkage.h"

namespace model = aicore::abi;

extern "C" {

void *CORE_IMPORT(aicore_heap_allocate)(size_t alignment, size_t bytes);
void *CORE_IMPORT(aicore_heap_resize)(void *address, size_t bytes);
void CORE_IMPORT(aicore_heap_free)(void *address);
void CORE_IMPORT(aicore_throw)();
void CORE_IMPORT(aicore_running_row)(uint32_t row);

void *aligned_alloc(size_t alignment, size_t bytes) { return aicore_heap_allocate(alignment, bytes); }
void *malloc(size_t bytes) { return aligned_alloc(alignof(max_align_t), bytes); }
void *realloc(void *address, size_t bytes) { return aicore_heap_resize(address, bytes); }
void free(void *address) { aicore_heap_free(address); }

void *calloc(size_t count, size_t size) {
  size_t bytes = 0;
  void *address = __builtin_mul_overflow(count, size, &bytes) ? nullptr : malloc(bytes);
  return address != nullptr ? std::memset(address, 0, bytes) : nullptr;
}

int posix_memalign(void **address, size_t alignment, size_t bytes) {
  *address = aligned_alloc(alignment, bytes);
  return *address != nullptr ? 0 : ENOMEM;
}

// The C library's own names for them; without these it would link its allocator too.
void *__libc_malloc(size_t bytes) { return malloc(bytes); }
void *__libc_calloc(size_t count, size_t size) { return calloc(count, size); }
void __libc_free(void *address) { free(address); }
void *memalign(size_t alignment, size_t bytes) { return aligned_alloc(alignment, bytes); }
void *emscripten_builtin_malloc(size_t bytes) { return malloc(bytes); }
void *emscripten_builtin_memalign(size_t alignment, size_t bytes) { return aligned_alloc(alignment, bytes); }
void emscripten_builtin_free(void *address) { free(address); }

/// core/frontend/binary writes its body. It is apart from its caller, so that the compiler does not look inside.
void EXPORT(aicore_resume_function)(uint32_t /*function*/, uint32_t /*result*/) {}

/// core/frontend/binary calls it from the user's loops.
void EXPORT(aicore_loop_tick)(uint32_t row) {
  constexpr uint32_t kTicksPerCall = 16;
  static uint32_t ticks;
  if (++ticks % kTicksPerCall == 0) aicore_running_row(row);
}

/// Saves an unfinished line of output when a fault has ended the run.
void EXPORT(aicore_flush)() { std::fflush(stdout); }

/// core/frontend/ir replaces each call, unless the device pass has no such kernel.
void aicore_kernel_body(const char *kernel) {
  const model::Site site{kernel, "", 0};
  model::aicore_abort(
      &site, "a kernel is launched that only the host pass has: a macro such as __NPU_ARCH__ hides it from the device");
}

/// A `throw` compiles, so that it matters only if it is reached. The trap gives its line.
void __wrap___cxa_throw(void * /*exception*/, void * /*type*/, void * /*destructor*/) {
  aicore_throw();
  __builtin_trap();
}

/// assert() goes to the report, at its line, instead of to a trap.
void __assert_fail(const char *condition, const char *file, int line, const char * /*function*/) {
  static char message[256];
  std::snprintf(message, sizeof message, "assertion failed: %s", condition);
  const model::Site site{"assert", file, static_cast<uint32_t>(line)};
  model::aicore_abort(&site, message);
}
}

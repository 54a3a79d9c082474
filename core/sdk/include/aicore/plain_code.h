// What core/frontend/ir puts into the user's device code: its list of open calls, and checks and counts of its
// arithmetic. These are the SDK's lines, so their own loads and stores are not hooked.
#pragma once

#include "aicore/abi.h"

namespace aicore::abi {

/// What the program's own code has done since the model last looked.
struct Tally {
  /// Each takes the scalar unit a cycle.
  uint64_t operations;
  /// The last to go round.
  const Site *loop;
  /// The result of the atomic that is about to be made is not used.
  bool dropsOldValue;
};

extern "C" {

void AICORE_ABI(aicore_integer_overflow)(const Site *site, char operation, int64_t left, int64_t right, uint32_t bits);
void AICORE_ABI(aicore_division_by_zero)(const Site *site);
/// The site's `api` is the variable.
void AICORE_ABI(aicore_global_store)(const Site *site);
/// The program has copied bytes into its own memory.
void AICORE_ABI(aicore_plain_copy)(const void *dst, const void *src, size_t bytes);

#if defined(AICORE_PROGRAM)
#define AICORE_INSERTED __attribute__((always_inline)) inline void

extern const CallFrame *aicore_top_call;
extern Tally aicore_tally;

AICORE_INSERTED aicore_count(uint64_t operations) { aicore_tally.operations += operations; }
AICORE_INSERTED aicore_go_round(const Site *loop) { aicore_tally.loop = loop; }
AICORE_INSERTED aicore_drop_old_value() { aicore_tally.dropsOldValue = true; }

AICORE_INSERTED aicore_enter_call(CallFrame *frame, const Site *call, uint64_t serial) {
  const CallFrame *parent = aicore_top_call;
  frame->parent = parent;
  frame->chain = (parent->chain + serial) * 0x9e3779b97f4a7c15 | 1;
  frame->call = call;
  aicore_top_call = frame;
}

AICORE_INSERTED aicore_leave_call(const CallFrame *frame) { aicore_top_call = frame->parent; }

AICORE_INSERTED aicore_check_result(bool overflows, const Site *site, char operation, int64_t left, int64_t right,
                                    uint32_t bits) {
  if (__builtin_expect(overflows, 0)) aicore_integer_overflow(site, operation, left, right, bits);
}

/// The full test is a call into the compiler's library, which small factors do not need.
AICORE_INSERTED aicore_check_wide_product(const Site *site, int64_t left, int64_t right) {
  constexpr uint64_t kHalfRange = uint64_t{1} << 31;
  if (__builtin_expect(((left + kHalfRange) | (right + kHalfRange)) < 2 * kHalfRange, 1)) return;
  if (int64_t product = 0; __builtin_mul_overflow(left, right, &product))
    aicore_integer_overflow(site, '*', left, right, 64);
}

AICORE_INSERTED aicore_check_divisor(bool isZero, const Site *site) {
  if (__builtin_expect(isZero, 0)) aicore_division_by_zero(site);
}

#undef AICORE_INSERTED
#endif
}
} // namespace aicore::abi

/// Has a unit define them.
#define AICORE_PLAIN_CODE                                                                                              \
  namespace aicore::abi {                                                                                              \
  __attribute__((used)) static void *const kInserted[]{                                                                \
      (void *)aicore_enter_call,    (void *)aicore_leave_call,                                                         \
      (void *)aicore_check_result,  (void *)aicore_check_wide_product,                                                 \
      (void *)aicore_check_divisor, (void *)aicore_global_store,                                                       \
      (void *)aicore_count,         (void *)aicore_go_round,                                                           \
      (void *)aicore_drop_old_value};                                                                                  \
  }

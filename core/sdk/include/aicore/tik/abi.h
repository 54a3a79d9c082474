// The C ABI of TIK. TIK generates code: each call records a statement, and a launch interprets what was recorded.
#pragma once

#include "aicore/abi.h"

namespace aicore::abi {

enum class TikKind : uint8_t { None, Integer, Real, Text, Expression, Tensor, List };

/// An argument or a result, typed at run time as in Python.
struct TikValue {
  TikKind kind = TikKind::None;
  int64_t integer = 0; ///< Also an expression's or a tensor's id, or a list's length.
  double real = 0;
  const char *text = nullptr;
  const TikValue *items = nullptr;
};

enum class TikOperator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Less,
  LessOrEqual,
  Equal,
  NotEqual,
  Both,
  Either
};

struct TikLaunch {
  const char *name;
  int64_t blocks;
  KernelType type;
};

extern "C" {

/// Calls the method that the site names. Text and lists in `result` last until the next call.
void AICORE_ABI(aicore_tik_call)(const Site *site, const TikValue *arguments, uint32_t count, TikValue *result);
void AICORE_ABI(aicore_tik_operator)(TikOperator operation, const TikValue *left, const TikValue *right,
                                     TikValue *result);
/// Gives a built kernel its inputs and outputs, on the host.
void AICORE_ABI(aicore_tik_bind)(const Site *site, uint32_t kernel, void *const *addresses, uint32_t count,
                                 TikLaunch *launch);
/// Runs one block. Returns false if the caller must pause, and call again.
bool AICORE_ABI(aicore_tik_run)(const Site *site, uint32_t kernel);
}

} // namespace aicore::abi

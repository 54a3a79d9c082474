// Ascend C's qualifiers, built-in types and kernel-level macros.
#pragma once

#include "aicore/launch.h"
#include "aicore/simt/ub_variable.h"
#include "aicore/simt/vector_function.h"

// A kernel stays out of line, so that host code is not mistaken for device code.
#define __global__ __attribute__((noinline))
#define __aicore__
#define __host__
#define __host_aicore__
#define __forceinline__ inline
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __schedmode__(mode)

// The dialect rewriter reads the kernel's type from these.
#define __vector__
#define __cube__
#define __mix__(cubeCores, vectorCores)
#define KERNEL_TASK_TYPE_DEFAULT(type)

// The model tells memories apart by address.
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __biasbuf__
#define __fbuf__
#define __kfc_workspace__

#define GM_ADDR __gm__ uint8_t *

/// The dialect rewriter puts this first in a function that may need `long` to have 64 bits.
#define AICORE_INTEGER_WIDTH(line, use)                                                                                \
  if (static bool aicoreWarned; sizeof(long) < sizeof(int64_t) && !std::exchange(aicoreWarned, true))                  \
    ::aicore::abi::aicore_warn_integer_width(::aicore::sdk::Caller({}, __FILE__, line)(use));

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

using half = aicore::Half;
using bfloat16_t = aicore::BFloat16;
using float16_t = half;
using float32_t = float;

// The device compiler's keywords. While a source is preprocessed they stay as they are, for the rewriter to read. It
// takes out all but the address spaces, and a file that includes the SDK directly has them empty.
#pragma once

#include "aicore/spaces.h"

// clang-format off
#if defined(AICORE_PREPROCESSING)
#define __global__ __global__
#define __aicore__ __aicore__
#define __host__ __host__
#define __host_aicore__ __host_aicore__
#define __simt_vf__ __simt_vf__
#define __simt_callee__ __simt_callee__
#define __simd_vf__ __simd_vf__
#define __simd_callee__ __simd_callee__
#define __callee__ __callee__
#define __vector__ __vector__
#define __cube__ __cube__
#define __mix__ __mix__
#define __launch_bounds__ __launch_bounds__
#define __maxnreg__ __maxnreg__
#define __kfc_workspace__ __kfc_workspace__
#define KERNEL_TASK_TYPE KERNEL_TASK_TYPE
#define KERNEL_TASK_TYPE_DEFAULT KERNEL_TASK_TYPE_DEFAULT
#define REGISTER_TILING_DEFAULT REGISTER_TILING_DEFAULT
#define REGISTER_TILING_FOR_TILINGKEY REGISTER_TILING_FOR_TILINGKEY

#define __gm__ __gm__
#define __ubuf__ __ubuf__
#define __cbuf__ __cbuf__
#define __ca__ __ca__
#define __cb__ __cb__
#define __cc__ __cc__
#define __biasbuf__ __biasbuf__
#define __fbuf__ __fbuf__
#else
#define __global__
#define __aicore__
#define __host__
#define __host_aicore__
#define __simt_vf__
#define __simt_callee__
#define __simd_vf__
#define __simd_callee__
#define __callee__
#define __vector__
#define __cube__
#define __mix__(cubeCores, vectorCores)
#define __launch_bounds__(threads)
#define __maxnreg__(registers)
#define __kfc_workspace__
#define KERNEL_TASK_TYPE(key, type)
#define KERNEL_TASK_TYPE_DEFAULT(type)
#define REGISTER_TILING_DEFAULT(...)
#define REGISTER_TILING_FOR_TILINGKEY(...)

#define __gm__ AICORE_SPACE(101)
#define __ubuf__ AICORE_SPACE(102)
#define __cbuf__ AICORE_SPACE(103)
#define __ca__ AICORE_SPACE(104)
#define __cb__ AICORE_SPACE(105)
#define __cc__ AICORE_SPACE(106)
#define __biasbuf__ AICORE_SPACE(107)
#define __fbuf__ AICORE_SPACE(108)
#endif
// clang-format on

#define __forceinline__ inline
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __schedmode__(mode)
#define __local_mem__ __ubuf__
#define LAUNCH_BOUND(threads) __launch_bounds__(threads)
#define GM_ADDR __gm__ uint8_t *

/// A word for core/frontend/ir, on a function.
#if defined(AICORE_PROGRAM)
#define AICORE_MARK(text) __attribute__((annotate(text)))
#else
#define AICORE_MARK(text)
#endif

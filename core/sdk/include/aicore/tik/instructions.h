// TIK's instructions, with the names and the argument order of its Python API.
#pragma once

#include "aicore/tik/values.h"

namespace tik {

struct CubeOptions {
  bool init_l1out = true;
  Value bias{};
};

struct QuantizeParams {
  Value mode{}, mode_param{};
};

struct ExtendParams {
  Value bias{};
  QuantizeParams quantize_params{};
  bool relu = false;
};

class Instructions {
public:
  void data_move(Tensor dst, Tensor src, Value sid, Value nburst, Value burst, Value src_stride, Value dst_stride,
                 Caller at = {}) const {
    call(at("data_move"), {dst, src, sid, nburst, burst, src_stride, dst_stride});
  }

  void block_barrier(Tensor sync_workspace, Caller at = {}) const { call(at("block_barrier"), {sync_workspace}); }

  void matmul(Tensor dst, Tensor a, Tensor b, Value m, Value k, Value n, CubeOptions options = {},
              Caller at = {}) const {
    call(at("matmul"), {dst, a, b, m, k, n, options.init_l1out, options.bias});
  }

  void conv2d(Tensor dst, Tensor feature_map, Tensor weight, Value fm_shape, Value kernel_shape, Value stride,
              Value pad, Value dilation, Value pad_value = 0, CubeOptions options = {}, Caller at = {}) const {
    call(at("conv2d"), {dst, feature_map, weight, fm_shape, kernel_shape, stride, pad, dilation, pad_value,
                        options.init_l1out, options.bias});
  }

  /// The strides are in the opposite order to data_move's.
  void fixpipe(Tensor dst, Tensor src, Value cburst_num, Value burst_len, Value dst_stride, Value src_stride,
               ExtendParams extend = {}, Caller at = {}) const {
    call(at("fixpipe"), {dst, src, cburst_num, burst_len, dst_stride, src_stride, extend.bias,
                         extend.quantize_params.mode, extend.quantize_params.mode_param, extend.relu});
  }

#define AICORE_UNARY(name)                                                                                             \
  void name(Value mask, Tensor dst, Tensor src, Value repeat_times, Value dst_rep_stride, Value src_rep_stride,        \
            Caller at = {}) const {                                                                                    \
    call(at(#name), {mask, dst, src, repeat_times, dst_rep_stride, src_rep_stride});                                   \
  }
  AICORE_UNARY(vec_abs)
  AICORE_UNARY(vec_exp)
  AICORE_UNARY(vec_ln)
  AICORE_UNARY(vec_not)
  AICORE_UNARY(vec_rec)
  AICORE_UNARY(vec_relu)
  AICORE_UNARY(vec_rsqrt)
#undef AICORE_UNARY

#define AICORE_UNARY_BY_BLOCK(name)                                                                                    \
  void name(Value mask, Tensor dst, Tensor src, Value repeat_times, Value dst_blk_stride, Value src_blk_stride,        \
            Value dst_rep_stride, Value src_rep_stride, Caller at = {}) const {                                        \
    call(at(#name), {mask, dst, src, repeat_times, dst_blk_stride, src_blk_stride, dst_rep_stride, src_rep_stride});   \
  }
  AICORE_UNARY_BY_BLOCK(vabs)
  AICORE_UNARY_BY_BLOCK(vexp)
  AICORE_UNARY_BY_BLOCK(vln)
  AICORE_UNARY_BY_BLOCK(vnot)
  AICORE_UNARY_BY_BLOCK(vrec)
  AICORE_UNARY_BY_BLOCK(vrelu)
  AICORE_UNARY_BY_BLOCK(vrsqrt)
  AICORE_UNARY_BY_BLOCK(vsqrt)
#undef AICORE_UNARY_BY_BLOCK

#define AICORE_PRECISE(name)                                                                                           \
  void name(Value mask, Tensor dst, Tensor src, Tensor work_tensor, Value repeat_times, Value dst_rep_stride,          \
            Value src_rep_stride, Caller at = {}) const {                                                              \
    call(at(#name), {mask, dst, src, work_tensor, repeat_times, dst_rep_stride, src_rep_stride});                      \
  }
  AICORE_PRECISE(vec_expm1_high_preci)
  AICORE_PRECISE(vec_ln_high_preci)
  AICORE_PRECISE(vec_rec_high_preci)
  AICORE_PRECISE(vec_rsqrt_high_preci)
#undef AICORE_PRECISE

#define AICORE_BINARY(name)                                                                                            \
  void name(Value mask, Tensor dst, Tensor src0, Tensor src1, Value repeat_times, Value dst_rep_stride,                \
            Value src0_rep_stride, Value src1_rep_stride, Caller at = {}) const {                                      \
    call(at(#name), {mask, dst, src0, src1, repeat_times, dst_rep_stride, src0_rep_stride, src1_rep_stride});          \
  }
  AICORE_BINARY(vec_add)
  AICORE_BINARY(vec_and)
  AICORE_BINARY(vec_max)
  AICORE_BINARY(vec_min)
  AICORE_BINARY(vec_mul)
  AICORE_BINARY(vec_or)
  AICORE_BINARY(vec_sub)
#undef AICORE_BINARY

#define AICORE_BINARY_BY_BLOCK(name)                                                                                   \
  void name(Value mask, Tensor dst, Tensor src0, Tensor src1, Value repeat_times, Value dst_blk_stride,                \
            Value src0_blk_stride, Value src1_blk_stride, Value dst_rep_stride, Value src0_rep_stride,                 \
            Value src1_rep_stride, Caller at = {}) const {                                                             \
    call(at(#name), {mask, dst, src0, src1, repeat_times, dst_blk_stride, src0_blk_stride, src1_blk_stride,            \
                     dst_rep_stride, src0_rep_stride, src1_rep_stride});                                               \
  }
  AICORE_BINARY_BY_BLOCK(vadd)
  AICORE_BINARY_BY_BLOCK(vand)
  AICORE_BINARY_BY_BLOCK(vdiv)
  AICORE_BINARY_BY_BLOCK(vmax)
  AICORE_BINARY_BY_BLOCK(vmin)
  AICORE_BINARY_BY_BLOCK(vmul)
  AICORE_BINARY_BY_BLOCK(vor)
  AICORE_BINARY_BY_BLOCK(vsub)
#undef AICORE_BINARY_BY_BLOCK

#define AICORE_WITH_SCALAR(name)                                                                                       \
  void name(Value mask, Tensor dst, Tensor src, Value scalar, Value repeat_times, Value dst_rep_stride,                \
            Value src_rep_stride, Value mask_mode = "normal", Caller at = {}) const {                                  \
    call(at(#name), {mask, dst, src, scalar, repeat_times, dst_rep_stride, src_rep_stride, mask_mode});                \
  }
  AICORE_WITH_SCALAR(vec_adds)
  AICORE_WITH_SCALAR(vec_axpy)
  AICORE_WITH_SCALAR(vec_muls)
#undef AICORE_WITH_SCALAR

#define AICORE_WITH_SCALAR_BY_BLOCK(name)                                                                              \
  void name(Value mask, Tensor dst, Tensor src, Value scalar, Value repeat_times, Value dst_blk_stride,                \
            Value src_blk_stride, Value dst_rep_stride, Value src_rep_stride, Caller at = {}) const {                  \
    call(at(#name),                                                                                                    \
         {mask, dst, src, scalar, repeat_times, dst_blk_stride, src_blk_stride, dst_rep_stride, src_rep_stride});      \
  }
  AICORE_WITH_SCALAR_BY_BLOCK(vadds)
  AICORE_WITH_SCALAR_BY_BLOCK(vaxpy)
  AICORE_WITH_SCALAR_BY_BLOCK(vmaxs)
  AICORE_WITH_SCALAR_BY_BLOCK(vmins)
  AICORE_WITH_SCALAR_BY_BLOCK(vmuls)
#undef AICORE_WITH_SCALAR_BY_BLOCK

#define AICORE_COMPARE(name)                                                                                           \
  void name(Tensor dst, Tensor src0, Tensor src1, Value repeat_times, Value src0_rep_stride, Value src1_rep_stride,    \
            Caller at = {}) const {                                                                                    \
    call(at(#name), {dst, src0, src1, repeat_times, src0_rep_stride, src1_rep_stride});                                \
  }
  AICORE_COMPARE(vec_cmpv_eq)
  AICORE_COMPARE(vec_cmpv_ge)
  AICORE_COMPARE(vec_cmpv_gt)
  AICORE_COMPARE(vec_cmpv_le)
  AICORE_COMPARE(vec_cmpv_lt)
  AICORE_COMPARE(vec_cmpv_ne)
#undef AICORE_COMPARE

#define AICORE_EXTREME(name)                                                                                           \
  void name(Value mask, Tensor dst, Tensor src, Tensor work_tensor, Value repeat_times, Value src_rep_stride,          \
            bool cal_index = false, Caller at = {}) const {                                                            \
    call(at(#name), {mask, dst, src, work_tensor, repeat_times, src_rep_stride, cal_index});                           \
  }
  AICORE_EXTREME(vec_reduce_max)
  AICORE_EXTREME(vec_reduce_min)
#undef AICORE_EXTREME

#define AICORE_SCATTER(name)                                                                                           \
  void name(bool dst_high_half, bool src_high_half, Value dst_list, Value src_list, Value repeat_times,                \
            Value dst_rep_stride, Value src_rep_stride, Caller at = {}) const {                                        \
    call(at(#name), {dst_high_half, src_high_half, dst_list, src_list, repeat_times, dst_rep_stride, src_rep_stride}); \
  }
  AICORE_SCATTER(vec_trans_scatter)
  AICORE_SCATTER(vnchwconv)
#undef AICORE_SCATTER

  void vec_reduce_add(Value mask, Tensor dst, Tensor src, Tensor work_tensor, Value repeat_times, Value src_rep_stride,
                      Caller at = {}) const {
    call(at("vec_reduce_add"), {mask, dst, src, work_tensor, repeat_times, src_rep_stride});
  }

  void vec_dup(Value mask, Tensor dst, Value scalar, Value repeat_times, Value dst_rep_stride, Caller at = {}) const {
    call(at("vec_dup"), {mask, dst, scalar, repeat_times, dst_rep_stride});
  }

  void vector_dup(Value mask, Tensor dst, Value scalar, Value repeat_times, Value dst_blk_stride, Value dst_rep_stride,
                  Caller at = {}) const {
    call(at("vector_dup"), {mask, dst, scalar, repeat_times, dst_blk_stride, dst_rep_stride});
  }

  void vec_conv(Value mask, Value round_mode, Tensor dst, Tensor src, Value repeat_times, Value dst_rep_stride,
                Value src_rep_stride, Value deqscale = {}, Caller at = {}) const {
    call(at("vec_conv"), {mask, round_mode, dst, src, repeat_times, dst_rep_stride, src_rep_stride, deqscale});
  }

  void vconv(Value mask, Value round_mode, Tensor dst, Tensor src, Value repeat_times, Value dst_blk_stride,
             Value src_blk_stride, Value dst_rep_stride, Value src_rep_stride, Value deqscale = {},
             Caller at = {}) const {
    call(at("vconv"), {mask, round_mode, dst, src, repeat_times, dst_blk_stride, src_blk_stride, dst_rep_stride,
                       src_rep_stride, deqscale});
  }

  void vec_sel(Value mask, Value mode, Tensor dst, Tensor sel, Value src0, Value src1, Value repeat_times,
               Value dst_rep_stride = 0, Value src0_rep_stride = 0, Value src1_rep_stride = 0, Caller at = {}) const {
    call(at("vec_sel"),
         {mask, mode, dst, sel, src0, src1, repeat_times, dst_rep_stride, src0_rep_stride, src1_rep_stride});
  }

  void vec_trans(Tensor dst, Tensor src, Value repeat_times, Value dst_rep_stride, Value src_rep_stride,
                 Caller at = {}) const {
    call(at("vec_trans"), {dst, src, repeat_times, dst_rep_stride, src_rep_stride});
  }
};

} // namespace tik

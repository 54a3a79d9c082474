// The C API's cube unit, and its ways in and out.
#pragma once

#include "aicore/c_api/copies.h"
#include "aicore/library/abi.h"

enum QuantMode_post : uint8_t {
  NoConv,
  QS162B8_POST,
  VQS162B8_POST,
  QF162B8_POST,
  VQF162B8_POST,
  QS162S4_POST,
  VQS162S4_POST,
  QF162S4_POST,
  VQF162S4_POST,
  QS162S16_POST,
  VQS162S16_POST,
  QF162S16_POST,
  VQF162S16_POST
};

namespace aicore::pointers {

/// What the 910b's 2D copies into L1 and its transposing loads take.
inline constexpr Types kOlderFractals = kBytes | kWords | kReals | kBFloat;

/// Checks an l2_cache_ctl. `highest` is the last of the modes that use L2 which the manual shows for the function.
bool bypassesL2(Site site, CacheMode cache, asc_load_l2_cache_mode highest);
/// Whether the 910b's asc_copy_gm2l1 has a 2D prototype for these pointers. Others take the one with bursts.
bool hasFractalForm(Pointer dst, Pointer src);
void checkPaddedToL1(Site site, Pointer dst, Pointer src, int64_t bytes, bool padsWithConstant);
void checkToFractals(Site site, Pointer dst, int64_t matrixStride);
void checkWeightOffset(Site site, int64_t reserved, bool offsetsWeights);
void refuseLaterStages(Site site, bool clips, bool hasScaledRelu, bool usesOthers);
void setRightPadding(Site site, uint64_t config);
void setRightRepeat(Site site, uint64_t config);

} // namespace aicore::pointers

#define AICORE_CACHING(highest) aicore::pointers::bypassesL2(site, cache, asc_load_l2_cache_mode::NORMAL_##highest)
#define AICORE_LOAD_2D int64_t start, int64_t repeat, int64_t srcStride, int64_t dstGap
#define AICORE_AS_2D load(aicore::abi::Load2D{start, repeat, srcStride, 0, dstGap})

AICORE_AND_SYNC(asc_copy_gm2l1, (AICORE_ENDS, int64_t bytes), aicore::pointers::requireOlderForm(site);
                AICORE_MOVE_BETWEEN(L1, GM).blocks(bytes))
// On the 910b the pointers' type chooses between bursts and fractals.
AICORE_AND_SYNC(asc_copy_gm2l1, (AICORE_ENDS, AICORE_LOAD_2D), aicore::pointers::requireOlderForm(site);
                aicore::pointers::hasFractalForm(dst, src)
                    ? AICORE_MOVE_BETWEEN(L1, GM).AICORE_AS_2D
                    : AICORE_MOVE_BETWEEN(L1, GM).bursts({start, repeat, srcStride, dstGap}))
AICORE_AND_SYNC(asc_copy_gm2l1,
                (AICORE_ENDS, int64_t count, int64_t length, int64_t padding, int64_t srcStride, int64_t dstStride),
                aicore::pointers::requireNewerForm(site);
                AICORE_MOVE_BETWEEN(L1, GM).repadded(padding, count, length, srcStride, dstStride))
AICORE_AND_SYNC(asc_copy_gm2l1,
                (AICORE_ENDS, int64_t mStart, int64_t kStart, int64_t dstStride, int64_t mStep, int64_t kStep,
                 int64_t compression, aicore::pointers::CacheMode cache),
                aicore::pointers::requireNewerForm(site);
                AICORE_MOVE_BETWEEN(L1, GM, AICORE_CACHING(FIRST_VICTIM))
                    .loadColumns({mStart, kStart, mStep, kStep, 1, dstStride}, compression))
#define AICORE_REPADDED(mode)                                                                                          \
  AICORE_AND_SYNC(asc_copy_gm2l1_pad##mode, (AICORE_ENDS, int64_t bytes),                                              \
                  AICORE_MOVE_BETWEEN(L1, GM).repadded(mode, bytes))                                                   \
  inline void asc_copy_gm2l1_pad##mode(AICORE_ENDS, AICORE_BURSTS, AICORE_AT) {                                        \
    AICORE_BETWEEN(asc_copy_gm2l1_pad##mode, L1, GM).repadded(mode, {count, length, srcGap, dstGap});                  \
  }
AICORE_REPADDED(1)
AICORE_REPADDED(2)
AICORE_REPADDED(3)
AICORE_REPADDED(4)
AICORE_REPADDED(5)
AICORE_REPADDED(6)
AICORE_REPADDED(7)
AICORE_REPADDED(8)
#undef AICORE_REPADDED
AICORE_AND_SYNC(asc_load_image_to_cbuf,
                (AICORE_POINTER dst, int64_t width, int64_t height, int64_t x, int64_t y, int64_t srcWidth, int64_t top,
                 int64_t bottom, int64_t left, int64_t right),
                aicore::sdk::cube::loadPicture(site,
                                               aicore::pointers::tensorAt(site, dst, aicore::pointers::Memory::L1),
                                               {width, height, x, y, srcWidth, top, bottom, left, right}))
AICORE_AND_SYNC(asc_copy_gm2l1_align,
                (AICORE_ENDS, int64_t count, int64_t bytes, int64_t left, int64_t right, bool padsWithConstant,
                 aicore::pointers::CacheMode cache, int64_t srcStride, int64_t dstStride),
                aicore::pointers::checkPaddedToL1(site, dst, src, bytes, padsWithConstant);
                AICORE_MOVE_BETWEEN(L1, GM, AICORE_CACHING(FIRST_VICTIM))
                    .strided(count, bytes, dstStride, srcStride, left, right, padsWithConstant))
AICORE_AND_SYNC(asc_copy_l12gm, (AICORE_ENDS, AICORE_BURSTS),
                AICORE_MOVE_BETWEEN(GM, L1).bursts({count, length, srcGap, dstGap}))
AICORE_AND_SYNC(asc_copy_l12l0c, (AICORE_ENDS, AICORE_BURSTS),
                AICORE_MOVE_BETWEEN(L0C, L1).toL0C({count, length, srcGap, dstGap}))
AICORE_AND_SYNC(asc_copy_l12ub, (AICORE_ENDS, bool toSecondCore, AICORE_BURSTS),
                AICORE_MOVE_BETWEEN(UB, L1).toCore(toSecondCore).bursts({count, length, srcGap, dstGap}))
AICORE_AND_SYNC(asc_copy_gm2l0a, (AICORE_ENDS, AICORE_LOAD_2D), AICORE_MOVE_BETWEEN(L0A, GM).AICORE_AS_2D)
AICORE_AND_SYNC(asc_copy_gm2l0b, (AICORE_ENDS, AICORE_LOAD_2D), AICORE_MOVE_BETWEEN(L0B, GM).AICORE_AS_2D)

AICORE_AND_SYNC(asc_copy_gm2l1_nd2nz, (AICORE_ENDS, AICORE_ND2NZ), aicore::pointers::requireOlderForm(site);
                aicore::pointers::checkToFractals(site, dst, dstMatrixStride);
                AICORE_MOVE_BETWEEN(L1, GM).AICORE_TO_FRACTALS)
AICORE_AND_SYNC(asc_copy_gm2l1_nd2nz,
                (AICORE_ENDS, int64_t rowStride, aicore::pointers::CacheMode cache, int64_t rows, int64_t columns,
                 int64_t matrixStride, bool smallC0),
                aicore::pointers::requireNewerForm(site);
                AICORE_MOVE_BETWEEN(L1, GM, AICORE_CACHING(LAST_VICTIM))
                    .toFractals(rowStride, rows, columns, matrixStride, smallC0))

AICORE_AND_SYNC(asc_copy_gm2l1_dn2nz,
                (AICORE_ENDS, int64_t rowStride, aicore::pointers::CacheMode cache, int64_t rows, int64_t columns,
                 int64_t matrixStride, bool smallC0),
                AICORE_MOVE_BETWEEN(L1, GM, AICORE_CACHING(LAST_VICTIM))
                    .toFractals(rowStride, rows, columns, matrixStride, smallC0, true))

#define AICORE_LOAD_SCALES(name, to)                                                                                   \
  AICORE_AND_SYNC(name,                                                                                                \
                  (uint64_t address, AICORE_POINTER src, int64_t x, int64_t y, int64_t xStep, int64_t yStep,           \
                   int64_t srcStride, int64_t dstStride),                                                              \
                  aicore::pointers::loadScales(site, address, aicore::pointers::Memory::to, src,                       \
                                               {x, y, xStep, yStep, srcStride, dstStride}))
AICORE_LOAD_SCALES(asc_copy_l12l0a_mx, L0A)
AICORE_LOAD_SCALES(asc_copy_l12l0b_mx, L0B)
#undef AICORE_LOAD_SCALES
AICORE_AND_SYNC(asc_copy_l12l0b_sparse, (AICORE_ENDS, AICORE_POINTER index, int64_t start, int64_t repeat),
                AICORE_MOVE_BETWEEN(L0B, L1).loadSparse(index, {start, repeat, 1}))

#define AICORE_GRID int64_t mStart, int64_t kStart, int64_t mStep, int64_t kStep, int64_t srcStride, int64_t dstStride
#define AICORE_AS_GRID(to, transposes)                                                                                 \
  aicore::pointers::requireNewerForm(site);                                                                            \
  AICORE_MOVE_BETWEEN(to, L1).load(                                                                                    \
      aicore::abi::Load2DV2{mStart, kStart, mStep, kStep, srcStride, dstStride, transposes})
#define AICORE_LOADS(name, to)                                                                                         \
  AICORE_AND_SYNC(name, (AICORE_ENDS, AICORE_LOAD_2D), aicore::pointers::requireOlderForm(site);                       \
                  AICORE_MOVE_BETWEEN(to, L1).AICORE_AS_2D)                                                            \
  AICORE_AND_SYNC(name, (AICORE_ENDS, AICORE_GRID), AICORE_AS_GRID(to, false))                                         \
  AICORE_AND_SYNC(name##_transpose, (AICORE_ENDS, AICORE_GRID), AICORE_AS_GRID(to, true))                              \
  AICORE_AND_SYNC(name,                                                                                                \
                  (AICORE_ENDS, int64_t kLength, int64_t mLength, int64_t kStart, int64_t mStart, int64_t strideW,     \
                   int64_t strideH, int64_t filterW, int64_t filterH, int64_t dilationW, int64_t dilationH,            \
                   bool isWide, bool isTall, bool transposes, bool ofRightMatrix, int64_t channels),                   \
                  AICORE_MOVE_BETWEEN(to, L1).load(aicore::abi::Load3DV2{                                              \
                      channels, kLength, mLength, kStart, mStart, strideW, strideH, filterW, filterH, dilationW,       \
                      dilationH, transposes, false, isWide, isTall, ofRightMatrix}))                                   \
  /* The last two are a direction and the destination's gap, or on the 950 the gaps of both sides. */                  \
  AICORE_AND_SYNC(name##_trans, (AICORE_ENDS, AICORE_LOAD_2D, int64_t first, int64_t second),                          \
                  if (!aicore::pointers::takesNewerForms())                                                            \
                      aicore::pointers::requireType(site, dst.type, aicore::pointers::kOlderFractals);                 \
                  aicore::pointers::takesNewerForms()                                                                  \
                      ? AICORE_MOVE_BETWEEN(to, L1).load(                                                              \
                            aicore::abi::LoadTransposedV2{start, repeat, srcStride, dstGap, first, second})            \
                      : AICORE_MOVE_BETWEEN(to, L1).load(                                                              \
                            aicore::abi::LoadTransposed{start, repeat, srcStride, dstGap, second, first}))
AICORE_LOADS(asc_copy_l12l0a, L0A)
AICORE_LOADS(asc_copy_l12l0b, L0B)
#undef AICORE_LOADS
#undef AICORE_AS_GRID
#undef AICORE_GRID
#undef AICORE_AS_2D
#undef AICORE_LOAD_2D

inline constexpr uint64_t ASC_DEFAULT_L13D_FMATRIX_CONFIG_VALUE = 0, ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE = 0x10000;
AICORE_BIT_FIELDS(asc_l13d_fmatrix_config, ASC_DEFAULT_L13D_FMATRIX_CONFIG_VALUE, uint16_t l1_height, l1_width;
                  uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size)
AICORE_BIT_FIELDS(asc_load3d_v2_config, ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE, uint64_t rpt_stride : 16, rpt_time : 8,
                  rpt_mode : 1, reserved2 : 39)

namespace aicore::pointers {
void setFeatureMap(Site site, const asc_l13d_fmatrix_config &image, bool isOfRightMatrix);
} // namespace aicore::pointers

inline void asc_set_l13d_fmatrix(const asc_l13d_fmatrix_config &image, AICORE_AT) {
  aicore::pointers::setFeatureMap(at("asc_set_l13d_fmatrix"), image, false);
}
inline void asc_set_l13d_fmatrix_b(const asc_l13d_fmatrix_config &image, AICORE_AT) {
  aicore::pointers::setFeatureMap(at("asc_set_l13d_fmatrix_b"), image, true);
}
inline void asc_set_l13d_size(int64_t boundary, AICORE_AT) {
  if (boundary != 0) AICORE_ABI_CALL(require_range, asc_set_l13d_size, "the boundary", boundary, 1024, UINT32_MAX, "");
  AICORE_ABI_CALL(configure_image, asc_set_l13d_size, nullptr, &boundary);
}
template <typename T> void asc_set_l13d_padding(T value, AICORE_AT) {
  aicore::pointers::requireType(at("asc_set_l13d_padding"), aicore::sdk::typeOf<T>(),
                                aicore::pointers::kOf<uint64_t, half, int16_t, uint16_t>);
  const uint64_t bits = aicore::pointers::bitsOf(value);
  AICORE_ABI_CALL(configure_load, asc_set_l13d_padding, nullptr, &bits, nullptr);
}
inline void asc_set_l13d_rpt(const asc_load3d_v2_config &config, AICORE_AT) {
  using aicore::sdk::Wide;
  const aicore::abi::LoadRepeat repeat{Wide(config.rpt_stride), Wide(config.rpt_time), Wide(config.rpt_mode)};
  AICORE_ABI_CALL(configure_load, asc_set_l13d_rpt, nullptr, nullptr, &repeat);
}

inline void asc_set_l12l0_padding_val(uint64_t config, AICORE_AT) {
  aicore::pointers::setRightPadding(at("asc_set_l12l0_padding_val"), config);
}
inline void asc_set_l3d_rpt_b(uint64_t config, AICORE_AT) {
  aicore::pointers::setRightRepeat(at("asc_set_l3d_rpt_b"), config);
}

inline constexpr uint64_t ASC_FILL_VALUE_DEFAULT_VALUE = 0;
AICORE_BIT_FIELDS(asc_fill_value_config, ASC_FILL_VALUE_DEFAULT_VALUE, uint64_t repeat : 15, reserved1 : 1,
                  blk_num : 15, reserved2 : 1, dst_gap : 15, reserved3 : 17)

#define AICORE_FILL_BITS(to, bits)                                                                                     \
  const aicore::abi::Tensor tensor = aicore::pointers::tensorAt(site, dst, aicore::pointers::Memory::to);              \
  const aicore::abi::FillBlocks blocks{aicore::sdk::Wide(config.repeat), aicore::sdk::Wide(config.blk_num),            \
                                       aicore::sdk::Wide(config.dst_gap)};                                             \
  aicore::abi::aicore_fill(site, &tensor, &blocks, bits)
#define AICORE_FILL(name, to)                                                                                          \
  AICORE_AND_SYNC(name, (AICORE_POINTER dst, uint32_t bits, const asc_fill_value_config &config),                      \
                  AICORE_FILL_BITS(to, bits))                                                                          \
  AICORE_AND_SYNC(name, (AICORE_POINTER dst, half value, const asc_fill_value_config &config),                         \
                  AICORE_FILL_BITS(to, aicore::bitsOf16(value) * 0x10001U))                                            \
  AICORE_AND_SYNC(name, (AICORE_POINTER dst, bfloat16_t value, const asc_fill_value_config &config),                   \
                  aicore::pointers::requireType(site, dst.type, aicore::pointers::kBFloat);                            \
                  AICORE_FILL_BITS(to, aicore::bitsOf16(value) * 0x10001U))
AICORE_FILL(asc_fill_l1, L1)
AICORE_FILL(asc_fill_l0a, L0A)
AICORE_FILL(asc_fill_l0b, L0B)
#undef AICORE_FILL
#undef AICORE_FILL_BITS

AICORE_AND_SYNC(asc_copy_l12bt, (uint64_t address, AICORE_POINTER src, int64_t bytes),
                void *dst = aicore::pointers::inBiasTable(site, address);
                AICORE_MOVE_BETWEEN(Bias, L1).blocks(bytes))
inline void asc_copy_l12bt(uint64_t address, AICORE_POINTER src, bool widens, AICORE_BURSTS, AICORE_AT) {
  void *dst = aicore::pointers::inBiasTable(at("asc_copy_l12bt"), address);
  AICORE_BETWEEN(asc_copy_l12bt, Bias, L1).toTable(widens, {count, length, srcGap, dstGap});
}
AICORE_AND_SYNC(asc_copy_l12fb, (AICORE_ENDS, int64_t bytes), AICORE_MOVE_BETWEEN(Scales, L1).blocks(bytes))
inline void asc_copy_l12fb(AICORE_ENDS, AICORE_BURSTS, AICORE_AT) {
  AICORE_BETWEEN(asc_copy_l12fb, Scales, L1).toTable(false, {count, length, srcGap, dstGap});
}

#define AICORE_FACTORS AICORE_POINTER c, AICORE_POINTER a, AICORE_POINTER b, int64_t m, int64_t k, int64_t n
// `option` aligns K on the 910b, and on the 950 keeps one row from being taken for a vector.
#define AICORE_MULTIPLY(kind)                                                                                          \
  const bool on950 = aicore::pointers::takesNewerForms();                                                              \
  aicore::pointers::multiply(site, c, a, b,                                                                            \
                             {m, n, k, unitFlag, fromBias, fromZero, 0, option && !on950, option && on950},            \
                             aicore::abi::Product::kind)
#define AICORE_DENSE(name, isOfInt4)                                                                                   \
  AICORE_AND_SYNC(name, (AICORE_FACTORS, int64_t unitFlag, bool option, bool fromBias, bool fromZero),                 \
                  aicore::pointers::requireFactor(site, a, isOfInt4);                                                  \
                  AICORE_MULTIPLY(Dense))                                                                              \
  AICORE_AND_SYNC(name,                                                                                                \
                  (AICORE_FACTORS, int64_t reserved, int64_t /*weightOffset*/, int64_t unitFlag, bool option,          \
                   bool offsetsWeights, bool fromBias, bool fromZero),                                                 \
                  aicore::pointers::requireOlderForm(site);                                                            \
                  aicore::pointers::requireFactor(site, a, isOfInt4);                                                  \
                  aicore::pointers::checkWeightOffset(site, reserved, offsetsWeights); AICORE_MULTIPLY(Dense))
AICORE_DENSE(asc_mmad, false)
AICORE_DENSE(asc_mmad_s4, true)
AICORE_AND_SYNC(asc_mmad_mx, (AICORE_FACTORS, int64_t unitFlag, bool option, bool fromBias, bool fromZero),
                AICORE_MULTIPLY(Scaled))
AICORE_AND_SYNC(asc_mmad_sparse, (AICORE_FACTORS, int64_t unitFlag, bool fromBias, bool fromZero),
                const bool option = false;
                AICORE_MULTIPLY(Sparse))
#undef AICORE_DENSE
#undef AICORE_MULTIPLY
#undef AICORE_FACTORS

#define AICORE_PRODUCT_MODE(name, setting, value)                                                                      \
  inline void name(AICORE_AT) { AICORE_ABI_CALL(configure_product, name, aicore::abi::ProductSetting::setting, value); }
AICORE_PRODUCT_MODE(asc_set_fp32_mode, Hf32, 0)
AICORE_PRODUCT_MODE(asc_enable_hf32, Hf32, 1)
AICORE_PRODUCT_MODE(asc_enable_fp8, HiFloat8, 0)
AICORE_PRODUCT_MODE(asc_enable_hif8, HiFloat8, 1)
#undef AICORE_PRODUCT_MODE
inline void asc_enable_hf32_trans(int64_t mode, AICORE_AT) {
  AICORE_ABI_CALL(require_range, asc_enable_hf32_trans, "mode", mode, 0, 1, "");
  AICORE_ABI_CALL(configure_product, asc_enable_hf32_trans, aicore::abi::ProductSetting::Hf32Tie, mode);
}

// A product does not depend on the order in which its results are made.
#define AICORE_MODE(name)                                                                                              \
  inline void name(AICORE_AT) { AICORE_ABI_CALL(hint, name, 0); }
AICORE_MODE(asc_set_mmad_direction_m)
AICORE_MODE(asc_set_mmad_direction_n)
#undef AICORE_MODE

inline void asc_set_l0c_copy_params(int64_t matrices, int64_t srcStride, int64_t dstStride, AICORE_AT) {
  aicore::sdk::cube::setBatch(at("asc_set_l0c_copy_params"), {matrices, srcStride, dstStride});
  aicore::pointers::warnOfZeroStride(at("asc_set_l0c_copy_params"), std::min(srcStride, dstStride));
}
inline void asc_set_l0c2gm_nz2nd(int64_t matrices, int64_t srcStride, int64_t dstStride, AICORE_AT) {
  aicore::sdk::cube::setBatch(at("asc_set_l0c2gm_nz2nd"), {matrices, srcStride, dstStride});
  aicore::pointers::warnOfZeroStride(at("asc_set_l0c2gm_nz2nd"), dstStride);
}
inline void asc_set_l0c_copy_prequant(uint64_t config, AICORE_AT) {
  AICORE_ABI_CALL(configure_fixpipe, asc_set_l0c_copy_prequant, nullptr, &config);
}
// Only a leaky ReLU reads the slope, and the copies refuse that, since no page says which relu_pre asks for it.
inline void asc_set_l0c2gm_lrelu_alpha(half /*slope*/, AICORE_AT) {
  AICORE_ABI_CALL(hint, asc_set_l0c2gm_lrelu_alpha, 0);
}
inline void asc_set_l0c2gm_lrelu_alpha(float /*slope*/, AICORE_AT) {
  AICORE_ABI_CALL(hint, asc_set_l0c2gm_lrelu_alpha, 0);
}
// The copies refuse the stages that read these two as well.
inline void asc_set_l0c2gm_relu_alpha(uint64_t config, AICORE_AT) {
  aicore::pointers::requireFiniteFactors(at("asc_set_l0c2gm_relu_alpha"), config);
}
inline void asc_set_l0c2gm_quant_post(uint64_t config, AICORE_AT) {
  aicore::pointers::requireFiniteFactors(at("asc_set_l0c2gm_quant_post"), static_cast<uint32_t>(config));
}
inline void asc_set_gm2l1_nz_para(uint64_t config, AICORE_AT) {
  AICORE_REGISTERS(asc_set_gm2l1_nz_para).nzLayout = config;
}
inline void asc_set_l0c2gm_channel_para(uint64_t config, AICORE_AT) {
  AICORE_REGISTERS(asc_set_l0c2gm_channel_para).channelLayout = config;
}
inline void asc_set_l0c2gm_config(uint64_t reluTable, uint64_t scaleTable, bool unitFlag, AICORE_AT) {
  aicore::pointers::CoreRegisters &registers = AICORE_REGISTERS(asc_set_l0c2gm_config);
  registers.reluTable = reluTable, registers.scaleTable = scaleTable, registers.unitFlag = unitFlag;
  aicore::abi::aicore_configure_fixpipe(at("asc_set_l0c2gm_config"), nullptr, nullptr, nullptr, unitFlag);
}
inline uint64_t asc_get_l0c2gm_relu(AICORE_AT) { return AICORE_REGISTERS(asc_get_l0c2gm_relu).reluTable; }
inline uint64_t asc_get_l0c2gm_prequant(AICORE_AT) { return AICORE_REGISTERS(asc_get_l0c2gm_prequant).scaleTable; }
inline uint64_t asc_get_l0c2gm_unitflag(AICORE_AT) { return AICORE_REGISTERS(asc_get_l0c2gm_unitflag).unitFlag; }

// Only an element-wise stage has an operand to anti-quantise.
#define AICORE_LATER_STAGES                                                                                            \
  uint64_t postQuantisation, int64_t postRelu, bool postClips, int64_t elementwise, bool /*antiquantises*/, bool padsC0
#define AICORE_NEWER_DRAIN(usesMore, ...)                                                                              \
  aicore::pointers::requireNewerForm(site);                                                                            \
  aicore::pointers::refuseLaterStages(site, clips, relu == 1 && quantisation != 0,                                     \
                                      postQuantisation != 0 || postRelu != 0 || postClips || elementwise != 0 ||       \
                                          usesMore);                                                                   \
  __VA_ARGS__
#define AICORE_FROM_L0C(name, to, highestMode)                                                                         \
  AICORE_AND_SYNC(name, (AICORE_ENDS, AICORE_DRAIN_SHAPE, AICORE_DRAIN_MODES),                                         \
                  aicore::pointers::requireOlderForm(site);                                                            \
                  AICORE_MOVE_BETWEEN(to, L0C).AICORE_DRAIN())                                                         \
  AICORE_AND_SYNC(name,                                                                                                \
                  (AICORE_ENDS, AICORE_DRAIN_SHAPE, aicore::pointers::CacheMode cache, bool clips, AICORE_DRAIN_MODES, \
                   AICORE_LATER_STAGES, bool broadcasts, bool toColumnMajor),                                          \
                  AICORE_NEWER_DRAIN(broadcasts, AICORE_MOVE_BETWEEN(to, L0C, AICORE_CACHING(highestMode))             \
                                                     .AICORE_DRAIN(true, padsC0, toColumnMajor)))
AICORE_FROM_L0C(asc_copy_l0c2gm, GM, LAST_VICTIM)
AICORE_FROM_L0C(asc_copy_l0c2l1, L1, PERSISTENT)
AICORE_AND_SYNC(asc_copy_l0c2l1, (AICORE_ENDS, AICORE_DRAIN_SHAPE, bool clips, AICORE_DRAIN_MODES, AICORE_LATER_STAGES),
                AICORE_NEWER_DRAIN(false, AICORE_MOVE_BETWEEN(L1, L0C).AICORE_DRAIN(true, padsC0)))
AICORE_AND_SYNC(asc_copy_l0c2ub,
                (AICORE_ENDS, AICORE_DRAIN_SHAPE, int64_t bothCores, bool subBlock, bool clips, AICORE_DRAIN_MODES,
                 AICORE_LATER_STAGES, bool broadcasts, bool toColumnMajor),
                AICORE_NEWER_DRAIN(broadcasts, AICORE_MOVE_BETWEEN(UB, L0C).AICORE_DRAIN(true, padsC0, toColumnMajor,
                                                                                         bothCores, subBlock)))
#undef AICORE_FROM_L0C
#undef AICORE_NEWER_DRAIN
#undef AICORE_LATER_STAGES
#undef AICORE_CACHING

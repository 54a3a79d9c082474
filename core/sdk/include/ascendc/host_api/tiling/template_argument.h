// Tiling keys that choose an instance of a template kernel. The model makes the keys from these lists.
#pragma once

#include <vector>

#include "aicore/operator/abi.h"
#include "aicore/support.h"

namespace aicore::sdk::op {

struct KeyPart {
  template <typename... Values>
  KeyPart(const char *name, abi::KeyPartKind kind, uint32_t bits, Values... values)
      : name(name), kind(kind), bits(bits), values{static_cast<uint64_t>(values)...} {}

  const char *name;
  abi::KeyPartKind kind;
  uint32_t bits;
  std::vector<uint64_t> values;
};
using KeyParts = std::vector<KeyPart>;

struct Keys {
  const char *type;
  /// The declaration, and then the selections.
  std::vector<KeyParts> groups;
  Caller at;
  /// Made from the groups at the first use, when their ranges are written out and they are checked.
  std::vector<abi::OpKeyPart> parts{};
};

/// Keeps what the survey then declares.
Keys *noteKeys(const char *type, const KeyParts &declared, std::vector<KeyParts> selections, Caller at = {});
void declareKeys();
uint64_t keyOf(Keys &keys, const abi::Site *site, std::initializer_list<uint64_t> values);

template <typename... Values> uint64_t templateKey(Keys &keys, const abi::Site *site, Values... values) {
  return keyOf(keys, site, {static_cast<uint64_t>(values)...});
}

} // namespace aicore::sdk::op

#define AICORE_ENUMERATOR(name, number) C_DT_##name = number,
enum : uint8_t { AICORE_GRAPH_TYPES(AICORE_ENUMERATOR) };
#undef AICORE_ENUMERATOR
#define AICORE_ENUMERATOR(name, number) C_FORMAT_##name = number,
enum : uint8_t { AICORE_GRAPH_FORMATS(AICORE_ENUMERATOR) };
#undef AICORE_ENUMERATOR
// No tensor of the model has these. The formats are numbered as the manual lists them, which agrees with those above.
// clang-format off
enum : uint8_t {
  C_DT_INT2 = 31, C_FORMAT_NC1C0HWPAD = 5, C_FORMAT_NHWC1C0, C_FORMAT_FSR_NCHW, C_FORMAT_FRACTAL_DECONV,
  C_FORMAT_C1HWNC0, C_FORMAT_FRACTAL_DECONV_TRANSPOSE, C_FORMAT_FRACTAL_DECONV_SP_STRIDE_TRANS,
  C_FORMAT_FRACTAL_Z_C04 = 13, C_FORMAT_CHWN, C_FORMAT_FRACTAL_DECONV_SP_STRIDE8_TRANS, C_FORMAT_NC1KHKWHWC0 = 17,
  C_FORMAT_BN_WEIGHT, C_FORMAT_FILTER_HWCK, C_FORMAT_HASHTABLE_LOOKUP_LOOKUPS, C_FORMAT_HASHTABLE_LOOKUP_KEYS,
  C_FORMAT_HASHTABLE_LOOKUP_VALUE, C_FORMAT_HASHTABLE_LOOKUP_OUTPUT, C_FORMAT_HASHTABLE_LOOKUP_HITS,
  C_FORMAT_C1HWNCoC0, C_FORMAT_MD, C_FORMAT_FRACTAL_ZZ = 28, C_FORMAT_CN = 34, C_FORMAT_DHWNC = 36,
  C_FORMAT_FRACTAL_Z_3D_TRANSPOSE, C_FORMAT_FRACTAL_ZN_LSTM, C_FORMAT_FRACTAL_Z_G, C_FORMAT_ALL = 41, C_FORMAT_NULL,
  C_FORMAT_ND_RNN_BIAS, C_FORMAT_FRACTAL_ZN_RNN, C_FORMAT_NYUV, C_FORMAT_NYUV_A, C_FORMAT_FRACTAL_Z_WINO = 48,
  C_FORMAT_C1HWC0, C_FORMAT_FRACTAL_NZ_C0_16, C_FORMAT_FRACTAL_NZ_C0_32, C_FORMAT_FRACTAL_NZ_C0_2,
  C_FORMAT_FRACTAL_NZ_C0_4, C_FORMAT_FRACTAL_NZ_C0_8
};
// clang-format on

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_INPUT(index) (::aicore::abi::kKeyOfInput + (index))
#define ASCENDC_TPL_OUTPUT(index) (::aicore::abi::kKeyOfOutput + (index))
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_AICORE 2
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_MIX_VECTOR_CORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10

#define AICORE_KEY_PART(name, kind, ...) ::aicore::sdk::op::KeyPart(name, ::aicore::abi::KeyPartKind::kind, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) AICORE_KEY_PART(#name, Plain, 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) AICORE_KEY_PART(#name, NativeType, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) AICORE_KEY_PART(#name, Plain, 8, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) AICORE_KEY_PART(#name, Listed, bits, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) AICORE_KEY_PART(#name, Plain, 1, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) AICORE_KEY_PART(#name, CoreKind, 8, __VA_ARGS__)

#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) AICORE_KEY_PART(#name, Listed, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) AICORE_KEY_PART("", CoreKind, 8, __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) AICORE_KEY_PART("", Determinism, 1, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) AICORE_KEY_PART(#__VA_ARGS__, Struct, 0)

#define ASCENDC_TPL_ARGS_DECL(type, ...)                                                                               \
  [[maybe_unused]] static const std::pair<const char *, ::aicore::sdk::op::KeyParts> aicoreRegisteredKeyParts {        \
    #type, { __VA_ARGS__ }                                                                                             \
  }
#define ASCENDC_TPL_ARGS_SEL(...)                                                                                      \
  ::aicore::sdk::op::KeyParts { __VA_ARGS__ }
#define ASCENDC_TPL_SEL(...)                                                                                           \
  [[maybe_unused]] static auto *const aicoreRegisteredKeys =                                                           \
      ::aicore::sdk::op::noteKeys(aicoreRegisteredKeyParts.first, aicoreRegisteredKeyParts.second, {__VA_ARGS__})

#define GET_TPL_TILING_KEY(...)                                                                                        \
  ::aicore::sdk::op::templateKey(*aicoreRegisteredKeys, ::aicore::sdk::Caller()("GET_TPL_TILING_KEY"), __VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

// How a kernel reads its tiling data. The plan adds GET_TILING_DATA, which needs the struct's name.
#pragma once

#include <cstring>

#include "aicore/build_abi.h"
#include "aicore/library/abi.h"
#include "aicore/operator/abi.h"
#include "aicore/plain_code.h"
#include "aicore/support.h"

namespace aicore::sdk::op {

inline void readTiling(void *copy, AnyPointer<const void> tiling, size_t offset, size_t bytes, Caller at = {}) {
  abi::aicore_operator_macro(at("GET_TILING_DATA"));
  abi::aicore_op_check_tiling(at("GET_TILING_DATA"), offset + bytes);
  std::memcpy(copy, static_cast<const char *>(tiling.pointer) + offset, bytes);
  abi::aicore_plain_copy(copy, static_cast<const char *>(tiling.pointer) + offset, bytes);
}

/// The COPY_TILING macros take a member of the tiling data, or a pointer.
template <typename T> AICORE_TRANSPARENT inline const void *startOf(T &&source, const char *macro, Caller at = {}) {
  if constexpr (!std::is_pointer_v<ValueOf<std::remove_reference_t<T>>>) {
    return startOf(&source, macro, at);
  } else {
    if constexpr (!std::is_convertible_v<T, const volatile __gm__ void *>)
      abi::failWith(at(macro), abi::Fault::WrongPosition, "the source of {} must come from {}",
                    {macro, "GET_TILING_DATA_PTR_WITH_STRUCT"}, "", abi::Outcome::Warning);
    return (const void *)source;
  }
}

} // namespace aicore::sdk::op

#define REGISTER_NONE_TILING

#define __tiling_data_ptr__ __gm__

#define GET_TILING_DATA_WITH_STRUCT(Struct, variable, tiling)                                                          \
  Struct variable;                                                                                                     \
  ::aicore::sdk::op::readTiling(&variable, tiling, 0, sizeof variable);
#define GET_TILING_DATA_MEMBER(Struct, member, variable, tiling)                                                       \
  decltype(Struct::member) variable;                                                                                   \
  ::aicore::sdk::op::readTiling(&variable, tiling, offsetof(Struct, member), sizeof variable);
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, pointer, tiling)                                                       \
  AICORE_OPERATOR_MACRO("GET_TILING_DATA_PTR_WITH_STRUCT")                                                             \
  ::aicore::abi::aicore_op_check_tiling(::aicore::sdk::Caller()("GET_TILING_DATA_PTR_WITH_STRUCT"), sizeof(Struct));   \
  __gm__ Struct *pointer = (__gm__ Struct *)(tiling);
#define COPY_TILING_WITH_STRUCT(Struct, source, pointer)                                                               \
  AICORE_OPERATOR_MACRO("COPY_TILING_WITH_STRUCT")                                                                     \
  Struct pointer##Copy;                                                                                                \
  Struct *pointer = static_cast<Struct *>(__builtin_memcpy(                                                            \
      &pointer##Copy, ::aicore::sdk::op::startOf(source, "COPY_TILING_WITH_STRUCT"), sizeof(Struct)));
#define COPY_TILING_WITH_ARRAY(Element, count, source, pointer)                                                        \
  AICORE_OPERATOR_MACRO("COPY_TILING_WITH_ARRAY")                                                                      \
  Element pointer##Copy[count];                                                                                        \
  Element(*pointer)[count] = &pointer##Copy;                                                                           \
  __builtin_memcpy(pointer##Copy, ::aicore::sdk::op::startOf(source, "COPY_TILING_WITH_ARRAY"), sizeof pointer##Copy);

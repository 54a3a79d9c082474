// Tiling data in its macro form. One struct serves both sides: the host calls set_x and get_x, and the kernel reads x.
#pragma once

#include <cstring>

#include "aicore/operator/abi.h"
#include "aicore/support.h"

namespace aicore::sdk::op {

template <typename Fields> struct TilingDef {
  size_t GetDataSize() const { return sizeof(Fields); }
  void SaveToBuffer(void *data, size_t capacity, Caller at = {}) const {
    if (capacity < sizeof(Fields)) abi::aicore_op_fail(at("SaveToBuffer"), "is given less room than the data takes");
    std::memcpy(data, static_cast<const Fields *>(this), sizeof(Fields));
  }
};

} // namespace aicore::sdk::op

#define BEGIN_TILING_DATA_DEF(Name) struct Name : ::aicore::sdk::op::TilingDef<Name> {
#define END_TILING_DATA_DEF                                                                                            \
  }                                                                                                                    \
  ;

#define TILING_DATA_FIELD_DEF(Type, name)                                                                              \
  Type name{};                                                                                                         \
  void set_##name(Type aicoreValue) { name = aicoreValue; }                                                            \
  Type get_##name() const { return name; }
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                                                   \
  Type name[count]{};                                                                                                  \
  void set_##name(const Type *aicoreValues) { std::memmove(name, aicoreValues, sizeof name); }                         \
  Type *get_##name() { return name; }
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name{};

// The plan reads this from the source.
#define REGISTER_TILING_DATA_CLASS(type, Name) static_assert(sizeof(Name) > 0);

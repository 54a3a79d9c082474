// Tiling data in its macro form. The host notes each field as it starts, and the kernel gets a plain struct of them.
#pragma once

#include <cstring>

#include "aicore/operator/abi.h"
#include "aicore/support.h"

namespace aicore::sdk::tilings {
/// Only the library's own tiling structs find this, by their namespace.
void isOfLibrary(const auto &tiling);
} // namespace aicore::sdk::tilings

namespace aicore::sdk::op {

/// Zero, except in the trial that finds the fields which the host never sets.
extern uint8_t tilingFiller;

/// Keeps a field whose type its macro's page does not list. It is met before the run can report anything.
void noteUnlisted(const char *name, const char *writtenType, bool asStruct, Caller at);
/// Warns of each, once, and of the slips in how this struct is named and registered.
void checkTilingStruct(const char *structName, const abi::Site *site);

void warnOfShortArray(Caller at);

/// What an array field is set from. Only an array's own type tells its length.
template <typename T, size_t kCount> struct ArraySource {
  const T *elements;
  size_t length = kCount;

  template <typename Given>
    requires std::is_convertible_v<Given, const T *>
  ArraySource(Given &&given, Caller at = {}) : elements(given) {
    if constexpr (constexpr size_t kGiven = std::extent_v<std::remove_reference_t<Given>>;
                  kGiven != 0 && kGiven < kCount) {
      warnOfShortArray(at);
      length = kGiven;
    }
  }
};

template <typename Fields> struct TilingDef {
  size_t GetDataSize() const { return sizeof(Fields); }
  void SaveToBuffer(void *data, size_t capacity, Caller at = {}) const {
    checkTilingStruct(Fields::aicoreName, at("SaveToBuffer"));
    if (capacity < sizeof(Fields)) abi::aicore_op_fail(at("SaveToBuffer"), "is given less room than the data takes");
    std::memcpy(data, static_cast<const Fields *>(this), sizeof(Fields));
  }
};

// These keep what the survey then declares. Each returns true, so that it can initialise a static variable.
bool noteStruct(const char *name);
bool noteField(const char *name, const char *structType, abi::Type type, uint32_t count);
bool noteTiling(const char *owner, const char *structName);
void declareTilingStructs();

template <typename T> bool noteField(const char *name, const char *writtenType, uint32_t count) {
  if constexpr (std::is_enum_v<T>) return noteField<std::underlying_type_t<T>>(name, writtenType, count);
  else if constexpr (std::is_arithmetic_v<T> || kIsFloat16<T>) return noteField(name, nullptr, typeOf<T>(), count);
  else if constexpr (requires { T::aicoreName; }) return noteField(name, T::aicoreName, {}, count);
  else return noteField(name, writtenType, {}, count);
}

/// Hides the other from all lookup but that by argument.
void isOfLibrary() = delete;

template <typename T> bool checkField(const char *name, const char *writtenType, bool asStruct, Caller at = {}) {
  constexpr bool kIsNumber = (std::is_integral_v<T> && !std::is_same_v<T, bool>) || std::is_same_v<T, float>;
  constexpr bool kIsTiling = std::is_base_of_v<TilingDef<T>, T> || requires(T tiling) { isOfLibrary(tiling); };
  if (!(asStruct ? kIsTiling : kIsNumber)) noteUnlisted(name, writtenType, asStruct, at);
  return true;
}

} // namespace aicore::sdk::op

#define AICORE_JOINED(left, right) left##right
#ifdef AICORE_HOST_PASS
#define AICORE_NOTE(name, ...)                                                                                         \
  static inline const bool AICORE_JOINED(aicoreNoted, name) = ::aicore::sdk::op::__VA_ARGS__;
#define AICORE_FILL_FIELDS(Name)                                                                                       \
  Name() {                                                                                                             \
    if (::aicore::sdk::op::tilingFiller != 0)                                                                          \
      std::memset(static_cast<void *>(this), ::aicore::sdk::op::tilingFiller, sizeof(Name));                           \
  }
#else
#define AICORE_FILL_FIELDS(Name)
#define AICORE_NOTE(...)
#endif

#define AICORE_NOTE_FIELD(Type, name, count, asStruct)                                                                 \
  AICORE_NOTE(_##name,                                                                                                 \
              noteField<Type>(#name, #Type, count) && ::aicore::sdk::op::checkField<Type>(#name, #Type, asStruct))

#define BEGIN_TILING_DATA_DEF(Name)                                                                                    \
  struct Name : ::aicore::sdk::op::TilingDef<Name> {                                                                   \
    static constexpr const char *aicoreName = #Name;                                                                   \
    AICORE_FILL_FIELDS(Name)                                                                                           \
    AICORE_NOTE(Struct, noteStruct(#Name))
#define END_TILING_DATA_DEF                                                                                            \
  }                                                                                                                    \
  ;

#define TILING_DATA_FIELD_DEF(Type, name)                                                                              \
  Type name{};                                                                                                         \
  AICORE_NOTE_FIELD(Type, name, 0, false)                                                                              \
  void set_##name(Type aicoreValue) { name = aicoreValue; }                                                            \
  Type get_##name() const { return name; }
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                                                   \
  Type name[count]{};                                                                                                  \
  AICORE_NOTE_FIELD(Type, name, count, false)                                                                          \
  void set_##name(::aicore::sdk::op::ArraySource<Type, (count)> aicoreValues) {                                        \
    std::memmove(name, aicoreValues.elements, aicoreValues.length * sizeof(Type));                                     \
  }                                                                                                                    \
  Type *get_##name() { return name; }
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name)                                                                       \
  Type name{};                                                                                                         \
  AICORE_NOTE_FIELD(Type, name, 0, true)

#define REGISTER_TILING_DATA_CLASS(type, Name) AICORE_NOTE(_##type, noteTiling(#type, Name::aicoreName))

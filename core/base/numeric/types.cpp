#include "base/numeric/types.h"

#include <array>

namespace aicore {
namespace {

struct Names {
  std::string_view source, numpy;
};

constexpr std::array<Names, kTypeCount> kNames{{
    {"int8_t", "int8"},
    {"uint8_t", "uint8"},
    {"int16_t", "int16"},
    {"uint16_t", "uint16"},
    {"int32_t", "int32"},
    {"uint32_t", "uint32"},
    {"int64_t", "int64"},
    {"uint64_t", "uint64"},
    {"half", "float16"},
    {"bfloat16_t", "bfloat16"},
    {"float", "float32"},
    {"double", "float64"},
    {"bool", "bool"},
    {"int4b_t", "int4"},
    {"fp4x2_e2m1_t", "float4_e2m1fn"},
    {"fp4x2_e1m2_t", "float4_e1m2fn"},
    {"fp8_e4m3fn_t", "float8_e4m3fn"},
    {"fp8_e5m2_t", "float8_e5m2"},
    {"fp8_e8m0_t", "float8_e8m0"},
    {"hifloat8_t", "hifloat8"},
    {"complex32", ""},
    {"complex64", ""},
    {"a struct", ""},
}};

} // namespace

std::string_view nameOf(Type type) { return kNames.at(static_cast<size_t>(type)).source; }

std::string_view numpyNameOf(Type type) {
  return type <= Type::Bool ? kNames[static_cast<size_t>(type)].numpy : nameOf(type);
}

std::optional<Type> typeNamed(std::string_view name) {
  for (size_t i = 0; i < kTypeCount; ++i) {
    if (!kNames[i].numpy.empty() && (kNames[i].source == name || kNames[i].numpy == name)) return static_cast<Type>(i);
  }
  return std::nullopt;
}

int64_t sizeOf(Type type) {
  if (isComplex(type)) return type == Type::Complex32 ? 4 : 8;
  return withType(type, []<typename T>(std::type_identity<T>) { return static_cast<int64_t>(sizeof(T)); });
}

int64_t bytesOfElements(Type type, int64_t count) { return isFourBit(type) ? (count + 1) / 2 : count * sizeOf(type); }

std::string TypeSet::describe() const {
  std::string text;
  for (size_t i = 0; i < kTypeCount; ++i) {
    if (contains(static_cast<Type>(i))) text.append(text.empty() ? "" : ", ").append(kNames[i].source);
  }
  return text;
}

} // namespace aicore

#include "frontend/project/tensor_data.h"

#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "base/numeric/packed_lanes.h"
#include "base/numeric/small_floats.h"
#include "model/memory/global_memory.h"

namespace aicore {
namespace {

/// SplitMix64, scaled to [0, 1).
double nextUniform(uint64_t &state) {
  uint64_t mixed = state += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
  return static_cast<double>((mixed ^ mixed >> 31) >> 11) * 0x1p-53;
}

template <typename T> void requireFits(const Field &field, double value, Type type) {
  if constexpr (std::is_integral_v<T>) {
    if (value >= static_cast<double>(std::numeric_limits<T>::min()) &&
        value < static_cast<double>(std::numeric_limits<T>::max()) + 1)
      return;
    field.reject(say("leads to the value {}, which does not fit {}", value, nameOf(type)));
  }
}

template <typename T>
void fillElements(const Project &project, const Fill &fill, Type type, uint8_t *elements, size_t count) {
  const double first = project.number(fill.first), second = project.number(fill.second);
  requireFits<T>(fill.first, first, type);
  if (fill.kind == Fill::Kind::Sequence) {
    requireFits<T>(fill.second, first + second * std::max(static_cast<double>(count) - 1, 0.0), type);
    for (size_t i = 0; i < count; ++i) setLane(elements, i, static_cast<T>(first + second * static_cast<double>(i)));
    return;
  }
  requireFits<T>(fill.second, second, type);
  if (second < first) fill.second.reject("is below the minimum");
  if (const double step = project.number(fill.step); step != 0) {
    if (step < 0 || (std::is_integral_v<T> && step != std::floor(step)))
      fill.step.reject("must be above 0, and whole for integers");
    const double period = std::floor((second - first) / step) + 1;
    for (size_t i = 0; i < count; ++i)
      setLane(elements, i, static_cast<T>(first + step * std::fmod(static_cast<double>(i), period)));
    return;
  }
  auto state = static_cast<uint64_t>(project.integer(fill.seed));
  for (size_t i = 0; i < count; ++i) {
    const double fraction = nextUniform(state);
    setLane(elements, i,
            static_cast<T>(std::is_integral_v<T> ? std::min(std::floor(first + (second - first + 1) * fraction), second)
                                                 : first + (second - first) * fraction));
  }
}

/// As floats.
std::vector<uint8_t> widened(Type type, const uint8_t *data, int64_t count) {
  std::vector<uint8_t> floats(count * sizeof(float));
  for (int64_t i = 0; i < count; ++i) setLane(floats.data(), i, static_cast<float>(readDouble(type, data + i)));
  return floats;
}

Type chooseType(const Project &project, const Field &field) {
  if (const std::optional<Type> type = typeNamed(field.text)) return *type;
  const bool isPlainWord =
      field.text.find_first_of("'?") == std::string::npos && !project.parameters.contains(field.text);
  const std::string name = isPlainWord ? field.text : toString(project.evaluate(field));
  if (const std::optional<Type> type = typeNamed(name)) return *type;
  field.reject(say("is '{}', which is not an element type", name),
               "The types are half, bfloat16, float, double, bool, int8 to int64, uint8 to uint64, float8_e4m3fn, "
               "float8_e5m2, float8_e8m0, hifloat8, int4, float4_e2m1fn and float4_e1m2fn.");
}

} // namespace

TensorInfo describeTensor(const Project &project, const Argument &argument, const TensorSpec &spec) {
  TensorInfo info{chooseType(project, spec.type), {}, 1, argument.name.text};
  for (const Field &field : spec.shape) {
    const int64_t extent = info.shape.emplace_back(project.integer(field));
    if (extent < 0) field.reject(say("is {}, but must not be negative", extent));
    info.elements *= std::min(extent, GlobalMemory::kCapacity + 1);
    if (extent > GlobalMemory::kCapacity || info.elements > GlobalMemory::kCapacity / sizeOf(info.type)) {
      throw Fatal(
          {Code::Limit,
           Severity::Error,
           say("'{}' is larger than the model's {} MiB of GM", argument.name.text, GlobalMemory::kCapacity >> 20),
           "Use a smaller shape.",
           {field.location()}});
    }
  }
  constexpr int64_t kMostBytesInTrial = 16 << 20;
  if (project.options.isTrial && info.elements * sizeOf(info.type) > kMostBytesInTrial)
    throw Fatal({Code::Limit, Severity::Error, say("'{}' is too large for guessed arguments", argument.name.text)});
  return info;
}

void fillTensor(const Project &project, const Fill &fill, Type type, std::span<uint8_t> data) {
  if (type == Type::Int4) {
    fillElements<int8_t>(project, fill, type, data.data(), data.size());
    for (uint8_t &element : data) {
      const auto value = std::bit_cast<int8_t>(element);
      if (value < -8 || value > 7)
        fill.first.reject(say("leads to the value {}, which does not fit {}", double(value), nameOf(type)));
      element &= 15;
    }
    return;
  }
  if (isSmallFloat(type)) {
    std::vector<double> values(data.size());
    fillElements<double>(project, fill, type, reinterpret_cast<uint8_t *>(values.data()), values.size());
    for (const double value : values) {
      if (isFourBit(type) && !isWithinFourBitFloat(value, type))
        fill.first.reject(say("leads to the value {}, which does not fit {}", value, nameOf(type)));
    }
    std::ranges::transform(values, data.begin(), [&](double value) { return nearestSmallFloat(value, type); });
    return;
  }
  withType(type, [&]<typename T>(std::type_identity<T>) {
    fillElements<T>(project, fill, type, data.data(), data.size() / sizeof(T));
  });
}

std::string describeElement(Type type, const uint8_t *data, int64_t index) {
  if (isCoded(type)) return describeElement(Type::Float, widened(type, data + index, 1).data(), 0);
  return withType(type, [&]<typename T>(std::type_identity<T>) {
    const T value = laneAt<T>(data, index);
    // NOLINTNEXTLINE(bugprone-branch-clone): the branches format different types.
    if constexpr (std::is_integral_v<T>) return fmt::format("{}", value);
    else if (std::isnan(static_cast<double>(value))) return std::string("NaN");
    else if constexpr (kIsFloat16<T>) return fmt::format("{:.5g}", static_cast<float>(value));
    else return fmt::format("{}", value);
  });
}

Tolerance defaultTolerance(Type type) {
  const double bound = type == Type::BFloat16 ? 1e-2 : type == Type::Half ? 1e-3 : isFloatingPoint(type) ? 1e-4 : 0;
  return {{bound, bound}};
}

Comparison compareTensors(const TensorInfo &info, const uint8_t *actual, const uint8_t *expected,
                          const Tolerance &tolerance) {
  if (isCoded(info.type))
    return compareTensors({Type::Float, info.shape, info.elements}, widened(info.type, actual, info.elements).data(),
                          widened(info.type, expected, info.elements).data(), tolerance);
  constexpr uint8_t kOutlier = 2;
  Comparison result{std::vector<uint8_t>(info.elements)};
  withType(info.type, [&]<typename T>(std::type_identity<T>) {
    for (int64_t i = 0; i < info.elements; ++i) {
      const T gotValue = laneAt<T>(actual, i), wantValue = laneAt<T>(expected, i);
      const auto got = static_cast<double>(gotValue), want = static_cast<double>(wantValue);
      if (gotValue == wantValue || (std::isnan(got) && std::isnan(want))) continue;
      // Two 64-bit integers can differ and still be the same double.
      const double error = std::is_integral_v<T> ? std::max(std::abs(got - want), 1.0) : std::abs(got - want);
      if (std::isfinite(error)) result.maxError = std::max(result.maxError, error);
      const auto isWithin = [&](Tolerance::Bound bound) {
        return std::isfinite(error) && error <= bound.absolute + bound.relative * std::abs(want);
      };
      if (isWithin(tolerance.usual)) continue;
      const bool isOutlier = isWithin(tolerance.outlier);
      result.wrong[i] = isOutlier ? kOutlier : 1;
      ++(isOutlier ? result.outliers : result.mismatches);
    }
  });
  // 7% of 100 must not be rounded up from 7.000000000000001.
  result.outliersAllowed =
      static_cast<int64_t>(std::ceil(tolerance.outlierShare * static_cast<double>(info.elements) * (1 - 0x1p-50)));
  const bool areTooMany = result.outliers > result.outliersAllowed;
  if (result.outliers != 0) std::ranges::replace(result.wrong, kOutlier, static_cast<uint8_t>(areTooMany));
  if (areTooMany) result.mismatches += result.outliers;
  return result;
}

} // namespace aicore

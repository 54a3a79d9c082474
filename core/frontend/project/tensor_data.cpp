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

void requireFits(const Field &field, double value, Type type, Type stored) {
  const bool fits = withType(stored, [&]<typename T>(std::type_identity<T>) {
    if constexpr (std::is_integral_v<T>)
      return value >= static_cast<double>(std::numeric_limits<T>::min()) &&
             std::floor(value) <= static_cast<double>(std::numeric_limits<T>::max());
    else return true;
  });
  if (!fits) field.reject(say("leads to the value {}, which does not fit {}", value, nameOf(type)));
}

/// As a double, the largest 64-bit integer is one more than itself.
template <typename T> T narrowed(double value) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(double)) {
    if (value >= static_cast<double>(std::numeric_limits<T>::max())) return std::numeric_limits<T>::max();
  }
  return static_cast<T>(value);
}

/// Stores `valueAt(i)` for each element in turn. Only the conversion is compiled for each type.
template <typename ValueAt> void storeValues(Type stored, uint8_t *elements, size_t count, ValueAt valueAt) {
  using Store = void (*)(std::span<const double>, uint8_t *);
  const Store store = withType(stored, []<typename T>(std::type_identity<T>) -> Store {
    return [](std::span<const double> values, uint8_t *to) {
      for (size_t i = 0; i < values.size(); ++i) setLane(to, i, narrowed<T>(values[i]));
    };
  });
  std::array<double, 256> values;
  for (size_t done = 0; done < count; done += values.size()) {
    const std::span some(values.data(), std::min(values.size(), count - done));
    for (size_t i = 0; i < some.size(); ++i) some[i] = valueAt(static_cast<double>(done + i));
    store(some, elements + done * sizeOf(stored));
  }
}

/// `stored` is the type that `elements` have, which is `type` unless that is coded.
void fillElements(const Project &project, const Fill &fill, Type type, Type stored, uint8_t *elements, size_t count) {
  const double first = project.number(fill.first), second = project.number(fill.second);
  const bool isWhole = !isFloatingPoint(stored);
  requireFits(fill.first, first, type, stored);
  if (fill.kind == Fill::Kind::Sequence) {
    requireFits(fill.second, first + second * std::max(static_cast<double>(count) - 1, 0.0), type, stored);
    return storeValues(stored, elements, count, [&](double i) { return first + second * i; });
  }
  requireFits(fill.second, second, type, stored);
  if (second < first) fill.second.reject("is below the minimum");
  if (const double step = project.number(fill.step); step != 0) {
    if (step < 0 || (isWhole && step != std::floor(step))) fill.step.reject("must be above 0, and whole for integers");
    const double period = std::floor((second - first) / step) + 1;
    return storeValues(stored, elements, count, [&](double i) { return first + step * std::fmod(i, period); });
  }
  auto state = static_cast<uint64_t>(project.integer(fill.seed));
  storeValues(stored, elements, count, [&](double /*i*/) {
    const double fraction = nextUniform(state);
    return isWhole ? std::min(std::floor(first + (second - first + 1) * fraction), second)
                   : first + (second - first) * fraction;
  });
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
    fillElements(project, fill, type, Type::Int8, data.data(), data.size());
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
    fillElements(project, fill, type, Type::Double, reinterpret_cast<uint8_t *>(values.data()), values.size());
    for (const double value : values) {
      if (isFourBit(type) && !isWithinFourBitFloat(value, type))
        fill.first.reject(say("leads to the value {}, which does not fit {}", value, nameOf(type)));
    }
    std::ranges::transform(values, data.begin(), [&](double value) { return nearestSmallFloat(value, type); });
    return;
  }
  fillElements(project, fill, type, type, data.data(), data.size() / sizeOf(type));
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

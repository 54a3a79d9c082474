#include "frontend/project/tensor_file.h"

#include "frontend/project/layout.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <set>

#include <fmt/ranges.h>

#include "base/numeric/small_floats.h"
#include "base/text/path.h"
#include "base/text/words.h"

namespace aicore {
namespace {

/// How many elements lie within each of the innermost axes.
std::set<int64_t> strides(std::span<const int64_t> shape) {
  std::set<int64_t> found{1};
  int64_t product = 1;
  for (size_t axis = shape.size(); axis-- > 0;) found.insert(product *= shape[axis]);
  return found;
}

void readGiven(const Project &project, const GivenTensor &given, TensorFile file) {
  file.origin = given.isExpected ? say("an array is expected of '{}'", given.name)
                                 : say("an array is given for '{}'", given.name);
  // A caller may have no such types, and float holds all their values.
  const Type type = file.info.type;
  const bool standsIn = given.type == Type::Float && (type == Type::BFloat16 || isCoded(type));
  if (!given.isExpected && given.type != type && !standsIn)
    file.reject(say("whose elements are {}, but the tensor's are {}", numpyNameOf(given.type), numpyNameOf(type)),
                "Convert it with astype.");
  const std::string elements = project.readFile(file.field);
  readArray(file, {given.type, given.shape, elements});
}

/// Reads `data.npz`, or `data.npz#key`. Returns false for any other kind of file.
bool readOneOfSeveral(const Project &project, const TensorFile &file) {
  const std::string &written = file.field.text, lower = lowerCase(written) + '#';
  for (const std::string_view ending : {".npz#", ".safetensors#"}) {
    if (lower.find(ending) == std::string::npos) continue;
    const size_t end = lower.find(ending) + ending.size() - 1;
    const std::string path = written.substr(0, end), key = written.substr(std::min(end + 1, written.size()));
    const std::string bytes = project.readFile({path, file.field.path, file.field.line});
    if (ending == ".npz#") readNpz(file, project.files, path, key);
    else readSafetensors(file, bytes, key);
    return true;
  }
  return false;
}

} // namespace

void TensorFile::reject(const Text &problem, Text help) const {
  if (!origin.empty()) rejectInput(say("{}, {}", origin, problem), std::move(help));
  field.reject(say("names {}, {}", field.text, problem), std::move(help));
}

bool TensorFile::store(int64_t index, double value) const {
  if (isSmallFloat(info.type)) {
    data[index] = nearestSmallFloat(value, info.type);
    const double stored = readDouble(info.type, &data[index]);
    if (isFourBit(info.type)) return isWithinFourBitFloat(value, info.type);
    return std::isnan(value) || stored == value || (info.type != Type::Fp8E8M0 && std::isfinite(stored));
  }
  if (!isFloatingPoint(info.type)) {
    return std::trunc(value) == value && std::abs(value) < 0x1p64 &&
           store(index, value < 0, static_cast<uint64_t>(std::abs(value)));
  }
  return withType(info.type, [&]<typename T>(std::type_identity<T>) {
    if constexpr (std::is_integral_v<T>) {
      return false;
    } else {
      const auto element = static_cast<T>(std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value);
      std::memcpy(&data[index * sizeof(T)], &element, sizeof(T));
      return std::isinf(static_cast<double>(element)) == std::isinf(value);
    }
  });
}

bool TensorFile::store(int64_t index, bool isNegative, uint64_t magnitude) const {
  if (isFloatingPoint(info.type) || isSmallFloat(info.type))
    return store(index, (isNegative ? -1.0 : 1.0) * static_cast<double>(magnitude));
  if (info.type == Type::Int4) {
    data[index] = (isNegative ? 0 - magnitude : magnitude) & 15;
    return magnitude <= (isNegative ? 8 : 7);
  }
  return withType(info.type, [&]<typename T>(std::type_identity<T>) {
    if constexpr (std::is_integral_v<T>) {
      const uint64_t highest = info.type == Type::Bool ? 1 : std::numeric_limits<T>::max();
      const auto element = static_cast<T>(isNegative ? 0 - magnitude : magnitude);
      std::memcpy(&data[index * sizeof(T)], &element, sizeof(T));
      return magnitude <= (!isNegative ? highest : std::is_signed_v<T> ? highest + 1 : 0);
    } else {
      return false;
    }
  });
}

void TensorFile::requireShape(std::span<const int64_t> shape) const {
  double elements = 1;
  for (const int64_t extent : shape) elements *= static_cast<double>(extent);
  const Text problem =
      say("which has the shape [{}], but the tensor's is [{}]", Text::verbatim(fmt::to_string(fmt::join(shape, ", "))),
          Text::verbatim(fmt::to_string(fmt::join(info.shape, ", "))));
  if (elements != static_cast<double>(info.elements))
    reject(problem, origin.empty() ? Text("Change the shape, or save the data again.") : Text());
  if (info.elements == 0) return;
  const std::set<int64_t> theirs = strides(shape), ours = strides(info.shape);
  if (!std::ranges::includes(theirs, ours) && !std::ranges::includes(ours, theirs))
    reject(problem, "It may be transposed. To have it read in the order that it has, save it flat.");
}

void readTensor(const Project &project, const Field &field, const TensorInfo &info, std::span<uint8_t> data) {
  const TensorFile file{field, info, data};
  const std::vector<GivenTensor> &all = project.options.tensors;
  if (const auto given = std::ranges::find(all, field.text, &GivenTensor::file); given != all.end())
    return readGiven(project, *given, file);
  if (readOneOfSeveral(project, file)) return;
  const std::string bytes = project.readFile(field);
  const std::string extension = lowerCase(extensionOf(field.text));
  if (extension == ".npy" || bytes.starts_with("\x93NUMPY")) {
    readNpy(file, bytes);
  } else if (extension == ".csv" || extension == ".tsv" || extension == ".txt") {
    readCsv(file, project.files.readText(field.text).value_or(""));
  } else if (bytes.size() == data.size()) {
    std::ranges::copy(bytes, data.begin());
  } else if (isFourBit(info.type) && std::ssize(bytes) == bytesOfElements(info.type, info.elements)) {
    std::ranges::copy(unpackHalfBytes(reinterpret_cast<const uint8_t *>(bytes.data()), info.elements), data.begin());
  } else if (bytes.starts_with("PK\3\4")) {
    file.reject("which is an archive", "Arrays from numpy.savez must end in .npz. Save a sheet as CSV.");
  } else {
    file.reject(say("which has {} bytes, but {} elements of {} take {}", bytes.size(), info.elements, nameOf(info.type),
                    bytesOfElements(info.type, info.elements)),
                "The file holds raw elements, as numpy's tofile writes them. A file of text must end in .csv or .txt.");
  }
}

} // namespace aicore

// NumPy's .npy format, versions 1 to 3.
#include <charconv>
#include <cstring>

#include "frontend/project/tensor_file.h"

namespace aicore {
namespace {

[[noreturn]] void rejectHeader(const TensorFile &file) {
  file.reject("which does not start with a whole .npy header", "Save it with numpy.save. Raw elements go in a .bin.");
}

/// The text from the start of a key's value, in a Python dictionary.
std::string_view valueOf(const TensorFile &file, std::string_view dictionary, std::string_view key) {
  const size_t colon = dictionary.find(':', dictionary.find(key));
  const size_t start = colon == std::string_view::npos ? colon : dictionary.find_first_not_of(' ', colon + 1);
  if (start == std::string_view::npos) rejectHeader(file);
  return dictionary.substr(start);
}

std::vector<int64_t> readShape(const TensorFile &file, std::string_view tuple) {
  if (!tuple.starts_with('(') || tuple.find(')') == std::string_view::npos) rejectHeader(file);
  std::vector<int64_t> shape;
  // Python 2 wrote an L after each.
  for (size_t at = 1; tuple[at = tuple.find_first_not_of(" ,L", at)] != ')';) {
    const auto [end, error] = std::from_chars(&tuple[at], &tuple.back(), shape.emplace_back());
    if (error != std::errc() || shape.back() < 0) rejectHeader(file);
    at = static_cast<size_t>(end - tuple.data());
  }
  return shape;
}

Type typeOf(const TensorFile &file, std::string_view descr) {
  using enum Type;
  constexpr std::pair<std::string_view, Type> kKnown[]{
      {"f2", Half},  {"f4", Float},  {"f8", Double}, {"i1", Int8},   {"i2", Int16}, {"i4", Int32},  {"i8", Int64},
      {"u1", UInt8}, {"u2", UInt16}, {"u4", UInt32}, {"u8", UInt64}, {"b1", Bool},  {"f1", Fp8E5M2}};
  const std::string_view code = descr.size() == 3 ? descr.substr(1) : "";
  for (const auto &[name, type] : kKnown) {
    if (name == code) return type;
  }
  // Libraries that add a type to NumPy save it as opaque bytes.
  const Type own = file.info.type;
  if ((code == "V2" && own == BFloat16) || (code == "V1" && isCoded(own))) return own;
  file.reject(say("whose elements are of the type '{}'", descr.substr(0, 20)),
              "Convert it to real numbers or integers with astype.");
}

} // namespace

void readNpy(const TensorFile &file, std::string_view bytes) {
  if (bytes.size() < 12 || !bytes.starts_with("\x93NUMPY") || bytes[6] < 1 || bytes[6] > 3) rejectHeader(file);
  const size_t start = bytes[6] == 1 ? 10 : 12;
  uint32_t length = 0;
  std::memcpy(&length, &bytes[8], start - 8);
  if (length > bytes.size() - start) rejectHeader(file);
  const std::string_view dictionary = bytes.substr(start, length), value = valueOf(file, dictionary, "descr");
  const std::string_view descr =
      value.starts_with('[') ? "a record" : value.substr(1, value.find_first_of("'\"", 1) - 1);
  readArray(file,
            {typeOf(file, descr), readShape(file, valueOf(file, dictionary, "shape")), bytes.substr(start + length),
             valueOf(file, dictionary, "fortran_order").starts_with("True"), descr.starts_with('>')});
}

} // namespace aicore

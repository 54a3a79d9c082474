// Files that hold several arrays by name: NumPy's .npz, and safetensors.
#include <algorithm>
#include <cstring>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "frontend/project/tensor_file.h"

namespace aicore {
namespace {

using Json = nlohmann::ordered_json;

std::string choose(const TensorFile &file, const std::vector<std::string> &names, const std::string &key) {
  constexpr size_t kMostListed = 12;
  const std::string &wanted = key.empty() ? file.info.name : key;
  if (std::ranges::find(names, wanted) != names.end()) return wanted;
  if (key.empty() && names.size() == 1) return names[0];
  const std::string listed =
      fmt::format("{}{}", fmt::join(std::span(names).first(std::min(names.size(), kMostListed)), ", "),
                  names.size() > kMostListed ? ", ..." : "");
  file.reject(say("which has no array '{}'", wanted),
              names.empty()
                  ? Text()
                  : say("It has {}. Choose one with # and its name after the file's.", Text::verbatim(listed)));
}

Type typeOf(const TensorFile &file, const std::string &dtype) {
  using enum Type;
  constexpr std::pair<std::string_view, Type> kKnown[]{
      {"F16", Half},  {"BF16", BFloat16},   {"F32", Float},       {"F64", Double},     {"I8", Int8},    {"I16", Int16},
      {"I32", Int32}, {"I64", Int64},       {"U8", UInt8},        {"U16", UInt16},     {"U32", UInt32}, {"U64", UInt64},
      {"BOOL", Bool}, {"F8_E4M3", Fp8E4M3}, {"F8_E5M2", Fp8E5M2}, {"F8_E8M0", Fp8E8M0}};
  for (const auto &[name, type] : kKnown) {
    if (name == dtype) return type;
  }
  file.reject(say("whose elements are of the type '{}'", dtype.substr(0, 20)),
              "Convert it to real numbers or integers with astype.");
}

[[noreturn]] void rejectSafetensors(const TensorFile &file) {
  file.reject("which does not start with a whole safetensors header",
              "It may have been cut short, or be a Git LFS pointer.");
}

std::vector<int64_t> wholeNumbers(const TensorFile &file, const Json &entry, const char *key) {
  if (!entry.contains(key) || !entry[key].is_array()) rejectSafetensors(file);
  std::vector<int64_t> numbers;
  for (const Json &each : entry[key]) {
    if (!each.is_number_unsigned() || numbers.emplace_back(each.get<int64_t>()) < 0) rejectSafetensors(file);
  }
  return numbers;
}

} // namespace

void readNpz(const TensorFile &file, Files &files, const std::string &path, const std::string &key) {
  constexpr std::string_view kExtension = ".npy";
  const std::optional<std::vector<std::string>> members = files.listArchive(path);
  if (!members) throw Fatal(unsupported("an .npz file in a native build", {file.field.location()}));
  std::vector<std::string> names;
  for (const std::string &member : *members) {
    if (member.ends_with(kExtension)) names.push_back(member.substr(0, member.size() - kExtension.size()));
  }
  const std::optional<std::string> bytes =
      names.empty() ? std::nullopt : files.unpack(path, choose(file, names, key) + std::string(kExtension));
  if (!bytes)
    file.reject("which is not a whole archive of arrays", "Save it with numpy.savez or numpy.savez_compressed.");
  readNpy(file, *bytes);
}

void readSafetensors(const TensorFile &file, std::string_view bytes, const std::string &key) {
  uint64_t length = 0;
  if (bytes.size() < sizeof length) rejectSafetensors(file);
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.remove_prefix(sizeof length);
  // Deep nesting would fill the stack when it is copied.
  const auto isShallow = [](int depth, Json::parse_event_t /*event*/, Json & /*value*/) { return depth < 4; };
  const Json header =
      length <= bytes.size() ? Json::parse(std::string(bytes.substr(0, length)), isShallow, false) : Json();
  if (!header.is_object()) rejectSafetensors(file);
  bytes.remove_prefix(length);
  std::vector<std::string> names;
  for (const auto &entry : header.items()) {
    if (entry.key() != "__metadata__") names.push_back(entry.key());
  }
  const Json &entry = header[choose(file, names, key)];
  const std::vector<int64_t> offsets = wholeNumbers(file, entry, "data_offsets");
  if (offsets.size() != 2 || offsets[0] > offsets[1] || !entry.contains("dtype") || !entry["dtype"].is_string())
    rejectSafetensors(file);
  readArray(file, {typeOf(file, entry["dtype"].get<std::string>()), wholeNumbers(file, entry, "shape"),
                   bytes.substr(std::min(offsets[0], int64_t{std::ssize(bytes)}), offsets[1] - offsets[0])});
}

} // namespace aicore

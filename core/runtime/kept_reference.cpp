#include "runtime/kept_reference.h"

#include <fmt/ranges.h>

#include "base/report/digest.h"

namespace aicore {
namespace {

std::string_view referenceOf(const HarnessTensor &tensor) {
  return {reinterpret_cast<const char *>(tensor.reference.data()), static_cast<size_t>(tensor.info.bytes())};
}

uint64_t findingsOf(const Machine &machine) {
  uint64_t count = 0;
  for (const Diagnostic &each : machine.diagnostics.all()) count += each.count;
  return count;
}

/// All that decides what the reference is given for it.
std::string describe(const Harness &harness, const Argument &argument) {
  const Project &project = harness.project();
  const auto valueOf = [&](const Field &field) { return fmt::format("{:?} ", toString(project.evaluate(field))); };
  std::string text;
  if (const auto *number = std::get_if<NumberId>(&argument.value)) text = valueOf(project.manifest.numbers[*number]);
  if (const auto *spec = std::get_if<StructSpec>(&argument.value)) {
    for (const auto &[name, number] : spec->fields) text += valueOf(project.manifest.numbers[number]);
  }
  for (const HarnessTensor &tensor : harness.allTensors()) {
    if (tensor.argument != &argument) continue;
    text = fmt::format("{} {} ", nameOf(tensor.info.type), tensor.info.shape);
    if (tensor.spec->file) text += std::to_string(digestOf(referenceOf(tensor)));
    if (const std::optional<Fill> &fill = tensor.spec->fill)
      text += valueOf(fill->first) + valueOf(fill->second) +
              (fill->kind == Fill::Kind::Uniform ? valueOf(fill->seed) + valueOf(fill->step) : "");
  }
  return text + '\n';
}

std::string keyOf(const Harness &harness, std::string_view hostCode) {
  const Manifest &manifest = harness.project().manifest;
  std::string key = fmt::format("{} {}\n", hostCode, harness.project().chip.name);
  for (const auto &each : manifest.reference->arguments) {
    const auto *index = std::get_if<size_t>(&each);
    key += describe(harness, index != nullptr ? manifest.arguments[*index] : std::get<Argument>(each));
  }
  for (const HarnessTensor &tensor : harness.allTensors()) {
    if (tensor.isOutput()) key += tensor.info.name + describe(harness, *tensor.argument);
  }
  return key;
}

} // namespace

bool KeptReference::recall(const Harness &harness, const Machine &machine, std::string_view hostCode) {
  if (hostCode.empty()) return false;
  std::string key = keyOf(harness, hostCode);
  const std::optional<std::string> kept = harness.project().files.recall(key);
  if (!kept) {
    key_ = std::move(key);
    findings_ = findingsOf(machine);
    return false;
  }
  size_t offset = 0;
  for (const HarnessTensor &tensor : harness.allTensors()) {
    if (tensor.isOutput())
      offset += kept->copy(reinterpret_cast<char *>(tensor.reference.data()), tensor.info.bytes(), offset);
  }
  return true;
}

void KeptReference::keep(const Harness &harness, const Machine &machine) const {
  constexpr size_t kMostBytes = size_t{64} << 20;
  if (key_.empty() || findingsOf(machine) != findings_) return;
  std::string bytes;
  for (const HarnessTensor &tensor : harness.allTensors()) {
    if (!tensor.isOutput()) continue;
    if (bytes.size() + referenceOf(tensor).size() > kMostBytes) return;
    bytes += referenceOf(tensor);
  }
  harness.project().files.keep(key_, bytes);
}

} // namespace aicore

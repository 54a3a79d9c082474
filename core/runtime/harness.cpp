#include "runtime/harness.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/report/digest.h"
#include "base/report/ranges.h"
#include "frontend/operator/prototype.h"
#include "runtime/mismatch.h"

namespace aicore {
namespace {

bool holdsPointers(const TensorSpec &spec) { return spec.fill && spec.fill->kind == Fill::Kind::Pointers; }

/// An expression has no word for an infinity or a NaN, but may overflow to one.
std::string expressionFor(double value) {
  if (std::isfinite(value)) return fmt::format("{}", value);
  return value > 0 ? "1e308*9" : value < 0 ? "-1e308*9" : "1e308*9*0";
}

} // namespace

Harness::Harness(const Project &project) : project_(project) {
  for (const Argument &argument : project.manifest.arguments) {
    const auto *spec = std::get_if<TensorSpec>(&argument.value);
    if (spec != nullptr && !project.leavesOut(*spec)) tensors_.push_back(describe(argument, *spec));
  }
  for (const Field &number : project.manifest.numbers) project.evaluate(number);
}

HarnessTensor Harness::describe(const Argument &argument, TensorSpec spec) {
  if (const std::optional<Field> field = std::exchange(spec.shapeText, std::nullopt)) {
    const std::string text = toString(project_.evaluate(*field));
    spec.shapeIsOpen = text == "auto" && spec.role == Role::Output && project_.manifest.operatorType;
    const std::optional<op::Numbers> extents =
        op::readAttribute(op::AttributeKind::ListInt, spec.shapeIsOpen ? "" : text);
    if (!extents) field->reject(say("is '{}', which is not a shape", text), "A shape is written as 8,2048 or 8x2048.");
    for (const abi::Number extent : extents->values)
      spec.shape.push_back({std::to_string(extent.integer), field->path, field->line});
  }
  if (const std::optional<Field> field = spec.isZeroed;
      field && !spec.fill && !spec.file && project_.number(*field) != 0)
    spec.fill = {Fill::Kind::Sequence, {"0", field->path, field->line}, {"0", field->path, field->line}};
  TensorSpec known = specs_.emplace_back(std::move(spec));
  // Until it is settled, an open tensor is an empty one.
  if (known.type.text.empty()) known.type.text = "uint8";
  if (known.shapeIsOpen) known.shape.assign(2, {"0", ""});
  if (known.format != Format::ND && known.shape.size() < 2)
    argument.name.reject("must have at least two axes for a fractal format");
  const TensorInfo info = describeTensor(project_, argument, known);
  return {&argument, &specs_.back(), info, Layout(project_, known, info)};
}

void Harness::settle(HarnessTensor &tensor, Type type, const std::vector<int64_t> &shape,
                     std::optional<double> initialValue) {
  TensorSpec spec = *tensor.spec;
  const auto field = [&](std::string text) { return Field{std::move(text), spec.type.path, spec.type.line}; };
  if (spec.type.text.empty()) spec.type = field(std::string(nameOf(type)));
  if (std::exchange(spec.shapeIsOpen, false)) {
    for (const int64_t extent : shape) spec.shape.push_back(field(std::to_string(extent)));
  }
  if (initialValue && !spec.fill && !spec.file)
    spec.fill = {Fill::Kind::Sequence, field(expressionFor(*initialValue)), field("0")};
  tensor = describe(*tensor.argument, std::move(spec));
}

void Harness::shrink(HarnessTensor &tensor, const std::vector<int64_t> &shape) {
  TensorSpec spec = *tensor.spec;
  spec.shape.clear();
  for (const int64_t extent : shape) spec.shape.push_back({std::to_string(extent), spec.type.path, spec.type.line});
  HarnessTensor smaller = describe(*tensor.argument, std::move(spec));
  smaller.device = tensor.device;
  smaller.reference = std::move(tensor.reference);
  tensor = std::move(smaller);
}

HarnessTensor *Harness::tensorNamed(std::string_view name) {
  const auto found = std::ranges::find(tensors_, project_.manifest.argumentNamed(name), &HarnessTensor::argument);
  return found != tensors_.end() ? &*found : nullptr;
}

std::vector<int64_t> Harness::originShape(const HarnessTensor &tensor) const {
  std::vector<int64_t> shape(tensor.spec->originShape.size());
  std::ranges::transform(tensor.spec->originShape, shape.begin(),
                         [&](const Field &extent) { return project_.integer(extent); });
  return shape.empty() ? tensor.info.shape : shape;
}

Storage Harness::firstValues(const HarnessTensor &tensor) const {
  Storage storage(tensor.info.bytes(), kPoison);
  const std::span<uint8_t> values(storage.data(), tensor.info.bytes());
  if (tensor.spec->fill && !holdsPointers(*tensor.spec))
    fillTensor(project_, *tensor.spec->fill, tensor.info.type, values);
  if (tensor.spec->file) readTensor(project_, *tensor.spec->file, tensor.info, values);
  return storage;
}

bool Harness::watches(const HarnessTensor &tensor) const {
  return project_.options.checks && tensor.spec->role == Role::Output && !tensor.spec->fill && !tensor.spec->file;
}

void Harness::allocatePointees(Machine &machine, HarnessTensor &tensor) const {
  constexpr int64_t kMostPointers = 1 << 16;
  const Field &name = tensor.argument->name;
  const Fill &fill = *tensor.spec->fill;
  const int64_t bytes = project_.integer(fill.first), offset = project_.integer(fill.second);
  if (tensor.info.type != Type::UInt64 && tensor.info.type != Type::Int64)
    tensor.spec->type.reject("must be uint64 or int64 to hold pointers");
  if (offset < 0 || offset >= bytes) fill.first.reject("must be above the offset, which is at least 0");
  if (tensor.info.elements > kMostPointers) name.reject(say("may hold at most {} pointers", kMostPointers));
  for (int64_t i = 0; i < tensor.info.elements; ++i) {
    const Allocation *buffer = machine.gm.allocate(bytes, 0, say("what element {} of '{}' points to", i, name.text));
    if (buffer == nullptr) throw std::bad_alloc();
    machine.stream.notify(
        &Observer::onHostAccess,
        HostAccess{buffer->footprint(), true, machine.sites.intern(kManifestFile, kManifestFile, name.line)});
    const uint64_t address = reinterpret_cast<uintptr_t>(buffer->data + offset);
    std::memcpy(tensor.reference.data() + i * sizeof address, &address, sizeof address);
  }
}

void Harness::begin(Machine &machine) {
  for (HarnessTensor &tensor : tensors_) {
    const Field &name = tensor.argument->name;
    const int64_t bytes = tensor.info.bytes();
    Allocation *device = machine.gm.allocate(bytesOfElements(tensor.info.type, tensor.layout.storedElements()), kPoison,
                                             quotedName(name.text));
    if (device == nullptr) {
      throw Fatal(
          {Code::Limit,
           Severity::Error,
           say("with '{}', the tensors pass the model's {} MiB of GM", name.text, GlobalMemory::kCapacity >> 20),
           "Use smaller shapes.",
           {name.location()}});
    }
    tensor.device = device;
    device->isInput = tensor.spec->role == Role::Input;
    if (name.line != 0) device->sizedAt = {kManifestFile, name.line, 0, say("{} is declared here", device->name)};
    if (project_.options.timingOnly && bytes > Machine::kMostTimingOnlyBytes) continue;
    tensor.reference = firstValues(tensor);
    if (holdsPointers(*tensor.spec)) allocatePointees(machine, tensor);
    if (tensor.spec->fill || tensor.spec->file) {
      tensor.layout.toDevice(tensor.reference.data(), tensor.device->data, tensor.info.type);
      machine.stream.notify(
          &Observer::onHostAccess,
          HostAccess{device->footprint(), true, machine.sites.intern(kManifestFile, kManifestFile, name.line)});
    }
    if (watches(tensor)) unwritten_.watch(machine, *device);
  }
  if (project_.options.checks) machine.stream.subscribe(unwritten_);
}

void *Harness::tensor(uint32_t argument, int64_t elementBytes, bool forReference) {
  const HarnessTensor *given = tensorNamed(project_.manifest.arguments.at(argument).name.text);
  if (given == nullptr) return nullptr;
  const HarnessTensor &tensor = *given;
  if (elementBytes != 1 && elementBytes != sizeOf(tensor.info.type)) {
    tensor.spec->type.reject(say("is {}, but the {}'s parameter points to elements of {} bytes",
                                 nameOf(tensor.info.type), forReference ? "reference" : "kernel", elementBytes));
  }
  return forReference ? tensor.reference.data() : tensor.device->data;
}

abi::Number Harness::number(uint32_t index, bool isInteger, int64_t lowest, uint64_t highest) const {
  const Field &field = project_.manifest.numbers.at(index);
  if (!isInteger) return {0, project_.number(field)};
  const int64_t value = project_.integer(field);
  if (value < lowest || (value > 0 && static_cast<uint64_t>(value) > highest))
    field.reject(say("is {}, but its C++ type holds {} to {}", value, lowest, highest));
  return {value, 0};
}

const char *Harness::text(uint32_t index) {
  return texts_.emplace_back(toString(project_.evaluate(project_.manifest.numbers.at(index)))).c_str();
}

void Harness::reportUnwritten(Machine &machine, HarnessTensor &tensor) const {
  std::vector<uint8_t> stored = unwritten_.unwrittenElements(*tensor.device, sizeOf(tensor.info.type));
  if (isFourBit(tensor.info.type)) {
    for (uint8_t &mark : stored) mark |= mark << 4;
    stored = unpackHalfBytes(stored.data(), tensor.layout.storedElements());
  }
  tensor.unwritten = tensor.layout.toLogical(stored.data(), 1);
  const auto count = std::ranges::count(tensor.unwritten, 1);
  if (count == 0) return;
  const Field &name = tensor.argument->name;
  Diagnostic diagnostic{
      .code = Code::UnwrittenOutput,
      .message = say("the kernel never writes {} of the {} elements of '{}': {}", count, tensor.info.elements,
                     name.text, describeMarked(tensor.unwritten, tensor.info.shape)),
      .help = count == tensor.info.elements
                  ? "Check which branch the kernel takes, each loop's count, and which tensor is copied to."
                  : "A division in the tiling may be dropping a remainder. Make the sizes divide evenly, or handle the "
                    "tail."};
  for (const SiteId writer : unwritten_.writers(*tensor.device))
    diagnostic.locations.push_back(machine.sites.at(writer, say("{} writes the rest", machine.sites[writer].api)));
  diagnostic.locations.push_back({kManifestFile, name.line, 0, say("{} is declared here", tensor.device->name)});
  machine.diagnostics.add(std::move(diagnostic));
}

void Harness::compare(Machine &machine, HarnessTensor &tensor, OutputSummary &summary) const {
  const TensorInfo &info = tensor.info;
  const std::vector<uint8_t> contents = tensor.contents();
  const uint8_t *actual = contents.data();
  uint8_t *expected = tensor.reference.data();
  if (tensor.spec->expected)
    readTensor(project_, *tensor.spec->expected, info, {expected, static_cast<size_t>(info.bytes())});
  Comparison comparison =
      compareTensors(info, actual, expected, tensor.spec->tolerance.value_or(defaultTolerance(info.type)));
  summary.compared = true;
  summary.mismatches = comparison.mismatches;
  summary.maxError = comparison.maxError;
  tensor.wrong = std::move(comparison.wrong);
  const bool hasTooManyOutliers = comparison.outliers > comparison.outliersAllowed;
  summary.outliers = hasTooManyOutliers ? 0 : comparison.outliers;
  if (summary.mismatches == 0) return;
  Diagnostic mismatch = describeMismatch(tensor, actual, unwritten_.shares(*tensor.device));
  if (hasTooManyOutliers)
    mismatch.help = say("{} {}",
                        say("Of them, {} are near enough for outliers, but the tolerance allows only {}.",
                            comparison.outliers, comparison.outliersAllowed),
                        mismatch.help);
  machine.diagnostics.add(std::move(mismatch));
}

void Harness::end(Machine &machine) {
  for (HarnessTensor &tensor : tensors_) {
    if (!tensor.isOutput()) continue;
    OutputSummary &summary =
        outputs_.emplace_back(OutputSummary{tensor.argument->name.text, tensor.info.type, tensor.info.shape});
    summary.digest =
        digestOf({reinterpret_cast<const char *>(tensor.device->data), static_cast<size_t>(tensor.device->bytes)});
    if (watches(tensor)) reportUnwritten(machine, tensor);
    if (tensor.spec->expected || project_.manifest.reference) compare(machine, tensor, summary);
    // The reference may want an infinity there.
    if (summary.compared && summary.mismatches == 0) continue;
    Footprint whole = tensor.device->footprint();
    whole.type = tensor.info.type;
    machine.stream.notify(&Observer::onOutput, whole);
  }
  ended_ = true;
}

} // namespace aicore

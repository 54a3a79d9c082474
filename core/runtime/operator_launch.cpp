// The part of an operator's run that gives the kernel its addresses, from the manifest or from a program's call.
#include <fmt/format.h>

#include "aicore/resource_abi.h"
#include "base/text/words.h"
#include "frontend/project/kernel_macros.h"
#include "runtime/operator_run.h"

namespace aicore {
namespace {

using namespace op;
using abi::kSystemWorkspaceBytes;

/// A computed shape is its number of axes, and room for their extents.
constexpr size_t kShapeWords = 9;

size_t computedShapesOf(const Prototype &prototype) {
  return std::ranges::count(prototype.outputs, true, &Port::shapeIsComputed);
}

} // namespace

Allocation &OperatorRun::allocate(uint64_t bytes, const char *name) const {
  Allocation *allocation = session_.machine.gm.allocate(bytes, kPoison, name);
  if (allocation == nullptr)
    throw Fatal(
        {.code = Code::Limit, .message = say("the model's GM has no room for the {} bytes of {}", bytes, name)});
  allocation->sizedAt = session_.machine.sites.at(tilingFunction_, "the tiling function is registered here");
  return *allocation;
}

void *OperatorRun::written(Allocation &allocation, const void *bytes, SiteId site) const {
  std::memcpy(allocation.data, bytes, allocation.bytes);
  if (allocation.bytes != 0)
    session_.machine.stream.notify(&Observer::onHostAccess, HostAccess{allocation.footprint(), true, site});
  return allocation.data;
}

void OperatorRun::checkCall(SiteId site, std::span<const abi::OpArgument> arguments) {
  const std::vector<const Port *> ports = portsOf(leading());
  std::vector<Signature> signatures(ports.size());
  for (const auto &[tensor, isOutput, data] : arguments) {
    const size_t index = tensor.port + (isOutput ? leading().inputs.size() : 0);
    if (tensor.isPresent) signatures[index] = {tensor.type, tensor.format};
    else if (ports[index]->presence != Presence::Optional)
      throw Fatal({Code::ParameterRange,
                   Severity::Error,
                   say("{} requires the tensor '{}', which is not given", leading().type, ports[index]->name),
                   {},
                   {at(site)}});
  }
  if (!completeSignatures(leading(), signatures)) {
    Diagnostic refusal = describeRefusal(leading(), signatures);
    refusal.code = Code::WrongType;
    refusal.locations.insert(refusal.locations.begin(), at(site));
    throw Fatal(std::move(refusal));
  }
  const std::map<std::string, std::string> macros = kernelMacros(project_);
  std::vector<Signature> built = signatures;
  takeBuiltSignatures(leading(), built);
  bool differs = false;
  for (size_t i = 0; i < ports.size(); ++i) {
    const std::string macro = "DTYPE_" + upperCase(ports[i]->name), parameter = ports[i]->name + "_type";
    if (!signatures[i].type) continue;
    differs |= (session_.mayDependOn(macro) || session_.mayDependOn("ORIG_" + macro)) &&
               macros.at("ORIG_" + macro) != std::to_string(built[i].type.value_or(*signatures[i].type));
    if (project_.manifest.parameterNamed(parameter) != nullptr)
      wanted.settings[parameter] = typeName(*signatures[i].type);
  }
  if (differs) throw Fatal(unsupported("calling one operator with several combinations of types", {at(site)}));
  wanted.settings.clear();
}

void OperatorRun::beginCall(std::span<const abi::OpArgument> arguments, const abi::OpTiling &tiling, void *workspace) {
  arguments_.assign(arguments.begin(), arguments.end());
  tiling_ = tiling;
  session_.tilingKey.value = tiling.key;
  givenWorkspace_ = workspace;
}

void OperatorRun::requireInstance(SiteId site) {
  const std::optional<TemplateKeys::Instance> compiled = compiledInstance(project_);
  if (!compiled || compiled->key == tiling_.key) return;
  if (!folder_.survey.keys.instanceOf(tiling_.key))
    throw Fatal({Code::ParameterRange,
                 Severity::Error,
                 say("the tiling key {} stands for no instance of the kernel", tiling_.key),
                 "Make it with GET_TPL_TILING_KEY or ASCENDC_TPL_SEL_PARAM.",
                 {at(tilingFunction_), at(site)}});
  wanted.instance = tiling_.key;
  throw Fatal(unsupported("launching several instances of an operator's template kernel in one run", {at(site)}));
}

void *OperatorRun::addressOf(const Port &port, bool isOutput, uint32_t index, SiteId site) const {
  std::vector<uint64_t> words{0}, addresses;
  for (const abi::OpArgument &argument : arguments_) {
    if (argument.isOutput != isOutput || argument.tensor.port != index) continue;
    if (port.presence != Presence::Dynamic) return argument.data;
    const abi::OpShape &shape = argument.tensor.storage;
    words.push_back(addresses.size() << 32 | shape.axes);
    words.insert(words.end(), shape.extents, shape.extents + shape.axes);
    addresses.push_back(reinterpret_cast<uintptr_t>(argument.data));
  }
  words[0] = words.size() * sizeof(uint64_t);
  words.insert(words.end(), addresses.begin(), addresses.end());
  return written(allocate(words.size() * sizeof(uint64_t), "a list of tensors"), words.data(), site);
}

void OperatorRun::placeWorkspace() {
  const uint64_t systemBytes = tiling_.workspaceBytes >= kSystemWorkspaceBytes ? kSystemWorkspaceBytes : 0;
  systemWorkspace_ = systemBytes != 0 ? allocate(systemBytes, "the system's workspace").data : nullptr;
  const bool isGiven = givenWorkspace_ && tiling_.workspaceBytes > systemBytes;
  userWorkspace_ = isGiven ? static_cast<uint8_t *>(*givenWorkspace_) + systemBytes
                           : allocate(tiling_.workspaceBytes - systemBytes, "the workspace").data;
}

void OperatorRun::bind(SiteId site, std::span<void *> addresses) {
  if (session_.run.kind == Reruns::Kind::Tiling) throw Fatal({.code = Code::Limit});
  reads.isAccepted = true;
  requireInstance(site);
  for (const auto &[name, value] : project_.parameters) {
    if (name.starts_with("tiling.") && toString(value) != kAuto && !exposed_.contains(name))
      rejectInput(say("the parameter {} is set, but is no number in the tiling data of key {}", name, tiling_.key));
  }
  const std::vector<const Port *> ports = portsOf(leading());
  const size_t computed = computedShapesOf(leading()), count = ports.size() + (computed != 0 ? 3 : 2);
  if (addresses.size() != count)
    rejectInput(
        say("the kernel has {} parameters, but must have {}", addresses.size(), count),
        computed != 0
            ? say("They are the {} inputs and outputs of the prototype, then the computed shapes, the workspace and "
                  "the tiling data.",
                  ports.size())
            : say("They are the {} inputs and outputs of the prototype, then the workspace, then the tiling data.",
                  ports.size()),
        {at(site)});
  for (size_t i = 0; i < slots_.size(); ++i) {
    const bool isOutput = i >= inputCount_;
    abi::OpArgument &argument = arguments_.emplace_back(
        abi::OpArgument{{}, isOutput, slots_[i].tensor != nullptr ? slots_[i].tensor->device->data : nullptr});
    describe(isOutput, static_cast<uint32_t>(isOutput ? i - inputCount_ : i), argument.tensor);
  }
  const size_t inputs = leading().inputs.size();
  for (size_t i = 0; i < ports.size(); ++i)
    addresses[i] = addressOf(*ports[i], i >= inputs, static_cast<uint32_t>(i >= inputs ? i - inputs : i), site);
  if (computed != 0)
    addresses[ports.size()] =
        (computedShapes_ = &allocate(computed * kShapeWords * sizeof(uint64_t), "the computed shapes"))->data;
  placeWorkspace();
  addresses[count - 2] = userWorkspace_;
  // Kernels may copy it in whole blocks.
  Allocation &data = allocate((tiling_.bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes, "the tiling data");
  addresses.back() = written(data, tiling_.data, site);
  session_.unsetFields.watch(data, static_cast<int64_t>(tiling_.bytes), tilingFunction_);
}

void OperatorRun::launched(SiteId site) {
  // Set for extents of 64 bits, which all of them are here.
  constexpr uint64_t kWideFlag = uint64_t{1} << 31;
  if (computedShapes_ == nullptr || project_.options.timingOnly) return;
  const uint8_t *next = computedShapes_->data;
  for (Slot &slot : std::span(slots_).subspan(inputCount_)) {
    if (!slot.port->shapeIsComputed) continue;
    std::array<int64_t, kShapeWords> words{};
    std::memcpy(words.data(), std::exchange(next, next + sizeof words), sizeof words);
    if (slot.tensor == nullptr) continue;
    const uint64_t axes = words[0] & ~kWideFlag;
    const std::vector<int64_t> shape(words.begin() + 1,
                                     words.begin() + 1 + static_cast<ptrdiff_t>(axes < kShapeWords ? axes : 0));
    const double elements = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
    if (axes >= kShapeWords || std::ranges::any_of(shape, [](int64_t extent) { return extent < 0; }))
      throw Fatal({Code::UnwrittenOutput,
                   Severity::Error,
                   say("the kernel writes no valid shape for '{}'", slot.port->name),
                   "Each computed shape has nine 64-bit words: the number of axes, and then the extents.",
                   {at(site), slot.port->location}});
    if (elements > static_cast<double>(slot.tensor->info.elements))
      throw Fatal({Code::OutOfBounds,
                   Severity::Error,
                   say("the kernel makes '{}' {}, but it has room for {} elements", slot.port->name,
                       describeTensor(slot.tensor->info.type, shape), slot.tensor->info.elements),
                   {},
                   {at(site), slot.port->location}});
    session_.harness.shrink(*slot.tensor, shape);
  }
}

void OperatorRun::blameAbsentTensors(Diagnostic &fault) const {
  for (const abi::OpArgument &argument : arguments_) {
    if (argument.tensor.isPresent) continue;
    const Port &port = (argument.isOutput ? leading().outputs : leading().inputs)[argument.tensor.port];
    fault.locations.push_back({port.location.file, port.location.line, 0,
                               say("the optional '{}' is left out, so its address is null", port.name)});
  }
}

} // namespace aicore

#include "runtime/operator_run.h"

#include <fmt/ranges.h>

#include "base/text/words.h"
#include "frontend/project/kernel_macros.h"

namespace aicore {
namespace {

using namespace op;

constexpr size_t kMostElementsShown = 16;

abi::OpShape shapeFor(std::span<const int64_t> extents) {
  abi::OpShape shape{static_cast<uint32_t>(extents.size())};
  if (extents.size() > abi::OpShape::kMostAxes)
    rejectInput(
        say("a tensor has {} axes, but an operator's have at most {}", extents.size(), abi::OpShape::kMostAxes));
  std::ranges::copy(extents, shape.extents);
  return shape;
}

template <typename T> bool holds(abi::Number number) {
  if constexpr (std::is_integral_v<T>)
    return number.integer >= static_cast<int64_t>(std::numeric_limits<T>::min()) &&
           (number.integer < 0 || static_cast<uint64_t>(number.integer) <= uint64_t{std::numeric_limits<T>::max()});
  return true;
}

Text describeElements(Type type, const void *elements, size_t count) {
  std::vector<std::string> texts;
  texts.reserve(kMostElementsShown);
  for (size_t i = 0; i < std::min(count, kMostElementsShown); ++i)
    texts.push_back(describeElement(type, static_cast<const uint8_t *>(elements), static_cast<int64_t>(i)));
  const Text shown = Text::verbatim(fmt::to_string(fmt::join(texts, ", ")));
  return count == 1                   ? shown
         : count > kMostElementsShown ? say("[{}, and {} more]", shown, count - kMostElementsShown)
                                      : say("[{}]", shown);
}

Text replaced(const Text &now, const Text &before) {
  return now == before ? now : say("{} (in place of {})", now, before);
}

} // namespace

std::string describeTensor(Type type, std::span<const int64_t> shape) {
  return fmt::format("{} [{}]", typeName(graphTypeOf(type)), fmt::join(shape, ", "));
}

OperatorRun::OperatorRun(Session &session)
    : reads(session, *this), session_(session), project_(session.harness.project()), folder_(*project_.manifest.folder),
      declared_(folder_.survey.prototype) {}

OperatorRun &OperatorRun::current() {
  Session &session = Session::current();
  if (session.harness.project().manifest.folder == nullptr)
    rejectInput("an operator's host code is called outside an operator project", "Run the folder that holds op_host.");
  if (session.operatorRun == nullptr) session.operatorRun = std::make_shared<OperatorRun>(session);
  return *session.operatorRun;
}

Location OperatorRun::at(SiteId site) const {
  return session_.machine.sites.at(site, session_.machine.sites[site].api);
}

void OperatorRun::addRow(std::string name, Text value) {
  session_.stages.back().rows.emplace_back(std::move(name), std::move(value));
}

void OperatorRun::listField(const char *name) {
  const std::string parameter = fieldParameter(name);
  if (std::ranges::none_of(listed_, [&](const Parameter &each) { return each.name.text == parameter; }))
    listed_.push_back(overridingParameter(parameter, "Overrides this field after the tiling function has run."));
}

void OperatorRun::fieldsListed(bool testsKey) {
  if (testsKey) listed_.insert(listed_.begin(), overridingParameter(kKeyParameter, "Overrides the tiling key."));
  std::vector<Parameter> &all = session_.allParameters.emplace(project_.manifest.parameters);
  std::ranges::copy_if(listed_, std::back_inserter(all), [&](const Parameter &each) {
    return project_.manifest.parameterNamed(each.name.text) == nullptr;
  });
  for (const auto &[name, value] : project_.options.settings) requireParameter(all, name);
}

void OperatorRun::fillSlots() {
  const Prototype &prototype = leading();
  const std::vector<const Port *> ports = portsOf(prototype);
  std::vector<Signature> signatures(ports.size());
  std::ranges::transform(ports, signatures.begin(),
                         [&](const Port *port) { return signatureOf(project_, argumentName(*port)); });
  const bool suits = completeSignatures(prototype, signatures);
  for (size_t i = 0; i < ports.size(); ++i) {
    const Port &port = *ports[i];
    const bool isOutput = i >= prototype.inputs.size();
    for (size_t index = 0; index == 0 || port.presence == Presence::Dynamic; ++index) {
      HarnessTensor *tensor = session_.harness.tensorNamed(argumentName(port, index));
      if (tensor == nullptr && index > 0) break;
      if (tensor == nullptr && port.presence != Presence::Optional)
        rejectInput(say("{} requires the tensor '{}', which is not given", prototype.type, argumentName(port)),
                    "List it in the arguments of kernel.json.", {port.location});
      if (tensor != nullptr && (isOutput ? !tensor->isOutput() : tensor->spec->role == Role::Output))
        tensor->argument->name.reject(
            say("has the wrong role: '{}' is an {} of {}", port.name, isOutput ? "output" : "input", prototype.type));
      slots_.push_back({&port, tensor, signatures[i]});
    }
    if (!isOutput) inputCount_ = slots_.size();
  }
  if (!suits) throw Fatal(describeRefusal(prototype, signatures));
}

/// Released operators differ in these ways and still run, since a single call is held only to the .ini.
void OperatorRun::compareWithIni() {
  const Prototype &ini = folder_.prototype;
  if (declared_.inputs.size() < ini.inputs.size() || declared_.outputs.size() != ini.outputs.size())
    return session_.machine.diagnostics.add(
        {Code::Mismatch,
         Severity::Warning,
         say("REG_OP gives {} {} inputs and {} outputs, but its .ini gives it {} and {}", ini.type,
             declared_.inputs.size(), declared_.outputs.size(), ini.inputs.size(), ini.outputs.size()),
         {},
         {ini.location}});
  for (const Slot &slot : slots_) {
    const Port &port = isOutput(slot) ? declared_.outputs[slot.port - ini.outputs.data()]
                                      : declared_.inputs[slot.port - ini.inputs.data()];
    if (slot.tensor == nullptr || !slot.signature.type || port.types.empty() ||
        std::ranges::find(port.types, *slot.signature.type) != port.types.end())
      continue;
    session_.machine.diagnostics.add(
        {Code::WrongType,
         Severity::Warning,
         say("the .ini lets '{}' be {}, but REG_OP does not", port.name, typeName(*slot.signature.type)),
         say("Add {} to its TensorType.", enumeratorOf(*slot.signature.type)),
         {port.location, slot.port->location}});
  }
}

void OperatorRun::readSettings() {
  for (const op::Prototype *prototype : {&declared_, &leading()}) {
    for (const Attribute &attribute : prototype->attributes) {
      if (std::ranges::any_of(settings_, [&](const Setting &each) { return each.attribute->name == attribute.name; }))
        continue;
      Setting &setting = settings_.emplace_back(Setting{&attribute, attribute.fallback});
      const Argument *argument = project_.manifest.argumentNamed(attribute.name);
      if (const auto *number = argument != nullptr ? std::get_if<NumberId>(&argument->value) : nullptr) {
        const std::string given = toString(project_.evaluate(project_.manifest.numbers[*number]));
        if (given != kAuto) setting.text = given;
      }
      if (!setting.text && attribute.isRequired)
        rejectInput(say("{} requires the attribute '{}', which is not given", prototype->type, attribute.name),
                    "Give it a value in the arguments of kernel.json.", {attribute.location});
      if (!setting.text) continue;
      const std::optional<Numbers> numbers = readAttribute(attribute.kind, *setting.text);
      if (!numbers)
        rejectInput(say("the attribute '{}' is '{}', which is not a value of {}", attribute.name, *setting.text,
                        kindName(attribute.kind)),
                    {}, {attribute.location});
      setting.numbers = *numbers;
      addRow(attribute.name, *setting.text);
    }
  }
}

abi::OpSignature OperatorRun::validate() {
  checkLists(declared_);
  fillSlots();
  if (folder_.hasIni && !declared_.outputs.empty()) compareWithIni();
  session_.stages.push_back({"Prototype", {{"operator", leading().type}}});
  for (const Slot &slot : std::span(slots_).first(inputCount_)) {
    addRow(slot.tensor != nullptr ? slot.tensor->argument->name.text : slot.port->name,
           slot.tensor == nullptr ? "none"
                                  : say("{} {}", describeTensor(slot.tensor->info.type, slot.tensor->info.shape),
                                        formatName(slot.signature.format.value_or(GraphFormat::FORMAT_ND))));
  }
  readSettings();
  for (const Argument &argument : project_.manifest.arguments) {
    const std::string &name = argument.name.text;
    const auto *spec = std::get_if<TensorSpec>(&argument.value);
    const auto holdsIt = [&](const Slot &slot) {
      return slot.port->name == name || (slot.tensor != nullptr && slot.tensor->argument == &argument);
    };
    if ((spec == nullptr || !project_.leavesOut(*spec)) && std::ranges::none_of(slots_, holdsIt) &&
        std::ranges::none_of(settings_, [&](const Setting &each) { return each.attribute->name == name; }))
      argument.name.reject(say("is named '{}', which is no input, output or attribute of {}", name, leading().type));
  }
  const auto isThisChip = [&](const std::string &soc) { return areOfOneFamily(chipOfSoc(soc), project_.chip.name); };
  const bool isForUnknownChip =
      folder_.hasIni && leading().socs.at(0).starts_with("ascend") && chipOfSoc(leading().socs[0]).empty();
  const Prototype &configured = isForUnknownChip ? leading() : declared_;
  if (!configured.socs.empty() && std::ranges::none_of(configured.socs, isThisChip))
    session_.machine.diagnostics.add(
        {Code::WrongChip,
         Severity::Warning,
         say("{} is configured for {}, and not for the {}", configured.type,
             Text::verbatim(fmt::to_string(fmt::join(configured.socs, ", "))), project_.chip.name),
         "It runs here, but no kernel would be built for this chip.",
         {isForUnknownChip ? configured.location : configured.configuredAt}});
  return {static_cast<uint32_t>(inputCount_), static_cast<uint32_t>(slots_.size() - inputCount_),
          static_cast<uint32_t>(settings_.size())};
}

const char *OperatorRun::describe(bool isOutput, uint32_t index, abi::OpTensor &tensor) const {
  const Slot &slot = slots_.at(index + (isOutput ? inputCount_ : 0));
  const auto port = static_cast<uint32_t>(slot.port - (isOutput ? leading().outputs : leading().inputs).data());
  tensor = {.isPresent = slot.tensor != nullptr,
            .port = port,
            .listedType = slot.signature.type.value_or(GraphType::DT_UNDEFINED),
            .format = slot.signature.format.value_or(GraphFormat::FORMAT_ND)};
  tensor.originFormat =
      graphFormatNamed(slot.tensor != nullptr ? slot.tensor->spec->originFormat : "").value_or(tensor.format);
  // An output has no type or shape until it has been inferred.
  if (slot.tensor != nullptr && (!isOutput || outputsAreKnown_)) {
    tensor.type = graphTypeOf(slot.tensor->info.type);
    tensor.origin = shapeFor(session_.harness.originShape(*slot.tensor));
    tensor.storage = shapeFor(slot.tensor->storedShape());
  }
  // The infer functions use REG_OP's names, which may not be those of the .ini.
  const std::vector<Port> &ports = isOutput ? declared_.outputs : declared_.inputs;
  return (port < ports.size() ? ports[port].name : slot.port->name).c_str();
}

const void *OperatorRun::inputData(uint32_t index) {
  Slot &slot = slots_.at(index);
  if (slot.data.data() == nullptr) slot.data = session_.harness.firstValues(*slot.tensor);
  return slot.data.data();
}

abi::OpAttribute OperatorRun::attribute(uint32_t index) const {
  const auto &[attribute, text, numbers] = settings_.at(index);
  return {attribute->name.c_str(),
          attribute->kind,
          text ? text->c_str() : nullptr,
          numbers.values.data(),
          numbers.rows.data(),
          static_cast<uint32_t>(numbers.values.size()),
          static_cast<uint32_t>(numbers.rows.size())};
}

void OperatorRun::checkCompiledType(const Slot &slot, GraphType type) const {
  const std::map<std::string, std::string> macros = kernelMacros(project_);
  const std::string name = "DTYPE_" + upperCase(slot.port->name);
  for (const auto &[macro, wanted] :
       {std::pair{name, std::string(nameOf(*modelledType(type)))}, {"ORIG_" + name, std::to_string(type)}}) {
    if (session_.mayDependOn(macro) && macros.at(macro) != wanted)
      rejectInput(say("'{}' turns out to be {}, which {} was not compiled as", slot.port->name, typeName(type), macro),
                  "The prototype does not say its type. Give the output a type in kernel.json.", {slot.port->location});
  }
}

void OperatorRun::settleOutput(Slot &slot, SiteId shapeSite, SiteId typeSite) {
  const std::string &name = slot.port->name;
  const auto fail = [&](Code code, Text message, SiteId site) {
    throw Fatal({code, Severity::Error, std::move(message), {}, {at(site), slot.port->location}});
  };
  const std::optional<GraphType> type = slot.signature.type ? slot.signature.type : slot.inferredType;
  const bool isAllowed = !slot.inferredType || slot.port->types.empty() ||
                         std::ranges::find(slot.port->types, *slot.inferredType) != slot.port->types.end();
  // A single call does not ask InferDataType, so the run can go on with the prototype's type.
  if (slot.inferredType && (slot.inferredType != type || !isAllowed)) {
    const Text message = say("InferDataType makes '{}' {}, but for these inputs the prototype has {}", name,
                             typeName(*slot.inferredType), slot.signature.type ? typeName(*type) : "no such output");
    if (!slot.signature.type) fail(Code::WrongType, message, typeSite);
    session_.machine.diagnostics.add(
        {Code::WrongType, Severity::Error, message, {}, {at(typeSite), slot.port->location}});
  }
  if (!type || (slot.tensor->spec->shapeIsOpen && !slot.inferredShape))
    rejectInput(
        say("nothing decides the {} of '{}'", type ? "shape" : "type", name),
        say("Register a function with {}, or give it in kernel.json.", type ? "SetInferShape" : "SetInferDataType"),
        {slot.port->location});
  if (!modelledType(*type)) throw Fatal(unsupported(say("a tensor of {}", typeName(*type)), {slot.port->location}));
  if (slot.inferredShape && !slot.tensor->spec->shapeIsOpen && project_.manifest.guessed.empty() &&
      *slot.inferredShape != session_.harness.originShape(*slot.tensor))
    fail(Code::Mismatch,
         say("InferShape makes '{}' [{}], but kernel.json has [{}]", name,
             Text::verbatim(fmt::to_string(fmt::join(*slot.inferredShape, ", "))),
             Text::verbatim(fmt::to_string(fmt::join(session_.harness.originShape(*slot.tensor), ", ")))),
         shapeSite);
  if (slot.inferredShape && std::ranges::any_of(*slot.inferredShape, [](int64_t extent) { return extent < 0; }))
    fail(Code::ParameterRange,
         say("InferShape makes '{}' [{}], but every extent must be known and not negative", name,
             Text::verbatim(fmt::to_string(fmt::join(*slot.inferredShape, ", ")))),
         shapeSite);
  if (!slot.signature.type) checkCompiledType(slot, *type);
  const std::vector<double> &values = slot.port->initialValues;
  const auto ofType = static_cast<size_t>(std::ranges::find(slot.port->types, *type) - slot.port->types.begin());
  session_.harness.settle(*slot.tensor, *modelledType(*type), slot.inferredShape.value_or(std::vector<int64_t>()),
                          values.empty() ? std::nullopt : std::optional(values[ofType < values.size() ? ofType : 0]));
}

void OperatorRun::followShape(Slot &slot) {
  const std::string &name = slot.port->shapeFrom;
  const HarnessTensor *leader = session_.harness.tensorNamed(name);
  // The tensors of two dynamic ports go in pairs.
  if (leader == nullptr)
    leader = session_.harness.tensorNamed(name + slot.tensor->argument->name.text.substr(slot.port->name.size()));
  if (leader != nullptr) slot.inferredShape = session_.harness.originShape(*leader);
}

void OperatorRun::inferred(SiteId shapeSite, SiteId typeSite, const abi::OpTensor *outputs) {
  session_.stages.push_back({"Inference"});
  for (Slot &slot : std::span(slots_).subspan(inputCount_)) {
    const abi::OpTensor &output = *outputs++;
    if (slot.tensor == nullptr) continue;
    slot.wasInferred = true;
    slot.inferredAt = at(typeSite);
    if (output.type != GraphType::DT_UNDEFINED) slot.inferredType = output.type;
    // Some InferShape functions leave the shape untouched, for the caller to give.
    if (output.hasShape && (output.origin.axes != 0 || slot.tensor->spec->shapeIsOpen))
      slot.inferredShape.emplace(output.origin.extents, output.origin.extents + output.origin.axes);
    const bool isUnknown =
        slot.inferredShape && std::ranges::any_of(*slot.inferredShape, [](int64_t extent) { return extent < 0; });
    const bool isGuessing = !project_.manifest.guessed.empty();
    if ((isUnknown && !slot.tensor->spec->shapeIsOpen && (isGuessing || slot.port->shapeIsComputed)) ||
        (isGuessing && (output.isUntouched || (isUnknown && !project_.manifest.script))))
      slot.inferredShape.reset();
    if (!slot.port->shapeFrom.empty() && (!output.hasShape || output.isUntouched)) followShape(slot);
    addRow(slot.tensor->argument->name.text,
           say("{} {}", slot.inferredType ? typeName(*slot.inferredType) : "type not inferred,",
               slot.inferredShape ? fmt::format("[{}]", fmt::join(*slot.inferredShape, ", ")) : "shape not inferred"));
  }
  // A script's own tensors have the last word.
  for (Slot &slot : std::span(slots_).subspan(inputCount_)) {
    if (slot.tensor != nullptr && !project_.manifest.script) settleOutput(slot, shapeSite, typeSite);
  }
  outputsAreKnown_ = true;
}

std::optional<Numbers> OperatorRun::overrideOf(const std::string &parameter, size_t count, bool isWhole) {
  const auto given = project_.parameters.find(parameter);
  exposed_.insert(parameter);
  if (given == project_.parameters.end()) return std::nullopt;
  const std::string text = toString(given->second);
  if (text == kAuto || text.empty()) return std::nullopt;
  std::optional<Numbers> numbers = readNumbers(text);
  if (!numbers || numbers->values.empty() || numbers->values.size() > count || (isWhole && !numbers->areWhole))
    rejectInput(say("the parameter {} is '{}', but must be auto or {}", parameter, Text::verbatim(text),
                    count == 1 ? Text(isWhole ? "a whole number" : "a number")
                    : isWhole  ? say("up to {} whole numbers", count)
                               : say("up to {} numbers", count)));
  return numbers;
}

void OperatorRun::tiled(SiteId site, abi::OpTiling &tiling) {
  std::erase_if(session_.stages, [](const Stage &each) { return each.title == "Tiling"; });
  session_.stages.push_back({"Tiling"});
  const abi::OpTiling computed = tiling;
  if (const auto blocks = overrideOf(kBlocksParameter, 1, true)) tiling.blocks = blocks->values[0].integer;
  if (const auto key = overrideOf(kKeyParameter, 1, true)) tiling.key = key->values[0].integer;
  addRow("blocks", replaced(std::to_string(tiling.blocks), std::to_string(computed.blocks)));
  addRow("tiling key", replaced(std::to_string(tiling.key), std::to_string(computed.key)));
  addRow("workspace bytes", std::to_string(tiling.workspaceBytes));
  if (computed.blocks == 0 && tiling.blocks == 0)
    throw Fatal({Code::ParameterRange,
                 Severity::Error,
                 "the tiling function leaves the block count at 0",
                 "Call SetBlockDim with at least 1.",
                 {at(site)}});
  session_.tilingKey.value = tiling.key;
  session_.tilingKey.chosenAt = session_.machine.sites.at(site, "the tiling function is registered here");
  tilingFunction_ = site;
  tiling_ = tiling;
}

void OperatorRun::exposeField(const char *name, Type type, void *elements, uint32_t count) {
  const std::string parameter = fieldParameter(name);
  const Text computed = describeElements(type, elements, count);
  const Numbers numbers = overrideOf(parameter, count, !isFloatingPoint(type)).value_or(Numbers());
  withType(type, [&]<typename T>(std::type_identity<T>) {
    for (size_t i = 0; i < numbers.values.size(); ++i) {
      const abi::Number number = numbers.values[i];
      if (!holds<T>(number) || (type == Type::Bool && number.integer > 1))
        rejectInput(say("the parameter {} is {}, which does not fit {}", parameter, number.integer, nameOf(type)));
      if constexpr (std::is_integral_v<T>) static_cast<T *>(elements)[i] = static_cast<T>(number.integer);
      else static_cast<T *>(elements)[i] = static_cast<T>(number.real);
    }
  });
  addRow(name, replaced(describeElements(type, elements, count), computed));
  if (numbers.values.empty())
    noteIfUnset(name, {static_cast<const uint8_t *>(elements), static_cast<size_t>(count * sizeOf(type))},
                sizeOf(type));
}

void OperatorRun::noteIfUnset(const char *name, std::span<const uint8_t> bytes, int64_t elementBytes) {
  // What the compiler leaves in a local variable that has no value.
  constexpr uint8_t kUnsetLocal = 0xaa;
  const auto isAll = [&](uint8_t filler) { return std::ranges::count(bytes, filler) == std::ssize(bytes); };
  Machine &machine = session_.machine;
  if (session_.run.kind == Reruns::Kind::Tiling && isAll(kTrialFiller)) machine.leads.unsetFields.insert(name);
  machine.leads.hasZeroField |= isAll(0);
  const int64_t offset = bytes.data() - static_cast<const uint8_t *>(tiling_.data);
  if ((isAll(0) && machine.hindsight.unsetFields.contains(name)) ||
      (session_.checks && elementBytes > 1 && isAll(kUnsetLocal)))
    session_.unsetFields.add(name, {offset, offset + std::ssize(bytes)}, elementBytes, bytes.front());
}

void OperatorRun::checkTiling(SiteId site, uint64_t bytes) const {
  if (bytes <= tiling_.bytes) return;
  throw Fatal({Code::OutOfBounds,
               Severity::Error,
               say("the kernel reads {} bytes of tiling data, but the tiling function saved {}", bytes, tiling_.bytes),
               "Use the same struct on both sides. After SaveToBuffer, call SetDataSize.",
               {at(site)}});
}

} // namespace aicore

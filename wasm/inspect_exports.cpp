// Answers one question about a run: engine/inspect.ts has the questions, and the shapes of the answers.
#include <variant>

#include "base/report/ranges.h"
#include "base/report/text_json.h"
#include "host_io.h"
#include "observers/inspect/outline.h"
#include "observers/inspect/provenance.h"
#include "observers/inspect/snapshot.h"
#include "runtime/session.h"
#include "site_output.h"

namespace {

using namespace aicore;

std::variant<Outline, SnapshotTaker, FlowRecorder> inspector;

void answer(const Machine &machine, const Outline &outline) {
  Json sites = Json::array();
  if (!outline.sites.empty()) {
    for (SiteId site = 0, last = std::ranges::max(outline.sites); site <= last; ++site)
      sites.push_back(describeSite(machine.sites, site));
  }
  output("steps", outline.sites.data(), outline.sites.size() * sizeof(SiteId));
  outputJson("answer", {{"sites", sites}, {"isCutShort", outline.isCutShort}});
}

/// On the chip, four-bit elements are shown as the bytes that hold them.
std::string_view knownName(Type type) {
  return type == Type::Other ? "" : nameOf(isFourBit(type) ? Type::UInt8 : type);
}

Json describeOperand(const Machine &machine, const OperandSnapshot &operand) {
  const Footprint &footprint = operand.footprint;
  Json runs = Json::array(), axes = Json::array();
  for (const ByteRange &run : operand.runs) runs.push_back({run.begin, run.end});
  for (const Axis &axis : footprint.axes) axes.push_back({{"count", axis.count}, {"stride", axis.stride}});
  return {{"isWrite", operand.isWrite},
          {"space", nameOf(footprint.space)},
          {"name", wordingOf(footprint.space == Space::GM ? machine.gm[footprint.allocation].name : Text())},
          {"type", knownName(footprint.type)},
          {"bytes", operand.bytes},
          {"runBytes", footprint.runBytes},
          {"laneBytes", footprint.maskedLaneBytes},
          {"axes", axes},
          {"runs", runs}};
}

Json describeBuffers(const Machine &machine, const Snapshot &snapshot) {
  Json buffers = Json::array();
  for (size_t index = snapshot.pipe.retiredBuffers; index < snapshot.pipe.buffers.size(); ++index) {
    const Buffer &buffer = snapshot.pipe.buffers[index];
    if (buffer.range.empty()) continue;
    buffers.push_back(
        {{"name", buffer.name},
         {"type", knownName(snapshot.bufferTypes[index])},
         {"position", nameOf(buffer.position)},
         {"space", nameOf(machine.chip.spaceOf(buffer.position).value_or(Space::UB))},
         {"begin", buffer.range.begin},
         {"end", buffer.range.end},
         {"queue", buffer.queue},
         {"state", std::array{"free", "allocated", "queued", "dequeued"}[static_cast<size_t>(buffer.state)]},
         {"created", describeSite(machine.sites, buffer.created)}});
  }
  return buffers;
}

std::string_view kindOf(const Snapshot &snapshot) {
  if (!snapshot.instruction) return snapshot.hasThreads ? "vector" : "scalar";
  switch (snapshot.instruction->kind()) {
  case InstructionKind::Vector:
  case InstructionKind::Register: return "vector";
  case InstructionKind::Matrix: return "matrix";
  case InstructionKind::Copy: return "copy";
  case InstructionKind::Scalar: return "scalar";
  case InstructionKind::Set: return "set";
  case InstructionKind::Wait: return "wait";
  case InstructionKind::AutoWait: return "autoWait";
  default: return "barrier";
  }
}

void answer(const Machine &machine, const std::optional<Snapshot> &snapshot) {
  if (!snapshot) return;
  const Instruction instruction =
      snapshot->instruction.value_or(Instruction{.pipe = snapshot->hasThreads ? Pipe::V : Pipe::S});
  Json operands = Json::array(), memories = Json::array();
  for (const OperandSnapshot &operand : snapshot->operands) {
    output("operand:" + std::to_string(operands.size()), operand.values.data(), operand.values.size());
    operands.push_back(describeOperand(machine, operand));
  }
  for (size_t index = 1; index < kSpaceCount; ++index) {
    const std::string name(nameOf(static_cast<Space>(index)));
    output("memory:" + name, snapshot->memories[index].data(), snapshot->memories[index].size());
    memories.push_back({{"space", name},
                        {"type", knownName(snapshot->memoryTypes[index])},
                        {"size", machine.chip.memories[index].bytes}});
  }
  outputJson("answer", {{"site", describeSite(machine.sites, snapshot->site)},
                        {"kind", kindOf(*snapshot)},
                        {"pipe", nameOf(instruction.pipe)},
                        {"type", knownName(instruction.type)},
                        {"event", {{"from", nameOf(instruction.event.from)}, {"to", nameOf(instruction.event.to)}}},
                        {"rawAccesses", snapshot->rawAccesses},
                        {"core", wordingOf(snapshot->core)},
                        {"operands", operands},
                        {"buffers", describeBuffers(machine, *snapshot)},
                        {"memories", memories}});
}

/// The bytes in GM of the element that the question names.
ByteRange elementBytes(const HarnessTensor &tensor, const Json &question) {
  int64_t index = question["index"];
  if (!question["isStored"] && tensor.spec->format != Format::ND) {
    std::vector<uint8_t> logical(tensor.info.elements), stored(tensor.layout.storedElements());
    logical.at(index) = 1;
    tensor.layout.store(logical.data(), stored.data(), 1);
    index = std::ranges::find(stored, 1) - stored.begin();
  }
  const int64_t end = bytesOfElements(tensor.info.type, index + 1);
  return {end - sizeOf(tensor.info.type), end};
}

Json describeInputs(std::span<const HarnessTensor> tensors, const Provenance &provenance) {
  Json inputs = Json::array();
  for (const HarnessTensor &tensor : tensors) {
    const int64_t pairBytes = bytesOfElements(tensor.info.type, 2), count = tensor.layout.storedElements();
    std::vector<uint8_t> stored;
    for (const auto &[allocation, bytes] : provenance.inputs) {
      if (allocation != tensor.device->id) continue;
      stored.resize(count);
      for (int64_t index = 2 * bytes.begin / pairBytes; index < count && index * pairBytes < 2 * bytes.end; ++index)
        stored[index] = 1;
    }
    if (stored.empty()) continue;
    const std::vector<uint8_t> logical = tensor.layout.toLogical(stored.data(), 1);
    if (std::ranges::find(logical, 1) == logical.end()) continue;
    const std::string &name = tensor.argument->name.text;
    output("lit:" + name, logical.data(), logical.size());
    if (tensor.spec->format != Format::ND) output("stored lit:" + name, stored.data(), stored.size());
    inputs.push_back({{"name", name}, {"elements", wordingOf(describeMarked(logical, tensor.info.shape))}});
  }
  return inputs;
}

void answer(const Session &session, const FlowRecorder &recorder, const Json &question) {
  const std::span<const HarnessTensor> tensors = session.harness.allTensors();
  const auto tensor = std::ranges::find(tensors, question["tensor"].get<std::string>(),
                                        [](const HarnessTensor &each) { return each.argument->name.text; });
  if (recorder.isFull() || tensor == tensors.end() || tensor->device == nullptr) return;
  const Provenance provenance = recorder.trace(tensor->device->id, elementBytes(*tensor, question));
  std::vector<uint32_t> steps;
  Json chain = Json::array();
  std::map<SiteId, size_t> linkOfSite;
  for (const auto &[step, site, pipe] : provenance.chain) {
    steps.push_back(step);
    const auto [entry, isNew] = linkOfSite.try_emplace(site, chain.size());
    if (isNew)
      chain.push_back(
          {{"site", describeSite(session.machine.sites, site)}, {"pipe", nameOf(pipe)}, {"step", step}, {"count", 0}});
    Json &count = chain[entry->second]["count"];
    count = count.get<int>() + 1;
  }
  output("steps", steps.data(), steps.size() * sizeof(uint32_t));
  outputJson("answer", {{"chain", chain},
                        {"inputs", question["isSecondRun"] ? describeInputs(tensors, provenance) : Json::array()},
                        {"hasUndefined", provenance.hasUndefined},
                        {"hasScalar", provenance.hasScalar},
                        {"isLoose", provenance.isLoose}});
}

} // namespace

extern "C" {

/// Before the program starts.
__attribute__((export_name("aicore_inspect_begin"))) void aicore_inspect_begin() {
  Machine &machine = Session::current().machine;
  const Json question = Json::parse(requiredInput("question"));
  if (question["kind"] == "snapshot") inspector.emplace<SnapshotTaker>(machine, question["step"].get<uint32_t>());
  if (question["kind"] == "origin") {
    const std::string bytes = requiredInput("steps");
    std::vector<uint32_t> steps(bytes.size() / sizeof(uint32_t));
    std::ranges::copy(bytes, reinterpret_cast<char *>(steps.data()));
    if (question["isSecondRun"]) inspector.emplace<FlowRecorder>(std::move(steps));
    else inspector.emplace<FlowRecorder>();
  }
  machine.stream.issueAllScalars();
  std::visit([&](Observer &observer) { machine.stream.subscribe(observer); }, inspector);
}

/// After it has ended, in whatever way. There is no output "answer" if there is no answer.
__attribute__((export_name("aicore_inspect_end"))) void aicore_inspect_end() {
  const Session &session = Session::current();
  if (const auto *outline = std::get_if<Outline>(&inspector)) answer(session.machine, *outline);
  if (auto *taker = std::get_if<SnapshotTaker>(&inspector)) answer(session.machine, taker->snapshot());
  if (const auto *recorder = std::get_if<FlowRecorder>(&inspector))
    answer(session, *recorder, Json::parse(requiredInput("question")));
}
}

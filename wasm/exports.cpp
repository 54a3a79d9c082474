// The core's interface to JavaScript.
#include <malloc.h>
#include <unistd.h>

#include "frontend/binary/parking.h"
#include "frontend/project/plan.h"
#include "host_project.h"
#include "model/operation/operation.h"
#include "progress.h"
#include "runtime/entry.h"
#include "runtime/operator_run.h"
#include "tensor_output.h"

namespace {

using namespace aicore;

HostFiles files;
std::optional<Project> project;
std::optional<Session> session;
std::optional<Progress> progress;

/// Kept back from the program, so that one which takes the whole heap still gets its report.
constexpr size_t kReportRoom = size_t{32} << 20;
/// dlmalloc's option, which no header names.
constexpr int kGranularity = -2, kHeapStep = 4 << 20;
void *reportRoom = nullptr;
bool exhaustedHeap = false, hasThrown = false;

void *noteFailure(void *allocated, size_t bytes) {
  exhaustedHeap = exhaustedHeap || (allocated == nullptr && bytes != 0);
  return allocated;
}

Json describe(const std::vector<Parameter> &all) {
  Json parameters = Json::array();
  for (const Parameter &parameter : all) {
    Json &json =
        parameters.emplace_back(Json{{"name", parameter.name.text},
                                     {"default", toString(parameter.defaultValue)},
                                     {"help", parameter.help},
                                     {"compiled", !parameter.define.empty()},
                                     {"decidesShape", parameter.decidesShape},
                                     {"choices", Json::array()},
                                     {"kind", std::array{"integer", "real", "text"}[parameter.defaultValue.index()]}});
    for (const Value &choice : parameter.choices) json["choices"].push_back(toString(choice));
    if (parameter.min) json["min"] = *parameter.min;
    if (parameter.max) json["max"] = *parameter.max;
  }
  return parameters;
}

Json describe(const Manifest &manifest) {
  return {{"title", manifest.title},
          {"description", manifest.description},
          {"group", manifest.group},
          {"autoSync", manifest.autoSync},
          {"parameters", describe(manifest.parameters)},
          {"hasUnlistedParameters", manifest.hasUnlistedParameters()}};
}

const Project &openProject() {
  Options options = readOptions();
  Manifest manifest = loadManifest(files, options);
  if (manifest.isSurvey()) output("isSurvey", "");
  else outputJson("manifest", describe(manifest));
  if (options.buildsOnly && !manifest.isSurvey() && !manifest.script) output("isNotStarted", "");
  return project.emplace(files, std::move(manifest), std::move(options));
}

} // namespace

extern "C" {

bool EXPORT(aicore_plan)() {
  return attempt([] {
    const Project &opened = openProject();
    const Harness validated(opened);
    const Plan plan = planBuild(opened);
    Json programKeys = Json::array();
    for (const Json &inputs : Json::parse(requiredInput("inputs:" + plan.key())))
      programKeys.push_back(plan.programKey(files, inputs));
    outputJson("plan", {{"key", plan.key()}, {"programKeys", programKeys}, {"isSurvey", opened.manifest.isSurvey()}});
    output("harness", plan.units.front().text);
  });
}

void EXPORT(aicore_describe_operations)() {
  Json list = Json::array();
  for (const Operation *operation : allOperations()) {
    Json &json = list.emplace_back(Json{{"name", operation->name}, {"help", operation->help}});
    for (const Chip &chip : chips()) {
      if (!chip.isVariant) json["types"].push_back(Json::array({chip.name, operation->typesOn(chip).describe()}));
    }
  }
  Json names = Json::array();
  for (const Chip &chip : chips()) names.push_back(chip.name);
  outputJson("chips", names);
  outputJson("operations", list);
}

bool EXPORT(aicore_add_parking)(bool pauses) {
  return attempt(
      [&] { output("program", withParking(requiredInput("program"), pauses ? Waits::All : Waits::Written)); });
}

/// Keeps the heap away from the program's data, which starts at `base`, and from `stackBytes` after it.
/// Returns where those stacks start, or 0.
uint32_t EXPORT(aicore_begin)(uint32_t start, uint32_t stackBytes) {
  auto *base = reinterpret_cast<uint8_t *>(uintptr_t{start});
  uint32_t stacks = 0;
  attempt([&] {
    ProgramInfo program = ProgramInfo::decode(requiredInput("programInfo"));
    const uintptr_t end = program.memoryEnd, heapEnd = reinterpret_cast<uintptr_t>(sbrk(0));
    if (heapEnd > reinterpret_cast<uintptr_t>(base) ||
        reinterpret_cast<intptr_t>(sbrk(static_cast<intptr_t>(end + stackBytes - heapEnd))) == -1) {
      throw std::runtime_error("its static data is too large");
    }
    // Each growth of the memory is a slow call into the engine.
    mallopt(kGranularity, kHeapStep);
    session.emplace(openProject(), std::move(program), std::span(base, end - reinterpret_cast<uintptr_t>(base)),
                    Reruns::decode(requiredInput("run")));
    progress.emplace(*session);
    reportRoom = malloc(kReportRoom);
    stacks = end;
  });
  return stacks;
}

void EXPORT(aicore_map_threads)() { Session::current().mapThreads(); }

void EXPORT(aicore_finish)(bool wantsTensors) {
  free(reportRoom);
  Session &ended = Session::current();
  const Json json = Json::parse(requiredInput("ending"));
  Ending ending{std::nullopt, requiredInput("stdout"), requiredInput("stderr"), json.value("trap", ""),
                json.value("trapOffsets", std::vector<uint32_t>())};
  ending.overflowedStack = json.value("overflowedStack", false);
  ending.exhaustedHeap = exhaustedHeap;
  ending.hasThrown = hasThrown;
  ending.wroteThroughNull = json.value("wroteThroughNull", false);
  ending.isOutputCut = json.value("isOutputCut", false);
  if (json.contains("exitCode")) ending.exitCode = json["exitCode"].get<int>();
  output("report", ended.finish(std::move(ending)).toJson());
  if (const std::optional<Reruns> &next = ended.nextRun) {
    output("nextRun", next->encode());
    outputJson("nextRunIs", {{"isTrial", next->isTrial()}, {"pauses", next->holdsWrites()}});
  }
  if (ended.survey) output("survey", ended.survey->found.encode());
  else if (const Manifest &manifest = project->manifest;
           ended.allParameters || (manifest.folder && !manifest.hasUnlistedParameters()))
    outputJson("parameters", describe(ended.allParameters.value_or(manifest.parameters)));
  if (const OperatorRun *run = ended.operatorRun.get()) {
    if (!project->manifest.guessed.empty() && project->manifest.program.empty()) output("reads", run->reads.toJson());
    if (run->wanted.instance) outputJson("rebuild", {{"instance", std::to_string(*run->wanted.instance)}});
    else if (!run->wanted.settings.empty()) outputJson("rebuild", {{"set", run->wanted.settings}});
  }
  if (!ended.pythonReference.request.empty()) output("referenceRequest", ended.pythonReference.request);
  if (wantsTensors) outputTensors(ended.harness);
}

void EXPORT(aicore_launch_begin)(const abi::Site *site, const abi::Launch *launch) { beginLaunch(site, launch); }

/// -1 when the launch is over.
int32_t EXPORT(aicore_next_task)() { return static_cast<int32_t>(nextTask().value_or(~0U)); }

void EXPORT(aicore_running_row)(uint32_t row) { progress->onLoop(row); }

void EXPORT(aicore_throw)() { hasThrown = true; }

void *EXPORT(aicore_heap_allocate)(size_t alignment, size_t bytes) {
  return noteFailure(memalign(alignment, bytes), bytes);
}
void *EXPORT(aicore_heap_resize)(void *address, size_t bytes) { return noteFailure(realloc(address, bytes), bytes); }
void EXPORT(aicore_heap_free)(void *address) { free(address); }
}

#include "runtime/session.h"

#include <fmt/format.h>

#include "runtime/operator_run.h"

namespace aicore {
namespace {

/// Engines word their traps differently, so this goes by key words.
Diagnostic describeTrap(std::string_view trap) {
  const auto mentions = [&](std::string_view words) { return trap.find(words) != std::string_view::npos; };
  if (mentions("by zero"))
    return {Code::Trap, Severity::Error, "the program divides an integer by zero",
            "A tile length or a count may have been rounded down to 0."};
  if (mentions("unrepresentable") || mentions("integer overflow"))
    return {Code::Trap, Severity::Error, "the program divides the lowest integer by -1"};
  if (mentions("thread's stack"))
    return {Code::Limit, Severity::Error, std::string(trap), "Use smaller local arrays, or put them in UB."};
  if (mentions("stack") || mentions("recursion"))
    return {Code::Limit, Severity::Error, "the program's calls nest too deeply", "Look for recursion that never ends."};
  if (mentions("out of bounds"))
    return {Code::Trap, Severity::Error, "the program reads or writes outside its memory",
            "Look for a wild pointer, or for local arrays that pass the 8 MiB stack."};
  if (mentions("unreachable"))
    return {Code::Trap, Severity::Error, "the program aborts",
            "It called abort, failed a library check, or left a function without returning its value."};
  return {Code::Trap, Severity::Error, say("the program stops with: {}", trap), "Look for a wild pointer."};
}

/// Why a program did not reach its end, or should not have. The cause counts for more than the trap that it led to.
std::optional<Diagnostic> describeEnding(const Ending &ending, bool hasHalted) {
  if (ending.overflowedStack)
    return Diagnostic{Code::Limit, Severity::Error, "the program's stack is full",
                      "Look for recursion that never ends, or for large local arrays."};
  if (hasHalted) return std::nullopt;
  if (ending.hasThrown) return unsupported("throwing and catching exceptions");
  if (ending.exhaustedHeap && (ending.wroteThroughNull || !ending.trap.empty()))
    return Diagnostic{Code::Limit, Severity::Error, "the program asks for more memory than is left of a run's 2 GiB",
                      "Look for a leak, or for a size that is negative or far too large."};
  if (!ending.trap.empty()) return describeTrap(ending.trap);
  if (ending.wroteThroughNull)
    return Diagnostic{Code::Trap, Severity::Error, "host code writes through a null pointer"};
  return std::nullopt;
}

} // namespace

Session::Session(const Project &project, ProgramInfo program, std::span<uint8_t> staticData, Reruns run)
    : checks(project.options.checks), run(std::move(run)), machine(project.chip, project.options.timingOnly),
      harness(project), timing(machine, project.autoSync(), checks || program.readsClock, program.idleReads),
      program_(std::move(program)), rowSites_(program_.rows.size()), names_(machine.sites, project.files) {
  machine.gm.adopt(staticData, "the program's static data");
  machine.stream.subscribe(launchCounter);
  if (project.manifest.isSurvey()) survey.emplace(project);
  this->run.prepare(machine, scheduler.heldWrites);
  if (this->run.holdsWrites()) {
    scheduler.pauseReadily();
    scheduler.rereads.limitSteps(this->run.mostSteps());
  }
  if (machine.timingOnly || machine.hindsight.tracesOverflow) machine.stream.issueAllScalars();
  if (checks) {
    checks_.emplace(machine, names_, CheckSettings{project.autoSync(), !program_.rows.empty()});
    machine.stream.subscribe(tilingKey);
  }
  current_ = this;
}

Session::~Session() {
  machine.level.leaveThread();
  current_ = nullptr;
}

void Session::flushScalars() {
  try {
    machine.stream.flushScalars();
  } catch (const Fatal &fatal) {
    machine.diagnostics.add(fatal.diagnostic);
  }
}

void Session::halt(Diagnostic diagnostic) {
  if (diagnostic.code != Code::Limit) flushScalars();
  machine.diagnostics.add(std::move(diagnostic));
  halted_ = true;
  throw Halt{};
}

void Session::haltOnException() {
  try {
    throw;
  } catch (const Fatal &fatal) {
    halt(fatal.diagnostic);
  } catch (const std::bad_alloc &) {
    halt({.code = Code::Limit, .message = "the model has run out of memory", .help = "Use smaller tensors."});
  }
}

void Session::beginHarness() {
  const std::optional<Reference> &reference = harness.project().manifest.reference;
  if (reference && reference->isPython() && harness.judgesOutputs()) pythonReference.require(harness);
  harness.begin(machine);
}

void Session::endHarness() {
  keptReference_.keep(harness, machine);
  pythonReference.fill(harness);
  harness.end(machine);
}

SiteId Session::internRow(uint32_t row) {
  const Location place = locationOfRow(row);
  return rowSites_[row].emplace(
      machine.sites.intern(scheduler.inLaunch() ? "pointer access" : "host code", place.file, place.line));
}

std::vector<Diagnostic> Session::explain(const Ending &ending) {
  std::vector<Diagnostic> diagnostics = machine.diagnostics.all();
  if (halted_) workspaces.explainBounds(diagnostics);
  if (operatorRun && machine.leads.hasWildAddress && !diagnostics.empty())
    operatorRun->blameAbsentTensors(diagnostics.back());
  unsetFields.report(diagnostics);
  if (std::optional<Diagnostic> cause = describeEnding(ending, halted_)) {
    for (const uint32_t offset : ending.trapOffsets) {
      if (const auto location = program_.locate(offset); location && cause->locations.empty())
        cause->locations.push_back(*location);
    }
    // A stack that overflows can halt the run with a fault of its own making, which then follows it.
    diagnostics.insert(halted_ ? diagnostics.begin() : diagnostics.end(), std::move(*cause));
  }
  if (ending.isOutputCut)
    diagnostics.push_back({Code::Limit, Severity::Warning, "the program prints more than is kept"});
  return diagnostics;
}

Report Session::finish(Ending ending) {
  if (!halted_) flushScalars();
  if (!halted_ && ending.exitCode == 0) buildKind.reportLeaks();
  for (size_t launch = 0; threadMap_ && launch < threadMap_->launches.size(); ++launch)
    launchCounter.launches[launch].touched = std::move(threadMap_->launches[launch]);
  std::vector<Diagnostic> diagnostics = explain(ending);
  if (checks) nextRun = run.conclude(machine, scheduler.rereads.steps(), diagnostics);
  // The chip's compiler would have stopped at an error, so those come first. A warning may explain a fault, but must
  // not hide it.
  auto errorsEnd = size_t{0};
  for (const ProgramInfo::Finding &finding : program_.findings) {
    if (!finding.holdsOn(machine.chip) || (!checks && finding.diagnostic.code == Code::DeviceLanguage)) continue;
    const size_t place = finding.diagnostic.severity == Severity::Error ? errorsEnd++ : diagnostics.size();
    diagnostics.insert(diagnostics.begin() + static_cast<ptrdiff_t>(place), finding.diagnostic);
  }
  Report report{
      .chip = std::string(machine.chip.name),
      .standardOutput = std::move(ending.standardOutput),
      .standardError = std::move(ending.standardError),
      .exitCode = ending.exitCode,
      .started = true,
      .diagnostics = std::move(diagnostics),
      .outputs = harness.outputs(),
      .launches = launchCounter.launches,
      .stages = stages,
  };
  timing.complete(report);
  return report;
}

} // namespace aicore

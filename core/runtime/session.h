// One run of one program. The C ABI acts on the session that is alive, and there is one at a time.
#pragma once

#include "frontend/binary/program_info.h"
#include "observers/checks/checks.h"
#include "observers/checks/launch_counter.h"
#include "observers/checks/thread_map.h"
#include "observers/timing/timing.h"
#include "runtime/build_kind.h"
#include "runtime/harness.h"
#include "runtime/kept_reference.h"
#include "runtime/python_reference.h"
#include "runtime/reruns.h"
#include "runtime/scheduler.h"
#include "runtime/source_names.h"
#include "runtime/survey_run.h"
#include "runtime/tiling_key.h"
#include "runtime/unset_fields.h"
#include "runtime/workspaces.h"

namespace aicore {

class OperatorRun;
class ScriptRun;
namespace reg {
class RegisterUnit;
}
namespace tik {
class Recorder;
}

/// Unwinds the program after a fatal diagnostic.
struct Halt {};

/// How a program came to its end, as its driver saw it.
struct Ending {
  std::optional<int> exitCode{};
  std::string standardOutput{}, standardError{};
  /// The engine's message, and the program's code offsets on the stack, innermost first.
  std::string trap{};
  std::vector<uint32_t> trapOffsets{};
  bool overflowedStack = false, exhaustedHeap = false, wroteThroughNull = false, isOutputCut = false, hasThrown = false;
};

class Session {
public:
  /// `staticData` is the program's own, where constant `__gm__` arrays live.
  Session(const Project &project, ProgramInfo program, std::span<uint8_t> staticData, Reruns run = {});
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;
  ~Session();

  static Session &current() { return *current_; }

  const bool checks;
  const Reruns run;
  /// Known once this one has finished.
  std::optional<Reruns> nextRun;
  Machine machine;
  Scheduler scheduler{machine};
  Harness harness;
  PythonReference pythonReference;
  LaunchCounter launchCounter;
  Timing timing;
  TilingKey tilingKey{machine, launchCounter};
  UnsetFields unsetFields{machine};
  Workspaces workspaces;
  BuildKind buildKind{machine};
  /// Where a finding that needs no count has been made.
  std::set<SiteId> reportedSites;
  /// By site: whether its call is known to be on the chip.
  std::vector<uint8_t> offeredSites;
  std::vector<Stage> stages;
  /// Present if the program is an operator's survey.
  std::optional<SurveyRun> survey;
  /// The manifest's parameters and its unlisted ones, once the program has told of those.
  std::optional<std::vector<Parameter>> allParameters;
  /// Made by the first step of an operator, and of a Python script.
  std::shared_ptr<OperatorRun> operatorRun;
  std::shared_ptr<ScriptRun> scriptRun;
  /// Made by the first TIK call.
  std::shared_ptr<tik::Recorder> tik;
  /// Made by the first register call.
  std::shared_ptr<reg::RegisterUnit> registers;

  /// Runs the model's side of a call from the program. After a halt it does nothing, for the sake of destructors.
  template <typename Action> auto guard(Action action) -> decltype(action()) {
    if (halted_) return decltype(action())();
    try {
      return action();
    } catch (const std::exception &) {
      haltOnException();
    }
  }

  [[noreturn]] void halt(Diagnostic diagnostic);
  /// For the one that is being handled. Any but a fault and a lack of memory passes on.
  [[noreturn]] void haltOnException();
  void beginHarness();
  /// Whether the C++ reference has to be called.
  bool needsReference() { return !keptReference_.recall(harness, machine, program_.hostCode); }
  void endHarness();
  /// Has the report say which thread touched which element.
  void mapThreads() { machine.subscribe(threadMap_.emplace(machine)); }
  /// On a macro that the build offers. A native program does not say, so it may.
  bool mayDependOn(const std::string &name) const { return program_.rows.empty() || program_.namesUsed.contains(name); }
  SiteId siteOfRow(uint32_t row) {
    return machine.sites.reached(row < rowSites_.size() && rowSites_[row] ? *rowSites_[row] : internRow(row));
  }
  Location locationOfRow(uint32_t row) const {
    return {program_.files.at(program_.rows.at(row).file), program_.rows.at(row).line};
  }
  Report finish(Ending ending);

private:
  static inline Session *current_ = nullptr;

  ProgramInfo program_;
  std::vector<std::optional<SiteId>> rowSites_;
  SourceNames names_;
  KeptReference keptReference_;
  std::optional<Checks> checks_;
  std::optional<ThreadMap> threadMap_;
  bool halted_ = false;

  void flushScalars();
  SiteId internRow(uint32_t row);
  std::vector<Diagnostic> explain(const Ending &ending);
};

} // namespace aicore

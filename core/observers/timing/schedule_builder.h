// Turns instructions into a schedule. They come from the launch itself, or from a listing of it with something changed.
#pragma once

#include <unordered_map>

#include "observers/timing/core_recorder.h"

namespace aicore::timing {

template <typename Visitor> void forEachFootprint(const Instruction &instruction, Visitor visit) {
  for (const Footprint &read : instruction.reads) visit(read, false);
  for (const Write &write : instruction.writes) visit(write.footprint, true);
}

class ScheduleBuilder {
public:
  /// About 200 MB, shared equally between the cores of a launch.
  static constexpr int64_t kMostSteps = 12'000'000;

  ScheduleBuilder(const Chip &chip, bool hasAutoSync, std::span<const CoreKind> cores, int64_t mostSteps = kMostSteps);
  ScheduleBuilder(const ScheduleBuilder &) = delete;
  ScheduleBuilder &operator=(const ScheduleBuilder &) = delete;

  Schedule schedule;

  /// Starts the block, unless the core is in one.
  CoreRecorder &enter(uint32_t core, uint32_t block);
  void endBlock(uint32_t core, uint32_t block);

  void add(CoreRecorder &core, const Instruction &instruction);
  void add(CoreRecorder &core, SiteId site, const FunctionCost &function);
  void occupy(Space space, int64_t end);

private:
  struct CoreState {
    CoreRecorder steps;
    bool isInBlock = false;
  };

  const Parameters &parameters_;
  const bool hasAutoSync_;
  UnitCosts costs_;
  std::vector<CoreState> cores_;
  /// From the stream's ids to places in the schedule.
  std::unordered_map<uint32_t, uint32_t> meetings_;

  void execute(CoreRecorder &core, const Instruction &instruction);
  bool transferRows(CoreRecorder &core, const Instruction &instruction, double cycles);
  void remember(CoreRecorder &core, const Instruction &instruction);
  void accessByScalar(CoreRecorder &core, const Instruction &instruction);
  void meet(CoreRecorder &core, StepKind kind, const Instruction &instruction);
};

} // namespace aicore::timing

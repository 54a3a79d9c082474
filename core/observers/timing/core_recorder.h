// Builds one core's schedule. Every kind of synchronisation inside a core becomes the same step: one pipe waits until
// another has finished its first so many.
#pragma once

#include "model/chip/chip.h"
#include "observers/timing/schedule.h"
#include "observers/timing/unit_costs.h"

namespace aicore::timing {

class CoreRecorder {
public:
  /// `room` counts steps, and a transfer as several.
  CoreRecorder(CoreSchedule &schedule, const Parameters &parameters, int64_t room)
      : schedule_(&schedule), parameters_(&parameters), room_(room) {}

  bool hasRoom() const { return room_ > 0; }
  void startBlock(uint32_t block, SiteId site);

  void compute(SiteId site, double cycles);
  void work(Pipe pipe, SiteId site, Cost cost);
  void transfer(Pipe pipe, SiteId site, double cycles, const Transfer &rows, double bytes);
  void threads(SiteId site, double cycles, const ThreadPhase &phase);
  void meet(StepKind kind, Pipe pipe, SiteId site, uint32_t meeting);
  void accessByScalar(SiteId site, Space space, uint32_t allocation, int64_t offset, bool bypassesCache);

  void set(const EventToken &event);
  void wait(const EventToken &event, SiteId site);
  /// For an event whose id is an instruction's serial.
  void waitForSerial(const EventToken &event, SiteId site);
  void barrier(Pipe pipe, SiteId site);
  /// Before an Mmad or a Fixpipe with the unit flag: they follow each other through L0C fractal by fractal.
  void followUnitFlag(const Instruction &instruction, double cycles);
  /// Before a scalar access to UB: the events that the compiler would add.
  void waitForUb(ByteRange bytes, bool isWrite, SiteId site);

  /// Call these after an instruction's step, so that later ones can wait for it.
  void rememberSerial(Pipe pipe, uint32_t serial);
  void rememberUb(Pipe pipe, ByteRange bytes, bool isWrite);

  struct Checkpoint {
    size_t steps, transfers;
    int64_t room;
    double keptWork, droppedWork;
  };
  Checkpoint checkpoint() const;
  /// Forgets what the core has done since.
  void rewind(const Checkpoint &to);
  /// Null once there is no room.
  Step *lastStep() { return hasRoom() && !schedule_->steps.empty() ? &schedule_->steps.back() : nullptr; }

private:
  struct UbAccess {
    ByteRange bytes;
    bool isWrite;
  };
  struct Mark {
    uint32_t serial, steps;
  };
  struct PipeRecord {
    uint32_t steps = 0;
    /// The steps of each other pipe that it has waited for.
    std::array<uint32_t, kPipeCount> waited{};
    /// Its latest instructions, oldest first.
    std::vector<Mark> marks{};
    /// What it has done to UB since the scalar unit last waited for it.
    std::vector<UbAccess> ub{};
  };
  struct Drain {
    ByteRange bytes{};
    uint32_t steps = 0;
  };

  CoreSchedule *schedule_;
  const Parameters *parameters_;
  int64_t room_;
  /// Spent by the scalar unit on arithmetic, and on calls that left no step.
  int issueCycles_ = 0;
  std::array<PipeRecord, kPipeCount> pipes_;
  std::vector<std::pair<EventToken, uint32_t>> events_;
  std::array<Drain, 2> drains_;
  double lastMatrixCycles_ = 0;
  /// The lines in the scalar unit's data cache.
  std::vector<uint64_t> cached_;

  PipeRecord &recordOf(Pipe pipe) { return pipes_[static_cast<size_t>(pipe)]; }
  /// Returns whether there was room for it.
  bool add(Step step, double work = 0);
  void waitFor(Pipe pipe, Pipe from, uint32_t steps, SiteId site, double overlap = 0);
};

} // namespace aicore::timing

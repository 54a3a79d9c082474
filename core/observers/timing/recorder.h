// Follows the stream of one launch, and makes its schedule and its listing.
#pragma once

#include "observers/timing/hand_overs.h"
#include "observers/timing/listing.h"
#include "observers/timing/register_function.h"
#include "observers/timing/replay.h"
#include "observers/timing/warps.h"

namespace aicore::timing {

class Recorder : public Observer {
public:
  Recorder(Machine &machine, bool hasAutoSync);

  void onLaunch(const LaunchInfo &launch) override;
  void onInstruction(const Instruction &instruction) override;
  void onRawAccesses(const RawBatch &batch) override;
  void onBufferClaimed(const Footprint &buffer, SiteId site) override;
  void onFunctionBegin(uint32_t core, SiteId site, uint32_t threads) override;
  void onFunctionEnd(uint32_t core) override;
  void onThreadBarrier(uint32_t core) override;
  void onBlockEnd(uint32_t core) override;
  void onResultRegister(uint32_t core, size_t index, SiteId site, bool isRead) override;

  /// Since the launch began, as the core's scalar unit sees it.
  double cyclesAt(uint32_t core);

  int64_t mostSteps = ScheduleBuilder::kMostSteps;

protected:
  /// The SIMT or register function that a core is in.
  struct Function {
    SiteId site = 0;
    bool hasThreads = false;
    Extents extents{};
  };
  struct Launch {
    Launch(const Machine &machine, bool hasAutoSync, std::vector<CoreKind> kinds, int64_t mostSteps, bool isListed);

    ScheduleBuilder builder;
    HandOvers handOvers;
    Listing listing;
    std::vector<Function> functions;
    std::unique_ptr<Clock> clock;
  };

  Machine &machine_;
  const Parameters &parameters_;
  const bool hasAutoSync_;
  /// It keeps its contents from one launch to the next.
  L2Cache l2_;
  /// Nothing until the kernel is entered, which settles its cores.
  std::optional<Launch> launch_;
  bool keepsListing_ = false;

private:
  Warps warps_;
  RegisterFunction registers_;

  uint32_t blockOf(uint32_t core) const { return static_cast<uint32_t>(machine_.cores[core].block.index); }
  CoreRecorder &enter(uint32_t core);
  /// Charges the core for the program's arithmetic since the last call.
  CoreRecorder &catchUp(uint32_t core, SiteId site);
  void add(CoreRecorder &core, const Instruction &instruction);
  void addScalarAccesses(const RawBatch &batch);
  void addFunction(uint32_t core, const Warps::Phase &phase);
  void closePhase(uint32_t core, bool endsFunction);
};

} // namespace aicore::timing

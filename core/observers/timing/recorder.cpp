#include "observers/timing/recorder.h"

#include <utility>

#include "model/stream/raw_batch.h"

namespace aicore::timing {
namespace {

/// Less arithmetic than this goes with the call that follows it, and more with the loop that ran last.
constexpr uint64_t kLoopOperations = 64;

CoreKind kindOf(const Core &core) {
  return !core.hasCube ? CoreKind::Vector : core.hasVector ? CoreKind::Unified : CoreKind::Cube;
}

} // namespace

Recorder::Launch::Launch(const Machine &machine, bool hasAutoSync, std::vector<CoreKind> kinds, int64_t mostSteps,
                         bool isListed)
    : builder(machine.chip, hasAutoSync, kinds, mostSteps), handOvers(machine, builder.schedule),
      listing(std::move(kinds), isListed), functions(machine.cores.size()) {}

Recorder::Recorder(Machine &machine, bool hasAutoSync)
    : machine_(machine), parameters_(machine.chip.times), hasAutoSync_(hasAutoSync), l2_(parameters_.memory),
      warps_(parameters_, l2_), registers_(parameters_.vector) {}

void Recorder::onLaunch(const LaunchInfo & /*launch*/) {
  launch_.reset();
  *machine_.tally = {};
}

CoreRecorder &Recorder::enter(uint32_t core) {
  if (!launch_) {
    std::vector<CoreKind> kinds(machine_.cores.size());
    std::ranges::transform(machine_.cores, kinds.begin(), kindOf);
    launch_.emplace(machine_, hasAutoSync_, std::move(kinds), mostSteps, keepsListing_);
  }
  return launch_->builder.enter(core, blockOf(core));
}

CoreRecorder &Recorder::catchUp(uint32_t core, SiteId site) {
  CoreRecorder &steps = enter(core);
  abi::Tally &tally = *machine_.tally;
  if (tally.operations == 0) return steps;
  const auto cycles = static_cast<double>(tally.operations);
  if (const abi::Site *loop = tally.loop; loop != nullptr && tally.operations >= kLoopOperations)
    steps.work(Pipe::S, machine_.sites.intern(loop->api, loop->file, loop->line), {cycles});
  else steps.compute(site, cycles);
  launch_->listing.compute(cycles);
  tally = {};
  return steps;
}

void Recorder::onBlockEnd(uint32_t core) {
  catchUp(core, kNoSite);
  launch_->builder.endBlock(core, blockOf(core));
  launch_->handOvers.endBlock(core);
  launch_->listing.endBlock(machine_.cores[core]);
}

void Recorder::onResultRegister(uint32_t /*core*/, size_t /*index*/, SiteId /*site*/, bool isRead) {
  if (isRead && launch_) launch_->listing.readsResults = true;
}

void Recorder::onInstruction(const Instruction &instruction) {
  if (instruction.kind() != InstructionKind::Register)
    return add(catchUp(instruction.core, instruction.site), instruction);
  enter(instruction.core);
  registers_.add(instruction, launch_->builder.schedule.vector);
  if (!launch_->listing.isWhole()) return;
  forEachFootprint(instruction, [&](const Footprint &footprint, bool isWrite) {
    launch_->functions[instruction.core].extents.add(instruction.site, footprint.space, footprint.allocation,
                                                     footprint.extent(), isWrite);
  });
}

void Recorder::add(CoreRecorder &core, const Instruction &instruction) {
  launch_->handOvers.before(core, instruction);
  launch_->builder.add(core, instruction);
  launch_->handOvers.after(core, instruction);
  launch_->listing.add(instruction);
}

void Recorder::onBufferClaimed(const Footprint &buffer, SiteId site) {
  enter(buffer.allocation);
  launch_->listing.claim(buffer, blockOf(buffer.allocation), site);
}

void Recorder::addScalarAccesses(const RawBatch &batch) {
  const RawAccess &first = batch.sources().front();
  CoreRecorder &core = catchUp(first.core, first.site);
  const auto addAccess = [&](const RawAccess &access) {
    const Write write{{.space = access.space,
                       .isPointer = !access.isReference,
                       .allocation = access.allocation,
                       .base = access.offset,
                       .runBytes = access.bytes}};
    add(core, {.operation = &operations::kScalarAccess,
               .pipe = Pipe::S,
               .reads = {&write.footprint, access.isWrite ? 0U : 1U},
               .writes = {&write, access.isWrite ? 1U : 0U},
               .site = access.site,
               .core = access.core,
               .block = blockOf(access.core)});
  };
  if (std::ranges::count(batch.sources(), Space::GM, &RawAccess::space) != 0) {
    for (const RawAccess &access : batch) addAccess(access);
    return;
  }
  // In UB each access costs the same, so a run is one step, and the rest of its accesses are plain work.
  batch.forEachRun(addAccess);
  std::array<uint32_t, RawBatch::kMostSources> runs{};
  for (const RawBatch::Run &run : batch.runs()) ++runs[run.source];
  for (const RawBatch::Source &source : batch.sources()) {
    const double cycles = (source.entries - runs[&source - batch.sources().data()]) * parameters_.scalar.accessCycles;
    if (cycles == 0) continue;
    core.work(Pipe::S, source.site, {cycles});
    launch_->listing.compute(cycles);
  }
}

void Recorder::onRawAccesses(const RawBatch &batch) {
  if (!batch.sources().front().byThread()) return addScalarAccesses(batch);
  Schedule &schedule = launch_->builder.schedule;
  for (const RawBatch::Source &source : batch.sources()) {
    if (source.space == Space::GM) schedule.gmBytes += static_cast<double>(source.bytes) * source.entries;
    else launch_->builder.occupy(source.space, source.hull.end);
    if (launch_->listing.isWhole())
      launch_->functions[source.core].extents.add(source.site, source.space, source.allocation, source.hull,
                                                  source.isWrite);
  }
  warps_.add(batch);
}

void Recorder::onFunctionBegin(uint32_t core, SiteId site, uint32_t threads) {
  catchUp(core, site);
  Function &function = launch_->functions[core];
  function.site = site;
  function.hasThreads = threads != 0;
  if (threads != 0) warps_.begin(core, threads);
  else registers_.begin();
}

void Recorder::addFunction(uint32_t core, const Warps::Phase &phase) {
  Function &function = launch_->functions[core];
  launch_->builder.add(enter(core), function.site, phase.cost);
  launch_->listing.add(core, blockOf(core), function.site, phase, function.extents);
  function.extents.clear();
  *machine_.tally = {};
}

void Recorder::closePhase(uint32_t core, bool endsFunction) {
  addFunction(core, warps_.close(core, endsFunction, static_cast<double>(machine_.tally->operations)));
}

void Recorder::onThreadBarrier(uint32_t core) { closePhase(core, false); }

// A register function's loops and addresses are the hardware's work, so its own arithmetic is not counted.
void Recorder::onFunctionEnd(uint32_t core) {
  if (launch_->functions[core].hasThreads) closePhase(core, true);
  else addFunction(core, {{registers_.cycles()}, {}, 0});
}

double Recorder::cyclesAt(uint32_t core) {
  machine_.stream.flush();
  enter(core);
  // The writer may not have had its turn yet, so time must not run out.
  if (launch_->handOvers.isPolling(core)) return 0;
  if (machine_.level.thread == nullptr)
    catchUp(core, kNoSite).work(Pipe::S, kNoSite, {parameters_.scalar.accessCycles});
  if (!launch_->clock) launch_->clock = clockOf(launch_->builder.schedule, parameters_, l2_);
  return launch_->clock->cyclesAt(core);
}

} // namespace aicore::timing

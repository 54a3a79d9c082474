#include "units/sync/cross_core.h"

#include <algorithm>

#include <fmt/format.h>

#include "units/sync/meetings.h"
#include "units/sync/sync.h"

namespace aicore {
namespace {

using Kind = Slot::Kind;

constexpr int64_t kFlags = 16, kPairMode = 4, kFirstBarrierFlag = 11, kLastBarrierFlag = 14;

void requireHardware(const Call &call) {
  if (call.chip().cubeCores == 0) {
    call.fail(Code::WrongChip, say("the {} has no hardware for {}", call.chip().name, call.api()),
              "Use the form of SyncAll that takes workspaces, or IBSet and IBWait.");
  }
  if (const std::optional<SiteId> kernel = Meetings::of(call).unmixedKernel) {
    call.report(Severity::Warning, Code::EventMisuse,
                say("{} needs the hardware that synchronises cores, which this type of kernel leaves off", call.api()),
                call.core.hasVector ? "Declare the kernel __mix__(0, 1)." : "Declare the kernel __mix__(1, 0).",
                {call.machine.sites.at(*kernel, "the kernel")});
  }
}

template <typename Predicate> std::vector<Slot> slotsOf(const Call &call, Kind kind, int64_t id, Predicate takesPart) {
  std::vector<Slot> slots;
  for (const Core &core : call.machine.cores) {
    if (takesPart(core)) slots.push_back({kind, core.index, id});
  }
  return slots;
}

/// A block's cores are neighbours, with the cube core first.
struct Group {
  uint32_t first;
  int64_t vectorCores;
  bool isMixed;

  explicit Group(const Call &call)
      : vectorCores(call.machine.cores.back().ratio),
        isMixed(call.machine.cores.front().hasVector != call.machine.cores.back().hasVector) {
    first = call.core.index - static_cast<uint32_t>(isMixed && call.core.hasVector ? call.core.subBlock + 1 : 0);
  }

  bool hasVectorCore(const Core &core) const {
    return core.hasVector && core.index >= first && core.index < first + vectorCores + (isMixed ? 1 : 0);
  }
};

Text describeWrongMode(const Call &call, int64_t mode) {
  return say("the mode of {} is {}, but the {} has the modes {}", call.api(), mode, call.chip().name,
             call.has(Feature::PipeWaits) ? "0, 1, 2 and 4" : "0, 1 and 2");
}

void checkMode(const Call &call, int64_t mode, bool isOfCApi) {
  if (mode > 2 && (mode != kPairMode || !call.has(Feature::PipeWaits)))
    call.fail(Code::ParameterRange, describeWrongMode(call, mode));
  const Group group(call);
  if (mode == 1 && !call.core.hasVector)
    call.fail(Code::EventMisuse, "mode 1 joins the vector cores of a block, but is used on a cube core");
  const bool lacksPartners =
      isOfCApi ? mode == kPairMode && !group.isMixed : !group.isMixed || (mode == kPairMode && group.vectorCores != 2);
  if (mode >= 2 && lacksPartners) {
    call.fail(Code::EventMisuse, say("mode {} joins a cube core and its vector cores, which this kernel lacks", mode),
              "Declare the kernel __mix__(1, 2).");
  }
}

void checkPairFlag(const Call &call, int64_t flag) {
  call.requireRange("flagId", flag, 0, kFlags * (call.core.hasVector ? 1 : Group(call).vectorCores) - 1,
                    "The cube core adds 16 to reach its second vector core.");
}

/// In modes 0, 1 and 2 the chip takes the low four bits.
int64_t lowBitsOf(const Call &call, int64_t flag) {
  if (flag < 0 || flag >= kFlags) {
    call.report(Severity::Warning, Code::ParameterRange,
                say("{} of {} is {}, but must be {}", "flagId", call.api(), flag, say("{} to {}", 0, kFlags - 1)),
                "The chip takes its low four bits.");
  }
  return flag & (kFlags - 1);
}

void checkSharedFlag(const Call &call, int64_t mode, int64_t flag) {
  Meetings &meetings = Meetings::of(call);
  if (flag >= kFirstBarrierFlag && flag <= kLastBarrierFlag) meetings.barrierFlag = call.site;
  if (flag / 2 < call.core.block.servedMatmuls)
    call.report(Severity::Warning, Code::EventMisuse, say("this flag may also be one of {}'s own", "Matmul"),
                "Each Matmul object uses two flags, from 0 on.");
  FlagUse &use = meetings.flagUses[{call.core.index, flag}];
  if (use.mode != mode && use.unanswered > 0) {
    call.report(Severity::Error, Code::EventMisuse,
                say("flag {} is set in mode {} before the wait for its set in mode {}", flag, mode, use.mode),
                "Wait first, or use another flag.");
  }
  use = {mode, use.unanswered + (mode < 2 ? 1 : 0)};
}

SignalRoute routeOf(const Call &call, int64_t mode, int64_t flag) {
  const Core &own = call.core;
  const Group group(call);
  const auto isOwnVectorCore = [&](const Core &core) { return group.hasVectorCore(core); };
  switch (mode) {
  case 0:
    return {{Kind::AllCores, own.hasVector ? 1U : 0U, flag},
            call.machine.blockCount * own.ratio,
            slotsOf(call, Kind::Flag, flag, [&](const Core &core) { return core.hasVector == own.hasVector; })};
  case 1:
    return {{Kind::GroupFlag, group.first, flag}, group.vectorCores, slotsOf(call, Kind::Flag, flag, isOwnVectorCore)};
  case 2:
    // A core that is alone in its block signals itself.
    if (own.hasVector || !group.isMixed)
      return {{Kind::CubeFlag, group.first, flag}, group.vectorCores, {{Kind::Flag, group.first, flag}}};
    return {{Kind::Flag, own.index, flag}, 1, slotsOf(call, Kind::Flag, flag, isOwnVectorCore)};
  default:
    return {{Kind::PairFlag, own.index, flag},
            1,
            {own.hasVector
                 ? Slot{Kind::PairFlag, group.first, flag + kFlags * own.subBlock}
                 : Slot{Kind::PairFlag, static_cast<uintptr_t>(own.index + 1 + flag / kFlags), flag % kFlags}}};
  }
}

/// Blocks that have no core yet count too, and so do cube cores that the launch did not start: they never arrive.
bool meetAll(const Call &call, bool vectorCoresOnly, abi::Event pipes) {
  requireHardware(call);
  const auto takesPart = [&](const Core &core) { return core.hasVector || !vectorCoresOnly; };
  if (!takesPart(call.core)) return false;
  const Core &last = call.machine.cores.back();
  const int64_t coresInBlock = (last.hasVector ? last.ratio : 0) + (vectorCoresOnly ? 0 : 1),
                id = vectorCoresOnly ? 0 : 1;
  Meetings &meetings = Meetings::of(call);
  meetings.hasHardwareBarrier = true;
  meetings.signal(
      call, pipes.from,
      {{Kind::Barrier, 0, id}, call.machine.blockCount * coresInBlock, slotsOf(call, Kind::Barrier, id, takesPart)},
      call.core.index);
  meetings.beginWait(call, pipes.to, {Kind::Barrier, call.core.index, id},
                     vectorCoresOnly                      ? "every vector core has reached it"
                     : call.machine.cores.front().hasCube ? "every core has reached it"
                                                          : "cube cores reach it too, but this kernel has none");
  return true;
}

} // namespace

void setCrossCoreFlag(const Call &call, const abi::CrossCoreFlag &request) {
  auto [mode, pipe, flag, isOfCApi] = request;
  requireHardware(call);
  checkMode(call, mode, isOfCApi);
  if (pipe == Pipe::All || (pipe == Pipe::S && mode != kPairMode && !isOfCApi)) {
    call.fail(Code::ParameterRange,
              say("{} cannot follow {} in mode {}", call.api(), pipe == Pipe::S ? "PIPE_S" : "PIPE_ALL", mode),
              "Name the pipe whose work the other core needs, such as PIPE_MTE3 or PIPE_FIX.");
  }
  if (mode == kPairMode) {
    checkPairFlag(call, flag);
    if (flag % kFlags >= kFirstBarrierFlag && !isOfCApi)
      call.report(Severity::Warning, Code::ParameterRange,
                  say("the manual's pages disagree on whether mode 4 has flag {}", flag),
                  "Use 0 to 10, and 16 to 26 for the second vector core.");
  } else {
    flag = lowBitsOf(call, flag);
    checkSharedFlag(call, mode, flag);
  }
  Meetings::of(call).signal(call, pipe, routeOf(call, mode, flag),
                            mode == 0 ? call.core.blockIndex() : call.core.index);
}

bool waitForCrossCoreFlag(const Call &call, const abi::CrossCoreFlag &request) {
  auto [mode, pipe, flag, isOfCApi] = request;
  requireHardware(call);
  if (call.has(Feature::PipeWaits)) {
    checkMode(call, mode, isOfCApi);
    if (pipe == Pipe::All)
      call.fail(Code::ParameterRange, say("{} cannot name PIPE_ALL", call.api()), "Name one pipe.");
  } else if (mode > 2 || pipe == Pipe::All) {
    // This chip ignores both.
    call.report(Severity::Warning, Code::ParameterRange,
                mode > 2 ? describeWrongMode(call, mode) : say("{} cannot name PIPE_ALL", call.api()));
  }
  const bool isPair = call.has(Feature::PipeWaits) && mode == kPairMode;
  if (isPair) {
    checkPairFlag(call, flag);
  } else {
    flag = lowBitsOf(call, flag);
    int64_t &unanswered = Meetings::of(call).flagUses[{call.core.index, flag}].unanswered;
    unanswered = std::max<int64_t>(unanswered - 1, 0);
  }
  // The scalar pipe issues all the others' instructions.
  Meetings::of(call).beginWait(call, call.has(Feature::PipeWaits) && pipe != Pipe::S ? pipe : Pipe::All,
                               {isPair ? Kind::PairFlag : Kind::Flag, call.core.index, flag},
                               say("flag {}{} is set", flag, isPair ? " of mode 4" : ""));
  return true;
}

bool syncAll(const Call &call, bool vectorCoresOnly) { return meetAll(call, vectorCoresOnly, {Pipe::All, Pipe::All}); }

bool syncPipes(const Call &call, abi::Event pipes, bool vectorCoresOnly) {
  if (!call.has(Feature::PipeWaits))
    call.fail(Code::WrongChip, say("the {} has no SyncAll that names pipes", call.chip().name),
              "Leave out the config.");
  // A barrier that includes the cube cores ignores the pipes.
  if (!vectorCoresOnly) return syncAll(call, false);
  for (const Pipe pipe : {pipes.from, pipes.to}) {
    if (pipe != Pipe::MTE2 && pipe != Pipe::MTE3 && pipe != Pipe::All)
      call.fail(Code::ParameterRange,
                say("SyncAll names PIPE_{}, but takes only PIPE_MTE2, PIPE_MTE3 and PIPE_ALL", nameOf(pipe)));
  }
  return meetAll(call, true, pipes);
}

} // namespace aicore

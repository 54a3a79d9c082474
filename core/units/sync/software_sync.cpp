#include "units/sync/software_sync.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "model/machine/operand.h"
#include "units/sync/meetings.h"

namespace aicore {
namespace {

using Kind = Slot::Kind;

/// The bounds check speaks if the memory behind the tensor, which has `available` bytes, is too small as well.
void checkSize(const Call &call, const abi::Tensor &workspace, const char *name, int64_t needed, int64_t available) {
  if (workspace.isUnsized || workspace.bytes >= needed || available < needed) return;
  call.report(Severity::Warning, Code::BufferCapacity,
              say("{} of {} has {} bytes, but the call needs {}", name, call.api(), workspace.bytes, needed));
}

int64_t bytesFrom(const Call &call, const uint8_t *address) {
  const Allocation *memory = call.machine.gm.find(address);
  return memory != nullptr ? memory->bytes - memory->offsetOf(address) : INT64_MAX;
}

/// Checks the sizes, and returns the address of the GM workspace.
uint8_t *useWorkspaces(const Call &call, const abi::SyncWorkspaces &workspaces, int64_t gmSlots, int64_t ubSlots) {
  const Operand gm(call, *workspaces.gm, "gmWorkspace"), ub(call, *workspaces.ub, "ubWorkspace");
  Meetings::of(call).softwareSync = call.site;
  ub.requireSpace(Space::UB);
  ub.requireAlignment();
  const std::vector<Buffer> &buffers = call.core.block.pipe.buffers;
  const size_t buffer = size_t{workspaces.ub->buffer} - 1;
  checkSize(call, *workspaces.ub, "ubWorkspace", ubSlots * kBlockBytes,
            buffer < buffers.size() ? buffers[buffer].range.end - ub.offset : INT64_MAX);
  checkSize(call, *workspaces.gm, "gmWorkspace", gmSlots * kBlockBytes, bytesFrom(call, gm.data()));
  gm.write(gm.runs(gmSlots * kBlockBytes));
  const Write scratch = ub.write(ub.runs(ubSlots * kBlockBytes), LaneOrigin::Unspecified);
  call.issue(operations::kPipeBarrier, {.pipe = Pipe::All});
  call.issue(operations::kScalarAccess, {.pipe = Pipe::S, .type = Type::Int32, .writes = {&scratch, 1}});
  std::memset(ub.data(), kPoison, static_cast<size_t>(ubSlots * kBlockBytes));
  call.issue(operations::kPipeBarrier, {.pipe = Pipe::All});
  return gm.data();
}

void requireZeros(const Call &call, const uint8_t *workspace, int64_t firstSlot, int64_t slots) {
  for (int64_t slot = firstSlot; slot < firstSlot + slots; ++slot) {
    if (bitsAt(workspace + slot * kBlockBytes, sizeof(int32_t)) == 0) continue;
    call.report(Severity::Error, Code::EventMisuse,
                say("gmWorkspace of {} is not zero at byte {}", call.api(), slot * kBlockBytes),
                "A core can take that for a signal. Zero the workspace on the host, or all of it on every core.");
    return;
  }
}

uintptr_t numberOf(const uint8_t *address) { return reinterpret_cast<uintptr_t>(address); }
int64_t vectorCoresOf(const Call &call) { return call.machine.blockCount * call.core.ratio; }

} // namespace

bool softwareBarrier(const Call &call, const abi::SyncWorkspaces &workspaces, bool vectorCoresOnly, int64_t cores) {
  if (!vectorCoresOnly) {
    call.fail(Code::ParameterRange, "SyncAll with workspaces joins only vector cores, but isAIVOnly is false",
              "Use SyncAll<false>() with no arguments.");
  }
  if (!call.core.hasVector) return false;
  call.requireRange("usedCores", cores, 0, vectorCoresOf(call));
  if (cores == 0) cores = vectorCoresOf(call);
  if (call.core.blockIndex() >= cores) return false;
  const uint8_t *workspace = useWorkspaces(call, workspaces, cores, cores);
  const int64_t wanted = call.machine.blockCount * kBlockBytes;
  if (cores < call.machine.blockCount && (workspaces.ub->bytes < wanted || bytesFrom(call, workspace) < wanted)) {
    call.report(Severity::Warning, Code::BufferCapacity,
                say("each workspace of SyncAll must have {} bytes, however few cores take part", wanted));
  }
  meetAtWorkspace(call, workspace, cores);
  return true;
}

void meetAtWorkspace(const Call &call, const uint8_t *workspace, int64_t cores) {
  requireZeros(call, workspace, 0, cores);
  SignalRoute route{{Kind::SoftwareBarrier, numberOf(workspace), cores}, cores, {}};
  for (int64_t block = 0; block < cores; ++block)
    route.receivers.push_back({Kind::SoftwareBarrier, numberOf(workspace), block});
  Meetings &meetings = Meetings::of(call);
  meetings.signal(call, Pipe::All, route, call.core.blockIndex());
  meetings.beginWait(call, Pipe::All, route.receivers[call.core.blockIndex()],
                     say("{} vector cores have reached it", cores));
}

bool useBlockFlag(const Call &call, const abi::SyncWorkspaces &workspaces, bool isSet, bool vectorCoresOnly,
                  int64_t block, int64_t event) {
  if (!call.core.hasVector) return false;
  const int64_t cores = call.machine.blockCount * (vectorCoresOnly ? 1 : 2);
  call.requireRange("blockIdx", block, 0, cores - 1);
  call.requireRange("eventID", event, 0, INT32_MAX);
  const int64_t index = cores * event + block;
  uint8_t *workspace = useWorkspaces(call, workspaces, index + 1, 1), *flag = workspace + index * kBlockBytes;
  const Slot slot{Kind::BlockFlag, numberOf(flag)};
  Meetings &meetings = Meetings::of(call);
  int64_t &unanswered = meetings.blockFlags[flag];
  if (unanswered <= 0) requireZeros(call, workspace, index, 1);
  *flag = (unanswered += isSet ? 1 : -1) > 0 ? 1 : 0;
  if (isSet) meetings.signal(call, Pipe::All, {slot, 1, {slot}}, 0);
  else meetings.beginWait(call, Pipe::All, slot, say("IBSet is called with blockIdx {} and eventID {}", block, event));
  return !isSet;
}

bool orderBlocks(const Call &call, const abi::SyncWorkspaces &workspaces, abi::BlockOrder action) {
  if (!call.has(Feature::BlockOrder)) call.requireType(Type::Int32, types::none);
  if (!call.core.hasVector) return false;
  const int64_t blocks = call.machine.blockCount, own = call.core.blockIndex();
  const uintptr_t workspace = numberOf(useWorkspaces(call, workspaces, blocks, blocks + 1));
  Meetings &meetings = Meetings::of(call);
  bool &isInitialised = meetings.hasBlockOrder[own];
  isInitialised |= action == abi::BlockOrder::Initialise;
  if (!isInitialised) {
    call.fail(Code::EventMisuse, say("{} is called before InitDetermineComputeWorkspace", call.api()),
              "Call that first, on every core.");
  }
  if (action != abi::BlockOrder::Initialise)
    meetings.marks.balance(call, abi::Mark::BlockOrder, action == abi::BlockOrder::NotifyNext ? 1 : -1);
  if (action == abi::BlockOrder::NotifyNext && own + 1 < vectorCoresOf(call)) {
    const Slot next{Kind::BlockOrder, workspace, own + 1};
    meetings.signal(call, Pipe::All, {next, 1, {next}}, 0);
  }
  if (action != abi::BlockOrder::WaitForPrevious || own == 0) return false;
  meetings.beginWait(call, Pipe::All, {Kind::BlockOrder, workspace, own}, "the block before it calls NotifyNextBlock");
  return true;
}

} // namespace aicore

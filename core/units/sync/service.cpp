#include "units/sync/service.h"

#include <utility>

#include <fmt/format.h>

#include "units/sync/meetings.h"

namespace aicore {
namespace {

Allocation &allocateForService(const Call &call, int64_t bytes, Text name) {
  GlobalMemory &gm = call.machine.gm;
  Allocation *allocation = gm.allocate(static_cast<uint64_t>(bytes), kPoison, std::move(name));
  if (allocation == nullptr) {
    call.fail(Code::Limit, say("{} asks for {} bytes with {} in use, but the model has {} MiB of GM", call.api(), bytes,
                               gm.bytesInUse(), GlobalMemory::kCapacity >> 20));
  }
  return *allocation;
}

} // namespace

int32_t clientCount(const Call &call) {
  const std::vector<Core> &cores = call.machine.cores;
  return cores.front().hasVector != cores.back().hasVector ? static_cast<int32_t>(cores.back().ratio) : 0;
}

// A block's cube core comes just before its vector cores.
void sendMessage(const Call &call, Pipe pipe, int32_t subBlock, std::span<const uint8_t> message) {
  const Core &own = call.core;
  call.requireRange("subBlockId", subBlock, 0, clientCount(call) - 1);
  const auto receiver = static_cast<uint32_t>(own.hasVector ? own.index - own.subBlock - 1 : own.index + 1 + subBlock);
  Meetings &meetings = Meetings::of(call);
  meetings.services[receiver].mail.emplace_back(message.begin(), message.end());
  meetings.signal(call, pipe, {{Slot::Kind::Message, own.index}, 1, {{Slot::Kind::Message, receiver}}}, own.index);
}

void waitForMessage(const Call &call) {
  Meetings::of(call).beginWait(call, Pipe::All, {Slot::Kind::Message, call.core.index},
                               call.core.hasVector ? "the cube core has answered"
                                                   : "each vector core has passed REGIST_MATMUL_OBJ and ended");
}

void takeMessage(const Call &call, uint8_t *message) {
  auto &mail = Meetings::of(call).services[call.core.index].mail;
  if (mail.empty()) return;
  std::ranges::copy(mail.front(), message);
  mail.pop_front();
}

uint8_t *replaceServiceMemory(const Call &call, const uint8_t *replaced, int64_t bytes) {
  call.machine.gm.free(replaced);
  return bytes == 0 ? nullptr : allocateForService(call, bytes, "the system workspace").data;
}

void *serviceState(const Call &call, uint32_t bytes) {
  ServiceState &service = Meetings::of(call).services[call.core.index];
  const std::pair now(call.core.block.index, call.core.block.pipe.retiredQueues);
  if (std::exchange(service.blockAndRetiredQueues, now) != now) service.words.clear();
  service.words.resize(bytes / sizeof(uint64_t) + 1);
  return service.words.data();
}

// It is kept in GM, so that pointers into it are checked for bounds and races.
uint8_t *ssBufferOf(const Call &call) {
  constexpr int64_t kOwnBytes = 1024, kSharedBytes = 3 * kOwnBytes;
  std::shared_ptr<uint8_t> &held = Meetings::of(call).ssBuffers[call.core.block.index];
  if (!held) {
    Allocation &made =
        allocateForService(call, clientCount(call) != 0 ? kSharedBytes : kOwnBytes, std::string("SSBuffer"));
    made.isSsBuffer = true;
    held.reset(made.data, [&gm = call.machine.gm](const uint8_t *data) { gm.free(data); });
  }
  return held.get();
}

} // namespace aicore

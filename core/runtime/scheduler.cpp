#include "runtime/scheduler.h"

#include <algorithm>

#include <fmt/format.h>

#include "machine/call.h"

namespace aicore {
namespace {

constexpr int64_t kMostBlocks = 65535;

} // namespace

void Scheduler::begin(SiteId site, const abi::Launch &launch) {
  const SiteInfo &kernel = machine_.sites[site];
  const auto fail = [&](Code code, std::string message) {
    throw Fatal({.code = code, .message = std::move(message), .locations = {kernel.location}});
  };
  if (inLaunch_) fail(Code::WrongContext, fmt::format("{} is launched from device code", kernel.api));
  if (launch.blocks < 1 || launch.blocks > kMostBlocks) {
    fail(Code::ParameterRange, fmt::format("{} is launched with {} blocks, but the number must be 1 to {}", kernel.api,
                                           launch.blocks, kMostBlocks));
  }
  if (const int64_t ubBytes = machine_.chip.memory(Space::UB).bytes;
      launch.dynamicUbBytes < 0 || launch.dynamicUbBytes > ubBytes) {
    fail(Code::BufferCapacity, fmt::format("{} is launched with {} bytes of dynamic UB, but the {} has {}", kernel.api,
                                           launch.dynamicUbBytes, machine_.chip.name, ubBytes));
  }
  launch_ = launch;
  inLaunch_ = true;
  current_ = 0;
  finished_.clear();
  machine_.cores.clear();
  machine_.blockCount = launch.blocks;
  machine_.stream.beginLaunch({kernel.api, launch.blocks});
}

void Scheduler::addCore(int64_t block, bool hasCube, bool hasVector, int64_t subBlock, int64_t ratio) {
  LocalMemories &memories =
      machine_.localMemories[hasVector ? block * ratio + subBlock : machine_.chip.vectorCores + block];
  machine_.cores.push_back(
      {static_cast<uint32_t>(machine_.cores.size()), hasCube, hasVector, subBlock, ratio, &memories, {block}});
  finished_.push_back(false);
}

void Scheduler::enterKernel(abi::KernelType type) {
  if (!machine_.cores.empty()) return;
  const Chip &chip = machine_.chip;
  const bool isUnified = chip.cubeCores == 0, hasCubeCore = !isUnified && type != abi::KernelType::Vector;
  const int64_t vectorCores = isUnified                          ? 1
                              : type == abi::KernelType::Cube    ? 0
                              : type == abi::KernelType::Mix1To2 ? 2
                                                                 : 1;
  width_ = std::min<int64_t>(launch_.blocks, hasCubeCore ? chip.cubeCores : chip.vectorCores);
  for (int64_t block = 0; block < width_; ++block) {
    if (hasCubeCore) addCore(block, true, false, 0, 1);
    for (int64_t subBlock = 0; subBlock < vectorCores; ++subBlock)
      addCore(block, isUnified, true, subBlock, vectorCores);
  }
}

void Scheduler::finishTask() {
  Core &core = current();
  if (const int64_t next = core.block.index + width_; next < launch_.blocks) core.block = {next};
  else finished_[current_] = true;
}

std::optional<uint32_t> Scheduler::next() {
  const std::vector<Core> &cores = machine_.cores;
  if (cores.empty()) return current_;
  machine_.stream.flush();
  for (size_t tried = 0; tried < cores.size(); ++tried) {
    current_ = (current_ + 1) % static_cast<uint32_t>(cores.size());
    if (!finished_[current_] && !cores[current_].block.waitingAt) return current_;
  }
  if (std::ranges::find(finished_, false) != finished_.end()) failDeadlock();
  inLaunch_ = false;
  return std::nullopt;
}

void Scheduler::failDeadlock() const {
  Diagnostic diagnostic{.code = Code::Deadlock,
                        .message = "the kernel cannot finish: every core that has not ended is waiting for another"};
  std::map<SiteId, std::vector<const Core *>> waiters;
  for (const Core &core : machine_.cores) {
    if (core.block.waitingAt) waiters[*core.block.waitingAt].push_back(&core);
  }
  for (const auto &[site, cores] : waiters) {
    const std::string others = cores.size() > 1 ? fmt::format(" and {} more", cores.size() - 1) : "";
    diagnostic.locations.push_back(machine_.sites.at(
        site, fmt::format("{} holds {}{}", machine_.sites[site].api, describeCore(machine_, *cores.front()), others)));
  }
  diagnostic.help =
      launch_.blocks > width_
          ? fmt::format("Only {} of the {} blocks run at once on the {}, so they cannot all meet. Launch fewer.",
                        width_, launch_.blocks, machine_.chip.name)
          : "Every core must reach each barrier, and equally often.";
  throw Fatal(std::move(diagnostic));
}

} // namespace aicore

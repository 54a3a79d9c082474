// Tells the host now and then where a run is. The host shows that, and names the line if it has to stop the run.
#pragma once

#include "host_io.h"
#include "runtime/session.h"

extern "C" {
/// The core has no clock.
bool HOST(wantsPosition)();
void HOST(tellPosition)();
}

namespace aicore {

class Progress : public Observer {
public:
  explicit Progress(Session &session) : session_(session) { session.machine.stream.subscribe(*this); }

  void onLaunch(const LaunchInfo &launch) override {
    kernel_ = site_ = launch.site;
    endedBlocks_ = 0;
    ++launches_;
  }
  void onInstruction(const Instruction &instruction) override {
    site_ = instruction.site;
    step();
  }
  void onBlockEnd(uint32_t core) override {
    // A block of a mixed kernel has several cores, which stand together.
    if (core % (session_.machine.cores.size() / session_.machine.blocksAtOnce) == 0) ++endedBlocks_;
    step();
  }
  void onLoop(uint32_t row) {
    if (host_wantsPosition()) tell(session_.locationOfRow(row));
  }

private:
  Session &session_;
  SiteId kernel_ = 0, site_ = 0;
  int64_t launches_ = 0, endedBlocks_ = 0;
  uint32_t steps_ = 0;

  void step() {
    constexpr uint32_t kStepsPerQuestion = 64;
    if (++steps_ % kStepsPerQuestion == 0 && host_wantsPosition()) tell(session_.machine.sites[site_].location);
  }

  void tell(const Location &place) const {
    const Machine &machine = session_.machine;
    Json json{{"file", place.file}, {"line", place.line}};
    if (session_.scheduler.inLaunch()) {
      json["launch"] = {{"kernel", machine.sites[kernel_].api},
                        {"number", launches_},
                        {"endedBlocks", endedBlocks_},
                        {"blocks", machine.blockCount}};
    }
    outputJson("position", json);
    host_tellPosition();
  }
};

} // namespace aicore

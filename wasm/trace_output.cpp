// The timing model's interface to JavaScript, whose other side is engine/trace.ts.
#include "host_io.h"
#include "observers/timing/summary.h"
#include "runtime/session.h"
#include "site_output.h"

using namespace aicore;

extern "C" {

void EXPORT(aicore_want_time)(bool keepsTrace) {
  Timing &model = Session::current().timing;
  if (keepsTrace) model.keepTrace();
  else model.enable();
}

void EXPORT(aicore_output_trace)() {
  const Session &session = Session::current();
  const timing::Trace &trace = *session.timing.trace();
  Json tracks = Json::array(), launches = Json::array(), sites = Json::array();
  std::optional<SiteId> lastSite;
  for (const auto &[id, slices] : trace.tracks) {
    output("track:" + std::to_string(tracks.size()), slices.data(), slices.size() * sizeof(timing::Slice));
    tracks.push_back({{"kind", timing::nameOf(id.kind)}, {"core", id.core}, {"pipe", nameOf(id.pipe)}});
    for (const timing::Slice &slice : slices) {
      if (slice.site != timing::kNoSite) lastSite = std::max(lastSite.value_or(0), slice.site);
      if (slice.cause != timing::kNoSite) lastSite = std::max(lastSite.value_or(0), slice.cause);
    }
  }
  for (SiteId id = 0; lastSite && id <= *lastSite; ++id) sites.push_back(describeSite(session.machine.sites, id));
  for (const auto &[kernel, startUs, durationUs] : trace.launches)
    launches.push_back({{"kernel", kernel}, {"startUs", startUs}, {"durationUs", durationUs}});
  const timing::Parameters &times = session.machine.chip.times;
  outputJson("trace", {{"tracks", tracks},
                       {"launches", launches},
                       {"sites", sites},
                       {"resolutionUs", trace.resolutionUs},
                       {"signalUs", times.scalar.crossCoreLatency / times.cyclesPerUs}});
}
}

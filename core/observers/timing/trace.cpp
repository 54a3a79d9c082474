#include "observers/timing/trace.h"

#include <algorithm>

#include "base/report/report.h"

namespace aicore::timing {

bool Trace::merge(Slice &last, const Slice &next) const {
  const double durationUs = next.startUs + next.durationUs - last.startUs;
  if (durationUs > resolutionUs) return false;
  // It is named after the instruction that weighs most.
  if (next.busyUs * static_cast<float>(std::max(last.count, 1U)) > last.busyUs * static_cast<float>(next.count))
    last.site = next.site;
  if (next.waitedFor == Slice::kNothing) last.waitedFor = Slice::kNothing;
  last.durationUs = static_cast<float>(durationUs);
  last.busyUs += next.busyUs;
  last.count += next.count;
  return true;
}

void Trace::coarsen(double nowUs) {
  // Each track keeps at least one slice.
  while (slices_ > std::max(mostSlices_ * 3 / 4, tracks.size())) {
    resolutionUs = std::max(2 * resolutionUs, nowUs / static_cast<double>(mostSlices_));
    slices_ = 0;
    for (auto &[id, track] : tracks) {
      size_t kept = 0;
      for (const Slice &slice : track) {
        if (kept == 0 || !merge(track[kept - 1], slice)) track[kept++] = slice;
      }
      track.resize(kept);
      slices_ += kept;
    }
  }
}

void Trace::add(Track &track, Slice slice) {
  slice.startUs += launchStartUs_;
  if (!track.empty() && merge(track.back(), slice)) return;
  track.push_back(slice);
  if (++slices_ > mostSlices_) coarsen(slice.startUs + slice.durationUs);
}

void Trace::endLaunch(std::string kernel, double durationUs) {
  // The last entry stands for all launches beyond those that the report lists.
  if (launches.size() > LaunchPlaces::kMostListed) launches.back().durationUs += durationUs;
  else launches.push_back({std::move(kernel), launchStartUs_, durationUs});
  launchStartUs_ += durationUs;
}

} // namespace aicore::timing

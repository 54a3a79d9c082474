#include "observers/checks/quiet_reads.h"

namespace aicore {

void QuietReads::add(const RawBatch &batch, std::span<const bool> isQuiet, When when) {
  std::array<uint32_t, RawBatch::kMostSources> places;
  std::array<Entry *, RawBatch::kMostSources> latest;
  const size_t known = sources_.size();
  for (size_t i = 0; i < batch.sources().size(); ++i) {
    if (!isQuiet[i]) continue;
    latest[i] = nullptr;
    places[i] = static_cast<uint32_t>(sources_.size());
    sources_.emplace_back(batch.sources()[i], when);
    stateOf(batch.sources()[i].allocation).hasReads = true;
  }
  for (const RawBatch::Stripe &stripe :
       sources_.size() > known ? batch.stripes() : std::span<const RawBatch::Stripe>()) {
    for (const abi::LoggedAccess &entry : stripe.first) {
      if (!isQuiet[entry.source]) continue;
      const auto lanes = static_cast<uint16_t>(stripe.lanes);
      Entry *&last = latest[entry.source];
      if (last != nullptr && entry.thread == last->thread + last->lanes &&
          entry.offset == last->offset + last->lanes * batch.sources()[entry.source].bytes)
        last->lanes += lanes;
      else last = &entries_.emplace_back(Entry{entry.offset, places[entry.source], entry.thread, lanes});
    }
  }
}

} // namespace aicore

// The marks of traces and profiles. A mistake in them spoils only a profile, so it is a warning.
#include "aicore/intrinsics/debug.h"

void aicore::sdk::markProfile(const abi::Site *site, bool starts) {
  if ((abi::aicore_exchange_mark(site, abi::Mark::Profile, 0, starts ? 1 : 0) != 0) == starts)
    abi::failWith(site, abi::Fault::ParameterRange, "the starts and stops of the profile do not pair up at this {}",
                  {site->api}, "", abi::Outcome::Warning);
}

namespace aicore::pointers {

void trace(bool starts, pipe_t pipe, sdk::Wide id, sdk::Caller at) {
  constexpr int64_t kIds = trace_ids::USER_DEFINE_9 + 1;
  const auto site = at(starts ? "TRACE_START" : "TRACE_STOP");
  if (id < 0 || id >= kIds) {
    return abi::failWith(site, abi::Fault::ParameterRange, "the id of {} is {}, but must be 0 to 9",
                         {site.site.api, id.value}, "", abi::Outcome::Warning);
  }
  // The older chips ignore the pipe.
  const int64_t mark = takesNewerForms() ? 1 + pipe : 1;
  if (abi::aicore_exchange_mark(site, abi::Mark::Trace, id, starts ? mark : 0) == (starts ? 0 : mark)) return;
  abi::failWith(site, abi::Fault::ParameterRange, "the marks of trace {} do not pair up at this {}",
                {id.value, site.site.api},
                "Follow each TRACE_START with one TRACE_STOP that has the same arguments, on the same core.",
                abi::Outcome::Warning);
}

} // namespace aicore::pointers

// TRACE_START and TRACE_STOP. A mistake in them spoils only a profile, so it is a warning.
#include <array>
#include <map>
#include <optional>

#include "aicore/intrinsics/debug.h"

namespace aicore::pointers {

void trace(bool starts, pipe_t pipe, sdk::Wide id, sdk::Caller at) {
  constexpr int64_t kIds = trace_ids::USER_DEFINE_9 + 1;
  const auto site = at(starts ? "TRACE_START" : "TRACE_STOP");
  if (id < 0 || id >= kIds) {
    return abi::failWith(site, abi::Fault::ParameterRange, "the id of {} is {}, but must be 0 to 9",
                         {site.site.api, id.value}, "", abi::Outcome::Warning);
  }
  static std::map<uint32_t, std::array<std::optional<pipe_t>, kIds>> openByCore;
  std::optional<pipe_t> &open = openByCore[abi::aicore_core_index(site)][id];
  // The older chips ignore the pipe.
  const bool pairs = starts ? !open : open && (*open == pipe || !takesNewerForms());
  open = starts ? std::optional(pipe) : std::nullopt;
  if (pairs) return;
  abi::failWith(site, abi::Fault::ParameterRange, "the marks of trace {} do not pair up at this {}",
                {id.value, site.site.api},
                "Follow each TRACE_START with one TRACE_STOP that has the same arguments, on the same core.",
                abi::Outcome::Warning);
}

} // namespace aicore::pointers

#include "runtime/tiling_key.h"

#include <fmt/ranges.h>

namespace aicore {

constexpr Code kTilingKey{"tiling-key"};

void TilingKey::noteTest(SiteId site, const uint64_t *candidate) {
  if (!firstTest_) firstTest_ = site;
  if (candidate != nullptr) candidates_.insert(*candidate);
  else isRead_ = true;
}

void TilingKey::onLaunchEnd() {
  const std::optional<SiteId> test = std::exchange(firstTest_, std::nullopt);
  const std::set<uint64_t> candidates = std::exchange(candidates_, {});
  const bool isRead = std::exchange(isRead_, false), hasWritten = counter_.gmBytesWritten() != 0;
  if (!test || candidates.contains(value) || !expectsWork || (isRead && hasWritten)) return;
  Diagnostic diagnostic{kTilingKey,
                        hasWritten ? Severity::Warning : Severity::Error,
                        isRead ? say("the tiling key is {}, and the kernel writes nothing for it", value)
                               : say("the tiling key is {}, but the kernel tests only for {}", value,
                                     Text::verbatim(fmt::to_string(fmt::join(candidates, ", ")))),
                        "The chip's compiler builds one kernel for each key that is tested. Add a branch for this key, "
                        "or have the host set another.",
                        {machine_.sites.at(*test, "the kernel's first test")}};
  if (chosenAt) diagnostic.locations.push_back(*chosenAt);
  machine_.diagnostics.add(std::move(diagnostic));
}

} // namespace aicore

#include "units/move/spare_ub.h"

#include <fmt/format.h>

namespace aicore {

void requireSpareUb(const Call &call, int64_t bytes, int64_t used) {
  const int64_t spare = call.chip().memory(Space::UB).bytes - used;
  if (bytes <= spare || call.isStepOfLibrary()) return;
  call.report(Severity::Warning, Code::BufferCapacity,
              say("{} needs {} spare bytes of UB to work in, but only {} are left", call.api(), bytes, spare),
              "Use smaller tiles or fewer buffers.");
}

} // namespace aicore

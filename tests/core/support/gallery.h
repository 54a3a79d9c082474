#pragma once

#include "support/device.h"

namespace aicore::test {

using Settings = std::vector<std::pair<std::string, std::string>>;

/// `module` is a target in tests/CMakeLists.txt.
inline Report runGallery(const std::string &module, const std::string &kernel, Settings settings = {},
                         std::string chip = "") {
  return runModule(MODULES "/" + module + ".so", KERNELS "/" + kernel,
                   {.chip = std::move(chip), .settings = std::move(settings)});
}

inline void checkMatches(const Report &report) {
  checkClean(report);
  REQUIRE(report.outputs.size() == 1);
  CHECK(report.outputs[0].compared);
  CHECK(report.outputs[0].mismatches == 0);
}

} // namespace aicore::test

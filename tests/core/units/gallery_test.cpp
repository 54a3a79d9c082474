#include "support/gallery.h"

using namespace aicore;
using namespace aicore::test;

TEST_CASE("softmax, RMSNorm and top-k match their references with the checks on, at awkward lengths too") {
  for (const std::string kernel : {"softmax", "rms_norm", "top_k"}) {
    for (const std::string chip : {"910b", "950"}) {
      for (const std::string columns : {"1", "37", "160", "1000", "4096"}) {
        INFO(kernel, " on the ", chip, " with ", columns, " columns");
        const Report report =
            runGallery(kernel, kernel, {{"rows", "7"}, {"blockDim", "2"}, {"columns", columns}}, chip);
        checkClean(report);
        CHECK(report.outputs.size() == (kernel == "top_k" ? 2 : 1));
        for (const auto &output : report.outputs) CHECK((output.compared && output.mismatches == 0));
      }
    }
  }
}

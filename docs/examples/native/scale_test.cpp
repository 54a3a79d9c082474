#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include "native/run.h"

namespace {

aicore::Report run(const std::string &length) {
  return aicore::runModule(SCALE_MODULE, SCALE_FOLDER, {.settings = {{"length", length}}});
}

} // namespace

TEST_CASE("whole blocks match the reference") {
  const aicore::Report report = run("256");
  INFO(report.toJson());
  CHECK(report.status() == aicore::Status::Ok);
  CHECK(report.outputs.at(0).mismatches == 0);
}

TEST_CASE("DataCopy drops the elements that do not fill a 32-byte block") {
  CHECK(run("100").outputs.at(0).mismatches == 100 % 8);
}

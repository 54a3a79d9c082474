#include "base/report/report.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/report/launch_timing_json.h"
#include "base/report/text_json.h"

namespace aicore {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;

Json describe(const Location &location) {
  Json json{{"file", location.file}, {"line", location.line}};
  if (location.column != 0) json["column"] = location.column;
  if (!location.label.empty()) json["label"] = location.label.english();
  return json;
}

template <typename T> Json describeAll(const std::vector<T> &items);

Json describe(const Diagnostic &diagnostic) {
  Json locations = describeAll(diagnostic.locations), labels = Json::array();
  for (const Location &location : diagnostic.locations) labels.push_back(wordingOf(location.label));
  for (size_t place = 0; place < diagnostic.locations.size(); ++place) {
    size_t callee = place;
    for (const Location &caller : diagnostic.locations[place].callers) {
      const size_t index = locations.size();
      locations.emplace_back(describe(caller))["calls"] = std::exchange(callee, index);
      labels.push_back(wordingOf(caller.label));
    }
  }
  return {{"code", nameOf(diagnostic.code)},
          {"severity", nameOf(diagnostic.severity)},
          {"message", diagnostic.message.english()},
          {"help", diagnostic.help.english()},
          {"locations", locations},
          {"count", diagnostic.count},
          {"wording",
           {{"message", wordingOf(diagnostic.message)}, {"help", wordingOf(diagnostic.help)}, {"labels", labels}}}};
}

Json describe(const Advice &advice) {
  Json json = describe(advice.change);
  for (const char *unused : {"severity", "help", "count"}) json.erase(unused);
  json["timeUs"] = advice.timeUs;
  return json;
}

Json describe(const Stage &stage) {
  Json rows = Json::array();
  for (const auto &[name, value] : stage.rows)
    rows.push_back({{"name", name}, {"value", value.english()}, {"wording", wordingOf(value)}});
  return {{"title", stage.title}, {"rows", rows}};
}

Json describe(const OutputSummary &output) {
  return {{"name", output.name},         {"mismatches", output.mismatches},
          {"outliers", output.outliers}, {"compared", output.compared},
          {"type", nameOf(output.type)}, {"shape", output.shape},
          {"maxError", output.maxError}, {"digest", fmt::format("{:016x}", output.digest)}};
}

Json describe(const ThreadsSummary &threads) {
  return {{"function", threads.function},
          {"blockDim", threads.blockDim},
          {"threads", threads.threads},
          {"launchBound", threads.launchBound},
          {"registersPerThread", threads.registersPerThread}};
}

Json describe(const TouchedMemory::Touch &touch) {
  return touch.count == 0 ? Json() : Json{touch.count, touch.block, touch.thread, touch.line};
}

Json describe(const TouchedMemory &memory) {
  return {{"name", memory.name},
          {"elementBytes", memory.elementBytes},
          {"elements", memory.elements},
          {"reads", describeAll(memory.reads)},
          {"writes", describeAll(memory.writes)}};
}

Json describe(const LaunchSummary &launch) {
  Json instructions = Json::object();
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    if (launch.instructions[pipe] != 0) instructions[nameOf(static_cast<Pipe>(pipe))] = launch.instructions[pipe];
  }
  return {{"kernel", launch.kernel},
          {"timeUs", launch.timing ? Json(launch.timing->timeUs) : Json()},
          {"count", launch.count},
          {"blocks", launch.blocks},
          {"instructions", instructions},
          {"gmBytesRead", launch.gmBytesRead},
          {"gmBytesWritten", launch.gmBytesWritten},
          {"longestReadBytes", launch.longestReadBytes},
          {"simt", describeAll(launch.simt)},
          {"timing", launch.timing ? describeTiming(*launch.timing) : Json()},
          {"advice", launch.timing ? describeAll(launch.timing->advice) : Json::array()},
          {"touched", describeAll(launch.touched)}};
}

template <typename T> Json describeAll(const std::vector<T> &items) {
  Json list = Json::array();
  for (const T &item : items) list.push_back(describe(item));
  return list;
}

} // namespace

size_t LaunchPlaces::next(std::string_view kernel) {
  if (listed_ < kMostListed) return listed_++;
  const auto index = static_cast<size_t>(std::ranges::find(kernels_, kernel) - kernels_.begin());
  if (index == kernels_.size()) kernels_.emplace_back(kernel);
  return kMostListed + index;
}

Status Report::status() const {
  const auto hasError = [this](auto matches) {
    return std::ranges::any_of(
        diagnostics, [&](const Diagnostic &each) { return each.severity == Severity::Error && matches(each.code); });
  };
  if (hasError([](Code code) { return code == Code::Unsupported; })) return Status::Unsupported;
  if (hasError([this](Code code) { return code == Code::Compile || code == Code::InvalidInput || !started; }))
    return Status::Invalid;
  return hasError([](Code) { return true; }) || exitCode.value_or(0) != 0 ? Status::Fault : Status::Ok;
}

std::string Report::toJson() const {
  const Json json{
      {"version", kReportVersion},
      {"status", nameOf(status())},
      {"chip", chip},
      {"stdout", standardOutput},
      {"stderr", standardError},
      {"exitCode", exitCode ? Json(*exitCode) : Json()},
      {"diagnostics", describeAll(diagnostics)},
      {"outputs", describeAll(outputs)},
      {"launches", describeAll(launches)},
      {"stages", describeAll(stages)},
  };
  // A program may print any bytes, and a source line may be in any encoding.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string_view nameOf(Status status) {
  constexpr std::array kNames{"ok", "fault", "invalid", "unsupported"};
  return kNames.at(static_cast<size_t>(status));
}

Report failedReport(std::vector<Diagnostic> diagnostics) {
  Report report;
  report.diagnostics = std::move(diagnostics);
  return report;
}

} // namespace aicore

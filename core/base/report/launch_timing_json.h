// Part of report.cpp, which already pays for compiling the JSON library.
#pragma once

#include <nlohmann/json.hpp>

#include "base/report/launch_timing.h"

namespace aicore {

inline nlohmann::ordered_json describeTiming(const LaunchTiming &timing) {
  using Json = nlohmann::ordered_json;
  Json pipes = Json::array(), lines = Json::array(), buffers = Json::array();
  for (const PipeTime &each : timing.pipes)
    pipes.push_back({{"core", each.core}, {"pipe", nameOf(each.pipe)}, {"busyUs", each.busyUs}});
  for (const LineTime &each : timing.lines) {
    Json callers = Json::array();
    for (const Location &caller : each.location.callers)
      callers.push_back({{"file", caller.file}, {"line", caller.line}});
    lines.push_back({{"file", each.location.file},
                     {"line", each.location.line},
                     {"callers", callers},
                     {"api", each.api},
                     {"pipe", nameOf(each.pipe)},
                     {"busyUs", each.busyUs},
                     {"stalledUs", each.stalledUs}});
  }
  for (const BufferUse &each : timing.buffers)
    buffers.push_back({{"memory", nameOf(each.memory)}, {"bytes", each.bytes}, {"capacity", each.capacity}});
  const Roofline &roofline = timing.roofline;
  const Bottleneck &bottleneck = timing.bottleneck;
  return {{"calibrated", timing.isCalibrated},
          {"replayedShare", timing.replayedShare},
          {"steadyUs", timing.steadyUs ? Json(*timing.steadyUs) : Json()},
          {"bound", {{"kind", timing.bound.kind}, {"timeUs", timing.bound.timeUs}}},
          {"noAdvice", timing.noAdvice.english()},
          {"bottleneck",
           {{"kind", bottleneck.kind},
            {"pipe", nameOf(bottleneck.pipe)},
            {"share", bottleneck.share},
            {"text", bottleneck.text}}},
          {"cores", timing.cores},
          {"coreUs", timing.coreUs},
          {"hbmBytes", timing.hbmBytes},
          {"l2HitRate", timing.l2HitRate ? Json(*timing.l2HitRate) : Json()},
          {"pipes", pipes},
          {"lines", lines},
          {"buffers", buffers},
          {"roofline",
           {{"unit", roofline.unit},
            {"operations", roofline.operations},
            {"gmBytes", roofline.gmBytes},
            {"peakOperationsPerUs", roofline.peakOperationsPerUs},
            {"hbmBytesPerUs", roofline.hbmBytesPerUs},
            {"l2BytesPerUs", roofline.l2BytesPerUs}}}};
}

} // namespace aicore

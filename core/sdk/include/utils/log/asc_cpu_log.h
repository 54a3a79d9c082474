// A tiling function's log.
#pragma once

#include <cstdlib>

#include "aicore/operator/log.h"

namespace aicore::sdk::op {

/// The levels count from 0 for debugging to 3 for errors. By default only warnings and errors are shown.
inline bool isLogged(int level) {
  const char *least = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
  return level >= (least != nullptr ? *least - '0' : 2);
}

/// Warns of values that do not suit the format.
void writeLog(const char *level, const char *function, Caller at, const char *format,
              std::initializer_list<PrintArgument> values);

template <typename... Arguments>
void logLine(const char *level, const char *function, Caller at, const char *format, Arguments... arguments) {
  writeLog(level, function, at, format, {arguments...});
}

} // namespace aicore::sdk::op

#define AICORE_CPU_LOG(level, name, ...)                                                                               \
  (::aicore::sdk::op::isLogged(level) ? ::aicore::sdk::op::logLine(name, __func__, {}, __VA_ARGS__) : void())
#define ASC_CPU_LOG_DEBUG(...) AICORE_CPU_LOG(0, "DEBUG", __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) AICORE_CPU_LOG(1, "INFO", __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) AICORE_CPU_LOG(2, "WARNING", __VA_ARGS__)
#define ASC_CPU_LOG_ERROR(...) AICORE_CPU_LOG(3, "ERROR", __VA_ARGS__)

// Lets cores and threads wait on the engine's one stack. A function that is in a wait saves its locals and returns, and
// so does each of its callers. Called again, it restores them and goes on after the call that waited.
// wasm/program/tasks.cpp is the other half.
#pragma once

#include <string>
#include <string_view>

namespace aicore {

enum class Waits : uint8_t {
  /// Barriers, flags and warp functions.
  Written,
  /// Also any access that may turn out to poll, which makes the code slower.
  All,
};

/// Takes and gives what `instrument` gives.
std::string withParking(std::string_view program, Waits waits);

} // namespace aicore

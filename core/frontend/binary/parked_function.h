// Rewrites one function so that it can park, as parking.h describes.
#pragma once

#include <set>

#include "frontend/binary/code_edits.h"

namespace aicore {

struct WaitingCalls {
  /// The imports among them are the waits themselves.
  std::set<uint32_t> functions;
  /// Of calls through a pointer.
  std::set<uint32_t> types;
};

struct Parking {
  WaitingCalls calls;
  /// The function that gives room for a frame.
  uint32_t park;
  /// The global that is not 0 while functions park, and holds the frame of the one that is about to resume.
  uint32_t parked;
};

/// `number` names the function in its frames.
void addParkingEdits(const Module &module, uint32_t index, uint32_t number, const Parking &parking,
                     std::vector<CodeEdit> &edits);

} // namespace aicore

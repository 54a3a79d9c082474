#include "units/simt/warp.h"

#include <algorithm>

#include <fmt/format.h>

#include "units/simt/scalar_arithmetic.h"

namespace aicore {
namespace {

using abi::kWarpSize;
using abi::WarpOperation;

bool isShuffle(WarpOperation operation) { return operation >= WarpOperation::Shuffle; }

/// A width that does not divide 32 leaves a short last group, past whose end the result may point.
int64_t sourceLane(const abi::WarpCall &request, int64_t lane) {
  const int64_t first = lane - lane % request.width, end = std::min<int64_t>(first + request.width, kWarpSize);
  switch (request.operation) {
  case WarpOperation::ShuffleUp: return lane - request.selector >= first ? lane - request.selector : lane;
  case WarpOperation::ShuffleDown: return lane + request.selector < end ? lane + request.selector : lane;
  case WarpOperation::ShuffleXor: return (lane ^ request.selector) < end ? lane ^ request.selector : lane;
  default: return first + static_cast<uint32_t>(request.selector) % request.width;
  }
}

bool shuffle(const WarpCalls &lanes) {
  std::array<uint64_t, kWarpSize> operands{};
  // An inactive lane gives an unspecified value, which should not pass for a plausible one.
  constexpr uint64_t kUnspecified = ~uint64_t{0};
  for (size_t lane = 0; lane < kWarpSize; ++lane) operands[lane] = lanes[lane] ? lanes[lane]->bits : kUnspecified;
  bool readsInactive = false;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if (lanes[lane] == nullptr) continue;
    const int64_t source = sourceLane(*lanes[lane], lane);
    lanes[lane]->bits = source < kWarpSize ? operands[source] : kUnspecified;
    readsInactive |= source >= kWarpSize || lanes[source] == nullptr;
  }
  return readsInactive;
}

uint64_t vote(const WarpCalls &lanes, WarpOperation operation) {
  uint32_t active = 0, ballot = 0;
  for (size_t lane = 0; lane < kWarpSize; ++lane) {
    if (lanes[lane] == nullptr) continue;
    active |= 1U << lane;
    if (lanes[lane]->bits != 0) ballot |= 1U << lane;
  }
  if (operation == WarpOperation::Ballot) return ballot;
  return (operation == WarpOperation::All ? ballot == active : ballot != 0) ? 1 : 0;
}

/// Neighbours first, as a binary tree.
uint64_t reduce(const WarpCalls &lanes, abi::AtomicOperation operation, Type type) {
  std::array<std::optional<uint64_t>, kWarpSize> values;
  for (size_t lane = 0; lane < kWarpSize; ++lane) {
    if (lanes[lane] != nullptr) values[lane] = lanes[lane]->bits;
  }
  for (size_t step = 1; step < kWarpSize; step *= 2) {
    for (size_t lane = 0; lane < kWarpSize; lane += 2 * step) {
      if (const std::optional<uint64_t> other = values[lane + step])
        values[lane] = values[lane] ? combine(operation, type, *values[lane], *other) : *other;
    }
  }
  return *values[0];
}

} // namespace

void checkWarpCall(const Call &call, const abi::WarpCall &request) {
  if (!isShuffle(request.operation)) return;
  if (request.width < 2 || request.width > kWarpSize || request.width % 2 != 0)
    call.fail(Code::ParameterRange, say("width of {} is {}, but must be even, and 2 to 32", call.api(), request.width));
  if (request.operation != WarpOperation::ShuffleXor || (request.selector >= 0 && request.selector < request.width))
    return;
  call.requireRange("lane_mask", request.selector, 0, kWarpSize - 1);
  // The page forbids it, and yet says what it does.
  call.report(Severity::Warning, Code::ParameterRange,
              say("{} of {} is {}, but must be {}", "lane_mask", call.api(), request.selector,
                  say("{} to {}", 0, request.width - 1)));
}

bool executeWarpCall(const WarpCalls &lanes) {
  const abi::WarpCall &first = **std::ranges::find_if(lanes, [](const abi::WarpCall *lane) { return lane; });
  uint64_t result = 0;
  switch (first.operation) {
  case WarpOperation::Ballot:
  case WarpOperation::All:
  case WarpOperation::Any: result = vote(lanes, first.operation); break;
  case WarpOperation::Add: result = reduce(lanes, abi::AtomicOperation::Add, first.type); break;
  case WarpOperation::Max: result = reduce(lanes, abi::AtomicOperation::Max, first.type); break;
  case WarpOperation::Min: result = reduce(lanes, abi::AtomicOperation::Min, first.type); break;
  default: return shuffle(lanes);
  }
  for (abi::WarpCall *lane : lanes) {
    if (lane != nullptr) lane->bits = result;
  }
  return false;
}

} // namespace aicore

// The narrow waist. Units describe each instruction here before they execute it; checks and summaries read only this.
#pragma once

#include <span>

#include "numeric/types.h"
#include "stream/footprint.h"
#include "stream/raw_access.h"
#include "stream/sites.h"

namespace aicore {

enum class InstructionKind : uint8_t { Vector, Copy, Scalar, Set, Wait, Barrier, CrossCoreBarrier };

/// Where the lanes of a write come from.
enum class LaneOrigin : uint8_t {
  SameLane,    ///< Lane k, in footprint order, comes from lane k of each read. A read of one lane feeds them all.
  Constant,    ///< From the instruction itself or the scalar unit.
  Unspecified, ///< The manual promises no value.
};

struct Write {
  Footprint footprint;
  LaneOrigin origin = LaneOrigin::SameLane;
};

/// A Set or Wait. The two that match have equal tokens.
struct EventToken {
  /// Queue buffers use ids from here up, one for each buffer.
  static constexpr uint32_t kFirstQueueId = 256;

  Pipe from = Pipe::S, to = Pipe::S;
  uint32_t id = 0;
  bool operator==(const EventToken &) const = default;
};

/// Valid during the call that delivers it: an observer that keeps one copies its footprints.
struct Instruction {
  InstructionKind kind;
  Pipe pipe;
  Type type = Type::Other;
  std::span<const Footprint> reads{};
  std::span<const Write> writes{};
  EventToken event{};
  SiteId site = 0;   ///< Also names the operation.
  uint32_t core = 0; ///< Among the cores of its launch.
  uint32_t block = 0;
};

struct LaunchInfo {
  std::string_view kernel;
  int64_t blocks;
};

class Observer {
public:
  virtual ~Observer() = default;
  virtual void onLaunch(const LaunchInfo & /*launch*/) {}
  virtual void onInstruction(const Instruction &instruction) = 0;
  /// Delivered in order with the instructions.
  virtual void onRawAccesses(std::span<const RawAccess> /*accesses*/) {}
};

} // namespace aicore

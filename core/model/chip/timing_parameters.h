// What the timing model knows of a chip. Times are in core cycles unless a name says otherwise.
#pragma once

#include <cstdint>

namespace aicore::timing {

/// GM is requested in aligned lines, of which only the sectors in use travel.
inline constexpr int64_t kLineBytes = 512, kSectorBytes = 128;

struct LaunchCosts {
  double fixedUs;
  /// Blocks are handed to cores one after another.
  double dispatchUs;
  /// Between two blocks on one core.
  double switchUs;
  /// A block's entry code, with the instruction cache cold and warm.
  double coldEntryUs, warmEntryUs;
};

struct ScalarCosts {
  int issueCycles, flagCycles;
  /// A load or store that stays on the core.
  double accessCycles;
  double crossCoreLatency;
  /// Of GetSystemCycle.
  double ticksPerUs;
};

enum class BankScheme : uint8_t {
  None,
  /// 16 groups of 3 banks. A group serves one read and one write, in different banks.
  ReadAndWritePort,
  /// 8 groups of 2 banks. A group serves two reads, or a read and a write, in different banks.
  TwoSharedPorts,
};

struct VectorCosts {
  double startCycles;
  BankScheme banks;
  /// Added to a repeat whose write meets a read in one bank.
  double readWriteClashCycles = 0;
  /// To start and drain a register function.
  double functionCycles = 0;
  /// How many of its instructions can be under way at once.
  int window = 1;
};

struct CubeCosts {
  /// An Mmad holds the pipe for the first beyond its arithmetic, and its result is ready after the second.
  double startCycles, latency;
  /// For one fractal of floats. Other types take one cycle.
  double floatFractalCycles;
  double toL0ABytesPerCycle, toL0BBytesPerCycle, localBytesPerCycle, tableBytesPerCycle;
  double drainElementsPerCycle;
  double moveStartCycles, moveLatency;
};

/// One direction between GM and one kind of core. A core keeps only so many requests in flight, so each costs it more
/// when it has to go to HBM.
struct Port {
  double bytesPerCycle;
  double hitRequestCycles, missRequestCycles;
  double hitLatency, missLatency;
};

struct MemoryCosts {
  Port vectorRead, vectorWrite, cubeRead, cubeWrite;
  /// A copy holds its pipe this long before its data flows.
  double copyCycles;
  /// A row that does not start on a block is requested sector by sector.
  bool splitsUnalignedRows;

  int64_t l2Bytes;
  /// A miss fetches its whole line, not only the sectors asked for.
  bool fillsWholeLines;
  double l2BytesPerUs, hbmReadBytesPerUs, hbmWriteBytesPerUs;
  /// What each request costs HBM beyond its data.
  double hbmRequestBytes;
  /// Requests for lines that another core has asked for within the window are served one at a time.
  double sameLineRequestUs, sameLineWindowUs;
};

struct AtomicCosts {
  /// Requests for one sector of GM follow each other: those of all cores, and those of one.
  double sectorUs, coreUs;
  /// For each lane that meets another in UB.
  double ubCycles;
};

struct SimtCosts {
  double startCycles, barrierCycles;
  /// To issue one warp's access to GM, and for each turn that it needs at UB's banks.
  double gmAccessCycles, ubTurnCycles;
  /// For each sector that leaves or enters the data cache. Stores of 8 bytes a lane are slower.
  double sectorReadCycles, sectorWriteCycles, wideSectorWriteCycles;
  double missLatency, storeLatency;
  /// The compiler takes the quick one where the old value is not used. In GM it has none for 64 bits.
  AtomicCosts atomic, quickAtomic;
  /// The part of a request's time for which it also holds the other sectors of its line.
  double atomicLineShare;
};

struct Parameters {
  bool isCalibrated;
  double cyclesPerUs;
  LaunchCosts launch;
  ScalarCosts scalar;
  VectorCosts vector;
  CubeCosts cube;
  MemoryCosts memory;
  SimtCosts simt{};
};

} // namespace aicore::timing

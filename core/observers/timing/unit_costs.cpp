#include "observers/timing/unit_costs.h"

#include <algorithm>
#include <cmath>

#include "observers/timing/ub_banks.h"

namespace aicore::timing {
namespace {

/// Cycles for 256 bytes of 16-bit and of 32-bit lanes.
struct Throughput {
  double narrow, wide;
};

/// [manual] By Rate. The 950 has two units of this speed.
constexpr Throughput kByRepeats[] = {{1, 1}, {1, 1}, {4, 2},   {2, 2}, {7, 7},
                                     {7, 1}, {2, 2}, {26, 13}, {3, 3}, {16, 16}};
constexpr Throughput kByRegisters[] = {{1, 1}, {2, 2}, {8, 4}, {1, 1}, {2, 2},
                                       {2, 2}, {2, 2}, {4, 4}, {4, 4}, {32, 32}};
constexpr double kRegisterUnits = 2;
/// [estimate] From the start of a register instruction to its result: by Rate, and for a load or a store.
constexpr double kRegisterLatencies[] = {7.5, 8, 16.5, 8, 22, 22, 12, 16, 16, 40}, kRegisterAccessLatency = 8.5;

int64_t laneBytes(Type type) { return std::max<int64_t>(sizeOf(type), 1); }

size_t rowOf(const Instruction &instruction) {
  const Rate rate = instruction.operation->traits.rate;
  return static_cast<size_t>(rate == Rate::IntegerAtHalfRate && isFloatingPoint(instruction.type) ? Rate::Plain : rate);
}

double cyclesAt(std::span<const Throughput> table, const Instruction &instruction) {
  const Throughput &row = table[rowOf(instruction)];
  return laneBytes(instruction.type) <= 2 ? row.narrow : row.wide;
}

int64_t runCount(const Footprint &footprint) {
  int64_t runs = footprint.runBytes != 0 ? 1 : 0;
  for (const Axis &axis : footprint.axes) runs *= axis.count;
  return runs;
}

} // namespace

Cost UnitCosts::vector(const Instruction &instruction, Schedule &schedule) const {
  const RepeatCost banks = repeatCostOf(instruction, parameters_.vector);
  const double arithmetic = chip_.has(Feature::VectorFunctions) ? cyclesAt(kByRegisters, instruction) / kRegisterUnits
                                                                : cyclesAt(kByRepeats, instruction);
  const auto repeats = static_cast<double>(banks.repeats);
  const double cycles = std::max(arithmetic, banks.cycles);
  schedule.bankConflictCycles += repeats * (cycles - std::max(arithmetic, banks.leastCycles));
  if (instruction.kind() == InstructionKind::Vector) {
    const int64_t lanes = kRepeatBytes / laneBytes(instruction.type);
    schedule.vector.operations += repeats * static_cast<double>(lanes);
    schedule.vector.idealCycles += repeats * arithmetic;
  }
  // Where a call is a register function, its start covers a plain operation's latency, and no longer one.
  const double latency =
      chip_.has(Feature::VectorFunctions) ? kRegisterLatencies[rowOf(instruction)] - kRegisterLatencies[0] : 0;
  return {parameters_.vector.startCycles + repeats * cycles, latency};
}

Cost UnitCosts::matrix(const Instruction &instruction, Schedule &schedule) const {
  // In fractals, A is m x k, B is k x n and C is m x n, and the unit takes m x k x n steps.
  std::array<double, kSpaceCount> fractals{};
  for (const Footprint &read : instruction.reads)
    fractals[static_cast<size_t>(read.space)] += static_cast<double>(runCount(read));
  const double results = static_cast<double>(instruction.writes.front().footprint.bytes()) / (2 * kFractalBytes);
  const Rate rate = instruction.operation->traits.rate;
  // A sparse product takes half of A.
  if (rate == Rate::SparseProduct) fractals[static_cast<size_t>(Space::L0A)] /= 2;
  const double steps =
      std::sqrt(fractals[static_cast<size_t>(Space::L0A)] * fractals[static_cast<size_t>(Space::L0B)] * results);
  const double cycles =
      steps * (instruction.type == Type::Float && rate != Rate::Hf32Product ? parameters_.cube.floatFractalCycles : 1);
  const int64_t productsInStep = 2 * kFractalRows * kFractalBytes / bytesOfElements(instruction.type, 2);
  schedule.cube.operations += 2 * steps * static_cast<double>(productsInStep);
  schedule.cube.idealCycles += cycles;
  return {parameters_.cube.startCycles + cycles, parameters_.cube.latency};
}

Cost UnitCosts::move(const Instruction &instruction) const {
  const CubeCosts &cube = parameters_.cube;
  double cycles = 0, drained = 0;
  for (const Write &write : instruction.writes) {
    const Space to = write.footprint.space;
    if (to == Space::GM) continue;
    cycles += static_cast<double>(write.footprint.bytes()) / (to == Space::L0A   ? cube.toL0ABytesPerCycle
                                                              : to == Space::L0B ? cube.toL0BBytesPerCycle
                                                              : to > Space::L0C  ? cube.tableBytesPerCycle
                                                                                 : cube.localBytesPerCycle);
  }
  for (const Footprint &read : instruction.reads) {
    if (read.space == Space::L0C) drained += static_cast<double>(read.bytes()) / sizeof(float);
    // GM has a port of its own, which is the slower side.
    if (read.space == Space::GM) cycles = 0;
  }
  return {cube.moveStartCycles + std::max(cycles, drained / cube.drainElementsPerCycle), cube.moveLatency};
}

Cost UnitCosts::registerOperation(const Instruction &instruction, Arithmetic &done) {
  const double cycles = cyclesAt(kByRegisters, instruction) / kRegisterUnits;
  const int64_t lanes = kRepeatBytes / laneBytes(instruction.type);
  done.operations += static_cast<double>(lanes);
  done.idealCycles += cycles;
  return {cycles, kRegisterLatencies[rowOf(instruction)]};
}

Cost UnitCosts::registerAccess(const Instruction &instruction) {
  const double cycles = registerAccessCycles(instruction, instruction.operation->traits.rate == Rate::ElementGather);
  return {cycles, kRegisterAccessLatency + cycles};
}

} // namespace aicore::timing

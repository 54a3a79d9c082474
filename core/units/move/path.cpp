#include "units/move/path.h"

#include <algorithm>

#include <fmt/format.h>

namespace aicore {
namespace {

std::string_view wordFor(Unit unit) { return unit == Unit::Cube ? "cube" : "vector"; }

bool has(const Core &core, Unit unit) { return unit == Unit::Cube ? core.hasCube : core.hasVector; }

/// An operand with no memory is reported when it is resolved.
Space spaceOn(const Chip &chip, const abi::Tensor &tensor) { return chip.spaceOf(tensor.position).value_or(Space::UB); }

/// The core of this block that has the unit. A block's cube core comes just before its vector cores.
const Core &coreWith(const Call &call, Unit unit, int64_t subBlock) {
  if (has(call.core, unit)) return call.core;
  const std::vector<Core> &cores = call.machine.cores;
  if (!cores.front().hasCube || !cores.back().hasVector) {
    call.fail(Code::WrongContext, say("{} needs a {} core, and this kernel has none", call.api(), wordFor(unit)),
              say("Declare the kernel __{}__, or __mix__(1, 2) for both kinds.", wordFor(unit)));
  }
  if (unit == Unit::Cube) return cores[call.core.index - call.core.subBlock - 1];
  call.requireRange("subBlockId", subBlock, 0, cores.back().ratio - 1);
  return cores[call.core.index + 1 + subBlock];
}

} // namespace

bool runsHere(const Call &call, Unit unit) { return &coreWith(call, unit, 0) == &call.core; }

Path::Path(const Call &call, const abi::Tensor &dst, const abi::Tensor &src, int64_t subBlock) {
  const Space to = spaceOn(call.chip(), dst), from = spaceOn(call.chip(), src);
  const auto unitOf = [](Space space) { return space == Space::UB ? Unit::Vector : Unit::Cube; };
  // The chip takes a Matmul's TSCM through GM. Here the vector core has an L1 of its own, which the library empties.
  const bool passesTscm = (dst.position == Position::TSCM && (from == Space::GM || from == Space::UB)) ||
                          (src.position == Position::TSCM && to == Space::GM);
  const auto isEmulated = [&] { return from == Space::UB && to == Space::L1 && !call.chip().pipeOf(from, to, false); };
  if (call.core.block.servedMatmuls != 0 && (passesTscm || isEmulated())) {
    ends_.emplace(Ends{{call, dst, "dst"}, {call, src, "src"}, from == Space::GM ? Pipe::MTE2 : Pipe::MTE3});
    return;
  }
  if (!aicore::runsHere(call, unitOf(from != Space::GM ? from : to))) return;
  const std::optional<Pipe> pipe = call.chip().pipeOf(from, to, call.isStepOfLibrary());
  const Core *owner = pipe && to != Space::GM ? &coreWith(call, unitOf(to), subBlock + dst.subBlock) : nullptr;
  ends_.emplace(Ends{{call, dst, "dst", owner}, {call, src, "src"}, pipe.value_or(Pipe::S)});
  if (pipe) return;
  const bool needsMatmul = from == Space::UB && to == Space::L1;
  const bool isOfAnotherChip = std::ranges::any_of(
      chips(), [&](const Chip &chip) { return chip.pipeOf(spaceOn(chip, src), spaceOn(chip, dst)).has_value(); });
  call.fail(
      isOfAnotherChip && !needsMatmul ? Code::WrongChip : Code::WrongPosition,
      say("the {} has no path from {} to {}", call.chip().name, nameOf(from), nameOf(to)),
      needsMatmul
          ? "The Matmul library emulates one. Call REGIST_MATMUL_OBJ first, and give the tensor the position TSCM."
          : "");
}

} // namespace aicore

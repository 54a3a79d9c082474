// The C ABI for a thread's arithmetic.
#include <cmath>

#include "base/numeric/convert.h"
#include "base/numeric/single_lane.h"
#include "runtime/entry.h"
#include "units/simt/float_math.h"

namespace aicore::abi {

float aicore_math(MathFunction function, float x, float y) { return evaluate(function, x, y); }

uint64_t aicore_thread_convert(Type from, Type to, ThreadRounding rounding, bool saturates, uint64_t bits) {
  constexpr std::array kRoundings{Rounding::NearestEven, Rounding::Floor, Rounding::Ceil,  Rounding::NearestAway,
                                  Rounding::TowardZero,  Rounding::Odd,   Rounding::Hybrid};
  const Rounding mode = kRoundings[static_cast<size_t>(rounding)];
  // Until its global bit is cleared, the control register decides instead of the `_sat` in a name. For the pairs of
  // types that have no such name, it always decides.
  if (Scheduler &scheduler = Session::current().scheduler; scheduler.inLaunch()) {
    const ControlState &control = scheduler.current().block.control;
    const bool hasNoChoice = from == to || from == Type::HiFloat8 || (from == Type::Half && to == Type::BFloat16);
    if (hasNoChoice || control.has(ControlState::kIsGlobal))
      saturates = !control.has(ControlState::kRealsOverflow) && to != Type::Float;
  }
  if (from == to) roundToWhole(from, mode, &bits, &bits);
  // The pages of these give no sign to a zero.
  if ((from == to || mode == Rounding::Odd) && readDouble(from, &bits) == 0) return 0;
  // Beyond half's last binade, every mode overflows to an infinity.
  const bool overflows = to == Type::Half && std::abs(readDouble(from, &bits)) >= 65536;
  uint64_t result = 0;
  convert({.from = from, .to = to, .rounding = overflows ? Rounding::NearestEven : mode, .saturatesReals = saturates},
          &bits, &result);
  return result;
}

bool aicore_thread_saturates() {
  Scheduler &scheduler = Session::current().scheduler;
  return scheduler.inLaunch() && scheduler.current().block.control.saturatesReals();
}

void aicore_fail_in_thread_kernel(const Site *site) {
  onAnyLevel(site, [](const Call &call) {
    call.fail(Code::WrongContext, say("{} is used in a kernel of threads alone", call.api()),
              "It works only in a __simt_vf__ function that asc_vf_call starts.");
  });
}

uint16_t aicore_thread_multiply_add(Type type, uint16_t a, uint16_t b, uint16_t addend) {
  multiplyAdd(type, &a, &b, type, &addend);
  return addend;
}

} // namespace aicore::abi

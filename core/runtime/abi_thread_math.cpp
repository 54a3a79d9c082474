// The C ABI for a thread's arithmetic.
#include <cmath>

#include "base/numeric/convert.h"
#include "base/numeric/single_lane.h"
#include "runtime/entry.h"
#include "units/simt/float_math.h"

namespace aicore::abi {

float aicore_math(MathFunction function, float x, float y) { return evaluate(function, x, y); }

uint64_t aicore_thread_convert(Type from, Type to, ThreadRounding rounding, bool saturates, uint64_t bits) {
  static_assert(static_cast<Rounding>(ThreadRounding::rh) == Rounding::Hybrid);
  Conversion conversion{
      .from = from, .to = to, .rounding = static_cast<Rounding>(rounding), .saturatesReals = saturates};
  // Until its global bit is cleared, the control register decides instead of the `_sat` in a name. For the pairs of
  // types that have no such name, it always decides.
  if (Scheduler &scheduler = Session::current().scheduler; scheduler.inLaunch()) {
    const ControlState &control = scheduler.current().block.control;
    const bool hasNoChoice = from == to || from == Type::HiFloat8 || (from == Type::Half && to == Type::BFloat16);
    if (hasNoChoice || control.has(ControlState::kIsGlobal))
      conversion.saturatesReals = !control.has(ControlState::kRealsOverflow) && to != Type::Float;
    conversion.keepsSmallNan = control.has(ControlState::kSmallNanSurvives) && to != Type::HiFloat8;
  }
  if (from == to) roundToWhole(from, conversion.rounding, &bits, &bits);
  const double value = readDouble(from, &bits);
  // The pages of these give no sign to a zero.
  if (from == to && value == 0) return 0;
  // Beyond half's last binade, every mode overflows to an infinity.
  if (to == Type::Half && std::abs(value) >= 65536) conversion.rounding = Rounding::NearestEven;
  uint64_t result = 0;
  convert(conversion, &bits, &result);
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

void aicore_warn_unsaturated(const Site *site) {
  onAnyLevel(site, [](const Call &call) {
    // Bit 50 lets a NaN through a conversion that does saturate.
    if (const ControlState &control = call.core.block.control;
        !control.has(ControlState::kIsGlobal) || control.saturatesReals())
      return;
    call.report(Severity::Warning, Code::WrongContext,
                say("{} does not saturate, because bit 60 of the control register is set", call.api()),
                "Call SetCtrlSpr<60, 60>(0) before asc_vf_call. A kernel of threads alone cannot, so clamp the value "
                "there.");
  });
}

void aicore_warn_beyond_domain(const Site *site, float x, float lowest, float highest) {
  onAnyLevel(site, [&](const Call &call) {
    // The thread may be one whose result nothing uses, so this is no error.
    call.report(Severity::Warning, Code::ParameterRange,
                say("x of {} is {:g}, for which the chip's result is not valid", call.api(), x),
                say("The manual allows {} to {}.", lowest, highest));
  });
}

void aicore_fail_above(const Site *site, const char *name, int32_t value, int32_t highest) {
  onAnyLevel(site, [&](const Call &call) { call.requireRange(name, value, 0, highest); });
}

uint16_t aicore_thread_multiply_add(Type type, uint16_t a, uint16_t b, uint16_t addend) {
  multiplyAdd(type, &a, &b, type, &addend);
  return addend;
}

} // namespace aicore::abi

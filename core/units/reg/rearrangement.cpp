// Operations that move lanes without changing them. Those that masks have too see a mask's bits as lanes.
#include "base/numeric/convert.h"
#include "units/reg/computation.h"

namespace aicore::reg {
namespace {

bool isMask(const Computation &c) { return c.request.dst.planes == 0; }

/// Both sources end to end, in lanes as wide as the destination's.
class Pair {
public:
  explicit Pair(Computation &c) : lanes(c.dst.count), c_(c) {
    if (isMask(c) && c.dst.width > 4) c.step.failType("takes masks of 8-, 16- or 32-bit lanes");
    if (c.dst.width == 8 && c.request.dst.planes != 2) c.step.failType("takes 64-bit elements only in RegTraitNumTwo");
    c.a.width = c.b.width = c.secondDst.width = c.dst.width;
  }

  const int64_t lanes;

  void move(int64_t to, int64_t from) const {
    (to < lanes ? c_.dst : c_.secondDst).set(to % lanes, (from < lanes ? c_.a : c_.b).bits(from % lanes));
  }

private:
  Computation &c_;
};

/// Where the chosen half starts among the narrow lanes.
int64_t startOfPart(const Computation &c, const Lanes &wide, const Lanes &narrow) {
  if (c.variant<abi::HighLowPart>() == abi::HighLowPart::LOWEST) return 0;
  if (wide.count == narrow.count) c.step.failMode("has only the part LOWEST for RegTraitNumTwo");
  return wide.count;
}

Type integerOf(int64_t bytes, bool isSigned) {
  return static_cast<Type>(2 * std::countr_zero(static_cast<uint64_t>(bytes)) + (isSigned ? 0 : 1));
}

} // namespace

void copy(Computation &c) { c.dst = c.a; }

void select(Computation &c) {
  for (int64_t lane = 0; lane < c.a.count; ++lane) c.dst.set(lane, (c.mask[lane] ? c.a : c.b).bits(lane));
}

void duplicate(Computation &c) {
  if (c.variant<abi::HighLowPart>() != abi::HighLowPart::LOWEST) c.step.failMode("has only the position LOWEST");
  c.dst.fill(c.a.bits(0));
}

void interleave(Computation &c) {
  const Pair pair(c);
  for (int64_t to = 0; to < 2 * pair.lanes; ++to) pair.move(to, to % 2 * pair.lanes + to / 2);
}

void deinterleave(Computation &c) {
  const Pair pair(c);
  for (int64_t from = 0; from < 2 * pair.lanes; ++from) pair.move(from % 2 * pair.lanes + from / 2, from);
}

void pack(Computation &c) {
  if (isMask(c)) c.a.joinPairs();
  else c.requireDstType(integerOf(c.a.width / 2, false));
  const int64_t start = startOfPart(c, c.a, c.dst);
  for (int64_t lane = 0; lane < c.a.count; ++lane) c.dst.set(start + lane, c.a.bits(lane));
}

void unpack(Computation &c) {
  if (isMask(c)) c.dst.joinPairs();
  else c.requireDstType(integerOf(c.a.width * 2, isSignedInteger(c.a.type)));
  const int64_t start = startOfPart(c, c.dst, c.a);
  for (int64_t lane = 0; lane < c.dst.count; ++lane) {
    if (isMask(c)) c.dst.set(lane, c.a.bits(start + lane));
    else convert({c.a.type, c.dst.type}, c.a[start + lane], c.dst[lane]);
  }
}

int64_t keepActiveLanes(Computation &c) {
  int64_t kept = 0;
  for (int64_t lane = 0; lane < c.a.count; ++lane) {
    if (c.mask[lane]) c.dst.set(kept++, c.a.bits(lane));
  }
  return kept;
}

void squeeze(Computation &c) {
  const int64_t kept = keepActiveLanes(c);
  if (const bool countsBytes = c.variant<bool>(); !countsBytes) return;
  c.call.requireValues();
  RegisterUnit &unit = c.step.unit;
  // The C API's pages have no such rule.
  if (unit.squeezed && !c.request.isOfCApi) {
    c.call.report(Severity::Error, Code::StateLeak,
                  "two Squeeze calls in STORE_REG mode have no StoreUnAlign between them",
                  "The two must alternate. Use NO_STORE_REG for lanes that stay in a register.",
                  {c.call.machine.sites.at(unit.squeezed->site, "the earlier Squeeze")});
  }
  if (!unit.hasClearedSqueezedBytes(c.call)) {
    c.call.report(Severity::Warning, Code::Uninitialized, say("{} adds to AR, which was never cleared", c.call.api()),
                  "Call ClearSpr or asc_clear_ar_spr first. The model goes on from 0.");
  }
  unit.squeezed = {c.call.site, kept * c.a.width};
  unit.squeezedBytes(c.call) += kept * c.a.width;
}

void gather(Computation &c) {
  if (c.a.width > 4 || c.b.count != c.a.count || c.b.type != integerOf(c.a.width, false))
    c.step.failType("between registers takes elements of up to 32 bits, and unsigned indices of the same width");
  for (int64_t lane = 0; lane < c.a.count; ++lane)
    c.dst.set(lane, c.a.bits(static_cast<int64_t>(c.b.bits(lane) % c.a.count)));
}

} // namespace aicore::reg

// Operations whose results each come from many lanes.
#include <limits>

#include "base/numeric/convert.h"
#include "base/numeric/single_lane.h"
#include "model/chip/chip.h"
#include "units/reg/computation.h"

namespace aicore::reg {
namespace {

using abi::ReduceType;

/// 16-bit integers are summed in 32 bits.
Type resultType(Type source, ReduceType kind) {
  if (kind != ReduceType::SUM) return source;
  return source == Type::Int16 ? Type::Int32 : source == Type::UInt16 ? Type::UInt32 : source;
}

/// The source in the result's type, with a value that changes nothing in each lane that is off.
Lanes termsOf(const Computation &c, ReduceType kind) {
  const Type type = resultType(c.a.type, kind);
  Lanes terms{type, sizeOf(type), c.a.count};
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const double neutral = kind == ReduceType::SUM ? 0 : kind == ReduceType::MAX ? -kInfinity : kInfinity;
  convert({Type::Double, type}, &neutral, terms[0]);
  terms.fill(terms.bits(0));
  for (int64_t lane = 0; lane < terms.count; ++lane) {
    if (!c.mask[lane]) continue;
    if (type == c.a.type) terms.set(lane, c.a.bits(lane));
    else convert({c.a.type, type}, c.a[lane], terms[lane]);
  }
  return terms;
}

/// Leaves the sums of groups of `size` in the leading lanes. To saturate, it takes the tree one level at a time.
void sumGroups(const Computation &c, Lanes &terms, int64_t size) {
  const int64_t atOnce = c.saturates(terms.type) ? 2 : size;
  for (; size > 1; size /= atOnce) {
    terms.count /= atOnce;
    for (int64_t lane = 0; lane < terms.count; ++lane) {
      sumPairwise(terms.type, std::span(terms[atOnce * lane], atOnce * terms.width));
      terms.set(lane, terms.bits(atOnce * lane));
    }
    c.saturate(terms);
  }
}

/// Leaves the extreme in the group's first lane. Returns the lane that it came from.
int64_t pickExtreme(Lanes &terms, int64_t first, int64_t count, ReduceType kind) {
  const std::span group(terms[first], count * terms.width);
  int64_t found = first + static_cast<int64_t>(findExtreme(terms.type, group, kind == ReduceType::MAX));
  if (isFloatingPoint(terms.type) && readDouble(terms.type, terms[found]) == 0) {
    // +0 counts as larger than -0.
    const uint64_t preferred = kind == ReduceType::MAX ? 0 : uint64_t{1} << (8 * terms.width - 1);
    for (int64_t lane = first + count; lane-- > first;) found = terms.bits(lane) == preferred ? lane : found;
  }
  // This makes a NaN the canonical one.
  convert({terms.type, terms.type}, terms[found], terms[first]);
  return found;
}

/// Returns the lane that the last group's extreme came from, or 0 for sums.
int64_t reduceGroups(Computation &c, int64_t groupSize, ReduceType kind) {
  Lanes terms = termsOf(c, kind);
  const int64_t groups = terms.count / groupSize;
  int64_t found = 0;
  if (kind == ReduceType::SUM) sumGroups(c, terms, groupSize);
  for (int64_t group = 0; group < groups && kind != ReduceType::SUM; ++group) {
    found = pickExtreme(terms, group * groupSize, groupSize, kind);
    terms.set(group, terms.bits(group * groupSize));
  }
  c.dst.count = c.dst.size() / terms.width;
  c.dst.type = terms.type;
  c.dst.width = terms.width;
  std::memcpy(c.dst[0], terms[0], groups * terms.width);
  c.saturate(c.dst);
  return found;
}

} // namespace

void reduce(Computation &c) {
  const auto kind = c.variant<ReduceType>();
  c.requireDstType(resultType(c.a.type, kind));
  const int64_t found = reduceGroups(c, c.a.count, kind);
  c.dst.set(1, found);
}

void reduceBlocks(Computation &c) {
  const auto kind = c.variant<ReduceType>();
  if (c.dst.type != c.a.type) c.requireDstType(resultType(c.a.type, kind));
  reduceGroups(c, kBlockBytes / c.a.width, kind);
}

void reducePairs(Computation &c) { reduceGroups(c, 2, ReduceType::SUM); }

void histogram(Computation &c) {
  c.requireDstType(Type::UInt16);
  std::array<uint64_t, 256> counts{};
  for (int64_t lane = 0; lane < c.a.count; ++lane) counts[c.a.bytes[lane]] += c.mask[lane] ? 1 : 0;
  if (const bool accumulates = c.variant<bool>(); accumulates) {
    for (size_t value = 1; value < counts.size(); ++value) counts[value] += counts[value - 1];
  }
  bool wraps = false;
  for (int64_t bin = 0; bin < c.dst.count; ++bin) {
    const uint64_t total = c.old.bits(bin) + counts[c.request.scalar * c.dst.count + bin];
    c.dst.set(bin, total);
    wraps |= total > UINT16_MAX;
  }
  // The poison of a register that was never written would wrap at the first count.
  if (wraps && c.old.tags[0].name != 0) c.warnOfValues(say("a count of {} passes 65535, and wraps", c.call.api()));
}

void countEarlierLanes(Computation &c) {
  for (int64_t lane = 1; lane < c.dst.count; ++lane) c.dst.set(lane, c.dst.bits(lane - 1) + (c.mask[lane - 1] ? 1 : 0));
}

} // namespace aicore::reg

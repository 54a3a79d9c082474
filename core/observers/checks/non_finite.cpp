#include "observers/checks/non_finite.h"

#include "base/numeric/packed_lanes.h"

namespace aicore {
namespace {

template <typename Bits> int64_t findIn(Bits exponent, const uint8_t *memory, ByteRange bytes) {
  constexpr int64_t kStretch = 256;
  const auto isIt = [&](Bits bits) {
    return static_cast<Bits>((bits & exponent) == exponent) & static_cast<Bits>(bits != static_cast<Bits>(~0U));
  };
  const uint8_t *first = memory + bytes.begin;
  const int64_t count = (bytes.end - bytes.begin) / static_cast<int64_t>(sizeof(Bits));
  int64_t lane = 0;
  // With no exit from the inner loop, it becomes SIMD.
  for (Bits any = 0; lane + kStretch <= count; lane += kStretch) {
    for (int64_t i = 0; i < kStretch; ++i) any |= isIt(laneAt<Bits>(first, lane + i));
    if (any != 0) break;
  }
  while (lane < count && isIt(laneAt<Bits>(first, lane)) == 0) ++lane;
  return lane < count ? bytes.begin + lane * static_cast<int64_t>(sizeof(Bits)) : bytes.end;
}

} // namespace

int64_t findNonFinite(Type type, const uint8_t *memory, ByteRange bytes) {
  const uint32_t exponent = exponentOf(type);
  if (exponent == 0) return bytes.end;
  return type == Type::Float ? findIn(exponent, memory, bytes) : findIn(static_cast<uint16_t>(exponent), memory, bytes);
}

} // namespace aicore

// Integer intrinsics.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace aicore::sdk {

/// The operand after promotion, as 32 or 64 bits without a sign.
template <typename T> constexpr auto unsignedBits(T value) {
  return static_cast<std::make_unsigned_t<decltype(+value)>>(value);
}

} // namespace aicore::sdk

namespace aicore::simt {

template <typename T> int __popc(T x) { return std::popcount(sdk::unsignedBits(x)); }
template <typename T> int __clz(T x) { return std::countl_zero(sdk::unsignedBits(x)); }
template <typename T> int __ffs(T x) { return x == 0 ? 0 : std::countr_zero(sdk::unsignedBits(x)) + 1; }

template <typename T> auto __brev(T x) {
  auto bits = sdk::unsignedBits(x), reversed = bits;
  for (unsigned i = 0; i < 8 * sizeof bits; ++i, bits >>= 1) reversed = reversed << 1 | (bits & 1);
  return reversed;
}

inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  const uint64_t bytes = uint64_t{y} << 32 | x;
  unsigned result = 0;
  for (unsigned i = 0; i < 4; ++i)
    result |= static_cast<unsigned>(bytes >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

inline int __hadd(int x, int y) { return static_cast<int>((int64_t{x} + y) >> 1); }
inline int __rhadd(int x, int y) { return static_cast<int>((int64_t{x} + y + 1) >> 1); }
inline unsigned __uhadd(unsigned x, unsigned y) { return static_cast<unsigned>((uint64_t{x} + y) >> 1); }
inline unsigned __urhadd(unsigned x, unsigned y) { return static_cast<unsigned>((uint64_t{x} + y + 1) >> 1); }
inline unsigned __usad(unsigned x, unsigned y, unsigned z) { return (x > y ? x - y : y - x) + z; }
inline unsigned __sad(int x, int y, unsigned z) { return __usad(x ^ INT32_MIN, y ^ INT32_MIN, z); }

inline long long __mul_i32toi64(int x, int y) { return int64_t{x} * y; }
inline unsigned long long __mul_i32toi64(unsigned x, unsigned y) { return uint64_t{x} * y; }
inline int __mul24(int x, int y) { return static_cast<int>(__mul_i32toi64(x << 8 >> 8, y << 8 >> 8)); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __mulhi(int x, int y) { return static_cast<int>(__mul_i32toi64(x, y) >> 32); }
inline unsigned __umulhi(unsigned x, unsigned y) { return static_cast<unsigned>(__mul_i32toi64(x, y) >> 32); }
inline long long __mul64hi(long long x, long long y) { return static_cast<long long>(__int128_t{x} * y >> 64); }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<unsigned long long>(__uint128_t{x} * y >> 64);
}

#define AICORE_EXTREMES(prefix, T)                                                                                     \
  constexpr T prefix##max(T x, T y) { return x > y ? x : y; }                                                          \
  constexpr T prefix##min(T x, T y) { return x < y ? x : y; }
#define AICORE_BOTH_SIGNS(T) AICORE_EXTREMES(, T) AICORE_EXTREMES(, unsigned T)
AICORE_BOTH_SIGNS(char)
AICORE_BOTH_SIGNS(short)
AICORE_BOTH_SIGNS(int)
AICORE_BOTH_SIGNS(long)
AICORE_BOTH_SIGNS(long long)
AICORE_EXTREMES(u, unsigned)
AICORE_EXTREMES(ll, long long)
AICORE_EXTREMES(ull, unsigned long long)
#undef AICORE_BOTH_SIGNS
#undef AICORE_EXTREMES

} // namespace aicore::simt

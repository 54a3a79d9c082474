// Puts values into registers and gets them back, without the loads and stores that are under test.
#pragma once

#include "support/device.h"
#include "support/random.h"

namespace aicore::test {

namespace Reg = AscendC::Reg;

/// Runs `body(ub)` as a register function.
inline Report runRegisters(const std::function<void(uint8_t *)> &body, bool checked = false) {
  const auto main = [&] {
    launch([&] {
      uint8_t *ub = contents(local<uint8_t>(0, 32)).data();
      __VEC_SCOPE__ { body(ub); }
    });
  };
  return checked ? runChecked(main, "950") : runHost(main, "950");
}

template <typename T> inline constexpr int kLanes = 256 / sizeof(T);
template <typename T> using Values = std::array<T, kLanes<T>>;
using Bits = std::array<bool, 256>;

template <typename T> Reg::RegTensor<T> holding(const Values<T> &values) {
  Reg::RegTensor<T> tensor;
  std::memcpy(tensor.reg[0].bytes, values.data(), 256);
  tensor.reg[0].tag.name = 1;
  return tensor;
}

template <typename T> Values<T> valuesOf(const Reg::RegTensor<T> &tensor) {
  return std::bit_cast<Values<T>>(tensor.reg[0].bytes);
}

inline Reg::MaskReg maskOf(const Bits &bits) {
  Reg::MaskReg mask{};
  for (int bit = 0; bit < 256; ++bit) mask.bits[bit / 8] |= bits[bit] << bit % 8;
  mask.tag.name = 2;
  return mask;
}

inline Bits bitsOf(const Reg::MaskReg &mask) {
  Bits bits;
  for (int bit = 0; bit < 256; ++bit) bits[bit] = (mask.bits[bit / 8] >> bit % 8 & 1) != 0;
  return bits;
}

inline Bits randomBits(Random &random) {
  Bits bits;
  for (bool &bit : bits) bit = random.bits() % 4 != 0;
  return bits;
}

/// Integers have any bits. Floating-point numbers are multiples of 1/64 between -8 and 8.
template <typename T> Values<T> randomValues(Random &random) {
  Values<T> values;
  for (T &value : values) {
    if constexpr (std::is_integral_v<T>) value = static_cast<T>(random.bits());
    else value = static_cast<double>(random.between(-512, 512)) / 64;
  }
  return values;
}

/// -1 if the two have the same bits.
inline int firstDifference(const void *actual, const void *expected, int bytes, int width = 1) {
  const auto *left = static_cast<const uint8_t *>(actual);
  const auto at = std::mismatch(left, left + bytes, static_cast<const uint8_t *>(expected)).first - left;
  return at == bytes ? -1 : static_cast<int>(at) / width;
}

inline void checkBytes(std::string_view what, const void *actual, const void *expected, int bytes, int width = 1) {
  INFO(what, " in lanes of ", width, " bytes");
  CHECK(firstDifference(actual, expected, bytes, width) == -1);
}

template <typename T, typename Formula>
void checkLanes(std::string_view what, const Reg::RegTensor<T> &tensor, Formula formula) {
  Values<T> expected;
  for (int lane = 0; lane < kLanes<T>; ++lane) expected[lane] = static_cast<T>(formula(lane));
  checkBytes(what, tensor.reg[0].bytes, expected.data(), 256, sizeof(T));
}

inline void checkBits(std::string_view what, const Reg::MaskReg &mask, const std::function<bool(int)> &formula) {
  Bits expected;
  for (int bit = 0; bit < 256; ++bit) expected[bit] = formula(bit);
  checkBytes(what, bitsOf(mask).data(), expected.data(), 256);
}

/// Random sources, a destination that holds `old`, and a mask.
template <typename T> struct Operands {
  explicit Operands(Random &random)
      : x(randomValues<T>(random)), y(randomValues<T>(random)), old(randomValues<T>(random)), bits(randomBits(random)) {
  }

  Values<T> x, y, old;
  Bits bits;
  Reg::RegTensor<T> a = holding<T>(x), b = holding<T>(y), dst = holding<T>(old);
  Reg::MaskReg mask = maskOf(bits);

  bool on(int lane) const { return bits[lane * sizeof(T)]; }

  /// Lanes that are off must be zero, or `old` if it `merges`. Then `old` goes back into the destination.
  template <typename Formula> void check(std::string_view what, Formula formula, bool merges = false) {
    checkLanes(what, dst, [&](int lane) {
      return on(lane) ? static_cast<T>(formula(lane)) : merges ? old[lane] : T(0);
    });
    dst = holding<T>(old);
  }
};

inline void forSeeds(const std::function<void(Random &, uint8_t *)> &body) {
  checkClean(runRegisters([&](uint8_t *ub) {
    for (uint64_t seed = 1; seed <= 8; ++seed) {
      CAPTURE(seed);
      Random random(seed);
      body(random, ub);
    }
  }));
}

inline void checkFails(Code code, std::string_view words, const std::function<void(uint8_t *)> &body) {
  checkRaises(runRegisters(body), code, words);
}

} // namespace aicore::test

// Runs one call on ready operands, to see what it reports.
#pragma once

#include "library/bench.h"

namespace aicore::test {

/// Tensors of 1,024 ones.
struct Ones {
  AscendC::LocalTensor<float> x, y, z, w;
  AscendC::LocalTensor<half> a, b;
  AscendC::LocalTensor<int32_t> words;
  AscendC::LocalTensor<int8_t> codes;
};

inline Report reportOf(const char *chip, void (*call)(Ones &)) {
  return runOn(chip, [&](Bench &bench) {
    const auto ones = [&]<typename T>(T) {
      const auto tensor = bench.empty<T>(1024);
      AscendC::Duplicate(tensor.template ReinterpretCast<uint16_t>(), uint16_t{0}, 512 * sizeof(T));
      std::ranges::fill(contents(tensor), T(1));
      return tensor;
    };
    Ones operands{ones(0.0F), ones(0.0F), ones(0.0F), ones(0.0F), ones(half()), ones(half()), ones(0), ones(int8_t())};
    settle();
    call(operands);
  });
}

#define RAISES(chip, code, words, ...) checkRaises(reportOf(chip, [](Ones &o) { __VA_ARGS__; }), Code::code, words)
#define PASSES(chip, ...) checkClean(reportOf(chip, [](Ones &o) { __VA_ARGS__; }))
#define HELPER(chip, code, words, ...) checkRaises(runHost([&] { __VA_ARGS__; }, chip), Code::code, words)

template <typename To, typename From> AscendC::LocalTensor<To> seenAs(const AscendC::LocalTensor<From> &tensor) {
  return tensor.template ReinterpretCast<To>();
}
template <typename T> AscendC::LocalTensor<uint8_t> bytesOf(const AscendC::LocalTensor<T> &tensor) {
  return seenAs<uint8_t>(tensor);
}

} // namespace aicore::test

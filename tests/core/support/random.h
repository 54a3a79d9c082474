#pragma once

#include <cstdint>
#include <random>

namespace aicore::test {

/// The same sequence with every standard library, which the distributions do not promise.
class Random {
public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  /// Both ends included.
  int64_t between(int64_t lowest, int64_t highest) {
    return lowest + static_cast<int64_t>(bits() % (highest - lowest + 1));
  }
  bool chance() { return (bits() & 1) != 0; }
  template <typename T> T oneOf(std::initializer_list<T> items) { return items.begin()[bits() % items.size()]; }

private:
  std::mt19937_64 engine_;
};

} // namespace aicore::test

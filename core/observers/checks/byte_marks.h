// One bit for each byte of a memory.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "model/stream/footprint.h"

namespace aicore {

class ByteMarks {
public:
  ByteMarks() = default;
  explicit ByteMarks(int64_t bytes, bool marked = true) : words_((bytes + 63) / 64, marked ? ~uint64_t{0} : 0) {}

  /// A bit for each of the 64 bytes from `start` that lies in the range.
  static uint64_t maskOf(ByteRange range, int64_t start) {
    const int64_t begin = std::max<int64_t>(range.begin - start, 0), end = std::min<int64_t>(range.end - start, 64);
    return begin >= end ? 0 : ~uint64_t{0} >> (64 - (end - begin)) << begin;
  }

  bool empty() const { return words_.empty(); }
  bool has(int64_t byte) const { return (words_[byte / 64] >> byte % 64 & 1) != 0; }

  void set(ByteRange range, bool marked) {
    if (range.empty()) return;
    const uint64_t fill = marked ? ~uint64_t{0} : 0;
    const size_t first = static_cast<size_t>(range.begin) / 64, last = static_cast<size_t>(range.end - 1) / 64;
    const uint64_t head = ~uint64_t{0} << (range.begin & 63), tail = ~uint64_t{0} >> (-range.end & 63);
    const auto blend = [&](size_t word, uint64_t mask) { words_[word] ^= (words_[word] ^ fill) & mask; };
    if (last == first) return blend(first, head & tail);
    blend(first, head);
    blend(last, tail);
    std::fill(&words_[first + 1], &words_[last], fill);
  }

  /// The first byte of the range that is marked, or unmarked; else its end.
  int64_t find(ByteRange range, bool marked) const {
    if (range.empty()) return range.end;
    const uint64_t skipped = marked ? 0 : ~uint64_t{0};
    const auto last = static_cast<size_t>((range.end - 1) / 64);
    auto word = static_cast<size_t>(range.begin / 64);
    uint64_t bits = (words_[word] ^ skipped) & ~uint64_t{0} << range.begin % 64;
    while (bits == 0 && word < last) bits = words_[++word] ^ skipped;
    return std::min(range.end, static_cast<int64_t>(word) * 64 + std::countr_zero(bits));
  }

  bool any(ByteRange range) const { return find(range, true) < range.end; }

private:
  std::vector<uint64_t> words_;
};

} // namespace aicore

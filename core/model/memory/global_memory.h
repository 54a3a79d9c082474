// GM, as separate allocations, so that every access can be held to the one that it belongs to.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "base/report/diagnostic.h"
#include "model/memory/storage.h"
#include "model/stream/footprint.h"

namespace aicore {

struct Allocation {
  uint32_t id = 0;
  uint8_t *data = nullptr;
  int64_t bytes = 0;
  /// For messages: "'x'", or "the memory allocated at main.cpp:12" until a kernel's parameter points to it.
  Text name;
  Storage storage;
  /// Where the host chose its size.
  std::optional<Location> sizedAt{};
  bool takesParameterName = false;
  /// The kernel is meant only to read it.
  bool isInput = false;
  /// It stands in for the on-chip memory that the scalar units of a block share.
  bool isSsBuffer = false;

  Footprint footprint() const { return {.allocation = id, .runBytes = bytes}; }
  int64_t offsetOf(const void *address) const {
    return static_cast<int64_t>(uint64_t{reinterpret_cast<uintptr_t>(address)} - reinterpret_cast<uintptr_t>(data));
  }
  bool holds(int64_t offset, int64_t length) const { return offset >= 0 && length <= bytes - offset; }
};

class GlobalMemory {
public:
  /// A copy that is rounded up to whole blocks reads less than this past the end, and finds poison.
  static constexpr int64_t kSurplusBytes = 32;
  static constexpr int64_t kCapacity = int64_t{1280} << 20;

  /// Null when GM has no room.
  Allocation *allocate(uint64_t bytes, uint8_t fill, Text name);
  /// Makes memory that the model does not own, such as the program's constants, count as GM.
  void adopt(std::span<uint8_t> memory, Text name);
  /// Whether `address` was the start of a live allocation.
  bool free(const void *address);
  /// Whether it was ever in an allocation. It is for an address that is in none now, and is slow.
  bool wasFreed(const void *address) const;

  /// The allocation that `address` is in, or has only just overshot; else null.
  const Allocation *find(const void *address) const {
    for (const Recent &recent : recent_) {
      if (reinterpret_cast<uintptr_t>(address) - recent.start < recent.bytes) return recent.allocation;
    }
    return search(address);
  }
  const Allocation &operator[](uint32_t id) const { return all_[id]; }
  Allocation &operator[](uint32_t id) { return all_[id]; }
  int64_t bytesInUse() const { return bytesInUse_; }

private:
  /// Unused room after each allocation, so that a pointer that overshoots does not land in the next.
  static constexpr int64_t kGuardBytes = 4096;

  struct Recent {
    uintptr_t start, bytes;
    const Allocation *allocation;
  };

  std::deque<Allocation> all_;
  std::map<uintptr_t, Allocation *> live_;
  /// A kernel takes turns among a few tensors.
  mutable std::array<Recent, 8> recent_{};
  mutable size_t nextRecent_ = 0;
  int64_t bytesInUse_ = 0;

  const Allocation *search(const void *address) const;
  Allocation &add(uint8_t *data, int64_t bytes, Text name);
};

} // namespace aicore

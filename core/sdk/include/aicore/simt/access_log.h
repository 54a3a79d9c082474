// Loads and stores through raw pointers are too many for a call into the model each. The model checks the first one
// that a place in the code makes, and opens a window. While later ones stay inside it, the program logs them itself.
#pragma once

#include <array>

#include "aicore/plain_code.h"

namespace aicore::abi {

struct LoggedAccess {
  /// Within the GM allocation, or UB.
  uint32_t offset;
  /// Within the block, and 0 outside threads.
  uint16_t thread;
  /// Names what it has in common with others: the site, the memory, the width and the direction.
  uint8_t source;
  /// A store of the value that was already there.
  bool keepsValue;
};

/// One load or store instruction of a program.
struct CodeSite {
  static constexpr uint32_t kSerials = 128;

  /// Its row of the line table times kSerials, plus a serial number that tells it from its neighbours.
  uint32_t bits;

  uint32_t row() const { return bits / kSerials; }
};

struct alignas(32) AccessWindow {
  CodeSite codeSite;
  uint32_t bytes;
  /// Accesses may start at this many addresses from `begin`. With none, the window is closed.
  uintptr_t begin, starts;
  /// The address of offset 0.
  uintptr_t origin;
  uint32_t source;
  /// Of the calls that led to it.
  uint64_t chain;
};

/// For recognising code that spins on memory.
struct PollCounters {
  int32_t untilSample;
  uint32_t changes;
};

/// Where the model wants to hear of accesses that it otherwise ignores: the host's, and those to a kernel's variables.
class Watches {
public:
  bool isEmpty() const { return count_ == 0; }
  void clear() { count_ = 0; }

  void add(uintptr_t begin, uintptr_t end, bool takesReads) {
    if (count_ < all_.size()) all_[count_++] = {begin, end, takesReads};
    else
      all_.back() = {begin < all_.back().begin ? begin : all_.back().begin,
                     end > all_.back().end ? end : all_.back().end, true};
  }

  [[gnu::always_inline]] bool cover(uintptr_t begin, uintptr_t end, bool isWrite) const {
    for (uint32_t i = 0; i < count_; ++i) {
      if (begin < all_[i].end && all_[i].begin < end && (isWrite || all_[i].takesReads)) return true;
    }
    return false;
  }

private:
  struct Watch {
    uintptr_t begin, end;
    bool takesReads;
  };

  uint32_t count_ = 0;
  std::array<Watch, 8> all_{};
};

class AccessLog {
public:
  static constexpr uint32_t kCapacity = 1024;

  uint32_t size = 0;
  Watches watches;
  bool isOnDevice = false;
  PollCounters polls{};
  std::array<AccessWindow, size_t{2} * CodeSite::kSerials> windows{};
  std::array<LoggedAccess, kCapacity> entries{};

  AccessWindow &windowOf(CodeSite codeSite, bool isWrite) {
    return windows[codeSite.bits % CodeSite::kSerials * 2 + (isWrite ? 1 : 0)];
  }

  /// Logs an access that is about to happen, unless it needs the model.
  [[gnu::always_inline]] bool tryAppend(const void *address, uint32_t bytes, bool isWrite, CodeSite codeSite,
                                        uint32_t thread, uint64_t chain) {
    const AccessWindow &window = windowOf(codeSite, isWrite);
    const auto place = reinterpret_cast<uintptr_t>(address);
    if (place - window.begin >= window.starts || window.codeSite.bits != codeSite.bits || window.bytes != bytes ||
        window.chain != chain || size == kCapacity || polls.untilSample <= 1)
      return false;
    --polls.untilSample;
    if (isWrite) ++polls.changes;
    append(address, bytes, isWrite, static_cast<uint32_t>(place - window.origin), thread, window.source);
    return true;
  }

  [[gnu::always_inline]] void append(const void *address, uint32_t bytes, bool isWrite, uint32_t offset,
                                     uint32_t thread, uint32_t source) {
    settle();
    // One store, where a field at a time would be four.
    entries[size++] = __builtin_bit_cast(LoggedAccess, uint64_t{thread | source << 16} << 32 | offset);
    if (!isWrite || bytes > sizeof replaced_) return;
    stored_ = address;
    storedBytes_ = bytes;
    replaced_ = bitsAt(address, bytes);
  }

  /// If the last entry is a store, it has happened by now, and its effect is known.
  [[gnu::always_inline]] void settle() {
    if (stored_ == nullptr) return;
    entries[size - 1].keepsValue = bitsAt(stored_, storedBytes_) == replaced_;
    stored_ = nullptr;
  }

private:
  const void *stored_ = nullptr;
  uint32_t storedBytes_ = 0;
  uint64_t replaced_ = 0;

  /// It makes no call, so that the hooks need no stack frame.
  [[gnu::always_inline]] static uint64_t bitsAt(const void *address, uint32_t bytes) {
    const auto load = [&](auto bits) -> uint64_t {
      __builtin_memcpy(&bits, address, sizeof bits);
      return bits;
    };
    if (bytes == sizeof(uint32_t)) return load(uint32_t{});
    if (bytes == sizeof(uint16_t)) return load(uint16_t{});
    if (bytes == sizeof(uint64_t)) return load(uint64_t{});
    uint64_t bits = 0;
    for (uint32_t i = 0; i < bytes; ++i) bits = bits << 8 | static_cast<const uint8_t *>(address)[i];
    return bits;
  }
};

extern "C" {

/// `top` is where the program keeps its innermost call.
AccessLog *AICORE_ABI(aicore_access_log)(const CallFrame **top, Tally *tally);
/// For an access that the watches cover.
void AICORE_ABI(aicore_plain_access)(const void *address, size_t bytes, bool isWrite, CodeSite codeSite);
/// Checks and logs an access, and opens its window. Returns whether the caller seems to be polling, and so must pause.
bool AICORE_ABI(aicore_pointer_access)(const void *address, size_t bytes, bool isWrite, CodeSite codeSite);
}

} // namespace aicore::abi

// What register functions keep between calls, and the calls that change only that.
#pragma once

#include <map>

#include "model/stream/register_use.h"
#include "units/reg/register_file.h"

namespace aicore::reg {

class RegisterUnit {
public:
  /// Starts each call that belongs in a register function.
  void enter(const Call &call);

  abi::AddressRegister createAddress(const Call &call, std::span<const abi::AddressAxis> axes, int64_t elementBytes,
                                     bool isOfCApi);
  /// In bytes.
  int64_t offsetIn(const Call &call, const abi::AddressRegister &address);
  /// Adds to the offsets that the register will have in the later turns of its loop.
  void skip(const abi::AddressRegister &address, int64_t bytes);

  /// The special register AR of the call's core: the bytes that Squeeze has kept.
  int64_t &squeezedBytes(const Call &call) { return specialRegisters_[call.core.memories].bytes; }
  bool hasClearedSqueezedBytes(const Call &call) { return specialRegisters_[call.core.memories].wasCleared; }
  /// Returns the value that it had.
  int64_t accessSqueezedBytes(const Call &call, abi::SqueezedBytesAction action);
  /// For the variable at `storage`, which this call is the first to write.
  uint32_t nameOf(SiteId site, const void *storage) {
    return names_.try_emplace({site, storage}, names_.size() + 1).first->second;
  }
  uint32_t nextValue() { return ++values_; }

  struct Squeezed {
    SiteId site;
    int64_t bytes;
  };
  /// The Squeeze whose lanes the next StoreUnAlign stores.
  std::optional<Squeezed> squeezed;
  RegisterFile unalignedLoads{"UnalignRegForLoad", 4}, unalignedStores{"UnalignRegForStore", 4};

private:
  uint64_t function_ = 0;
  uint32_t values_ = 0;
  std::map<std::pair<SiteId, const void *>, uint32_t> names_;
  RegisterFile addresses_{"AddrReg", 8};
  struct Latest {
    uint32_t id = 0, skippedBytes = 0;
  };
  /// The latest value from each CreateAddrReg, by its site and strides.
  std::map<std::array<uint32_t, 5>, Latest> latestAddresses_;
  struct SpecialRegister {
    int64_t bytes;
    bool wasCleared;
  };
  std::map<const LocalMemories *, SpecialRegister> specialRegisters_;

  void useAddress(const Call &call, uint32_t id, bool isOfCApi);
};

void localMemBar(const Call &call, abi::MemType from, abi::MemType to);

} // namespace aicore::reg

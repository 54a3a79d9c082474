// A register's load has no mask, and usually runs past the data. This says how much of each one its function has used.
#pragma once

#include "model/stream/register_use.h"
#include "observers/checks/findings.h"

namespace aicore {

class LoadedLanes : public Observer {
public:
  /// The leading bytes of a load, as offsets in UB.
  struct Use {
    ByteRange certain, possible;
  };

  explicit LoadedLanes(Findings & /*findings*/) {}

  /// The number of the latest load whose lanes are spread evenly over UB.
  size_t lastLoad() const { return loads_.size() - 1; }
  /// It is complete when the function ends.
  Use useOf(size_t load) const;

  void onFunctionBegin(uint32_t core, SiteId site, uint32_t threads) override;
  void onInstruction(const Instruction &instruction) override;

private:
  struct Load {
    ByteRange spread;
    /// In bytes of a register.
    int64_t certain = 0, possible = 0;
  };

  /// The leading lanes of a value that come from the same lanes of a load.
  struct Share {
    size_t load;
    int64_t extent;
  };

  std::vector<Load> loads_;
  /// Each value's shares stand together.
  std::vector<Share> shares_;
  /// By value: the place and the number of its shares. One that has none is left out.
  std::unordered_map<uint32_t, std::pair<uint32_t, uint32_t>> sharesOf_;
  /// Of the instruction in hand.
  std::vector<Share> gathered_;

  void markUsed(Share share, bool isCertain);
};

} // namespace aicore

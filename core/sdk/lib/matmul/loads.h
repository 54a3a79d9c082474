// Moves one base block of a factor from GM to L1, and from there to L0A or L0B.
#pragma once

#include "job.h"

namespace aicore::sdk::matmul {

class BlockLoader {
public:
  /// `isNewer` is for the 950, whose L0A lies as its L0B does.
  BlockLoader(const Job &job, const Factor &factor, bool isNewer);

  /// A length along M or N, or along K, as L0 holds it.
  int64_t paddedSide(int64_t side) const { return alignUp(side, factor_.hasKInRows ? kFractalRows : square_); }
  int64_t paddedK(int64_t k) const { return alignUp(k, factor_.hasKInRows ? factor_.width : square_); }
  int64_t blockBytes() const { return bytesOf(factor_.data, paddedSide(factor_.base) * paddedK(kept(job_.baseK))); }
  /// Of the scales or the indices.
  int64_t besideBytes() const {
    if (isSparse()) return paddedSide(factor_.base) * job_.baseK / kSparseDepth * kIndexBytes;
    return isSet(factor_.scales.data) ? 2 * paddedSide(factor_.base) * ceilDiv(job_.baseK, kElementsPerScalePair) : 0;
  }

  /// Loads the pack that starts at `kBlock`.
  void toL1(const abi::Tensor &pack, int64_t block, int64_t kBlock) const;
  Stored inL1(const abi::Tensor &pack, int64_t block, int64_t kBlock) const;
  /// For a factor that is whole in L1 already.
  Stored resident(int64_t block, int64_t kBlock) const;
  void toL0(const abi::Tensor &l0, const Stored &l1, int64_t side, int64_t k) const;
  void scalesToL1(const abi::Tensor &l1, int64_t block, int64_t kBlock, int64_t k) const;
  /// Those of `k` elements from `start`, of the `depth` that L1 has scales for.
  void scalesToL0(const abi::Tensor &l0, const abi::Tensor &l1, int64_t side, int64_t start, int64_t k,
                  int64_t depth) const;
  void indicesToL1(const abi::Tensor &l1, int64_t block, int64_t kBlock, int64_t k) const;
  void indicesToL0(const abi::Tensor &l0, const abi::Tensor &l1, int64_t side, int64_t k) const;
  bool isSparse() const { return isSet(factor_.indices.data); }

private:
  struct Window {
    int64_t row, column, rows, columns;
  };

  const Job &job_;
  const Factor &factor_;
  bool isNewer_;
  /// The side of the squares that a load transposes.
  int64_t square_;
  bool usesPanels_;

  /// How many of `k` elements are stored.
  int64_t kept(int64_t k) const { return isSparse() ? alignUp(k, 4) / 2 : k; }
  Window windowOf(int64_t block, int64_t kBlock) const;
  /// Whether the blocks of a pack lie as one matrix, whose long rows make for a faster copy.
  bool isPackWhole() const;
  void blockToL1(const Stored &stored, int64_t block, int64_t kBlock) const;
  void copyRows(const abi::Tensor &l1, int64_t l1Rows, Window window) const;
  void transposeToL0(const abi::Tensor &l0, const Stored &l1, int64_t side, int64_t k) const;
};

} // namespace aicore::sdk::matmul

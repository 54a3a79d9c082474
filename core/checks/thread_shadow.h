// The accesses that threads last made to each byte of one memory.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "stream/raw_access.h"

namespace aicore {

class ThreadShadow {
public:
  struct Access {
    uint32_t time = 0; ///< 0 where there is none.
    uint32_t thread = 0;
    SiteId site : 31 = 0;
    /// The first store or atomic after a fence, which others may read without racing.
    uint32_t isFlag : 1 = 0;
  };

  /// Reads do not conflict with each other, nor do atomics. Of two that are unordered, one races with any write.
  enum Plane : uint8_t { Store, Load, OtherLoad, Atomic, OtherAtomic };
  static constexpr size_t kPlanes = 5;

  /// A cell stands for as many bytes as the page's narrowest access, and a plane takes no room until it is used.
  class Page {
  public:
    Access *find(Plane plane, size_t cell) { return planes_[plane].empty() ? nullptr : &planes_[plane][cell]; }
    Access &at(Plane plane, size_t cell) {
      if (planes_[plane].empty()) planes_[plane].resize(kPageBytes >> cellShift_);
      return planes_[plane][cell];
    }

  private:
    friend ThreadShadow;
    int cellShift_ = 4;
    std::array<std::vector<Access>, kPlanes> planes_;

    void narrow(int shift) {
      for (std::vector<Access> &plane : planes_) {
        std::vector<Access> narrowed(plane.size() << (cellShift_ - shift));
        for (size_t cell = 0; cell < narrowed.size(); ++cell) narrowed[cell] = plane[cell >> (cellShift_ - shift)];
        plane = std::move(narrowed);
      }
      cellShift_ = shift;
    }
  };

  /// Calls `visit(page, cell)` for the cells that cover exactly these bytes.
  template <typename Visitor> void forEachCell(size_t offset, size_t bytes, Visitor visit) {
    const size_t end = offset + bytes;
    const int shift = std::countr_zero(offset | bytes);
    if (pages_.size() * kPageBytes < end) pages_.resize(end / kPageBytes + 1);
    while (offset < end) {
      Page &page = pages_[offset / kPageBytes];
      if (shift < page.cellShift_) page.narrow(shift);
      visit(page, offset % kPageBytes >> page.cellShift_);
      offset += size_t{1} << page.cellShift_;
    }
  }

private:
  static constexpr size_t kPageBytes = 4096;

  std::vector<Page> pages_;
};

} // namespace aicore

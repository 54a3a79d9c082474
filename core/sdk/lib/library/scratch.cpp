// The temporary space of a call.
#include <utility>

#include "steps.h"

namespace aicore::sdk::library {

void Scratch::avoid(const Tensor &operand, int64_t bytes) {
  if (operand.position != abi::Position::MAX && operandCount_ < kMostOperands)
    operands_[operandCount_++] = {operand.offset, operand.offset + bytes};
}

void Scratch::avoid(std::initializer_list<Elements> operands) {
  for (const auto &[tensor, count] : operands) {
    if (tensor != nullptr && count > 0) avoid(*tensor, bytesIn(tensor->type, count));
  }
}

int64_t Scratch::open(int64_t needed) {
  if (needed > 0) usable_ = claim(needed);
  advise();
  return usable_;
}

int64_t Scratch::claim(int64_t needed) {
  if (!isOpen_) rest_ = buffer_ != nullptr ? as(*buffer_, Type::UInt8) : spareMemory();
  isOpen_ = true;
  const int64_t had = rest_.bytes;
  if (had < needed && buffer_ != nullptr) {
    abi::failWith(site_, abi::Fault::BufferCapacity, "{} needs {} bytes of temporary space, but its buffer has {}",
                  {site_->api, needed, had}, "The function's size helper on the host gives a size that is enough.");
  } else if (had < needed) {
    abi::failWith(site_, abi::Fault::BufferCapacity,
                  "{} needs {} bytes of temporary space, but the TPipe has {} left in UB", {site_->api, needed, had},
                  "Leave more of UB free, or pass a temporary buffer.");
  }
  int64_t clear = rest_.bytes;
  for (const auto [begin, end] : operands()) {
    if (end > rest_.offset) clear = std::min(clear, begin - rest_.offset);
  }
  if (clear < needed) reportOverlap(abi::Outcome::Stop);
  if (buffer_ == nullptr) return clear;
  // Programs cut a buffer from a larger tensor, whose rest holds other data, so its size is not all ours.
  return std::clamp(std::min(std::max(largestOperand(), kLeastBufferBytes), mostBytes_ - taken_), needed, clear);
}

Tensor Scratch::spareMemory() const {
  Tensor spare;
  spare.position = abi::Position::VECCALC;
  if (mayUseReserved_ && abi::aicore_buffered_bytes(site_) == 0) spare.offset = abi::aicore_unbuffered_bytes(site_);
  else abi::aicore_spare_memory(site_, &spare);
  if (mayUseReserved_) spare.bytes = std::max(spare.bytes, kLeastBufferBytes);
  return spare;
}

Tensor Scratch::take(Type type, int64_t count) {
  const Tensor taken = as(rest_, type);
  const int64_t bytes = alignUp(bytesIn(type, count), kBlockBytes);
  rest_ = after(as(rest_, Type::UInt8), bytes);
  usable_ -= bytes, taken_ += bytes;
  return taken;
}

void Scratch::advise() {
  if (std::exchange(isAdvised_, true)) return;
  if (buffer_ == nullptr) return adviseOfSpareMemory();
  // Programs pass a tensor without memory where the vendor's steps need none.
  if (buffer_->position == abi::Position::MAX) return;
  if (buffer_->bytes < leastBytes_) {
    abi::failWith(site_, abi::Fault::BufferCapacity, "the buffer of {} has {} bytes, but its size helper asks for {}",
                  {site_->api, buffer_->bytes, leastBytes_},
                  "That is enough here, but may not be on the chip. Take the size from the helper.",
                  abi::Outcome::Warning);
  }
  const int64_t first = buffer_->offset, last = first + buffer_->bytes,
                reach = std::max(leastBytes_, reach_ == Reach::Operand ? std::min(largestOperand(), mostBytes_) : 0);
  // An operand that goes on beyond the buffer's end was not cut from the same tensor.
  const auto isShared = [&](Range operand) {
    return std::max(operand.begin, first) < std::min(operand.end, last) &&
           (operand.begin < first + reach || operand.end > last);
  };
  if (std::ranges::any_of(operands(), isShared)) reportOverlap(abi::Outcome::Warning);
}

void Scratch::adviseOfSpareMemory() const {
  const int64_t left = abi::aicore_unbuffered_bytes(site_);
  if (leastBytes_ <= kIdleBufferBytes || left >= leastBytes_) return;
  // Kernels that fill UB call functions that need no space on the chip either.
  abi::failWith(site_, abi::Fault::BufferCapacity,
                "the TPipe has {} bytes left in UB, but the size helper of {} asks for {}",
                {left, site_->api, leastBytes_}, "Leave more of UB free, or pass a temporary buffer.",
                isOpen_ ? abi::Outcome::Warning : abi::Outcome::Note);
}

int64_t Scratch::largestOperand() const {
  int64_t largest = 0;
  for (const auto [begin, end] : operands()) largest = std::max(largest, end - begin);
  return largest;
}

void Scratch::reportOverlap(abi::Outcome outcome) const {
  abi::failWith(site_, abi::Fault::OperandOverlap, "the temporary space of {} overlaps an operand", {site_->api},
                "Pass a temporary buffer that holds nothing else.", outcome);
}

} // namespace aicore::sdk::library

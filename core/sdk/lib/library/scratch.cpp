// The temporary space of a call.
#include <span>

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

int64_t Scratch::open(int64_t least) {
  if (least == 0) return usable_;
  if (!isOpen_ && buffer_ != nullptr) rest_ = as(*buffer_, Type::UInt8);
  if (!isOpen_ && buffer_ == nullptr) {
    rest_.position = abi::Position::VECCALC;
    abi::aicore_spare_memory(site_, &rest_);
  }
  isOpen_ = true;
  const int64_t had = rest_.bytes;
  if (had < least && buffer_ != nullptr) {
    abi::failWith(site_, abi::Fault::BufferCapacity, "{} needs {} bytes of temporary space, but its buffer has {}",
                  {site_->api, least, had}, "The function's size helper on the host gives a size that is enough.");
  } else if (had < least) {
    abi::failWith(site_, abi::Fault::BufferCapacity,
                  "{} needs {} bytes of temporary space, but the TPipe has {} left in UB", {site_->api, least, had},
                  "Leave more of UB free, or pass a temporary buffer.");
  }
  int64_t clear = rest_.bytes, largest = kLeastBufferBytes;
  for (int i = 0; i < operandCount_; ++i) {
    const auto [begin, end] = operands_[i];
    if (end > rest_.offset) clear = std::min(clear, begin - rest_.offset);
    largest = std::max(largest, end - begin);
  }
  if (clear < least) reportOverlap(abi::Outcome::Stop);
  // Programs cut a buffer from a larger tensor, whose rest holds other data, so its size is not all ours.
  usable_ = buffer_ != nullptr ? std::min(clear, std::max(least, std::min(largest, mostBytes_ - taken_))) : clear;
  return usable_;
}

Tensor Scratch::take(Type type, int64_t count) {
  const Tensor taken = as(rest_, type);
  const int64_t bytes = alignUp(bytesIn(type, count), kBlockBytes);
  rest_ = after(as(rest_, Type::UInt8), bytes);
  usable_ -= bytes, taken_ += bytes;
  return taken;
}

void Scratch::warnIfShared() const {
  if (buffer_ == nullptr || buffer_->position == abi::Position::MAX || buffer_->bytes == 0) return;
  const std::span operands(operands_, operandCount_);
  int64_t largest = 0;
  for (const auto [begin, end] : operands) largest = std::max(largest, end - begin);
  const int64_t reach = buffer_->offset + std::min({buffer_->bytes, largest, mostBytes_});
  const auto isReached = [&](Range range) { return range.begin < reach && buffer_->offset < range.end; };
  if (std::ranges::any_of(operands, isReached)) reportOverlap(abi::Outcome::Warning);
}

void Scratch::reportOverlap(abi::Outcome outcome) const {
  abi::failWith(site_, abi::Fault::OperandOverlap, "the temporary space of {} overlaps an operand", {site_->api},
                "Pass a temporary buffer that holds nothing else.", outcome);
}

} // namespace aicore::sdk::library

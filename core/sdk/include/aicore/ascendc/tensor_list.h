// A list of tensors in GM, in 64-bit words: the offset of the addresses; for each tensor, its axes and index in one
// word and then its extents; and the addresses.
#pragma once

#include "aicore/ascendc/tensor.h"
#include "aicore/operator/abi.h"

namespace AscendC {

struct ListTensorDesc;

template <typename T> class TensorDesc {
public:
  void SetShapeAddr(uint64_t *shapePtr) { shape_ = shapePtr; }
  uint64_t GetDim() const { return axes_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t offset, sdk::Caller at = {}) const {
    if (shape_ == nullptr) abi::aicore_op_fail(at("GetShape"), "needs SetShapeAddr first");
    // The array is the caller's own, so the read does no harm, but GetDesc has not filled it there.
    if (offset >= axes_)
      abi::failWith(at("GetShape"), abi::Fault::ParameterRange, "GetShape is asked for axis {} of a tensor that has {}",
                    {int64_t{offset}, int64_t{axes_}}, "", abi::Outcome::Warning);
    return shape_[offset];
  }
  __gm__ T *GetDataPtr() const { return data_; }
  GlobalTensor<T> GetDataObj() const {
    uint64_t elements = 1;
    for (uint32_t axis = 0; axis < axes_; ++axis) elements *= shape_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, elements);
    return tensor;
  }

private:
  friend ListTensorDesc;
  uint64_t *shape_ = nullptr;
  uint32_t axes_ = 0, index_ = 0;
  __gm__ T *data_ = nullptr;
};

struct ListTensorDesc {
  static constexpr uint32_t kUnchecked = 0xffffffff;

  ListTensorDesc() = default;
  ListTensorDesc(__gm__ void *data, uint32_t length = kUnchecked, uint32_t shapeSize = kUnchecked,
                 sdk::Caller at = {}) {
    Init(data, length, shapeSize, at);
  }

  void Init(__gm__ void *data, uint32_t length = kUnchecked, uint32_t shapeSize = kUnchecked, sdk::Caller at = {}) {
    sdk::useName("ListTensorDesc", at);
    words_ = (__gm__ uint64_t *)data;
    size_ = 0;
    for (uint64_t word = 1; word < addressesAt(); word = after(word)) ++size_;
    if ((shapeSize != kUnchecked && shapeSize != size_) ||
        (length != kUnchecked && length < (addressesAt() + size_) * 8))
      abi::aicore_op_fail(at("ListTensorDesc"), "is given a length or a count that the list does not have");
  }

  uint32_t GetSize(sdk::Caller at = {}) const {
    if (words_ == nullptr) abi::aicore_op_fail(at("ListTensorDesc"), "needs Init first");
    return size_;
  }

  template <typename T> __gm__ T *GetDataPtr(uint32_t index, sdk::Caller at = {}) const {
    if (index >= GetSize(at))
      abi::aicore_op_fail(at("ListTensorDesc"), "is asked for a tensor past the end of the list");
    return (__gm__ T *)words_[addressesAt() + index];
  }

  template <typename T> void GetDesc(TensorDesc<T> &desc, uint32_t index, sdk::Caller at = {}) const {
    desc.data_ = GetDataPtr<T>(index, at);
    if (desc.shape_ == nullptr) abi::aicore_op_fail(at("GetDesc"), "needs SetShapeAddr first");
    uint64_t word = 1;
    for (uint32_t passed = 0; passed < index; ++passed) word = after(word);
    desc.axes_ = static_cast<uint32_t>(words_[word]);
    desc.index_ = static_cast<uint32_t>(words_[word] >> 32);
    for (uint32_t axis = 0; axis < desc.axes_; ++axis) desc.shape_[axis] = words_[word + 1 + axis];
  }

private:
  __gm__ uint64_t *words_ = nullptr;
  uint32_t size_ = 0;

  uint64_t addressesAt() const { return words_[0] / 8; }
  uint64_t after(uint64_t word) const { return word + 1 + static_cast<uint32_t>(words_[word]); }
};

} // namespace AscendC

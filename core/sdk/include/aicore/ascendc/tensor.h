#pragma once

#include "aicore/ascendc/system.h"

namespace AscendC {

using TPosition = abi::Position;
using QuePosition = TPosition;

template <typename T> class LocalTensor;

} // namespace AscendC

namespace aicore::sdk {

/// What LocalTensor and GlobalTensor share.
template <template <typename> class Tensor, typename T> class TensorBase {
public:
  using PrimType = T;

  abi::Tensor view = viewAs<T>({});

  Tensor<T> operator[](int64_t offset) const {
    Tensor<T> rest;
    rest.view = view;
    const int64_t skipped = toBytes(offset, sizeof(T));
    rest.view.offset += skipped;
    rest.view.bytes = skipped < view.bytes ? view.bytes - skipped : 0;
    return rest;
  }

  template <typename Other> Tensor<Other> ReinterpretCast() const {
    Tensor<Other> cast;
    cast.view = viewAs<Other>(view);
    return cast;
  }

  T GetValue(int64_t index, Caller at = {}) const { return *element(at("GetValue"), index, abi::ElementAccess::Read); }

  template <typename Value> void SetValue(int64_t index, Value value, Caller at = {}) const {
    *element(at("SetValue"), index, abi::ElementAccess::Write) = static_cast<T>(value);
  }

  T &operator()(int64_t index, Caller at = {}) const {
    return *element(at("operator()"), index, abi::ElementAccess::Reference);
  }

private:
  T *element(const abi::Site *site, int64_t index, abi::ElementAccess access) const {
    if (abi::aicore_element_polls(site, &view, index, access)) abi::aicore_pause();
    return static_cast<T *>(abi::aicore_element(site, &view, index, access));
  }
};

/// `a + b` on whole tensors, computed when it is assigned.
template <typename T> struct TensorExpression {
  const char *api;
  const abi::Tensor &left, &right;
};

/// Operators cannot have default arguments, so the conversion of their operand records the line.
template <typename T> struct Located {
  const T &value;
  Caller at;
  Located(const T &value, Caller at = {}) : value(value), at(at) {}
};

} // namespace aicore::sdk

namespace AscendC {

template <typename T> class GlobalTensor : public sdk::TensorBase<GlobalTensor, T> {
public:
  void SetGlobalBuffer(__gm__ T *buffer, int64_t size = 0) {
    this->view = sdk::viewAs<T>({.origin = reinterpret_cast<uint8_t *>(const_cast<std::remove_cv_t<T> *>(buffer)),
                                 .bytes = sdk::toBytes(size, sizeof(T)),
                                 .position = TPosition::GM});
  }

  uint64_t GetSize() const { return this->view.bytes / sizeof(T); }

  __gm__ T *GetPhyAddr(int64_t offset = 0) const {
    return reinterpret_cast<T *>(this->view.origin + this->view.offset) + offset;
  }
};

template <typename T> class LocalTensor : public sdk::TensorBase<LocalTensor, T> {
public:
  LocalTensor() = default;

  LocalTensor(TPosition position, int64_t address, int64_t size) {
    this->view = sdk::viewAs<T>({.offset = address, .bytes = sdk::toBytes(size, sizeof(T)), .position = position});
  }

  uint32_t GetSize() const { return static_cast<uint32_t>(this->view.bytes / sizeof(T)); }
  uint32_t GetLength() const { return static_cast<uint32_t>(this->view.bytes); }
  int32_t GetPosition() const { return static_cast<int32_t>(this->view.position); }
  void SetSize(int64_t size) { this->view.bytes = sdk::toBytes(size, sizeof(T)); }
  void SetBufferLen(int64_t size) { SetSize(size); }

  template <typename Other> void SetAddrWithOffset(const LocalTensor<Other> &source, int64_t offset) {
    this->view = sdk::viewAs<T>(source[offset].view);
  }

  uint64_t GetPhyAddr(int64_t offset = 0, sdk::Caller at = {}) const {
    return reinterpret_cast<uintptr_t>(abi::aicore_address(at("GetPhyAddr"), &this->view)) +
           sdk::toBytes(offset, sizeof(T));
  }

  const LocalTensor &operator=(sdk::Located<sdk::TensorExpression<T>> expression) const {
    const auto &[api, left, right] = expression.value;
    constexpr auto kVector = abi::OperandKind::Vector;
    const abi::Elementwise call{
        .dst = {kVector, &this->view}, .src0 = {kVector, &left}, .src1 = {kVector, &right}, .count = GetSize()};
    abi::aicore_elementwise(expression.at(api), &call);
    return *this;
  }

#define AICORE_TENSOR_OPERATOR(op, api)                                                                                \
  sdk::TensorExpression<T> operator op(const LocalTensor &other) const { return {#api, this->view, other.view}; }
  AICORE_TENSOR_OPERATOR(+, Add)
  AICORE_TENSOR_OPERATOR(-, Sub)
  AICORE_TENSOR_OPERATOR(*, Mul)
  AICORE_TENSOR_OPERATOR(/, Div)
  AICORE_TENSOR_OPERATOR(&, And)
  AICORE_TENSOR_OPERATOR(|, Or)
#undef AICORE_TENSOR_OPERATOR
};

} // namespace AscendC

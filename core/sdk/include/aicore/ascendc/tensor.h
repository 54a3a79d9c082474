#pragma once

#include <string>

#include "aicore/ascendc/system.h"
#include "aicore/ascendc/types.h"
#include "aicore/resource_abi.h"
#include "aicore/vector_abi.h"

namespace AscendC {

using TPosition = abi::Position;
using QuePosition = TPosition;

template <typename T> class LocalTensor;
template <typename T> using PrimT = sdk::Primitive<T>;
using TTagType = int32_t;

inline constexpr int32_t K_MAX_DIM = abi::Shape::kMostDimensions;

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo : abi::Shape {
  DataFormat dataFormat = DataFormat::ND;

  ShapeInfo() = default;
  ShapeInfo(uint8_t dim, const uint32_t *extents, uint8_t originalDim, const uint32_t *originalExtents,
            DataFormat format)
      : abi::Shape{dim, originalDim}, dataFormat(format) {
    for (int i = 0; i < K_MAX_DIM; ++i) {
      if (i < dim) shape[i] = extents[i];
      if (i < originalDim) originalShape[i] = originalExtents[i];
    }
  }
  ShapeInfo(uint8_t dim, const uint32_t *extents, DataFormat format = DataFormat::ND)
      : ShapeInfo(dim, extents, dim, extents, format) {}
};

inline int GetShapeSize(const ShapeInfo &shapeInfo) {
  uint32_t size = 1;
  for (int i = 0; i < shapeInfo.shapeDim && i < K_MAX_DIM; ++i) size *= shapeInfo.shape[i];
  return static_cast<int>(size);
}

enum CacheRwMode { READ = 1, WRITE, RW };
enum class CacheMode : uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_PERSISTENT = 4 };

} // namespace AscendC

namespace aicore::sdk {

void printDump(const abi::Site *site, const abi::Tensor &tensor, const abi::Dump &dump);
int32_t writeTensor(const abi::Site *site, const abi::Tensor &tensor, const char *path);

/// What LocalTensor and GlobalTensor share.
template <template <typename> class Tensor, typename T> class TensorBase {
public:
  using PrimType = Primitive<T>;

  abi::Tensor view = viewAs<T>({});

  Tensor<T> operator[](int64_t offset) const {
    Tensor<T> rest;
    rest.view = view;
    const int64_t skipped = bytesOf<T>(offset);
    rest.view.offset += skipped;
    rest.view.bytes = skipped < view.bytes ? view.bytes - skipped : 0;
    return rest;
  }

  template <typename Other> Tensor<Other> ReinterpretCast() const {
    Tensor<Other> cast;
    cast.view = viewAs<Other>(view);
    return cast;
  }

  PrimType GetValue(int64_t index, Caller at = {}) const {
    if constexpr (kIsHalfByte<T>) {
      const uint8_t pair = element(at("GetValue"), index >> 1, abi::ElementAccess::Read)->bits;
      return PrimType(static_cast<uint8_t>(pair >> 4 * (index & 1) & 15));
    } else {
      return *element(at("GetValue"), index, abi::ElementAccess::Read);
    }
  }

  template <typename Value> void SetValue(int64_t index, Value value, Caller at = {}) const {
    if constexpr (kIsHalfByte<T>) {
      uint8_t &pair = element(at("SetValue"), index >> 1, abi::ElementAccess::Write)->bits;
      const int shift = index % 2 == 0 ? 0 : 4;
      pair = static_cast<uint8_t>((pair & ~(15 << shift)) | (static_cast<PrimType>(value).bits & 15) << shift);
    } else {
      *element(at("SetValue"), index, abi::ElementAccess::Write) = static_cast<PrimType>(value);
    }
  }

  void SetShapeInfo(AscendC::ShapeInfo shapeInfo, Caller at = {}) {
    static_assert(std::is_same_v<T, PrimType>, "a tensor of a TensorTrait has no ShapeInfo");
    shapeInfo.format = static_cast<uint8_t>(shapeInfo.dataFormat);
    view.shape = abi::aicore_shape_store(at("SetShapeInfo"), &shapeInfo);
  }

  AscendC::ShapeInfo GetShapeInfo(Caller at = {}) const {
    static_assert(std::is_same_v<T, PrimType>, "a tensor of a TensorTrait has no ShapeInfo");
    AscendC::ShapeInfo shapeInfo;
    abi::aicore_shape_load(at("GetShapeInfo"), view.shape, &shapeInfo);
    shapeInfo.dataFormat = static_cast<AscendC::DataFormat>(shapeInfo.format);
    return shapeInfo;
  }

protected:
  PrimType *element(const abi::Site *site, int64_t index, abi::ElementAccess access) const {
    if (access == abi::ElementAccess::Write) awaitTurn(site, view);
    if (abi::aicore_element_polls(site, &view, index, access)) abi::aicore_pause();
    return static_cast<PrimType *>(abi::aicore_element(site, &view, index, access));
  }
};

/// `a + b` on whole tensors, computed when it is assigned.
template <typename T> struct TensorExpression {
  const char *api;
  const abi::Tensor &left, &right;
};

/// `a < b` on whole tensors.
struct TensorComparison {
  AscendC::CMPMODE mode;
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

template <typename T> using BaseLocalTensor = sdk::TensorBase<LocalTensor, T>;

template <typename T> class GlobalTensor : public sdk::TensorBase<GlobalTensor, T> {
public:
  void SetGlobalBuffer(__gm__ PrimT<T> *buffer) {
    SetGlobalBuffer(buffer, 0);
    this->view.isUnsized = true;
  }
  void SetGlobalBuffer(__gm__ PrimT<T> *buffer, int64_t size) {
    this->view = sdk::viewAs<T>({.origin = (uint8_t *)buffer,
                                 .bytes = sdk::bytesOf<T>(size + (sdk::kIsHalfByte<T> ? 1 : 0)),
                                 .position = TPosition::GM});
    endsInHalfByte_ = sdk::kIsHalfByte<T> && size % 2 != 0;
  }

  uint64_t GetSize(sdk::Caller at = {}) const {
    if (this->view.isUnsized) abi::aicore_unsized_tensor(at("GetSize"), &this->view);
    return sdk::elementsIn<T>(this->view.bytes) - (endsInHalfByte_ ? 1 : 0);
  }

  template <typename Other> GlobalTensor<Other> ReinterpretCast(sdk::Caller at = {}) const {
    sdk::useName("GlobalTensor::ReinterpretCast", at);
    GlobalTensor<Other> cast = sdk::TensorBase<GlobalTensor, T>::template ReinterpretCast<Other>();
    if (endsInHalfByte_) --cast.view.bytes;
    if (endsInHalfByte_ || cast.view.bytes % cast.view.elementBytes != 0)
      abi::failWith(at("ReinterpretCast"), abi::Fault::Misaligned,
                    "the tensor's size is no whole number of the new elements, so GetSize rounds it down", {}, "",
                    abi::Outcome::Warning);
    return cast;
  }

  __gm__ PrimT<T> &operator()(int64_t index, sdk::Caller at = {}) const {
    return *(__gm__ PrimT<T> *)this->element(at("GlobalTensor::operator()"), index, abi::ElementAccess::Reference);
  }

  template <CacheRwMode rwMode = CacheRwMode::RW> void SetL2CacheHint(CacheMode mode, sdk::Caller at = {}) {
    abi::aicore_require_range(at("SetL2CacheHint"), "mode", static_cast<int64_t>(mode), 0, 1,
                              "No chip has CACHE_MODE_PERSISTENT yet.");
    if constexpr (rwMode != CacheRwMode::RW)
      abi::failWith(at("SetL2CacheHint"), abi::Fault::ParameterRange,
                    "rwMode of SetL2CacheHint is reserved, and has no effect", {}, "", abi::Outcome::Warning);
    this->view.bypassesL2 = mode == CacheMode::CACHE_MODE_DISABLE;
  }

  __gm__ PrimT<T> *GetPhyAddr(int64_t offset) const {
    return (__gm__ PrimT<T> *)(this->view.origin + this->view.offset + sdk::bytesOf<T>(offset));
  }
  // A native build checks no qualifier of a pointer.
#if defined(AICORE_PROGRAM)
  const __gm__ PrimT<T> *GetPhyAddr() const { return GetPhyAddr(0); }
#else
  PrimT<T> *GetPhyAddr() const { return GetPhyAddr(0); }
#endif

private:
  bool endsInHalfByte_ = false;
};

template <typename T> class LocalTensor : public sdk::TensorBase<LocalTensor, T> {
public:
  /// It came from operator[] with an index that is no constant, so it may not stand for a scalar. Only clang can tell.
  bool hasVariableIndex = false;

  LocalTensor() = default;

  AICORE_MARK("uses position") LocalTensor(TPosition position, int64_t address, int64_t size) {
    static_assert(std::is_same_v<T, PrimT<T>>, "a LocalTensor of a TensorTrait is made from its address alone");
    this->view = sdk::viewAs<T>({.offset = address, .bytes = sdk::bytesOf<T>(size), .position = position});
  }

  /// With a TensorTrait whose layout is known at compile time.
  explicit LocalTensor(int64_t address)
    requires requires { T::tPos; }
  {
    this->view = LocalTensor<PrimT<T>>(T::tPos, address, T().GetLayout().Size()).view;
  }

#if __has_attribute(enable_if)
  LocalTensor operator[](int64_t offset) const __attribute__((enable_if(__builtin_constant_p(offset), ""))) {
    return BaseLocalTensor<T>::operator[](offset);
  }
  LocalTensor operator[](int64_t offset) const {
    LocalTensor rest = BaseLocalTensor<T>::operator[](offset);
    rest.hasVariableIndex = true;
    return rest;
  }
#endif

  __ubuf__ PrimT<T> &operator()(int64_t index, sdk::Caller at = {}) const {
    return *(__ubuf__ PrimT<T> *)this->element(at("operator()"), index, abi::ElementAccess::Reference);
  }

  uint32_t GetSize() const { return static_cast<uint32_t>(sdk::elementsIn<T>(this->view.bytes)); }
  uint32_t GetLength() const { return static_cast<uint32_t>(this->view.bytes); }
  int32_t GetPosition() const { return static_cast<int32_t>(this->view.position); }
  void SetSize(int64_t size) { this->view.bytes = sdk::bytesOf<T>(size); }
  void SetBufferLen(int64_t size) { SetSize(size); }

  template <typename Other> void SetAddrWithOffset(const LocalTensor<Other> &source, int64_t offset) {
    this->view = sdk::viewAs<T>(source[offset].view);
  }

  uint64_t GetPhyAddr(int64_t offset = 0, sdk::Caller at = {}) const {
    return reinterpret_cast<uintptr_t>(abi::aicore_address(at("GetPhyAddr"), &this->view)) + sdk::bytesOf<T>(offset);
  }

  /// The tag belongs to the buffer, so it goes through a queue. A tensor at a fixed address keeps its own.
  void SetUserTag(TTagType tag, sdk::Caller at = {}) {
    tag_ = this->view.buffer != 0 ? abi::aicore_user_tag(at("SetUserTag"), &this->view, &tag) : tag;
  }
  TTagType GetUserTag(sdk::Caller at = {}) const {
    return this->view.buffer != 0 ? abi::aicore_user_tag(at("GetUserTag"), &this->view, nullptr) : tag_;
  }

  void Print(sdk::Caller at = {}) const { Print(GetSize(), at); }
  void Print(int64_t len, sdk::Caller at = {}) const {
    sdk::printDump(at("Print"), this->view, {abi::DumpStyle::Blocks, 0, len});
  }
  int32_t ToFile(const char *fileName, sdk::Caller at = {}) const {
    return sdk::writeTensor(at("ToFile"), this->view, fileName);
  }
  int32_t ToFile(const std::string &fileName, sdk::Caller at = {}) const { return ToFile(fileName.c_str(), at); }

  const LocalTensor &operator=(sdk::Located<sdk::TensorComparison> expression) const {
    const auto &[mode, left, right] = expression.value;
    constexpr auto kVector = abi::OperandKind::Vector;
    const abi::Elementwise call{.dst = {kVector, &this->view},
                                .src0 = {kVector, &left},
                                .src1 = {kVector, &right},
                                .count = left.bytes / left.elementBytes};
    sdk::useName("Compare(operator)", expression.at);
    abi::aicore_compare(expression.at("Compare"), &call, mode);
    // The call itself speaks of the left one.
    if (right.bytes % 256 != 0 && right.bytes != left.bytes)
      abi::failWith(expression.at("Compare"), abi::Fault::ParameterRange,
                    "{} of {} is {}, but must be a multiple of {}", {"the size of src1", "Compare", right.bytes, 256},
                    "", abi::Outcome::Warning);
    return *this;
  }

  const LocalTensor &operator=(sdk::Located<sdk::TensorExpression<T>> expression) const {
    const auto &[api, left, right] = expression.value;
    constexpr auto kVector = abi::OperandKind::Vector;
    int64_t count = GetSize();
    // Some chips count 16-bit lanes in And and Or, whatever the type, and the operators still cover the whole tensor.
    if (const std::string_view name = api;
        (name == "And" || name == "Or") && abi::aicore_chip_has(abi::Feature::HalfWordLogic))
      count = count * this->view.elementBytes / 2;
    const abi::Elementwise call{
        .dst = {kVector, &this->view}, .src0 = {kVector, &left}, .src1 = {kVector, &right}, .count = count};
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

#define AICORE_TENSOR_COMPARISON(op, mode)                                                                             \
  sdk::TensorComparison operator op(const LocalTensor &other) const { return {CMPMODE::mode, this->view, other.view}; }
  AICORE_TENSOR_COMPARISON(<, LT)
  AICORE_TENSOR_COMPARISON(>, GT)
  AICORE_TENSOR_COMPARISON(<=, LE)
  AICORE_TENSOR_COMPARISON(>=, GE)
  AICORE_TENSOR_COMPARISON(==, EQ)
  AICORE_TENSOR_COMPARISON(!=, NE)
#undef AICORE_TENSOR_COMPARISON

private:
  TTagType tag_ = 0;
};

} // namespace AscendC

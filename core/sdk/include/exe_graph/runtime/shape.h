// Shapes and tensors, as tiling and inference functions see them.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <limits>

#include "graph/types.h"

namespace gert {
class Shape;
}

namespace aicore::sdk::op {
// These tell the model what the host's code looks at. They are apart, so that a null object reaches them.
void noteUse(const void *object, const abi::Site *site = nullptr);
void noteRead(const gert::Shape *shape, int64_t axis, const abi::Site *site = nullptr);
} // namespace aicore::sdk::op

namespace gert {

class Shape {
public:
  static constexpr size_t kMaxDimNum = aicore::abi::OpShape::kMostAxes;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  static constexpr int32_t kOwn = -1, kUntouched = -2;

  aicore::abi::OpShape held;
  /// The tensor whose shape it is, or is a copy of.
  int32_t source = kOwn;

  Shape() = default;
  Shape(std::initializer_list<int64_t> extents) {
    for (const int64_t extent : extents) AppendDim(extent);
  }

  size_t GetDimNum(aicore::sdk::Caller at = {}) const {
    aicore::sdk::op::noteRead(this, -1, at("GetDimNum"));
    return held.axes;
  }
  void SetDimNum(size_t count) {
    held.axes = static_cast<uint32_t>(std::min(count, kMaxDimNum));
    source = kOwn;
  }
  int64_t GetDim(size_t axis, aicore::sdk::Caller at = {}) const {
    aicore::sdk::op::noteRead(this, static_cast<int64_t>(axis), at("GetDim"));
    return axis < kMaxDimNum ? held.extents[axis] : kInvalidDimValue;
  }
  void SetDim(size_t axis, int64_t extent) {
    if (axis >= kMaxDimNum) return;
    held.extents[axis] = extent;
    SetDimNum(std::max<size_t>(held.axes, axis + 1));
  }
  Shape &AppendDim(int64_t extent) {
    SetDim(held.axes, extent);
    return *this;
  }
  int64_t &operator[](size_t axis) {
    aicore::sdk::op::noteRead(this, static_cast<int64_t>(axis));
    return held.extents[axis];
  }
  const int64_t &operator[](size_t axis) const {
    aicore::sdk::op::noteRead(this, static_cast<int64_t>(axis));
    return held.extents[axis];
  }

  bool IsScalar() const { return held.axes == 0; }
  void SetScalar() { SetDimNum(0); }
  int64_t GetShapeSize(aicore::sdk::Caller at = {}) const {
    aicore::sdk::op::noteRead(this, -1, at("GetShapeSize"));
    int64_t elements = 1;
    for (uint32_t axis = 0; axis < held.axes; ++axis) elements *= held.extents[axis];
    return elements;
  }
  bool operator==(const Shape &other) const {
    return held.axes == other.held.axes && std::equal(held.extents, held.extents + held.axes, other.held.extents);
  }
};

class StorageShape {
public:
  StorageShape() = default;
  StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
      : origin_(origin), storage_(storage) {}

  const Shape &GetOriginShape() const { return origin_; }
  const Shape &GetStorageShape() const { return storage_; }
  const Shape &GetShape() const { return origin_; }
  Shape &MutableOriginShape() { return origin_; }
  Shape &MutableStorageShape() { return storage_; }
  bool operator==(const StorageShape &) const = default;

private:
  Shape origin_, storage_;
};

class CompileTimeTensorDesc {
public:
  ge::DataType type = ge::DT_UNDEFINED;
  ge::Format format = ge::FORMAT_ND, originFormat = ge::FORMAT_ND;

  ge::DataType GetDataType(aicore::sdk::Caller at = {}) const {
    aicore::sdk::op::noteUse(this, at("GetDataType"));
    return type;
  }
  ge::Format GetStorageFormat() const { return format; }
  ge::Format GetOriginFormat() const { return originFormat; }
  const CompileTimeTensorDesc &GetFormat() const { return *this; }
};

class Tensor : public CompileTimeTensorDesc {
public:
  static constexpr uint32_t kOfProgram = ~0U;

  const char *name = "";
  uint32_t index = 0;
  /// Where a program has put it. Otherwise the model has its data.
  const void *address = nullptr;
  bool isPresent = false;
  StorageShape shape;

  const StorageShape &GetShape() const { return shape; }
  const Shape &GetOriginShape() const { return shape.GetOriginShape(); }
  const Shape &GetStorageShape() const { return shape.GetStorageShape(); }
  int64_t GetShapeSize(aicore::sdk::Caller at = {}) const { return GetStorageShape().GetShapeSize(at); }
  size_t GetSize() const {
    const int bytes = ge::GetSizeByDataType(type), bits = bytes > 0 ? 8 * bytes : type == ge::DT_UINT1 ? 1 : 4;
    return (GetShapeSize() * bits + 7) / 8;
  }
  const void *GetAddr() const {
    aicore::sdk::op::noteUse(this);
    return address != nullptr || index == kOfProgram ? address : aicore::abi::aicore_op_input_data(index);
  }
  template <typename T> const T *GetData() const { return static_cast<const T *>(GetAddr()); }
};

} // namespace gert

// Shapes and tensors, as tiling and inference functions see them.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <limits>

#include "graph/types.h"

namespace gert {

class Shape {
public:
  static constexpr size_t kMaxDimNum = aicore::abi::OpShape::kMostAxes;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  aicore::abi::OpShape held;

  Shape() = default;
  Shape(std::initializer_list<int64_t> extents) {
    for (const int64_t extent : extents) AppendDim(extent);
  }

  size_t GetDimNum() const { return held.axes; }
  void SetDimNum(size_t count) { held.axes = static_cast<uint32_t>(std::min(count, kMaxDimNum)); }
  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? held.extents[axis] : kInvalidDimValue; }
  void SetDim(size_t axis, int64_t extent) {
    if (axis >= kMaxDimNum) return;
    held.extents[axis] = extent;
    SetDimNum(std::max(GetDimNum(), axis + 1));
  }
  Shape &AppendDim(int64_t extent) {
    SetDim(GetDimNum(), extent);
    return *this;
  }
  int64_t &operator[](size_t axis) { return held.extents[axis]; }
  const int64_t &operator[](size_t axis) const { return held.extents[axis]; }

  bool IsScalar() const { return held.axes == 0; }
  void SetScalar() { held.axes = 0; }
  int64_t GetShapeSize() const {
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

  ge::DataType GetDataType() const { return type; }
  ge::Format GetStorageFormat() const { return format; }
  ge::Format GetOriginFormat() const { return originFormat; }
  const CompileTimeTensorDesc &GetFormat() const { return *this; }
};

class Tensor : public CompileTimeTensorDesc {
public:
  const char *name = "";
  uint32_t index = 0;
  bool isPresent = false;
  StorageShape shape;

  const StorageShape &GetShape() const { return shape; }
  const Shape &GetOriginShape() const { return shape.GetOriginShape(); }
  const Shape &GetStorageShape() const { return shape.GetStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return GetShapeSize() * ge::GetSizeByDataType(type); }
  const void *GetAddr() const { return aicore::abi::aicore_op_input_data(index); }
  template <typename T> const T *GetData() const { return static_cast<const T *>(GetAddr()); }
};

} // namespace gert

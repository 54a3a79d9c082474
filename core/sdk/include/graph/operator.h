// An operator as the older infer and verify functions see it.
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"

namespace ge {

inline const std::vector<int64_t> UNKNOWN_SHAPE{UNKNOWN_DIM}, UNKNOWN_RANK{UNKNOWN_DIM_NUM};

class Shape {
public:
  Shape() = default;
  explicit Shape(std::vector<int64_t> dims) : dims_(std::move(dims)) {}

  size_t GetDimNum() const { return dims_.size(); }
  int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
  std::vector<int64_t> GetDims() const { return dims_; }
  graphStatus SetDim(size_t axis, int64_t extent);
  /// 0 for a scalar, and -1 if an extent is unknown.
  int64_t GetShapeSize() const;

private:
  std::vector<int64_t> dims_;
};

class TensorDesc {
public:
  using Ranges = std::vector<std::pair<int64_t, int64_t>>;

  TensorDesc() = default;
  explicit TensorDesc(Shape shape, Format format = FORMAT_ND, DataType type = DT_FLOAT)
      : shape_(std::move(shape)), format_(format), type_(type) {}

  Shape GetShape() const { return shape_; }
  void SetShape(const Shape &shape) { shape_ = shape; }
  Format GetFormat() const { return format_; }
  void SetFormat(Format format) { format_ = format; }
  DataType GetDataType() const { return type_; }
  void SetDataType(DataType type) { type_ = type; }

  // Inference comes before any change of format, so the original is the only one.
  Shape GetOriginShape() const { return shape_; }
  void SetOriginShape(const Shape &shape) { shape_ = shape; }
  Format GetOriginFormat() const { return format_; }
  void SetOriginFormat(Format format) { format_ = format; }

  graphStatus GetShapeRange(Ranges &ranges) const {
    ranges = ranges_;
    return GRAPH_SUCCESS;
  }
  graphStatus SetShapeRange(const Ranges &ranges) {
    ranges_ = ranges;
    return GRAPH_SUCCESS;
  }

private:
  Shape shape_;
  Format format_ = FORMAT_ND;
  DataType type_ = DT_FLOAT;
  Ranges ranges_;
};

class Tensor {
public:
  TensorDesc GetTensorDesc() const { return description_; }
  const uint8_t *GetData() const { return data_; }
  size_t GetSize() const { return bytes_; }

private:
  friend class Operator;
  TensorDesc description_;
  const uint8_t *data_ = nullptr;
  size_t bytes_ = 0;
};

class Operator {
public:
  explicit Operator(gert::ExtendedKernelContext &context) : context_(&context) {}

  std::string GetName() const { return context_->GetNodeName(); }
  std::string GetOpType() const { return GetName(); }
  graphStatus GetName(AscendString &name) const;
  size_t GetInputsSize() const { return context_->inputs.size(); }
  size_t GetOutputsSize() const { return context_->outputs.size(); }

  TensorDesc GetInputDesc(uint32_t index) const;
  TensorDesc GetInputDesc(const std::string &name) const;
  TensorDesc GetInputDescByName(const char *name) const { return GetInputDesc(name); }
  TensorDesc GetOutputDesc(uint32_t index) const;
  TensorDesc GetOutputDesc(const std::string &name) const;
  TensorDesc GetOutputDescByName(const char *name) const { return GetOutputDesc(name); }
  graphStatus UpdateOutputDesc(const std::string &name, const TensorDesc &description);
  graphStatus GetInputConstData(const std::string &name, Tensor &data) const;

  template <typename T> graphStatus GetAttr(const std::string &name, T &value) const {
    const aicore::abi::OpAttribute *found = attribute(name);
    if (found == nullptr) return GRAPH_FAILED;
    if constexpr (std::is_arithmetic_v<T>) {
      if (found->numberCount != 1) return GRAPH_FAILED;
      value = numberAs<T>(found->numbers[0]);
    } else if constexpr (std::is_convertible_v<const char *, T>) {
      value = found->text;
    } else {
      value.clear();
      for (uint32_t i = 0; i < found->numberCount; ++i)
        value.push_back(numberAs<typename T::value_type>(found->numbers[i]));
    }
    return GRAPH_SUCCESS;
  }

  /// The kernel is given the attributes that the user set, so a change is refused.
  template <typename T> Operator &SetAttr(const std::string &name, const T &value, aicore::sdk::Caller at = {}) {
    if (T held{}; GetAttr(name, held) != GRAPH_SUCCESS || held != value)
      aicore::abi::aicore_unsupported(at("SetAttr"), "changing an attribute during inference");
    return *this;
  }

private:
  gert::ExtendedKernelContext *context_;

  const aicore::abi::OpAttribute *attribute(const std::string &name) const;
  template <typename T> static T numberAs(aicore::abi::Number number) {
    return std::is_floating_point_v<T> ? static_cast<T>(number.real) : static_cast<T>(number.integer);
  }
};

} // namespace ge

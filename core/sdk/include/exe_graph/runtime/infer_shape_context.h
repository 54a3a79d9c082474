// What inference functions are given.
#pragma once

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/shape.h"

namespace gert {

/// An index that is out of range, or names an optional input that was left out, gives null.
class ExtendedKernelContext {
public:
  std::vector<Tensor> inputs, outputs;
  RuntimeAttrs attributes;

  const char *GetNodeName() const { return aicore::abi::aicore_op_type(); }
  const char *GetNodeType() const { return GetNodeName(); }
  size_t GetComputeNodeInputNum() const { return std::count_if(inputs.begin(), inputs.end(), isPresent); }
  size_t GetComputeNodeOutputNum() const { return outputs.size(); }
  const RuntimeAttrs *GetAttrs() const { return &attributes; }

  const Tensor *GetInputTensor(size_t index) const { return at(inputs, index); }
  const Tensor *GetRequiredInputTensor(size_t index) const { return GetInputTensor(index); }
  const Tensor *GetOptionalInputTensor(size_t index) const { return GetInputTensor(index); }
  const CompileTimeTensorDesc *GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const CompileTimeTensorDesc *GetRequiredInputDesc(size_t index) const { return GetInputTensor(index); }
  const CompileTimeTensorDesc *GetOptionalInputDesc(size_t index) const { return GetInputTensor(index); }
  const CompileTimeTensorDesc *GetOutputDesc(size_t index) const { return at(outputs, index); }

protected:
  static bool isPresent(const Tensor &tensor) { return tensor.isPresent; }
  static const Tensor *at(const std::vector<Tensor> &tensors, size_t index) {
    return index < tensors.size() && tensors[index].isPresent ? &tensors[index] : nullptr;
  }
};

class InferShapeContext : public ExtendedKernelContext {
public:
  const Shape *GetInputShape(size_t index) const {
    return at(inputs, index) != nullptr ? &inputs[index].GetOriginShape() : nullptr;
  }
  const Shape *GetRequiredInputShape(size_t index) const { return GetInputShape(index); }
  const Shape *GetOptionalInputShape(size_t index) const { return GetInputShape(index); }
  Shape *GetOutputShape(size_t index) {
    return index < outputs.size() ? &outputs[index].shape.MutableOriginShape() : nullptr;
  }
};

class InferDataTypeContext : public ExtendedKernelContext {
public:
  ge::DataType GetInputDataType(size_t index) const {
    return index < inputs.size() ? inputs[index].type : ge::DT_UNDEFINED;
  }
  ge::DataType GetRequiredInputDataType(size_t index) const { return GetInputDataType(index); }
  ge::DataType GetOptionalInputDataType(size_t index) const { return GetInputDataType(index); }
  ge::DataType GetOutputDataType(size_t index) const {
    return index < outputs.size() ? outputs[index].type : ge::DT_UNDEFINED;
  }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    if (index >= outputs.size()) return ge::GRAPH_PARAM_INVALID;
    outputs[index].type = type;
    return ge::GRAPH_SUCCESS;
  }
};

template <typename T> class Range {
public:
  T *GetMin() const { return min_; }
  T *GetMax() const { return max_; }
  void SetMin(T *min) { min_ = min; }
  void SetMax(T *max) { max_ = max; }

private:
  T *min_ = nullptr, *max_ = nullptr;
};

/// Every shape of a run is known, so a function that infers ranges compiles but is never called.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
  const Range<Shape> *GetInputShapeRange(size_t /*index*/) const { return nullptr; }
  Range<Shape> *GetOutputShapeRange(size_t /*index*/) { return nullptr; }
};

} // namespace gert

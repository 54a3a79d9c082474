// What a tiling function is given.
#pragma once

#include <cstring>

#include "exe_graph/runtime/infer_shape_context.h"
#include "tiling/platform/platform_ascendc.h"

namespace gert {

class TilingData {
public:
  static constexpr size_t kCapacity = 32768;

  static std::unique_ptr<TilingData> CreateCap(size_t capacity) {
    auto data = std::make_unique<TilingData>();
    data->capacity_ = std::min(capacity, kCapacity);
    return data;
  }

  void *GetData() { return bytes_; }
  size_t GetCapacity() const { return capacity_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  template <typename T> ge::graphStatus Append(const T *values, size_t count) {
    if (size_ + count * sizeof(T) > capacity_) return ge::GRAPH_FAILED;
    std::memcpy(bytes_ + size_, values, count * sizeof(T));
    size_ += count * sizeof(T);
    return ge::GRAPH_SUCCESS;
  }
  template <typename T> ge::graphStatus Append(const T &value) { return Append(&value, 1); }

private:
  alignas(32) uint8_t bytes_[kCapacity]{};
  size_t size_ = 0, capacity_ = kCapacity;
};

class TilingParseContext : public ExtendedKernelContext {
public:
  void *compileInfo = nullptr;
  fe::PlatFormInfos *platform = &fe::thePlatform;
  /// What a program has given to the Inputs and the Outputs of a ContextBuilder.
  std::vector<void *> inputValues, outputValues;

  size_t GetInputNum() const { return inputValues.size(); }
  size_t GetOutputNum() const { return outputValues.size(); }
  template <typename T> const T *GetInputPointer(size_t index) const {
    return index < inputValues.size() ? reinterpret_cast<const T *>(&inputValues[index]) : nullptr;
  }
  template <typename T> T *GetOutputPointer(size_t index) {
    return index < outputValues.size() ? reinterpret_cast<T *>(&outputValues[index]) : nullptr;
  }
  fe::PlatFormInfos *GetPlatformInfo() const { return platform; }
  template <typename T> T *GetCompiledInfo() { return static_cast<T *>(compileInfo); }
};

using KernelContext = TilingParseContext;
using ComputeNodeInfo = ExtendedKernelContext;

class TilingContext : public TilingParseContext {
public:
  aicore::abi::OpTiling result{};
  size_t workspaceBytes = 0, workspaceCount = 0;
  bool needsZeros = false;
  /// Where a program that has built the context wants these.
  TilingData *givenData = nullptr;
  ContinuousVector *givenWorkspaces = nullptr;

  const StorageShape *GetInputShape(size_t index) const { return shapeOf(at(inputs, index)); }
  const StorageShape *GetDynamicInputShape(size_t port, size_t index) const {
    return GetInputShape(indexOf(port, index));
  }
  const StorageShape *GetRequiredInputShape(size_t port) const { return GetDynamicInputShape(port, 0); }
  const StorageShape *GetOptionalInputShape(size_t port) const { return GetDynamicInputShape(port, 0); }
  const StorageShape *GetOutputShape(size_t index) const { return shapeOf(at(outputs, index)); }
  template <typename T = void> const T *GetCompileInfo() const { return static_cast<const T *>(compileInfo); }

  TilingData *GetRawTilingData() { return givenData != nullptr ? givenData : &data_; }
  template <typename T> T *GetTilingData() {
    TilingData &data = *GetRawTilingData();
    if (sizeof(T) > data.GetCapacity()) return nullptr;
    data.SetDataSize(sizeof(T));
    return static_cast<T *>(data.GetData());
  }

  ge::graphStatus SetBlockDim(uint32_t blocks) { return set(result.blocks, blocks); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
  uint32_t GetBlockDim() const { return static_cast<uint32_t>(result.blocks); }
  uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
  ge::graphStatus SetTilingKey(uint64_t key) { return set(result.key, key); }
  uint64_t GetTilingKey() const { return result.key; }
  ge::graphStatus SetDynUBufSize(uint32_t bytes) { return set(result.dynamicUbBytes, bytes); }
  ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return SetDynUBufSize(bytes); }
  ge::graphStatus SetNeedAtomic(bool isNeeded) { return set(needsZeros, isNeeded); }
  /// A launch has the chip to itself here, as the batch mode asks.
  ge::graphStatus SetScheduleMode(uint32_t /*mode*/) { return ge::GRAPH_SUCCESS; }

  size_t *GetWorkspaceSizes(size_t count) {
    workspaceCount = count;
    if (givenWorkspaces == nullptr) return &workspaceBytes;
    if (count * sizeof(size_t) > givenWorkspaces->bytes.size()) return nullptr;
    givenWorkspaces->count = count;
    return reinterpret_cast<size_t *>(givenWorkspaces->bytes.data());
  }
  size_t GetWorkspaceNum() const { return workspaceCount; }

private:
  TilingData data_;

  static const StorageShape *shapeOf(const Tensor *tensor) { return tensor != nullptr ? &tensor->shape : nullptr; }
  template <typename T, typename U> static ge::graphStatus set(T &field, U value) {
    field = value;
    return ge::GRAPH_SUCCESS;
  }
};

} // namespace gert

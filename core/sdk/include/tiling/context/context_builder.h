// Lets a program call a tiling function on a context of its own making.
#pragma once

#include <deque>
#include <map>

#include "register/op_impl_registry.h"

namespace context_ascendc {

/// What the context points to.
struct KernelRunContextHolder {
  gert::TilingContext context;
  std::deque<std::string> texts;

  template <typename T> T *GetContext() const { return const_cast<gert::TilingContext *>(&context); }
};

class ContextBuilder {
public:
  using Holder = std::shared_ptr<KernelRunContextHolder>;

  ContextBuilder &SetOpNameType(const std::string &opName, const std::string &opType);
  ContextBuilder &NodeIoNum(size_t inputNum, size_t outputNum);
  ContextBuilder &IrInstanceNum(const std::vector<uint32_t> &instanceNum);
  ContextBuilder &AddInputTd(int32_t index, ge::DataType dtype, ge::Format originFormat, ge::Format storageFormat,
                             const gert::StorageShape &shape, const void *constValues = nullptr,
                             aicore::sdk::Caller at = {});
  ContextBuilder &AddInputTd(int32_t index, ge::DataType dtype, ge::Format originFormat, ge::Format storageFormat,
                             const gert::StorageShape &shape, const std::string &filePath, aicore::sdk::Caller at = {});
  ContextBuilder &AddInputTd(int32_t index, ge::DataType dtype, ge::Format originFormat, ge::Format storageFormat,
                             const gert::StorageShape &shape, const char *filePath, aicore::sdk::Caller at = {}) {
    return AddInputTd(index, dtype, originFormat, storageFormat, shape, std::string(filePath), at);
  }
  ContextBuilder &AddOutputTd(int32_t index, ge::DataType dtype, ge::Format originFormat, ge::Format storageFormat,
                              const gert::StorageShape &shape, aicore::sdk::Caller at = {});
#define AICORE_ATTRIBUTE(...)                                                                                          \
  ContextBuilder &AddAttr(const std::string &name, __VA_ARGS__ value, aicore::sdk::Caller at = {});
  AICORE_ATTRIBUTE(int64_t)
  AICORE_ATTRIBUTE(float)
  AICORE_ATTRIBUTE(bool)
  AICORE_ATTRIBUTE(const std::string &)
  AICORE_ATTRIBUTE(const std::vector<int64_t> &)
  AICORE_ATTRIBUTE(const std::vector<float> &)
  AICORE_ATTRIBUTE(const std::vector<bool> &)
  AICORE_ATTRIBUTE(const std::vector<std::string> &)
  AICORE_ATTRIBUTE(const std::vector<std::vector<int64_t>> &)
#undef AICORE_ATTRIBUTE

  ContextBuilder &CompileInfo(void *compileInfo) { return made_.context.compileInfo = compileInfo, *this; }
  ContextBuilder &TilingData(void *data) {
    return made_.context.givenData = static_cast<gert::TilingData *>(data), *this;
  }
  ContextBuilder &Workspace(gert::ContinuousVector *sizes) { return made_.context.givenWorkspaces = sizes, *this; }
  /// A function that parses gets the platform, and fills the first output.
  ContextBuilder &Inputs(const std::vector<void *> & /*inputs*/) { return *this; }
  ContextBuilder &Outputs(const std::vector<void *> &outputs) {
    return CompileInfo(outputs.empty() ? nullptr : outputs[0]);
  }
  // There is one chip in a run.
  ContextBuilder &PlatformInfo(void * /*platformInfo*/) { return *this; }
  ContextBuilder &AddPlatformInfo(const char * /*customSocVersion*/) { return *this; }

  Holder BuildTilingContext() const;
  Holder BuildKernelRunContext() const { return BuildTilingContext(); }

private:
  KernelRunContextHolder made_;
  std::string name_, type_;
  /// By the input's index.
  std::map<int32_t, std::string> values_;
  /// The name and the text of each attribute.
  std::vector<std::pair<std::string, std::string>> attributeTexts_;
  bool hasCounts_ = false, hasInstances_ = false;

  gert::Tensor &describe(std::vector<gert::Tensor> &tensors, int32_t index, const aicore::abi::Site *site) const;
  ContextBuilder &attribute(const std::string &name, aicore::abi::AttributeKind kind, const std::string &text,
                            const std::vector<aicore::abi::Number> &numbers, const std::vector<uint32_t> &rows,
                            aicore::sdk::Caller at);
};

using TilingFunc = uint32_t (*)(gert::TilingContext *);

/// An operator's host code is compiled with the program, so there is no library to load.
class OpTilingRegistry {
public:
  bool LoadTilingLibrary(const char *tilingSoPath) const { return tilingSoPath != nullptr; }
  TilingFunc GetTilingFunc(const char *opType) const;
};

} // namespace context_ascendc

// Lets a program call a tiling function on a context of its own making.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>

#include "register/op_impl_registry.h"

namespace context_ascendc {

using KernelRunContext = gert::KernelContext;

/// A context, and what it points to.
struct ValueHolderImpl {
  gert::TilingContext context;
  fe::PlatFormInfos platform{};
  std::deque<std::string> texts{};
};

struct KernelRunContextHolder {
  std::unique_ptr<ValueHolderImpl> valueHolder;
  /// Here the node is a part of the context, so this does not own it.
  std::unique_ptr<uint8_t[]> computeNodeExtendHolder;
  KernelRunContext *context = nullptr;

  ~KernelRunContextHolder() { std::ignore = computeNodeExtendHolder.release(); }

  template <typename T> T *GetContext() const { return static_cast<T *>(context); }
  gert::ComputeNodeInfo *MutableComputeNodeInfo() { return context; }
};

class ContextBuilder {
public:
  using Holder = std::shared_ptr<KernelRunContextHolder>;

  ContextBuilder &SetOpNameType(const std::string &opName, const std::string &opType);
  ContextBuilder &NodeIoNum(size_t inputNum, size_t outputNum);
  ContextBuilder &IrInstanceNum(const std::vector<uint32_t> &instanceNum);
  ContextBuilder &AddInputTd(int32_t index, ge::DataType dtype, ge::Format originFormat, ge::Format storageFormat,
                             const gert::StorageShape &shape, void *constValues = nullptr, aicore::sdk::Caller at = {});
  ContextBuilder &AddInputTd(int32_t index, ge::DataType dtype, ge::Format originFormat, ge::Format storageFormat,
                             const gert::StorageShape &shape, const std::string &filePath, aicore::sdk::Caller at = {});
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
  // The page's literals, which would otherwise be ambiguous, or become a bool, or a list of one become a scalar.
  ContextBuilder &AddAttr(const std::string &name, int value, aicore::sdk::Caller at = {}) {
    return AddAttr(name, int64_t{value}, at);
  }
  ContextBuilder &AddAttr(const std::string &name, const char *value, aicore::sdk::Caller at = {}) {
    return AddAttr(name, std::string(value), at);
  }
  template <typename T>
  ContextBuilder &AddAttr(const std::string &name, std::initializer_list<T> value, aicore::sdk::Caller at = {}) {
    using Element =
        std::conditional_t<std::is_same_v<T, int>, int64_t, std::conditional_t<std::is_pointer_v<T>, std::string, T>>;
    return AddAttr(name, std::vector<Element>(value.begin(), value.end()), at);
  }
  ContextBuilder &AddAttr(const std::string &name, std::initializer_list<std::initializer_list<int64_t>> value,
                          aicore::sdk::Caller at = {}) {
    return AddAttr(name, std::vector<std::vector<int64_t>>(value.begin(), value.end()), at);
  }

  ContextBuilder &CompileInfo(void *compileInfo) { return made_.compileInfo = compileInfo, forTiling(); }
  ContextBuilder &TilingData(void *data) {
    return made_.givenData = static_cast<gert::TilingData *>(data), forTiling();
  }
  ContextBuilder &Workspace(gert::ContinuousVector *sizes) { return made_.givenWorkspaces = sizes, forTiling(); }
  ContextBuilder &Inputs(const std::vector<void *> &inputs = {}) { return made_.inputValues = inputs, *this; }
  ContextBuilder &Outputs(const std::vector<void *> &outputs = {}) { return made_.outputValues = outputs, *this; }
  ContextBuilder &PlatformInfo(void *platformInfo) {
    return soc_.reset(), made_.platform = static_cast<fe::PlatFormInfos *>(platformInfo), forTiling();
  }
  ContextBuilder &AddPlatformInfo(const char *customSocVersion, aicore::sdk::Caller at = {});

  Holder BuildTilingContext(aicore::sdk::Caller at = {}) const { return build(at("BuildTilingContext")); }
  Holder BuildKernelRunContext(aicore::sdk::Caller at = {}) const;

private:
  gert::TilingContext made_;
  std::string name_, type_;
  std::optional<std::string> soc_;
  size_t inputCount_ = 0;
  /// By the input's index.
  std::map<int32_t, std::string> values_;
  /// The name and the text of each attribute.
  std::vector<std::pair<std::string, std::string>> attributeTexts_;
  bool hasCounts_ = false, hasInstances_ = false, isForTiling_ = false;

  ContextBuilder &forTiling() { return isForTiling_ = true, *this; }
  Holder build(const aicore::abi::Site *site) const;
  gert::Tensor &describe(std::vector<gert::Tensor> &tensors, int32_t index, const aicore::abi::Site *site) const;
  ContextBuilder &attribute(const std::string &name, aicore::abi::AttributeKind kind, const std::string &text,
                            const std::vector<aicore::abi::Number> &numbers, const std::vector<uint32_t> &rows,
                            aicore::sdk::Caller at);
};

using TilingFunc = uint32_t (*)(gert::TilingContext *);

/// An operator's host code is compiled with the program, so there is no library to load.
class OpTilingRegistry {
public:
  bool LoadTilingLibrary(const char *tilingSoPath) const {
    return tilingSoPath != nullptr && std::string_view(tilingSoPath).ends_with(".so");
  }
  TilingFunc GetTilingFunc(const char *opType) const;
};

} // namespace context_ascendc

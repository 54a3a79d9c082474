// What a program needs to call an operator of its own project in two phases. The build makes the operator's header.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aicore/operator/abi.h"

using aclnnStatus = int32_t;
inline constexpr aclnnStatus ACLNN_SUCCESS = 0, ACLNN_ERR_PARAM_NULLPTR = 161001, ACLNN_ERR_PARAM_INVALID = 161002;

struct aclTensor;
struct aclTensorList;
struct aclScalar;
struct aclScalarList;
struct aclIntArray;
struct aclFloatArray;
struct aclBoolArray;
struct aclOpExecutor;

aclnnStatus aclnnInit(const char *configPath);
aclnnStatus aclnnFinalize();

aclTensor *aclCreateTensor(const int64_t *viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t *stride,
                           int64_t offset, aclFormat format, const int64_t *storageDims, uint64_t storageDimsNum,
                           void *tensorData);
aclTensorList *aclCreateTensorList(const aclTensor *const *value, uint64_t size);
aclScalar *aclCreateScalar(void *value, aclDataType dataType, aicore::sdk::Caller at = {});
aclScalarList *aclCreateScalarList(const aclScalar *const *value, uint64_t size);
aclIntArray *aclCreateIntArray(const int64_t *value, uint64_t size);
aclFloatArray *aclCreateFloatArray(const float *value, uint64_t size);
aclBoolArray *aclCreateBoolArray(const bool *value, uint64_t size);
aclnnStatus aclDestroyTensor(const aclTensor *tensor);
/// With its tensors.
aclnnStatus aclDestroyTensorList(const aclTensorList *array);
aclnnStatus aclDestroyScalar(const aclScalar *scalar);
/// With its scalars.
aclnnStatus aclDestroyScalarList(const aclScalarList *array);
aclnnStatus aclDestroyIntArray(const aclIntArray *array);
aclnnStatus aclDestroyFloatArray(const aclFloatArray *array);
aclnnStatus aclDestroyBoolArray(const aclBoolArray *array);
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor *executor);

/// The build defines it, beside the kernel.
extern "C" void aicoreLaunchOperator(const aicore::abi::OpTiling &tiling);

namespace aicore::sdk::op {

/// The type that scalars are given, or else the input whose type that is.
struct ScalarConversion {
  abi::graph::DataType type = abi::graph::DT_UNDEFINED;
  int32_t input = -1;
};

struct CallPort {
  /// One that this version of the call leaves out.
  CallPort() = default;
  CallPort(const aclTensor *tensor);
  CallPort(const aclTensorList *list);
  CallPort(const aclScalar *scalar, ScalarConversion to);
  CallPort(const aclScalarList *list, ScalarConversion to);
  CallPort(const aclIntArray *list);
  CallPort(const aclFloatArray *list);
  CallPort(const aclBoolArray *list);

  std::vector<const aclTensor *> tensors{nullptr};
  /// Values on the host, of which the call makes a tensor. Without them the type is undefined.
  std::vector<abi::Number> numbers{};
  abi::graph::DataType type = abi::graph::DT_UNDEFINED;
  ScalarConversion conversion{};
};

struct CallAttribute {
  CallAttribute(int64_t value);
  CallAttribute(double value);
  CallAttribute(bool value);
  CallAttribute(const char *value);
  CallAttribute(const aclIntArray *list);
  CallAttribute(const aclFloatArray *list);
  CallAttribute(const aclBoolArray *list);
  /// From the text of its default.
  CallAttribute(abi::AttributeKind kind, const char *fallback);

  abi::AttributeKind kind;
  std::vector<abi::Number> numbers{};
  std::string text{};
};

aclnnStatus prepareCall(std::initializer_list<CallPort> inputs, std::initializer_list<CallAttribute> attributes,
                        std::initializer_list<CallPort> outputs, uint64_t *workspaceBytes, aclOpExecutor **executor,
                        const abi::Site *site);
aclnnStatus makeCall(void (*launch)(const abi::OpTiling &), void *workspace, uint64_t workspaceBytes,
                     aclOpExecutor *executor, aclrtStream stream, const abi::Site *site);

} // namespace aicore::sdk::op

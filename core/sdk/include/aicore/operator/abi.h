// The C ABI of an operator's host side. The program declares and computes; the model validates and records.
#pragma once

#include "aicore/tik/abi.h"

// The graph engine's element types and formats, which have the numbers of aclDataType and aclFormat.
// clang-format off
#define AICORE_GRAPH_TYPES(X) \
  X(FLOAT, 0) X(FLOAT16, 1) X(INT8, 2) X(INT32, 3) X(UINT8, 4) X(INT16, 6) X(UINT16, 7) X(UINT32, 8) X(INT64, 9) \
  X(UINT64, 10) X(DOUBLE, 11) X(BOOL, 12) X(STRING, 13) X(COMPLEX64, 16) X(COMPLEX128, 17) X(QINT8, 18) \
  X(QINT16, 19) X(QINT32, 20) X(QUINT8, 21) X(QUINT16, 22) X(RESOURCE, 23) X(BF16, 27) X(UNDEFINED, 28) X(INT4, 29) \
  X(UINT1, 30) X(COMPLEX32, 33) X(HIFLOAT8, 34) X(FLOAT8_E5M2, 35) X(FLOAT8_E4M3FN, 36) X(FLOAT8_E8M0, 37) \
  X(FLOAT4_E2M1, 40) X(FLOAT4_E1M2, 41) X(DUAL_SUB_INT8, 14) X(DUAL_SUB_UINT8, 15) X(STRING_REF, 24) X(DUAL, 25) \
  X(VARIANT, 26)
#define AICORE_GRAPH_FORMATS(X) \
  X(NCHW, 0) X(NHWC, 1) X(ND, 2) X(NC1HWC0, 3) X(FRACTAL_Z, 4) X(NC1HWC0_C04, 12) X(HWCN, 16) X(NDHWC, 27) \
  X(FRACTAL_NZ, 29) X(NCDHW, 30) X(DHWCN, 31) X(NDC1HWC0, 32) X(FRACTAL_Z_3D, 33) X(NC, 35) X(RESERVED, 40) X(NCL, 47)
// Each group of types: its name in REG_OP, its name in an operator's JSON, and its members.
#define AICORE_REAL_TYPES \
  DT_FLOAT16, DT_FLOAT, DT_DOUBLE, DT_BF16, DT_INT8, DT_INT16, DT_INT32, DT_INT64, DT_UINT8, DT_UINT16, DT_UINT32, \
  DT_UINT64
#define AICORE_QUANTIZED_TYPES DT_QINT8, DT_QINT16, DT_QINT32, DT_QUINT8, DT_QUINT16
#define AICORE_TYPE_GROUPS(X) \
  X(RealNumberType, realnumbertype, AICORE_REAL_TYPES) \
  X(NumberType, numbertype, AICORE_REAL_TYPES, DT_COMPLEX64, DT_COMPLEX128, DT_QINT8, DT_QINT32, DT_QUINT8) \
  X(BasicType, basictype, AICORE_REAL_TYPES, DT_COMPLEX64, DT_COMPLEX128, AICORE_QUANTIZED_TYPES) \
  X(QuantifiedType, quantizedtype, AICORE_QUANTIZED_TYPES) \
  X(IndexNumberType, indexnumbertype, DT_INT32, DT_INT64) \
  X(IntegerDataType, integerdatatype, DT_INT8, DT_INT16, DT_INT32, DT_INT64, DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64) \
  X(FloatingDataType, floatingdatatype, DT_FLOAT16, DT_FLOAT, DT_DOUBLE) \
  X(ALL, all, AICORE_REAL_TYPES, DT_BOOL, DT_COMPLEX64, DT_COMPLEX128, AICORE_QUANTIZED_TYPES, DT_STRING, DT_RESOURCE)
// clang-format on

namespace aicore::abi {

namespace graph {
#define AICORE_ENUMERATOR(name, number) DT_##name = number,
enum DataType : int32_t { AICORE_GRAPH_TYPES(AICORE_ENUMERATOR) };
#undef AICORE_ENUMERATOR
#define AICORE_ENUMERATOR(name, number) FORMAT_##name = number,
enum Format : int32_t { AICORE_GRAPH_FORMATS(AICORE_ENUMERATOR) };
#undef AICORE_ENUMERATOR
} // namespace graph

enum class Presence : uint8_t { Required, Optional, Dynamic };
enum class AttributeKind : uint8_t { Int, Float, Bool, String, ListInt, ListFloat, ListBool, ListListInt };

/// What an aclnn call takes for an input.
enum class Passing : uint8_t { Tensor, Scalar, ScalarList, Values };

/// An input or an output of a prototype.
struct OpPort {
  const char *name;
  bool isOutput;
  Presence presence;
  const graph::DataType *types;
  const graph::Format *formats;
  uint32_t typeCount, formatCount;
  /// A set combines with anything. Otherwise position i across all the ports is one combination.
  bool typesAreSet, formatsAreSet;
  /// Names of inputs, or empty.
  const char *typeFrom, *formatFrom, *shapeFrom;
  bool shapeIsComputed;
  /// What an output starts as: nothing, one value, or one for each of its types.
  const double *initialValues;
  uint32_t initialCount;
  Passing passing;
  /// Scalars are converted to this type, or to that of the input with this name.
  graph::DataType convertedTo;
  const char *convertedAs;
  /// The first version of the aclnn call that has it.
  uint32_t version;
  /// Null, or for each of its types and formats the one whose kernel serves it.
  const graph::DataType *builtTypes;
  const graph::Format *builtFormats;
};

/// A key holds the position of a `Listed` value, and any other value itself.
enum class KeyPartKind : uint8_t { Listed, Plain, NativeType, CoreKind, Struct, Determinism };
inline constexpr uint64_t kKeyOfInput = 100000, kKeyOfOutput = 200000;

/// A template parameter of a kernel, or the values that one selection allows it.
struct OpKeyPart {
  /// Selection 0 is the declaration.
  uint32_t selection;
  const char *name;
  KeyPartKind kind;
  uint32_t bits;
  /// With ranges written out.
  const uint64_t *values;
  uint32_t count;
};

/// The values are those of template_argument.h.
constexpr KernelType kernelTypeOfKey(uint64_t value) { return static_cast<KernelType>(value % 4); }

struct OpShape {
  static constexpr uint32_t kMostAxes = 25;
  uint32_t axes = 0;
  int64_t extents[kMostAxes]{};
};

struct OpTensor {
  bool isPresent = false, hasShape = false, isUntouched = false;
  /// Among the inputs, or the outputs. A dynamic port has several tensors.
  uint32_t port = 0;
  graph::DataType type = graph::DT_UNDEFINED;
  /// An output's by the prototype, before it is inferred.
  graph::DataType listedType = graph::DT_UNDEFINED;
  graph::Format format = graph::FORMAT_ND, originFormat = graph::FORMAT_ND;
  OpShape origin{}, storage{};
};

/// The numbers of a list of lists follow one another, and `rows` has the lists' lengths.
struct OpAttribute {
  const char *name;
  AttributeKind kind;
  const char *text;
  const Number *numbers;
  const uint32_t *rows;
  uint32_t numberCount, rowCount;
};

/// Counts tensors, and not ports.
struct OpSignature {
  uint32_t inputs, outputs, attributes;
};

struct OpTiling {
  void *data;
  uint64_t bytes, key, workspaceBytes;
  int64_t blocks, dynamicUbBytes;
  Stream stream;
};

/// A tensor that a program gives to an aclnn call.
struct OpArgument {
  OpTensor tensor;
  bool isOutput;
  void *data;
};

struct Platform {
  /// As in __NPU_ARCH__.
  uint32_t architecture;
  SocVersion socVersion;
  uint32_t cubeCores, vectorCores, spareVectorCores;
  bool hasSeparateCores, hasVectorRegisters;
  uint32_t systemWorkspaceBytes;
  /// In the order of CoreMemType.
  uint64_t memoryBytes[9], bytesPerCycle[9];
};

extern "C" {

/// Describes the chip named `soc`, and says whether there is one. If not, it describes the chip of the run.
bool AICORE_ABI(aicore_platform)(Platform *platform, const char *soc = "");

const char *AICORE_ABI(aicore_op_type)();
/// A survey offers each of the `count` operators that are registered. Returns whether to declare this one.
bool AICORE_ABI(aicore_op_offer)(const Site *site, const char *type, uint32_t count);
void AICORE_ABI(aicore_op_declare_port)(const Site *site, const OpPort *port);
/// `fallback` is the default as text, or null.
void AICORE_ABI(aicore_op_declare_attribute)(const Site *site, const char *name, AttributeKind kind, bool isRequired,
                                             const char *fallback, uint32_t version);
/// Returns whether this configuration is, so far, the one to use. The kernel's file and function may be empty.
bool AICORE_ABI(aicore_op_declare_chip)(const Site *site, const char *name, const char *file, const char *function);
void AICORE_ABI(aicore_op_declare_struct)(const char *name);
/// Of the last struct. `structType` is null for a number, and `count` is 0 unless it is an array.
void AICORE_ABI(aicore_op_declare_field)(const char *name, const char *structType, Type type, uint32_t count);
/// `owner` is the operator's type, perhaps with an underscore and a tiling key.
void AICORE_ABI(aicore_op_declare_tiling)(const char *owner, const char *structName);

void AICORE_ABI(aicore_op_declare_keys)(const char *type, const OpKeyPart *parts, uint32_t partCount);
uint64_t AICORE_ABI(aicore_op_template_key)(const Site *site, const OpKeyPart *parts, uint32_t partCount,
                                            const uint64_t *values, uint32_t count);

/// The host's code asks for an axis of a tensor, or with -1 for how many it has. `site` may be null.
void AICORE_ABI(aicore_op_read_shape)(const Site *site, uint32_t tensor, int64_t axis);
void AICORE_ABI(aicore_op_read_attribute)(uint32_t index);
/// It is given null for a tensor that is left out, and then it uses a null.
void AICORE_ABI(aicore_op_give_null)(const char *name);
void AICORE_ABI(aicore_op_use_null)(const Site *site);

/// Holds a call's tensors to the prototype, and to the types that the kernel was compiled with.
void AICORE_ABI(aicore_op_check_call)(const Site *site, const OpArgument *arguments, uint32_t count);
/// The next launch takes these in place of the manifest's.
void AICORE_ABI(aicore_op_begin_call)(const OpArgument *arguments, uint32_t count, const OpTiling *tiling,
                                      void *workspace);

/// Names a field of any of the kernel's tiling structs.
void AICORE_ABI(aicore_op_list_field)(const char *name);
void AICORE_ABI(aicore_op_fields_listed)(bool testsKey);
/// Holds the manifest's arguments to what was declared.
void AICORE_ABI(aicore_op_validate)(OpSignature *signature);
/// Returns the port's name.
const char *AICORE_ABI(aicore_op_tensor)(bool isOutput, uint32_t index, OpTensor *tensor);
const void *AICORE_ABI(aicore_op_input_data)(uint32_t index);
/// `text` is null for an attribute that has no value.
void AICORE_ABI(aicore_op_attribute)(uint32_t index, OpAttribute *attribute);
/// Ends the run, because the function that was registered at `site` did `what`.
void AICORE_ABI(aicore_op_fail)(const Site *site, const char *what);
/// A survey says nothing, because the run meets the same fault.
void AICORE_ABI(aicore_op_warn)(const Site *site, const char *what);
/// One for each output. The sites are where the functions were registered.
void AICORE_ABI(aicore_op_inferred)(const Site *shapeSite, const Site *typeSite, const OpTensor *outputs);
/// What the tiling data starts as.
uint8_t AICORE_ABI(aicore_op_tiling_filler)();
/// Records the tiling, and puts the user's overrides in it.
void AICORE_ABI(aicore_op_tiled)(const Site *site, OpTiling *tiling);
void AICORE_ABI(aicore_op_tiling_field)(const char *name, Type type, void *elements, uint32_t count);
/// Gives the addresses for a kernel that has `count` parameters.
void AICORE_ABI(aicore_op_bind)(const Site *site, void **addresses, uint32_t count);
void AICORE_ABI(aicore_op_launched)(const Site *site);
/// The kernel is about to read `bytes` of the tiling data.
void AICORE_ABI(aicore_op_check_tiling)(const Site *site, uint64_t bytes);
uint8_t *AICORE_ABI(aicore_op_workspace)(const Site *site, bool isSystem);

/// Readies the next kernel that the Python script launches, if there is one.
bool AICORE_ABI(aicore_script_next)(Site *site, uint32_t *kernel, TikLaunch *launch);
/// What Python must be asked before the run can go on, or null.
const char *AICORE_ABI(aicore_script_request)();
}

} // namespace aicore::abi

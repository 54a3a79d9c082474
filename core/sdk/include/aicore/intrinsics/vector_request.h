// Vector operations on pointers: the request, and the argument lists that the intrinsics and the C API share.
#pragma once

#include "aicore/intrinsics/pointer.h"
#include "aicore/vector_abi.h"

namespace aicore::pointers {

/// A pointer, a scalar, or nothing.
struct VectorArgument {
  const Pointer *pointer = nullptr;
  const Scalar *scalar = nullptr;
  int64_t blockStride = 1, repeatStride = 8;
};

/// All but the first are the C API's.
enum class VectorForm : uint8_t { Intrinsic, Strided, Counted };

/// Lives for one full expression. Each method runs it on one of the units.
class VectorRequest {
public:
  /// `amount` is a count of elements, or else of repeats under the mask register.
  VectorRequest(Site site, VectorForm form, int64_t amount, const VectorArgument &dst, const VectorArgument &src0,
                const VectorArgument &src1 = {});
  VectorRequest(const VectorRequest &) = delete;
  VectorRequest &operator=(const VectorRequest &) = delete;

  /// For a function whose page lists fewer types than its twin's. They are the destination's, with a bit for each.
  VectorRequest &into(uint32_t types);
  /// For a function whose name the 950 has only with other arguments.
  VectorRequest &onlyOlder();

  void elementwise(const char *operation);
  void subtractScalar();
  void shift(bool toLeft, bool rounds);
  void compound(abi::Compound operation);
  void copy();
  void cast(abi::Type to, abi::Type from, abi::RoundMode mode);
  void dequantise(bool perLane, bool toHighHalf);
  void compare(abi::CMPMODE mode);
  void select();
  VectorRequest &reduce(abi::ReduceGroup group, abi::ReduceType type, abi::ReduceOrder order = {});
  /// Follows a reduction whose page asks more of the destination than its twin's does.
  void wantAlignment(int64_t forHalf, int64_t forFloat) const;
  void broadcastBlocks();
  void gather(bool ofBlocks);
  void gatherByMask(int64_t pattern);
  void squeeze();
  void transpose();
  void sort();

private:
  Site site_;
  bool isCounted_;
  abi::Tensor tensors_[3];
  abi::Elementwise request_;
  abi::VectorMask mask_{};

  void checkMask() const;
  void leaveMask(bool counts, uint64_t high, uint64_t low) const;
  void requireOneType(int first, int last) const;
  void requireShortRepeatStrides() const;
};

void moveComparison(Site site, Pointer pointer, bool loads);

} // namespace aicore::pointers

#define AICORE_AT aicore::sdk::Caller at = {}
#define AICORE_POINTER aicore::pointers::Pointer
#define AICORE_SCALAR aicore::pointers::Scalar

// The intrinsics are in the precompiled header, so they are inline. The C API defines these three anew.
#define AICORE_LINKAGE inline
#define AICORE_BODY(...) {__VA_ARGS__}
#define AICORE_FORM aicore::pointers::VectorForm::Intrinsic

// Each form takes a name, and the method of VectorRequest that carries it out.
#define AICORE_STRIDED(name, ...) aicore::pointers::VectorRequest(at(#name), AICORE_FORM, repeat, __VA_ARGS__)

#define AICORE_STRIDED_UNARY(name, method)                                                                             \
  AICORE_LINKAGE void name(AICORE_POINTER dst, AICORE_POINTER src, int64_t repeat, int64_t dstBlock, int64_t srcBlock, \
                           int64_t dstRepeat, int64_t srcRepeat, AICORE_AT)                                            \
      AICORE_BODY(AICORE_STRIDED(name, {&dst, {}, dstBlock, dstRepeat}, {&src, {}, srcBlock, srcRepeat}).method;)

#define AICORE_BINARY_STRIDES                                                                                          \
  int64_t repeat, int64_t dstBlock, int64_t src0Block, int64_t src1Block, int64_t dstRepeat, int64_t src0Repeat,       \
      int64_t src1Repeat

#define AICORE_STRIDED_BINARY(name, method)                                                                            \
  AICORE_LINKAGE void name(AICORE_POINTER dst, AICORE_POINTER src0, AICORE_POINTER src1, AICORE_BINARY_STRIDES,        \
                           AICORE_AT)                                                                                  \
      AICORE_BODY(AICORE_STRIDED(name, {&dst, {}, dstBlock, dstRepeat}, {&src0, {}, src0Block, src0Repeat},            \
                                 {&src1, {}, src1Block, src1Repeat})                                                   \
                      .method;)

#define AICORE_STRIDED_SCALAR(name, method)                                                                            \
  AICORE_LINKAGE void name(AICORE_POINTER dst, AICORE_POINTER src, AICORE_SCALAR value, int64_t repeat,                \
                           int64_t dstBlock, int64_t srcBlock, int64_t dstRepeat, int64_t srcRepeat, AICORE_AT)        \
      AICORE_BODY(AICORE_STRIDED(name, {&dst, {}, dstBlock, dstRepeat}, {&src, {}, srcBlock, srcRepeat}, {{}, &value}) \
                      .method;)

#define AICORE_STRIDED_REDUCE(name, method)                                                                            \
  AICORE_LINKAGE void name(AICORE_POINTER dst, AICORE_POINTER src, int64_t repeat, int64_t dstRepeat,                  \
                           int64_t srcBlock, int64_t srcRepeat, AICORE_AT)                                             \
      AICORE_BODY(AICORE_STRIDED(name, {&dst, {}, 1, dstRepeat}, {&src, {}, srcBlock, srcRepeat}).method;)

#define AICORE_STRIDED_BROADCAST(name, method)                                                                         \
  inline void name(AICORE_POINTER dst, AICORE_POINTER src, int64_t dstBlock, int64_t dstRepeat, int64_t repeat,        \
                   AICORE_AT) {                                                                                        \
    AICORE_STRIDED(name, {&dst, {}, dstBlock, dstRepeat}, {&src}).method;                                              \
  }

// The methods that take enumerations.
#define AICORE_CAST(to, from, mode)                                                                                    \
  cast(aicore::abi::Type::to, aicore::abi::Type::from, aicore::abi::RoundMode::CAST_##mode)
#define AICORE_FUSE(operation) compound(aicore::abi::Compound::operation)
#define AICORE_RELATE(mode) compare(aicore::abi::CMPMODE::mode)
#define AICORE_FOLD(group, type, ...)                                                                                  \
  reduce(aicore::abi::ReduceGroup::group, aicore::abi::ReduceType::type __VA_OPT__(, ) __VA_ARGS__)

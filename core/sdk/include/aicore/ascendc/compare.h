// Comparison and selection.
#pragma once

#include "aicore/ascendc/elementwise.h"

namespace AscendC {

using SELMODE = abi::SelectMode;

} // namespace AscendC

namespace aicore::sdk {

inline void warnOfReservedMask(const abi::Site *site) {
  abi::failWith(site, abi::Fault::ParameterRange, "isSetMask of {} is reserved, and must stay true", {site->api}, "",
                abi::Outcome::Warning);
}

/// Only a call that states its config takes one of two tensors for a scalar.
template <typename Stated, AscendC::BinaryConfig config, typename T, typename First, typename Second>
VectorCall selectCall(const AscendC::LocalTensor<T> &dst, const First &src0, const Second &src1, abi::SelectMode mode,
                      Caller at) {
  static_assert(OfOneType<T, First, Second>, "the operands of Select must have one type");
  if constexpr (config.scalarTensorIndex != kUnstatedConfig.scalarTensorIndex) {
    if (mode == abi::SelectMode::VSEL_TENSOR_SCALAR_MODE)
      return flexibleCall<Stated, config>("Select", at, dst, src0, src1);
  }
  checked<Stated, config>(at);
  return {dst.view, operand<T>(src0), operand<T>(src1), true};
}

} // namespace aicore::sdk

namespace AscendC {

template <typename T, typename U>
void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE cmpMode,
             int64_t count, sdk::Caller at = {}) {
  abi::aicore_compare(at("Compare"), sdk::binaryCall(dst, src0, src1).over(count), cmpMode);
}

template <typename T, typename U, bool isSetMask = true>
void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE cmpMode,
             sdk::Mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams, sdk::Caller at = {}) {
  // It can do no harm on a chip that ignores the mask.
  if (!isSetMask && abi::aicore_chip_has(abi::Feature::MaskedCompare)) sdk::warnOfReservedMask(at("Compare"));
  abi::aicore_compare(at("Compare"), sdk::binaryCall(dst, src0, src1, isSetMask).over(mask, repeatTime, repeatParams),
                      cmpMode);
}

template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE cmpMode, sdk::Mask mask,
             const BinaryRepeatParams &repeatParams, sdk::Caller at = {}) {
  abi::aicore_compare(at("Compare"),
                      sdk::VectorCall(sdk::operand(src0), sdk::operand(src1), isSetMask).over(mask, 1, repeatParams),
                      cmpMode);
}

#define AICORE_COMPARES(Name, forms)                                                                                   \
  template <typename Stated = void, typename = BinaryDefaultType, bool isSetMask = true,                               \
            BinaryConfig config = sdk::kUnstatedConfig, typename Dst, typename First, typename Second>                 \
    requires sdk::kIsTensor<Dst> && (sdk::kIsTensor<First> || sdk::kIsTensor<Second>)                                  \
  void Name(const Dst &dst, First src0, Second src1, CMPMODE cmpMode, int64_t count, sdk::Caller at = {}) {            \
    sdk::checkScalar<Stated, First, Second, sdk::ScalarForms::forms>(#Name, at);                                       \
    abi::aicore_compare(at(#Name), sdk::flexibleCall<Stated, config>(#Name, at, dst, src0, src1).over(count),          \
                        cmpMode);                                                                                      \
  }                                                                                                                    \
  template <typename Stated = void, typename = BinaryDefaultType, bool isSetMask = true,                               \
            BinaryConfig config = sdk::kUnstatedConfig, typename Dst, typename First, typename Second>                 \
    requires sdk::kIsTensor<Dst> && (sdk::kIsTensor<First> || sdk::kIsTensor<Second>)                                  \
  void Name(const Dst &dst, First src0, Second src1, CMPMODE cmpMode, sdk::Mask mask, int64_t repeatTime,              \
            const UnaryRepeatParams &repeatParams, sdk::Caller at = {}) {                                              \
    sdk::checkScalar<Stated, First, Second, sdk::ScalarForms::forms>(#Name, at);                                       \
    abi::aicore_compare(                                                                                               \
        at(#Name),                                                                                                     \
        sdk::flexibleCall<Stated, config>(#Name, at, dst, src0, src1, isSetMask).over(mask, repeatTime, repeatParams), \
        cmpMode);                                                                                                      \
  }
AICORE_COMPARES(Compares, Strict)
AICORE_COMPARES(CompareScalar, Flexible) // The older name, for which no page asks for one type.
#undef AICORE_COMPARES

template <typename T> void GetCmpMask(const LocalTensor<T> &dst, sdk::Caller at = {}) {
  abi::aicore_compare_register(at("GetCmpMask"), &dst.view, false);
}
template <typename T> void SetCmpMask(const LocalTensor<T> &src, sdk::Caller at = {}) {
  abi::aicore_compare_register(at("SetCmpMask"), &src.view, true);
}

template <typename Stated = void, typename U = BinaryDefaultType, BinaryConfig config = sdk::kUnstatedConfig,
          typename Dst, typename First, typename Second>
  requires sdk::kIsTensor<Dst>
void Select(const Dst &dst, const LocalTensor<U> &selMask, First src0, Second src1, SELMODE selMode, int64_t count,
            sdk::Caller at = {}) {
  sdk::checkScalar<Stated, First, Second>("Select", at);
  abi::aicore_select(at("Select"), sdk::selectCall<Stated, config>(dst, src0, src1, selMode, at).over(count),
                     &selMask.view, selMode);
}

template <typename Stated = void, typename U = BinaryDefaultType, bool isSetMask = true,
          BinaryConfig config = sdk::kUnstatedConfig, typename Dst, typename First, typename Second>
  requires sdk::kIsTensor<Dst>
void Select(const Dst &dst, const LocalTensor<U> &selMask, First src0, Second src1, SELMODE selMode, sdk::Mask mask,
            int64_t repeatTime, const BinaryRepeatParams &repeatParams, sdk::Caller at = {}) {
  sdk::checkScalar<Stated, First, Second>("Select", at);
  if constexpr (!isSetMask) sdk::warnOfReservedMask(at("Select"));
  abi::aicore_select(at("Select"),
                     sdk::selectCall<Stated, config>(dst, src0, src1, selMode, at).over(mask, repeatTime, repeatParams),
                     &selMask.view, selMode);
}

/// The scalar comes from SetCmpMask.
template <typename T, typename U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, int64_t repeatTime,
            const BinaryRepeatParams &repeatParams, sdk::Caller at = {}) {
  abi::aicore_select(at("Select"), sdk::unaryCall(dst, src0, false).over(0, repeatTime, repeatParams), &selMask.view,
                     SELMODE::VSEL_TENSOR_SCALAR_MODE);
}

/// The bits, or in mode 2 their address, come from SetCmpMask or Compare.
template <typename T, SELMODE selMode>
void Select(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t repeatTime,
            const BinaryRepeatParams &repeatParams, sdk::Caller at = {}) {
  abi::aicore_select(at("Select"), sdk::binaryCall(dst, src0, src1, false).over(0, repeatTime, repeatParams), nullptr,
                     selMode);
}

} // namespace AscendC

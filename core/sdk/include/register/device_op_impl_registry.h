// A tiling function that the chip would run on its AI CPU. Here it runs on the host, as any other.
#pragma once

#include "register/op_impl_registry.h"

namespace optiling {

using SinkTilingFunc = std::function<ge::graphStatus(gert::TilingContext *context)>;

class DeviceOpImplRegister {
public:
  DeviceOpImplRegister(const char *opType) : implementation_(aicore::sdk::op::Implementation::of(opType)) {}

  /// One that the host registers is preferred.
  DeviceOpImplRegister &Tiling(SinkTilingFunc func, aicore::sdk::Caller at = {}) {
    if (!implementation_.tiling.function) implementation_.tiling = {std::move(func), at};
    return *this;
  }
  /// A lambda that captures nothing is kept as a pointer, which is what OpTilingRegistry gives out.
  template <std::convertible_to<gert::OpImplRegisterV2::TilingKernelFunc> Function>
  DeviceOpImplRegister &Tiling(Function func, aicore::sdk::Caller at = {}) {
    return Tiling(SinkTilingFunc(gert::OpImplRegisterV2::TilingKernelFunc{func}), at);
  }

private:
  aicore::sdk::op::Implementation &implementation_;
};

} // namespace optiling

#define DEVICE_IMPL_OP_OPTILING(type)                                                                                  \
  [[maybe_unused]] static const ::optiling::DeviceOpImplRegister aicoreOnDevice##type =                                \
      ::optiling::DeviceOpImplRegister(#type)

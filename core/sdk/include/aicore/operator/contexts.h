// Fills what an operator's functions are given, from a manifest or from a program's call.
#pragma once

#include "register/op_impl_registry.h"

namespace aicore::sdk::op {

/// In the order of the prototype.
gert::Tensor &addTensor(gert::ExtendedKernelContext &context, const abi::OpTensor &given, bool isOutput);
/// What it points to must outlive the context.
void addAttribute(gert::ExtendedKernelContext &context, const abi::OpAttribute &given);

/// Holds the inputs to the function of SetOpSelectFormat, and gives each output's type, undefined if there is none.
std::vector<ge::DataType> selectTypes(const Implementation &implementation, gert::ExtendedKernelContext &context);
void checkSupport(const Implementation &implementation, gert::ExtendedKernelContext &context);

/// Runs the tiling function. The result points into the context.
abi::OpTiling tileWith(gert::TilingContext *context);

} // namespace aicore::sdk::op

#include "frontend/ir/utility_calls.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text/words.h"

namespace aicore::ir {
namespace {

/// The manual's name for a symbol that the pages of some chips leave out, or nothing.
std::string_view utilityNameOf(std::string_view symbol) {
  if (symbol == "clock") return symbol;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 20> kPrefixes{{
      {"_ZN7AscendC3Std3maxI", "Std::max"},
      {"_ZN7AscendC3Std3minI", "Std::min"},
      {"_ZN7AscendC3Std10make_tupleI", "Std::tuple"},
      {"_ZNSt3__25tupleI", "Std::tuple"},
      {"_ZNSt3__23get", "Std::tuple"},
      {"_ZNKSt3__217integral_constantI", "Std::integral_constant"},
      {"_ZN7AscendC18GetSysWorkSpacePtrE", "GetSysWorkSpacePtr()"},
      {"_ZN7AscendC23OperatorSystemWorkspaceE", "GetSysWorkSpacePtr()"},
      {"_ZN7AscendC15SetSysWorkspaceE", "SetSysWorkspace()"},
      {"_ZN7AscendC10TensorDescI", "TensorDesc"},
      {"_ZNK7AscendC10TensorDescI", "TensorDesc"},
      {"_ZN7AscendC9MakeShapeI", "MakeShape"},
      {"_ZN7AscendC10MakeStrideI", "MakeStride"},
      {"_ZN7AscendC9MakeCoordI", "Layout"},
      {"_ZN7AscendC10MakeLayoutI", "MakeLayout"},
      {"_ZN6aicore3sdk7layouts6LayoutI", "Layout"},
      {"_ZNK6aicore3sdk7layouts6LayoutI", "Layout"},
      {"_ZN7AscendC15MakeTensorTraitI", "TensorTrait"},
      {"_ZN7AscendC11TensorTraitI", "TensorTrait"},
      {"_ZNK7AscendC11TensorTraitI", "TensorTrait"},
  }};
  for (const auto &[prefix, name] : kPrefixes) {
    if (symbol.starts_with(prefix) && (name != "Std::tuple" || contains(symbol, "tuple"))) return name;
  }
  return {};
}

/// Whether the module has a call that more chips have, and that needs the utility: InitBuffer with addresses, Alloc of
/// a TensorTrait, REGIST_MATMUL_OBJ, or one that takes a layout.
bool isNeededByListedCall(const Module &module, std::string_view name) {
  const auto has = [&](std::string_view prefix, std::string_view part) {
    return std::ranges::any_of(module.functions, [&](const Function &each) {
      return each.symbol.starts_with(prefix) && contains(each.symbol, part);
    });
  };
  if (name.ends_with("()")) return has("_ZN6aicore3sdk6matmul4Link", "");
  if (name == "Std::tuple" && has("_ZN7AscendC5TPipe10InitBufferI", "5tupleI")) return true;
  if (name.starts_with("Make")) {
    return has("", "11TensorTraitI") || has("_ZN7AscendC2Te", "") || has("_ZN7AscendC7Crd2IdxI", "") ||
           has("_ZN7AscendC9TransDataI", "");
  }
  return isListed(" Std::tuple Std::integral_constant Layout TensorTrait ", name) &&
         has("_ZN7AscendC17LocalMemAllocatorI", "11TensorTraitI");
}

/// The name of an API function that is given a tensor of a TensorTrait, but is not among those that take one.
std::string_view refuserOfTraitIn(std::string_view symbol) {
  constexpr std::string_view kTakers =
      " LocalTensor GlobalTensor LocalMemAllocator TBuf TQueBind Abs AbsSub Add AddDeqRelu AddRelu AddReluCast Adds "
      "And BilinearInterpolation BlockReduceMax BlockReduceMin BlockReduceSum Brcb BroadCastVecToMM Cast CastDeq "
      "CastDequant Compare Copy DataCopy DeInterleave Div Duplicate Exp ExpSub Fill Fixpipe FusedMulAdd "
      "FusedMulAddRelu Gather GatherMask Gatherb Gemm GetCmpMask InitConstValue Interleave LeakyRelu Ln LoadData "
      "LoadDataUnzip LoadDataWithSparse LoadDataWithStride LoadDataWithTranspose LoadImageToLocal LoadUnzipIndex "
      "Max Maxs Min Mins Mmad MmadWithSparse MrgSort4 Mul MulAddDst MulAddRelu MulCast Mull Muls Or PairReduceSum "
      "Prelu ProposalConcat ProposalExtract Reciprocal ReduceDataBlock ReduceMax ReduceMin ReducePairElem "
      "ReduceRepeat ReduceSum Relu RepeatReduceSum RpSort16 Rsqrt Scatter Select SetAippFunctions SetCmpMask "
      "ShiftLeft ShiftRight Sort32 Sqrt Sub SubRelu SubReluCast TransDataTo5HD Transpose Truncate VectorPadding "
      "WholeReduceMax WholeReduceMin WholeReduceSum ";
  const std::string_view name = nameInSymbol(symbol);
  const bool isGivenOne = symbol.starts_with(fmt::format("_ZN7AscendC{}{}I", name.size(), name)) &&
                          contains(symbol, "11TensorTraitI") &&
                          (contains(symbol, "11LocalTensorI") || contains(symbol, "12GlobalTensorI"));
  return isGivenOne && name != "Async" && !isListed(kTakers, name) ? name : "";
}

/// The place of the format among the operands of a call that prints. An assertion's line and text come before it.
std::optional<size_t> formatPlaceOf(std::string_view symbol) {
  // A value of an empty class, such as Std::Int, is not among a call's operands.
  if (contains(symbol, "integral_constant") || contains(symbol, "RunningCoreType")) return std::nullopt;
  if (symbol.starts_with("_ZN6aicore3sdk13failAssertionI")) return 2;
  const bool prints =
      symbol == "printf" || symbol.starts_with("_Z6printfI") || symbol.starts_with("_ZN7AscendC6PRINTFI");
  return prints ? std::optional<size_t>(0) : std::nullopt;
}

/// `arguments` are the call's operands after the format.
Text faultOfFormat(std::string_view format, std::span<const std::string_view> arguments) {
  if (std::ranges::any_of(format, [](char each) { return each >= '\a' && each <= '\r' && each != '\n'; }))
    return "the device's printf takes no escape character but the newline";
  size_t used = 0;
  for (size_t at = 0; (at = format.find('%', at)) != kNone; ++at) {
    at = format.find_first_not_of("-+ #.0123456789hlzjtL", at + 1);
    if (at == kNone) break;
    const char conversion = format[at];
    if (conversion == '%') continue;
    if (!contains("diuxspfF", format.substr(at, 1)))
      return say("the device's printf has no conversion %{}", format.substr(at, 1));
    if (used++ >= arguments.size()) continue;
    // A class is passed as an integer of 8 or 16 bits, or by its address, so those may be anything.
    const std::string_view argument = arguments[used - 1], type = argument.substr(0, argument.find(' '));
    const bool isReal = type == "float" || type == "half" || type == "double",
               isInteger = type == "i32" || type == "i64";
    if (conversion == 'f' || conversion == 'F' ? isInteger : isReal || (conversion == 's' && isInteger))
      return say("value {} of printf does not have a type that %{} prints", used, format.substr(at, 1));
  }
  if (used == arguments.size()) return {};
  return say("the format of printf has {} conversions, but its values number {}", used, arguments.size());
}

void checkFormat(const Module &module, std::string_view line, size_t place, Findings &findings) {
  const std::vector<std::string_view> arguments = argumentsOf(line);
  if (arguments.size() <= place || !valueOf(arguments[place]).starts_with("@.str")) return;
  Text fault =
      faultOfFormat(module.stringAt(valueOf(arguments[place]).substr(1)), std::span(arguments).subspan(place + 1));
  if (!fault.empty())
    findings.push_back({{Code::DeviceLanguage, Severity::Warning, std::move(fault), "", {module.placeOf(line)}}});
}

} // namespace

void checkUtilityCall(const Module &module, std::string_view line, Findings &findings) {
  const std::string_view symbol = calleeOf(line), name = utilityNameOf(symbol);
  if (const std::optional<size_t> place = formatPlaceOf(symbol)) return checkFormat(module, line, *place, findings);
  if (const std::string_view api = refuserOfTraitIn(symbol); !api.empty()) {
    findings.push_back({{Code::WrongType,
                         Severity::Warning,
                         say("the manual does not list {} among the calls that take a TensorTrait", api),
                         "Use a tensor of the plain element type.",
                         {module.placeOf(line)}}});
  }
  if (name.empty() || isNeededByListedCall(module, name)) return;
  findings.push_back({{Code::WrongChip,
                       Severity::Warning,
                       say("the manual does not list {} for this chip", name),
                       "Working kernels use it there, so the run goes on.",
                       {module.placeOf(line)}},
                      ProgramInfo::Finding::Needs::OmitsName});
}

} // namespace aicore::ir

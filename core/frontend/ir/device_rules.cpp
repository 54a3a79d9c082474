#include "frontend/ir/device_rules.h"

#include <set>

#include <fmt/format.h>

#include "base/text/path.h"
#include "frontend/ir/kernel_instances.h"
#include "frontend/ir/library_calls.h"
#include "frontend/ir/utility_calls.h"

namespace aicore::ir {
namespace {

using Needs = ProgramInfo::Finding::Needs;

/// Thread is an `__aicore__` function or a kernel that each thread runs. Any runs at every level of the device, Shared
/// on the host too, and Constant is a host's `constexpr` function.
enum class Level : uint8_t { Host, Constant, Shared, Any, Scalar, Thread, SimtEntry, Simt, SimdEntry, Simd };

/// Nothing for a lambda, a member that the compiler wrote, and a library's function.
std::optional<Level> levelOf(const Function &function) {
  constexpr std::array<std::string_view, 10> kWords{"host",   "constant",   "shared", "any",        "scalar",
                                                    "thread", "simt-entry", "simt",   "simd-entry", "simd"};
  const auto word = std::ranges::find(kWords, function.marked("level").value_or(""));
  return word != kWords.end() ? std::optional(static_cast<Level>(word - kWords.begin())) : std::nullopt;
}

std::string_view qualifierOf(Level level) {
  constexpr std::array kQualifiers{"",
                                   "",
                                   "",
                                   "__callee__",
                                   "__aicore__",
                                   "__aicore__",
                                   "__simt_vf__",
                                   "__simt_callee__",
                                   "__simd_vf__",
                                   "__simd_callee__"};
  return kQualifiers.at(static_cast<size_t>(level));
}

bool isSimt(Level level) { return level == Level::SimtEntry || level == Level::Simt; }
bool isSimd(Level level) { return level == Level::SimdEntry || level == Level::Simd; }

void add(Findings &findings, std::vector<Location> places, Text message, Text help, Needs needs = Needs::Nothing) {
  findings.push_back(
      {{Code::DeviceLanguage, Severity::Error, std::move(message), std::move(help), std::move(places)}, needs});
}

Location labelled(Location place, Text label) {
  place.label = std::move(label);
  return place;
}

/// The cure for a call from one level to another, or nothing if it is allowed.
std::string_view cureForCall(Level caller, Level callee, bool hasVectorScope) {
  if (callee == Level::SimtEntry)
    return "Start it with asc_vf_call and a dim3, from a kernel or an __aicore__ function.";
  if (callee == Level::SimdEntry && caller != Level::Scalar)
    return "Start it with asc_vf_call, from a kernel or an __aicore__ function.";
  if (callee == Level::Scalar || callee == Level::Thread) {
    if (isSimt(caller)) return "Declare it __simt_callee__ or __callee__.";
    if (isSimd(caller)) return "Declare it __simd_callee__ or __callee__.";
  }
  if (callee == Level::Simt && (caller == Level::Scalar || isSimd(caller))) return "Only SIMT threads may call it.";
  if (callee == Level::Simd && caller != Level::Any && caller != Level::Shared && !isSimd(caller) && !hasVectorScope)
    return "Only register functions may call it.";
  return "";
}

Refusal ofHostCall(std::string_view name, Level caller) {
  return {say("device code calls {}, which has no device qualifier and so is a host function", name),
          isSimt(caller)   ? "Declare it __simt_callee__ or __callee__."
          : isSimd(caller) ? "Declare it __simd_callee__ or __callee__."
                           : "Declare it __aicore__."};
}

class Checker {
public:
  Checker(const DeviceCode &code, const Origins &origins, Findings &findings)
      : code_(code), origins_(origins), findings_(findings) {}

  void run() {
    for (const Module *module : code_.modules) {
      for (const Function &function : module->functions) {
        const Level level = levelOf(function).value_or(Level::Host);
        if (function.isDefined() && level > Level::Shared) check({module, &function}, level);
      }
    }
  }

private:
  const DeviceCode &code_;
  const Origins &origins_;
  Findings &findings_;
  std::set<const Function *> checked_, active_;

  void check(Definition caller, Level level) {
    constexpr size_t kDeepest = 500;
    if (active_.size() == kDeepest || !checked_.insert(caller.function).second) return;
    active_.insert(caller.function);
    checkParameters(caller, level);
    const bool hasVectorScope = std::ranges::any_of(
        caller.body(), [](const std::string &line) { return contains(calleeOf(line), "RegisterFunction"); });
    for (const std::string &line : caller.body()) {
      const std::string_view opcode = opcodeOf(line);
      if (opcode == "call") checkCall(caller, level, line, hasVectorScope);
      else if (level == Level::Scalar) checkArithmetic(*caller.module, opcode, line);
      forEachSymbol(line, [&](std::string_view symbol) { checkSymbol(*caller.module, level, symbol, line); });
    }
    active_.erase(caller.function);
  }

  void refuse(const Module &module, std::string_view line, Text message, Text help, Needs needs = Needs::Nothing) {
    add(findings_, {module.placeOf(line)}, std::move(message), std::move(help), needs);
  }

  void checkParameters(Definition each, Level level) {
    const bool isKernel = each.function->marked("kernel").has_value();
    const auto refuse = [&](Text message, Text help) {
      add(findings_, {each.function->place}, std::move(message), std::move(help));
    };
    const std::string &header = each.module->lines[each.function->header];
    const std::string name = plainNameOf(*each.function), signature = signatureOf(*each.module, *each.function);
    if (isKernel && (!contains(header, " void @") || contains(header, " sret(")))
      return refuse(say("the kernel {} returns a value", name), "Make it void, and write the result to GM.");
    const std::vector<std::string_view> parameters = argumentsOf(header),
                                        written =
                                            splitOperands(std::string_view(signature).substr(signature.find('(') + 1));
    uint32_t position = 0;
    for (const std::string_view parameter : parameters) {
      ++position;
      if (!parameter.starts_with("ptr ") || contains(parameter, " byval(")) continue;
      const bool isGm = contains(parameter, "addrspace(101)"), isUb = contains(parameter, "addrspace(102)");
      // An object with a destructor is passed by its address.
      const bool isObject = level == Level::Scalar && !isGm && written.size() == parameters.size() &&
                            !contains(written[position - 1], "*") && !contains(signature, ") [");
      if (isKernel && (isObject || contains(parameter, " dereferenceable(") || contains(parameter, " dead_on_return") ||
                       (!isGm && contains(parameter, "addrspace(")))) {
        refuse(say("parameter {} of the kernel {} is not a basic type, a plain struct or a pointer into GM", position,
                   name),
               "Pass a plain struct by value, and anything else through a __gm__ pointer.");
      } else if (level == Level::SimtEntry && !isGm && !isUb) {
        refuse(say("parameter {} of the __simt_vf__ function {} points into neither GM nor UB", position, name),
               "Declare it __gm__ or __ubuf__. Pass a local variable by value.");
      } else if ((level == Level::SimdEntry && !isUb) || (level == Level::Simd && isGm)) {
        refuse(say("a pointer parameter of the register function {} is not __ubuf__", name),
               "Copy the data to UB first, and pass a __ubuf__ pointer.");
      }
    }
  }

  // The front end has folded constants, so what is left works on variables.
  void checkArithmetic(const Module &module, std::string_view opcode, std::string_view line) {
    constexpr std::array kOnReals{"fadd", "fsub",  "fmul",    "fdiv", "frem",   "fneg",
                                  "fcmp", "fpext", "fptrunc", "fpto", "sitofp", "uitofp"};
    if (!hasPrefix(opcode, kOnReals)) return;
    if (contains(line, " double") || contains(line, " fp128")) {
      refuse(module, line, "device code computes with a double, which this chip's compiler refuses",
             "Use float, and write constants as 0.5f: one without the f makes the whole expression a double.",
             Needs::RefusesDouble);
    } else if (opcode == "uitofp" || opcode == "fptoui") {
      refuse(module, line,
             "device code casts between a floating type and an unsigned variable, which this chip's compiler refuses",
             "Go through a signed type, as in float(int32_t(count)) or uint32_t(int32_t(value)).",
             Needs::RefusesUnsignedFloats);
    }
  }

  void checkSymbol(const Module &module, Level level, std::string_view symbol, std::string_view line) {
    if (const Function *function = module.function(symbol);
        function != nullptr && levelOf(*function) == Level::Host && symbol != calleeOf(line))
      refuse(module, line, say("device code takes the address of {}, which is a host function", plainNameOf(*function)),
             ofHostCall("", level).help);
    else if (symbol.starts_with("_ZTV") || symbol.starts_with("_ZTT"))
      refuse(module, line, "device code makes an object of a class with virtual functions or bases",
             "Choose the class with a template parameter instead.");
    else if (symbol.starts_with("_ZTI") && !contains(line, "@__cxa_throw"))
      refuse(module, line, "device code uses typeid or dynamic_cast",
             "Test types while compiling, with std::is_same_v and if constexpr.");
  }

  void checkCall(Definition caller, Level level, std::string_view line, bool hasVectorScope) {
    const Module &module = *caller.module;
    const std::string_view symbol = calleeOf(line);
    const bool hasNoThreads = level == Level::Scalar || isSimd(level);
    if (const std::string_view name = hasNoThreads || level == Level::Any ? simtFunctionIn(symbol) : "";
        !name.empty()) {
      findings_.push_back({{Code::WrongChip,
                            Severity::Error,
                            say("device code calls {}, which only a chip with SIMT has", name),
                            "Choose a chip that has it.",
                            {module.placeOf(line)}},
                           Needs::LacksThreads});
      if (hasNoThreads) {
        findings_.push_back({{Code::DeviceLanguage,
                              Severity::Warning,
                              say("code outside threads calls {}, which the manual has only for SIMT threads", name),
                              "Call it from a __simt_vf__ or __simt_callee__ function.",
                              {module.placeOf(line)}},
                             Needs::HasThreads});
      }
    }
    const Definition callee = code_.resolve(module, symbol);
    if (!callee || !callee.function->place.file.starts_with(origins_.projectRoot)) {
      checkUtilityCall(module, line, findings_);
      auto refusal = refusalOfLibraryCall(code_, module, symbol, origins_.sdkRoot, level == Level::Scalar);
      if (!refusal) return;
      if (const std::string name = plainNameOf({.symbol = std::string(symbol)});
          !callee && origins_.hostFunctions.contains(name))
        refusal = ofHostCall(name, level);
      refuse(module, line, refusal->message, refusal->help);
      return;
    }
    const std::string name = plainNameOf(*callee.function);
    const Level wanted = levelOf(*callee.function).value_or(level);
    const auto refuseCall = [&](Text message, Text help) {
      add(findings_, {module.placeOf(line), labelled(callee.function->place, "declared here")}, std::move(message),
          std::move(help));
    };
    const std::string_view cure = levelOf(*callee.function) ? cureForCall(level, wanted, hasVectorScope) : "";
    if (active_.contains(callee.function)) {
      refuseCall(say("{} is called recursively in device code", name),
                 "Use a loop, or a template that ends the recursion while compiling.");
    } else if (wanted == Level::Host) {
      const Refusal refusal = ofHostCall(name, level);
      refuseCall(refusal.message, refusal.help);
    } else if (!cure.empty() && callee.function->name != caller.function->name) {
      refuseCall(say("the {} function {} is called from a {} function", qualifierOf(wanted), name, qualifierOf(level)),
                 cure);
    } else if (wanted != Level::Constant) {
      check(callee, wanted == Level::Shared || (wanted == level && hasVectorScope)
                        ? (hasVectorScope ? Level::Any : level)
                        : wanted);
    }
  }
};

} // namespace

void checkDeviceCode(const DeviceCode &code, const Origins &origins, Findings &findings) {
  Checker(code, origins, findings).run();
}

void checkHostCode(const Module &host, Findings &findings) {
  for (const Function &caller : host.functions) {
    if (levelOf(caller) != Level::Host) continue;
    for (size_t i = caller.header + 1; i < caller.end; ++i) {
      const Function *callee = host.function(calleeOf(host.lines[i]));
      if (callee == nullptr || levelOf(*callee).value_or(Level::Host) <= Level::Shared || callee->marked("kernel"))
        continue;
      add(findings, {host.placeOf(host.lines[i]), labelled(callee->place, "declared here")},
          say("host code calls the device function {}", plainNameOf(*callee)),
          "Declare it __host__ __aicore__ if both sides need it.");
    }
  }
}

} // namespace aicore::ir

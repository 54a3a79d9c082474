#include "frontend/ir/joining.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/text/words.h"
#include "frontend/ir/accesses.h"
#include "frontend/ir/kernel_types.h"
#include "frontend/ir/plain_code.h"
#include "frontend/ir/vectorising.h"

namespace aicore::ir {
namespace {

using Renames = std::map<std::string, std::string, std::less<>>;
using Names = std::set<std::string, std::less<>>;

constexpr std::string_view kTypeMark = "aicore_inferred_type";
constexpr std::array kKinds{".device", ".twin"};

std::string suffixed(std::string_view symbol, std::string_view suffix) {
  const bool isQuoted = symbol.starts_with('"');
  return fmt::format("\"{}{}\"", isQuoted ? symbol.substr(1, symbol.size() - 2) : symbol, suffix);
}

/// In a function's header or a variable's line.
void setLinkage(std::string &line, std::string_view linkage) {
  const std::string_view lead = line.starts_with("define ") ? "define " : " = ";
  if (!contains(line, lead)) return;
  const size_t start = line.find(lead) + lead.size();
  size_t end = start;
  for (const std::string_view word :
       {"internal ", "private ", "linkonce_odr ", "weak_odr ", "weak ", "dso_local ", "hidden "}) {
    if (std::string_view(line).substr(end).starts_with(word)) end += word.size();
  }
  line.replace(start, end - start, fmt::format("{} ", linkage));
}

/// A comdat would let the linker keep the other pass's copy.
void removeComdats(Module &module) {
  const auto remove = [](std::string &line, std::string_view word) {
    const size_t at = line.rfind(word);
    if (at == std::string::npos || line.find('"', at) < line.find('(', at)) return;
    const size_t end = at + word.size();
    line.erase(at, (end < line.size() && line[end] == '(' ? line.find(')', end) + 1 : end) - at);
  };
  for (std::string &line : module.lines) {
    if (line.starts_with('$')) line.clear();
    else if (line.starts_with('@')) remove(line, ", comdat");
    else if (line.starts_with("define ")) remove(line, " comdat");
  }
}

/// Replaces the mark in a kernel with a call that hands on its parameters, or with nothing.
void forward(Module &module, const Function &kernel, std::string_view mark, const std::string &target) {
  const std::string parameters =
      joined(argumentsOf(module.lines[kernel.header]), ", ", [](std::string_view each) { return each; });
  bool isCalled = false;
  for (size_t i = kernel.header + 1; i < kernel.end; ++i) {
    std::string &line = module.lines[i];
    if (calleeOf(line) != mark) continue;
    line = target.empty() ? "" : fmt::format("  call void @{}({}){}", target, parameters, debugSuffixOf(line));
    isCalled = !target.empty();
  }
  if (isCalled) module.lines.push_back(fmt::format("declare void @{}({})", target, parameters));
}

bool isShared(const Variable &variable) {
  return variable.isDefined && !variable.isConstant && !variable.symbol.starts_with("llvm.");
}

/// Leaves the initialisers of those variables to the module that defined them first.
void dropInitialisers(Module &module, const Names &variables) {
  for (const Function &function : module.functions) {
    if (!function.isDefined() || !function.symbol.starts_with("__cxx_global_var_init")) continue;
    // What it initialises is the last variable that it names, after all that it reads.
    std::string_view initialised;
    for (size_t i = function.header + 1; i < function.end; ++i) {
      forEachSymbol(module.lines[i], [&](std::string_view symbol) {
        const auto variable = std::ranges::find(module.variables, symbol, &Variable::symbol);
        if (variable != module.variables.end() && isShared(*variable)) initialised = variable->symbol;
      });
    }
    if (!variables.contains(initialised)) continue;
    for (size_t i = function.header + 1; i + 1 < function.end; ++i)
      module.lines[i] = i == function.header + 1 ? "  ret void" : "";
  }
}

class Joiner {
public:
  explicit Joiner(std::vector<UnitModules> &units) : units_(units), renames_(units.size()) {}

  std::vector<std::string> run(std::string_view projectRoot, std::string_view sdkRoot) {
    inferTypes();
    const bool watchesHost = copiesInStreams();
    uint64_t serial = 0;
    for (size_t kind = 0; kind < kKinds.size(); ++kind) separate(kind);
    std::vector<std::string> texts;
    for (size_t unit = 0; unit < units_.size(); ++unit) {
      shareVariables(unit);
      joinKernels(unit);
      if (std::optional<Module> &host = units_[unit].host) {
        if (watchesHost) exposeBlockAccesses(*host, sdkRoot, true);
        removeAddressSpaces(*host);
        (watchesHost ? keepLoopsScalar : leaveUnhooked)(*host);
        texts.push_back(host->text(renames_[unit].host));
      }
      for (size_t kind = 0; kind < kKinds.size(); ++kind) {
        std::optional<Module> &module = units_[unit].device[kind];
        if (!module) continue;
        watchPlainCode(*module, codeOf(kind), projectRoot, serial);
        exposeBlockAccesses(*module, sdkRoot, false);
        resolveUbPointers(*module);
        keepLoopsScalar(*module);
        removeAddressSpaces(*module);
        texts.push_back(module->text(renames_[unit].device[kind]));
      }
    }
    return texts;
  }

private:
  struct UnitRenames {
    Renames host, device[2];
  };

  std::vector<UnitModules> &units_;
  std::vector<UnitRenames> renames_;

  DeviceCode codeOf(size_t kind) const {
    std::vector<const Module *> modules;
    for (const UnitModules &unit : units_) {
      if (unit.device[kind]) modules.push_back(&*unit.device[kind]);
    }
    return DeviceCode(std::move(modules));
  }

  /// Only then can the host's own loads and stores race with anything.
  bool copiesInStreams() const {
    return std::ranges::any_of(units_, [](const UnitModules &unit) {
      return unit.host && std::ranges::any_of(unit.host->functions, [](const Function &function) {
               return contains(function.symbol, "aclrtMemcpyAsync") || contains(function.symbol, "aclrtMemcpy2dAsync");
             });
    });
  }

  void inferTypes() {
    const DeviceCode code[]{codeOf(0), codeOf(1)};
    for (UnitModules &unit : units_) {
      std::map<KernelInstance, UnitUse> uses;
      std::vector<std::pair<std::string *, const UnitUse *>> questions;
      for (size_t kind = 0; kind < kKinds.size() && unit.device[0]; ++kind) {
        if (!unit.device[kind]) continue;
        Module &module = *unit.device[kind];
        for (const auto &[instance, kernel] : kernelsOf(module)) {
          addUnitsOf(code[kind], {&module, kernel}, uses[instance]);
          for (size_t i = kernel->header; i < kernel->end; ++i) {
            if (calleeOf(module.lines[i]) == kTypeMark) questions.emplace_back(&module.lines[i], &uses[instance]);
          }
        }
      }
      for (const auto &[line, use] : questions)
        *line = fmt::format("{} = add i8 0, {}", line->substr(0, line->find(" = ")), static_cast<int>(use->type()));
    }
  }

  /// Gives what the device's modules define names of their own.
  void separate(size_t kind) {
    Names defined;
    const auto modules = [&](auto visit) {
      for (size_t unit = 0; unit < units_.size(); ++unit) {
        if (units_[unit].device[kind]) visit(*units_[unit].device[kind], renames_[unit].device[kind], unit);
      }
    };
    modules([&](Module &module, Renames &renames, size_t unit) {
      removeComdats(module);
      // The linker may drop a kernel that nothing launches, and with it the need to wait.
      for (std::string &line : module.lines) {
        if (line.starts_with("@llvm.used ")) line.clear();
      }
      for (const Function &function : module.functions) {
        std::string &header = module.lines[function.header];
        const bool isCalledByHost = function.symbol == "main" || function.symbol == "aicoreLaunchOperator";
        if (!function.isDefined() || header.starts_with("define available") || isCalledByHost) continue;
        const bool isOwn = header.starts_with("define internal") || header.starts_with("define linkonce");
        if (!isOwn) {
          defined.insert(function.symbol);
        } else if (function.marked("kernel")) {
          setLinkage(header, "hidden");
          renames[function.symbol] = suffixed(function.symbol, fmt::format("{}{}", kKinds[kind], unit));
        } else {
          setLinkage(header, "internal");
        }
      }
      for (const Variable &variable : module.variables) {
        if (variable.isDefined && variable.isConstant && !variable.isLocal) defined.insert(variable.symbol);
      }
    });
    modules([&](Module & /*module*/, Renames &renames, size_t /*unit*/) {
      for (const std::string &symbol : defined) renames.emplace(symbol, suffixed(symbol, kKinds[kind]));
    });
  }

  void shareVariables(size_t unit) {
    UnitModules &modules = units_[unit];
    const std::pair<std::optional<Module> &, Renames &> passes[]{{modules.host, renames_[unit].host},
                                                                 {modules.device[0], renames_[unit].device[0]},
                                                                 {modules.device[1], renames_[unit].device[1]}};
    std::map<std::string, int> definitions;
    for (const auto &[module, renames] : passes) {
      for (size_t i = 0; module && i < module->variables.size(); ++i)
        definitions[module->variables[i].symbol] += isShared(module->variables[i]);
    }
    Names earlier;
    for (const auto &[module, renames] : passes) {
      if (!module) continue;
      if (!earlier.empty()) dropInitialisers(*module, earlier);
      for (const Variable &variable : module->variables) {
        // The compiler's own, such as the texts of marks, are numbered in each module.
        if (!isShared(variable) || definitions[variable.symbol] < 2 || variable.symbol.starts_with('.') ||
            contains(module->lines[variable.line], " = private "))
          continue;
        setLinkage(module->lines[variable.line], "weak hidden");
        if (variable.isLocal) renames[variable.symbol] = suffixed(variable.symbol, fmt::format(".unit{}", unit));
        earlier.insert(variable.symbol);
      }
    }
  }

  void joinKernels(size_t unit) {
    std::map<KernelInstance, std::string> symbols[2];
    for (size_t kind = kKinds.size(); kind-- > 0;) {
      std::optional<Module> &module = units_[unit].device[kind];
      if (!module) continue;
      for (const auto &[instance, kernel] : kernelsOf(*module)) {
        symbols[kind][instance] = renames_[unit].device[kind][kernel->symbol];
        forward(*module, *kernel, kBodyMark, "");
        forward(*module, *kernel, kTwinMark, symbols[1][instance]);
      }
    }
    std::optional<Module> &host = units_[unit].host;
    for (const auto &[instance, kernel] : host ? kernelsOf(*host) : std::map<KernelInstance, const Function *>()) {
      const std::string &target = symbols[symbols[0].contains(instance) ? 0 : 1][instance];
      // The mark is left where the device has no such kernel, and ends the run if it is launched.
      if (!target.empty()) forward(*host, *kernel, kBodyMark, target);
    }
  }
};

} // namespace

std::vector<std::string> join(std::vector<UnitModules> &units, std::string_view projectRoot, std::string_view sdkRoot) {
  return Joiner(units).run(projectRoot, sdkRoot);
}

} // namespace aicore::ir

#include "frontend/ir/steering.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "base/text/words.h"

namespace aicore::ir {
namespace {

using Node = uint32_t;
/// The decisions of the program; the real numbers in its own memory, and those of them that no field names; and the
/// real numbers that the SDK hands to functions of the user's.
constexpr Node kSteering = 0, kReals = 1, kUnnamedReals = 2, kHandedOn = 3, kFixedNodes = 4;

bool isReal(std::string_view typed) {
  return isListed(" half bfloat float double ", trimmed(typed).substr(0, trimmed(typed).find_first_of(" ,]")));
}

/// For a pointer that is an argument. A reference to a tensor is too large.
bool mayBeNumber(std::string_view argument) {
  const size_t size = argument.find("dereferenceable(");
  return size != kNone && argument.find(')', size) == argument.find('(', size) + 2;
}

/// The argument of a call that is data, whatever its type.
size_t dataArgumentOf(std::string_view callee) {
  const auto isOneOf = [&](std::initializer_list<const char *> names) {
    return std::ranges::any_of(names, [&](const char *name) { return contains(callee, name); });
  };
  return isOneOf({"8SetValue", "7AscendC4Adds", "7AscendC4Muls", "7AscendC4Maxs", "7AscendC4Mins"}) ? 2
         : isOneOf({"7AscendC9Duplicate"})                                                          ? 1
         : isOneOf({"7ToFloat"})                                                                    ? 0
                                                                                                    : kNone;
}

class Flow {
public:
  Flow(const DeviceCode &code, std::string_view projectRoot) : code_(code), projectRoot_(projectRoot) {}

  void run(std::map<SourceLine, bool> &steers) {
    std::vector<Definition> users;
    for (const Module *module : code_.modules) {
      for (const Function &function : module->functions) {
        if (isUsers({module, &function})) follow(users.emplace_back(Definition{module, &function}));
      }
    }
    for (const Definition &each : users) {
      if (called_.contains(each.function->symbol)) continue;
      for (const std::string_view parameter : argumentsOf(each.module->lines[each.function->header]))
        if (isReal(parameter)) flow(kHandedOn, named(each.function->symbol, valueOf(parameter)));
    }
    flow(kUnnamedReals, kReals);
    std::vector<bool> reaches(sources_.size());
    for (std::vector<Node> open{kSteering}; !open.empty();) {
      const Node node = open.back();
      open.pop_back();
      for (const Node source : sources_[node]) {
        if (!reaches[source]) reaches[source] = true, open.push_back(source);
      }
    }
    for (const auto &[place, node] : reads_)
      steers[{place.file.substr(projectRoot_.size()), place.line}] |= reaches[node];
  }

private:
  /// What is known of where a pointer points.
  struct Pointer {
    /// The local variable, and the field of a class.
    std::string_view variable{};
    std::string field{};
    bool isOnDevice = false;
  };

  const DeviceCode &code_;
  std::string_view projectRoot_;
  std::unordered_map<std::string, Node> nodes_;
  /// By node: those that it is made from.
  std::vector<std::vector<Node>> sources_{kFixedNodes};
  std::vector<std::pair<Location, Node>> reads_;
  std::set<std::string_view> called_;

  // Of the function that is being followed.
  Definition function_;
  std::unordered_map<std::string_view, Pointer> pointers_;
  std::set<std::string_view> escaped_, realVariables_;

  bool isUsers(Definition each) const {
    return each && each.function->isDefined() && each.function->place.file.starts_with(projectRoot_);
  }

  Node named(std::string_view scope, std::string_view name) {
    const auto [entry, isNew] =
        nodes_.try_emplace(fmt::format("{} {}", scope, name), static_cast<Node>(sources_.size()));
    if (isNew) sources_.emplace_back();
    return entry->second;
  }
  Node value(std::string_view operand) { return named(function_.function->symbol, valueOf(operand)); }
  Node contents(std::string_view variable) { return named(function_.function->symbol, fmt::format("*{}", variable)); }
  void flow(Node from, Node to) { sources_[to].push_back(from); }

  Pointer pointerOf(std::string_view operand) const {
    const auto known = pointers_.find(valueOf(operand));
    Pointer pointer = known != pointers_.end() ? known->second : Pointer{};
    pointer.isOnDevice = pointer.isOnDevice || contains(operand, "ptr addrspace");
    return pointer;
  }

  void noteRead(std::string_view line, Node node) {
    if (Location place = function_.module->placeOf(line); place.file.starts_with(projectRoot_))
      reads_.emplace_back(std::move(place), node);
  }

  void follow(Definition function) {
    function_ = function;
    pointers_.clear();
    escaped_.clear();
    realVariables_.clear();
    for (const std::string &line : function.body()) findPointers(line);
    for (const std::string &line : function.body()) follow(line);
  }

  void findPointers(std::string_view line) {
    const std::string_view opcode = opcodeOf(line), result = resultOf(line);
    if (opcode == "alloca") {
      pointers_[result] = {result};
      // The elements' type follows the last length of an array.
      const size_t length = line.rfind(" x ");
      if (isReal(line.substr(length != kNone ? length + 3 : line.find(opcode) + opcode.size())))
        realVariables_.insert(result);
    } else if (opcode == "getelementptr") {
      const std::vector<std::string_view> operands = splitOperands(line);
      Pointer pointer = pointerOf(operandOf(line, 1));
      const bool isField = operands.size() > 3 && operands[3].starts_with("i32 ");
      pointer.field = isField ? fmt::format("{} {}", operands[0].substr(operands[0].find(opcode)), operands[3]) : "";
      pointers_[result] = pointer;
    } else if (opcode == "call" && contains(calleeOf(line), "6Caller") &&
               !isUsers(code_.resolve(*function_.module, calleeOf(line)))) {
      pointers_[result].isOnDevice = true;
    } else if (opcode != "load" && (opcode != "call" || calleeOf(line).empty() ||
                                    isUsers(code_.resolve(*function_.module, calleeOf(line))))) {
      forEachLocal(opcode == "store" ? operandOf(line, 0) : line,
                   [&](std::string_view name) { escaped_.insert(pointerOf(name).variable); });
    }
  }

  void load(std::string_view line, std::string_view address, bool readsReal, Node result) {
    const Pointer pointer = pointerOf(address);
    flow(value(address), kSteering);
    if (pointer.isOnDevice || (pointer.variable.empty() && pointer.field.empty() && !contains(line, "= load ptr")))
      noteRead(line, result);
    if (!pointer.variable.empty()) flow(contents(pointer.variable), result);
    if (!pointer.field.empty()) flow(named("field", pointer.field), result);
    if (pointer.isOnDevice || (!pointer.variable.empty() && !escaped_.contains(pointer.variable))) return;
    if (readsReal || realVariables_.contains(pointer.variable))
      flow(pointer.field.empty() ? kReals : kUnnamedReals, result);
  }

  /// What goes to GM or UB is followed as the kernel runs.
  void store(std::string_view address, bool writesReal, Node stored) {
    const Pointer pointer = pointerOf(address);
    flow(value(address), kSteering);
    if (!pointer.variable.empty()) flow(stored, contents(pointer.variable));
    if (pointer.isOnDevice || (!pointer.variable.empty() && !escaped_.contains(pointer.variable))) return;
    if (!pointer.field.empty()) flow(stored, named("field", pointer.field));
    flow(stored, !writesReal ? kSteering : pointer.field.empty() ? kUnnamedReals : kReals);
  }

  void follow(std::string_view line) {
    const std::string_view opcode = opcodeOf(line);
    if (opcode.empty() || opcode == "alloca") return;
    const Node result = opcode == "ret" ? named(function_.function->symbol, opcode) : value(resultOf(line));
    const std::string_view rest = line.substr(line.find(opcode) + opcode.size());
    const auto isRealAccess = [&] { return isReal(rest.substr(rest.starts_with(" volatile") ? 9 : 0)); };
    if (opcode == "load") return load(line, operandOf(rest, 1), isRealAccess(), result);
    if (opcode == "store") return store(operandOf(rest, 1), isRealAccess(), value(operandOf(rest, 0)));
    if (opcode == "call") return call(line, result);
    const bool steers = isListed(" br switch sdiv udiv srem urem atomicrmw cmpxchg invoke ", opcode);
    forEachLocal(rest, [&](std::string_view name) { flow(value(name), steers ? kSteering : result); });
  }

  void call(std::string_view line, Node result) {
    const std::string_view symbol = calleeOf(line);
    if (symbol.starts_with("llvm.lifetime") || contains(symbol, "3sdk6CallerC")) return;
    const std::vector<std::string_view> arguments = argumentsOf(line);
    if (symbol.starts_with("llvm.mem") && arguments.size() > 2) {
      const Node copied = named(function_.function->symbol, line);
      if (symbol.starts_with("llvm.memset")) flow(value(arguments[1]), copied);
      else
        load(line, arguments[1],
             valueOf(arguments[2]).size() == 1 || realVariables_.contains(pointerOf(arguments[0]).variable), copied);
      store(arguments[0], false, copied);
      return flow(value(arguments[2]), kSteering);
    }
    const Definition callee = code_.resolve(*function_.module, symbol);
    if (!isUsers(callee)) return callLibrary(line, arguments, callee && callee.function->marked("starts"), result);
    called_.insert(callee.function->symbol);
    flow(named(symbol, "ret"), result);
    const std::vector<std::string_view> parameters = argumentsOf(callee.module->lines[callee.function->header]);
    for (size_t i = 0; i < arguments.size(); ++i)
      flow(value(arguments[i]), i < parameters.size() ? named(symbol, valueOf(parameters[i])) : kSteering);
  }

  /// The API takes real numbers as data, and all else as sizes and addresses. Any other function only computes.
  void callLibrary(std::string_view line, std::span<const std::string_view> arguments, bool startsFunction,
                   Node result) {
    const std::string_view symbol = calleeOf(line);
    // A number that was never computed must not be shown.
    const bool prints = contains(symbol, "rintf") || contains(symbol, "PRINTF");
    const Node mixed = named(function_.function->symbol, line);
    flow(mixed, startsFunction ? kHandedOn : symbol.empty() || prints ? kSteering : result);
    const bool isApi = contains(symbol, "6Caller");
    if (isApi && (contains(symbol, "8GetValue") || contains(symbol, "tomic") || contains(symbol, "asc_l") ||
                  contains(symbol, "ReadGm")))
      noteRead(line, mixed);
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Pointer pointer = pointerOf(arguments[i]);
      const bool isData =
          !isApi || isReal(arguments[i]) || i == dataArgumentOf(symbol) || realVariables_.contains(pointer.variable);
      flow(value(arguments[i]), isData ? mixed : kSteering);
      if (!arguments[i].starts_with("ptr") || (isApi && !isData && pointer.variable.empty())) continue;
      // A library function that is handed a member, such as a tensor, reads no GM or UB through it.
      if (isData) load(pointer.isOnDevice ? line : "", arguments[i], mayBeNumber(arguments[i]), mixed);
      else flow(contents(pointer.variable), kSteering);
      if (isData && (!isApi || !pointer.variable.empty()))
        store(arguments[i], realVariables_.contains(pointer.variable), mixed);
    }
  }
};

} // namespace

void findSteeringReads(const DeviceCode &code, std::string_view projectRoot, std::map<SourceLine, bool> &steers) {
  Flow(code, projectRoot).run(steers);
}

} // namespace aicore::ir

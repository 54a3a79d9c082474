#include "frontend/ir/operation_counts.h"

#include <algorithm>
#include <unordered_map>

#include "base/text/words.h"

namespace aicore::ir {
namespace {

/// [estimate] From the 950's published division by threads, with and without a divider.
constexpr int kDivision = 24, kDivisionByConstant = 2, kRealDivision = 12;

/// Beyond being defined, or being a variable that is only written.
bool isUsed(std::span<const std::string> body, std::string_view value, bool isVariable = false) {
  for (const std::string &line : body) {
    bool names = false;
    forEachLocal(std::string_view(line).substr(resultOf(line).empty() ? 0 : line.find('=')),
                 [&](std::string_view each) { names = names || each == value; });
    if (!names || calleeOf(line).starts_with("llvm.lifetime")) continue;
    if (opcodeOf(line) != "store" || contains(line, "volatile")) return true;
    const std::string_view place = valueOf(operandOf(line, 1));
    if (place == value) continue;
    const auto declares = [&](const std::string &each) {
      return resultOf(each) == place && opcodeOf(each) == "alloca";
    };
    // Once it is stored, any later load may reach it.
    if (isVariable || std::ranges::none_of(body, declares) || isUsed(body, place, true)) return true;
  }
  return false;
}

/// A struct comes back in a variable: a pair through the first argument, and a bfloat16_t through its one field.
bool isResultUsed(std::span<const std::string> body, size_t call) {
  const std::string_view result = resultOf(body[call]);
  const auto isFieldStore = [&] {
    return opcodeOf(body[call + 1]) == "getelementptr" && opcodeOf(body[call + 2]) == "store" &&
           valueOf(operandOf(body[call + 2], 0)) == result &&
           valueOf(operandOf(body[call + 2], 1)) == resultOf(body[call + 1]);
  };
  std::string_view variable;
  if (contains(body[call], " sret(")) variable = valueOf(argumentsOf(body[call]).front());
  else if (result.empty()) return true;
  else if (isFieldStore()) variable = valueOf(operandOf(body[call + 1], 1));
  else return isUsed(body, result);
  const size_t end = call + (result.empty() ? 1 : 2);
  const auto declares = [&](const std::string &line) {
    return resultOf(line) == variable && opcodeOf(line) == "alloca";
  };
  return std::ranges::none_of(body, declares) || isUsed(body.first(call), variable, true) ||
         isUsed(body.subspan(end), variable, true) || (!result.empty() && isUsed(body.subspan(call + 3), result));
}

int operationsOf(std::string_view line) {
  const std::string_view opcode = opcodeOf(line);
  if (isListed(" add sub mul shl lshr ashr and or xor icmp select switch fadd fsub fmul fneg fcmp fptosi fptoui sitofp "
               "uitofp fpext fptrunc ",
               opcode))
    return 1;
  if (opcode == "br") return contains(line, "br i1") ? 1 : 0;
  if (opcode == "fdiv") return kRealDivision;
  if (opcode == "call") return contains(calleeOf(line), "sqrt") ? kRealDivision : 0;
  if (opcode == "getelementptr") return contains(line, ", i64 %") ? 1 : 0;
  if (!isListed(" sdiv udiv srem urem ", opcode)) return 0;
  return contains(line, ", %") ? kDivision : kDivisionByConstant;
}

/// How often each value changes: never, with each call, or with each turn of the loop at some depth from 1.
class Changes {
public:
  explicit Changes(Definition function) : body_(function.body()) {
    for (const std::string_view parameter : argumentsOf(function.module->lines[function.function->header]))
      depths_[valueOf(parameter)] = parameter.starts_with("ptr") ? kNever : 0;
    std::unordered_map<std::string_view, size_t> labels;
    for (size_t i = 0; i < body_.size(); ++i) {
      const std::string_view line = body_[i], opcode = opcodeOf(line);
      if (opcode.empty()) labels[line.substr(0, line.find(':'))] = i;
      else if (opcode == "alloca") variables_[resultOf(line)] = resultOf(line);
      else if (opcode == "getelementptr") variables_[resultOf(line)] = variableOf(operandOf(line, 1));
      else if (opcode == "store" && !contains(line, ", ptr addrspace"))
        stores_.emplace(variableOf(operandOf(line, 1)), i);
      else if (opcode == "call" && !contains(line, "@llvm.lifetime"))
        forEachLocal(line.substr(resultOf(line).size()), [&](std::string_view name) {
          if (!variableOf(name).empty()) stores_.emplace(variableOf(name), i);
        });
      if (opcode != "br" || !contains(line, "!llvm.loop")) continue;
      forEachLocal(line, [&](std::string_view name) {
        if (const auto label = labels.find(name.substr(1)); label != labels.end()) loopEnds_[label->second] = i;
      });
    }
  }

  std::vector<int> count() {
    std::vector<int> operations(body_.size());
    for (size_t i = 0; i < body_.size(); ++i) {
      while (!open_.empty() && open_.back().second < i) open_.pop_back();
      if (const auto loop = loopEnds_.find(i); loop != loopEnds_.end()) open_.emplace_back(*loop);
      const int depth = std::min(depthOf(body_[i]), here());
      if (!resultOf(body_[i]).empty()) depths_[resultOf(body_[i])] = depth;
      if (depth != kNever)
        operations[depth == here() ? i : std::max<size_t>(open_[depth].first, 1) - 1] += operationsOf(body_[i]);
    }
    return operations;
  }

private:
  static constexpr int kNever = -1;

  std::span<const std::string> body_;
  std::unordered_map<std::string_view, int> depths_;
  /// The local variable that each pointer points into.
  std::unordered_map<std::string_view, std::string_view> variables_;
  /// The lines that may write each variable. All other memory goes by the empty name.
  std::unordered_multimap<std::string_view, size_t> stores_;
  std::unordered_map<size_t, size_t> loopEnds_;
  std::vector<std::pair<size_t, size_t>> open_;

  int here() const { return static_cast<int>(open_.size()); }

  std::string_view variableOf(std::string_view operand) const {
    const auto known = variables_.find(valueOf(operand));
    return known != variables_.end() ? known->second : "";
  }

  int depthOf(std::string_view line) const {
    const std::string_view opcode = opcodeOf(line);
    if (opcode == "alloca") return kNever;
    if (opcode.empty() || isListed(" call phi br switch ", opcode)) return here();
    int depth = kNever;
    forEachLocal(line.substr(line.find(opcode)), [&](std::string_view name) {
      if (const auto known = depths_.find(name); known != depths_.end()) depth = std::max(depth, known->second);
    });
    if (opcode != "load") return depth;
    const std::string_view address = operandOf(line, 1), variable = variableOf(address);
    if (contains(address, "addrspace") || contains(address, "@") || contains(line, "volatile")) return here();
    const auto [first, end] = stores_.equal_range(variable);
    if (!variable.empty() && stores_.count(variable) == 1 && opcodeOf(body_[first->second]) == "store")
      return std::max(depth, depthOf(body_[first->second]));
    for (auto store = first; store != end; ++store) {
      const auto holds = [&](const auto &loop) { return loop.first <= store->second && store->second <= loop.second; };
      depth = std::max(depth, static_cast<int>(std::ranges::count_if(open_, holds)));
    }
    return depth;
  }
};

} // namespace

std::vector<int> operationsByLine(Definition function) { return Changes(function).count(); }

std::set<size_t> atomicsWithoutResult(Definition function) {
  const std::span body = function.body();
  std::set<size_t> lines;
  for (size_t i = 0; i < body.size(); ++i) {
    const std::string_view callee = contains(body[i], "tomic") ? calleeOf(body[i]) : "";
    if (contains(callee, "tomic") && contains(callee, "6Caller") && !isResultUsed(body, i)) lines.insert(i);
  }
  return lines;
}

bool readsClock(const Module &module) {
  return std::ranges::any_of(module.functions, [](const Function &function) {
    return function.symbol == "clock" || contains(function.symbol, "GetSystemCycle") ||
           contains(function.symbol, "get_sys");
  });
}

} // namespace aicore::ir

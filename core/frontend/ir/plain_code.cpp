#include "frontend/ir/plain_code.h"

#include <set>

#include <fmt/format.h>

#include "base/report/digest.h"
#include "base/text/words.h"
#include "frontend/ir/operation_counts.h"

namespace aicore::ir {
namespace {

/// `%3 = add nsw i32 %1, %2`
struct Arithmetic {
  std::string_view type, left, right;

  explicit Arithmetic(std::string_view line) {
    const std::vector<std::string_view> operands = splitOperands(line.substr(line.find(" = ") + 3));
    if (operands.size() < 2 || !contains(operands[0], " ") || operands[1].empty()) return;
    const std::string_view first = operands[0], head = first.substr(0, first.rfind(' '));
    type = head.substr(head.rfind(' ') + 1);
    left = first.substr(head.size() + 1);
    right = operands[1];
  }

  bool isOfWords() const { return type == "i32" || type == "i64"; }
};

class Watcher {
public:
  Watcher(Module &module, const DeviceCode &code, std::string_view projectRoot, uint64_t &serial)
      : module_(module), code_(code), projectRoot_(projectRoot), serial_(serial) {
    for (const Variable &variable : module.variables) {
      const std::string &line = module.lines[variable.line];
      if (variable.isDefined && !variable.isConstant && !contains(line, "addrspace") &&
          !contains(variable.symbol, "6aicore") && !variable.symbol.starts_with("_ZGV"))
        globals_.emplace('@' + variable.symbol, variable.symbol);
    }
  }

  void run() {
    for (const Function &function : module_.functions) {
      if (function.isDefined() && isUsers(function)) rewrite(function);
    }
    for (const std::string &intrinsic : intrinsics_) {
      const std::string_view type = std::string_view(intrinsic).substr(intrinsic.size() - 3);
      if (module_.function(intrinsic) == nullptr)
        constants_ += fmt::format("declare {{ {0}, i1 }} @{1}({0}, {0})\n", type, intrinsic);
    }
    module_.lines.push_back(std::move(constants_));
  }

private:
  Module &module_;
  const DeviceCode &code_;
  std::string_view projectRoot_;
  uint64_t &serial_;
  /// The values that point into a global variable, and its symbol.
  std::map<std::string, std::string, std::less<>> globals_;
  std::map<std::string, std::string, std::less<>> texts_;
  std::set<std::string> intrinsics_;
  std::string constants_;

  bool isUsers(const Function &function) const { return function.place.file.starts_with(projectRoot_); }

  const std::string &text(std::string_view words) {
    const auto [entry, isNew] = texts_.try_emplace(std::string(words), fmt::format("@.word.{}", texts_.size()));
    if (!isNew) return entry->second;
    constants_ += fmt::format("{} = private unnamed_addr constant [{} x i8] c\"", entry->second, words.size() + 1);
    for (const char letter : words) constants_ += fmt::format("\\{:02X}", static_cast<uint8_t>(letter));
    constants_ += "\\00\"\n";
    return entry->second;
  }

  std::string site(std::string_view api, const Location &place) {
    const std::string name = text(api), file = text(std::string_view(place.file).substr(projectRoot_.size()));
    constants_ += fmt::format(
        "@.site.{} = private unnamed_addr constant {{ ptr, ptr, i32, i32 }} {{ ptr {}, ptr {}, i32 {}, i32 0 }}\n",
        ++serial_, name, file, place.line);
    return fmt::format("ptr @.site.{}", serial_);
  }

  void rewrite(const Function &function) {
    bool hasFrame = false;
    std::erase_if(globals_, [](const auto &each) { return each.first[0] == '%'; });
    const std::set<size_t> atomics = atomicsWithoutResult({&module_, &function});
    const std::vector<int> costs = operationsByLine({&module_, &function});
    int operations = 0;
    for (size_t i = function.header + 1; i < function.end; ++i) {
      std::string &line = module_.lines[i];
      const std::string_view opcode = opcodeOf(line);
      operations += costs[i - function.header - 1];
      if (isListed(" br switch ret ", opcode)) {
        count(line, operations);
        continue;
      }
      if (atomics.contains(i - function.header - 1)) {
        line.insert(0, fmt::format("  call void @aicore_drop_old_value(){}\n", debugSuffixOf(line)));
        continue;
      }
      if (opcode == "getelementptr" && !globals_.empty()) followGlobal(line);
      if (!isListed(" call store add sub mul sdiv udiv srem urem ", opcode) || (opcode == "store" && globals_.empty()))
        continue;
      const Location place = module_.placeOf(line);
      if (place.line == 0 || !place.file.starts_with(projectRoot_)) continue;
      if (opcode == "store") line.insert(0, globalStore(line, place));
      else if (opcode == "call") hasFrame |= frame(function, line, place);
      else if (opcode.size() == 4) checkDivisor(line, place);
      else if (contains(line, " nsw ")) checkResult(opcode, line, place);
    }
    if (hasFrame) module_.lines[function.header + 1].insert(0, "  %.frame = alloca [3 x i64], align 8\n");
  }

  /// At the end of a basic block. One with no line leaves its operations to the next.
  void count(std::string &line, int &operations) {
    const std::string_view suffix = debugSuffixOf(line);
    if (suffix.empty()) return;
    std::string calls;
    if (operations != 0)
      calls = fmt::format("  call void @aicore_count(i64 {}){}\n", std::exchange(operations, 0), suffix);
    if (const Location place = contains(line, "!llvm.loop") ? module_.placeOf(line) : Location();
        place.file.starts_with(projectRoot_))
      calls += fmt::format("  call void @aicore_go_round({}){}\n", site("arithmetic", place), suffix);
    line.insert(0, calls);
  }

  void followGlobal(std::string_view line) {
    if (const std::string *symbol = globalIn(line)) globals_.emplace(resultOf(line), *symbol);
  }

  /// For a store or an address computation, whose second operand is the pointer.
  const std::string *globalIn(std::string_view line) const {
    const std::vector<std::string_view> operands = splitOperands(line);
    std::string_view value = operands.size() > 1 ? valueOf(operands[1]) : "";
    if (const size_t at = value.find('@'); at != std::string_view::npos)
      value = value.substr(at, value.find_first_of(",)", at) - at);
    const auto found = globals_.find(value);
    return found != globals_.end() ? &found->second : nullptr;
  }

  std::string globalStore(std::string_view line, const Location &place) {
    const std::string *symbol = globalIn(line);
    if (symbol == nullptr) return "";
    // The name of a function's static variable comes last.
    const size_t digits = symbol->starts_with("_ZZ") ? symbol->rfind('E') : std::string::npos;
    const std::string name = plainNameOf({.symbol = digits != std::string::npos && isDigit((*symbol)[digits + 1])
                                                        ? "_Z" + symbol->substr(digits + 1)
                                                        : *symbol});
    return fmt::format("  call void @aicore_global_store({}){}\n", site(name, place), debugSuffixOf(line));
  }

  bool frame(const Function &caller, std::string &line, const Location &place) {
    const Definition callee = code_.resolve(module_, calleeOf(line));
    if (!callee) return false;
    const std::optional<std::string_view> started = callee.function->marked("starts");
    if (!started && (!isUsers(*callee.function) || (callee.function->marked("kernel") && !caller.marked("kernel"))))
      return false;
    const std::string call = site(started ? std::string(*started) : plainNameOf(*callee.function), place);
    line = fmt::format("  call void @aicore_enter_call(ptr %.frame, {0}, i64 {1}){2}\n{3}\n  call void "
                       "@aicore_leave_call(ptr %.frame){2}",
                       call, digestOf(call) >> 1, debugSuffixOf(line), line);
    return true;
  }

  void checkDivisor(std::string &line, const Location &place) {
    const Arithmetic division(line);
    if (!division.isOfWords() || (division.right[0] != '%' && division.right != "0")) return;
    const std::string where = site("a division", place);
    line = fmt::format(
        "  %.zero.{0} = icmp eq {1} {2}, 0\n  call void @aicore_check_divisor(i1 zeroext %.zero.{0}, {3}){4}\n{5}",
        serial_, division.type, division.right, where, debugSuffixOf(line), line);
  }

  /// The operation itself then wraps, so that the run goes on as it most likely would on the chip.
  void checkResult(std::string_view opcode, std::string &line, const Location &place) {
    const Arithmetic sum(line);
    if (!sum.isOfWords()) return;
    const std::string where = site("integer arithmetic", place);
    std::string check;
    if (opcode == "mul" && sum.type == "i64") {
      check = fmt::format("  call void @aicore_check_wide_product({}, i64 {}, i64 {}){}\n", where, sum.left, sum.right,
                          debugSuffixOf(line));
    } else {
      const std::string &intrinsic =
          *intrinsics_.insert(fmt::format("llvm.s{}.with.overflow.{}", opcode, sum.type)).first;
      check =
          fmt::format("  %.pair.{0} = call {{ {1}, i1 }} @{2}({1} {3}, {1} {4})\n"
                      "  %.over.{0} = extractvalue {{ {1}, i1 }} %.pair.{0}, 1\n"
                      "  %.left.{0} = {5} {1} {3} to i64\n  %.right.{0} = {5} {1} {4} to i64\n"
                      "  call void @aicore_check_result(i1 zeroext %.over.{0}, {6}, i8 signext {7}, i64 %.left.{0}, "
                      "i64 %.right.{0}, i32 {8}){9}\n",
                      serial_, sum.type, intrinsic, sum.left, sum.right, sum.type == "i64" ? "bitcast" : "sext", where,
                      int{opcode == "add"   ? '+'
                          : opcode == "sub" ? '-'
                                            : '*'},
                      sum.type.substr(1), debugSuffixOf(line));
    }
    line = check + line.erase(line.find(" nsw "), 4);
  }
};

} // namespace

void watchPlainCode(Module &module, const DeviceCode &code, std::string_view projectRoot, uint64_t &serial) {
  Watcher(module, code, projectRoot, serial).run();
}

} // namespace aicore::ir

#include "frontend/ir/accesses.h"

#include <set>

#include <fmt/format.h>

namespace aicore::ir {
namespace {

constexpr std::string_view kUbPointer = "ptr addrspace(102)";

std::vector<std::string_view> operandsOf(std::string_view line) {
  const std::string_view opcode = opcodeOf(line);
  return splitOperands(line.substr(static_cast<size_t>(opcode.data() - line.data()) + opcode.size()));
}

/// `ptr addrspace(102) %7`, without the attributes between.
std::string pointerOf(std::string_view operand) {
  return fmt::format("{} {}", operand.starts_with(kUbPointer) ? kUbPointer : "ptr", valueOf(operand));
}

/// An earlier pass may have put several lines in the place of one.
template <typename Change> void changeEachLine(std::string &lines, Change change) {
  std::string changed;
  for (size_t start = 0, end = 0; start < lines.size(); start = end + 1) {
    end = std::min(lines.find('\n', start), lines.size());
    changed.append(start > 0 ? "\n" : "").append(change(std::string_view(lines).substr(start, end - start)));
  }
  lines = std::move(changed);
}

class BlockAccesses {
public:
  explicit BlockAccesses(bool isHost) : isHost_(isHost) {}

  void rewrite(Module &module, const Function &function) {
    own_.clear();
    for (const std::string_view parameter : argumentsOf(module.lines[function.header])) {
      if (contains(parameter, " sret(") || contains(parameter, " byval(")) own_.emplace(valueOf(parameter));
    }
    for (size_t i = function.header + 1; i < function.end; ++i) {
      changeEachLine(module.lines[i], [&](std::string_view line) {
        const std::string_view opcode = opcodeOf(line);
        const std::vector<std::string_view> operands =
            opcode == "getelementptr" ? operandsOf(line) : std::vector<std::string_view>();
        if (opcode == "alloca" || (operands.size() > 1 && isOwn(operands[1]))) own_.emplace(resultOf(line));
        return opcode == "call" ? rewriteCall(std::string(line)) : std::string(line);
      });
    }
  }

private:
  /// Pointers into the function's own frame.
  std::set<std::string, std::less<>> own_;
  size_t serial_ = 0;
  /// The host's own variables can be the end of a copy in a stream.
  bool isHost_;

  bool isOwn(std::string_view operand) const {
    return !isHost_ && (own_.contains(valueOf(operand)) || valueOf(operand).starts_with('@'));
  }

  /// Returns one or more lines.
  std::string rewriteCall(const std::string &line) {
    const std::string_view callee = calleeOf(line), place = debugSuffixOf(line);
    const std::vector<std::string_view> arguments = argumentsOf(line);
    const bool isIntrinsic = callee.starts_with("llvm.mem"),
               isFill = callee == "memset" || callee.starts_with("llvm.memset");
    if (arguments.size() < 3 || (!isIntrinsic && !isFill && callee != "memcpy" && callee != "memmove"))
      return checkedValues(arguments, place) + checkedSources(callee, arguments, place) + line;
    if (isIntrinsic && isOwn(arguments[0]) && (isFill || isOwn(arguments[1]))) return line;
    const std::string dst = pointerOf(arguments[0]);
    const std::string_view bytes = valueOf(arguments[2]);
    const std::string result =
        resultOf(line).empty() ? fmt::format("%block.{}", serial_++) : std::string(resultOf(line));
    if (isFill) {
      const bool isByte = arguments[1].starts_with("i8 ");
      const std::string filler = isByte ? fmt::format("%filler.{}", serial_++) : std::string(valueOf(arguments[1]));
      return (isByte ? fmt::format("  {} = zext i8 {} to i32\n", filler, valueOf(arguments[1])) : "") +
             fmt::format("  {} = call ptr @aicore_fill_block({}, i32 {}, i64 {}){}", result, dst, filler, bytes, place);
    }
    constexpr std::pair<std::string_view, std::string_view> kWords[]{
        {"1", "i8"}, {"2", "i16"}, {"4", "i32"}, {"8", "i64"}, {"16", "<2 x i64>"}};
    for (const auto &[size, type] : kWords) {
      if (isIntrinsic && bytes == size)
        return fmt::format("  {0} = load {1}, {2}, align 1{4}\n  store {1} {0}, {3}, align 1{4}", result, type,
                           pointerOf(arguments[1]), dst, place);
    }
    return fmt::format("  {} = call ptr @aicore_copy_block({}, {}, i64 {}){}", result, dst, pointerOf(arguments[1]),
                       bytes, place);
  }

  /// What the library reads as it saves or compares a buffer.
  std::string checkedSources(std::string_view callee, const std::vector<std::string_view> &arguments,
                             std::string_view place) {
    if (!isHost_ || arguments.size() < 3) return "";
    const auto read = [&](size_t pointer, std::string_view bytes) {
      return fmt::format("  call void @aicore_read_block({}, i64 {}){}\n", pointerOf(arguments[pointer]), bytes, place);
    };
    const std::string_view count = valueOf(arguments[2]);
    if (!arguments[2].starts_with("i64 ")) return "";
    if (callee == "memcmp") return read(0, count) + read(1, count);
    if (callee == "write" || (contains(callee, "basic_ostream") && callee.ends_with("5writeEPKcl")))
      return read(1, count);
    if (callee != "fwrite") return "";
    const std::string bytes = fmt::format("%bytes.{}", serial_++);
    return fmt::format("  {} = mul i64 {}, {}\n", bytes, valueOf(arguments[1]), count) + read(0, bytes);
  }

  /// The back end copies a struct that is passed by value.
  std::string checkedValues(const std::vector<std::string_view> &arguments, std::string_view place) const {
    constexpr std::string_view kByValue = " byval(";
    std::string checks;
    for (const std::string_view argument : arguments) {
      const size_t at = argument.find(kByValue);
      if (at == kNone || isOwn(argument)) continue;
      const std::vector<std::string_view> type = splitOperands(argument.substr(at + kByValue.size()));
      if (type.empty()) continue;
      checks += fmt::format(
          "  call void @aicore_read_block({}, i64 ptrtoint (ptr getelementptr ({}, ptr null, i32 1) to i64)){}\n",
          pointerOf(argument), type[0], place);
    }
    return checks;
  }
};

/// The operands of an instruction that it reads or writes through, or turns into something else.
std::vector<std::string_view> usedPointersOf(std::string_view line) {
  const std::string_view opcode = opcodeOf(line);
  if (opcode == "call") {
    const std::string_view callee = calleeOf(line);
    return callee.starts_with("llvm.mem") || (callee.starts_with("aicore_") && callee.ends_with("_block"))
               ? argumentsOf(line)
               : std::vector<std::string_view>();
  }
  const bool isCast = opcode == "addrspacecast" || opcode == "ptrtoint",
             isAccess = opcode == "load" || opcode == "store";
  const std::vector<std::string_view> operands =
      isCast || isAccess ? operandsOf(line) : std::vector<std::string_view>();
  if (isCast && !operands.empty()) return {operands[0].substr(0, operands[0].rfind(" to "))};
  return operands.size() > 1 ? std::vector{operands[1]} : std::vector<std::string_view>();
}

std::string withUbResolved(std::string_view line, size_t &serial) {
  std::string calls, changed;
  size_t copied = 0;
  for (const std::string_view operand : usedPointersOf(line)) {
    if (!operand.starts_with(kUbPointer)) continue;
    const std::string_view value = valueOf(operand);
    const auto at = static_cast<size_t>(value.data() - line.data());
    calls += fmt::format("  %ub.{} = call ptr @aicore_ub_pointer(ptr {}){}\n", serial, value, debugSuffixOf(line));
    changed.append(line.substr(copied, at - copied)).append(fmt::format("%ub.{}", serial++));
    copied = at + value.size();
  }
  return calls + changed.append(line.substr(copied));
}

std::string withoutSpaces(std::string_view line) {
  constexpr std::string_view kSpace = " addrspace(", kCast = "addrspacecast";
  std::string plain;
  for (size_t i = 0; i < line.size();) {
    const std::string_view rest = line.substr(i);
    if (rest.starts_with(kSpace)) {
      i += std::min(rest.find(')'), rest.size()) + 1;
    } else if (rest.starts_with(kCast) && i > 0 && line[i - 1] == ' ') {
      plain += "bitcast";
      i += kCast.size();
    } else {
      const size_t length = rest[0] == '"' ? std::min(rest.find('"', 1), rest.size() - 1) + 1 : 1;
      plain += rest.substr(0, length);
      i += length;
    }
  }
  return plain;
}

} // namespace

void exposeBlockAccesses(Module &module, std::string_view sdkRoot, bool isHost) {
  BlockAccesses accesses(isHost);
  for (const Function &function : module.functions) {
    if (function.isDefined() && !function.place.file.starts_with(sdkRoot)) accesses.rewrite(module, function);
  }
  module.lines.emplace_back("declare ptr @aicore_copy_block(ptr, ptr, i64)\n"
                            "declare ptr @aicore_fill_block(ptr, i32, i64)\n"
                            "declare void @aicore_read_block(ptr, i64)");
}

void resolveUbPointers(Module &module) {
  size_t serial = 0;
  for (std::string &lines : module.lines) {
    if (lines.starts_with("  ") && contains(lines, kUbPointer))
      changeEachLine(lines, [&](std::string_view line) { return withUbResolved(line, serial); });
  }
}

void removeAddressSpaces(Module &module) {
  for (std::string &line : module.lines) {
    if (!line.starts_with('!') && contains(line, "addrspace")) line = withoutSpaces(line);
  }
}

} // namespace aicore::ir

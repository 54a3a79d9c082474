#include "frontend/ir/kernel_types.h"

#include <charconv>

#include "base/text/path.h"

namespace aicore {

void UnitUse::add(abi::Position position) {
  using enum abi::Position;
  cube |= position == A1 || position == A2 || position == B1 || position == B2 || position == CO1;
  vector |= position == VECIN || position == VECOUT || position == VECCALC;
}

namespace ir {
namespace {

constexpr std::array kCubeCalls{"aicore_mmad", "aicore_load_", "aicore_fixpipe", "aicore_copy_dn2nz"};
constexpr std::array kVectorCalls{"aicore_elementwise", "aicore_threads_begin", "aicore_function_enter",
                                  "aicore_ub_variable"};

/// The SDK marks the functions that tell which units a program needs.
void addMarkedCall(const Function &callee, std::string_view line, UnitUse &use) {
  const std::optional<std::string_view> meaning = callee.marked("uses");
  if (!meaning) return;
  use.cube |= meaning != "position";
  for (const std::string_view argument : argumentsOf(line)) {
    const std::string_view value = valueOf(argument);
    uint8_t position = 0;
    if (meaning == "position" && argument.starts_with("i8 ") &&
        std::from_chars(value.data(), value.data() + value.size(), position).ec == std::errc())
      use.add(static_cast<abi::Position>(position));
    use.vector |= meaning == "both unless" && value == "false";
  }
}

} // namespace

void addUnitsOf(const DeviceCode &code, Definition kernel, UnitUse &use) {
  code.walk(kernel, [&](Definition each) {
    for (const std::string &line : each.body()) {
      constexpr std::string_view kSpace = "addrspace(10";
      for (size_t at = 0; (at = line.find(kSpace, at)) != std::string::npos; at += kSpace.size()) {
        const char space = line[at + kSpace.size()];
        use.vector |= space == '2';
        use.cube |= space > '2';
      }
      const std::string_view callee = calleeOf(line);
      use.cube |= hasPrefix(callee, kCubeCalls) || callee == "aicore_fill";
      use.vector |= hasPrefix(callee, kVectorCalls);
      if (const Function *function = each.module->function(callee)) addMarkedCall(*function, line, use);
    }
  });
}

} // namespace ir
} // namespace aicore

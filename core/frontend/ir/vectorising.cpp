#include "frontend/ir/vectorising.h"

#include "base/text/words.h"

namespace aicore::ir {

void keepLoopsScalar(Module &module) {
  for (std::string &line : module.lines) {
    if (line.starts_with('!') && line.ends_with('}') && contains(line, " = distinct !{!"))
      line.insert(line.size() - 1, R"(, !{!"llvm.loop.isvectorized", i32 1})");
  }
}

void leaveUnhooked(Module &module) {
  // The back end can hang on vectors of half. This costs nothing, and keeps the loop around it scalar.
  constexpr std::string_view kObstacle =
      "  call void asm sideeffect \"\", \"\"() nounwind memory(inaccessiblemem: readwrite)\n";
  for (std::string &line : module.lines) {
    if (line.starts_with("attributes #")) line.insert(line.find('{') + 1, " nosanitize_coverage");
    else if (line.starts_with("  ") && (contains(line, " = load half") || contains(line, " to half")))
      line.insert(0, kObstacle);
  }
}

} // namespace aicore::ir

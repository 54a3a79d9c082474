#include "frontend/dialect/quiet_calls.h"

#include "base/text/words.h"

namespace aicore {

void quietenCalls(const Outline &outline, const Declaration &function, Edits &edits) {
  constexpr std::string_view kPrinting = " printf PRINTF DumpTensor DumpAccChkPoint aicorePrintTimeStamp asc_dump "
                                         "asc_dump_gm asc_dump_ubuf asc_dump_l1buf asc_dump_cbuf asc_dump_reg ";
  if (!outline.mentions("aicoreDumpsAreOff")) return;
  const Tokens tokens = outline.tokens;
  for (size_t i = function.open + 1; i < function.close; ++i) {
    if (tokens[i].is("failAssertion")) edits.replace(i, "ignoreAssertion");
    if (!tokens[i].isIdentifier() || !isListed(kPrinting, tokens[i].text)) continue;
    const bool isOthers = isAfterMemberAccess(tokens, i) || (tokens[i - 1].is("::") && !tokens[i - 2].is("AscendC")) ||
                          outline.declaresAnywhere(tokens[i].text);
    if (!isOthers) edits.replace(i, "aicorePrintNothing");
  }
}

} // namespace aicore

// A line of a tiling function's log.
#include <algorithm>
#include <string>

#include "aicore/library/abi.h"
#include "utils/log/asc_cpu_log.h"

namespace aicore::sdk::op {
namespace {

/// One letter for each value that the format takes. A star takes an integer.
std::string conversionsOf(const char *format) {
  std::string letters;
  while ((format = std::strchr(format, '%')) != nullptr) {
    const char *letter = format + 1 + std::strspn(format + 1, "-+ #.*0123456789hlzjtL");
    if (*letter == '\0') break;
    letters.append(std::count(format, letter, '*'), 'd');
    if (*letter != '%') letters += *letter;
    format = letter + 1;
  }
  return letters;
}

bool prints(char conversion, const PrintArgument &value) {
  using enum PrintArgument::Kind;
  if (conversion == 's' || conversion == 'p') return value.kind == Pointer;
  return std::strchr("fFeEgGaA", conversion) != nullptr ? value.kind == Real
                                                        : value.kind == Signed || value.kind == Unsigned;
}

} // namespace

void writeLog(const char *level, const char *function, Caller at, const char *format,
              std::initializer_list<PrintArgument> values) {
  if (!std::ranges::equal(conversionsOf(format), values, prints))
    abi::failWith(at("ASC_CPU_LOG"), abi::Fault::WrongType,
                  "the values of {} differ from its format in number or in type", {"ASC_CPU_LOG"}, "",
                  abi::Outcome::Warning);
  print("[%s] [%s:%u][%s] ", {level, at.file, at.line, function});
  print(format, values);
  if (!std::string_view(format).ends_with('\n')) print("\n", {});
}

} // namespace aicore::sdk::op

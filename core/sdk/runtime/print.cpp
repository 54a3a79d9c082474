// printf for device code: the format chooses the notation, and the argument's own type its width.
#include <cstdio>
#include <cstring>

#include "aicore/ascendc/debug.h"

namespace aicore::sdk {
namespace {

using Kind = PrintArgument::Kind;

constexpr size_t kLongestFlags = 24;

double asReal(const PrintArgument &argument) {
  if (argument.kind == Kind::Real) return argument.real;
  return argument.kind == Kind::Signed ? static_cast<double>(static_cast<int64_t>(argument.integer))
                                       : static_cast<double>(argument.integer);
}

uint64_t asInteger(const PrintArgument &argument, bool asUnsigned) {
  if (argument.kind == Kind::Real) return static_cast<uint64_t>(static_cast<int64_t>(argument.real));
  if (argument.kind == Kind::Pointer) return reinterpret_cast<uintptr_t>(argument.pointer);
  if (argument.bytes > sizeof(uint32_t)) return argument.integer;
  return asUnsigned ? uint64_t{static_cast<uint32_t>(argument.integer)}
                    : static_cast<uint64_t>(int64_t{static_cast<int32_t>(argument.integer)});
}

/// `flags` is the text between the percent sign and the length or conversion.
int printOne(const char *flags, size_t flagCount, char conversion, const PrintArgument &argument) {
  const bool isInteger = std::strchr("diuxXo", conversion) != nullptr;
  char format[kLongestFlags + 8];
  std::snprintf(format, sizeof format, "%%%.*s%s%c", static_cast<int>(flagCount), flags, isInteger ? "ll" : "",
                conversion);
  if (isInteger) return std::printf(format, asInteger(argument, conversion != 'd' && conversion != 'i'));
  if (conversion == 'c') return std::printf(format, static_cast<int>(argument.integer));
  if (conversion == 's') return std::printf(format, argument.pointer != nullptr ? argument.pointer : "(not a string)");
  if (conversion == 'p') return std::printf("0x%llx", static_cast<unsigned long long>(asInteger(argument, true)));
  return std::printf(format, asReal(argument));
}

} // namespace

int print(const char *format, std::initializer_list<PrintArgument> arguments) {
  const PrintArgument *next = arguments.begin();
  int written = 0;
  while (*format != '\0') {
    if (*format == '%') {
      const char *flags = format + 1;
      const size_t flagCount = std::strspn(flags, "-+ #.0123456789");
      const char *conversion = flags + flagCount + std::strspn(flags + flagCount, "hlzjtL");
      if (*conversion != '\0' && std::strchr("diuxXocspfFeEgGaA", *conversion) != nullptr &&
          flagCount <= kLongestFlags && next != arguments.end()) {
        written += printOne(flags, flagCount, *conversion, *next++);
        format = conversion + 1;
        continue;
      }
      if (*flags == '%') ++format;
    }
    std::putchar(*format++);
    ++written;
  }
  return written;
}

} // namespace aicore::sdk

// printf for device code: the format chooses the notation, and the argument's own type its width.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string>

#include "aicore/ascendc/debug.h"

namespace aicore::sdk {
namespace {

using Kind = PrintArgument::Kind;

double asReal(const PrintArgument &argument) {
  if (argument.kind == Kind::Real) return argument.real;
  return argument.kind == Kind::Signed ? static_cast<double>(static_cast<int64_t>(argument.integer))
                                       : static_cast<double>(argument.integer);
}

/// `bytes` is the width that the format asks for, which only h and hh make narrower than the argument's own.
uint64_t asInteger(const PrintArgument &argument, bool asUnsigned, size_t bytes) {
  if (argument.kind == Kind::Real) return static_cast<uint64_t>(static_cast<int64_t>(argument.real));
  if (argument.kind == Kind::Pointer) return reinterpret_cast<uintptr_t>(argument.pointer);
  const size_t unused = 64 - 8 * bytes;
  return asUnsigned ? argument.integer << unused >> unused
                    : static_cast<uint64_t>(static_cast<int64_t>(argument.integer << unused) >> unused);
}

/// `flags` is the text between the percent sign and `length`.
int printOne(const std::string &flags, std::string_view length, char conversion, const PrintArgument &argument) {
  const bool isInteger = std::strchr("diuxXo", conversion) != nullptr;
  const std::string text = '%' + flags + (isInteger ? "ll" : "") + conversion;
  const char *format = text.c_str();
  const bool isLong = argument.bytes > 4 || (!length.empty() && length[0] != 'h');
  const size_t bytes = length == "hh" ? 1 : length == "h" ? 2 : isLong ? 8 : 4;
  if (isInteger) return std::printf(format, asInteger(argument, conversion != 'd' && conversion != 'i', bytes));
  if (conversion == 'c') return std::printf(format, static_cast<int>(argument.integer));
  if (conversion == 's') return std::printf(format, argument.pointer != nullptr ? argument.pointer : "(not a string)");
  if (conversion == 'p') return std::printf("0x%llx", static_cast<unsigned long long>(asInteger(argument, true, 8)));
  return std::printf(format, asReal(argument));
}

} // namespace

int print(const char *format, std::initializer_list<PrintArgument> arguments) {
  const PrintArgument *next = arguments.begin();
  // The device stores the format, eight bytes for each argument, and the strings. The eight is assumed.
  auto stored = static_cast<int64_t>(std::strlen(format) + 1 + sizeof(uint64_t) * arguments.size());
  int written = 0;
  while (*format != '\0') {
    if (*format == '%') {
      std::string flags(format + 1, std::strspn(format + 1, "-+ #.*0123456789"));
      const char *modifiers = format + 1 + flags.size();
      const std::string_view length(modifiers, std::strspn(modifiers, "hlzjtL"));
      const char conversion = modifiers[length.size()];
      if (conversion != '\0' && std::strchr("diuxXocspfFeEgGaA", conversion) != nullptr &&
          arguments.end() - next > std::count(flags.begin(), flags.end(), '*')) {
        for (size_t star = 0; (star = flags.find('*')) != std::string::npos;)
          flags.replace(star, 1, std::to_string(static_cast<int>(next++->integer)));
        const int printed = printOne(flags, length, conversion, *next++);
        written += printed;
        if (conversion == 's') stored += printed + 1;
        format = modifiers + length.size() + 1;
        continue;
      }
      if (format[1] == '%') ++format;
    }
    std::putchar(*format++);
    ++written;
  }
  abi::aicore_count_print(stored);
  return written;
}

void printDump(const abi::Site *site, const abi::Tensor &tensor, const abi::Dump &dump) {
  std::fputs(abi::aicore_dump(site, &tensor, &dump), stdout);
}

int32_t writeTensor(const abi::Site *site, const abi::Tensor &tensor, const char *path) {
  const uint8_t *data = abi::aicore_peek(site, &tensor);
  if (data == nullptr) return 0;
  std::FILE *file = std::fopen(path, "wb");
  if (file == nullptr) return -1;
  const bool isWhole = std::fwrite(data, 1, tensor.bytes, file) == static_cast<size_t>(tensor.bytes);
  return std::fclose(file) == 0 && isWhole ? 0 : -1;
}

} // namespace aicore::sdk

#include "binary/module.h"

#include <algorithm>
#include <array>

namespace aicore {
namespace {

constexpr uint8_t kImportSection = 2, kExportSection = 7;
constexpr uint8_t kFunctionKind = 0, kMemoryKind = 2;
constexpr uint8_t kFunctionIndexRelocation = 0;
constexpr char kCallOpcode = 0x10;

bool hasAddend(uint8_t relocation) {
  constexpr std::array kWithAddend{3, 4, 5, 8, 9, 11, 14, 15, 16, 17, 21, 22, 23, 25};
  return std::ranges::find(kWithAddend, relocation) != kWithAddend.end();
}

} // namespace

Module::Module(std::string_view bytes) {
  ByteReader reader(bytes);
  reader.take(kHeaderBytes);
  while (!reader.atEnd()) {
    const uint8_t id = reader.byte();
    const std::string_view content = reader.sized();
    ByteReader inside(content);
    if (id == kCustomSection) {
      const std::string_view name = inside.sized();
      customSections[name] = inside.rest();
      continue;
    }
    standardSections.push_back({id, content});
    if (id == kImportSection) readImports(inside);
    if (id == kExportSection) readExports(inside);
    if (id == kCodeSection) readCode(content);
  }
  readCalls(ByteReader(customSections["reloc.CODE"]));
}

std::optional<uint32_t> Module::functionNamed(std::string_view name) const {
  const auto entry = functionIndices.find(name);
  return entry != functionIndices.end() ? std::optional(entry->second) : std::nullopt;
}

void Module::readImports(ByteReader reader) {
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count) {
    reader.sized();
    const std::string_view name = reader.sized();
    const uint8_t kind = reader.byte();
    if (kind != kFunctionKind && kind != kMemoryKind)
      throw std::runtime_error("the program imports something other than functions and memory");
    const uint32_t typeOrFlags = reader.unsignedLeb();
    if (kind == kFunctionKind) {
      functionIndices[name] = importedFunctions++;
    } else {
      memoryPages = reader.unsignedLeb();
      if ((typeOrFlags & 1) != 0) reader.unsignedLeb();
    }
  }
}

void Module::readExports(ByteReader reader) {
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count) {
    const std::string_view name = reader.sized();
    const uint8_t kind = reader.byte();
    const uint32_t index = reader.unsignedLeb();
    if (kind == kFunctionKind) functionIndices[name] = index;
  }
}

void Module::readCode(std::string_view content) {
  code = content;
  ByteReader reader(content);
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count) {
    const size_t size = reader.sized().size();
    functions.push_back({static_cast<uint32_t>(reader.position() - size), static_cast<uint32_t>(reader.position())});
  }
}

void Module::readCalls(ByteReader reader) {
  reader.unsignedLeb();
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count) {
    const uint8_t type = reader.byte();
    const uint32_t offset = reader.unsignedLeb();
    reader.unsignedLeb();
    if (hasAddend(type)) reader.signedLeb();
    const auto function = std::ranges::upper_bound(functions, offset, {}, &Function::end);
    if (type != kFunctionIndexRelocation || function == functions.end() || code.at(offset - 1) != kCallOpcode) continue;
    function->calls.push_back({offset - 1, ByteReader(code.substr(offset)).unsignedLeb()});
  }
}

} // namespace aicore

#include "frontend/binary/module.h"

#include <algorithm>

#include "frontend/binary/opcodes.h"

namespace aicore {
namespace {

constexpr uint32_t kMostLocals = 50000;

Module::Function readFunction(std::string_view body, uint32_t begin) {
  Module::Function function{begin, static_cast<uint32_t>(begin + body.size())};
  ByteReader reader(body);
  for (uint32_t localGroups = reader.unsignedLeb(), locals = 0; localGroups > 0; --localGroups) {
    locals += std::min(reader.unsignedLeb(), kMostLocals + 1);
    if (locals > kMostLocals) throw std::runtime_error("a function has more locals than engines take");
    reader.byte();
  }
  function.body = static_cast<uint32_t>(begin + reader.position());
  while (!reader.atEnd()) {
    const auto offset = static_cast<uint32_t>(begin + reader.position());
    const uint8_t opcode = reader.byte();
    ByteReader immediates = reader;
    skipImmediates(opcode, reader);
    const auto end = static_cast<uint32_t>(begin + reader.position());
    if (opcode == opcode::kCall) function.calls.push_back({offset, end, immediates.unsignedLeb()});
    if (opcode == opcode::kCallIndirect) function.indirectTypes.push_back(immediates.unsignedLeb());
    if (opcode == opcode::kLoop) function.loops.push_back(end);
  }
  return function;
}

} // namespace

Module::Module(std::string_view bytes) {
  ByteReader reader(bytes);
  header_ = reader.take(kHeaderBytes);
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
    if (id == kTypeSection) readTypes(inside);
    if (id == kImportSection) readImports(inside);
    if (id == kFunctionSection) readFunctionTypes(inside);
    if (id == kExportSection) readExports(inside);
    if (id == kElementSection) readElements(inside);
    if (id == kCodeSection) readCode(content);
  }
}

std::string_view Module::codeOf(std::string_view bytes) {
  ByteReader reader(bytes);
  reader.take(kHeaderBytes);
  while (reader.byte() != kCodeSection) reader.sized();
  return reader.sized();
}

std::string Module::with(const std::map<uint8_t, std::string> &contents) const {
  std::string bytes(header_);
  for (const auto &[id, content] : standardSections) {
    bytes += static_cast<char>(id);
    appendSized(bytes, contents.contains(id) ? contents.at(id) : content);
  }
  return bytes;
}

std::optional<uint32_t> Module::functionNamed(std::string_view name) const {
  const auto entry = indices_.find(name);
  return entry != indices_.end() ? std::optional(entry->second) : std::nullopt;
}

uint32_t Module::required(std::string_view name) const {
  if (!indices_.contains(name)) throw std::runtime_error("it was linked without its runtime");
  return indices_.at(name);
}

ByteReader Module::bodyOf(uint32_t index) const {
  ByteReader reader(code.substr(0, function(index).end));
  reader.take(function(index).body);
  return reader;
}

void Module::readTypes(ByteReader reader) {
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count) {
    reader.byte();
    types_.push_back({reader.sized(), reader.sized()});
  }
}

void Module::readFunctionTypes(ByteReader reader) {
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count) functionTypes_.push_back(reader.unsignedLeb());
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
      indices_[name] = importedFunctions++;
      functionTypes_.push_back(typeOrFlags);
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
    if (kind == kFunctionKind || kind == kGlobalKind) indices_[name] = index;
  }
}

/// The linker makes only active segments, each at a constant place.
void Module::readElements(ByteReader reader) {
  for (uint32_t segments = reader.unsignedLeb(); segments > 0; --segments) {
    reader.byte();
    skipImmediates(reader.byte(), reader);
    reader.byte();
    for (uint32_t count = reader.unsignedLeb(); count > 0; --count) table.push_back(reader.unsignedLeb());
  }
}

void Module::readCode(std::string_view content) {
  code = content;
  ByteReader reader(content);
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count) {
    const std::string_view body = reader.sized();
    functions.push_back(readFunction(body, static_cast<uint32_t>(reader.position() - body.size())));
  }
}

} // namespace aicore

#include "frontend/binary/code_edits.h"

#include <algorithm>
#include <utility>

#include "base/numeric/sorting.h"

namespace aicore {
namespace {

constexpr uint8_t kV128Load = 0x00, kV128Store = 0x0b, kAnyAlignment = 0;

void appendCustomSection(std::string &bytes, std::string_view name, std::string_view content) {
  std::string section;
  appendSized(section, name);
  bytes += static_cast<char>(Module::kCustomSection);
  appendSized(bytes, section.append(content));
}

} // namespace

Instructions &Instructions::load(uint8_t type, size_t offset) {
  if (type == value_type::kV128) op(opcode::kSimdPrefix).op(kV128Load);
  else op(opcode::kI32Load + value_type::kI32 - type);
  return op(kAnyAlignment, offset);
}

Instructions &Instructions::store(uint8_t type, size_t offset) {
  if (type == value_type::kV128) op(opcode::kSimdPrefix).op(kV128Store);
  else op(opcode::kI32Store + value_type::kI32 - type);
  return op(kAnyAlignment, offset);
}

Locals::Locals(const Module &module, uint32_t index)
    : types(module.signatureOf(index).parameters), function_(module.function(index)), parameters_(types.size()) {
  ByteReader reader(module.code.substr(function_.begin));
  for (uint32_t groups = reader.unsignedLeb(); groups > 0; --groups) {
    const uint32_t count = reader.unsignedLeb();
    types.append(count, static_cast<char>(reader.byte()));
  }
}

void Locals::declare(std::vector<CodeEdit> &edits) const {
  std::string groups;
  size_t count = 0;
  for (size_t first = parameters_; first < types.size(); ++count) {
    const size_t end = std::min(types.find_first_not_of(types[first], first), types.size());
    appendLeb(groups, end - first);
    groups += types[std::exchange(first, end)];
  }
  CodeEdit &edit = edits.emplace_back(CodeEdit{function_.begin, function_.body, ""});
  appendLeb(edit.code, count);
  edit.code += groups;
}

std::string editedCode(const Module &module, std::vector<CodeEdit> edits, std::vector<ProgramInfo::Row> &rows) {
  // An insertion goes before what replaces the code at its place.
  sortBy(edits, [](const CodeEdit &edit) { return 2.0 * edit.begin + (edit.end > edit.begin ? 1 : 0); });
  std::string code;
  auto row = rows.begin();
  auto edit = edits.begin();
  const auto copy = [&](uint32_t from, uint32_t to) {
    for (; row != rows.end() && row->offset <= to; ++row)
      row->offset = static_cast<uint32_t>(code.size() + std::max(row->offset, from) - from);
    code += module.code.substr(from, to - from);
  };
  appendLeb(code, module.functions.size());
  for (const Module::Function &function : module.functions) {
    const size_t sizeAt = code.size();
    code.append(kPaddedLebBytes, '\0');
    uint32_t copied = function.begin;
    for (; edit != edits.end() && edit->begin < function.end; ++edit) {
      copy(copied, edit->begin);
      code += edit->code;
      copied = edit->end;
    }
    copy(copied, function.end);
    code.replace(sizeAt, kPaddedLebBytes, paddedLeb(code.size() - sizeAt - kPaddedLebBytes));
  }
  for (; row != rows.end(); ++row) row->offset = static_cast<uint32_t>(code.size());
  return code;
}

std::string withProgramInfo(std::string module, ProgramInfo info) {
  const auto codeStart = static_cast<uint32_t>(Module::codeOf(module).data() - module.data());
  for (ProgramInfo::Row &row : info.rows) row.offset += codeStart;
  // The module's name tells its frames from the core's in a stack trace.
  appendCustomSection(module, "name",
                      std::string_view("\0\x0f\x0e"
                                       "aicore-program",
                                       17));
  appendCustomSection(module, ProgramInfo::kSectionName, info.encode());
  return module;
}

} // namespace aicore

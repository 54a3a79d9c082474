// Changing the code of a linked module, and keeping its line table true.
#pragma once

#include "frontend/binary/module.h"
#include "frontend/binary/opcodes.h"
#include "frontend/binary/program_info.h"

namespace aicore {

/// Replaces part of the code section's content.
struct CodeEdit {
  uint32_t begin, end;
  std::string code;
};

/// Instructions, as they are written one after another.
struct Instructions {
  std::string bytes;

  Instructions &op(uint8_t opcode) {
    bytes += static_cast<char>(opcode);
    return *this;
  }
  Instructions &op(uint8_t opcode, size_t number) {
    appendLeb(op(opcode).bytes, number);
    return *this;
  }
  /// A block, loop or `if` with no result.
  Instructions &open(uint8_t opcode) { return op(opcode).op(value_type::kNoResult); }
  Instructions &load(uint8_t type, size_t offset);
  Instructions &store(uint8_t type, size_t offset);
};

/// A function's parameters and locals, to which a pass may add.
class Locals {
public:
  /// A byte for each.
  std::string types;

  Locals(const Module &module, uint32_t index);

  uint32_t add(uint8_t type) {
    types += static_cast<char>(type);
    return static_cast<uint32_t>(types.size() - 1);
  }
  void declare(std::vector<CodeEdit> &edits) const;

private:
  const Module::Function &function_;
  size_t parameters_;
};

/// The code section's new content. The rows' offsets, which count from its start, move with their instructions.
std::string editedCode(const Module &module, std::vector<CodeEdit> edits, std::vector<ProgramInfo::Row> &rows);

/// Attaches the information, whose rows' offsets count from the start of the code section's content.
std::string withProgramInfo(std::string module, ProgramInfo info);

} // namespace aicore

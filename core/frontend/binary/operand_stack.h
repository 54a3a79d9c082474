// Follows the types on a function's operand stack, in a module whose memory has been narrowed.
#pragma once

#include "frontend/binary/module.h"

namespace aicore {

class OperandStack {
public:
  /// A byte for each type, from the bottom.
  std::string types;

  OperandStack(const Module &module, const std::string &locals) : module_(module), locals_(locals) {}

  /// `immediates` follows the instruction's first byte.
  void apply(uint8_t op, ByteReader immediates);

private:
  const Module &module_;
  const std::string &locals_;
  /// What the stack will hold at the end of each open block.
  std::vector<std::string> blocks_;

  void replace(size_t taken, std::string_view given);
};

} // namespace aicore

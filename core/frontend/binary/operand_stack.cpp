#include "frontend/binary/operand_stack.h"

#include <algorithm>
#include <span>

#include "frontend/binary/opcodes.h"

namespace aicore {
namespace {

using namespace value_type;

/// Holds for the opcodes after the last entry's, up to `last`.
struct Effect {
  uint8_t last, taken;
  /// 0 for none.
  uint8_t given;
};

/// From the first load on.
constexpr Effect kScalarEffects[]{{0x28, 1, kI32}, {0x29, 1, kI64}, {0x2a, 1, kF32}, {0x2b, 1, kF64}, {0x2f, 1, kI32},
                                  {0x35, 1, kI64}, {0x3e, 2, 0},    {0x3f, 0, kI32}, {0x40, 1, kI32}, {0x41, 0, kI32},
                                  {0x42, 0, kI64}, {0x43, 0, kF32}, {0x44, 0, kF64}, {0x45, 1, kI32}, {0x4f, 2, kI32},
                                  {0x50, 1, kI32}, {0x66, 2, kI32}, {0x69, 1, kI32}, {0x78, 2, kI32}, {0x7b, 1, kI64},
                                  {0x8a, 2, kI64}, {0x91, 1, kF32}, {0x98, 2, kF32}, {0x9f, 1, kF64}, {0xa6, 2, kF64},
                                  {0xab, 1, kI32}, {0xb1, 1, kI64}, {0xb6, 1, kF32}, {0xbb, 1, kF64}, {0xbc, 1, kI32},
                                  {0xbd, 1, kI64}, {0xbe, 1, kF32}, {0xbf, 1, kF64}, {0xc1, 1, kI32}, {0xc4, 1, kI64}};
constexpr Effect kMiscEffects[]{{0x03, 1, kI32}, {0x07, 1, kI64}, {0x0b, 3, 0}};
constexpr Effect kSimdEffects[]{
    {0x0a, 1, kV128}, {0x0b, 2, 0},     {0x0c, 0, kV128}, {0x0e, 2, kV128}, {0x14, 1, kV128}, {0x16, 1, kI32},
    {0x17, 2, kV128}, {0x19, 1, kI32},  {0x1a, 2, kV128}, {0x1b, 1, kI32},  {0x1c, 2, kV128}, {0x1d, 1, kI64},
    {0x1e, 2, kV128}, {0x1f, 1, kF32},  {0x20, 2, kV128}, {0x21, 1, kF64},  {0x4c, 2, kV128}, {0x4d, 1, kV128},
    {0x51, 2, kV128}, {0x52, 3, kV128}, {0x53, 1, kI32},  {0x57, 2, kV128}, {0x5b, 2, 0},     {0x62, 1, kV128},
    {0x64, 1, kI32},  {0x66, 2, kV128}, {0x6a, 1, kV128}, {0x73, 2, kV128}, {0x75, 1, kV128}, {0x79, 2, kV128},
    {0x7a, 1, kV128}, {0x7b, 2, kV128}, {0x81, 1, kV128}, {0x82, 2, kV128}, {0x84, 1, kI32},  {0x86, 2, kV128},
    {0x8a, 1, kV128}, {0x93, 2, kV128}, {0x94, 1, kV128}, {0x9f, 2, kV128}, {0xa1, 1, kV128}, {0xa4, 1, kI32},
    {0xaa, 1, kV128}, {0xbf, 2, kV128}, {0xc1, 1, kV128}, {0xc4, 1, kI32},  {0xca, 1, kV128}, {0xdf, 2, kV128},
    {0xe3, 1, kV128}, {0xeb, 2, kV128}, {0xef, 1, kV128}, {0xf7, 2, kV128}, {0xff, 1, kV128}};

Effect effectOf(uint8_t op, ByteReader immediates) {
  const bool isPrefix = op == opcode::kMiscPrefix || op == opcode::kSimdPrefix;
  using Effects = std::span<const Effect>;
  const Effects effects = !isPrefix                   ? Effects(kScalarEffects)
                          : op == opcode::kMiscPrefix ? Effects(kMiscEffects)
                                                      : Effects(kSimdEffects);
  const auto effect = std::ranges::lower_bound(effects, isPrefix ? immediates.unsignedLeb() : op, {}, &Effect::last);
  if (op < opcode::kI32Load || effect == effects.end()) throw std::runtime_error("it has an unknown instruction");
  return *effect;
}

} // namespace

/// Code that cannot be reached may take what is not there.
void OperandStack::replace(size_t taken, std::string_view given) {
  types.resize(types.size() - std::min(taken, types.size()));
  types += given;
}

void OperandStack::apply(uint8_t op, ByteReader immediates) {
  using namespace opcode;
  switch (op) {
  case kIf: replace(1, ""); [[fallthrough]];
  case kBlock:
  case kLoop:
    blocks_.push_back(types);
    if (const uint8_t result = immediates.byte(); result != kNoResult) blocks_.back() += static_cast<char>(result);
    break;
  case kEnd:
    if (blocks_.empty()) break;
    types = std::move(blocks_.back());
    blocks_.pop_back();
    break;
  case kUnreachable:
  case kBranch:
  case kBranchTable:
  case kReturn: types.clear(); break;
  case kNop:
  case kLocalTee: break;
  case kBranchIf:
  case kDrop:
  case kLocalSet:
  case kGlobalSet: replace(1, ""); break;
  case kSelect: replace(2, ""); break;
  case kLocalGet: types += locals_.at(immediates.unsignedLeb()); break;
  // The linker's globals are all addresses.
  case kGlobalGet: types += static_cast<char>(kI64); break;
  case kCall:
  case kCallIndirect: {
    const uint32_t target = immediates.unsignedLeb();
    const Module::Signature callee = op == kCall ? module_.signatureOf(target) : module_.signature(target);
    replace(callee.parameters.size() + (op == kCall ? 0 : 1), callee.results);
    break;
  }
  default: {
    const Effect effect = effectOf(op, immediates);
    replace(effect.taken, std::string(effect.given != 0 ? 1 : 0, static_cast<char>(effect.given)));
  }
  }
}

} // namespace aicore

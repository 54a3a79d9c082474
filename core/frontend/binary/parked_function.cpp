#include "frontend/binary/parked_function.h"

#include <algorithm>

#include "frontend/binary/opcodes.h"
#include "frontend/binary/operand_stack.h"

namespace aicore {
namespace {

using namespace value_type;

/// A frame starts with the result of the call that it waits in, whatever its type.
constexpr uint32_t kResultBytes = 16;

/// A function's waiting calls are numbered from 1, and a new local holds the one that it is going back to, or 0. Each
/// block or loop with such calls inside starts with a jump to the part that has that one. LLVM leaves no operand on
/// the stack across the start of a block, and those under a call go into locals, so a new block can end at either.
class Splitter {
public:
  Splitter(const Module &module, uint32_t index, const Parking &parking, std::vector<CodeEdit> &edits)
      : module_(module), index_(index), parking_(parking), edits_(edits), locals_(module, index),
        stack_(module, locals_.types), saved_(locals_.add(kI32)), wait_(locals_.add(kI32)) {}

  void run(uint32_t number) {
    ByteReader reader = module_.bodyOf(index_);
    findParts(reader);
    const size_t entry = edits_.size();
    edits_.push_back({module_.function(index_).body, module_.function(index_).body, ""});
    scopes_ = {{.index = 0, .added = 1}};
    Instructions firstJump;
    jumpToPart(firstJump);
    while (!reader.atEnd() && !scopes_.empty()) rewrite(reader);
    if (!reader.atEnd() || !scopes_.empty()) throw std::runtime_error("a function's blocks do not match");
    // Only now are all the locals known.
    edits_.back().code = leaving(number).bytes;
    edits_[entry].code = entering().bytes + firstJump.bytes;
    locals_.declare(edits_);
  }

private:
  /// A waiting call, or a block or loop that has some.
  struct Part {
    uint32_t firstWait, waits;
  };
  struct Scope {
    size_t index;
    /// New blocks that are open directly inside it.
    uint32_t added = 0;
    uint32_t firstWait = 1;
  };

  const Module &module_;
  const uint32_t index_;
  const Parking &parking_;
  std::vector<CodeEdit> &edits_;
  Locals locals_;
  OperandStack stack_;
  const uint32_t saved_, wait_;
  /// By type.
  std::map<uint8_t, uint32_t> results_;
  std::map<uint8_t, std::vector<uint32_t>> spills_;
  /// For the function, and then for each block and loop in order.
  std::vector<std::vector<Part>> parts_{1};
  std::vector<Scope> scopes_{{0}};
  uint32_t opened_ = 0, waits_ = 0;

  static bool opensScope(uint8_t op) { return op == opcode::kBlock || op == opcode::kLoop || op == opcode::kIf; }

  /// Of the call, if it may wait.
  std::optional<Module::Signature> waitingCall(uint8_t op, ByteReader immediates) const {
    if (op != opcode::kCall && op != opcode::kCallIndirect) return std::nullopt;
    const uint32_t target = immediates.unsignedLeb();
    if (!(op == opcode::kCall ? parking_.calls.functions : parking_.calls.types).contains(target)) return std::nullopt;
    return op == opcode::kCall ? module_.signatureOf(target) : module_.signature(target);
  }

  void findParts(ByteReader reader) {
    for (uint32_t next = 1; !reader.atEnd();) {
      const uint8_t op = reader.byte();
      if (waitingCall(op, reader)) {
        parts_[scopes_.back().index].push_back({next++, 1});
      } else if (opensScope(op)) {
        scopes_.push_back({.index = parts_.size(), .firstWait = next});
        parts_.emplace_back();
      } else if (op == opcode::kEnd && scopes_.size() > 1) {
        const uint32_t first = scopes_.back().firstWait;
        scopes_.pop_back();
        if (next > first) parts_[scopes_.back().index].push_back({first, next - first});
      }
      skipImmediates(op, reader);
    }
  }

  /// Returns the frame's size.
  uint32_t moveLocals(Instructions &code, bool saves) const {
    uint32_t offset = kResultBytes;
    for (uint32_t local = 0; local < locals_.types.size(); ++local) {
      const auto type = static_cast<uint8_t>(locals_.types[local]);
      const bool isResult = results_.contains(type) && results_.at(type) == local;
      if (local == saved_ || (saves && isResult)) continue;
      code.op(opcode::kLocalGet, saved_);
      if (saves) code.op(opcode::kLocalGet, local).store(type, offset);
      else code.load(type, isResult ? 0 : offset).op(opcode::kLocalSet, local);
      if (!isResult) offset += type == kV128 ? 16 : 8;
    }
    return offset;
  }

  Instructions entering() const {
    Instructions code;
    code.op(opcode::kGlobalGet, parking_.parked).op(opcode::kLocalTee, saved_).open(opcode::kIf);
    moveLocals(code.op(opcode::kI32Const, 0).op(opcode::kGlobalSet, parking_.parked), false);
    return code.op(opcode::kEnd).open(opcode::kBlock);
  }

  /// The outermost new block ends where the locals are saved. What is returned then is never used.
  Instructions leaving(uint32_t number) {
    Instructions stores, code;
    code.op(opcode::kReturn).op(opcode::kEnd).op(opcode::kI32Const, number);
    code.op(opcode::kI32Const, moveLocals(stores, true)).op(opcode::kCall, parking_.park).op(opcode::kLocalSet, saved_);
    code.bytes += stores.bytes;
    for (const char type : module_.signatureOf(index_).results) code.op(opcode::kLocalGet, saved_).load(type, 0);
    return code.op(opcode::kEnd);
  }

  void jumpToPart(Instructions &code) {
    const std::vector<Part> &parts = parts_[scopes_.back().index];
    if (parts.empty()) return;
    scopes_.back().added += parts.size();
    for (size_t i = 0; i < parts.size(); ++i) code.open(opcode::kBlock);
    code.op(opcode::kLocalGet, wait_).open(opcode::kIf);
    for (size_t i = 0; i + 1 < parts.size(); ++i) {
      code.op(opcode::kLocalGet, wait_).op(opcode::kI32Const, parts[i].firstWait + parts[i].waits);
      code.op(opcode::kI32LessUnsigned).op(opcode::kBranchIf, i + 1);
    }
    code.op(opcode::kBranch, parts.size()).op(opcode::kEnd);
  }

  Instructions &startPart(Instructions &code) {
    --scopes_.back().added;
    return code.op(opcode::kEnd);
  }

  uint32_t movedLabel(size_t label) const {
    size_t moved = label;
    for (size_t i = 0; i <= label; ++i) moved += scopes_.at(scopes_.size() - 1 - i).added;
    return static_cast<uint32_t>(moved);
  }

  /// A local for each operand, from the bottom.
  std::vector<uint32_t> placesOfOperands(bool endsInResult) {
    std::vector<uint32_t> places;
    std::map<uint8_t, size_t> taken;
    for (const char each : stack_.types) {
      const auto type = static_cast<uint8_t>(each);
      if (endsInResult && places.size() + 1 == stack_.types.size()) {
        places.push_back(results_.contains(type) ? results_[type] : results_[type] = locals_.add(type));
        continue;
      }
      if (taken[type] == spills_[type].size()) spills_[type].push_back(locals_.add(type));
      places.push_back(spills_[type][taken[type]++]);
    }
    return places;
  }

  void parkAfterCall(Instructions &code, bool hasResult) {
    const std::vector<uint32_t> places = placesOfOperands(hasResult);
    for (auto place = places.rbegin(); place != places.rend(); ++place) code.op(opcode::kLocalSet, *place);
    code.op(opcode::kI32Const, ++waits_).op(opcode::kLocalSet, wait_);
    code.op(opcode::kGlobalGet, parking_.parked).op(opcode::kBranchIf, movedLabel(scopes_.size() - 1) - 1);
    startPart(code).op(opcode::kI32Const, 0).op(opcode::kLocalSet, wait_);
    for (const uint32_t place : places) code.op(opcode::kLocalGet, place);
  }

  void rewrite(ByteReader &reader) {
    const auto begin = static_cast<uint32_t>(reader.position());
    const uint8_t op = reader.byte();
    ByteReader immediates = reader;
    stack_.apply(op, reader);
    skipImmediates(op, reader);
    const std::string_view original = module_.code.substr(begin, reader.position() - begin);
    Instructions code;
    if (op == opcode::kBranch || op == opcode::kBranchIf) {
      code.op(op, movedLabel(immediates.unsignedLeb()));
    } else if (op == opcode::kBranchTable) {
      const uint32_t labels = immediates.unsignedLeb();
      code.op(op, labels);
      for (uint32_t i = 0; i <= labels; ++i) appendLeb(code.bytes, movedLabel(immediates.unsignedLeb()));
    } else if (const std::optional<Module::Signature> callee = waitingCall(op, immediates)) {
      if (op == opcode::kCall && immediates.unsignedLeb() < module_.importedFunctions)
        code.op(opcode::kI32Const, 1).op(opcode::kGlobalSet, parking_.parked);
      else code.bytes = original;
      parkAfterCall(code, !callee->results.empty());
    } else if (opensScope(op)) {
      if (!parts_[++opened_].empty()) startPart(code).bytes += original;
      scopes_.push_back({opened_});
      jumpToPart(code);
    } else if (op == opcode::kEnd) {
      scopes_.pop_back();
      if (scopes_.empty()) code.op(op);
    }
    if (!code.bytes.empty()) edits_.push_back({begin, static_cast<uint32_t>(reader.position()), code.bytes});
  }
};

} // namespace

void addParkingEdits(const Module &module, uint32_t index, uint32_t number, const Parking &parking,
                     std::vector<CodeEdit> &edits) {
  Splitter(module, index, parking, edits).run(number);
}

} // namespace aicore

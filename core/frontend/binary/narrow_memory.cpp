#include "frontend/binary/narrow_memory.h"

#include "frontend/binary/opcodes.h"

namespace aicore {
namespace {

using namespace opcode;
using namespace value_type;

constexpr uint8_t kHasMaximum = 1, kMemoryCopy = 10, kMemoryFill = 11;

/// Narrows the addresses in one function. An operand above an address waits in a new local of its type.
class Narrower {
public:
  Narrower(const Module &module, uint32_t index, std::vector<CodeEdit> &edits)
      : reader_(module.bodyOf(index)), locals_(module, index), edits_(edits) {}

  void run() {
    while (!reader_.atEnd()) narrow(reader_);
    locals_.declare(edits_);
  }

private:
  ByteReader reader_;
  Locals locals_;
  std::vector<CodeEdit> &edits_;
  /// By type.
  std::map<uint8_t, uint32_t> spares_;
  /// Where the last instruction starts, if all that it does is push a value.
  std::optional<uint32_t> push_;

  size_t spare(uint8_t type) { return spares_.contains(type) ? spares_[type] : spares_[type] = locals_.add(type); }

  void insert(size_t place, const Instructions &code) {
    edits_.push_back({static_cast<uint32_t>(place), static_cast<uint32_t>(place), code.bytes});
  }

  void narrowAddress(uint32_t place, uint8_t operand) {
    if (operand == 0 || push_) return insert(operand == 0 ? place : *push_, Instructions().op(kI32Wrap));
    insert(place, Instructions().op(kLocalSet, spare(operand)).op(kI32Wrap).op(kLocalGet, spare(operand)));
  }

  /// The linker pads an offset to ten bytes, which older engines refuse. One past 32 bits still leaves the memory.
  void narrowOffset(uint8_t op, ByteReader reader) {
    if (op == kSimdPrefix) reader.unsignedLeb();
    reader.unsignedLeb();
    const auto begin = static_cast<uint32_t>(reader.position());
    const uint64_t offset = std::min<uint64_t>(reader.wideLeb(), UINT32_MAX);
    if (reader.position() - begin >= kPaddedLebBytes)
      edits_.push_back({begin, static_cast<uint32_t>(reader.position()), paddedLeb(offset)});
  }

  /// The operands are an address, then another or a byte, and then a length.
  void narrowBlock(uint32_t place, bool isCopy) {
    Instructions code;
    code.op(kLocalSet, spare(kI64));
    if (isCopy) code.op(kI32Wrap);
    code.op(kLocalSet, spare(kI32)).op(kI32Wrap).op(kLocalGet, spare(kI32)).op(kLocalGet, spare(kI64)).op(kI32Wrap);
    insert(place, code);
  }

  void narrow(ByteReader &reader) {
    const auto place = static_cast<uint32_t>(reader.position());
    const uint8_t op = reader.byte();
    if (const std::optional<MemoryAccess> access = memoryAccessOf(op, reader)) {
      narrowAddress(place, access->operand);
      narrowOffset(op, reader);
    } else if (op == kCallIndirect || op == kMemoryGrow) {
      narrowAddress(place, 0);
    } else if (op == kMiscPrefix) {
      const uint32_t code = ByteReader(reader).unsignedLeb();
      if (code == kMemoryCopy || code == kMemoryFill) narrowBlock(place, code == kMemoryCopy);
    }
    skipImmediates(op, reader);
    if (op == kMemorySize || op == kMemoryGrow) insert(reader.position(), Instructions().op(kI64Extend));
    push_ = op == kLocalGet || op == kI32Const || op == kI64Const ? std::optional(place) : std::nullopt;
  }
};

/// Copies a section's entries, each through `entry`, which changes bytes in place as it reads.
template <typename Entry> std::string withEntries(std::string_view content, Entry entry) {
  std::string changed(content);
  ByteReader reader(content);
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count) entry(reader, changed);
  return changed;
}

void narrowLimits(ByteReader &reader, std::string &bytes) {
  const uint8_t flags = reader.byte() & kHasMaximum;
  bytes[reader.position() - 1] = static_cast<char>(flags);
  reader.unsignedLeb();
  if (flags != 0) reader.unsignedLeb();
}

/// The linker makes only active segments, each at a constant place.
void narrowPlace(ByteReader &reader, std::string &bytes) {
  if (reader.byte() != 0 || reader.byte() != kI64Const) throw std::runtime_error("a segment has no fixed place");
  bytes[reader.position() - 1] = kI32Const;
  if (reader.wideLeb() > INT32_MAX) throw std::runtime_error("its static data is too large");
  reader.byte();
}

void narrowImport(ByteReader &reader, std::string &bytes) {
  reader.sized();
  reader.sized();
  if (reader.byte() == Module::kMemoryKind) narrowLimits(reader, bytes);
  else reader.unsignedLeb();
}

void narrowTable(ByteReader &reader, std::string &bytes) {
  reader.byte();
  narrowLimits(reader, bytes);
}

void narrowElements(ByteReader &reader, std::string &bytes) {
  narrowPlace(reader, bytes);
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count) reader.unsignedLeb();
}

void narrowData(ByteReader &reader, std::string &bytes) {
  narrowPlace(reader, bytes);
  reader.sized();
}

} // namespace

std::string withNarrowMemory(const Module &module, std::vector<ProgramInfo::Row> &rows) {
  std::vector<CodeEdit> edits;
  for (uint32_t i = 0; i < module.functions.size(); ++i) Narrower(module, module.importedFunctions + i, edits).run();
  std::map<uint8_t, std::string> contents{{Module::kCodeSection, editedCode(module, std::move(edits), rows)}};
  for (const auto &[id, content] : module.standardSections) {
    if (id == Module::kImportSection) contents[id] = withEntries(content, narrowImport);
    if (id == Module::kTableSection) contents[id] = withEntries(content, narrowTable);
    if (id == Module::kElementSection) contents[id] = withEntries(content, narrowElements);
    if (id == Module::kDataSection) contents[id] = withEntries(content, narrowData);
  }
  return module.with(contents);
}

} // namespace aicore

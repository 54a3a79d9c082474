#include "frontend/binary/instrument.h"

#include <algorithm>

#include <fmt/format.h>

#include "aicore/simt/access_log.h"
#include "frontend/binary/code_edits.h"
#include "frontend/binary/dwarf_lines.h"
#include "frontend/binary/narrow_memory.h"
#include "frontend/binary/opcodes.h"
#include "frontend/binary/program_info.h"

namespace aicore {
namespace {

constexpr uint32_t kPageBytes = 65536;

struct Hook {
  uint32_t checked;
  /// A compiler hook is dropped where it is not wanted; a block copy must stay.
  bool isRemovable;
};

std::map<uint32_t, Hook> findHooks(const Module &module) {
  std::map<uint32_t, Hook> hooks;
  const auto add = [&](std::string_view called, std::string_view replacement, bool isRemovable) {
    const auto from = module.functionNamed(called),
               to = module.functionNamed(fmt::format("aicore_hook_{}", replacement));
    if (from && to) hooks[*from] = {*to, isRemovable};
  };
  for (const char *kind : {"load", "store"}) {
    for (int bytes = 1; bytes <= 16; bytes *= 2)
      add(fmt::format("__sanitizer_cov_{}{}", kind, bytes), fmt::format("{}{}", kind, bytes), true);
  }
  for (const char *block : {"copy_block", "fill_block", "read_block"})
    add(fmt::format("aicore_{}", block), block, false);
  return hooks;
}

class Instrumenter {
public:
  Instrumenter(const Module &module, std::string_view projectRoot, std::string_view sdkRoot, ProgramInfo known)
      : info(std::move(known)), module_(module) {
    if (module.memoryPages > INT32_MAX / kPageBytes) throw std::runtime_error("its static data is too large");
    info.memoryEnd = module.memoryPages * kPageBytes;
    if (const auto section = module.customSections.find(".debug_line"); section != module.customSections.end())
      readLines(readDwarfLines(section->second), projectRoot, sdkRoot);
  }

  ProgramInfo info;

  void addHookEdits(std::vector<CodeEdit> &edits) const {
    const std::map<uint32_t, Hook> hooks = findHooks(module_);
    size_t hooked = 0;
    for (const Module::Function &function : module_.functions) {
      for (const Module::CallSite call : function.calls) {
        const auto hook = hooks.find(call.callee);
        if (hook == hooks.end()) continue;
        Instructions code;
        if (const std::optional<size_t> row = userRowAt(call.begin)) {
          code.op(opcode::kI32Const, *row * abi::CodeSite::kSerials + hooked++ % abi::CodeSite::kSerials);
          edits.push_back({call.begin, call.end, code.op(opcode::kCall, hook->second.checked).bytes});
        } else if (hook->second.isRemovable) {
          edits.push_back({call.begin, call.end, code.op(opcode::kDrop).bytes});
        }
      }
    }
  }

  /// The user's loops tell the model where they are, so that a run that is stopped can say so.
  void addTickEdits(std::vector<CodeEdit> &edits) const {
    constexpr uint32_t kTurnsPerTick = 1024;
    const std::optional<uint32_t> tick = module_.functionNamed("aicore_loop_tick");
    for (uint32_t index = module_.importedFunctions; tick && index < module_.functionCount(); ++index) {
      Locals locals(module_, index);
      std::optional<uint32_t> turns;
      for (const uint32_t loop : module_.function(index).loops) {
        const size_t row = rowsUpTo(loop);
        if (row == 0 || info.rows[row - 1].line == 0) continue;
        if (!turns) turns = locals.add(value_type::kI32);
        Instructions code;
        code.op(opcode::kLocalGet, *turns).op(opcode::kI32Const, 1).op(opcode::kI32Add).op(opcode::kLocalTee, *turns);
        code.op(opcode::kI32Const, kTurnsPerTick - 1).op(opcode::kI32And).op(opcode::kI32IsZero).open(opcode::kIf);
        edits.push_back(
            {loop, loop, code.op(opcode::kI32Const, row - 1).op(opcode::kCall, *tick).op(opcode::kEnd).bytes});
      }
      if (turns) locals.declare(edits);
    }
  }

private:
  const Module &module_;
  /// For each row, whether its code is the SDK's.
  std::vector<bool> inSdk_;

  size_t rowsUpTo(uint32_t offset) const {
    return std::ranges::upper_bound(info.rows, offset, {}, &ProgramInfo::Row::offset) - info.rows.begin();
  }

  std::optional<size_t> userRowAt(uint32_t offset) const {
    const size_t next = rowsUpTo(offset);
    return next > 0 && !inSdk_[next - 1] && info.rows[next - 1].line != 0 ? std::optional(next - 1) : std::nullopt;
  }

  // Library code that was inlined, or that has no line, takes the user's line before it.
  void readLines(const DwarfLines &lines, std::string_view projectRoot, std::string_view sdkRoot) {
    ProgramInfo::Row row{};
    for (const DwarfLines::Row &each : lines.rows) {
      const std::string &path = lines.files[each.file];
      row.offset = each.address;
      if (each.endsSequence) {
        row.line = 0;
      } else if (each.line != 0 && path.starts_with(projectRoot)) {
        const auto known = std::ranges::find(info.files, path.substr(projectRoot.size()));
        row = {each.address, static_cast<uint32_t>(known - info.files.begin()), each.line};
        if (known == info.files.end()) info.files.push_back(path.substr(projectRoot.size()));
      }
      const bool inSdk = each.line != 0 && path.starts_with(sdkRoot);
      if (!inSdk_.empty() && inSdk_.back() == inSdk && info.rows.back().line == row.line &&
          info.rows.back().file == row.file)
        continue;
      info.rows.push_back(row);
      inSdk_.push_back(inSdk);
    }
  }
};

} // namespace

std::string instrument(std::string_view linked, std::string_view projectRoot, std::string_view sdkRoot,
                       ProgramInfo known) {
  const Module module(linked);
  Instrumenter instrumenter(module, projectRoot, sdkRoot, std::move(known));
  ProgramInfo &info = instrumenter.info;
  std::vector<CodeEdit> edits;
  instrumenter.addHookEdits(edits);
  instrumenter.addTickEdits(edits);
  const std::string hooked = module.with({{Module::kCodeSection, editedCode(module, std::move(edits), info.rows)}});
  std::string narrowed = withNarrowMemory(Module(hooked), info.rows);
  return withProgramInfo(std::move(narrowed), std::move(info));
}

} // namespace aicore

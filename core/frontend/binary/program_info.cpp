#include "frontend/binary/program_info.h"

#include <algorithm>

#include "frontend/binary/diagnostic_bytes.h"

namespace aicore {

bool ProgramInfo::Finding::holdsOn(const Chip &chip) const {
  if (needs == Needs::HasThreads || needs == Needs::LacksThreads)
    return chip.has(Feature::VectorFunctions) == (needs == Needs::HasThreads);
  if (needs == Needs::OmitsName) {
    return std::ranges::any_of(diagnostic.message.arguments(),
                               [&](const Text &name) { return isAmong(chip.omits, name.english()); });
  }
  return needs == Needs::Nothing ||
         (needs == Needs::RefusesDouble ? chip.has(Feature::NoDouble) : chip.has(Feature::NoUnsignedFloatCasts));
}

ProgramInfo ProgramInfo::decode(std::string_view bytes) {
  ByteReader reader(bytes);
  ProgramInfo info;
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count)
    info.findings.push_back({readDiagnostic(reader), static_cast<Finding::Needs>(reader.unsignedLeb())});
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count) info.namesUsed.emplace(reader.sized());
  info.hostCode = reader.sized();
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count)
    info.idleReads.insert(SourceLine{reader.sized(), reader.unsignedLeb()});
  info.readsClock = reader.unsignedLeb() != 0;
  info.memoryEnd = reader.unsignedLeb();
  for (uint32_t count = reader.unsignedLeb(); count > 0; --count) info.files.emplace_back(reader.sized());
  while (!reader.atEnd()) info.rows.push_back({reader.unsignedLeb(), reader.unsignedLeb(), reader.unsignedLeb()});
  return info;
}

std::string ProgramInfo::encode() const {
  std::string bytes;
  appendLeb(bytes, findings.size());
  for (const Finding &finding : findings) {
    appendDiagnostic(bytes, finding.diagnostic);
    appendLeb(bytes, static_cast<size_t>(finding.needs));
  }
  appendLeb(bytes, namesUsed.size());
  for (const std::string &name : namesUsed) appendSized(bytes, name);
  appendSized(bytes, hostCode);
  appendLeb(bytes, idleReads.size());
  for (const auto &[file, line] : idleReads) appendSized(bytes, file), appendLeb(bytes, line);
  appendLeb(bytes, readsClock ? 1 : 0);
  appendLeb(bytes, memoryEnd);
  appendLeb(bytes, files.size());
  for (const std::string &file : files) appendSized(bytes, file);
  for (const Row &row : rows) {
    for (const uint32_t field : {row.offset, row.file, row.line}) appendLeb(bytes, field);
  }
  return bytes;
}

std::optional<Location> ProgramInfo::locate(uint32_t offset) const {
  const auto next = std::ranges::upper_bound(rows, offset, {}, &Row::offset);
  if (next == rows.begin() || std::prev(next)->line == 0) return std::nullopt;
  return Location{files.at(std::prev(next)->file), std::prev(next)->line};
}

} // namespace aicore

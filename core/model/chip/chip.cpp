#include "model/chip/chip.h"

#include "base/text/words.h"

namespace aicore {

std::optional<Pipe> Chip::pipeOf(Space from, Space to, bool mayCompose) const {
  for (const DataPath &path : paths) {
    if (path.from == from && path.to == to) return path.pipe;
  }
  for (const DataPath &path : composedPaths) {
    if (mayCompose && path.from == from && path.to == to) return path.pipe;
  }
  return std::nullopt;
}

std::optional<Space> Chip::spaceOf(Position position) const {
  switch (position) {
  case Position::GM: return Space::GM;
  case Position::VECIN:
  case Position::VECOUT:
  case Position::VECCALC: return Space::UB;
  case Position::A1:
  case Position::B1:
  case Position::TSCM: return Space::L1;
  case Position::A2: return Space::L0A;
  case Position::B2: return Space::L0B;
  case Position::CO1: return Space::L0C;
  case Position::C1: return c1;
  case Position::C2: return c2;
  case Position::CO2: return co2;
  case Position::C2PIPE2GM: return Space::Fixpipe;
  case Position::BesideA2: return Space::BesideL0A;
  case Position::BesideB2: return Space::BesideL0B;
  default: return std::nullopt;
  }
}

const Chip *chipNamed(std::string_view name) {
  constexpr std::string_view kVendors = "ascend";
  const std::string lower = lowerCase(name), own = lower.substr(lower.starts_with(kVendors) ? kVendors.size() : 0);
  for (const Chip &chip : chips()) {
    if (chip.name == own || isAmong(chip.spellings, own)) return &chip;
  }
  return nullptr;
}

bool areOfOneFamily(std::string_view name, std::string_view other) {
  const Chip *first = chipNamed(name), *second = chipNamed(other);
  return first != nullptr && second != nullptr && first->family == second->family;
}

bool isAmong(std::string_view names, std::string_view name) {
  for (size_t start = 1, end = 0; (end = names.find(' ', start)) != std::string_view::npos; start = end + 1) {
    const std::string_view each = names.substr(start, end - start);
    if (each.ends_with('*') ? name.starts_with(each.substr(0, each.size() - 1)) : each == name) return true;
  }
  return false;
}

std::string_view nameOf(Space space) {
  constexpr std::array kNames{"GM",
                              "UB",
                              "L1",
                              "L0A",
                              "L0B",
                              "L0C",
                              "the bias table",
                              "the fixpipe buffer",
                              "the buffer beside L0A",
                              "the buffer beside L0B"};
  return kNames.at(static_cast<size_t>(space));
}

std::string_view nameOf(Pipe pipe) {
  constexpr std::array kNames{"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"};
  return kNames.at(static_cast<size_t>(pipe));
}

std::string_view nameOf(Position position) {
  constexpr std::array kNames{"GM",        "A1",           "A2",    "B1",       "B2",      "C1",  "C2",
                              "CO1",       "CO2",          "VECIN", "VECOUT",   "VECCALC", "SPM", "TSCM",
                              "C2PIPE2GM", "C2PIPE2LOCAL", "MAX",   "BesideA2", "BesideB2"};
  return kNames.at(static_cast<size_t>(position));
}

} // namespace aicore

// Tiling keys that stand for the template arguments of a kernel.
#pragma once

#include "frontend/operator/prototype.h"

namespace aicore::op {

struct KeyPart {
  std::string name;
  abi::KeyPartKind kind = abi::KeyPartKind::Listed;
  uint32_t bits = 0;
  std::vector<uint64_t> values{};
};

struct TemplateKeys {
  /// One kernel of those that would be built.
  struct Instance {
    uint64_t key;
    /// C++.
    std::string arguments;
    std::optional<abi::KernelType> type{};
    std::string tilingStruct{};
    bool isDeterministic = false;
  };

  std::vector<KeyPart> declared{};
  std::vector<std::vector<KeyPart>> selections{};

  /// Throws Fatal for values that no selection has.
  uint64_t keyOf(std::span<const uint64_t> values, const Location &place) const;
  std::optional<Instance> instanceOf(uint64_t key) const;
  /// For a build that no run has yet asked for.
  uint64_t firstKey(const Prototype &prototype) const;

private:
  const std::vector<KeyPart> *selectionOf(std::span<const uint64_t> values) const;
};

TemplateKeys readKeys(std::span<const abi::OpKeyPart> parts);

} // namespace aicore::op

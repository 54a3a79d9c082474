#pragma once

#include <optional>
#include <string>
#include <vector>

namespace aicore {

/// The project's files. The core has no I/O of its own, so whoever embeds it provides these.
class Files {
public:
  virtual ~Files() = default;
  /// `path` is normal, and inside the project.
  virtual std::optional<std::string> read(const std::string &path) = 0;
  /// The names of the files at the project's root, sorted.
  virtual std::vector<std::string> topLevel() = 0;
};

} // namespace aicore

#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/text.h"

namespace aicore {

/// What kind of finding it is, as the report spells it. One that a single file raises is defined in that file.
struct Code {
  static constexpr size_t kLongest = 23;

  constexpr explicit Code(std::string_view name) { name.copy(letters.data(), kLongest); }
  auto operator<=>(const Code &) const = default;

  std::array<char, kLongest + 1> letters{};

  static const Code Compile, CompilerWarning, DeviceLanguage, InvalidInput, Limit, Unsupported, ParameterRange,
      Misaligned, OutOfBounds, BufferCapacity, TruncatedCopy, QueueMisuse, EventMisuse, Deadlock, PipeRace, CoreRace,
      ThreadRace, DivergentBarrier, CacheLine, Uninitialized, StateLeak, OperandOverlap, UnusedData, UnwrittenOutput,
      WrongContext, WrongType, WrongChip, WrongPosition, Mismatch, Assertion, Trap, WorkspaceSize, Unchecked;
};

inline constexpr Code Code::Compile{"compile"}, Code::CompilerWarning{"compiler-warning"},
    Code::DeviceLanguage{"device-language"}, Code::InvalidInput{"invalid-input"}, Code::Limit{"limit"},
    Code::Unsupported{"unsupported"}, Code::ParameterRange{"parameter-range"}, Code::Misaligned{"misaligned"},
    Code::OutOfBounds{"out-of-bounds"}, Code::BufferCapacity{"buffer-capacity"}, Code::TruncatedCopy{"truncated-copy"},
    Code::QueueMisuse{"queue-misuse"}, Code::EventMisuse{"event-misuse"}, Code::Deadlock{"deadlock"},
    Code::PipeRace{"pipe-race"}, Code::CoreRace{"core-race"}, Code::ThreadRace{"thread-race"},
    Code::DivergentBarrier{"divergent-barrier"}, Code::CacheLine{"cache-line"}, Code::Uninitialized{"uninitialized"},
    Code::StateLeak{"state-leak"}, Code::OperandOverlap{"operand-overlap"}, Code::UnusedData{"unused-data"},
    Code::UnwrittenOutput{"unwritten-output"}, Code::WrongContext{"wrong-context"}, Code::WrongType{"wrong-type"},
    Code::WrongChip{"wrong-chip"}, Code::WrongPosition{"wrong-position"}, Code::Mismatch{"mismatch"},
    Code::Assertion{"assertion"}, Code::Trap{"trap"}, Code::WorkspaceSize{"workspace-size"},
    Code::Unchecked{"unchecked"};

enum class Severity : uint8_t { Error, Warning, Note };

inline std::string_view nameOf(const Code &code) { return code.letters.data(); }
std::string_view nameOf(Severity severity);

struct Location {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0; ///< 0 where only the line is known.
  Text label{};
  /// The calls that led here, from the nearest up to the kernel.
  std::vector<Location> callers{};

  bool samePlace(const Location &other) const {
    return file == other.file && line == other.line && column == other.column;
  }
  /// Through the same calls too.
  bool samePath(const Location &other) const;
};

/// A file of the project, and a line of it.
using SourceLine = std::pair<std::string, uint32_t>;

struct Diagnostic {
  Code code;
  Severity severity = Severity::Error;
  Text message{};
  Text help{};
  std::vector<Location> locations{};
  uint64_t count = 1;
};

/// An error after which nothing more can run.
struct Fatal : std::exception {
  Diagnostic diagnostic;

  explicit Fatal(Diagnostic diagnostic) : diagnostic(std::move(diagnostic)) {}
  const char *what() const noexcept override { return diagnostic.message.english().c_str(); }
};

[[noreturn]] void rejectInput(Text message, Text help = {}, std::vector<Location> locations = {});

/// For something that the checks could not judge in this run. docs/gaps.md has them all.
Diagnostic unchecked(Text message, std::vector<Location> locations = {});
/// For a documented feature that the model lacks.
Diagnostic unsupported(const Text &feature, std::vector<Location> locations = {});

class Diagnostics {
public:
  /// A repeat of one code at the same places only raises the count of the first. So does one that differs only in
  /// its callers, once a few such are listed.
  void add(Diagnostic diagnostic);
  const std::vector<Diagnostic> &all() const { return all_; }

private:
  std::vector<Diagnostic> all_;
};

} // namespace aicore

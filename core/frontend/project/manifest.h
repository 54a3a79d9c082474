// kernel.json, as written: its expressions are not yet evaluated. docs/kernel.schema.json describes the same format.
#pragma once

#include <memory>
#include <optional>

#include "base/report/diagnostic.h"
#include "frontend/project/expression.h"

namespace aicore {

class JsonNode;
namespace op {
struct Folder;
}

inline constexpr const char *kManifestFile = "kernel.json";
/// A parameter that defines it as `auto` gives it the name of the run's chip.
inline constexpr const char *kSocMacro = "SOC_VERSION";

/// Text from the manifest, and where it stands.
struct Field {
  std::string text;
  std::string path;
  uint32_t line = 1;

  Location location() const { return {kManifestFile, line}; }
  [[noreturn]] void reject(const Text &problem, Text help = {}) const;
};

struct Parameter {
  Field name;
  Value defaultValue;
  std::optional<double> min{}, max{};
  /// Takes the place of `max` in a run that computes nothing.
  std::optional<double> timingOnlyMax{};
  std::vector<Value> choices{};
  /// The macro that carries it into the source; empty for a run-time parameter.
  std::string define{};
  std::string help{};
  /// Whether the shape of an input or an output depends on it.
  bool decidesShape = false;
};

enum class Role : uint8_t { Input, Output, InOut, Workspace };

struct Fill {
  enum class Kind : uint8_t { Uniform, Sequence, Pointers };
  Kind kind = Kind::Uniform;
  Field first, second; ///< min and max; start and step; or a buffer's bytes and the offset in it.
  Field seed{};
  /// Unless it is 0, the values of a range go up by it, and are not random.
  Field step{};
};

struct Tolerance {
  struct Bound {
    double absolute = 0, relative = 0;
  };

  Bound usual{};
  /// This share of the elements, rounded up, need only be within `outlier`.
  double outlierShare = 0;
  Bound outlier{};
};

/// How a tensor lies in GM. Its shape, its files and the reference always see it row-major.
enum class Format : uint8_t { ND, NZ, K1MK0, K1NK0, N1MN0 };

struct TensorSpec {
  Role role = Role::Input;
  /// Its text is empty for an output whose type is left to an operator or a script.
  Field type;
  std::vector<Field> shape{};
  Format format = Format::ND;
  /// The width of a fractal in elements, where the format's own is not meant.
  std::optional<Field> c0{};
  std::optional<Fill> fill{};
  /// Whether an output starts as zeros.
  std::optional<Field> isZeroed{};
  std::optional<Field> file{}, expected{};
  std::optional<Tolerance> tolerance{};
  /// In place of `shape`: an expression that gives text such as "8,2048", "none" to leave the tensor out, or
  /// "auto" to leave an output's open.
  std::optional<Field> shapeText{};
  bool shapeIsOpen = false;
  /// What an operator or a script is told besides. They do not change how the tensor lies.
  std::string graphFormat{}, originFormat{};
  std::vector<Field> originShape{};
};

/// An index into Manifest::numbers.
using NumberId = uint32_t;

struct StructSpec {
  Field type;
  std::vector<std::pair<Field, NumberId>> fields{};
};

struct Argument {
  Field name;
  std::variant<TensorSpec, NumberId, StructSpec> value;
};

struct Reference {
  std::optional<Field> source;
  Field function;
  /// Each is an index into Manifest::arguments, or a number of its own.
  std::vector<std::variant<size_t, Argument>> arguments{};
  /// Otherwise they are the kernel's.
  bool listsArguments = false;

  bool isPython() const { return source && source->text.ends_with(".py"); }
};

struct Manifest {
  std::string title, description;
  /// Where the gallery lists it.
  std::string group;
  /// Whether the compiler that the kernel is written for inserts its own events.
  bool autoSync = true;
  std::optional<Field> chip;
  /// The folder above its own that its paths start from, such as "../..". Whoever opens the project goes there.
  std::string root;
  std::vector<Field> sources, includes;
  std::vector<Parameter> parameters;

  /// Absent for a program that has its own main.
  std::optional<Field> kernel;
  /// `kernel` then names a host function that builds a TIK kernel.
  bool isTik = false;
  /// The Python file that has that function. If `kernel` is empty, the file is run as a program.
  std::optional<Field> script;
  /// The values of a script's InputScalars.
  std::vector<std::pair<std::string, NumberId>> scalars;
  /// For an operator project, which gets its `kernel` and `sources` from its folder.
  std::optional<Field> operatorType;
  /// What goes before `op_host` in a path.
  std::string operatorRoot;
  /// The sources of a program that calls the operator, in place of a harness.
  std::vector<Field> program;
  std::shared_ptr<const op::Folder> folder;
  /// The manifest that its arguments were taken from, if it listed none.
  std::string guessed;
  NumberId blocks = 0;
  std::optional<NumberId> tilingKey;
  std::vector<Argument> arguments;
  std::optional<Reference> reference;
  /// The expressions that the harness asks for while it runs.
  std::vector<Field> numbers;

  /// Null if there is none.
  const Argument *argumentNamed(std::string_view name) const;
  const Parameter *parameterNamed(std::string_view name) const;
  /// Whether it stands for the program that asks an operator's host code for its prototype.
  bool isSurvey() const { return operatorType && !folder; }
  /// Whether the compiled program will tell of more parameters: the fields of an operator's tiling data.
  bool hasUnlistedParameters() const { return folder && !script; }
};

Manifest parseManifest(std::string_view text);
Tolerance parseTolerance(const JsonNode &node);

} // namespace aicore

// Turns a preprocessed unit of Ascend C into plain C++ for the SDK's headers.
#pragma once

#include <functional>

#include "frontend/dialect/branches.h"
#include "frontend/dialect/names.h"
#include "frontend/dialect/selection.h"

namespace aicore {

/// A native build compiles both sides at once, with empty address spaces.
enum class Pass : uint8_t { Host, Device, Native };

struct Rewriting {
  Pass pass;
  /// A Native pass needs none: it takes everything.
  Selection selection{};
  /// The kind of core on which a kernel is left to that kind's own build.
  enum class Twin : uint8_t { None, OnCube, OnVector } twin = Twin::None;
  /// Gives the expression for a kernel that states no type.
  std::function<std::string(const Declaration &)> inferredType{};
  /// A tiling template's kernel type comes before the stated one.
  bool ignoresStatedType = false;
  std::string prelude{}, epilogue{};
  /// Tokens that start an ASCENDC_ASSERT.
  std::vector<size_t> ignoredAssertions{};
  /// A Native pass joins all units, so it leaves out the headers that an earlier one had.
  std::set<std::string> filesDone{};
};

class Rewriter {
public:
  /// All the units of one program, in all their passes.
  Rewriter(std::vector<const Outline *> program, const LibraryNames &library, Roots roots);

  Rendering rewrite(const Outline &outline, const Rewriting &how) const;

  /// What names the kernel in every pass. Overloads are numbered.
  static std::string identityOf(const Outline &outline, const Declaration &kernel);
  /// The name that the device pass has for a template kernel of that identity, or nothing.
  std::string templateNamed(const Outline &outline, std::string_view identity) const;

private:
  std::vector<const Outline *> program_;
  const LibraryNames &library_;
  Roots roots_;
  BranchMarker branches_;
  /// Those that launches with four operands name.
  std::set<std::string_view> gridKernels_;

  /// By declaration: whether it belongs to a kernel that each thread runs. Such code has one address space.
  std::vector<bool> threadCodeOf(const Outline &outline) const;
  void rewriteFunction(const Outline &outline, const Declaration &function, const Rewriting &how, Presence presence,
                       bool isThreadCode, Edits &edits) const;
  void declareLaunchedKernels(const Outline &outline, Edits &edits) const;
};

} // namespace aicore

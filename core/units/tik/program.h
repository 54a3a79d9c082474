// What a TIK script records.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "units/tik/expression.h"

namespace aicore::tik {

using abi::TikKind;
/// A `with` block, or a whole script. What is declared in one lives to its end.
using ScopeId = uint32_t;

struct Value {
  TikKind kind = TikKind::None;
  Number number{};
  uint32_t id = 0; ///< Of an expression or a view.
  std::string text{};
  std::vector<Value> items{};
};

/// A Scalar or a loop index.
struct Variable {
  std::string name;
  Type type;
  ScopeId scope;
  SiteId site;
  bool isLoopIndex = false;
};

/// The memory behind a declared Tensor.
struct Store {
  std::string name;
  Position position;
  int64_t bytes;
  ScopeId scope;
  SiteId site;
  bool isWorkspace = false, isZeroed = false, isUsed = false;
  /// On chip: where the current copy starts, which under `thread_num` depends on the loop indices.
  ExpressionId address = 0;
  /// For a tensor whose first extent is a Scalar's value, in place of `bytes`.
  std::optional<ExpressionId> variableBytes{};
  /// For GM that is known only by an address from a TensorAddrList.
  std::optional<ExpressionId> pointer{};
  /// In GM: set when a kernel is launched.
  uint8_t *origin = nullptr;
};

struct View {
  /// The extent of a slice whose ends are known only at run time.
  static constexpr int64_t kUnknown = -1;

  uint32_t store;
  Type type;
  ExpressionId byteOffset;
  /// Strides count elements.
  std::vector<int64_t> shape, strides;
  bool isPartial = false;
};

struct Method;

struct Statement {
  enum class Kind : uint8_t { Instruction, Assign, Loop, BlockLoop, If, ElseIf, Else, Scope, Break, Continue, Return };

  Kind kind;
  SiteId site;
  std::vector<Value> arguments{};
  const Method *method = nullptr;
  uint32_t loopIndex = 0;
  std::vector<Statement> body{};
};

struct Kernel {
  std::string name;
  std::vector<Statement> body;
  /// Stores: the inputs, then the outputs.
  std::vector<uint32_t> parameters{};
  std::vector<uint32_t> workspaces{};
  int64_t blocks = 1;
  abi::KernelType type = abi::KernelType::Vector;
};

class Interpreter;

/// Ids index these tables, which all the scripts of a program share.
struct Program {
  Expressions expressions;
  std::vector<Variable> variables;
  std::vector<Store> stores;
  std::vector<View> views;
  std::deque<Kernel> kernels;
  /// By core.
  std::map<uint32_t, std::shared_ptr<Interpreter>> runningBlocks;
};

} // namespace aicore::tik

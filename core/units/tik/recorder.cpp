#include "units/tik/recorder.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "units/tik/method.h"
#include "units/tik/views.h"

namespace aicore::tik {
namespace {

using Kind = Statement::Kind;

constexpr size_t kMostParameters = 64;

Position positionOf(const ScriptCall &call, const Value &scope) {
  const std::string &name = call.require(scope, TikKind::Text, "scope").text;
  if (name == "global") return Position::GM;
  if (name == "local.UB") return Position::VECCALC;
  if (name == "local.L1") return Position::A1;
  if (name == "local.L1OUT") return Position::CO1;
  call.fail(
      Code::WrongPosition, say("'{}' is not a scope", name),
      "The order is dtype, shape, scope, name. The scopes are scope_gm, scope_ubuf, scope_cbuf and scope_cbuf_out.");
}

const Value &requireNumber(const ScriptCall &call, const Value &value, std::string_view name) {
  return value.kind == TikKind::Integer ? value : call.require(value, TikKind::Expression, name);
}

/// On chips with separate cores, a script runs on the kind whose memories it uses.
abi::KernelType typeOf(const ScriptCall &call, std::span<const Store> stores) {
  const auto uses = [&](Position position) {
    return std::ranges::any_of(stores, [&](const Store &store) { return store.isUsed && store.position == position; });
  };
  if (!uses(Position::A1) && !uses(Position::CO1)) return abi::KernelType::Vector;
  if (call.machine.chip.cubeCores != 0 && uses(Position::VECCALC))
    call.refuse(say("a TIK kernel that uses both UB and the cube unit's buffers on the {}", call.machine.chip.name));
  return abi::KernelType::Cube;
}

} // namespace

abi::TikValue Recorder::combine(abi::TikOperator operation, const abi::TikValue &left, const abi::TikValue &right) {
  const auto idOf = [&](const abi::TikValue &value) {
    return value.kind == TikKind::Expression
               ? static_cast<ExpressionId>(value.integer)
               : program.expressions.add({.constant = {value.kind == TikKind::Real, value.integer, value.real}});
  };
  const ExpressionId first = idOf(left);
  return {TikKind::Expression, program.expressions.combine(operation, first, idOf(right))};
}

abi::TikValue Recorder::add(View view) {
  program.views.push_back(std::move(view));
  return {TikKind::Tensor, static_cast<int64_t>(program.views.size() - 1)};
}

abi::TikValue Recorder::declare(Variable variable) {
  program.variables.push_back(std::move(variable));
  return {TikKind::Expression, program.expressions.add({.kind = Expression::Kind::Variable,
                                                        .left = static_cast<uint32_t>(program.variables.size() - 1)})};
}

void Recorder::append(const ScriptCall &call, Statement statement) {
  for (const Value &argument : statement.arguments) scopes_.checkAlive(call, argument);
  scopes_.statements().push_back(std::move(statement));
}

/// The methods of a Tensor that record nothing.
std::optional<abi::TikValue> Recorder::query(const ScriptCall &call) {
  if (call.arguments.empty() || call.arguments[0].kind != TikKind::Tensor) return std::nullopt;
  const std::string &method = call.api();
  const View view = program.views.at(call.arguments[0].id);
  if (method == "[]") return add(subscript(call, program, view, call.arguments.at(1).items, scopes_.inBranch()));
  if (method == "reshape") return add(reshape(call, view, shapeOf(call, call.arguments.at(1))));
  if (method == "flatten") return add(flatten(call, view));
  if (method == "reinterpret_cast_to") return add(reinterpret(call, view, call.dtype(call.arguments.at(1))));
  if (method == "dtype") return abi::TikValue{.kind = TikKind::Text, .text = (text_ = dtypeName(view.type)).c_str()};
  if (method != "shape") return std::nullopt;
  if (elementsOf(view.shape) == View::kUnknown) call.refuse("the shape of a slice whose ends depend on a Scalar");
  items_.clear();
  for (const int64_t extent : view.shape) items_.push_back({TikKind::Integer, extent});
  return abi::TikValue{.kind = TikKind::List, .integer = std::ssize(items_), .items = items_.data()};
}

abi::TikValue Recorder::declareTensor(const ScriptCall &call) {
  const Type type = call.dtype(call.arguments.at(0));
  Value extents = call.arguments.at(1);
  std::optional<Value> rows;
  if (!extents.items.empty() && extents.items[0].kind == TikKind::Expression &&
      positionOf(call, call.arguments.at(2)) != Position::GM)
    rows = std::exchange(extents.items[0], {TikKind::Integer, {.integer = 1}});
  std::vector<int64_t> shape = shapeOf(call, extents);
  Store store{call.require(call.arguments.at(3), TikKind::Text, "name").text,
              positionOf(call, call.arguments.at(2)),
              elementsOf(shape) * sizeOf(type),
              scopes_.current(),
              call.site,
              call.arguments.at(4).number.integer != 0,
              call.arguments.at(5).number.integer != 0};
  if (rows) {
    // The size is that of this moment, whatever becomes of the Scalar.
    const auto kept = static_cast<uint32_t>(declare({store.name, Type::Int64, scopes_.current(), call.site}).integer);
    assign(call, {.kind = TikKind::Expression, .id = kept}, *rows);
    store.variableBytes =
        program.expressions.combine(abi::TikOperator::Multiply, kept, program.expressions.constant(store.bytes));
    shape[0] = View::kUnknown;
  }
  if (store.position != Position::GM) {
    if (store.isWorkspace)
      call.fail(Code::WrongPosition, say("'{}' is a workspace, so it must be in scope_gm", store.name));
    scopes_.place(call, store);
  } else if (scopes_.inLoop()) {
    call.fail(Code::WrongContext, say("the GM tensor '{}' is declared inside a for_range", store.name),
              "Declare it before the loops.");
  }
  program.stores.push_back(std::move(store));
  return add(denseView(static_cast<uint32_t>(program.stores.size() - 1), type, program.expressions.constant(0),
                       std::move(shape)));
}

/// Takes a dtype, the Scalar that holds an address, and an offset in elements.
abi::TikValue Recorder::declareAddressed(const ScriptCall &call) {
  const Type type = call.dtype(call.arguments.at(0));
  const Value &pointer = call.require(call.arguments.at(1), TikKind::Expression, "the address"),
              &offset = requireNumber(call, call.arguments.at(2), "the offset");
  scopes_.checkAlive(call, pointer);
  program.stores.push_back({.name = "an entry of a TensorAddrList",
                            .position = Position::GM,
                            .bytes = 0,
                            .scope = scopes_.current(),
                            .site = call.site,
                            .pointer = pointer.id});
  Expressions &expressions = program.expressions;
  const ExpressionId elements =
      offset.kind == TikKind::Expression ? offset.id : expressions.constant(offset.number.integer);
  return add(denseView(static_cast<uint32_t>(program.stores.size() - 1), type,
                       expressions.combine(abi::TikOperator::Multiply, elements, expressions.constant(sizeOf(type))),
                       {View::kUnknown}));
}

abi::TikValue Recorder::declareScalar(const ScriptCall &call) {
  const abi::TikValue scalar = declare({call.require(call.arguments.at(1), TikKind::Text, "name").text,
                                        call.dtype(call.arguments.at(0)), scopes_.current(), call.site});
  if (const Value &initial = call.arguments.at(2); initial.kind != TikKind::None)
    assign(call, {.kind = scalar.kind, .id = static_cast<uint32_t>(scalar.integer)}, initial);
  return scalar;
}

void Recorder::assign(const ScriptCall &call, const Value &target, const Value &source) {
  if (source.kind != TikKind::Tensor && source.kind != TikKind::Real) requireNumber(call, source, "the value");
  if (target.kind != TikKind::Tensor) {
    const Expression &scalar = program.expressions[target.id];
    if (scalar.kind != Expression::Kind::Variable || program.variables[scalar.left].isLoopIndex)
      call.fail(Code::WrongType, "set_as changes only a Scalar or a tensor's element");
  }
  append(call, {Kind::Assign, call.site, {target, source}});
}

abi::TikValue Recorder::openLoop(const ScriptCall &call) {
  const Value &begin = requireNumber(call, call.arguments.at(0), "begint"),
              &end = requireNumber(call, call.arguments.at(1), "endt");
  const int64_t threads = call.immediate(call.arguments.at(2), "thread_num", 0, 4),
                blocks = call.immediate(call.arguments.at(3), "block_num", 1, 65535);
  if (blocks > 1) {
    if (blocks_ > 1)
      call.fail(Code::ParameterRange, "a second for_range has a block_num above 1",
                "Only one loop of a kernel is shared out over cores.");
    if (scopes_.inLoop()) call.refuse("block_num on an inner loop");
    if (begin.kind != TikKind::Integer || end.kind != TikKind::Integer ||
        begin.number.integer != end.number.integer - blocks)
      call.refuse("a block_num that is not the loop's number of turns");
    blocks_ = blocks;
  }
  for (const Value *bound : {&begin, &end}) scopes_.checkAlive(call, *bound);
  const auto index = static_cast<uint32_t>(program.variables.size());
  const abi::TikValue result = declare({"the loop index", Type::Int32, scopes_.next(), call.site, true});
  scopes_.open({.kind = blocks > 1 ? Kind::BlockLoop : Kind::Loop,
                .site = call.site,
                .arguments = {begin, end},
                .loopIndex = index},
               Scopes::Loop{index, threads});
  return result;
}

void Recorder::openBranch(const ScriptCall &call, Kind kind) {
  const std::vector<Statement> &before = scopes_.statements();
  if (kind != Kind::If && (before.empty() || (before.back().kind != Kind::If && before.back().kind != Kind::ElseIf))) {
    call.fail(Code::WrongContext, say("{} does not follow an if_scope or an elif_scope", call.api()));
  }
  for (const Value &condition : call.arguments)
    scopes_.checkAlive(call, requireNumber(call, condition, "the condition"));
  scopes_.open({kind, call.site, call.arguments});
}

void Recorder::jump(const ScriptCall &call, Kind kind) {
  if (kind != Kind::Return && !scopes_.inLoop())
    call.fail(Code::WrongContext, say("{} is not inside a for_range", call.api()));
  append(call, {kind, call.site});
}

void Recorder::instruction(const ScriptCall &call) {
  const Method *method = findMethod(call.api());
  if (method == nullptr) call.refuse(call.api());
  // Those that come after the strides may be left out.
  const std::vector<std::string_view> &names = method->parameters;
  if (call.arguments.size() != names.size() &&
      call.arguments.size() != static_cast<size_t>(std::ranges::find(names, "stride_unit") - names.begin()))
    call.fail(Code::WrongType, say("{} takes {} arguments", call.api(), method->parameters.size()));
  std::vector<Value> arguments = call.arguments;
  arguments.resize(names.size());
  append(call, {Kind::Instruction, call.site, std::move(arguments), method});
}

abi::TikValue Recorder::build(const ScriptCall &call) {
  Kernel kernel{
      .name = call.require(call.arguments.at(0), TikKind::Text, "kernel_name").text, .body = {}, .blocks = blocks_};
  for (const auto &[list, name] : {std::pair{&call.arguments.at(1), "inputs"}, {&call.arguments.at(2), "outputs"}}) {
    if (call.require(*list, TikKind::List, name).items.size() > kMostParameters)
      call.fail(Code::ParameterRange, say("BuildCCE takes at most {} {}", kMostParameters, name));
    for (const Value &tensor : list->items) {
      scopes_.checkAlive(call, call.require(tensor, TikKind::Tensor, say("each of the {}", name)));
      kernel.parameters.push_back(program.views[tensor.id].store);
      const Store &store = program.stores[kernel.parameters.back()];
      if (store.position != Position::GM || store.isWorkspace)
        call.fail(Code::WrongPosition,
                  say("'{}' is among the {}, which must be in scope_gm and not workspaces", store.name, name));
    }
  }
  for (auto id = static_cast<uint32_t>(firstStore_); id < program.stores.size(); ++id) {
    const Store &store = program.stores[id];
    if (store.isWorkspace) kernel.workspaces.push_back(id);
    else if (store.position == Position::GM && store.isUsed && !store.pointer &&
             std::ranges::find(kernel.parameters, id) == kernel.parameters.end())
      call.fail(Code::WrongPosition, say("the GM tensor '{}' is neither an input nor an output", store.name),
                "List it in BuildCCE, or declare it with is_workspace.",
                {call.machine.sites.at(store.site, "declared here")});
  }
  kernel.type = typeOf(call, std::span(program.stores).subspan(firstStore_));
  kernel.body = scopes_.endScript(call);
  program.kernels.push_back(std::move(kernel));
  return {TikKind::Integer, std::ssize(program.kernels) - 1};
}

abi::TikValue Recorder::record(const ScriptCall &call) {
  const std::string &method = call.api();
  if (method == "Tik") {
    scopes_.beginScript(call.site);
    firstStore_ = program.stores.size();
    blocks_ = 1;
    return {};
  }
  if (const std::optional<abi::TikValue> result = query(call)) return *result;
  if (!scopes_.isRecording())
    call.fail(Code::WrongContext, say("{} is called after BuildCCE", method), "Start another kernel with a new Tik.");
  if (method == "Tensor") return declareTensor(call);
  if (method == "TensorAddrList") return declareAddressed(call);
  if (method == "Scalar") return declareScalar(call);
  if (method == "for_range") return openLoop(call);
  if (method == "BuildCCE") return build(call);
  if (method == "set_as") assign(call, call.arguments.at(0), call.arguments.at(1));
  else if (method == "if_scope") openBranch(call, Kind::If);
  else if (method == "elif_scope") openBranch(call, Kind::ElseIf);
  else if (method == "else_scope") openBranch(call, Kind::Else);
  else if (method == "new_stmt_scope") scopes_.open({Kind::Scope, call.site, call.arguments});
  else if (method == "end") scopes_.close();
  else if (method == "tik_break") jump(call, Kind::Break);
  else if (method == "tik_continue") jump(call, Kind::Continue);
  else if (method == "tik_return") jump(call, Kind::Return);
  else instruction(call);
  return {};
}

} // namespace aicore::tik

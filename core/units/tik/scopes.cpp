#include "units/tik/scopes.h"

#include <algorithm>

#include <fmt/format.h>

#include "aicore/sizes.h"

namespace aicore::tik {
namespace {

using enum abi::TikOperator;

/// Expressions are evaluated by recursion.
constexpr uint32_t kDeepestExpression = 500;

} // namespace

void Scopes::beginScript(SiteId site) { open_ = {{nextId_++, {Statement::Kind::Scope, site}, {}, {}}}; }

std::vector<Statement> Scopes::endScript(const ScriptCall &call) {
  if (open_.size() > 1)
    call.fail(Code::WrongContext, "BuildCCE is called inside a block",
              "Call it last, after every for_range and scope has ended.");
  std::vector<Statement> body = std::move(statements());
  open_.clear();
  return body;
}

void Scopes::open(Statement statement, std::optional<Loop> loop) {
  open_.push_back({nextId_++, std::move(statement), loop, open_.back().used, open_.back().variablyUsed});
}

void Scopes::close() {
  if (open_.size() < 2) return;
  Statement closed = std::move(open_.back().statement);
  open_.pop_back();
  statements().push_back(std::move(closed));
}

bool Scopes::inLoop() const {
  return std::ranges::any_of(open_, [](const Open &each) { return each.loop.has_value(); });
}

bool Scopes::inBranch() const {
  using enum Statement::Kind;
  return std::ranges::any_of(open_, [](const Open &each) {
    return each.statement.kind == If || each.statement.kind == ElseIf || each.statement.kind == Else;
  });
}

void Scopes::place(const ScriptCall &call, Store &store) {
  const Chip &chip = call.machine.chip;
  const Space space = chip.spaceOf(store.position).value_or(Space::UB);
  const int64_t capacity = chip.memory(space).bytes - chip.memory(space).reserved;
  const int64_t unitBytes = space == Space::L0C ? 2 * kFractalBytes : kBlockBytes,
                bytes = alignUp(store.bytes, unitBytes);
  int64_t &used = open_.back().used[static_cast<size_t>(space)];

  Expressions &expressions = program_.expressions;
  int64_t copies = 1;
  store.address = expressions.constant(used);
  std::optional<ExpressionId> &variablyUsed = open_.back().variablyUsed[static_cast<size_t>(space)];
  if (variablyUsed) store.address = expressions.combine(Add, store.address, *variablyUsed);
  if (store.variableBytes) {
    const ExpressionId unit = expressions.constant(unitBytes),
                       padded = expressions.combine(Add, *store.variableBytes, expressions.constant(unitBytes - 1)),
                       held = expressions.combine(Subtract, padded, expressions.combine(Remainder, padded, unit));
    variablyUsed = variablyUsed ? expressions.combine(Add, *variablyUsed, held) : held;
    return;
  }
  std::optional<int64_t> innermost;
  for (auto each = open_.rbegin(); each != open_.rend(); ++each) {
    const std::optional<Loop> loop = each->loop;
    if (!loop) continue;
    if (!innermost) innermost = loop->threads;
    // 0 forbids buffering, and 1 leaves it to the outer loops as far as memory allows.
    if (loop->threads == 0 || (innermost == 1 && used + copies * loop->threads * bytes > capacity)) break;
    if (loop->threads == 1) continue;
    const ExpressionId index = expressions.add({.kind = Expression::Kind::Variable, .left = loop->index});
    const ExpressionId copy = expressions.combine(Remainder, index, expressions.constant(loop->threads));
    store.address = expressions.combine(Add, store.address,
                                        expressions.combine(Multiply, copy, expressions.constant(copies * bytes)));
    copies *= loop->threads;
    if (copies * bytes > capacity) break;
  }
  if (used + copies * bytes > capacity) {
    call.fail(
        Code::BufferCapacity,
        say("'{}' needs {}{} bytes of {}{}, but the {} has {}", store.name, copies > 1 ? say("{} x ", copies) : "",
            bytes, nameOf(space), used != 0 ? say(", after {} for other tensors", used) : "", chip.name, capacity),
        copies > 1 ? "Use smaller tiles, or a smaller thread_num: it makes that many copies of each tensor in its loop."
                   : "Use smaller tiles.");
  }
  used += copies * bytes;
}

void Scopes::requireOpen(const ScriptCall &call, ScopeId scope, const std::string &name, SiteId declared) const {
  if (std::ranges::find(open_, scope, &Open::id) != open_.end()) return;
  call.fail(Code::WrongContext, say("{} uses '{}' after the end of the block that declares it", call.api(), name),
            "Declare it in a block that encloses all its uses.", {call.machine.sites.at(declared, "declared here")});
}

void Scopes::checkAlive(const ScriptCall &call, ExpressionId id) const {
  const Expression &expression = program_.expressions[id];
  if (expression.depth > kDeepestExpression) {
    call.fail(Code::Limit, say("an argument of {} nests more than {} operators", call.api(), kDeepestExpression),
              "Keep a partial result in a Scalar.");
  }
  if (expression.kind == Expression::Kind::Variable) {
    const Variable &variable = program_.variables[expression.left];
    requireOpen(call, variable.scope, variable.name, variable.site);
  }
  if (expression.depth == 0) return;
  for (const ExpressionId operand :
       {expression.left, expression.kind == Expression::Kind::Operation ? expression.right : expression.left}) {
    if (program_.expressions[operand].constant.isReal)
      call.fail(Code::WrongType,
                say("an argument of {} has a floating-point immediate inside an expression", call.api()),
                "TIK does not allow that. Put the number in a Scalar.");
  }
  checkAlive(call, expression.left);
  if (expression.kind == Expression::Kind::Operation) checkAlive(call, expression.right);
}

void Scopes::checkAlive(const ScriptCall &call, const Value &value) {
  for (const Value &item : value.items) checkAlive(call, item);
  if (value.kind == TikKind::Expression) checkAlive(call, value.id);
  if (value.kind != TikKind::Tensor) return;
  const View &view = program_.views.at(value.id);
  Store &store = program_.stores[view.store];
  requireOpen(call, store.scope, store.name, store.site);
  store.isUsed = true;
  checkAlive(call, view.byteOffset);
}

} // namespace aicore::tik

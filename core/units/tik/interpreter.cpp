#include "units/tik/interpreter.h"

#include <cstring>
#include <limits>

#include <fmt/format.h>

#include "units/sync/meetings.h"
#include "units/sync/sync.h"
#include "units/tik/method.h"
#include "units/vector/scalar.h"

namespace aicore::tik {
namespace {

using Kind = Statement::Kind;

bool isLoop(const Statement *statement) {
  return statement != nullptr && (statement->kind == Kind::Loop || statement->kind == Kind::BlockLoop);
}

} // namespace

/// A `with` block that is being run.
struct OpenBlock {
  /// Null for the kernel's own.
  const Statement *owner;
  std::span<const Statement> rest;
  /// Of a loop: where its index stops.
  int64_t end = 0;
  bool hasDisabledSync = false, isBranchTaken = false;
};

/// It keeps its own stack, so that it can stop at a barrier and go on later.
class Interpreter {
public:
  Interpreter(const Call &launch, const Program &program, const Kernel &kernel)
      : machine_(launch.machine), core_(launch.core), frame_(program, launch.core), open_{{nullptr, kernel.body}} {}

  /// Returns false if it must wait for other cores first.
  bool run() {
    const std::unique_ptr<Stream, void (*)(Stream *)> leaves(&machine_.stream,
                                                             [](Stream *stream) { stream->setAutoSync(nullptr); });
    synchronise(isSynchronised_);
    while (!open_.empty()) {
      if (frame_.waitsAt && Meetings::of(callAt(*frame_.waitsAt)).mustWait(callAt(*frame_.waitsAt))) return false;
      frame_.waitsAt.reset();
      std::span<const Statement> &rest = open_.back().rest;
      if (!rest.empty()) execute(std::exchange(rest, rest.subspan(1)).front());
      else if (!repeats(open_.back())) leave();
    }
    return true;
  }

private:
  Machine &machine_;
  Core &core_;
  Frame frame_;
  std::vector<OpenBlock> open_;
  AutoSync autoSync_;
  bool isSynchronised_ = true;

  Call callAt(SiteId site) const { return {machine_, core_, site}; }

  void execute(const Statement &statement) {
    const Call call = callAt(statement.site);
    bool &isTaken = open_.back().isBranchTaken;
    switch (statement.kind) {
    case Kind::Instruction: return statement.method->run(Arguments(call, frame_, statement));
    case Kind::Assign: return assign(call, statement.arguments[0], statement.arguments[1]);
    case Kind::Loop:
    case Kind::BlockLoop: return enterLoop(call, statement);
    case Kind::If: isTaken = false; [[fallthrough]];
    case Kind::ElseIf:
    case Kind::Else:
      if (isTaken) return;
      isTaken = statement.arguments.empty() || frame_.number(call, statement.arguments[0]).asReal() != 0;
      if (isTaken) open_.push_back({&statement, statement.body});
      return;
    case Kind::Scope: return enterScope(call, statement);
    default: return jump(statement.kind);
    }
  }

  /// Under disable_sync nothing orders the block's own statements, but it is ordered with what surrounds it.
  void enterScope(const Call &call, const Statement &statement) {
    const bool disables = !statement.arguments.empty() && statement.arguments[0].number.integer != 0 && isSynchronised_;
    open_.push_back({.owner = &statement, .rest = statement.body, .hasDisabledSync = disables});
    if (!disables) return;
    barrier(call, Pipe::All);
    synchronise(false);
  }

  void leave() {
    if (open_.back().hasDisabledSync) {
      barrier(callAt(open_.back().owner->site), Pipe::All);
      synchronise(true);
    }
    open_.pop_back();
  }

  void synchronise(bool isOn) {
    isSynchronised_ = isOn;
    machine_.stream.setAutoSync(isOn ? &autoSync_ : nullptr);
  }

  void enterLoop(const Call &call, const Statement &statement) {
    const Number first = frame_.number(call, statement.arguments[0]),
                 last = frame_.number(call, statement.arguments[1]);
    if (first.isReal || last.isReal) call.fail(Code::WrongType, "the bounds of for_range must be integers");
    int64_t begin = first.integer, end = last.integer;
    call.requireRange("begint", begin, 0, std::numeric_limits<int32_t>::max());
    call.requireRange("endt", end, begin, std::numeric_limits<int32_t>::max());
    if (statement.kind == Kind::BlockLoop) end = (begin += core_.block.index) + 1;
    frame_.variables[statement.loopIndex] = {.integer = begin};
    if (begin < end) open_.push_back({&statement, statement.body, end});
  }

  bool repeats(OpenBlock &block) {
    if (!isLoop(block.owner) || ++frame_.variables[block.owner->loopIndex].integer >= block.end) return false;
    block.rest = block.owner->body;
    return true;
  }

  void jump(Kind kind) {
    while (!open_.empty() && (kind == Kind::Return || !isLoop(open_.back().owner))) leave();
    if (kind == Kind::Break) leave();
    if (kind == Kind::Continue) open_.back().rest = {};
  }

  Number valueOf(const Call &call, const Value &source) const {
    if (source.kind != TikKind::Tensor) return frame_.number(call, source);
    const abi::Tensor tensor = frame_.tensor(call, source);
    return numberAt(accessElement(call, tensor, 0, abi::ElementAccess::Read), tensor.type);
  }

  void assign(const Call &call, const Value &target, const Value &source) {
    const Number value = valueOf(call, source);
    if (target.kind == TikKind::Tensor) {
      const abi::Tensor tensor = frame_.tensor(call, target);
      const int64_t bits = bitsOf(value, tensor.type);
      std::memcpy(accessElement(call, tensor, 0, abi::ElementAccess::Write), &bits, tensor.elementBytes);
      return;
    }
    const uint32_t variable = frame_.program.expressions[target.id].left;
    const Type type = frame_.program.variables[variable].type;
    const int64_t bits = bitsOf(value, type);
    frame_.variables[variable] = numberAt(&bits, type);
  }
};

namespace {

void bindParameter(const ScriptCall &call, Store &store, void *address) {
  const Allocation *allocation = call.machine.gm.find(address);
  const std::vector declared{call.machine.sites.at(store.site, say("'{}' is declared here", store.name))};
  if (allocation == nullptr)
    call.fail(Code::OutOfBounds, say("the address given for '{}' is not device memory", store.name), "", declared);
  if (const int64_t offset = allocation->offsetOf(address); !allocation->holds(offset, store.bytes)) {
    call.fail(Code::OutOfBounds,
              say("'{}' has {} bytes, but is given {}, which has {}", store.name, store.bytes, allocation->name,
                  allocation->bytes - offset),
              "Check the dtype, the shape, and the order: inputs first, then outputs.", declared);
  }
  store.origin = static_cast<uint8_t *>(address);
}

} // namespace

abi::TikLaunch bind(const ScriptCall &call, Program &program, uint32_t kernel, std::span<void *const> addresses) {
  const Kernel &built = program.kernels.at(kernel);
  if (addresses.size() != built.parameters.size()) {
    call.fail(Code::InvalidInput, say("{} has {} inputs and outputs, but is given {} tensors", built.name,
                                      built.parameters.size(), addresses.size()));
  }
  for (size_t i = 0; i < addresses.size(); ++i) bindParameter(call, program.stores[built.parameters[i]], addresses[i]);
  for (const uint32_t id : built.workspaces) {
    Store &store = program.stores[id];
    if (store.origin != nullptr) call.machine.gm.free(store.origin);
    const Allocation *allocation =
        call.machine.gm.allocate(store.bytes, store.isZeroed ? 0 : kPoison, quotedName(store.name));
    if (allocation == nullptr)
      call.fail(Code::Limit, say("the model's GM has no room for the workspace '{}'", store.name));
    store.origin = allocation->data;
    if (store.isZeroed)
      call.machine.stream.notify(&Observer::onHostAccess, HostAccess{allocation->footprint(), true, store.site});
  }
  return {built.name.c_str(), built.blocks, built.type};
}

bool runBlock(const Call &call, Program &program, uint32_t kernel) {
  std::shared_ptr<Interpreter> &block = program.runningBlocks[call.core.index];
  if (block == nullptr) block = std::make_shared<Interpreter>(call, program, program.kernels.at(kernel));
  if (!block->run()) return false;
  block.reset();
  call.issue(operations::kPipeBarrier, {.pipe = Pipe::All});
  return true;
}

} // namespace aicore::tik

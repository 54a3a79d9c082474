#include "units/tik/frame.h"

#include "aicore/sizes.h"

namespace aicore::tik {

Frame::Frame(const Program &program, Core &core) : program(program), variables(program.variables.size()) {
  // As buffers, so that an overrun from one tensor into the next is reported.
  for (const Store &store : program.stores)
    core.block.pipe.buffers.push_back(
        {.position = store.position, .range = {}, .created = store.site, .name = store.name});
}

Number Frame::number(const Call &call, const Value &value) const {
  return value.kind == TikKind::Expression ? program.expressions.evaluate(call, value.id, variables) : value.number;
}

abi::Tensor Frame::tensor(const Call &call, const Value &value) const {
  const View &view = program.views[value.id];
  const Store &store = program.stores[view.store];
  abi::Tensor tensor{.origin = store.origin,
                     .offset = program.expressions.evaluate(call, view.byteOffset, variables).integer,
                     .elementBytes = static_cast<uint16_t>(sizeOf(view.type)),
                     .type = view.type,
                     .position = store.position};
  if (store.pointer) {
    tensor.origin = reinterpret_cast<uint8_t *>(program.expressions.evaluate(call, *store.pointer, variables).integer);
    tensor.isPointer = true;
    return tensor;
  }
  const int64_t bytes =
      store.variableBytes ? program.expressions.evaluate(call, *store.variableBytes, variables).integer : store.bytes;
  tensor.bytes = bytes - tensor.offset;
  if (store.position == Position::GM) return tensor;
  const int64_t address = program.expressions.evaluate(call, store.address, variables).integer;
  const Space space = call.chip().spaceOf(store.position).value_or(Space::UB);
  const int64_t capacity = call.chip().memory(space).bytes - call.chip().memory(space).reserved;
  // Only tensors of variable size, and those after them, can get this far.
  if (bytes < 0 || address + bytes > capacity)
    call.fail(Code::BufferCapacity,
              say("'{}' needs {}{} bytes of {}{}, but the {} has {}", store.name, "", bytes, nameOf(space),
                  address != 0 ? say(", after {} for other tensors", address) : "", call.chip().name, capacity),
              "Use smaller tiles.");
  call.core.block.pipe.buffers[view.store].range = {address, address + alignUp(bytes, kBlockBytes)};
  tensor.offset += address;
  tensor.buffer = view.store + 1;
  return tensor;
}

} // namespace aicore::tik

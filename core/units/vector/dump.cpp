#include "units/vector/dump.h"

#include <limits>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "aicore/sizes.h"
#include "base/numeric/packed_lanes.h"
#include "model/operation/operation.h"
#include "units/move/path.h"

namespace aicore {
namespace {

using namespace types;

constexpr TypeSet kPlain = integers | f16 | bf16 | f32 | Type::Bool;
constexpr int64_t kMostDeviceBytes = 30 * 1024;

const Operation kDump{"DumpTensor", "Prints elements of a tensor", {none, kPlain, kPlain | fp8}};
const Listed kListed{&kDump};

std::string elementText(Type type, const uint8_t *data, int64_t index) {
  if (isFloatingPoint(type) || isSmallFloat(type)) {
    const double value = readDouble(type, data + index * sizeOf(type));
    return value != value ? "nan" : fmt::format("{:f}", value);
  }
  return withType(type, [&]<typename T>(std::type_identity<T>) {
    return std::is_signed_v<T> ? std::to_string(static_cast<int64_t>(laneAt<T>(data, index)))
                               : std::to_string(static_cast<uint64_t>(laneAt<T>(data, index)));
  });
}

std::string listed(Type type, const uint8_t *data, int64_t count) {
  std::string text = "[";
  for (int64_t i = 0; i < count; ++i) text.append(i != 0 ? ", " : "").append(elementText(type, data, i));
  return text + "]\n";
}

std::string heading(const Call &call, Type type, const abi::Dump &dump, int64_t address, std::string_view position) {
  const Location &place = call.machine.sites[call.site].location;
  return fmt::format("DumpTensor: desc={}, addr={:#x}, data_type={}, position={}, dump_size={}, {}, {}:{}\n",
                     dump.label, address, numpyNameOf(type), position, dump.count,
                     describeCore(call.machine, call.core).english(), place.file, place.line);
}

/// The prints and dumps of one register function share a part of UB.
void takeFunctionRoom(Machine &machine, Core &core, int64_t bytes, std::vector<Location> places) {
  constexpr int64_t kRoom = 2048;
  BlockState &block = core.block;
  if (std::exchange(block.printingFunction, machine.level.registerSerial) != machine.level.registerSerial)
    block.functionPrintBytes = 0;
  const int64_t earlier = std::exchange(block.functionPrintBytes, block.functionPrintBytes + bytes);
  if (earlier > kRoom || block.functionPrintBytes <= kRoom) return;
  machine.diagnostics.add({Code::Limit, Severity::Warning,
                           say("a register function prints more than the {} bytes that the device keeps for it", kRoom),
                           "The device writes on past them. Print less in each call.", std::move(places)});
}

Text describeDropped(std::string_view api, int64_t bytes) {
  return say("{} prints {} bytes, but by default the device drops a dump of more than {}", api, bytes,
             kMostDeviceBytes);
}

void countDump(const Call &call, int64_t bytes, abi::DumpFamily family) {
  constexpr int64_t kFunctionHeaderBytes = 72;
  const int64_t padded = alignUp(bytes, kBlockBytes);
  if (call.machine.level.registerDepth > 0) {
    return takeFunctionRoom(call.machine, call.core, kFunctionHeaderBytes + padded,
                            {call.machine.sites.at(call.site, call.api())});
  }
  if (bytes > kMostDeviceBytes)
    return call.report(Severity::Warning, Code::Limit, describeDropped(call.api(), bytes), "Dump less.");
  if ((call.core.block.dumpedBytes += padded) > kMostDeviceBytes && family == abi::DumpFamily::CApi) {
    call.report(
        Severity::Warning, Code::Limit,
        say("this core has now dumped more than the {} bytes that the device keeps by default", kMostDeviceBytes),
        "Dump less.");
  }
}

std::string dumpRegister(const Call &call, const abi::Tensor &held, const abi::Dump &dump) {
  call.requireValues();
  call.requireRange("dump_size", dump.count, 0, held.bytes / held.elementBytes);
  countDump(call, dump.count * held.elementBytes, dump.family);
  return heading(call, held.type, dump, 0, "REG") + listed(held.type, held.origin, dump.count);
}

/// The buffer keeps only some bits of a quantisation's eight bytes, and of a ReLU's four.
std::vector<uint8_t> fixpipeFieldsOf(std::vector<uint8_t> bytes, int64_t elementBytes) {
  const uint64_t fields = elementBytes == 4 ? 0xffffe000ffffe000 : 0x00007fe0ffffe0ff;
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] &= static_cast<uint8_t>(fields >> 8 * (i % 8));
  return bytes;
}

/// Nested lists, with a dash for each element that the shape has and the dump has not.
std::string shaped(const Call &call, Type type, const uint8_t *data, int64_t count, const abi::Shape &shape) {
  call.requireRange("shapeDim", shape.shapeDim, 1, abi::Shape::kMostDimensions);
  std::vector<int64_t> sizes;
  int64_t total = 1;
  for (int i = shape.shapeDim; i-- > 0;) {
    sizes.push_back(total *= shape.shape[i]);
    call.requireRange("the size of the shape", total, 1, 1 << 20);
  }
  const auto boundaries = [&](int64_t index) {
    return std::ranges::count_if(sizes, [&](int64_t size) { return index % size == 0; });
  };
  std::string text;
  if (total != count)
    text = fmt::format("the shape [{}] has {} elements, and the dump {}\n",
                       fmt::join(shape.shape, shape.shape + shape.shapeDim, ", "), total, count);
  for (int64_t i = 0; i < total; ++i) {
    text.append(boundaries(i), '[').append(i < count ? elementText(type, data, i) : "-").append(boundaries(i + 1), ']');
    text += i + 1 == total ? "\n" : boundaries(i + 1) != 0 ? ",\n" : ",";
  }
  return text;
}

} // namespace

void countPrint(Machine &machine, Core &core, int64_t bytes) {
  constexpr int64_t kFunctionHeaderBytes = 32;
  std::vector<Location> places;
  if (const abi::Site *caller = machine.sites.top()->call) places.push_back({caller->file, caller->line});
  if (machine.level.registerDepth > 0)
    takeFunctionRoom(machine, core, alignUp(kFunctionHeaderBytes + bytes, int64_t{8}), std::move(places));
  else if (bytes > kMostDeviceBytes)
    machine.diagnostics.add({Code::Limit, Severity::Warning, describeDropped("printf", bytes), "", std::move(places)});
}

void watchUb(const Call &call, abi::UbWatch watch) {
  if (!call.core.hasVector) return;
  // GetPhyAddr gives an address in the model's own memory, which the program has divided by 32 and cut to 32 bits.
  const uintptr_t firstBlock =
      reinterpret_cast<uintptr_t>(call.core.memories->get(call.chip(), Space::UB)) / kBlockBytes;
  for (int64_t *block : {&watch.after, &watch.last}) {
    const int64_t inUb = static_cast<uint32_t>(static_cast<uintptr_t>(*block) - firstBlock);
    if (inUb * kBlockBytes <= call.chip().memory(Space::UB).bytes) *block = inUb;
  }
  call.requireRange("enableBit", watch.index, 0, 3);
  call.requireRange("startAddr", watch.after, 0, 65535);
  call.requireRange("endAddr", watch.last, 0, 65535);
  // The accesses so far are judged by the old setting.
  call.machine.stream.flush();
  auto &watches = call.core.block.watches;
  std::erase_if(watches, [&](const auto &each) { return each.first.index == watch.index; });
  if (watch.accesses != 0) watches.emplace_back(watch, call.site);
}

const uint8_t *peekTensor(const Call &call, const abi::Tensor &tensor) {
  const Space space = call.chip().spaceOf(tensor.position).value_or(Space::GM);
  if (space != Space::GM && !runsHere(call, space == Space::UB ? Unit::Vector : Unit::Cube)) return nullptr;
  call.requireValues();
  call.requireRange("the size in bytes", tensor.bytes, 0, std::numeric_limits<int32_t>::max());
  const Operand operand(call, tensor, "the tensor");
  operand.read(operand.runs(tensor.bytes));
  return operand.data();
}

std::string dumpTensor(const Call &call, abi::Tensor tensor, const abi::Dump &dump) {
  const bool byBlocks = dump.style == abi::DumpStyle::Blocks;
  call.requireType(tensor.type, byBlocks ? kPlain | fp8 | f64 : call.typesOf(kDump));
  if (dump.style == abi::DumpStyle::Register) return dumpRegister(call, tensor, dump);
  call.requireRange("dumpSize", dump.count, 0, 1 << 24);
  tensor.bytes = dump.count * tensor.elementBytes;
  const uint8_t *data = peekTensor(call, tensor);
  if (data == nullptr) return {};
  std::string text;
  if (byBlocks) {
    const int64_t perLine = kBlockBytes / tensor.elementBytes;
    for (int64_t i = 0; i < dump.count; ++i) {
      if (i % perLine == 0) text += fmt::format("{:04}:", i);
      text.append(" ")
          .append(elementText(tensor.type, data, i))
          .append((i + 1) % perLine == 0 || i + 1 == dump.count ? "\n" : "");
    }
    return text;
  }
  countDump(call, tensor.bytes, dump.family);
  const Operand operand(call, tensor, "the tensor");
  const bool isTable = operand.space == Space::Bias || operand.space == Space::Fixpipe;
  if (operand.space == Space::L0A || operand.space == Space::L0B ||
      (isTable && (!call.has(Feature::VectorFunctions) || dump.family == abi::DumpFamily::CheckPoint)))
    call.report(Severity::Warning, Code::WrongPosition,
                say("on the {}, {} cannot print a tensor in {}", call.chip().name, call.api(), nameOf(operand.space)));
  if (call.machine.level.registerDepth > 0 && operand.space != Space::UB)
    call.report(
        Severity::Error, Code::WrongPosition,
        say("{}, but a __simd_vf__ function can reach only UB", say("{} reads {}", call.api(), nameOf(operand.space))));
  if (const int64_t alignment = call.chip().memory(operand.space).alignment;
      operand.space != Space::GM && operand.offset % alignment != 0)
    call.report(Severity::Warning, Code::Misaligned,
                say("{} of {} starts at byte {} of {}, which is not a multiple of {}", "the tensor", call.api(),
                    operand.offset, nameOf(operand.space), alignment));
  std::vector<uint8_t> kept;
  if (operand.space == Space::Fixpipe)
    data = (kept = fixpipeFieldsOf({data, data + tensor.bytes}, tensor.elementBytes)).data();
  text = heading(call, tensor.type, dump, operand.offset, nameOf(operand.space));
  if (dump.style == abi::DumpStyle::Shaped) return text + shaped(call, tensor.type, data, dump.count, *dump.shape);
  return text + listed(tensor.type, data, dump.count);
}

} // namespace aicore

#include "units/vector/dump.h"

#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::string dumpRegister(const Call &call, const abi::Tensor &held, const abi::Dump &dump) {
  call.requireValues();
  call.requireRange("dump_size", dump.count, 0, held.bytes / held.elementBytes);
  return heading(call, held.type, dump, 0, "REG") + listed(held.type, held.origin, dump.count);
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
  if (tensor.bytes > kMostDeviceBytes) {
    call.report(Severity::Warning, Code::Limit,
                say("{} prints {} bytes, but by default the device drops a dump of more than {}", call.api(),
                    tensor.bytes, kMostDeviceBytes),
                "Dump it in parts.");
  }
  const Operand operand(call, tensor, "the tensor");
  const bool isTable = operand.space == Space::Bias || operand.space == Space::Fixpipe;
  if (operand.space == Space::L0A || operand.space == Space::L0B || (isTable && !call.has(Feature::VectorFunctions)))
    call.report(Severity::Warning, Code::WrongPosition,
                say("on the {}, {} cannot print a tensor in {}", call.chip().name, call.api(), nameOf(operand.space)));
  if (operand.space != Space::GM && operand.offset % kBlockBytes != 0)
    call.report(Severity::Warning, Code::Misaligned,
                say("{} starts at byte {} of {}, which is not a multiple of 32", call.api(), operand.offset,
                    nameOf(operand.space)));
  text = heading(call, tensor.type, dump, operand.offset, nameOf(operand.space));
  if (dump.style == abi::DumpStyle::Shaped) return text + shaped(call, tensor.type, data, dump.count, *dump.shape);
  return text + listed(tensor.type, data, dump.count);
}

} // namespace aicore

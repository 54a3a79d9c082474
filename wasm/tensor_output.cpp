#include "tensor_output.h"

#include "host_io.h"

namespace aicore {

namespace {

void outputPart(std::string_view part, const HarnessTensor &tensor, const uint8_t *logical, int64_t elementBytes) {
  const std::string name = std::string(part) + ":" + tensor.argument->name.text;
  output(name, logical, tensor.info.elements * elementBytes);
  if (tensor.spec->format == Format::ND || part == "data") return;
  std::vector<uint8_t> stored(tensor.layout.storedElements() * elementBytes);
  tensor.layout.store(logical, stored.data(), elementBytes);
  output("stored " + name, stored.data(), stored.size());
}

} // namespace

void outputTensors(const Harness &harness) {
  Json list = Json::array();
  for (const HarnessTensor &tensor : harness.tensors()) {
    const std::string &name = tensor.argument->name.text;
    const std::string_view role =
        std::array{"input", "output", "inout", "workspace"}[static_cast<size_t>(tensor.spec->role)];
    Json &json = list.emplace_back(
        Json{{"name", name}, {"role", role}, {"type", nameOf(tensor.info.type)}, {"shape", tensor.info.shape}});
    if (tensor.spec->format != Format::ND) {
      json["stored"] = {{"shape", tensor.layout.storedShape()}};
      const std::vector<uint8_t> unpacked =
          unpackHalfBytes(tensor.device->data, isFourBit(tensor.info.type) ? tensor.layout.storedElements() : 0);
      if (unpacked.empty()) output("stored data:" + name, tensor.device->data, tensor.device->bytes);
      else output("stored data:" + name, unpacked.data(), unpacked.size());
    }
    const int64_t elementBytes = sizeOf(tensor.info.type);
    outputPart("data", tensor, tensor.contents().data(), elementBytes);
    if (!tensor.unwritten.empty()) outputPart("unwritten", tensor, tensor.unwritten.data(), 1);
    if (tensor.wrong.empty()) continue;
    outputPart("wrong", tensor, tensor.wrong.data(), 1);
    outputPart("expected", tensor, tensor.reference.data(), elementBytes);
  }
  outputJson("tensors", list);
}

} // namespace aicore

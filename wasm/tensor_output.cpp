#include "tensor_output.h"

#include "host_io.h"

namespace aicore {

void outputTensors(const Harness &harness) {
  Json list = Json::array();
  for (const HarnessTensor &tensor : harness.tensors()) {
    const std::string &name = tensor.argument->name.text;
    const std::string_view role =
        std::array{"input", "output", "inout", "workspace"}[static_cast<size_t>(tensor.spec->role)];
    list.push_back({{"name", name}, {"role", role}, {"type", nameOf(tensor.info.type)}, {"shape", tensor.info.shape}});
    output("data:" + name, tensor.device->data, tensor.device->bytes);
    if (!tensor.unwritten.empty()) output("unwritten:" + name, tensor.unwritten.data(), tensor.unwritten.size());
    if (tensor.wrong.empty()) continue;
    output("wrong:" + name, tensor.wrong.data(), tensor.wrong.size());
    output("expected:" + name, tensor.reference.data(), tensor.info.bytes());
  }
  outputJson("tensors", list);
}

} // namespace aicore

// Kernels of a few lines, run with the checks on.
#pragma once

#include "support/device.h"

namespace aicore::test {

/// `in` and `out` hold 1,024 floats each, and the three local tensors 64.
struct Tensors {
  AscendC::GlobalTensor<float> in, out;
  AscendC::LocalTensor<float> x, y, z;
};

struct Setup {
  std::string chip = "910b";
  bool autoSync = true;
  int64_t blocks = 1;
  abi::KernelType type = abi::KernelType::Vector;
};

inline Report check(const std::function<void(Tensors &)> &kernel, const Setup &setup = {}) {
  return runHostWith({.chip = setup.chip, .autoSync = setup.autoSync}, [&] {
    const auto in = global(sequence<float>(1024)), out = global(std::vector<float>(1024, -1));
    launch(
        [&] {
          Tensors tensors{in, out, local<float>(0, 64), local<float>(256, 64), local<float>(512, 64)};
          kernel(tensors);
        },
        setup.blocks, setup.type);
  });
}

template <AscendC::HardEvent event> void order(sdk::Caller at = {}) {
  AscendC::SetFlag<event>(0, at);
  AscendC::WaitFlag<event>(0, at);
}

inline void checkWarns(const Report &report, Code code, std::string_view words) {
  checkRaises(report, code, words);
  CHECK(report.status() == Status::Ok);
}

} // namespace aicore::test

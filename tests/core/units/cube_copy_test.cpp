// The plain forms of DataCopy, where one side is a memory of the cube.
#include "support/device.h"

namespace aicore::test {
namespace {

using namespace AscendC;

Report onCube(const std::function<void()> &kernel, const char *chip = "910b") {
  return runKernel(kernel, chip, 1, abi::KernelType::Cube);
}

TEST_CASE("the gaps of a copy to the fixpipe buffer count from start to start") {
  const auto run = [](int64_t count, int64_t dstGap) {
    return onCube([&] {
      const auto src = local<uint64_t>(0, 64, Position::C1), dst = local<uint64_t>(0, 64, Position::C2PIPE2GM);
      std::ranges::copy(sequence<uint64_t>(64), contents(src).begin());
      DataCopy(dst, src, DataCopyParams(count, 1, 5, dstGap));
      if (count == 2) CHECK(contents(dst)[16 * dstGap] == 20);
    });
  };
  checkClean(run(2, 1));
  checkClean(run(1, 0));
  checkRaises(run(2, 0), Code::ParameterRange, "dstGap of DataCopy is 0");
  checkRaises(run(0, 1), Code::ParameterRange, "blockCount of DataCopy is 0");
}

TEST_CASE("a copy into L1 starts at any byte of GM, and has whole bytes and at least one burst from UB") {
  const auto load = []<typename T>(T, const char *chip) {
    return runHost(
        [&] {
          GlobalTensor<T> src;
          src.SetGlobalBuffer(reinterpret_cast<T *>(global(sequence<uint8_t>(256)).GetPhyAddr()));
          src.view.offset = 1;
          launch([&] { DataCopy(local<T>(0, 64, Position::A1), src, DataCopyParams(1, 1, 0, 0)); }, 1,
                 abi::KernelType::Cube);
        },
        chip);
  };
  checkClean(load(0.0F, "910b"));
  checkRaises(load(int4b_t(), "910b"), Code::WrongType, "Released kernels use it");
  CHECK(load(0.0F, "310b").status() == Status::Ok);

  const auto fromUb = []<typename T>(T, int64_t length) {
    return runKernel([&] { DataCopy(local<T>(0, 64, Position::A1), local<T>(0, 64), DataCopyParams(1, length, 0, 0)); },
                     "310p");
  };
  checkClean(fromUb(0.0F, 1));
  checkRaises(fromUb(0.0F, 0), Code::ParameterRange, "blockLen of DataCopy is 0");
}

} // namespace
} // namespace aicore::test

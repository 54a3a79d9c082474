#include <complex>

#include "support/device.h"

using namespace aicore::test;
using namespace AscendC;

TEST_CASE("the 950 adds, multiplies and divides complex numbers") {
  checkClean(runKernel(
      [] {
        using Plain = std::complex<float>;
        const std::array<Plain, 2> left{{{3, 4}, {-5, 12}}}, right{{{1, -1}, {0, 2}}};
        const auto x = local<complex64>(0, 2), y = local<complex64>(32, 2), z = local<complex64>(64, 2);
        std::ranges::copy(left, reinterpret_cast<Plain *>(contents(x).data())),
            std::ranges::copy(right, reinterpret_cast<Plain *>(contents(y).data()));
        const auto check = [&](auto operation, bool isScalar) {
          for (int i = 0; i < 2; ++i)
            CHECK(std::bit_cast<Plain>(contents(z)[i]) == operation(left[i], right[isScalar ? 0 : i]));
        };
        const complex64 scalar(1, -1);
        Add(z, x, y, 2), check(std::plus(), false);
        Sub(z, x, y, 2), check(std::minus(), false);
        Mul(z, x, y, 2), check(std::multiplies(), false);
        Div(z, x, y, 2), check(std::divides(), false);
        Adds(z, x, scalar, 2), check(std::plus(), true);
        Subs(z, x, scalar, 2), check(std::minus(), true);
        Muls(z, x, scalar, 2), check(std::multiplies(), true);
        Divs(z, x, scalar, 2), check(std::divides(), true);
        Abs(local<float>(128, 2), x, 2);
        CHECK(numbers(contents(local<float>(128, 2))) == std::vector<double>{5, 13});
      },
      "950"));
}

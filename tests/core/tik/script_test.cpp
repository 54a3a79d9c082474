#include "support/device.h"
#include "tik.h"

using namespace aicore::test;
using aicore::Code;
using aicore::Report;
using tik::Expr;
using tik::Tensor;
using tik::Tik;

namespace {

constexpr int kCount = 256;

using Script = std::function<void(const Tik &t, const Tensor &y, const Tensor &x)>;

/// x holds -20, -19 and so on, and y starts as zeros. Both are in UB.
template <typename T>
Report run(const Script &script, std::vector<double> *result = nullptr, const std::string &chip = "310") {
  return runChecked(
      [&] {
        const char *dtype = std::is_same_v<T, half> ? "float16" : std::is_same_v<T, float> ? "float32" : "int32";
        const Tik t;
        const Tensor in = t.Tensor(dtype, {kCount}, tik::scope_gm, "in"),
                     out = t.Tensor(dtype, {kCount}, tik::scope_gm, "out");
        const Tensor x = t.Tensor(dtype, {kCount}, tik::scope_ubuf, "x"),
                     y = t.Tensor(dtype, {kCount}, tik::scope_ubuf, "y");
        const int blocks = kCount * sizeof(T) / 32;
        t.data_move(x, in, 0, 1, blocks, 0, 0);
        t.vec_dup(128, y.reinterpret_cast_to("float16"), 0, blocks / 8, 8);
        script(t, y, x);
        t.data_move(out, y, 0, 1, blocks, 0, 0);
        T *output = global(std::vector<T>(kCount)).GetPhyAddr();
        t.BuildCCE("script", {in}, {out})({global(sequence<T>(kCount, -20)).GetPhyAddr(), output});
        if (result != nullptr) *result = numbers(std::span(output, kCount));
      },
      chip);
}

/// `expected` gets the index and the value of x there.
template <typename T = half>
void checkGives(const Script &script, const std::function<double(int, int)> &expected,
                const std::string &chip = "310") {
  std::vector<double> actual, wanted(kCount);
  checkClean(run<T>(script, &actual, chip));
  for (int i = 0; i < kCount; ++i) wanted[i] = expected(i, i - 20);
  CHECK(actual == wanted);
}

} // namespace

TEST_CASE("TIK's vector families apply their masks and strides") {
  checkGives([](auto &t, auto &y, auto &x) { t.vec_abs(100, y, x, 2, 8, 8); },
             [](int i, int x) { return i % 128 < 100 ? std::abs(x) : 0; });
  checkGives([](auto &t, auto &y, auto &x) { t.vec_add(128, y, x, x[16], 2, 8, 8, 0); },
             [](int i, int x) { return x + i % 128 - 4; });
  checkGives([](auto &t, auto &y, auto &x) { t.vec_muls({1, 6}, y, x, 0.5, 1, 8, 8); },
             [](int i, int x) { return i == 1 || i == 2 || i == 64 ? x * 0.5 : 0; });
  checkGives([](auto &t, auto &y, auto &x) { t.vadds(128, y, x, 3, 1, 2, 1, 8, 8); },
             [](int i, int) { return i / 16 % 2 == 0 ? i / 32 * 16 + i % 16 - 17 : 0; });
  checkGives([](auto &t, auto &y, auto &x) { t.vsub(128, y, x, x, 1, 1, 1, 0, 8, 8, 8); },
             [](int i, int) { return i < 128 ? i / 16 * 16 : 0; });
  checkGives(
      [](auto &t, auto &y, auto &x) {
        t.vec_dup(128, y, 1, 2, 8);
        t.vec_axpy(128, y, x, 2, 2, 8, 8);
      },
      [](int, int x) { return 2 * x + 1; });
  checkGives([](auto &t, auto &y, auto &x) { t.vec_adds(200, y, x, 1, 1, 8, 8, "counter"); },
             [](int i, int x) { return i < 200 ? x + 1 : 0; }, "910b");
}

TEST_CASE("TIK compares, selects, converts, reduces and transposes") {
  checkGives(
      [](auto &t, auto &y, auto &x) {
        const Tensor bits = t.Tensor("uint64", {4}, tik::scope_ubuf, "bits");
        t.vec_cmpv_lt(bits, x, y, 2, 8, 8);
        t.vec_sel(128, 1, y, bits, x, 7, 2, 8, 8, 0);
      },
      [](int, int x) { return x < 0 ? x : 7; }, "910b");
  checkGives<int32_t>(
      [](auto &t, auto &y, auto &) {
        const Tensor halves = t.Tensor("float16", {128}, tik::scope_ubuf, "halves");
        t.vec_dup(128, halves, -2.5, 1, 8);
        t.vec_conv(64, "floor", y, halves, 2, 8, 4);
        t.vec_conv(64, "round", y[128], halves, 1, 8, 4);
      },
      [](int i, int) { return i < 128   ? -3
                              : i < 192 ? -2
                                        : 0; });
  checkGives(
      [](auto &t, auto &y, auto &x) {
        const Tensor work = t.Tensor("float16", {64}, tik::scope_ubuf, "work");
        t.vec_reduce_add(30, y, x, work, 1, 8);
        t.vec_reduce_max(128, y[16], x, work, 2, 8);
      },
      [](int i, int) { return i == 0    ? (-20 + 9) * 15
                              : i == 16 ? 235
                                        : 0; });
  const auto transposed = [](int i, int) { return i % 16 * 16 + i / 16 - 20; };
  checkGives([](auto &t, auto &y, auto &x) { t.vec_trans(y, x, 1, 1, 1); }, transposed);
  checkGives(
      [](auto &t, auto &y, auto &x) {
        std::vector<Tensor> to, from;
        for (int row = 0; row < 16; ++row) to.push_back(y[16 * row]), from.push_back(x[16 * row]);
        t.vec_trans_scatter(false, false, to, from, 1, 0, 0);
      },
      transposed);
}

TEST_CASE("Scalars, branches and jumps run with the kernel") {
  checkGives<int32_t>(
      [](auto &t, auto &y, auto &x) {
        const tik::Scalar total = t.Scalar("int32", "total", 0);
        t.for_range(0, kCount, [&](Expr i) {
          const tik::Scalar value = t.Scalar("int32", "value", x[i]);
          t.if_scope(i == 50, [&] { t.tik_break(); });
          t.elif_scope(tik::any(value < 0, i == 30), [&] { y[i].set_as(value / 3 * 10 + value % 3); });
          t.else_scope([&] {
            total.set_as(total + 1);
            y[i].set_as(total);
          });
        });
      },
      [](int i, int x) {
        return i >= 50 ? 0 : x < 0 || i == 30 ? std::floor(x / 3.0) * 10 + (x + 30) % 3 : i < 30 ? x + 1 : x;
      });
  checkGives<int32_t>([](auto &t, auto &y, auto &) { y[0].set_as(t.Scalar("int8", "wrapped", Expr(100) + 100)); },
                      [](int i, int) { return i == 0 ? -56 : 0; });
}

TEST_CASE("a view is a start address, under any shape or type") {
  checkGives(
      [](auto &t, auto &y, auto &x) {
        const Tensor grid = x.reshape({4, 4, 16});
        CHECK(grid[{tik::slice(1, 3), tik::whole, 0}].shape() == std::vector<int64_t>{2, 4, 1});
        CHECK(grid.reinterpret_cast_to("int32").shape() == std::vector<int64_t>{4, 4, 8});
        t.data_move(y.reinterpret_cast_to("uint8")[32], grid[{-1, 1, 0}].reinterpret_cast_to("uint8"), 0, 1, 2, 0, 0);
      },
      [](int i, int) { return i >= 16 && i < 48 ? 208 + i - 16 - 20 : 0; });
}

TEST_CASE("a block's tensors give their memory back, and thread_num multiplies it") {
  const auto declare = [](const Tik &t) { t.Tensor("float16", {100 * 1024}, tik::scope_ubuf, "big"); };
  checkClean(run<half>([&](auto &t, auto &, auto &) {
    t.new_stmt_scope([&] { declare(t); });
    t.for_range(0, 4, [&](Expr) { declare(t); });
  }));
  checkRaises(
      run<half>([&](auto &t, auto &, auto &) { t.for_range(0, 4, {.thread_num = 2}, [&](Expr) { declare(t); }); }),
      Code::BufferCapacity, "'big' needs 2 x 204800 bytes of UB, after 1024");
}

TEST_CASE("matmul adds a bias, and fixpipe scales integers to half") {
  for (const char *chip : {"310", "910b", "950"}) {
    checkClean(runChecked(
        [] {
          const Tik t;
          const auto staged = [&](const Tensor &gm, int blocks) {
            const Tensor l1 = t.Tensor(gm.dtype(), {blocks * (gm.dtype() == "int8" ? 32 : 8)}, tik::scope_cbuf, "l1");
            t.data_move(l1, gm, 0, 1, blocks, 0, 0);
            return l1;
          };
          const Tensor ones = t.Tensor("int8", {1024}, tik::scope_gm, "ones"),
                       bias = t.Tensor("int32", {32}, tik::scope_gm, "bias"),
                       out = t.Tensor("float16", {2, 1, 16}, tik::scope_gm, "out");
          const Tensor sums = t.Tensor("int32", {2, 16, 16}, tik::scope_cbuf_out, "sums"), factor = staged(ones, 32);
          t.matmul(sums, factor, factor, 1, 21, 32, {.bias = staged(bias, 4)});
          t.fixpipe(out, sums, 2, 2, 0, 0, {.quantize_params = {"int322fp16", 0.5}});
          half *result = global(std::vector<half>(32)).GetPhyAddr();
          t.BuildCCE("product", {ones, bias}, {out})(
              {global(std::vector<int8_t>(1024, 1)).GetPhyAddr(), global(sequence<int32_t>(32)).GetPhyAddr(), result});
          for (int i = 0; i < 32; ++i) CHECK(static_cast<float>(result[i]) == (21 + i) * 0.5);
        },
        chip));
  }
}

TEST_CASE("faults in a script are named in TIK's words") {
  const auto raises = [](const Script &script, Code code, std::string_view words) {
    checkRaises(run<half>(script), code, words);
  };
  raises([](auto &t, auto &y, auto &x) { t.vec_abs(129, y, x, 1, 8, 8); }, Code::ParameterRange,
         "mask of vec_abs is 129, but must be 1 to 128");
  raises([](auto &t, auto &y, auto &x) { t.vec_abs(128, y, x, 0, 8, 8); }, Code::ParameterRange,
         "repeat_times of vec_abs is 0");
  raises([](auto &t, auto &y, auto &x) { t.vec_abs(128, y, x, 1, 256, 8); }, Code::ParameterRange, "dst_rep_stride");
  raises([](auto &t, auto &y, auto &x) { t.vec_abs(128, y[3], x, 1, 8, 8); }, Code::Misaligned, "multiple of 32");
  raises([](auto &t, auto &y, auto &x) { t.data_move(y, x, 0, 4096, 1, 0, 0); }, Code::ParameterRange,
         "nburst of data_move is 4096");
  raises([](auto &t, auto &y, auto &x) { t.data_move(y, x.reinterpret_cast_to("int16"), 0, 1, 1, 0, 0); },
         Code::WrongType, "dst of data_move is float16, but src is int16");
  raises([](auto &t, auto &y, auto &x) { t.matmul(y, x, x, 16, 16, 16); }, Code::WrongPosition,
         "a of matmul is in UB, but must be in L1");
  raises([](auto &, auto &y, auto &) { y[kCount]; }, Code::OutOfBounds, "256 is outside axis 0 of 'y'");
  raises([](auto &, auto &y, auto &) { y[{0, 0}]; }, Code::ParameterRange, "the subscript has 2 entries");
  raises([](auto &, auto &y, auto &) { y[tik::slice(16)].reshape({240}); }, Code::ParameterRange, "a part of a tensor");
  raises([](auto &t, auto &, auto &) { t.else_scope([] {}); }, Code::WrongContext, "does not follow an if_scope");
  raises([](auto &t, auto &y, auto &) { y[0].set_as(t.Scalar("float32", "s", 1) * 0.5); }, Code::WrongType,
         "floating-point immediate");
  raises([](auto &t, auto &y, auto &) { y[0].set_as(Expr(1) / t.Scalar("int32", "s", 0)); }, Code::Trap,
         "divides by zero");
  raises([](auto &t, auto &, auto &) { t.for_range(0, 4, {.block_num = 2}, [](Expr) {}); }, Code::Unsupported,
         "block_num");
  raises(
      [](auto &t, auto &y, auto &) { t.data_move(y, t.Tensor("float16", {16}, tik::scope_gm, "lost"), 0, 1, 1, 0, 0); },
      Code::WrongPosition, "'lost' is neither an input nor an output");
  raises(
      [](auto &t, auto &y, auto &) {
        Expr escaped = 0;
        t.for_range(0, 4, [&](Expr i) { escaped = i; });
        y[escaped].set_as(1);
      },
      Code::WrongContext, "after the end of the block");
}

// A convolution with a bias and ReLU. Channels lie in GM in groups of 16: the image is [Cin/16, H, W, 16].
#include "tik.h"

using tik::Expr;
using tik::whole;

struct Shape {
  int height, width, inputs, outputs, filter, stride, pad;

  int windows(int size) const { return (size + 2 * pad - filter) / stride + 1; }
};

tik::Kernel conv_tik(Shape s) {
  const tik::Tik t;
  const int c1 = s.inputs / 16, taps = c1 * s.filter * s.filter, share = s.outputs / 2;
  const int pixels = s.windows(s.height) * s.windows(s.width);

  auto image_gm = t.Tensor("float16", {c1, s.height, s.width, 16}, tik::scope_gm, "image_gm");
  auto weight_gm = t.Tensor("float16", {taps, s.outputs, 16}, tik::scope_gm, "weight_gm");
  auto bias_gm = t.Tensor("float32", {s.outputs}, tik::scope_gm, "bias_gm");
  auto result_gm = t.Tensor("float16", {s.outputs / 16, pixels, 16}, tik::scope_gm, "result_gm");

  t.for_range(0, 2, {.block_num = 2}, [&](Expr core) {
    auto image = t.Tensor("float16", {c1, s.height, s.width, 16}, tik::scope_cbuf, "image");
    auto weight = t.Tensor("float16", {c1, s.filter, s.filter, share, 16}, tik::scope_cbuf, "weight");
    auto bias = t.Tensor("float32", {share}, tik::scope_cbuf, "bias");
    auto sums = t.Tensor("float32", {share / 16, (pixels + 15) / 16 * 16, 16}, tik::scope_cbuf_out, "sums");

    t.data_move(image, image_gm, 0, 1, c1 * s.height * s.width, 0, 0);
    t.data_move(weight, weight_gm[{0, core * share, whole}], 0, taps, share, s.outputs - share, 0);
    t.data_move(bias, bias_gm[core * share], 0, 1, share / 8, 0, 0);
    t.conv2d(sums, image, weight, {c1, s.height, s.width, 16}, {c1, s.filter, s.filter, share, 16},
             {s.stride, s.stride}, {s.pad, s.pad, s.pad, s.pad}, {1, 1});
    t.fixpipe(result_gm[{core * share / 16, 0, 0}], sums, share / 16, pixels * 2, 0, 0,
              {.bias = bias, .quantize_params = {.mode = "fp322fp16"}, .relu = true});
  });

  return t.BuildCCE("conv_tik", {image_gm, weight_gm, bias_gm}, {result_gm});
}

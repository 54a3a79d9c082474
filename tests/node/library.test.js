// The high-level functions, compiled as a user's program is. tests/core/library holds them to their formulas.
import test from 'node:test';
import { assertPrints, assertRaises, runSource } from './support.js';

test('a softmax takes its tiling from the host, and its rows through queues', async () => {
  const source = `#include "tiling/tiling_api.h"
    __global__ __vector__ void kernel(GM_ADDR address, SoftMaxTiling tiling, uint32_t bytes) {
      GlobalTensor<half> gm;
      gm.SetGlobalBuffer((__gm__ half *)address);
      TPipe pipe;
      TQue<TPosition::VECIN, 1> in;
      TQue<TPosition::VECOUT, 1> out;
      TBuf<> spare;
      pipe.InitBuffer(in, 1, 64), pipe.InitBuffer(out, 1, 64), pipe.InitBuffer(spare, bytes);
      LocalTensor<half> x = in.AllocTensor<half>(), y = out.AllocTensor<half>();
      DataCopy(x, gm, 32);
      in.EnQue(x), x = in.DeQue<half>();
      Log(y, x, 32);
      PipeBarrier<PIPE_V>();
      SoftMax<half>(y, y, spare.Get<uint8_t>(), tiling);
      out.EnQue(y), y = out.DeQue<half>();
      DataCopy(gm, y, 32);
      in.FreeTensor(x), out.FreeTensor(y);
    }
    int main() {
      const ge::Shape shape({2, 16});
      const uint32_t bytes = GetSoftMaxMinTmpSize(shape, 2, false);
      optiling::SoftMaxTiling tiling;
      SoftMaxTilingFunc(shape, 2, bytes, tiling);
      half *values = (half *)GmAlloc(64);
      for (int i = 0; i < 32; ++i) values[i] = i == 0 ? 5 : 1;
      kernel<<<1>>>((uint8_t *)values, tiling, bytes);
      printf("%.3f %.3f %.4f", (float)values[0], (float)values[1], (float)values[16]);
    }`;
  for (const chip of ['910b', '950'])
    assertPrints(await runSource(source, { chip, autoSync: false }), '0.250 0.050 0.0625');
});

test("a program's own functions and tiling data may have the library's names", async () => {
  const source = `#include "register/tilingdata_base.h"
    namespace optiling {
    BEGIN_TILING_DATA_DEF(RmsNormTiling)
    TILING_DATA_FIELD_DEF(uint32_t, rows);
    TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
    END_TILING_DATA_DEF;
    }
    float Sigmoid(float x) { return x / 2; }
    template <typename T> T Sum(T a, T b) { return a + b; }
    int main() {
      optiling::RmsNormTiling data;
      data.set_rows(Ceil(9, 4));
      printf("%g %d %d", Sigmoid(3), Sum(1, 2), data.get_rows());
    }`;
  assertPrints(await runSource(source), '1.5 3 3');
});

test("a finding inside a high-level function names the user's call", () =>
  assertRaises(
    `__global__ __vector__ void kernel() {
      LocalTensor<half> x(TPosition::VECCALC, 0, 256);
      Duplicate<half>(x, 1, 256);
      Tanh(x, x, LocalTensor<uint8_t>(TPosition::VECCALC, 512, 32), 256); // here
    }
    int main() { kernel<<<1>>>(); }`,
    { code: 'buffer-capacity', message: /^Tanh needs \d+ bytes of temporary space, but its buffer has 32/ },
  ));

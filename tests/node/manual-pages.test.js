// What single pages of the manual say, where only a compiled program can show it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { manualPages } from '../../wasm/tools/support-table.ts';
import { assertPrints, choiceOf, codesOf, inRoot, runFiles, runSource } from './support.js';

const DECLARATIONS = `#include "simt_api/asc_bf16.h"
#include "simt_api/asc_fp16.h"
#include "lib/matmul_intf.h"
template <typename T> __simt_vf__ inline void special(__gm__ T *v) {
  const T inf = v[0], nan = v[1];
  const T results[]{hfloor(inf), hfloor(nan), hlog(T(0.0f)), hrsqrt(nan), __hadd(inf, inf), __habs(inf)};
  for (int i = 0; i < 6; ++i) v[i] = results[i];
}
template <typename T> __global__ __vector__ void saturating(GM_ADDR v) {
  SetCtrlSpr<48, 48>(0);
  asc_vf_call<special<T>>(dim3(1), (__gm__ T *)v);
  SetCtrlSpr<48, 48>(1);
}
template <typename T> void show(uint16_t inf, uint16_t nan) {
  auto *v = (uint16_t *)GmAlloc(32);
  v[0] = inf, v[1] = nan;
  saturating<T><<<1>>>((uint8_t *)v);
  aclrtSynchronizeDevice();
  for (int i = 0; i < 6; ++i) printf("%x ", v[i]);
}
__global__ __cube__ void load(GM_ADDR in) {
  TPipe pipe;
  TBuf<TPosition::C1> l1;
  TBuf<TPosition::A1> matrix;
  TBuf<TPosition::C2PIPE2GM> scales;
  pipe.InitBuffer(l1, 512), pipe.InitBuffer(matrix, 512), pipe.InitBuffer(scales, 512);
  GlobalTensor<uint64_t> words;
  GlobalTensor<fp8_e4m3fn_t> bytes;
  words.SetGlobalBuffer((__gm__ uint64_t *)in, 64), bytes.SetGlobalBuffer((__gm__ fp8_e4m3fn_t *)in, 512);
  DataCopy(l1.Get<uint64_t>(), words, 64);
  DataCopy(matrix.Get<fp8_e4m3fn_t>(), bytes, Nd2NzParams{1, 16, 32, 0, 32, 16, 1, 0});
  PipeBarrier<PIPE_ALL>();
  DataCopy(scales.Get<uint64_t>(), l1.Get<uint64_t>(), DataCopyParams{1, 8, 0, 0});
}
__global__ __vector__ void debugged(GM_ADDR in, bool traps) {
  __gm__ int32_t *words = (__gm__ int32_t *)in;
  TRACE_START(1);
  asc_prof_start(), asc_mark_stamp<PIPE_S>(1), asc_time_stamp(65536), asc_prof_stop();
  asc_dump_gm(words, 5, 3);
  TRACE_STOP(1);
  if (traps) __trap();
}
__global__ __vector__ void smallCalls(bool traps) {
  TPipe pipe;
  pipe.Destroy();
  const Std::tuple<int, float> pair(-3, 16);
  const Layout<Shape<int, int>, Stride<int, int>> rows(MakeShape(2, 5), MakeStride(5, 1));
  printf("%d %f %d", Std::abs(Std::get<0>(pair)), Std::sqrt(Std::get<1>(pair)), int(Crd2Idx(MakeCoord(1, 2), rows.layout())));
  if (traps) Trap();
}
using In = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
__global__ __mix__(1, 1) void batches() {
  Matmul<In, In, In, In> product;
  product.IterateNBatch(2, 2, 2, false);
}`;

const run = choiceOf(
  DECLARATIONS,
  [
    'show<half>(0x7c00, 0x7e00), show<bfloat16_t>(0x7f80, 0x7fc0);',
    'load<<<1>>>((uint8_t *)GmAlloc(512)); aclrtSynchronizeDevice();',
    'batches<<<1>>>();',
    ...[false, true].map(
      (traps) =>
        `auto *in = (int32_t *)GmAlloc(32); std::iota(in, in + 8, 7); ICPU_SET_TILING_KEY(1); debugged<<<1>>>((uint8_t *)in, ${traps}); aclrtSynchronizeDevice();`,
    ),
    ...[false, true].map((traps) => `smallCalls<<<1>>>(${traps}); aclrtSynchronizeDevice();`),
  ],
  { chip: '950' },
);

test("a thread's 16-bit functions obey the saturation mode, each as its page's table has it", async () =>
  assertPrints(await run(0), '7bff 0 fbff 7bff 7bff 7c00 7f7f 0 ff7f 0 7f80 7f80 '));

test('the 950 copies fp8 into fractals, and counts 64 bytes into the Fixpipe buffer', async () =>
  assertPrints(await run(1), ''));

test('IterateNBatch needs isNBatch', async () =>
  assert.match((await run(2)).diagnostics[0].message, /isNBatch is true/));

test('code on pointers can dump, stamp and trap', async () => {
  const report = await run(3);
  assert.deepEqual(report.diagnostics, []);
  assert.match(report.stdout, /desc=5.*\[7, 8, 9\]/s);
  assert.deepEqual(codesOf(await run(4)), ['error assertion']);
});

test("the standard library's stand-ins, a layout and Trap", async () => {
  assertPrints(await run(5), '3 4.000000 7');
  assert.deepEqual(codesOf(await run(6)), ['error assertion']);
});

test('a constant is held to its chip, a TensorTrait to its calls, and a copy of tiling data to its source', async () => {
  const report = await runSource(`#include "kernel_operator.h"
using namespace AscendC;
struct Part { int32_t sizes[2]; };
__global__ __vector__ void misusing(GM_ADDR tiling) {
  Part own{};
  COPY_TILING_WITH_ARRAY(int32_t, 2, ((__gm__ Part *)tiling)->sizes, fromGm)
  COPY_TILING_WITH_ARRAY(int32_t, 2, own.sizes, fromStack)
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 64);
  Duplicate(buffer.Get<int16_t>(), int16_t(1), 32);
  const auto words = buffer.Get<TensorTrait<int16_t>>();
  And(words, words, words, 32);
  Not(words, words, 32);
  constexpr uint32_t bytes = GetUBSizeInBytes();
}
int main() {
  auto *tiling = (uint8_t *)memset(GmAlloc(32), 0, 32);
  ICPU_RUN_KF(misusing, 1, tiling);
  GmFree(tiling);
}`);
  assert.deepEqual(codesOf(report).sort(), ['error wrong-chip', 'warning wrong-position', 'warning wrong-type']);
});

test('a CPU debug build may compose the name for ToFile', async () => {
  const report = await runSource(`#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void saving(GM_ADDR) {
  LocalTensor<float> zeros(TPosition::VECCALC, 0, 8);
  Duplicate(zeros, 0.0f, 8);
  printf("%d", zeros.ToFile("block" + std::to_string(GetBlockIdx()) + ".bin"));
}
int main() {
  auto *unused = (uint8_t *)GmAlloc(32);
  ICPU_RUN_KF(saving, 1, unused);
  GmFree(unused);
}`);
  assertPrints(report, '0');
});

test('SK_BIND compiles up to four entries on its chips, and the kernel itself runs', async () => {
  const source = (entries) => `__global__ __vector__ void plain(uint32_t n) { AscendC::printf("%u", n); }
struct Arguments { uint32_t n; };
template <int> __sk__ __vector__ void fused(const Arguments *given, sk::SkSystemArgs *system) {
  AscendC::printf("%u", given->n + system->SkGetNumBlocks());
}
SK_BIND(plain, 4, ${Array.from({ length: entries }, (_, i) => `fused<${i}>`).join(', ')});
int main() { plain<<<1>>>(7); aclrtSynchronizeDevice(); }`;
  assertPrints(await runSource(source(4), { chip: '910b' }), '7');
  assert.deepEqual(codesOf(await runSource(source(1), { chip: '950' })), ['error wrong-chip']);
  assert.match(JSON.stringify((await runSource(source(5), { chip: '910b' })).diagnostics), /one to four/);
});

test('BinaryDefaultType needs no namespace, and a pure kernel needs no launch to call the math of threads', async () => {
  const source = `#include "kernel_operator.h"
#include "simt_api/device_functions.h"
static_assert(std::is_same_v<BinaryDefaultType, AscendC::BinaryDefaultType>);
__global__ void clamp(float *x) { x[threadIdx.x] = __saturatef(x[threadIdx.x]); }
int main() { printf("built"); }`;
  assertPrints((await runFiles({ 'main.asc': source }, { chip: '950' })).report, 'built');
});

test("host names that are not modelled are no error of the user's", async () => {
  const report = await runSource(`#include "register/op_def_registry.h"
struct Own : ops::OpDef { Own(const char *name) : OpDef(name) { this->AICPU(); } };
int main() { OpMC2Def(); }`);
  assert.deepEqual(codesOf(report), ['error unsupported', 'error unsupported']);
});

test('each page in the table has a test that names its function, or a reason, and 95% have the test', () => {
  const pages = manualPages();
  for (const [file, some] of Map.groupBy(pages, (page) => page.test)) {
    const words = new Set(file ? readFileSync(inRoot(file), 'utf8').match(/\w+/g) : []);
    assert.deepEqual(
      some.filter(({ name, note }) => (file ? !words.has(note || name) : !note)),
      [],
    );
  }
  assert.ok(pages.filter((page) => page.test).length >= 0.95 * pages.length);
});

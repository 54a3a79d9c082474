// SIMT programs as people write them: through the dialect rewriter, with every pointer access hooked.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { program } from './simt-program.js';
import { assertPrints, assertRaises, engine, inRoot, runFiles, runNative, runSource } from './support.js';

const options = { chip: '950' };

const listed = (count, value) => Array.from({ length: count }, (_, i) => `${value(i)} `).join('');

for (const kernel of ['simt_add', 'simt_histogram', 'simt_transpose', 'simt_gather']) {
  test(`${kernel} is clean, and agrees with the native build`, async () => {
    const { report } = await engine.run(diskFiles(inRoot(`kernels/${kernel}`)), {});
    assertPrints(report, '');
    assert.deepEqual(report.outputs, runNative(kernel, kernel).outputs);
  });
}

test('lanes part at branches and loops, and join again after them', async () => {
  const kernels = `
#define SUM(x) do { _Pragma("unroll") for (int d = 16; d > 0; d /= 2) x += asc_shfl_xor(x, d); } while (0)
__aicore__ inline int lanes() { return __popc(asc_activemask()); }
__global__ void k(int *gm) {
  int t = threadIdx.x, *own = gm + 8 * t;
  if (t < 5) own[0] = lanes(); else if (t < 12) own[0] = lanes(); else { own[0] = lanes(); }
  own[1] = lanes();
#pragma unroll
  for (int i = 0; i < 3; ++i) { if (t % 4 != i) continue; own[2] = lanes(); }
  int n = 0;
  do { own[3] = lanes(); } while (++n < t / 8);
  own[4] = t % 2 ? lanes() : 0;
  own[5] = lanes();
  switch (t % 3) { case 0: own[6] = lanes(); break; default: own[6] = lanes(); }
  SUM(t);
  own[7] = t;
}`;
  const expected = (t) => [
    t < 5 ? 5 : t < 12 ? 7 : 20,
    32,
    t % 4 < 3 ? 8 : 0,
    t < 16 ? 32 : t < 24 ? 16 : 8,
    (t % 2) * 16,
    32,
    t % 3 ? 21 : 11,
    496,
  ];
  assertPrints(
    await runSource(program(kernels, 'k<<<1, 32, 0, nullptr>>>(gm)', 256), options),
    listed(256, (i) => expected(i >> 3)[i % 8]),
  );
});

test('a block shares static and dynamic UB, and a user may have a blockDim of their own', async () => {
  const kernels = `
template <int N> __global__ __launch_bounds__(N) void k(int *gm) {
  __ubuf__ alignas(64) int first[N], total;
  extern __ubuf__ half second[];
  first[threadIdx.x] = threadIdx.x + blockIdx.y;
  second[threadIdx.x] = half(expf(0) + max(1, 0));
  if (threadIdx.x == 0) total = sizeof first + warpSize;
  asc_syncthreads();
  gm[blockIdx.y * blockDim.x + threadIdx.x] = first[N - 1 - threadIdx.x] * (int)second[0] + total;
  if (threadIdx.x + blockIdx.y == 0) printf("%ld %f\\n", int64_t{1} << 40, second[1]);
}`;
  const launch = 'dim3 blockDim(4), gridDim(1, 2); k<4><<<gridDim, blockDim.x, 8, nullptr>>>(gm)';
  assertPrints(
    await runSource(program(kernels, launch, 8), options),
    '1099511627776 2.000000\n54 52 50 48 56 54 52 50 ',
  );
});

test('the older spelling and cooperative groups run', async () => {
  const kernels = `#include "simt_api/cooperative_groups.h"
namespace cg = cooperative_groups;
constexpr uint32_t blockDim = 2;
__simt_vf__ __aicore__ LAUNCH_BOUND(64) inline void older(__gm__ int *gm) {
  Simt::ThreadBarrier();
  Simt::AtomicAdd(gm + 64, Simt::WarpShflSync((int)Simt::GetThreadIdx<1>(), 31) * Simt::GetThreadNum<0>());
}
__global__ __aicore__ void mixed(GM_ADDR gm) { Simt::VF_CALL<older>(Simt::Dim3{8, 4}, (__gm__ int *)gm); }
__global__ void groups(int *gm) {
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  int sum = threadIdx.x;
  for (int d = 4; d > 0; d /= 2) sum += tile.shfl_xor(sum, d);
  auto side = cg::binary_partition(tile, threadIdx.x % 4 == 0);
  gm[threadIdx.x] = sum * 1000 + tile.meta_group_rank() * 100 + side.size() * 10 + side.shfl(tile.thread_rank(), 1);
}`;
  const launches = 'mixed<<<blockDim>>>((uint8_t *)gm); groups<<<1, 64, 0, nullptr>>>(gm)';
  const expected = (t) =>
    t === 64 ? 2 * 32 * 3 * 8 : ((t >> 3) * 64 + 28) * 1000 + (t >> 3) * 100 + (t % 4 ? 62 : 24);
  assertPrints(await runSource(program(kernels, launches, 65), options), listed(65, expected));
});

test('a program that turns out to spin runs again, and prints once', async () => {
  const kernel = `__global__ void k(volatile int *gm) {
  if (threadIdx.x == 32) { gm[1] = 5; asc_threadfence(); gm[0] = 1; }
  if (threadIdx.x == 0) { while (gm[0] == 0) {} gm[2] = gm[1]; }
}`;
  const source = program(kernel, 'puts("start"); fflush(stdout); k<<<1, 64, 0, nullptr>>>(gm)', 3);
  let heard = '';
  const { report } = await runFiles({ 'main.asc': source }, options, {
    onStdout: (text) => {
      heard += text;
    },
  });
  assertPrints(report, 'start\n1 5 5 ');
  assert.equal(heard, report.stdout);
});

test('each rule about levels and limits names its cause', async () => {
  const source = program(
    `
__simt_callee__ inline int callee() { return 1; }
__callee__ inline int either() { return 1; }
__simt_vf__ inline void threads(__gm__ int *gm, __ubuf__ int *ub, int fault) {
  if (fault == 1) GetBlockIdx();
  if (fault == 2) ub[threadIdx.x + 1] = callee() + either();
  if (fault == 3) { __ubuf__ char large[216 * 1024]; large[0] = 1; }
}
__global__ __vector__ void k(__gm__ int *gm, int fault) {
  __ubuf__ int ub[8];
  int local = either();
  if (fault == 4) gm[0] = threadIdx.x;
  asc_vf_call<threads>(dim3(fault == 5 ? 1025 : 8), gm, fault == 6 ? (__ubuf__ int *)&local : ub, fault);
}`,
    'int fault; fscanf(fopen("fault", "r"), "%d", &fault); k<<<1>>>(gm, fault)',
  );
  const faults = [
    ['wrong-context', /GetBlockIdx .* SIMT thread/],
    ['out-of-bounds', /writes bytes 32\.\.35 of 'ub' in UB/],
    ['buffer-capacity', /221216 bytes of static/],
    ['wrong-context', /threadIdx belongs to SIMT threads/],
    ['parameter-range', /1025 threads, but its launch bound is 1024/],
    ['wrong-position', /argument 2 .* neither GM nor/],
  ];
  for (const [index, [code, message]] of faults.entries()) {
    const { report } = await runFiles(
      { 'main.asc': `using namespace AscendC;\n${source}`, fault: `${index + 1}` },
      options,
    );
    assert.equal(report.diagnostics[0]?.code, code, JSON.stringify(report.diagnostics));
    assert.match(report.diagnostics[0].message, message);
  }
  await assertRaises(
    program('__simt_vf__ int f(int &) { return 0; }\n__global__ void k(int x) { asc_vf_call<f>(dim3(1), x); }', ''),
    { code: 'compile', message: /must return void/, status: 'invalid', options },
  );
});

test('a barrier in a helper is divergent when threads call it from different branches', async () => {
  const kernels = `__aicore__ inline void meet() { asc_syncthreads(); } // here
__global__ void k() { if (threadIdx.x < 3) meet(); else meet(); }`;
  await assertRaises(program(kernels, 'k<<<1, 8, 0, nullptr>>>()'), {
    code: 'divergent-barrier',
    message: /different branches/,
    options,
  });
});

test('the largest grid and the largest blocks finish in bounded memory', async () => {
  const kernels = `__global__ __launch_bounds__(2048) void k(int *gm) {
  __ubuf__ int part[2048];
  part[threadIdx.x] = 1;
  asc_syncthreads();
  if (threadIdx.x == 0) asc_atomic_add(gm, part[blockDim.x - 1]);
}`;
  const main = program(kernels, 'k<<<65535, 32, 0, nullptr>>>(gm); k<<<64, 2048, 0, nullptr>>>(gm + 1)', 2);
  let memoryBytes = 0;
  const onFinish = (core) => {
    memoryBytes = core.exports.memory.buffer.byteLength;
  };
  const { report } = await runFiles({ 'main.asc': main }, options, { onFinish });
  assertPrints(report, '65535 64 ');
  assert.ok(memoryBytes < 256 << 20, `${memoryBytes} bytes`);
});

for (const code of ['thread-race', 'divergent-barrier']) {
  test(`the manual's broken kernel raises ${code}, and its repaired one is clean`, async () => {
    const section = readFileSync(inRoot('docs/simt.md'), 'utf8').split(`## ${code}`)[1];
    const [broken, repaired] = [...section.matchAll(/```cpp\n(.*?)```/gs)].map(([, kernel]) =>
      program(kernel, 'sum<<<1, 64, 0, nullptr>>>(gm)', 1),
    );
    assert.ok((await runSource(broken, options)).diagnostics.some((each) => each.code === code));
    assertPrints(await runSource(repaired, options), code === 'thread-race' ? `${(63 * 64) / 2} ` : '50 ');
  });
}

test('a pointer far past the end of its array is still one into GM', async () => {
  const kernels = `
__global__ void k(int *gm) {
  int own[4], *far = gm + 4000000;
  gm[0] = __isGlobal(far), gm[1] = __isLocal(far), gm[2] = __isLocal(own + 3), gm[3] = __isGlobal(own);
  gm[4] = __cvta_generic_to_global(far) - __cvta_generic_to_global(gm);
}`;
  assertPrints(await runSource(program(kernels, 'k<<<1, 1, 0, nullptr>>>(gm)', 5), options), '1 0 1 0 16000000 ');
});

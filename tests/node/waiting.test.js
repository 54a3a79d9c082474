// Waiting parks every frame of a core or a thread. That must keep all that those frames hold, in any engine.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadProgram } from '../../wasm/engine/program.ts';
import { PROGRAMS, readProgram } from '../../wasm/node/assets.ts';
import { filesIn } from '../../wasm/tools/steps.ts';
import { program } from './simt-program.js';
import { assertPrints, engine, runSource } from './support.js';

const options = { chip: '950' };
const THREADS = 8;

test('every gallery program is valid in the form that can pause anywhere', async () => {
  const keys = filesIn(PROGRAMS).flatMap((name) => /^(.*)\.wasm$/.exec(name)?.[1] ?? []);
  assert.ok(keys.length > 26);
  for (const key of keys) assert.equal((await loadProgram(engine.model, readProgram(key), true)).canWait, true);
});

test('a wait deep in an expression keeps the operands under it, and gives results of each type', async () => {
  const kernel = `
typedef int Four __attribute__((vector_size(16)));
template <typename T> __attribute__((noinline)) __simt_callee__ T ofNext(__ubuf__ int *ring, int x) {
  ring[threadIdx.x] = x;
  asc_syncthreads();
  const int next = ring[(threadIdx.x + 1) % ${THREADS}];
  asc_syncthreads();
  return T{} + next;
}
template <int Depth> __attribute__((noinline)) __simt_callee__ int nested(__ubuf__ int *ring, int x) {
  if constexpr (Depth == 0) return x;
  else return 3 * x + ofNext<int>(ring, nested<Depth - 1>(ring, ofNext<int>(ring, x)));
}
__global__ void k(int *gm) {
  __ubuf__ int ring[${THREADS}];
  const int t = threadIdx.x;
  const Four four = Four{t, 1, 2, 3} * ofNext<Four>(ring, t);
  const float real = t * 0.5f + ofNext<float>(ring, t) * ofNext<float>(ring, 2 * t);
  const int64_t wide = (int64_t{t} << 32) + (ofNext<int64_t>(ring, t) << 33);
  gm[t] = four[0] + four[3] + int(2 * real) + int(wide >> 32) + nested<5>(ring, t * t);
}`;
  const all = Array.from({ length: THREADS }, (_, t) => t);
  const ofNext = (values) => all.map((t) => values[(t + 1) % THREADS]);
  const nested = (depth, xs) =>
    depth === 0 ? xs : ofNext(nested(depth - 1, ofNext(xs))).map((next, t) => 3 * xs[t] + next);
  const deep = nested(
    5,
    all.map((t) => t * t),
  );
  const expected = ofNext(all).map((next, t) => (t + 3) * next + (t + 4 * next * next) + (t + 2 * next) + deep[t]);
  const report = await runSource(program(kernel, `k<<<1, ${THREADS}, 0, nullptr>>>(gm)`, THREADS), options);
  assertPrints(report, expected.map((value) => `${value} `).join(''));
});

test('a thread whose frames pass its stack is stopped at a limit', async () => {
  const kernel = `__global__ void k(int *gm) {
  volatile int large[8000];
  large[threadIdx.x] = 1;
  asc_syncthreads();
  gm[threadIdx.x] = large[threadIdx.x];
}`;
  const { diagnostics } = await runSource(program(kernel, 'k<<<1, 4, 0, nullptr>>>(gm)', 4), options);
  assert.deepEqual([diagnostics[0].code, /thread's stack/.test(diagnostics[0].message)], ['limit', true]);
});

// Threads park at waits, start each other, and log their own accesses. None of that may change a result or a finding.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { program } from './simt-program.js';
import { assertPrints, assertRaises, runSource } from './support.js';

const options = { chip: '950' };

const listed = (values) => values.map((value) => `${value} `).join('');

const THREADS = 96;

/** Each ROTATE gives every thread the value of the next. */
const rotations = (qualifier) => `
#define ROTATE(x) do { ring[t] = x; asc_syncthreads(); x = ring[(t + 1) % ${THREADS}]; asc_syncthreads(); } while (0)
struct Plan { int rounds, seen; };
${qualifier} __simt_callee__ inline int rotated(__ubuf__ int *ring, int t, int x) { ROTATE(x); return x; }
__global__ void k(int *gm, Plan plan, double scale, int64_t wide) {
  __ubuf__ int ring[${THREADS}];
  typedef int Four __attribute__((vector_size(16)));
  int t = threadIdx.x, x = t * t + blockIdx.x, kept[3] = {t, 0, 0};
  float real = t * 0.5f;
  Four four = {t, 1, 2, 3};
  for (int round = 0; round < plan.rounds; ++round) {
    switch (round % 4) {
    case 0: ROTATE(x); break;
    case 1: for (int i = 0; i < round; ++i) { if (i == 2) continue; ROTATE(x); x += i; if (i == 3) break; } break;
    case 2: x = 3 * t + rotated(ring, t, x); [[fallthrough]];
    default: x ^= round;
    }
    plan.seen += x;
    kept[round % 3] += x;
    real += 1;
    scale += t;
    wide += int64_t{x} << 32;
    four += four;
  }
  gm[blockIdx.x * ${THREADS} + t] = x + plan.seen + kept[t % 3] + int(real * 2) + int(scale) + int(wide >> 32) + four[t % 4];
}`;

function rotatedPlainly(block) {
  let xs = Array.from({ length: THREADS }, (_, t) => t * t + block);
  const rotate = (added) => {
    xs = xs.map((_, t) => xs[(t + 1) % THREADS] + added(t));
  };
  const history = [];
  for (let round = 0; round < 7; round++) {
    if (round % 4 === 0) rotate(() => 0);
    if (round % 4 === 1) for (const i of [0, 1, 3].filter((each) => each < round)) rotate(() => i);
    if (round % 4 === 2) rotate((t) => 3 * t);
    if (round % 4 >= 2) xs = xs.map((x) => x ^ round);
    history.push(xs);
  }
  return xs.map((x, t) => {
    const sum = (rounds) => rounds.reduce((total, values) => total + values[t], 0);
    const kept = sum(history.filter((_, round) => round % 3 === t % 3)) + (t % 3 === 0 ? t : 0);
    return x + (5 + sum(history)) + kept + (t + 14) + (2 + 7 * t) + (1 + sum(history)) + 128 * (t % 4 || t);
  });
}

for (const qualifier of ['__attribute__((always_inline))', '__attribute__((noinline))']) {
  test(`threads keep their locals across waits, with a helper that is ${qualifier}`, async () => {
    const launch = `k<<<2, ${THREADS}, 0, nullptr>>>(gm, {7, 5}, 2.0, int64_t{1} << 32)`;
    const report = await runSource(program(rotations(qualifier), launch, 2 * THREADS), options);
    assertPrints(report, listed([0, 1].flatMap(rotatedPlainly)));
  });
}

test('code after the call of a thread function runs only once that has ended', async () => {
  const kernels = `
__attribute__((noinline)) __simt_callee__ void inner(__gm__ int *gm, int t) { asc_syncthreads(); gm[t] = 1; }
__simt_vf__ void outer(__gm__ int *gm) { int t = threadIdx.x; inner(gm, t); asc_atomic_exch(gm + t, 5); }
__global__ __vector__ void k(__gm__ int *gm) { asc_vf_call<outer>(dim3(4), gm); }`;
  assertPrints(await runSource(program(kernels, 'k<<<1>>>(gm)', 4), options), '5 5 5 5 ');
});

test('threads that start each other get their indices, and a late one is named in a fault', async () => {
  const indices = `__global__ void k(int *gm) {
  gm[(threadIdx.z * 3 + threadIdx.y) * 5 + threadIdx.x] = 100 * threadIdx.z + 10 * threadIdx.y + threadIdx.x;
}`;
  const expected = Array.from(
    { length: 60 },
    (_, i) => 100 * Math.floor(i / 15) + 10 * (Math.floor(i / 5) % 3) + (i % 5),
  );
  assertPrints(
    await runSource(program(indices, 'k<<<1, dim3(5, 3, 4), 0, nullptr>>>(gm)', 60), options),
    listed(expected),
  );

  const overshoots = `__global__ void k(int *gm) {
  gm[4096 - 77 + threadIdx.x] = 1; // here
}`;
  const report = await assertRaises(program(overshoots, 'k<<<1, 128, 0, nullptr>>>(gm)'), {
    code: 'out-of-bounds',
    message: /bytes 16384..16387/,
    options,
  });
  assert.match(report.diagnostics[0].locations[0].label, /thread 77\b/);
});

test('neighbouring threads race only where their values differ', async () => {
  const kernel = (value) => `__global__ void k(int *gm) {
  gm[threadIdx.x] = 1; // here
  gm[threadIdx.x + 1] = ${value};
}`;
  const launch = 'k<<<1, 64, 0, nullptr>>>(gm)';
  assertPrints(await runSource(program(kernel('1'), launch), options), '');
  await assertRaises(program(kernel('threadIdx.x == 40 ? 2 : 1'), launch), {
    code: 'thread-race',
    message: /bytes 164..167/,
    options,
  });
});

test('blocks race where their runs of elements overlap by one', async () => {
  const kernel = `__global__ void k(int *gm) {
  gm[(1 - blockIdx.x) * 63 + threadIdx.x] = threadIdx.x + 1; // here
}`;
  await assertRaises(program(kernel, 'k<<<2, 64, 0, nullptr>>>(gm)'), {
    code: 'thread-race',
    message: /bytes 252..255/,
    options,
  });
});

test("auto-sync follows a tensor's operator() to a later line, but not a pointer on the same line", async () => {
  const kernel = (use) => `__global__ __vector__ void k(__gm__ int *gm) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 256);
  LocalTensor<int> x = buffer.Get<int>();
  __ubuf__ int &first = x(0);
  int *all = (int *)x.GetPhyAddr();
  Duplicate(x, 7, 64);
  gm[0] = ${use}; // here
}`;
  assertPrints(await runSource(program(kernel('first'), 'k<<<1>>>(gm)', 1)), '7 ');
  await assertRaises(program(kernel('all[9] + x(1)'), 'k<<<1>>>(gm)'), {
    code: 'pipe-race',
    message: /pointer access/,
  });
});

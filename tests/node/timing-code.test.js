// The parts of the estimate that come from the kernel's own code: its arithmetic, its polls, its clock, and what it
// does with values that --timing-only has not computed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { choiceOf, engine, inRoot } from './support.js';

const CYCLES_PER_US = 1850;
const near = (value, expected, share) =>
  assert.ok(Math.abs(value / expected - 1) < share, `${value} is not within ${share} of ${expected}`);

function timeOf({ status, diagnostics, launches }) {
  assert.deepEqual([status, diagnostics], ['ok', []]);
  return launches[0].timeUs;
}

const SPIN = `__aicore__ inline uint32_t spin(uint32_t turns, uint32_t seed) {
  for (uint32_t i = 0; i < turns; ++i) seed = seed * 5 + 1; // loop
  return seed;
}`;

test('scalar arithmetic is counted on its own line, and what a loop does not change only once', async () => {
  const run = choiceOf(
    `${SPIN}
__global__ __vector__ void plain(__gm__ uint32_t *y, uint32_t turns) { y[0] = spin(turns, 1); }
__global__ __vector__ void fixed(__gm__ uint32_t *y, uint32_t turns, uint32_t by) {
  uint32_t seed = 1;
  for (uint32_t i = 0; i < turns; ++i) seed = seed * 5 + turns / by % by;
  y[0] = seed;
}
uint32_t *gm() { return (uint32_t *)GmAlloc(64); }`,
    ['plain<<<1>>>(gm(), 0);', 'plain<<<1>>>(gm(), 100000);', 'fixed<<<1>>>(gm(), 100000, 7);'],
  );
  const [empty, plain, fixed] = [await run(0), await run(1), await run(2)];
  // A comparison, a branch, a product and two sums.
  const expected = (5 * 100000) / CYCLES_PER_US;
  for (const report of [plain, fixed]) near(timeOf(report) - timeOf(empty), expected, 0.01);
  const [longest] = plain.launches[0].timing.lines;
  assert.match(plain.linesOf({ locations: [longest] })[0], /\/\/ loop$/);
  assert.equal(plain.launches[0].timing.bottleneck.pipe, 'S');
});

test('a core that polls waits for its writer, whichever the model runs first', async () => {
  const run = choiceOf(
    `${SPIN}
__global__ __vector__ void pass(__gm__ uint32_t *gm, uint32_t writer, uint32_t turns) {
  GlobalTensor<uint32_t> data, flag, out;
  data.SetGlobalBuffer(gm), flag.SetGlobalBuffer(gm + 128), out.SetGlobalBuffer(gm + 256);
  LocalTensor<uint32_t> words(TPosition::VECCALC, 0, 64);
  if (GetBlockIdx() == writer) {
    Duplicate(words, spin(turns, 0) | 1, 64);
    PipeBarrier<PIPE_ALL>();
    DataCopy(data, words, 64);
    PipeBarrier<PIPE_ALL>();
    DataCopy(flag, words, 8);
    return;
  }
  do DataCacheCleanAndInvalid<uint32_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(flag);
  while (flag.GetValue(0) == 0);
  DataCopy(words, data, 64);
  PipeBarrier<PIPE_ALL>();
  Duplicate(words, spin(turns, 0), 8);
  PipeBarrier<PIPE_ALL>();
  DataCopy(out, words, 64);
}
uint32_t *gm() { return (uint32_t *)memset(GmAlloc(2048), 0, 2048); }`,
    [0, 1].flatMap((writer) => [0, 37000].map((turns) => `pass<<<2>>>(gm(), ${writer}, ${turns});`)),
  );
  for (const first of [0, 2]) {
    const quick = timeOf(await run(first));
    assert.ok(quick > 1.5 && quick < 4, `${quick}`);
    // Each core then computes for 100 µs, one after the other.
    near(timeOf(await run(first + 1)) - quick, 200, 0.02);
  }
});

test('GetSystemCycle counts the estimated time, at 50 MHz, with or without the checks', async () => {
  const source = `${SPIN}
__global__ __vector__ void k(__gm__ uint32_t *y) {
  LocalTensor<float> t(TPosition::VECCALC, 0, 16384);
  const int64_t start = GetSystemCycle();
  const uint32_t seed = spin(33300, 1);
  Nop<18500>();
  const int64_t computed = GetSystemCycle();
  for (int i = 0; i < 20; ++i) Duplicate(t, 1.0f, 16384);
  const int64_t issued = GetSystemCycle();
  PipeBarrier<PIPE_ALL>();
  printf("%d %d %d %d", int(computed - start), int(issued - computed), int(GetSystemCycle() - issued), seed & 0);
}`;
  for (const checks of [true, false]) {
    const { stdout } = await choiceOf(source, ['k<<<1>>>(nullptr);'], { checks })(0);
    const [computing, issuing, draining] = stdout.split(' ').map(Number);
    near(computing, 100 * 50, 0.01);
    assert.ok(issuing < 10, stdout);
    near(draining, ((20 * (256 + 24)) / CYCLES_PER_US) * 50, 0.05);
  }
});

test('--timing-only takes the norms, and gives their full time', async () => {
  for (const kernel of ['rms_norm', 'norm_quant', 'softmax']) {
    const run = async (timingOnly) => (await engine.run(diskFiles(inRoot(`kernels/${kernel}`)), { timingOnly })).report;
    assert.equal(timeOf(await run(true)), timeOf(await run(false)), kernel);
  }
});

test('--timing-only refuses just the values that can steer a branch, an address or a count', async () => {
  const IDLE = [
    'Muls(f, f, 1 / sqrt(f.GetValue(0) / count + 1e-5f), count);',
    'scale = f.GetValue(GetBlockIdx());\n if (epsilon > 0) apply();',
    'Adds(n, n, n(3) + 1, count);',
    'f.SetValue(1, halved(f.GetValue(0)));\n Duplicate(f, f.GetValue(1), count);',
    'float sum = 0;\n for (int i = 0; i < count; ++i) sum += ((__ubuf__ float *)f.GetPhyAddr())[i];\n f.SetValue(0, sum);',
  ];
  const STEERING = [
    'if (f.GetValue(0) > 0) apply();',
    'Duplicate(f, 0.0f, n.GetValue(0));',
    'Duplicate(f[8 * (int)halved(f.GetValue(0))], 0.0f, 8);',
    'count = n.GetValue(0);\n apply();',
    'limit = f.GetValue(0);\n applyIfAbove();',
    'float value;\n fetch(value);\n for (int i = 0; i < value; ++i) apply();',
    'const float value = f.GetValue(0);\n Duplicate(f, 0.0f, *(int32_t *)&value);',
    'DataCopyParams rows(1, 1, 0, 0);\n rows.blockLen = n.GetValue(0);\n DataCopy(f[32], f, rows);',
    'spare.SetValue(0, n.GetValue(0));\n if (spare.GetValue(0) == 1) apply();',
    'n.SetValue(0, count / n.GetValue(1));',
    'printf("%f", f.GetValue(0));',
  ];
  const bodies = [...IDLE, ...STEERING];
  const classes = bodies.map(
    (body, i) => `struct K${i} {
  LocalTensor<float> f{TPosition::VECCALC, 0, 64};
  LocalTensor<int32_t> n{TPosition::VECCALC, 256, 64}, spare{TPosition::VECCALC, 512, 8};
  float scale = 1, epsilon = 1, limit = 0;
  int32_t count = 64;
  __aicore__ static float halved(float value) { return value / 2; }
  __aicore__ void fetch(float &value) { value = f.GetValue(0); }
  __aicore__ void apply() { Muls(f, f, scale, count); }
  __aicore__ void applyIfAbove() { if (limit > 0) apply(); }
  __aicore__ void run() {
    Duplicate(f, 1.0f, 64), Duplicate(n, 1, 64);
    PipeBarrier<PIPE_ALL>();
    ${body}
  }
};
__global__ __vector__ void k${i}() { K${i}().run(); }`,
  );
  // A real number that goes through a pointer may reach any field, so the two kinds are separate programs.
  for (const [first, some, status] of [
    [0, IDLE, 'ok'],
    [IDLE.length, STEERING, 'unsupported'],
  ]) {
    const mains = some.map((_, i) => `k${first + i}<<<1>>>();`);
    const run = choiceOf(classes.slice(first, first + some.length).join('\n'), mains, { timingOnly: true });
    for (const [i, body] of some.entries()) assert.equal((await run(i)).status, status, body);
  }
});

test('after 1,000 launches, those of one kernel are added up', async () => {
  const report = await choiceOf(
    `__global__ __vector__ void bump(__gm__ uint32_t *y) { ++y[0]; }
__global__ __vector__ void idle() {}`,
    ['auto *y = (uint32_t *)memset(GmAlloc(64), 0, 64); for (int i = 0; i < 1500; ++i) bump<<<1>>>(y), idle<<<2>>>();'],
  )(0);
  const { launches } = report;
  assert.deepEqual([report.status, launches.length], ['ok', 1002]);
  for (const [index, sum] of launches.slice(1000).entries()) {
    const one = launches[998 + index];
    assert.deepEqual([one.count, sum.count, sum.kernel], [1, 1000, one.kernel]);
    for (const field of ['blocks', 'gmBytesWritten', 'timeUs'])
      assert.ok(Math.abs(sum[field] - 1000 * one[field]) < 1e-6, field);
  }
});

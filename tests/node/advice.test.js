// Each kind of advice is followed in the source. The result must stay clean, and take the time that was promised.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { chinese } from '../../web/i18n/zh.ts';
import { command, engine, inRoot, runFiles } from './support.js';

/** `y = f(x)` on floats, with a check of every element. */
const program = ({ body, blocks = 1, count, expected = 'x[i] + x[i]', before = '' }) => `#include "kernel_operator.h"
using namespace AscendC;
${before}
__global__ __vector__ void k(__gm__ float *xp, __gm__ float *yp) {
  GlobalTensor<float> x, y;
  x.SetGlobalBuffer(xp);
  y.SetGlobalBuffer(yp);
  const auto ub = [](uint32_t address, uint32_t n) { return LocalTensor<float>(TPosition::VECCALC, address, n); };
${body}
}
int main() {
  auto *x = (float *)GmAlloc(${count} * 4), *y = (float *)GmAlloc(${count} * 4);
  for (int i = 0; i < ${count}; ++i) x[i] = i % 251, y[i] = 0;
  k<<<${blocks}>>>(x, y);
  for (int i = 0; i < ${count}; ++i) if (y[i] != (${expected})) return 1;
}`;

async function launchOf(source, options) {
  const { report } = await runFiles({ 'main.asc': source }, options);
  assert.deepEqual([report.status, report.diagnostics], ['ok', []]);
  return report.launches[0];
}

/** `edits` are pairs of old and new text. The advice must point at the lines that hold `lines`. */
async function follow(source, { code, message, lines, edits, options }) {
  const slow = await launchOf(source, options);
  const advice = slow.advice.find((each) => each.code === code && message.test(each.message));
  assert.ok(advice, JSON.stringify(slow.advice.map((each) => each.message)));
  const times = slow.advice.map(({ timeUs }) => timeUs);
  assert.deepEqual(
    times,
    times.toSorted((a, b) => a - b),
  );
  const marked = advice.locations.map(({ line }) => source.split('\n')[line - 1]);
  assert.equal(marked.length, lines.length, marked.join('\n'));
  for (const text of lines)
    assert.ok(
      marked.some((line) => line.includes(text)),
      `${text} in ${marked}`,
    );
  for (const text of [advice.wording.message, ...advice.wording.labels])
    assert.doesNotMatch(chinese.message(text), /\b[a-z]+ [a-z]+ [a-z]+\b/);

  const changed = edits.reduce((text, [from, to]) => {
    assert.ok(text.includes(from), from);
    return text.replaceAll(from, to);
  }, source);
  const fast = await launchOf(changed, options);
  const summary = `${slow.timeUs} became ${fast.timeUs}, against a promise of ${advice.timeUs}`;
  assert.ok(fast.timeUs < 0.98 * slow.timeUs && Math.abs(fast.timeUs / advice.timeUs - 1) < 0.1, summary);
  return { slow, fast };
}

const queued = ({ tile = 4096, tiles = 16, buffers = 1, blocks = 1, work = 'Add(out, in, in, TILE);' }) =>
  program({
    blocks,
    count: tile * tiles,
    body: `  constexpr int TILE = ${tile}, TILES = ${tiles};
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, ${buffers}, TILE * 4);
  pipe.InitBuffer(outputs, ${buffers}, TILE * 4);
  for (int i = TILES * GetBlockIdx() / GetBlockNum(); i < TILES * (GetBlockIdx() + 1) / GetBlockNum(); ++i) {
    auto in = inputs.AllocTensor<float>();
    DataCopy(in, x[i * TILE], TILE);
    inputs.EnQue(in);
    in = inputs.DeQue<float>();
    auto out = outputs.AllocTensor<float>();
    ${work}
    inputs.FreeTensor(in);
    outputs.EnQue(out);
    out = outputs.DeQue<float>();
    DataCopy(y[i * TILE], out, TILE);
    outputs.FreeTensor(out);
  }`,
  });

const byHand = (first, second, third, before) =>
  program({
    before,
    count: 16 * 4096,
    body: `  auto in = ub(0, 4096), out = ub(0x10000, 4096);
  for (int i = 0; i < 16; ++i) {
    DataCopy(in, x[i * 4096], 4096);
    ${first}
    Add(out, in, in, 4096);
    ${second}
    DataCopy(y[i * 4096], out, 4096);
    ${third}
  }`,
  });
const ALL = 'PipeBarrier<PIPE_ALL>();';
const event = (name) => `SetFlag<HardEvent::${name}>(0); WaitFlag<HardEvent::${name}>(0);`;

test('a barrier that orders nothing is removed, and those that do are left', async () => {
  await follow(byHand(ALL, ALL, `${ALL} // last`), {
    code: 'needless-sync',
    message: /orders nothing/,
    lines: ['// last'],
    edits: [[`${ALL} // last`, '']],
  });
});

test('a barrier on all pipes gives way to the events that the race check needs', async () => {
  await follow(byHand(event('MTE2_V'), event('V_MTE3'), ALL), {
    code: 'needless-sync',
    message: /event V_MTE2, then .* MTE3_V/,
    lines: [ALL],
    edits: [[ALL, event('V_MTE2') + event('MTE3_V')]],
  });
});

test('an event in a helper is removed where it is called, and barriers in a row together', async () => {
  const helper = 'template <HardEvent E> __aicore__ inline void Order() {\n SetFlag<E>(0);\n WaitFlag<E>(0);\n}';
  const order = (...names) => names.map((name) => `Order<HardEvent::${name}>();`).join('\n');
  await follow(byHand(order('MTE2_V', 'MTE3_V'), order('V_MTE3', 'V_MTE2'), order('MTE3_MTE2'), helper), {
    code: 'needless-sync',
    message: /orders nothing/,
    lines: ['MTE3_MTE2'],
    edits: [[order('MTE3_MTE2'), '']],
  });
  await follow(byHand(ALL, ALL, `${ALL} // spare\n${ALL} // spare`), {
    code: 'needless-sync',
    message: /Change them all/,
    lines: ['// spare', '// spare'],
    edits: [[`${ALL} // spare`, '']],
  });
});

test('queues get a second buffer, but only if it fits', async () => {
  const { fast } = await follow(queued({ work: 'for (int j = 0; j < 6; ++j) Add(out, in, in, TILE);' }), {
    code: 'double-buffer',
    message: /second/,
    lines: ['InitBuffer(inputs', 'InitBuffer(outputs'],
    edits: [['puts, 1,', 'puts, 2,']],
  });
  const full = await launchOf(queued({ tile: 20480, tiles: 4 }));
  for (const { advice } of [fast, full]) assert.ok(advice.every(({ code }) => code !== 'double-buffer'));
});

test('operands in the same banks are moved apart', async () => {
  const source = program({
    count: 8192,
    expected: '41 * x[i]',
    body: `  TPipe pipe;
  TBuf<> first, gap, second;
  pipe.InitBuffer(first, 32768);
  pipe.InitBuffer(second, 32768);
  auto sum = first.Get<float>(), term = second.Get<float>(), next = ub(0x20100, 8192);
  DataCopy(sum, x, 8192);
  DataCopy(term, x, 8192);
  ${event('MTE2_V')}
  for (int i = 0; i < 40; ++i) Add(sum, sum, term, 8192);
  ${event('V_MTE3')}
  DataCopy(y, sum, 8192);`,
  });
  await follow(source, {
    code: 'bank-conflict',
    message: /Leave 256 bytes/,
    lines: ['Add(', 'InitBuffer(second'],
    edits: [['pipe.InitBuffer(second', 'pipe.InitBuffer(gap, 256);\npipe.InitBuffer(second']],
  });
});

test('rows are padded where a stride keeps to few banks, for vector instructions and for threads', async () => {
  const strided = program({
    count: 8192,
    expected: 'x[i]',
    body: `  constexpr int PITCH = 128;
  auto rows = ub(0, 16384), columns = ub(0x10000, 16384);
  DataCopy(rows, x, 8192);
  ${event('MTE2_V')}
  for (int i = 0; i < 16; ++i) Abs(columns, rows, 64, 128, {PITCH, 1, 1, 8});
  ${event('V_MTE3')}
  DataCopy(y, rows, 8192);`,
  });
  await follow(strided, {
    code: 'bank-conflict',
    message: /stride of 129/,
    lines: ['Abs('],
    edits: [['PITCH = 128', 'PITCH = 129']],
  });
  const threads = program({
    count: 16384,
    expected: 'x[i / 1024 * 1024 + i % 32 * 32 + i % 1024 / 32]',
    before: `#include "simt_api/asc_simt.h"
__simt_vf__ __launch_bounds__(1024) inline void transpose(__gm__ float *x, __gm__ float *y) {
  __ubuf__ float tile[32][32];
  for (int start = 0; start < 16384; start += 1024) {
    tile[threadIdx.y][threadIdx.x] = x[start + threadIdx.y * 32 + threadIdx.x];
    asc_syncthreads();
    y[start + threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
    asc_syncthreads();
  }
}`,
    body: '  asc_vf_call<transpose>(dim3(32, 32), xp, yp);',
  });
  await follow(threads, {
    code: 'bank-conflict',
    message: /Pad each row to 136 bytes/,
    lines: ['= tile['],
    edits: [['[32][32]', '[32][34]']],
    options: { chip: '950' },
  });
});

test('short tiles are lengthened, and a loop of copies becomes one', async () => {
  await follow(queued({ tile: 64, tiles: 1024, buffers: 2, blocks: 4 }), {
    code: 'short-copies',
    message: /64 times as long/,
    lines: ['DataCopy(in', 'DataCopy(y'],
    edits: [['TILE = 64, TILES = 1024', 'TILE = 4096, TILES = 16']],
  });
  const loop = 'for (int row = 0; row < 512; ++row) DataCopy(rows[row * 16], x[row * 32], 16);';
  const source = program({
    count: 16384,
    expected: 'i < 8192 ? x[i / 16 * 32 + i % 16] : 0',
    body: `  auto rows = ub(0, 8192);\n  ${loop}\n  ${event('MTE2_MTE3')}\n  DataCopy(y, rows, 8192);`,
  });
  await follow(source, {
    code: 'short-copies',
    message: /makes 512 copies/,
    lines: [loop],
    edits: [[loop, 'DataCopy(rows, x, DataCopyParams(512, 2, 2, 0));']],
  });
});

test('rows are aligned, and narrow tiles are cut wide', async () => {
  const tiled = (pitch, rows, columns) =>
    program({
      count: 256 * 512,
      expected: `i < 256 * PITCH && i % PITCH < 256 ? x[i] : 0`,
      before: `constexpr int PITCH = ${pitch}, ROWS = ${rows}, COLUMNS = ${columns};`,
      body: `  auto tile = ub(0, ROWS * COLUMNS);
  for (int top = 0; top < 256; top += ROWS) for (int left = 0; left < 256; left += COLUMNS) {
    DataCopyPad(tile, x[top * PITCH + left], DataCopyExtParams(ROWS, COLUMNS * 4, (PITCH - COLUMNS) * 4, 0, 0), {});
    ${event('MTE2_MTE3')}
    DataCopyPad(y[top * PITCH + left], tile, DataCopyExtParams(ROWS, COLUMNS * 4, 0, (PITCH - COLUMNS) * 4, 0));
    ${event('MTE3_MTE2')}
  }`,
    });
  const lines = ['DataCopyPad(tile', 'DataCopyPad(y'];
  const code = 'short-copies';
  await follow(tiled(257, 64, 128), {
    code,
    message: /multiple of 512/,
    lines,
    edits: [['PITCH = 257', 'PITCH = 384']],
  });
  await follow(tiled(256, 256, 16), {
    code,
    message: /32 rows of 512 bytes/,
    lines,
    edits: [['ROWS = 256, COLUMNS = 16', 'ROWS = 32, COLUMNS = 128']],
  });
});

test('tiles are dealt to idle cores, and evenly', async () => {
  const code = 'idle-cores';
  const lines = ['DataCopy(in'];
  const work = 'for (int j = 0; j < 30; ++j) Add(out, in, in, TILE);';
  const few = queued({ tiles: 96, buffers: 2, blocks: 2, work });
  await follow(few, {
    code,
    message: /2 of the 48 cores.* to 32 blocks, 3 each/,
    lines,
    edits: [['<<<2>>>', '<<<32>>>']],
  });
  const lopsided = [
    ['TILES * GetBlockIdx() / GetBlockNum()', 'start(GetBlockIdx())'],
    ['TILES * (GetBlockIdx() + 1) / GetBlockNum()', 'start(GetBlockIdx() + 1)'],
  ]
    .reduce((text, [from, to]) => text.replace(from, to), few.replace('<<<2>>>', '<<<48>>>'))
    .replace(
      '  TPipe pipe;',
      '  const auto start = [](int block) { return block == 48 ? TILES : block; };\n  TPipe pipe;',
    );
  await follow(lopsided, {
    code,
    message: /has 49 of the 96 tiles.* 32 blocks/,
    lines,
    edits: [
      ['block == 48 ? TILES : block', '3 * block'],
      ['<<<48>>>', '<<<32>>>'],
    ],
  });
});

test('tiles that build on each other are not dealt out, and a kernel with a fault gets no advice', async () => {
  const running = program({
    count: 64 * 2048,
    expected: 'y[i]',
    body: `  auto in = ub(0, 2048), sum = ub(0x10100, 2048);
  Duplicate(sum, 0.0f, 2048);
  for (int i = 0; i < 64; ++i) {
    DataCopy(in, x[i * 2048], 2048);
    ${event('MTE2_V')} ${event('MTE3_V')}
    Add(sum, sum, in, 2048);
    ${event('V_MTE3')} ${event('V_MTE2')}
    DataCopy(y[i * 2048], sum, 2048);
  }`,
  });
  assert.deepEqual((await launchOf(running)).advice, []);
  const { report } = await runFiles({ 'main.asc': byHand('', ALL, ALL) });
  assert.deepEqual([report.status, report.launches[0].advice], ['fault', []]);
  assert.match(report.launches[0].timing.noAdvice, /faults/);
});

const TUNED = {
  add: { totalLength: 6291456, blockDim: 48, tileNum: 8 },
  add_operator: {},
  softmax: { blockDim: 16 },
  rms_norm: { blockDim: 16 },
  top_k: { blockDim: 16 },
  matmul: { blockDim: 15 },
  matmul_library: {},
  matmul_leaky_relu: {},
  flash_attention: {},
  simt_transpose: {},
};

test('tuned gallery kernels get none, and say so', async () => {
  for (const [kernel, settings] of Object.entries(TUNED)) {
    const set = Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, String(value)]));
    const [{ advice, timing }] = (await engine.run(diskFiles(inRoot(`kernels/${kernel}`)), { set })).report.launches;
    assert.deepEqual(
      advice.map(({ message }) => message),
      [],
      kernel,
    );
    assert.match(timing.noAdvice, /gain 2%/);
  }
});

test('the terminal gives each change with its line and its time', () => {
  const { stdout } = command(['run', 'kernels/add']);
  assert.match(stdout, /^advice\[short-copies\]: A tile of 256 bytes .* \([\d.]+ µs, \d+% less\)\n {2}add\.asc:\d+ /m);
  assert.match(stdout, /Its bytes to and from HBM need .* Launched again and again, it takes/);
});

test('a barrier before the read of a result register is not called needless', async () => {
  const { advice } = await launchOf(`#include "c_api/asc_simd.h"
__global__ __vector__ void k() {
  __ubuf__ half values[256], results[16];
  asc_duplicate_sync(values, half(1), 256);
  half value;
  uint32_t index;
  for (int i = 0; i < 8; ++i) {
    asc_repeat_reduce_max_value_index(results, values, 256);
    asc_sync();
    asc_get_reduce_max_cnt(value, index);
  }
}
int main() { k<<<1>>>(); }`);
  assert.deepEqual(
    advice.filter(({ code }) => code === 'needless-sync'),
    [],
  );
});

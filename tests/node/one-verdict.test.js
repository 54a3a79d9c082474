// A finding depends on what a kernel does: not on its loops, its helpers, its names for calls, or which core goes first.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { choiceOf, codesOf, randomFrom, runSource } from './support.js';

const ONCE = [
  (body) => body,
  (body) => `for (int i = 0; i < 1; ++i) { ${body} }`,
  (body) => `{ int i = 0; while (i++ < 1) { ${body} } }`,
  (body) => `do { ${body} } while (0);`,
  (body) => `for (;;) { ${body} break; }`,
];
const UNTIL = [
  (test) => `while (!(${test})) {}`,
  (test) => `for (int64_t i = 0; i < INT64_MAX && !(${test}); ++i) {}`,
  (test) => `{ bool isSet; do { isSet = ${test}; } while (!isSet); }`,
  (test) => `{ again: if (!(${test})) goto again; }`,
];
const FLAGS = [
  { set: 'WriteGmByPassDCache(c.word, 1u);', test: 'ReadGmByPassDCache(c.word) == 1' },
  { set: 'AtomicAdd(c.word, 1u);', test: 'AtomicAdd(c.word, 0u) == 1' },
  {
    set: 'DataCopy(c.flags, c.ones, 8);',
    test: '(DataCopy(c.seen, c.flags, 8), PipeBarrier<PIPE_ALL>(), c.seen.GetValue(0) == 1)',
  },
  {
    set: 'WriteGmByPassDCache(c.word, 1u);',
    test: '(DataCacheCleanAndInvalid<uint32_t, CacheLine::SINGLE_CACHE_LINE>(c.flags), c.flags.GetValue(0) == 1)',
  },
];
const SEND = 'DataCopy(c.mailbox, c.ones, 64);';
const TAKE = 'DataCopy(c.taken, c.mailbox, 64);';
const DRAIN = 'PipeBarrier<PIPE_ALL>();';
/** Each gives the sender's steps and the receiver's, and how many pairs of calls race. */
const PROTOCOLS = {
  'a sound hand-over': ({ set }, wait) => [[SEND, DRAIN, set], [wait, TAKE], 0],
  'a flag that is set too early': ({ set }, wait) => [[set, SEND, DRAIN], [wait, TAKE], 1],
  'a read before the wait': ({ set }, wait) => [[SEND, DRAIN, set], [TAKE, DRAIN, wait], 1],
  'no flag': () => [[SEND], [TAKE], 1],
};
const CONTEXT = `struct Context {
  GlobalTensor<uint32_t> mailbox, flags;
  LocalTensor<uint32_t> ones{TPosition::VECCALC, 0, 64}, taken{TPosition::VECCALC, 256, 64}, seen{TPosition::VECCALC, 512, 512};
  __gm__ uint32_t *word;
  __aicore__ Context(GM_ADDR a, GM_ADDR b) : word((__gm__ uint32_t *)b) {
    mailbox.SetGlobalBuffer((__gm__ uint32_t *)a, 64);
    flags.SetGlobalBuffer(word, 512);
    Duplicate(ones, 1u, 64);
    ${DRAIN}
  }
};`;
const launchOf = (name, blocks = 2) => `${name}<<<${blocks}>>>(GmAlloc(256), GmAlloc(2048));`;

function spell(name, steps, sender, random) {
  const helpers = [];
  const side = (list) =>
    list
      .map((step) => {
        const spelled = ONCE[random(ONCE.length)](step);
        if (random(2) === 0) return spelled;
        helpers.push(`__aicore__ void ${name}_${helpers.length}(Context &c) { ${spelled} }`);
        return `${name}_${helpers.length - 1}(c);`;
      })
      .join('\n');
  const body = `if (GetBlockIdx() == ${sender}) {\n${side(steps[0])}\n} else {\n${side(steps[1])}\n}`;
  return `${helpers.join('\n')}\n__global__ __mix__(0, 1) void ${name}(GM_ADDR a, GM_ADDR b) { Context c(a, b);\n${body} }`;
}

test('a hand-over gets one verdict under each loop and flag, in and out of helpers, whichever core sends', async () => {
  const random = randomFrom(7);
  const variants = Object.entries(PROTOCOLS).flatMap(([protocol, stepsOf]) =>
    FLAGS.flatMap((flag) =>
      [0, 1].map((sender) => ({ protocol, sender, steps: stepsOf(flag, UNTIL[random(UNTIL.length)](flag.test)) })),
    ),
  );
  const kernels = variants.map(({ steps, sender }, index) => spell(`k${index}`, steps, sender, random));
  const run = choiceOf(
    CONTEXT + kernels.join('\n'),
    variants.map((_, index) => launchOf(`k${index}`)),
    { chip: '950' },
  );
  for (const [index, { protocol, steps }] of variants.entries()) {
    const report = await run(index);
    const why = `${protocol}\n${kernels[index]}\n${JSON.stringify(report.diagnostics)}`;
    assert.deepEqual(codesOf(report), Array(steps[2]).fill('error core-race'), why);
    for (const finding of report.diagnostics) {
      for (const step of [SEND, TAKE])
        assert.ok(
          report.linesOf(finding).some((line) => line.includes(step)),
          why,
        );
    }
  }
});

test('a read is a poll only if it waits, and a wait may be for many words', async () => {
  const set = `${SEND} ${DRAIN} WriteGmByPassDCache(c.word, 1u);`;
  const kernel = (name, sender, receive) =>
    `__global__ __mix__(0, 1) void ${name}${sender}(GM_ADDR a, GM_ADDR b) { Context c(a, b);
      if (GetBlockIdx() == ${sender}) { ${set} } else {\n${receive} } }`;
  const receivers = {
    givesUp: `for (int i = 0; i < 100 && ReadGmByPassDCache(c.word) == 0; ++i) {}\n${TAKE}`,
    sums: 'uint32_t sum = 0; int i = 0; while (i++ < 100000) sum += ReadGmByPassDCache(c.word);',
  };
  const barrier = `__global__ __mix__(0, 1) void barrier(GM_ADDR a, GM_ADDR b) { Context c(a, b);
    if (GetBlockIdx() == 20) ${SEND}
    ${DRAIN}
    DataCopy(c.flags[8 * GetBlockIdx()], c.ones, 8);
    for (uint32_t arrived = 0; arrived < GetBlockNum();) {
      ${DRAIN} DataCopy(c.seen, c.flags, 8 * GetBlockNum()); ${DRAIN}
      arrived = 0;
      for (int i = 0; i < GetBlockNum(); ++i) arrived += c.seen.GetValue(8 * i);
    }
    ${TAKE} }`;
  const racy = Object.keys(receivers).flatMap((name) => [0, 1].map((sender) => [name, sender]));
  const run = choiceOf(
    [CONTEXT, barrier, ...racy.map(([name, sender]) => kernel(name, sender, receivers[name]))].join('\n'),
    [...racy.map(([name, sender]) => launchOf(name + sender)), launchOf('barrier', 24)],
  );
  for (const [index, [name]] of racy.entries())
    assert.deepEqual(codesOf(await run(index)), Array(name === 'sums' ? 1 : 2).fill('error core-race'), name);
  assert.deepEqual((await run(racy.length)).diagnostics, []);
});

test('an operation gets one verdict under each of its names', async () => {
  const groups = [
    [
      'error pipe-race',
      [
        'vadd(z, x, x, 1, 1, 1, 1, 8, 8, 8); vadd(x, z, z, 1, 1, 1, 1, 8, 8, 8);',
        'asc_add(z, x, x, 64); asc_add(x, z, z, 64);',
      ],
    ],
    ['warning state-leak', ['SetVectorMask<float>(0, 1);', 'set_vector_mask(0, 1);']],
    [
      'error state-leak',
      ['SetAtomicAdd<float>();', 'set_atomic_f32(); set_atomic_add();', 'asc_set_atomic_add_float();'],
    ],
    [
      'error event-misuse',
      [
        'SetFlag<HardEvent::V_V>(0); WaitFlag<HardEvent::V_V>(0);',
        'set_flag(PIPE_V, PIPE_V, EVENT_ID0); wait_flag(PIPE_V, PIPE_V, EVENT_ID0);',
        'asc_sync_notify(PIPE_V, PIPE_V, EVENT_ID0); asc_sync_wait(PIPE_V, PIPE_V, EVENT_ID0);',
      ],
    ],
  ];
  const bodies = groups.flatMap(([finding, names]) => names.map((body) => ({ finding, body })));
  const kernels = bodies.map(
    ({ body }, index) =>
      `__global__ __vector__ void k${index}() { __ubuf__ float x[64], z[64];\n${body.replace('; ', ';\n')} }`,
  );
  const run = choiceOf(
    `#include "c_api/asc_simd.h"\n${kernels.join('\n')}`,
    bodies.map((_, index) => `k${index}<<<1>>>();`),
  );
  for (const [index, { finding, body }] of bodies.entries())
    assert.deepEqual([...new Set(codesOf(await run(index)))], [finding], body);
});

test("a library's steps are priced as the operations that they are", async () => {
  const report = await runSource(`__global__ __vector__ void k() {
      TPipe pipe;
      TBuf<> buffer;
      pipe.InitBuffer(buffer, 65536);
      LocalTensor<float> x = buffer.Get<float>(), y = x[8192];
      Exp(y, x, 8192);
      Abs(y, x, 8192);
      Sigmoid(y, x, 8192);
    }
    int main() { k<<<1>>>(); }`);
  const time = (name) => report.launches[0].timing.lines.find(({ api }) => api === name).busyUs;
  assert.ok(time('Exp') > 1.5 * time('Abs'));
  // 1 / (1 + exp(-x)) is an Exp and three other steps.
  assert.ok(time('Sigmoid') >= 0.98 * (time('Exp') + 3 * time('Abs')));
});

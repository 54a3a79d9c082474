import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertPrints, choiceOf, codesOf } from './support.js';

const SET_UP = `
__global__ __vector__ void bump(__gm__ int *x) { x[0] += 1; }
aclrtStream s, t;
aclrtEvent e, f;
int *gm, *other, *host;
constexpr auto IN = ACL_MEMCPY_HOST_TO_DEVICE, OUT = ACL_MEMCPY_DEVICE_TO_HOST;
void start() {
  aclrtCreateStream(&s), aclrtCreateStream(&t), aclrtCreateEvent(&e), aclrtCreateEvent(&f);
  for (int **each : {&gm, &other}) aclrtMalloc((void **)each, 256, ACL_MEM_MALLOC_HUGE_FIRST), aclrtMemset(*each, 256, 0, 256);
  aclrtMallocHost((void **)&host, 256);
  for (int i = 0; i < 64; ++i) host[i] = i;
}`;
const IN_S = 'bump<<<1, nullptr, s>>>(gm);';
const IN_T = 'bump<<<1, nullptr, t>>>(gm);';
const COPY_BACK = 'aclrtMemcpy(host, 256, gm, 256, OUT);';
const FETCH = 'aclrtMemcpyAsync(host, 256, gm, 256, OUT, s);';
const SEND = 'aclrtMemcpyAsync(gm, 256, host, 256, IN, s);';
const WAIT = 'aclrtSynchronizeStream(s);';

/** The first and the last call of each race. */
const RACES = [
  [IN_S, COPY_BACK],
  [IN_S, 'aclrtFree(gm);'],
  [IN_S, 'aclrtMemset(gm, 256, 0, 256);'],
  [IN_S, IN_T],
  [IN_S, 'aclrtSynchronizeStream(t);', COPY_BACK],
  [IN_S, 'aclrtRecordEvent(e, t); aclrtStreamWaitEvent(t, e);', IN_T],
  [FETCH, 'printf("%d", host[3]);'],
  [FETCH, 'fwrite(host, 4, 64, stdout);'],
  [FETCH, 'int copy[64]; memcpy(copy, host, 256);'],
  [SEND, 'host[5] = 1;'],
  [SEND, 'aclrtFreeHost(host);'],
  [SEND, IN_T],
  ['int own[64]; aclrtMemcpyAsync(own, 256, gm, 256, OUT, s);', 'printf("%d", own[0]);'],
  ['aclrtMemcpy2dAsync(host, 32, gm, 64, 8, 4, OUT, s);', 'printf("%d", host[9]);'],
];
const SOUND = [
  [`${IN_S} ${IN_S} ${FETCH} ${WAIT} printf("%d", host[0]);`, '2'],
  [
    `${IN_S} aclrtRecordEvent(e, s); aclrtStreamWaitEvent(t, e); ${IN_T} aclrtSynchronizeStream(t); ${COPY_BACK} printf("%d", host[0]);`,
    '2',
  ],
  [`${IN_S} aclrtRecordEvent(e, s); aclrtSynchronizeEvent(e); aclrtFree(gm);`, ''],
  [`${IN_S} bump<<<1, nullptr, t>>>(other); aclrtSynchronizeDevice(); aclrtFree(gm);`, ''],
  [`${IN_S} bump<<<1, nullptr, t>>>(gm + 32); aclrtDestroyStream(s); aclrtDestroyStream(t); aclrtFree(gm);`, ''],
  [`${SEND} printf("%d", host[7]); ${WAIT}`, '7'],
  [
    `gm = (int *)AscendC::GmAlloc(256); memset(gm, 0, 256); ICPU_RUN_KF(bump, 1, gm); printf("%d", gm[0]); AscendC::GmFree(gm);`,
    '1',
  ],
  [`aclrtMemcpy2dAsync(host, 32, gm, 64, 8, 4, OUT, s); printf("%d", host[2]); ${WAIT}`, '2'],
  [
    `aclrtMemcpy2d(gm, 8, host, 32, 8, 3, IN); ${COPY_BACK} for (int i = 0; i < 7; ++i) printf("%d ", host[i]);`,
    '0 1 8 9 16 17 0 ',
  ],
  [
    `aclrtRecordEvent(e, s); ${IN_S} aclrtRecordEvent(f, s); ${WAIT} float ms; aclrtEventElapsedTime(&ms, e, f); printf("%d", ms > 0 && ms < 1);`,
    '1',
  ],
];
const OTHERS = [
  `bump<<<1>>>(gm); ${COPY_BACK}`,
  'aclrtMemcpy2d(gm, 8, host, 32, 16, 3, IN);',
  'aclrtMemcpy2d(gm, 128, host, 32, 16, 3, IN);',
];
const mains = [...RACES.map((calls) => calls.join('\n')), ...SOUND.map(([main]) => main), ...OTHERS];
const run = choiceOf(
  SET_UP,
  mains.map((main) => `start();\n${main}\n`),
);

test('work in a stream races with whatever does not wait for it, and both calls are named', async () => {
  for (const [index, calls] of RACES.entries()) {
    const report = await run(index);
    assert.deepEqual(codesOf(report), ['error stream-race'], calls.join(' '));
    assert.deepEqual(report.linesOf(report.diagnostics[0]), [calls.at(-1), calls[0]]);
  }
});

test('one stream, a wait, an event or other bytes make it sound', async () => {
  for (const [index, [, printed]] of SOUND.entries()) assertPrints(await run(RACES.length + index), printed);
});

test('a blocking copy after the default stream is a warning, and a 2D copy keeps to its pitches', async () => {
  const expected = ['warning stream-race', 'error parameter-range', 'error out-of-bounds'];
  for (const [index, main] of OTHERS.entries())
    assert.deepEqual(codesOf(await run(mains.indexOf(main))), [expected[index]]);
});

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { combinationsOf, parseValues, sweep, sweepCsv } from '../../wasm/engine/sweep.ts';
import { aicore, scratchFolder } from './support.js';

const reportOf = (timeUs, code) => ({
  status: code ? 'fault' : 'ok',
  diagnostics: code ? [{ code, severity: 'error', wording: { message: '' }, message: 'broken', locations: [] }] : [],
  launches: [{ timeUs }],
  outputs: [{ compared: true }],
});

test('values are lists and ranges', () => {
  assert.deepEqual(parseValues('1, 2,2..4,16..48+16,64..300*2,half'), '1 2 3 4 16 32 48 64 128 256 half'.split(' '));
  for (const text of ['', '1,,2', '4..1', '0..8*2', '1..8*1', '1..8+0', '1..x', '1.5..3', '1..99999999'])
    assert.throws(() => parseValues(text), Error, text);
});

test('shards share out the combinations, each exactly once', () => {
  const vary = { a: parseValues('1..5'), b: ['x', 'y', 'z'] };
  const texts = (shard) => combinationsOf({ vary, shard }).map(({ a, b }) => a + b);
  assert.deepEqual(texts().slice(0, 4), ['1x', '1y', '1z', '2x']);
  for (const count of [1, 2, 4, 20]) {
    const shards = Array.from({ length: count }, (_, index) => texts({ index: index + 1, count }));
    assert.deepEqual(shards.flat().sort(), texts());
  }
  assert.throws(() => texts({ index: 0, count: 2 }), /from 1 to N/);
  assert.throws(() => combinationsOf({ vary: { a: parseValues('1..999'), b: parseValues('1..999') } }), /at most/);
});

test('only a full checked run makes a combination the best', async () => {
  // The fastest has a race, which only the checks find.
  const runner = async ({ set, timingOnly }) => reportOf(Number(set.a), !timingOnly && set.a === '1' && 'pipe-race');
  const request = { vary: { a: ['3', '1', '2'] }, options: { timingOnly: true } };
  assert.equal((await sweep(request, [runner])).best, null);
  const { runs, best } = await sweep({ ...request, verify: true }, [runner, runner]);
  assert.deepEqual(best.parameters, { a: 2 });
  assert.deepEqual(
    runs.map(({ checked, cause }) => [checked, cause?.code]),
    [
      [false, undefined],
      [true, 'pipe-race'],
      [true, undefined],
    ],
  );
});

test('a shape keeps its commas in brackets, and is never swept as its extents', () => {
  assert.deepEqual(parseValues('[64,64]，8x16, [[1], [2, 3]]'), ['[64,64]', '8x16', '[[1], [2, 3]]']);
  assert.throws(() => parseValues('64,64'), /write a shape as 64x64/);
});

test('estimates outlast a full run that reaches the time limit', async () => {
  let fullRuns = 0;
  const runner = async ({ set, timingOnly }) => reportOf(Number(set.a), !timingOnly && ++fullRuns && 'limit');
  const { runs, best } = await sweep({ vary: { a: ['3', '1'] }, options: { timingOnly: true }, verify: true }, [
    runner,
  ]);
  assert.deepEqual([runs.map(({ timeUs }) => timeUs), best, fullRuns], [[3, 1], null, 1]);
  assert.deepEqual([runs[1].status, runs[1].warnings[0].code], ['ok', 'limit']);
});

test('a broken run has no time, warnings are kept, and nothing is best without a comparison', async () => {
  const warning = { code: 'input-write', severity: 'warning', message: 'careful', wording: {}, locations: [] };
  const runner = async ({ set }) =>
    set.a === '1'
      ? reportOf(1, 'pipe-race')
      : { ...reportOf(2), outputs: [{ compared: false }], diagnostics: [warning] };
  const { runs, best } = await sweep({ vary: { a: ['1', '2'] } }, [runner]);
  assert.equal(best, null);
  assert.deepEqual(sweepCsv(['a'], runs).split('\n').slice(1, 3), [
    '1,fault,,true,pipe-race,broken,,',
    '2,ok,2,true,,,,input-write: careful',
  ]);
});

test('a cancelled sweep keeps the runs that had ended', async () => {
  const cancel = new AbortController();
  const onProgress = ({ runs }) => runs.length === 2 && cancel.abort();
  const result = await sweep({ vary: { a: parseValues('1..9') } }, [async () => reportOf(1)], {
    signal: cancel.signal,
    onProgress,
  });
  assert.deepEqual([result.cancelled, result.runs.length], [true, 2]);
});

test('CSV quotes what it must, and holds no formulas', () => {
  const cause = { code: 'c', message: 'a "b", c' };
  const csv = sweepCsv(
    ['a', 'b'],
    [{ parameters: { a: '=1+1', b: -2 }, status: 'fault', timeUs: null, checked: true, cause, warnings: [] }],
  );
  assert.equal(csv.split('\n')[1], `'=1+1,-2,fault,,true,c,"a ""b"", c",,`);
});

test('aicore sweep marks faults by cause, and agrees with aicore run', (context) => {
  const csv = `${scratchFolder(context, {})}/runs.csv`;
  const done = aicore([
    'sweep',
    'kernels/add',
    '--vary',
    'tileNum=7,8,0',
    '--vary',
    'blockDim=4,8',
    '--csv',
    csv,
    '--json',
  ]);
  const { version, runs, best } = JSON.parse(done.stdout);
  assert.deepEqual([done.status, version], [0, 1]);
  assert.deepEqual(
    runs.map(({ status }) => status),
    ['fault', 'fault', 'ok', 'ok', 'invalid', 'invalid'],
  );
  assert.ok(runs.every(({ status, cause }) => (status === 'ok') === (cause === null)));
  assert.equal(best.timeUs, Math.min(runs[2].timeUs, runs[3].timeUs));
  assert.equal(runs[3].timeUs, JSON.parse(aicore(['run', 'kernels/add', '--json']).stdout).launches[0].timeUs);
  assert.match(readFileSync(csv, 'utf8'), /^tileNum,blockDim,status,timeUs.*\n7,4,fault,/);
});

test('aicore sweep names a slip in its arguments once', () => {
  const slips = [
    [[], /needs --vary/],
    [['--vary', 'tilNum=1,2'], /no parameter 'tilNum'; it has totalLength/],
    [['--vary', 'tileNum=1', '--shard', '3/2'], /I from 1 to N/],
    [['--vary', 'tileNum=1', '--vary', 'tileNum=2'], /twice/],
  ];
  for (const [args, message] of slips) {
    const done = aicore(['sweep', 'kernels/add', ...args]);
    assert.equal(done.status, 2);
    assert.match(done.stdout, message);
  }
});

test('a run that passes --timeout is a fault, and the sweep goes on', () => {
  const args = [
    '--set',
    'tileNum=16384',
    '--vary',
    'totalLength=33554432,16777216',
    '--timeout',
    '0.01',
    '--jobs',
    '1',
  ];
  const done = aicore(['sweep', 'kernels/add', ...args, '--json']);
  assert.deepEqual(
    [done.status, ...JSON.parse(done.stdout).runs.map(({ cause }) => cause.code)],
    [1, 'limit', 'limit'],
  );
});

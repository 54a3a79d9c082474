import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { criticalPath } from '../../wasm/engine/critical-path.ts';
import { formatUs } from '../../wasm/engine/timing.ts';
import { coreName, Slices, traceOf, wantTrace } from '../../wasm/engine/trace.ts';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { estimate, labelOf } from '../calibration/estimate.js';
import { calibrated } from '../calibration/rows.js';
import { errorOf, scoreOf } from '../calibration/scores.js';
import {
  aicore,
  assertRaises,
  engine,
  inRoot,
  runNative,
  runSource,
  scratchFolder,
  withoutCallers,
} from './support.js';

async function traced(kernel, options) {
  let trace;
  const onFinish = (core) => {
    trace = traceOf(core);
  };
  const { report } = await engine.run(diskFiles(inRoot(`kernels/${kernel}`)), options, {
    onBegin: wantTrace,
    onFinish,
  });
  assert.equal(report.status, 'ok', JSON.stringify(report.diagnostics));
  return { report, trace, timeUs: report.launches[0].timeUs };
}

/** The time for which both pipes of the first core work. */
function overlapUs({ tracks }, ...pipes) {
  const [first, second] = pipes.map((pipe) => {
    const slices = new Slices(tracks.find((track) => track.pipe === pipe));
    const all = Array.from({ length: slices.length }, (_, index) => index);
    return all.filter((index) => slices.busyUs(index) > 0).map((index) => [slices.startUs(index), slices.endUs(index)]);
  });
  const overlaps = first.flatMap((a) => second.map((b) => Math.max(0, Math.min(a[1], b[1]) - Math.max(a[0], b[0]))));
  return overlaps.reduce((sum, each) => sum + each, 0);
}

test('two buffers make the pipes of add overlap, and that shortens it', async () => {
  const one = await traced('add', { set: { bufferNum: '1' } });
  const two = await traced('add', { set: { bufferNum: '2' } });
  assert.ok(overlapUs(one.trace, 'MTE2', 'V') < 1e-4);
  assert.ok(overlapUs(two.trace, 'MTE2', 'V') > 0.05);
  assert.ok(two.timeUs < one.timeUs, `${two.timeUs} against ${one.timeUs}`);
  // The default tiles are so small that latency hides nearly all of the gain.
  const large = async (bufferNum) => (await traced('add', { set: { bufferNum, totalLength: '524288' } })).timeUs;
  assert.ok((await large('2')) < 0.9 * (await large('1')));
});

test('k_thread_num=2 makes the pipes of matmul_tik overlap, and that shortens it', async () => {
  const one = await traced('matmul_tik', { set: { k_thread_num: '1' } });
  const two = await traced('matmul_tik', { set: { k_thread_num: '2' } });
  assert.ok(overlapUs(two.trace, 'MTE2', 'MTE1') > overlapUs(one.trace, 'MTE2', 'MTE1'));
  assert.ok(two.timeUs < one.timeUs, `${two.timeUs} against ${one.timeUs}`);
  assert.equal(two.report.launches[0].timing.calibrated, false);
});

test('native and WebAssembly estimates differ only by the arithmetic, which a native program does not count', async () => {
  for (const kernel of ['add', 'matmul']) {
    const reports = [runNative(kernel, kernel), (await traced(kernel, {})).report];
    assert.deepEqual(...reports.map((report) => withoutCallers(report).launches));
    const [native, counted] = reports.map(({ launches }) => launches[0].timeUs);
    assert.ok(native <= counted && counted < 1.03 * native, `${native} and ${counted}`);
  }
});

test('the critical path runs from the start to the end, through the pipes and cores that decide the time', async () => {
  const cases = [
    ['add', { bufferNum: '1', totalLength: '524288' }, ['S', 'V', 'MTE2', 'MTE3'], 1],
    ['matmul_leaky_relu', {}, ['S', 'V', 'M', 'MTE1', 'MTE2', 'MTE3', 'FIX'], 2],
  ];
  for (const [kernel, set, pipes, cores] of cases) {
    const { trace, timeUs } = await traced(kernel, { set });
    const path = [...criticalPath(trace)]
      .flatMap(([track, marks]) => {
        const slices = new Slices(track);
        return [...marks.keys()]
          .filter((i) => marks[i])
          .map((i) => ({ track, start: slices.startUs(i), end: slices.endUs(i) }));
      })
      .sort((a, b) => a.start - b.start);
    assert.deepEqual(new Set(path.map(({ track }) => track.pipe)), new Set(pipes));
    assert.equal(new Set(path.map(({ track }) => coreName(track))).size, cores);
    assert.equal(path[0].track.pipe, 'S');
    assert.ok(Math.abs(path.at(-1).end - timeUs) < 0.002);
    for (const [i, { start }] of path.slice(1).entries())
      assert.ok(start > path[i].end - 0.001 && start < path[i].end + trace.signalUs + 0.15, `${kernel} at ${start}`);
  }
});

test('--timing-only gives the time of a full run, and takes real sizes', async () => {
  for (const kernel of ['add', 'matmul', 'matmul_tik']) {
    const skipped = await traced(kernel, { timingOnly: true });
    assert.equal(skipped.timeUs, (await traced(kernel, {})).timeUs);
    assert.deepEqual(skipped.report.outputs, []);
  }
  const set = { M: '8192', K: '8192', N: '8192', blockDim: '24', tileK: '128' };
  const { report } = await engine.run(diskFiles(inRoot('kernels/matmul')), { set, timingOnly: true });
  const computed = await engine.run(diskFiles(inRoot('kernels/matmul')), { set });
  assert.deepEqual(
    computed.report.diagnostics.map(({ message, help }) => [message, help]),
    [['the parameter M is 8192, but must be at most 4096', 'A run with timing only allows it.']],
  );
  const peakUs = 8192 ** 3 / (4096 * 24 * 1850);
  assert.ok(report.launches[0].timeUs > peakUs && report.launches[0].timeUs < 4 * peakUs, JSON.stringify(report));
});

test('--timing-only refuses a pointer read of skipped data, even if that read leads to a fault', async () => {
  const source = `__global__ __vector__ void k(__gm__ int32_t *x) {
    GlobalTensor<int32_t> g;
    g.SetGlobalBuffer(x);
    LocalTensor<int32_t> zeros(TPosition::VECCALC, 0, 8);
    Duplicate(zeros, 0, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(g, zeros, 8);
    PipeBarrier<PIPE_ALL>();
    int32_t index = x[0]; // here
    x[index] = 1;
  }
  int main() { k<<<1>>>((int32_t *)GmAlloc(32)); }`;
  const options = { timingOnly: true };
  await assertRaises(source, { code: 'unsupported', message: /has not computed/, status: 'unsupported', options });
});

test('--timing-only does not hold a program to its own check of the results', async () => {
  const report = await runSource('int main() { return 1; }', { timingOnly: true });
  assert.deepEqual([report.status, report.diagnostics[0].severity], ['ok', 'note']);
});

test('the command line prints the estimate, and saves a Chrome trace', (context) => {
  const path = `${scratchFolder(context, {})}/trace.json`;
  const { stdout } = aicore(['run', 'kernels/add', '--chip', '310', '--checks', 'off', '--trace', path]);
  assert.match(stdout, /^add_custom: an estimated [\d.]+ µs, uncalibrated\. \w/);
  const { traceEvents } = JSON.parse(readFileSync(path, 'utf8'));
  const adds = traceEvents.filter(({ name }) => name === 'Add');
  assert.equal(adds.length, 8 * 8 * 2);
  assert.match(adds[0].args.source, /^add\.asc:\d+$/);
  assert.equal(adds[0].args.callers.length, 2);
  assert.ok(traceEvents.some(({ name }) => name === 'wait for MTE2'));
});

test('times are written to three figures', () => {
  assert.deepEqual([0, 0.0123, 1, 12.345, 999.9, 4121.16, 1239689].map(formatUs), [
    '0 µs',
    '12.3 ns',
    '1 µs',
    '12.3 µs',
    '1 ms',
    '4.12 ms',
    '1.24 s',
  ]);
});

test('a quick sample of the calibration is within 10% of the published times', async () => {
  const sample = [
    'add 910b 4',
    'add 910b 5',
    'add 950 1',
    'ub_bank_2201 910b 2',
    'simt_gather 950 12',
    'launch_simt 950 5',
    'simt_atomic 950 17',
    'simt_atomic 950 18',
    'simt_atomic 950 19',
  ];
  const rows = Object.values(calibrated).flat();
  for (const label of sample) {
    const result = await estimate(
      engine,
      rows.find((row) => labelOf(row) === label),
    );
    assert.ok(Math.abs(errorOf(result)) < 0.1, `${label}: ${result.estimated} against ${result.measured}`);
  }
});

test('scores count pairs within a family, and a tie as wrong', () => {
  const result = (family, measured, estimated) => ({ family, measured, estimated });
  const score = scoreOf([result('a', 100, 110), result('a', 105, 105), result('a', 200, 110), result('b', 10, 10)]);
  assert.deepEqual([score.pairs, score.rightPairs, score.worst.measured], [2, 1, 200]);
  assert.ok(Math.abs(score.meanError - 0.55 / 4) < 1e-12);
});

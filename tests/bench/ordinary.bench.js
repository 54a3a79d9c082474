// What the checks, the estimate and its advice cost on ordinary kernels. The peer is the same launch without them.
import assert from 'node:assert/strict';
import { runSource } from '../node/support.js';
import { flashAttention, registerSoftmax, scalarLoop, simtGather, simtHistogram } from './ordinary.js';
import { inMegabytes, median, runTimed } from './support.js';

const ROUNDS = 3;

/** Each launch is the first of its run, so that it pays for the advice too. */
async function measure(workload) {
  const expected = workload.expected();
  const times = [[], []];
  // Round 0 lets the engine optimise the model, and is not counted.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [side, checks] of [true, false].entries()) {
      const run = await runTimed(workload, checks, 1);
      const output = new expected.constructor(run.output.slice().buffer);
      assert.ok(expected.every((value, i) => Math.abs(value - output[i]) <= (workload.tolerance ?? 0)));
      if (round > 0) times[side].push(...run.times);
    }
  }
  return { ours_ms: median(times[0]), peer: 'the same with the checks off', peer_ms: median(times[1]) };
}

async function launchOften(count) {
  let bytes;
  const start = performance.now();
  const report = await runSource(
    `__global__ __vector__ void bump(__gm__ float *x) {
      GlobalTensor<float> gm;
      gm.SetGlobalBuffer(x);
      LocalTensor<float> tile(TPosition::VECCALC, 0, 8);
      DataCopy(tile, gm, 8);
      PipeBarrier<PIPE_ALL>();
      Adds(tile, tile, 1.0f, 8);
      PipeBarrier<PIPE_ALL>();
      DataCopy(gm, tile, 8);
    }
    int main() {
      float *x = (float *)memset(GmAlloc(32), 0, 32);
      for (int i = 0; i < ${count}; ++i) bump<<<1>>>(x);
      return x[7] != ${count};
    }`,
    {},
    {
      onFinish: (core) => {
        bytes = core.exports.memory.buffer.byteLength;
      },
    },
  );
  assert.deepEqual([report.status, report.diagnostics], ['ok', []]);
  return { ms: performance.now() - start, bytes };
}

async function manyLaunches() {
  await launchOften(100_000);
  const [fewer, many] = [await launchOften(100_000), await launchOften(1_000_000)];
  const note = `memory goes from ${inMegabytes(fewer.bytes)} to ${inMegabytes(many.bytes)}`;
  return { ours_ms: many.ms, peer: 'a tenth of the launches', peer_ms: fewer.ms, note };
}

const WORKLOADS = {
  simt_gather: simtGather,
  simt_histogram: simtHistogram,
  scalar_loop: scalarLoop,
  reg_softmax: registerSoftmax,
  flash_attention: flashAttention,
};

export const benches = [
  ...Object.entries(WORKLOADS).map(([name, work]) => ({ name: `${name}_checked`, measure: () => measure(work()) })),
  { name: 'many_launches', measure: manyLaunches },
];

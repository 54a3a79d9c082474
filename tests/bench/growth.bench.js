// Ten times the work, with all checks and timing on. The peer is the usual size, so linear growth is a ratio of 10.
import { simtGather } from './ordinary.js';
import { inMegabytes, median, runTimed } from './support.js';
import { add, matmul, simtAdd, simtReduce } from './workloads.js';

const RUNS = 3;

/** WebAssembly memory never shrinks, so its last size is its peak. */
async function timeAndMemory(workload) {
  let bytes;
  const onFinish = (core) => {
    bytes = core.exports.memory.buffer.byteLength;
  };
  const { times } = await runTimed(workload, true, RUNS, { onFinish });
  return { ms: median(times), bytes };
}

async function measure(work) {
  // This lets the engine optimise the model.
  await timeAndMemory(work());
  const usual = await timeAndMemory(work());
  const large = await timeAndMemory(work(10));
  const note = `memory grows from ${inMegabytes(usual.bytes)} to ${inMegabytes(large.bytes)}`;
  return { ours_ms: large.ms, peer: 'a tenth of the work', peer_ms: usual.ms, note };
}

export const benches = Object.entries({
  add,
  matmul,
  simt_add: simtAdd,
  simt_reduce: simtReduce,
  simt_gather: (scale = 1) => simtGather(scale),
}).map(([name, work]) => ({ name: `${name}_growth`, measure: () => measure(work) }));

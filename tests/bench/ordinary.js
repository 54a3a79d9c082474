// Workloads that suit no fast path, each with its result from a plain computation.
import { randomFrom } from '../node/support.js';
import { timedProgram } from './support.js';
import { call, waves } from './workloads.js';

const OWN = 'tests/bench/ordinary.asc';
const MILLION = 2 ** 20;
const on950 = { chip: '950' };

function softmaxOf(values) {
  const highest = Math.max(...values);
  const powers = values.map((value) => Math.exp(value - highest));
  const sum = powers.reduce((total, power) => total + power, 0);
  return powers.map((power) => power / sum);
}

/** At a scale of 10, 4M elements from a table of as many. */
export function simtGather(scale = 10) {
  const length = scale * 1638 * 256;
  const random = randomFrom(1);
  const [table] = waves(Float32Array, length);
  const indices = Uint32Array.from({ length }, () => random(length));
  const launch = `gather<<<${length / 256}, 256, 0, nullptr>>>((float *)x, (uint32_t *)y, (float *)z)`;
  const files = timedProgram(OWN, call(launch, 4 * length, 4 * length), [table, indices]);
  return { files, options: on950, expected: () => Float32Array.from(indices, (index) => table[index]) };
}

export function simtHistogram() {
  const random = randomFrom(2);
  const values = Uint8Array.from({ length: MILLION }, () => random(256));
  const launch = `aclrtMemset(z, 1024, 0, 1024); histogram<<<8>>>(x, (uint32_t *)z, ${MILLION})`;
  const files = timedProgram('kernels/simt_histogram/histogram.asc', call(launch, MILLION, 1024), [values, values]);
  const expected = () => {
    const counts = new Uint32Array(256);
    for (const value of values) counts[value]++;
    return counts;
  };
  return { files, options: on950, expected };
}

export function scalarLoop() {
  const [x, y] = waves(Float32Array, MILLION);
  const launch = `scalarSum<<<8>>>((float *)x, (float *)y, (float *)z, ${MILLION / 4096})`;
  const files = timedProgram(OWN, call(launch, 4 * MILLION, 4 * MILLION), [x, y]);
  return { files, options: on950, expected: () => x.map((value, i) => value + y[i]) };
}

export function registerSoftmax() {
  const inputs = waves(Float32Array, MILLION);
  const launch = 'softmax<<<8>>>((float *)x, (float *)z, 1024, 1024)';
  const files = timedProgram('kernels/reg_softmax/reg_softmax.asc', call(launch, 4 * MILLION, 4 * MILLION), inputs);
  const rows = () =>
    Array.from({ length: 1024 }, (_, row) => softmaxOf([...inputs[0].subarray(row * 1024, (row + 1) * 1024)]));
  return { files, options: on950, expected: () => Float32Array.from(rows().flat()), tolerance: 1e-7 };
}

/** 1,024 queries on 1,024 keys, which are also the values. */
export function flashAttention() {
  const [side, depth] = [1024, 64];
  const inputs = waves(Float16Array, side * depth);
  const main = `auto *workspace = (uint8_t *)AscendC::GmAlloc(16 << 20);
${call(`flash_attention<<<4>>>(x, y, y, z, workspace, ${side}, ${side})`, 2 * side * depth, 4 * side * depth)}`;
  const [queries, keys] = inputs.map((all) =>
    Array.from({ length: side }, (_, row) => [...all.subarray(row * depth, (row + 1) * depth)]),
  );
  const attend = (query) => {
    const weights = softmaxOf(
      keys.map((key) => key.reduce((sum, each, i) => sum + each * query[i], 0) / Math.sqrt(depth)),
    );
    return query.map((_, i) => keys.reduce((sum, key, row) => sum + weights[row] * key[i], 0));
  };
  const files = timedProgram('kernels/flash_attention/flash_attention.asc', main, inputs);
  return { files, expected: () => Float32Array.from(queries.flatMap(attend)), tolerance: 2e-3 };
}

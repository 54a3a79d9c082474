// Each figure is a median over rounds in which the two sides take turns. Outputs are verified.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { encodeFiles, memoryFiles } from '../../wasm/engine/memory-files.ts';
import { engine, inRoot } from '../node/support.js';
import { halfOperator } from './onnx.js';

const ROUNDS = 5;

const halves = (count, step) => Float16Array.from({ length: count }, (_, i) => Math.sin(i * step));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const SIDE = 1024;

const COMPARISONS = [
  {
    name: 'add_f16',
    operator: 'Add',
    shape: [2 ** 20],
    runs: 20,
    kernel: 'kernels/add/add.asc',
    // 8 blocks of 16 x 2 tiles of 4,096.
    main: 'timeRuns(2 << 20, 2 << 20, [](auto x, auto y, auto z) { add_custom<<<8>>>(x, y, z, {1 << 20, 16}); });',
    verify: (bytes, peer) =>
      assert.ok(Buffer.from(bytes).equals(Buffer.from(peer.buffer, peer.byteOffset, peer.byteLength))),
  },
  {
    name: 'matmul_f16',
    operator: 'MatMul',
    shape: [SIDE, SIDE],
    runs: 3,
    kernel: 'kernels/matmul/matmul.asc',
    // The gallery's tiles: 128 x 64 x 128, double buffered.
    main: `timeRuns(2 << 20, 4 << 20, [](auto a, auto b, auto c) { matmul_custom<<<8>>>(a, b, c, {${SIDE}, ${SIDE}, ${SIDE}, 128, 64, 128, 2}); });`,
    // The kernel takes B transposed.
    arrange: ([a, b]) => [a, b.map((_, i) => b[(i % SIDE) * SIDE + Math.floor(i / SIDE)])],
    verify: (bytes, peer) => {
      const exact = new Float16Array(peer.buffer, peer.byteOffset, peer.length);
      assert.ok(
        new Float32Array(bytes.slice().buffer).every(
          (value, i) => Math.abs(value - exact[i]) <= 1e-3 * (1 + Math.abs(value)),
        ),
      );
    },
  },
];

async function measure({ operator, shape, runs, kernel, main, verify, arrange = (inputs) => inputs }, checks) {
  const inputs = [0.37, 0.91].map((step) =>
    halves(
      shape.reduce((a, b) => a * b),
      step,
    ),
  );
  const runPeer = await halfOperator(operator, shape, inputs);
  const files = encodeFiles({ 'main.asc': `#include "kernel.h"\n#include "timed.h"\nint main() { ${main} }` });
  files.set('kernel.h', readFileSync(inRoot(kernel))).set('timed.h', readFileSync(inRoot('tests/bench/timed.h')));
  for (const [index, values] of arrange(inputs).entries()) files.set(`x${index}.bin`, new Uint8Array(values.buffer));

  const ours = [];
  const peer = [];
  // Round 0 lets the engine optimise both sides, and is not counted.
  for (let round = 0; round <= ROUNDS; round++) {
    const { report, written } = await engine.run(memoryFiles(files), {
      checks,
      defines: [`RUNS=${runs}`, 'FACTOR=half'],
    });
    assert.deepEqual([report.status, report.diagnostics], ['ok', []]);
    if (round > 0) ours.push(...report.stdout.trim().split('\n').map(Number));
    for (let run = 0; run < runs; run++) {
      const start = performance.now();
      const result = await runPeer();
      if (round > 0) peer.push(performance.now() - start);
      if (run === 0) verify(written.get('y.bin'), result);
    }
  }
  return { ours_ms: median(ours), peer: `onnxruntime-web fp16 ${operator}, one thread`, peer_ms: median(peer) };
}

export const benches = COMPARISONS.flatMap((comparison) => [
  { name: comparison.name, measure: () => measure(comparison, false) },
  { name: `${comparison.name}_checked`, measure: () => measure(comparison, true) },
]);

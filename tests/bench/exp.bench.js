// The figure is a median over rounds in which the two sides take turns. The outputs must agree within 1 ulp.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { memoryFiles } from '../../wasm/engine/memory-files.ts';
import { engine, inRoot } from '../node/support.js';
import { halfOperator } from './onnx.js';

const ROUNDS = 5;
const RUNS = 20;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const bitsOf = (view) => new Uint16Array(view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength));

async function measure() {
  const input = Float16Array.from({ length: 2 ** 20 }, (_, i) => 8 * Math.sin(i * 0.37));
  const runPeer = await halfOperator('Exp', [input.length], [input]);
  const files = new Map([
    ['main.asc', readFileSync(inRoot('tests/bench/exp.asc'))],
    ['timed.h', readFileSync(inRoot('tests/bench/timed.h'))],
    ['x.bin', new Uint8Array(input.buffer)],
  ]);
  const ours = [];
  const peer = [];
  // Round 0 lets the engine optimise both sides, and is not counted.
  for (let round = 0; round <= ROUNDS; round++) {
    const { report, written } = await engine.run(memoryFiles(files), { checks: false, defines: [`RUNS=${RUNS}`] });
    assert.deepEqual([report.status, report.diagnostics], ['ok', []]);
    if (round > 0) ours.push(...report.stdout.trim().split('\n').map(Number));
    for (let run = 0; run < RUNS; run++) {
      const start = performance.now();
      await runPeer();
      if (round > 0) peer.push(performance.now() - start);
    }
    const wanted = bitsOf(await runPeer());
    const result = bitsOf(written.get('y.bin'));
    assert.ok(wanted.every((bits, i) => Math.abs(bits - result[i]) <= 1));
  }
  return { ours_ms: median(ours), peer: 'onnxruntime-web fp16 Exp, one thread', peer_ms: median(peer) };
}

export const benches = [{ name: 'exp_f16', measure }];

// SIMT kernels against the same kernels in OpenCL under Oclgrind. Both sides check bounds, and their outputs are compared.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodeFiles, memoryFiles } from '../../wasm/engine/memory-files.ts';
import { writeFiles } from '../../wasm/node/disk-files.ts';
import { engine, inRoot } from '../node/support.js';

const ROUNDS = 3;
const RUNS = 3;

const inBench = (path) => inRoot(`tests/bench/${path}`);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The system's compiler builds the host, since the toolchain's does not see the system's OpenCL. */
function buildPeer(folder) {
  const commands = [
    ['oclgrind', '--version'],
    ['/usr/bin/cc', inBench('simt/host.c'), '-o', join(folder, 'host'), '-lOpenCL'],
  ];
  return commands.every(([command, ...words]) => spawnSync(command, words).status === 0);
}

async function measure({ kernel, threads, outputs }, checks, folder) {
  const launch = `${kernel}<<<${threads / 256}, 256, 0, nullptr>>>((float *)x, (float *)y, (float *)z);`;
  const main = `int main() { timeRuns(${4 * threads}, ${4 * outputs}, [](auto x, auto y, auto z) { ${launch} }); }`;
  const files = encodeFiles({ 'main.asc': `#include "kernels.h"\n#include "timed.h"\n${main}` });
  files.set('kernels.h', readFileSync(inBench('simt/kernels.asc'))).set('timed.h', readFileSync(inBench('timed.h')));
  for (const [index, step] of [0.37, 0.91].entries())
    files.set(
      `x${index}.bin`,
      new Uint8Array(Float32Array.from({ length: threads }, (_, i) => Math.sin(i * step)).buffer),
    );
  writeFiles(folder, files);
  const hasPeer = buildPeer(folder);
  const flags = checks ? ['--data-races', '--uninitialized'] : [];
  const peerWords = [...flags, './host', inBench('simt/kernels.cl'), kernel, `${threads}`, `${outputs}`];

  const ours = [];
  const peer = [];
  // Round 0 lets the engine optimise our side, and is not counted.
  for (let round = 0; round <= ROUNDS; round++) {
    const { report, written } = await engine.run(memoryFiles(files), {
      chip: '950',
      checks,
      defines: [`RUNS=${RUNS}`],
    });
    assert.deepEqual([report.status, report.diagnostics], ['ok', []]);
    if (round === 0) continue;
    ours.push(...report.stdout.trim().split('\n').map(Number));
    if (!hasPeer) continue;
    peer.push(Number(execFileSync('oclgrind', peerWords, { cwd: folder })));
    assert.ok(readFileSync(join(folder, 'y.bin')).equals(written.get('y.bin')));
  }
  if (!hasPeer)
    return { ours_ms: median(ours), peer: 'Oclgrind or the OpenCL headers are not installed', peer_ms: null };
  return { ours_ms: median(ours), peer: ['Oclgrind', ...flags].join(' '), peer_ms: median(peer) };
}

export const benches = [
  { kernel: 'add', threads: 2 ** 20, outputs: 2 ** 20 },
  { kernel: 'reduce', threads: 2 ** 16, outputs: 2 ** 8 },
].flatMap((work) =>
  [false, true].map((checks) => ({
    name: `simt_${work.kernel}${checks ? '_checked' : ''}`,
    measure() {
      const folder = mkdtempSync(join(tmpdir(), 'aicore-'));
      return measure(work, checks, folder).finally(() => rmSync(folder, { recursive: true }));
    },
  })),
);

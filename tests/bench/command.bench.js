// The command's first run of a project, and its second against a run of the gallery's, whose program was built ahead.
import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { command, inRoot } from '../node/support.js';
import { hasPeer, PEER, timeNativeBuild } from './native-build.js';
import { inScratchFolder, median } from './support.js';

const ROUNDS = 7;

async function measure(folder, { kernel, source, dropsManifest }) {
  const [gallery, own] = [inRoot(`kernels/${kernel}`), join(folder, 'project')];
  cpSync(gallery, own, { recursive: true });
  appendFileSync(join(own, source), '// Not the same text.\n');
  if (dropsManifest) rmSync(join(own, 'kernel.json'));
  const time = (path) => {
    const start = performance.now();
    assert.equal(command(['run', path], folder, { AICORE_COMPILE_CACHE: join(folder, 'cache') }).status, 0);
    return performance.now() - start;
  };
  const note = `the first run took ${Math.round(time(own))} ms`;
  const rounds = Array.from({ length: ROUNDS }, () => [time(own), time(gallery)]);
  const [ours_ms, peer_ms] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  return { ours_ms, peer: 'the gallery project', peer_ms, note };
}

/** A project that is new to the command, with an empty cache each time. */
async function coldRun(folder) {
  const own = join(folder, 'project');
  cpSync(inRoot('kernels/add'), own, { recursive: true });
  appendFileSync(join(own, 'add.asc'), '// Not the same text.\n');
  const [ours, peer] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    assert.equal(command(['run', own], folder, { AICORE_COMPILE_CACHE: join(folder, `cache${round}`) }).status, 0);
    ours.push(performance.now() - start);
    if (hasPeer) peer.push(await timeNativeBuild(readFileSync(join(own, 'add.asc'), 'utf8'), folder));
  }
  return { ours_ms: median(ours), peer: PEER, peer_ms: median(peer) ?? null };
}

const cached = Object.entries({
  cached_kernel: { kernel: 'add', source: 'add.asc' },
  cached_operator: { kernel: 'add_operator', source: 'op_kernel/add_custom.cpp', dropsManifest: true },
}).map(([name, work]) => ({ name, measure: () => inScratchFolder((folder) => measure(folder, work)) }));

export const benches = [...cached, { name: 'cold_run', measure: () => inScratchFolder(coldRun) }];

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodeFiles, memoryFiles } from '../../wasm/engine/memory-files.ts';
import { ROOT } from '../../wasm/node/assets.ts';
import { writeFiles } from '../../wasm/node/disk-files.ts';
import { Engine } from '../../wasm/node/engine.ts';

/** Shared, so that the compiler is loaded once. */
export const engine = new Engine();

export const inRoot = (path) => join(ROOT, path);

export const runFiles = (texts, options, observers) => engine.run(memoryFiles(encodeFiles(texts)), options, observers);

export async function runSource(source, options) {
  return (await runFiles({ 'main.asc': `#include "kernel_operator.h"\nusing namespace AscendC;\n${source}` }, options))
    .report;
}

export function assertPrints(report, stdout) {
  assert.deepEqual(report.diagnostics, []);
  assert.equal(report.stdout, stdout);
  assert.equal(report.status, 'ok');
}

/** The line of `source` that ends in `// here` must be the first diagnostic's first place. */
export async function assertRaises(source, { code, message, status = 'fault', options }) {
  const report = await runSource(source, options);
  const [first] = report.diagnostics;
  assert.equal(first?.code, code, JSON.stringify(report));
  assert.match(`${first.message} ${first.help}`, message);
  assert.equal(report.status, status);
  const marked = source.split('\n').findIndex((line) => line.endsWith('// here'));
  if (marked >= 0) assert.deepEqual([first.locations[0]?.file, first.locations[0]?.line], ['main.asc', marked + 3]);
  return report;
}

export function scratchFolder(context, texts) {
  const folder = mkdtempSync(join(tmpdir(), 'aicore-'));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFiles(folder, encodeFiles(texts));
  return folder;
}

export function aicore(args, cwd = ROOT) {
  return spawnSync('npm', ['--prefix', ROOT, 'run', '-s', 'aicore', '--', ...args], { cwd, encoding: 'utf8' });
}

/** The report of the native build, for a module in tests/CMakeLists.txt. */
export function runNative(module, kernel, set = {}) {
  const settings = Object.entries(set).map((setting) => setting.join('='));
  const { stdout } = spawnSync(
    inRoot('build/native/aicore-native'),
    ['run', inRoot(`kernels/${kernel}`), inRoot(`build/native/modules/${module}.so`), ...settings],
    { encoding: 'utf8' },
  );
  return JSON.parse(stdout);
}

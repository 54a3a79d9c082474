import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodeFiles, memoryFiles } from '../../wasm/engine/memory-files.ts';
import { ROOT } from '../../wasm/node/assets.ts';
import { Engine } from '../../wasm/node/engine.ts';
import { writeFiles } from '../../wasm/node/save-files.ts';
import { ensurePython } from '../../wasm/tools/toolchain.mjs';

/** Shared, so that the compiler is loaded once. */
export const engine = new Engine();

export const inRoot = (path) => join(ROOT, path);

export const runFiles = (texts, options, observers) => engine.run(memoryFiles(encodeFiles(texts)), options, observers);

export async function runSource(source, options, observers) {
  return (
    await runFiles(
      { 'main.asc': `#include "kernel_operator.h"\nusing namespace AscendC;\n${source}` },
      options,
      observers,
    )
  ).report;
}

export function randomFrom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Compiling is slow, so the `mains` share a program, and a file chooses one. Returns a function that runs one. */
export function choiceOf(declarations, mains, options) {
  const source = `#include <fstream>\n#include "acl/acl.h"\n#include "kernel_operator.h"\nusing namespace AscendC;
${declarations}
int main() {
  int chosen = 0;
  std::ifstream("chosen.txt") >> chosen;
${mains.map((main, index) => `if (chosen == ${index}) { ${main} }`).join('\n')}
}`;
  return async (index) => {
    const { report } = await runFiles({ 'main.asc': source, 'chosen.txt': String(index) }, options);
    return { ...report, linesOf: ({ locations }) => locations.map(({ line }) => source.split('\n')[line - 1].trim()) };
  };
}

export const codesOf = ({ diagnostics }) => diagnostics.map(({ severity, code }) => `${severity} ${code}`).sort();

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

/** Without npm, which takes a second to find that the build is up to date. */
export function command(args, cwd = ROOT, env = {}) {
  const options = { cwd, encoding: 'utf8', env: { ...process.env, GITHUB_WORKSPACE: undefined, ...env } };
  return spawnSync(process.execPath, [inRoot('wasm/node/aicore.ts'), ...args], options);
}

/** Gives what it prints. */
export const python = (code, options) =>
  execFileSync(`${ensurePython()}python3`, ['-c', code], { encoding: 'utf8', ...options });

/** A copy of a gallery project, with its manifest changed and with other files. */
export function galleryCopy(context, name, change = () => {}, texts = {}) {
  const folder = scratchFolder(context, {});
  cpSync(inRoot(`kernels/${name}`), folder, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(folder, 'kernel.json'), 'utf8'));
  change(manifest);
  writeFiles(folder, encodeFiles({ 'kernel.json': JSON.stringify(manifest, null, 1), ...texts }));
  return folder;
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

/** What both builds can know: a native program keeps no list of its calls, and no count of its arithmetic. */
export function withoutCallers(report) {
  const launches = report.launches.map(({ timeUs, timing, advice, ...rest }) => ({
    ...rest,
    roofline: timing.roofline,
  }));
  const placesOf = ({ locations }) => locations.filter(({ calls }) => calls === undefined);
  return {
    ...report,
    launches,
    diagnostics: report.diagnostics.map((each) => ({
      ...each,
      locations: placesOf(each),
      wording: each.wording.message,
    })),
  };
}

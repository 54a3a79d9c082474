// The npm scripts, once bootstrap.mjs has the toolchain in place.
import { rmSync } from 'node:fs';
import { messageOf } from '../engine/report.ts';
import { main } from '../node/cli.ts';
import { findBrowser, installWebKit } from './browser.ts';
import { buildEngine, buildSite } from './build.ts';
import { buildWithCmake } from './cmake.ts';
import { format, lint } from './lint.ts';
import { buildPackage } from './package.ts';
import { command, inRoot, together } from './steps.ts';
import { writeSupportTable } from './support-table.ts';
import { buildWheel } from './wheel.ts';

async function aicore(args: string[]): Promise<void> {
  await (args[0] === 'serve' ? buildSite() : buildEngine());
  process.exitCode = await main(args);
}

function testNatively(): void {
  for (const target of ['native', 'optimised'] as const) {
    buildWithCmake(target);
    command('ctest', ['--test-dir', `build/${target}`, '--output-on-failure', '--parallel', '2'], 1);
  }
}

/** One process, so that the compiler is loaded once. */
const nodeTests = (names: string): string[] => ['--test', '--test-isolation=none', `tests/node/${names}.test.js`];

async function test(): Promise<void> {
  await together([import.meta.filename, 'build'], [import.meta.filename, 'test-natively']);
  buildWithCmake('wasm', 'numeric_tests');
  process.env.AICORE_COMPILE_CACHE = inRoot('build/test-cache');
  rmSync(process.env.AICORE_COMPILE_CACHE, { recursive: true, force: true });
  process.env.AICORE_BROWSER = await findBrowser();
  installWebKit();
  await together(
    nodeTests('[a-q]*'),
    ['node_modules/@playwright/test/cli.js', 'test', '--config', 'tests/browser'],
    nodeTests('[!a-q]*'),
  );
}

async function bench(args: string[]): Promise<void> {
  await buildEngine();
  command(process.execPath, ['tests/bench/main.js', ...args], 1);
}

async function calibrate(args: string[]): Promise<void> {
  await buildEngine();
  command(process.execPath, ['tests/calibration/main.js', ...args], 1);
}

async function docs(): Promise<void> {
  await buildEngine();
  await writeSupportTable();
}

const TASKS: Record<string, (args: string[]) => Promise<void> | void> = {
  start: (args) => aicore(['serve', ...args]),
  build: buildSite,
  aicore,
  test,
  'test-natively': testNatively,
  bench,
  calibrate,
  docs,
  package: buildPackage,
  wheel: buildWheel,
  lint,
  format,
};

const [task = '', ...args] = process.argv.slice(2);
try {
  await TASKS[task]?.(args);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}

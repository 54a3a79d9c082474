// The npm scripts, once bootstrap.mjs has the toolchain in place.
import { messageOf } from '../engine/report.ts';
import { main } from '../node/cli.ts';
import { findBrowser } from './browser.ts';
import { buildEngine, buildSite } from './build.ts';
import { buildWithCmake } from './cmake.ts';
import { format, lint } from './lint.ts';
import { buildPackage } from './package.ts';
import { command } from './steps.ts';
import { writeSupportTable } from './support-table.ts';

async function aicore(args: string[]): Promise<void> {
  await (args[0] === 'serve' ? buildSite() : buildEngine());
  process.exitCode = await main(args);
}

async function test(): Promise<void> {
  buildWithCmake('native');
  command('ctest', ['--test-dir', 'build/native', '--output-on-failure'], 1);
  await buildSite();
  buildWithCmake('wasm', 'numeric_tests');
  command(process.execPath, ['--test', '--test-isolation=none', 'tests/node/*.test.js'], 1);
  process.env.AICORE_BROWSER = await findBrowser();
  command(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', '--config', 'tests/browser'], 1);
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
  bench,
  calibrate,

  docs,
  package: buildPackage,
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

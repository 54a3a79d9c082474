// The entry of every npm script: installs what is missing, then runs the task under the toolchain's Node.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureToolchain } from './toolchain.mjs';

const root = fileURLToPath(new URL('../..', import.meta.url));

function ensurePackages() {
  const lock = readFileSync(join(root, 'package-lock.json'), 'utf8');
  const installedLock = join(root, 'node_modules', '.installed-lock');
  if (existsSync(installedLock) && readFileSync(installedLock, 'utf8') === lock) return;
  const { status } = spawnSync('npm', ['ci', '--include=dev', '--ignore-scripts', '--loglevel=error'], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) throw new Error('npm ci failed.');
  writeFileSync(installedLock, lock);
}

try {
  const { node, env } = ensureToolchain();
  ensurePackages();
  const task = spawn(node, [join(root, 'wasm/tools/tasks.ts'), ...process.argv.slice(2)], {
    // npm moves to the package's folder, but the user's paths are relative to where they typed the command.
    cwd: process.env.INIT_CWD ?? process.cwd(),
    env,
    stdio: 'inherit',
  });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) process.on(signal, () => task.kill(signal));
  task.on('exit', (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(2);
}

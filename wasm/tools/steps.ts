// Running commands, and skipping build steps whose inputs have not changed.
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ROOT } from '../node/assets.ts';

export const inRoot = (path: string): string => resolve(ROOT, path);

/** Build output goes to standard error, because standard output may be a JSON report. */
export function command(program: string, args: string[], stdout: 1 | 2 = 2): void {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: ['ignore', stdout, 2] });
  if (status !== 0) throw new Error(`${program} ${error ? `could not start: ${error.message}` : 'failed'}`);
}

/** Runs Node programs two at a time, since each leaves a core idle for much of its time. All run to their end. */
export async function together(...programs: string[][]): Promise<void> {
  const failed: string[] = [];
  const work = async (): Promise<void> => {
    for (let args = programs.shift(); args; args = programs.shift()) {
      const [status] = await once(spawn(process.execPath, args, { cwd: ROOT, stdio: ['ignore', 1, 2] }), 'exit');
      if (status !== 0) failed.push(`node ${args.join(' ')}`);
    }
  };
  await Promise.all([work(), work()]);
  if (failed.length > 0) throw new Error(`Failed: ${failed.join('; ')}`);
}

/** The files under a folder, relative to it and sorted. */
export function filesIn(folder: string): string[] {
  const names = readdirSync(inRoot(folder), { recursive: true, encoding: 'utf8' });
  return names.filter((name) => statSync(join(inRoot(folder), name)).isFile()).sort();
}

/** Those whose paths match, with the folder before each. */
export function pathsIn(folder: string, pattern = /./): string[] {
  return filesIn(folder)
    .map((name) => `${folder}/${name}`)
    .filter((path) => pattern.test(path));
}

function fingerprint(inputs: string[]): string {
  const hash = createHash('sha256').update(`${ROOT} ${process.env.AICORE_TOOLCHAIN}`);
  for (const input of inputs) {
    const files = statSync(inRoot(input)).isDirectory() ? pathsIn(input) : [input];
    for (const file of files) hash.update(`\n${file}\n`).update(readFileSync(inRoot(file)));
  }
  return hash.digest('hex');
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Two commands started together in a fresh checkout must not both build. */
async function withLock(action: () => Promise<void>): Promise<void> {
  const lock = inRoot('build/stamps/lock');
  for (;;) {
    try {
      writeFileSync(lock, String(process.pid), { flag: 'wx' });
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      await setTimeout(200);
      if (existsSync(lock) && !isRunning(Number(readFileSync(lock, 'utf8')) || Number.NaN))
        rmSync(lock, { force: true });
    }
  }
  await action().finally(() => rmSync(lock, { force: true }));
}

/** Returns the step's stamp file, which later steps list among their inputs. */
export async function step(
  name: string,
  inputs: string[],
  output: string,
  build: () => Promise<void> | void,
): Promise<string> {
  const stamp = `build/stamps/${name}`;
  const wanted = fingerprint(inputs);
  const isCurrent = (): boolean =>
    existsSync(output) && existsSync(inRoot(stamp)) && readFileSync(inRoot(stamp), 'utf8') === wanted;
  if (isCurrent()) return stamp;
  mkdirSync(inRoot('build/stamps'), { recursive: true });
  await withLock(async () => {
    if (isCurrent()) return;
    console.error(`Building the ${name}`);
    rmSync(inRoot(stamp), { force: true });
    await build();
    writeFileSync(inRoot(stamp), wanted);
  });
  return stamp;
}

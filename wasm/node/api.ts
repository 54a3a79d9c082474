// The package's interface for programs.
import { basename, dirname } from 'node:path';
import { memoryFiles } from '../engine/memory-files.ts';
import type { SweepListener, SweepResult } from '../engine/sweep.ts';
import { wantTime } from '../engine/trace.ts';
import type { Bytes, RunOptions as EngineOptions, Result } from '../engine/types.ts';
import { diskFiles, statOf } from './disk-files.ts';
import { Engine } from './engine.ts';
import { type ProjectSweepRequest, sweepProject } from './sweep.ts';

export type { SweepResult, SweepRun } from '../engine/sweep.ts';
export type { Tensor } from '../engine/tensors.ts';
export type { Diagnostic, LaunchSummary, OutputSummary, Report, Result, Status } from '../engine/types.ts';

type Value = string | number;

export interface RunOptions extends Omit<EngineOptions, 'set'> {
  set?: Record<string, Value>;
}

export interface SweepOptions extends RunOptions, SweepListener, Omit<ProjectSweepRequest, 'options' | 'vary'> {
  vary: Record<string, Value[]>;
}

/** Shared, so that the compiler is loaded once. */
let engine: Engine | undefined;

const mapValues = <From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));

const engineOptions = (options: RunOptions): EngineOptions => ({
  ...options,
  set: mapValues(options.set ?? {}, String),
});

function locate(path: string): { root: string; entry?: string } {
  const stat = statOf(path);
  if (!stat) throw new Error(`${path} does not exist`);
  if (stat.isDirectory()) return { root: path };
  return basename(path) === 'kernel.json' ? { root: dirname(path) } : { root: dirname(path), entry: basename(path) };
}

/**
 * Runs a project: a path as the command line takes it, or its files by name. A fault in the project is in the report,
 * and is not thrown. Files that the program writes come back in `written`, and do not reach the disk.
 */
export async function run(
  project: string | Record<string, string | Uint8Array>,
  options: RunOptions = {},
): Promise<Result> {
  engine ??= new Engine();
  const observers = { wantsTensors: true, onBegin: wantTime };
  if (typeof project === 'string') {
    const { root, entry } = locate(project);
    return engine.run(diskFiles(root), { entry, ...engineOptions(options) }, observers);
  }
  const bytes = mapValues(project, (content) =>
    typeof content === 'string' ? new TextEncoder().encode(content) : (content as Bytes),
  );
  return engine.run(memoryFiles(new Map(Object.entries(bytes))), engineOptions(options), observers);
}

/** Runs a project on disk with every combination of the values in `vary`, on worker threads. */
export async function sweep(path: string, options: SweepOptions): Promise<SweepResult> {
  const { vary, shard, verify, jobs, timeoutSeconds, signal, onProgress, ...common } = options;
  const { root, entry } = locate(path);
  const request = {
    options: { entry, ...engineOptions(common) },
    vary: mapValues(vary, (values) => values.map(String)),
  };
  return sweepProject(root, { ...request, shard, verify, jobs, timeoutSeconds }, { signal, onProgress });
}

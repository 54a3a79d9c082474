// A sweep of a project on disk, over worker threads.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { planProject } from '../engine/plan.ts';
import { failedReport, messageOf } from '../engine/report.ts';
import { combinationsOf, type SweepListener, type SweepRequest, type SweepResult, sweep } from '../engine/sweep.ts';
import type { Report, RunOptions } from '../engine/types.ts';
import { diskFiles } from './disk-files.ts';
import { Engine } from './engine.ts';

export interface ProjectSweepRequest extends SweepRequest {
  /** Threads. The default is one for each processor, up to 8. */
  jobs?: number;
  /** A run that takes longer is stopped, and counts as a fault. */
  timeoutSeconds?: number;
}

/** Each thread may hold a compiler and 2 GiB of model. */
const MOST_DEFAULT_JOBS = 8;

class Thread {
  readonly #root: string;
  readonly #seconds: number | undefined;
  #worker: Worker | undefined;

  constructor(root: string, seconds: number | undefined) {
    this.#root = root;
    this.#seconds = seconds;
  }

  readonly run = async (options: RunOptions, signal: AbortSignal): Promise<Report> => {
    const entry = new URL(`./sweep-worker${extname(import.meta.url)}`, import.meta.url);
    this.#worker ??= new Worker(entry, { workerData: this.#root, execArgv: [] });
    const timeouts = this.#seconds ? [AbortSignal.timeout(Math.ceil(this.#seconds * 1000))] : [];
    try {
      this.#worker.postMessage(options);
      return (await once(this.#worker, 'message', { signal: AbortSignal.any([signal, ...timeouts]) }))[0];
    } catch (error) {
      await this.end();
      signal.throwIfAborted();
      const reason = timeouts[0]?.aborted ? `it took over ${this.#seconds} s` : messageOf(error);
      return failedReport('fault', 'limit', `the run was stopped: ${reason}`);
    }
  };

  async end(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}

/** So that a slip in a name or in the manifest is one error, and not one for each run. */
async function checkNames(root: string, { options = {}, vary }: SweepRequest): Promise<void> {
  const { manifest, outcome } = await planProject(new Engine().model, diskFiles(root), options);
  if (!manifest) throw new Error('report' in outcome ? outcome.report.diagnostics[0]?.message : 'no manifest');
  const names = manifest.parameters.map(({ name }) => name);
  const unknown = Object.keys({ ...options.set, ...vary }).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new Error(`the project has no parameter '${unknown}'; it has ${names.join(', ') || 'none'}`);
}

export async function sweepProject(
  root: string,
  request: ProjectSweepRequest,
  listener?: SweepListener,
): Promise<SweepResult> {
  const { jobs = Math.min(availableParallelism(), MOST_DEFAULT_JOBS), timeoutSeconds } = request;
  const length = Math.max(Math.min(jobs, combinationsOf(request).length), 1);
  await checkNames(root, request);
  const threads = Array.from({ length }, () => new Thread(root, timeoutSeconds));
  try {
    return await sweep(
      request,
      threads.map(({ run }) => run),
      listener,
    );
  } finally {
    await Promise.all(threads.map((thread) => thread.end()));
  }
}

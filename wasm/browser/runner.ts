// The engine in a page: nothing heavy happens on the main thread, and a new run replaces the one before.
import { overBudget } from '../engine/budget.ts';
import { type FileMap, mapInFolder, memoryFiles } from '../engine/memory-files.ts';
import type { Planned } from '../engine/plan.ts';
import { resultOf } from '../engine/report.ts';
import { type Host, runProject } from '../engine/run-project.ts';
import type { ManifestSummary, Position, Result, RunOptions, StepResult } from '../engine/types.ts';
import { pythonInFrame } from '../python/in-frame.ts';
import type { Python } from '../python/protocol.ts';
import type { CompileEvent } from './compiler-worker.ts';
import { rememberRun } from './inspection.ts';
import { WorkerLink } from './messages.ts';
import { type Assets, fetchModule, ProgramStore } from './program-store.ts';
import type { RunEvent, RunRequest, RunResponse } from './run-worker.ts';

export type Progress =
  CompileEvent | { stage: 'downloading-python'; fraction: number } | { stage: 'running'; position?: Position };

export interface RunListener {
  onManifest(manifest: ManifestSummary): void;
  onProgress(progress: Progress): void;
  onOutput(text: string): void;
  /** Leaves out the tensors and the trace. */
  wantsOnlyReport?: boolean;
  /** For compiling, and again for running. Downloads do not count. Without it there is no limit. */
  budgetSeconds?: number | undefined;
}

const HOW_TO_RAISE = 'If it only needs longer, raise the time limit in the menu.';

export class Runner {
  readonly #assets: Assets;
  readonly #programs: ProgramStore;
  readonly #worker = new WorkerLink<RunRequest, RunResponse, RunEvent>(
    () => new Worker(new URL('./run-worker.ts', import.meta.url), { type: 'module' }),
  );
  readonly #python: Python;
  #model: WebAssembly.Module | undefined;
  #current = new AbortController();
  #onProgress: (progress: Progress) => void = () => {};

  constructor(assets: Assets) {
    this.#assets = assets;
    this.#python = pythonInFrame(assets.python, (fraction) =>
      this.#onProgress(fraction < 1 ? { stage: 'downloading-python', fraction } : { stage: 'running' }),
    );
    this.#programs = ProgramStore.of(assets);
  }

  /** Gives nothing if the run was stopped or replaced. Throws if something could not be loaded. */
  async run(files: FileMap, options: RunOptions, listener: RunListener): Promise<Result | undefined> {
    this.stop();
    this.#current = new AbortController();
    const { signal } = this.#current;
    const { budgetSeconds } = listener;
    const printed = { stdout: '', stderr: '' };
    let timer: ReturnType<typeof setTimeout> | undefined;
    let timed: Progress['stage'] | undefined;
    let isGuessed = false;
    let position: Position | undefined;
    let expire: (result: Result) => void;
    const expired = new Promise<Result>((resolve) => {
      expire = resolve;
    });
    const onProgress = (progress: Progress): void => {
      if (signal.aborted) return;
      listener.onProgress(progress);
      const { stage } = progress;
      position = stage === 'running' ? progress.position : undefined;
      if (stage === timed) return;
      timed = stage;
      clearTimeout(timer);
      if (budgetSeconds && (stage === 'compiling' || stage === 'running'))
        timer = setTimeout(
          () => expire(overBudget(stage, budgetSeconds, HOW_TO_RAISE, { printed, isGuessed, position })),
          budgetSeconds * 1000,
        );
    };
    const onOutput = (text: string): void => {
      printed.stdout += text;
      listener.onOutput(text);
    };
    this.#onProgress = onProgress;
    try {
      const host = this.#hostFor(files, { ...listener, onProgress, onOutput }, signal);
      const attempt: Host['attempt'] = (root, step, isQuiet) => {
        // Each trial of a search has the whole time.
        if (isQuiet) timed = undefined;
        isGuessed = isQuiet && Object.keys(options.set ?? {}).length === 0;
        return host.attempt(root, step, isQuiet);
      };
      const result = await Promise.race([runProject({ ...host, attempt }, options), expired]);
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    } finally {
      clearTimeout(timer);
      // Ends whatever is still at work, which is nothing unless the time ran out.
      if (!signal.aborted) this.stop();
    }
  }

  stop(): void {
    this.#current.abort();
    this.#worker.interrupt();
    this.#python.interrupt();
  }

  #hostFor(files: FileMap, listener: RunListener, signal: AbortSignal): Host {
    const at = (root: string): FileMap => (root === '' ? files : mapInFolder(files, root));
    return {
      files: memoryFiles(files),
      findTargets: (find) => this.#programs.inquire({ files, options: {}, find }, listener.onProgress, signal),
      describe: (root, options, sources) =>
        this.#programs.inquire({ files: at(root), options, sources }, listener.onProgress, signal),
      attempt: (root, options, isQuiet) =>
        this.#steps(at(root), options, isQuiet ? { ...listener, onOutput: () => {} } : listener, signal),
      print: (_stream, text) => listener.onOutput(text),
    };
  }

  async #steps(files: FileMap, options: RunOptions, listener: RunListener, signal: AbortSignal): Promise<StepResult> {
    this.#model ??= await fetchModule(this.#assets.model);
    const request = { model: this.#model, files, options, wantsOnlyReport: listener.wantsOnlyReport };
    signal.throwIfAborted();
    const plan = async (): Promise<Planned['outcome']> => {
      const asked = { ...request, inputs: this.#programs.inputs };
      const { manifest, outcome } = (await this.#worker.call(asked, () => {})) as Planned;
      if (manifest) listener.onManifest(manifest);
      return outcome;
    };
    const program = await this.#programs.get({ files, options }, plan, signal, listener.onProgress);
    if ('report' in program) return resultOf(program.report);
    signal.throwIfAborted();
    listener.onProgress({ stage: 'running' });
    const execute = async (added: FileMap): Promise<Result> => {
      signal.throwIfAborted();
      const run = { ...request, files: new Map([...files, ...added]), program: program.value };
      const result = (await this.#worker.call(run, (event) =>
        typeof event === 'string'
          ? listener.onOutput(event)
          : listener.onProgress({ stage: 'running', position: event }),
      )) as Result;
      rememberRun(result, run);
      return result;
    };
    return this.#python.run(memoryFiles(files), execute, listener.onOutput);
  }
}

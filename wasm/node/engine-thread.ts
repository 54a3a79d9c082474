// The engine on a worker thread, which can be ended whatever its program is doing. It takes one run at a time.
import { extname, join, posix } from 'node:path';
import { Worker } from 'node:worker_threads';
import { overBudget, stoppedReport, type Work } from '../engine/budget.ts';
import { ClosedFiles } from '../engine/closed-files.ts';
import { type FileMap, inFolder, joinPaths, remembered } from '../engine/memory-files.ts';
import { failedReport, messageOf, resultOf } from '../engine/report.ts';
import { type Host, runProject, runTarget } from '../engine/run-project.ts';
import type {
  EditorHeaders,
  Outcome,
  Position,
  Result,
  RunOptions,
  StepOptions,
  StepResult,
  Target,
} from '../engine/types.ts';
import type { Wanted } from '../engine/wanted.ts';
import { pythonInProcess } from '../python/in-process.ts';
import { readPython } from './assets.ts';
import { usersCache } from './disk-cache.ts';
import { filesOf, type ProjectSource, repositoryOf } from './disk-files.ts';
import type { ThreadEvent, ThreadReply, ThreadRequest } from './engine-worker.ts';

export interface Watch {
  wanted?: Wanted;
  /** One that `findTargets` gave. */
  target?: Target;
  /** A run that takes longer, compiling included, is stopped and counts as a fault. */
  timeoutSeconds?: number | undefined;
  /** The run then throws its reason. */
  signal?: AbortSignal;
  /** Stops it as the time limit does. */
  interruption?: AbortSignal;
  onPrint?: (stream: 'stdout' | 'stderr', text: string) => void;
  onPosition?: (position: Position) => void;
}

export interface ThreadResult extends Result {
  /** Leads from the source to where the program's files belong. */
  folder: string;
  /** For a project on disk, where the paths of its report start. */
  base: string;
  /** Its last step. */
  step?: { root: string; options: StepOptions } | undefined;
}

/** The most that a timer takes. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;
const HOW_TO_RAISE = 'If it only needs longer, raise --timeout, which is timeoutSeconds in JavaScript.';

const opened = (source: ProjectSource): { top: ProjectSource; within: string } =>
  typeof source === 'string' ? repositoryOf(source) : { top: source, within: '' };

export class EngineThread {
  /** On this side, since a worker that is ended would leave Python's process running. */
  readonly #python = pythonInProcess(readPython, usersCache());
  #worker: Worker | undefined;
  #runs = 0;

  findTargets(source: ProjectSource, { entry = '', target = '', chip }: RunOptions): Promise<Outcome<Target[]>> {
    const { top: project, within } = opened(source);
    return this.#call(
      { project, run: ++this.#runs, find: { path: joinPaths(within, entry), target, chip, wantsAll: true } },
      () => {},
    );
  }

  editorHeaders(source: ProjectSource, step: NonNullable<ThreadResult['step']>): Promise<Outcome<EditorHeaders>> {
    return this.#call({ project: opened(source).top, run: ++this.#runs, ...step, isForEditor: true }, () => {});
  }

  async run(source: ProjectSource, options: RunOptions, watch: Watch = {}): Promise<ThreadResult> {
    const { top: project, within } = opened(source);
    const { target, wanted = {}, timeoutSeconds, signal, interruption, onPrint, onPosition } = watch;
    signal?.throwIfAborted();
    const printed = { stdout: '', stderr: '' };
    let closed = new ClosedFiles();
    let folder = '';
    let last: ThreadResult['step'];
    const places = (): Omit<ThreadResult, keyof Result> => ({
      folder,
      base: typeof project === 'string' ? join(project, last?.root ?? within) : '',
      step: last,
    });
    let work: Work = 'running';
    let isGuessed = false;
    let position: Position | undefined;

    const hear = (reply: ThreadEvent): void => {
      if ('work' in reply) [work, position] = [reply.work, undefined];
      else if ('position' in reply) {
        position = reply.position;
        onPosition?.(position);
      } else if ('file' in reply) closed.apply(reply.file);
      else {
        printed[reply.stream] += reply.text;
        onPrint?.(reply.stream, reply.text);
      }
    };
    let timer: NodeJS.Timeout | undefined;
    let cancel = (): void => {};
    const cutShort = new Promise<undefined>((resolve) => {
      cancel = () => resolve(undefined);
    });
    if (timeoutSeconds) timer = setTimeout(cancel, Math.min(timeoutSeconds * 1000, LONGEST_WAIT_MS));
    for (const each of [signal, interruption]) each?.addEventListener('abort', cancel);
    const [files, run] = [remembered(filesOf(project)), ++this.#runs];
    const host: Host = {
      files,
      findTargets: (find) => this.#call({ project, run, find }, hear),
      describe: (root, step, sources) => {
        last = { root, options: step };
        return this.#call({ project, run, ...last, sources }, hear);
      },
      print: (stream, text) => onPrint?.(stream, text),
      attempt: (root, step, isQuiet) => {
        [closed, folder] = [new ClosedFiles(), posix.relative(`/${within}`, `/${joinPaths(root, step.folder ?? '')}`)];
        last = { root, options: step };
        // Each trial of a search has the whole time.
        if (isQuiet) timer?.refresh();
        isGuessed = isQuiet && Object.keys(options.set ?? {}).length === 0;
        const listen = (event: ThreadEvent): void => void ((isQuiet && 'stream' in event) || hear(event));
        const execute = async (added: FileMap): Promise<StepResult> => {
          const outcome = await this.#call<StepResult>({ project, run, root, options: step, added, wanted }, listen);
          return 'report' in outcome ? resultOf(outcome.report) : outcome.value;
        };
        return this.#python.run(inFolder(files, root), execute, (text) => isQuiet || onPrint?.('stdout', text));
      },
    };
    const running = target ? runTarget(host, target, options) : runProject(host, { ...options, within });
    const result = await Promise.race([running, cutShort]).finally(() => {
      clearTimeout(timer);
      for (const each of [signal, interruption]) each?.removeEventListener('abort', cancel);
    });
    if (result) return { ...result, ...places() };
    await this.end();
    signal?.throwIfAborted();
    const soFar = { printed, isGuessed, position };
    const stopped = interruption?.aborted
      ? resultOf(stoppedReport('the run was interrupted', '', soFar))
      : overBudget(work, timeoutSeconds ?? 0, HOW_TO_RAISE, soFar);
    return { ...stopped, ...(await closed.gather()), ...places() };
  }

  async end(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    this.#python.close();
    worker?.removeAllListeners('message');
    await worker?.terminate();
  }

  #call<T>(request: ThreadRequest, hear: (event: ThreadEvent) => void): Promise<Outcome<T>> {
    const entry = new URL(`./engine-worker${extname(import.meta.url)}`, import.meta.url);
    this.#worker ??= new Worker(entry, { execArgv: [] });
    const worker = this.#worker.removeAllListeners('message').removeAllListeners('error');
    return new Promise<Outcome<T>>((resolve) => {
      worker.on('message', (reply: ThreadReply) =>
        'answer' in reply ? resolve(reply.answer as Outcome<T>) : hear(reply),
      );
      worker.on('error', (error) => {
        if (this.#worker === worker) this.#worker = undefined;
        resolve({ report: failedReport('fault', 'limit', `the run was stopped: ${messageOf(error)}`) });
      });
      // Only a run that is under way keeps the process alive.
      worker.ref();
      worker.postMessage(request);
    }).finally(() => worker.unref());
  }
}

// Finds the program for a plan: one seen before, one built ahead, or a new one from the compiler.
import type { FileMap } from '../engine/memory-files.ts';
import { learnInputs } from '../engine/plan.ts';
import type {
  Built,
  Bytes,
  KnownInputs,
  Outcome,
  Plan,
  RunOptions,
  Signatures,
  Target,
  TargetRequest,
} from '../engine/types.ts';
import type { CompileEvent, CompileRequest } from './compiler-worker.ts';
import type { Download } from './download.ts';
import { WorkerLink } from './messages.ts';

/** URLs are relative to the page. */
export interface Assets {
  model: string;
  generator: string;
  llvm: Download;
  sysroot: Download;
  python: Download;
  /** By key. */
  programs: Record<string, string>;
  inputs: KnownInputs;
}

interface Project {
  files: FileMap;
  options: RunOptions;
  sources?: string[];
  find?: TargetRequest;
}

interface Waiter {
  project: Project;
  signal: AbortSignal;
  onEvent: (event: CompileEvent) => void;
}

const PROGRAMS_KEPT = 16;
/** How long a compile that nobody waits for may go on, before the warm compiler is given up. */
const PATIENCE_MS = 10_000;

const absolute = ({ url, bytes }: Download): Download => ({ url: new URL(url, document.baseURI).href, bytes });

async function fetchBytes(url: string): Promise<Bytes> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded: the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Not compileStreaming, which depends on the server's content type. */
export const fetchModule = async (url: string): Promise<WebAssembly.Module> =>
  WebAssembly.compile(await fetchBytes(url));

const stores = new WeakMap<Assets, ProgramStore>();

export class ProgramStore {
  readonly #assets: Assets;
  readonly #programs = new Map<string, Bytes>();
  readonly #compiler = new WorkerLink<CompileRequest, Outcome<Built | Signatures | Target[]>, CompileEvent>(
    () => new Worker(new URL('./compiler-worker.ts', import.meta.url), { type: 'module' }),
  );
  #compiling: Promise<unknown> | undefined;
  #builds = 0;
  #latest: CompileEvent | undefined;
  /** The runs that wait for the compiler, whether for their own program or for their turn. */
  readonly #waiting = new Set<Waiter>();
  readonly inputs: KnownInputs;

  /** A page's runs share one compiler, and what it has built. */
  static of(assets: Assets): ProgramStore {
    return stores.get(assets) ?? new ProgramStore(assets);
  }

  private constructor(assets: Assets) {
    stores.set(assets, this);
    this.#assets = assets;
    this.inputs = structuredClone(assets.inputs);
  }

  /** `plan` is asked again after waiting for another's build, which may have made the same program. */
  async get(
    project: Project,
    plan: () => Promise<Outcome<Plan>>,
    signal: AbortSignal,
    onEvent: (event: CompileEvent) => void,
  ): Promise<Outcome<Bytes>> {
    const waiter = { project, signal, onEvent };
    this.#waiting.add(waiter);
    try {
      for (;;) {
        const builds = this.#builds;
        const planned = await plan();
        if ('report' in planned) return planned;
        const known = await this.#find(planned.value.programKeys);
        if (known) return { value: known };
        signal.throwIfAborted();
        if (!this.#compiling && builds === this.#builds) break;
        if (this.#latest) onEvent(this.#latest);
        await this.#compiling;
        signal.throwIfAborted();
      }
      return await this.#takeTurn(this.#compile(project));
    } finally {
      this.#waiting.delete(waiter);
    }
  }

  get hasCompiled(): boolean {
    return this.#builds > 0;
  }

  /** For a project with `sources`, their signatures, and with `find`, its targets. */
  async inquire<T extends Signatures | Target[]>(
    project: Project,
    onEvent: (event: CompileEvent) => void,
    signal: AbortSignal = new AbortController().signal,
  ): Promise<Outcome<T>> {
    const waiter = { project, signal, onEvent };
    this.#waiting.add(waiter);
    try {
      while (this.#compiling) await this.#compiling;
      signal.throwIfAborted();
      return await this.#takeTurn(this.#ask<T>(project));
    } finally {
      this.#waiting.delete(waiter);
    }
  }

  #takeTurn<T>(work: Promise<T>): Promise<T> {
    const done = work.finally(() => {
      this.#compiling = this.#latest = undefined;
      this.#builds++;
    });
    this.#compiling = done.catch(() => {});
    return done;
  }

  async #find(keys: string[]): Promise<Bytes | undefined> {
    for (const key of keys) {
      const prebuilt = this.#assets.programs[key];
      const known = this.#programs.get(key) ?? (prebuilt && this.#keep(key, await fetchBytes(prebuilt)));
      if (known) return known;
    }
    return undefined;
  }

  async #compile(project: Project): Promise<Outcome<Bytes>> {
    const built = await this.#ask<Built>(project);
    if ('report' in built) return built;
    learnInputs(this.inputs, built.value);
    return { value: this.#keep(built.value.key, built.value.program) };
  }

  async #ask<T extends Built | Signatures | Target[]>(project: Project): Promise<Outcome<T>> {
    const request = { ...project, llvm: absolute(this.#assets.llvm), sysroot: absolute(this.#assets.sysroot) };
    let compilingSince = Number.POSITIVE_INFINITY;
    const watchdog = setInterval(() => {
      const isWanted = [...this.#waiting].some((each) => each.project.files === project.files && !each.signal.aborted);
      if (!isWanted && performance.now() - compilingSince > PATIENCE_MS) this.#compiler.interrupt();
    }, 250);
    try {
      const answer = await this.#compiler.call(request, (event) => {
        if (event.stage === 'compiling') compilingSince = performance.now();
        this.#latest = event;
        for (const { onEvent } of this.#waiting) onEvent(event);
      });
      return answer as Outcome<T>;
    } finally {
      clearInterval(watchdog);
    }
  }

  #keep(key: string, program: Bytes): Bytes {
    const [oldest] = this.#programs.keys();
    if (oldest !== undefined && this.#programs.size >= PROGRAMS_KEPT) this.#programs.delete(oldest);
    this.#programs.set(key, program);
    return program;
  }
}

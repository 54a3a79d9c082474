// The engine under Node: the same steps that the page runs in workers, one after another.
import { setFlagsFromString } from 'node:v8';
import { unpackTar } from '../engine/compiler.ts';
import { execute, type Observers } from '../engine/execute.ts';
import { FrontEnd } from '../engine/frontend.ts';
import { type Memo, MemoryMemo } from '../engine/memo.ts';
import { inFolder, remembered, withFiles } from '../engine/memory-files.ts';
import { planProject } from '../engine/plan.ts';
import { resultOf } from '../engine/report.ts';
import { type Host, runProject } from '../engine/run-project.ts';
import type {
  Bytes,
  KnownInputs,
  Outcome,
  ProjectFiles,
  Result,
  RunOptions,
  Signatures,
  StepOptions,
  Target,
  TargetRequest,
} from '../engine/types.ts';
import { pythonInProcess } from '../python/in-process.ts';
import type { Python } from '../python/protocol.ts';
import { readCompiler, readKnownInputs, readModel, readProgram, readPython, readSysroot } from './assets.ts';
import { learnList, listsOf, traced } from './traced.ts';

/** V8 would spend more on checking and optimising the compiler's 70 MB than a few compiles take. The flags hold for it alone. */
function loadCompiler(): WebAssembly.Module {
  const bytes = readCompiler();
  setFlagsFromString('--wasm-lazy-validation --wasm-tiering-budget=1000000000');
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    setFlagsFromString('--no-wasm-lazy-validation --wasm-tiering-budget=13000000');
  }
}

export class Engine {
  readonly model: WebAssembly.Module = new WebAssembly.Module(readModel());
  readonly #programs = new Map<string, Bytes>();
  readonly #inputs: KnownInputs = readKnownInputs();
  readonly memo: Memo;
  readonly #python: Python;
  #frontEnd: FrontEnd | undefined;

  constructor(memo: Memo = new MemoryMemo()) {
    this.memo = memo;
    this.#python = pythonInProcess(readPython, memo);
  }

  get frontEnd(): FrontEnd {
    this.#frontEnd ??= new FrontEnd(loadCompiler(), unpackTar(readSysroot()));
    return this.#frontEnd;
  }

  run(given: ProjectFiles, options: RunOptions = {}, observers: Observers = {}): Promise<Result> {
    const files = remembered(given);
    const attempt: Host['attempt'] = async (root, step, isQuiet) => {
      const own = inFolder(files, root);
      const program = await this.programFor(own, step);
      if ('report' in program) return resultOf(program.report);
      const heard = isQuiet ? { ...observers, onStdout: undefined, onStderr: undefined } : observers;
      return this.#python.run(
        own,
        (added) => execute(this.model, program.value, withFiles(own, added), step, { memo: this.memo, ...heard }),
        heard.onStdout,
      );
    };
    return runProject(
      {
        files,
        attempt,
        findTargets: (request) => this.findTargets(files, request),
        describe: (root, step, sources) => this.describe(inFolder(files, root), step, sources),
        print: (stream, text) => (stream === 'stdout' ? observers.onStdout : observers.onStderr)?.(text),
      },
      options,
    );
  }

  findTargets(files: ProjectFiles, request: TargetRequest): Promise<Outcome<Target[]>> {
    return traced(this.memo, request, files, (watched) => this.frontEnd.findTargets(watched, request));
  }

  describe(files: ProjectFiles, options: StepOptions, sources: string[]): Promise<Outcome<Signatures>> {
    const { entry, draft, chip, defines } = options;
    const relevant = { entry, draft, chip, defines };
    return traced(this.memo, [relevant, sources], files, (watched) =>
      this.frontEnd.describe(watched, relevant, sources),
    );
  }

  async programFor(files: ProjectFiles, options: RunOptions): Promise<Outcome<Bytes>> {
    const { outcome } = await planProject(this.model, files, options, (key) => [
      ...(this.#inputs[key] ?? []),
      ...listsOf(this.memo, key),
    ]);
    if ('report' in outcome) return outcome;
    for (const key of outcome.value.programKeys) {
      const known = this.#programs.get(key) ?? readProgram(key) ?? this.memo.get(`program:${key}`);
      if (!known) continue;
      this.#programs.set(key, known);
      return { value: known };
    }
    const built = await this.frontEnd.build(files, options);
    if ('report' in built) return built;
    const { key, planKey, inputs, program } = built.value;
    this.memo.set(`program:${key}`, program);
    learnList(this.memo, planKey, inputs);
    this.#programs.set(key, program);
    return { value: program };
  }
}

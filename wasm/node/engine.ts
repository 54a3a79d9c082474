// The engine under Node: the same steps that the page runs in workers, one after another.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildProgram } from '../engine/build.ts';
import { Compiler, unpackTar } from '../engine/compiler.ts';
import { execute, type Observers } from '../engine/execute.ts';
import { planProject } from '../engine/plan.ts';
import { resultOf } from '../engine/report.ts';
import type { Bytes, Outcome, Plan, ProjectFiles, Result, RunOptions } from '../engine/types.ts';
import { CORE_WASM, LLVM_WASM, PROGRAMS, SYSROOT_TAR } from './assets.ts';

export class Engine {
  readonly model: WebAssembly.Module = new WebAssembly.Module(readFileSync(CORE_WASM));
  readonly #programs = new Map<string, WebAssembly.Module>();
  #compiler: Compiler | undefined;

  build(plan: Plan): Promise<Outcome<Bytes>> {
    this.#compiler ??= new Compiler(
      new WebAssembly.Module(readFileSync(LLVM_WASM)),
      unpackTar(readFileSync(SYSROOT_TAR)),
    );
    return buildProgram(this.model, this.#compiler, plan);
  }

  async run(files: ProjectFiles, options: RunOptions = {}, observers: Observers = {}): Promise<Result> {
    const { outcome } = await planProject(this.model, files, options);
    const program = 'value' in outcome ? await this.#programFor(outcome.value) : outcome;
    return 'value' in program
      ? execute(this.model, program.value, files, options, observers)
      : resultOf(program.report);
  }

  async #programFor(plan: Plan): Promise<Outcome<WebAssembly.Module>> {
    let program = this.#programs.get(plan.key);
    if (!program) {
      const prebuilt = join(PROGRAMS, `${plan.key}.wasm`);
      const built = existsSync(prebuilt) ? { value: readFileSync(prebuilt) } : await this.build(plan);
      if ('report' in built) return built;
      program = new WebAssembly.Module(built.value);
      this.#programs.set(plan.key, program);
    }
    return { value: program };
  }
}

// Loads a compiled program, in a form that can wait as much as its run needs. core/frontend/binary/parking.h says how.
import { Core } from './core.ts';
import { THREAD_STACK_BYTES } from './layout.ts';
import type { Bytes } from './types.ts';

/** wasm/program explains these. */
export interface ProgramExports extends WebAssembly.Exports {
  _start(): void;
  aicore_place_stacks(first: number, coreBytes: number, workerBytes: number): void;
  aicore_flush(): void;
  __stack_pointer: WebAssembly.Global;
  aicore_own_memory_end: WebAssembly.Global;
}

export interface LoadedProgram {
  module: WebAssembly.Module;
  canWait: boolean;
}

/** The program has turned out to spin on memory, and must start again in the form that can pause anywhere. */
export class MustPause extends Error {}

function restart(): never {
  throw new MustPause();
}

/** A wait that can park no longer calls its import. */
export const DRIVER_IMPORTS: WebAssembly.ModuleImports = {
  aicore_yield: restart,
  aicore_await_threads: restart,
  aicore_pause: restart,
  aicore_stack_full(): never {
    throw new Error(`a waiting thread's stack passes the model's ${THREAD_STACK_BYTES} bytes`);
  },
};

async function load(model: WebAssembly.Module, program: Bytes, pauses: boolean): Promise<LoadedProgram> {
  if (!pauses) {
    const module = await WebAssembly.compile(program);
    if (!WebAssembly.Module.imports(module).some(({ name }) => name === 'aicore_yield'))
      return { module, canWait: false };
  }
  const core = await Core.create(model);
  core.setInput('program', program);
  if (!core.exports.aicore_add_parking(Number(pauses))) throw new Error(core.report.diagnostics[0]?.message);
  return { module: await WebAssembly.compile(core.bytes('program')), canWait: true };
}

const FORMS_KEPT = 8;
/** So that a second run finds the engine's optimised code. */
const recent: { program: Bytes; pauses: boolean; loaded: LoadedProgram }[] = [];

const areEqual = (a: Bytes, b: Bytes): boolean => a === b || (a.length === b.length && a.every((x, i) => x === b[i]));

export async function loadProgram(model: WebAssembly.Module, program: Bytes, pauses: boolean): Promise<LoadedProgram> {
  const known = recent.find((each) => each.pauses === pauses && areEqual(each.program, program));
  if (known) return known.loaded;
  const loaded = await load(model, program, pauses);
  if (recent.push({ program, pauses, loaded }) > FORMS_KEPT) recent.shift();
  return loaded;
}

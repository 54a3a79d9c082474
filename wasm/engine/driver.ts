// Drivers run the cores that the model's scheduler names: as plain calls, or on stacks of their own through JSPI.
import type { CoreExports } from './core.ts';
import { CORE_STACK_BYTES } from './layout.ts';

export interface ProgramExports extends WebAssembly.Exports {
  _start(): void;
  aicore_run_task(): void;
  aicore_flush(): void;
  __stack_pointer: WebAssembly.Global;
  aicore_own_memory_end: WebAssembly.Global;
}

export interface Driver {
  imports: WebAssembly.ModuleImports;
  start(program: ProgramExports): Promise<void> | void;
}

interface Jspi {
  Suspending: new (callback: (...parameters: number[]) => Promise<void>) => WebAssembly.ImportValue;
  promising(callback: () => void): () => Promise<void>;
}

const jspi = WebAssembly as Partial<Jspi>;

export const canSuspend: boolean = jspi.Suspending !== undefined;

export function needsToSuspend(program: WebAssembly.Module): boolean {
  return WebAssembly.Module.imports(program).some(({ name }) => name === 'aicore_yield');
}

export function plainDriver(core: CoreExports): Driver {
  let runTask: () => void;
  return {
    imports: {
      aicore_launch(site: number, launch: number): void {
        core.aicore_launch_begin(site, launch);
        while (core.aicore_next_core() >= 0) runTask();
      },
    },
    start(program) {
      runTask = program.aicore_run_task;
      program._start();
    },
  };
}

/** `stacks` is the address of the first core's stack. */
export function suspendingDriver(core: CoreExports, stacks: number): Driver {
  const { Suspending, promising } = jspi as Jspi;
  const suspended = new Map<number, { resume(): void; stackPointer: number }>();
  let runTask: () => Promise<void>;
  let stackPointer: WebAssembly.Global;
  let running = 0;
  let endTurn: () => void;
  let failTurn: (error: unknown) => void;

  const takeTurn = (resolve: () => void, reject: (error: unknown) => void): void => {
    endTurn = resolve;
    failTurn = reject;
    const waiting = suspended.get(running);
    suspended.delete(running);
    stackPointer.value = waiting?.stackPointer ?? stacks + (running + 1) * CORE_STACK_BYTES;
    if (waiting) waiting.resume();
    else
      runTask().then(
        () => endTurn(),
        (error) => failTurn(error),
      );
  };

  const launch = async (site: number, descriptor: number): Promise<void> => {
    core.aicore_launch_begin(site, descriptor);
    const hostStackPointer = stackPointer.value;
    for (running = core.aicore_next_core(); running >= 0; running = core.aicore_next_core())
      await new Promise<void>(takeTurn);
    stackPointer.value = hostStackPointer;
  };

  const suspend = (): Promise<void> =>
    new Promise((resume) => {
      suspended.set(running, { resume, stackPointer: stackPointer.value });
      endTurn();
    });

  return {
    imports: { aicore_launch: new Suspending(launch), aicore_yield: new Suspending(suspend) },
    start(program) {
      runTask = promising(program.aicore_run_task);
      stackPointer = program.__stack_pointer;
      return promising(program._start)();
    },
  };
}

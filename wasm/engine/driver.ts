// Drivers run the cores and threads that the model's scheduler names: as plain calls, or on stacks of their own through JSPI.
import type { CoreExports } from './core.ts';
import { stackOffset, THREAD_STACK_BYTES } from './layout.ts';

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

export const canSuspend = (): boolean => jspi.Suspending !== undefined;

export function needsToSuspend(program: WebAssembly.Module): boolean {
  return WebAssembly.Module.imports(program).some(({ name }) => name === 'aicore_yield');
}

/** A program that seemed never to wait has turned out to spin on memory. */
export class MustSuspend extends Error {}

export function plainDriver(core: CoreExports): Driver {
  let runTask: () => void;
  return {
    imports: {
      aicore_launch(site: number, launch: number): void {
        core.aicore_launch_begin(site, launch);
        while (core.aicore_next_task() >= 0) runTask();
      },
      aicore_pause(): never {
        throw new MustSuspend();
      },
    },
    start(program) {
      runTask = program.aicore_run_task;
      program._start();
    },
  };
}

/** `stacks` is the address of the first stack. */
export function suspendingDriver(core: CoreExports, stacks: number): Driver {
  const { Suspending, promising } = jspi as Jspi;
  const resumers: ((() => void) | undefined)[] = [];
  const stackPointers: number[] = [];
  let runTask: () => Promise<void>;
  let stackPointer: WebAssembly.Global;
  let running = 0;
  let endLaunch: () => void;
  let failLaunch: (error: unknown) => void;

  const startTask = (): void => {
    stackPointer.value = stacks + stackOffset(running + 1);
    runTask().then(passTurn).catch(failRun);
  };
  const failRun = (error: unknown): void => failLaunch(error);

  // The stack that stops hands over by itself, so that a switch costs one promise.
  const passTurn = (): void => {
    running = core.aicore_next_task();
    const resume = resumers[running];
    if (resume) {
      resumers[running] = undefined;
      stackPointer.value = stackPointers[running];
      resume();
    } else if (running < 0) endLaunch();
    else queueMicrotask(startTask);
  };

  const launch = async (site: number, descriptor: number): Promise<void> => {
    core.aicore_launch_begin(site, descriptor);
    const hostStackPointer = stackPointer.value;
    await new Promise<void>((resolve, reject) => {
      endLaunch = resolve;
      failLaunch = reject;
      passTurn();
    });
    stackPointer.value = hostStackPointer;
  };

  const stop = (resume: () => void): void => {
    const stoppedAt: number = stackPointer.value;
    if (stoppedAt < stacks + stackOffset(running))
      throw new Error(`a waiting thread's stack passes the model's ${THREAD_STACK_BYTES} bytes`);
    stackPointers[running] = stoppedAt;
    resumers[running] = resume;
    passTurn();
  };
  const suspend = new Suspending(() => new Promise<void>(stop));

  return {
    imports: { aicore_launch: new Suspending(launch), aicore_yield: suspend, aicore_pause: suspend },
    start(program) {
      runTask = promising(program.aicore_run_task);
      stackPointer = program.__stack_pointer;
      return promising(program._start)();
    },
  };
}

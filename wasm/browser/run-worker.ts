// Plans and runs programs. The page ends this worker to stop one.

import { inspect, type Question } from '../engine/inspect.ts';
import { MemoryMemo } from '../engine/memo.ts';
import { type FileMap, memoryFiles } from '../engine/memory-files.ts';
import { type Planned, planProject } from '../engine/plan.ts';
import type { Bytes, KnownInputs, Position, Result, RunOptions } from '../engine/types.ts';
import { buffersIn, executeFor } from '../engine/wanted.ts';
import { answer } from './messages.ts';

/** With a program it is run; without, the project is planned. */
export interface RunRequest {
  model: WebAssembly.Module;
  files: FileMap;
  options: RunOptions;
  program?: Bytes;
  inputs?: KnownInputs;
  /** Leaves out the tensors and the trace. */
  wantsOnlyReport?: boolean;
  /** To answer about the run, in place of its result. */
  question?: Question;
}

export type RunResponse = Planned | Result | { answer: unknown };

/** What the program prints, or where it is. */
export type RunEvent = string | Position;

/** Enough to see what an endless loop prints, and too little to flood the page. */
const MOST_LIVE_WRITES = 500;

const memo = new MemoryMemo();

answer<RunRequest, RunResponse, RunEvent>(
  async ({ model, files, options, program, inputs, wantsOnlyReport, question }, emit) => {
    if (!program) return planProject(model, memoryFiles(files), options, (key) => inputs?.[key] ?? []);
    if (question) return { answer: await inspect(model, program, memoryFiles(files), options, question) };
    let writes = 0;
    const print = (text: string): void => {
      if (++writes <= MOST_LIVE_WRITES) emit(text);
    };
    const wanted = wantsOnlyReport ? {} : { tensors: true, trace: true };
    return executeFor(wanted, model, program, memoryFiles(files), options, {
      memo,
      onStdout: print,
      onStderr: print,
      onPosition: emit,
    });
  },
  (response) => ('tensors' in response ? buffersIn(response) : []),
);

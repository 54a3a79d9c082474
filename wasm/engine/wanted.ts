// A run whose result crosses to another thread, with only the parts that are wanted there.
import { execute, type Observers } from './execute.ts';
import { buffersOf } from './tensors.ts';
import { type Trace, traceOf, wantTime, wantTrace } from './trace.ts';
import type { Bytes, ProjectFiles, Result, RunOptions, StepResult } from './types.ts';

/** Besides the report and the files written. */
export interface Wanted {
  tensors?: boolean;
  trace?: boolean;
}

export async function executeFor(
  wanted: Wanted,
  model: WebAssembly.Module,
  program: Bytes,
  files: ProjectFiles,
  options: RunOptions,
  listening: Pick<Observers, 'memo' | 'onStdout' | 'onStderr' | 'onFileChange' | 'onPosition'>,
): Promise<StepResult> {
  let trace: Trace | undefined;
  const result = await execute(model, program, files, options, {
    ...listening,
    wantsTensors: wanted.tensors,
    onBegin: wanted.trace ? wantTrace : wantTime,
    onFinish: (core) => {
      trace = wanted.trace ? traceOf(core) : undefined;
    },
  });
  return trace ? { ...result, trace } : result;
}

/** What can be transferred instead of copied. */
export const buffersIn = ({ tensors, trace }: Result): ArrayBuffer[] => [
  ...tensors.flatMap(buffersOf),
  ...(trace?.tracks ?? []).map(({ data }) => data.buffer),
];

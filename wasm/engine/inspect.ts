// Questions about a run. Each is answered by running the program again, watched by an observer of core/observers/inspect.
import type { Core } from './core.ts';
import { execute } from './execute.ts';
import type { Bytes, ProjectFiles, RunOptions, Site, Wording } from './types.ts';

export interface Outline {
  sites: Site[];
  /** An index into `sites` for each step. */
  steps: Uint32Array;
  isCutShort: boolean;
}

export interface Operand {
  isWrite: boolean;
  space: string;
  /** Of the allocation, in GM. */
  name: Wording;
  /** Empty if it is not known, here and below. */
  type: string;
  bytes: number;
  /** 0 for accesses through pointers. */
  runBytes: number;
  /** Where a mask applies, the runs are the blocks of a repeat. Otherwise 0. */
  laneBytes: number;
  /** Innermost first, with strides in bytes. */
  axes: { count: number; stride: number }[];
  /** The first bytes that it touches, in lane order, and what they hold. */
  runs: [number, number][];
  values: Bytes;
}

export interface BufferSlot {
  /** Of a TIK tensor. */
  name: string;
  /** What it was last written as. */
  type: string;
  position: string;
  space: string;
  begin: number;
  end: number;
  /** 0 for a TBuf. */
  queue: number;
  state: 'free' | 'allocated' | 'queued' | 'dequeued';
  created: Site;
}

export interface Snapshot {
  site: Site;
  kind: 'vector' | 'matrix' | 'copy' | 'scalar' | 'set' | 'wait' | 'autoWait' | 'barrier';
  pipe: string;
  type: string;
  event: { from: string; to: string };
  /** 0 for an instruction. */
  rawAccesses: number;
  core: Wording;
  operands: Operand[];
  buffers: BufferSlot[];
  /** `contents` is empty for one that the core has not used. */
  memories: { space: string; type: string; size: number; contents: Bytes }[];
}

export interface Origin {
  /** One link for each site, with the first of its steps. */
  chain: { site: Site; pipe: string; step: number; count: number }[];
  /** `lit` has a byte for each element. */
  inputs: { name: string; elements: Wording; lit: Bytes; storedLit?: Bytes }[];
  hasUndefined: boolean;
  hasScalar: boolean;
  isLoose: boolean;
}

export type Question =
  | { kind: 'outline' }
  | { kind: 'snapshot'; step: number }
  | { kind: 'origin'; tensor: string; index: number; isStored: boolean };

export interface Answers {
  outline: Outline;
  snapshot: Snapshot;
  origin: Origin;
}

/** Absent if the run does not get that far, or is too long to record. */
export type Answer<Asked extends Question> = Answers[Asked['kind']] | undefined;

export async function inspect<Asked extends Question>(
  model: WebAssembly.Module,
  program: Bytes,
  files: ProjectFiles,
  options: RunOptions,
  question: Asked,
): Promise<Answer<Asked>> {
  const ask = async (steps?: Bytes): Promise<Core | undefined> => {
    let watched: Core | undefined;
    const call = (name: string): void => (watched?.exports[name] as (() => void) | undefined)?.();
    const onBegin = (core: Core): void => {
      watched = core;
      core.setInput('question', JSON.stringify({ ...question, isSecondRun: steps !== undefined }));
      core.setInput('steps', steps ?? '');
      call('aicore_inspect_begin');
    };
    await execute(model, program, files, options, { onBegin, isSingleRun: true });
    call('aicore_inspect_end');
    return watched?.outputs.has('answer') ? watched : undefined;
  };
  const first = await ask();
  const core = first && question.kind === 'origin' ? await ask(first.bytes('steps')) : first;
  return core && (READERS[question.kind](core) as Answer<Asked>);
}

const READERS: { [Kind in keyof Answers]: (core: Core) => Answers[Kind] } = {
  outline: (core) => ({ ...core.json<Outline>('answer'), steps: new Uint32Array(core.bytes('steps').buffer) }),
  snapshot(core) {
    const snapshot = core.json<Snapshot>('answer');
    for (const [index, operand] of snapshot.operands.entries()) operand.values = core.bytes(`operand:${index}`);
    for (const memory of snapshot.memories) memory.contents = core.bytes(`memory:${memory.space}`);
    return snapshot;
  },
  origin(core) {
    const origin = core.json<Origin>('answer');
    for (const input of origin.inputs) {
      input.lit = core.bytes(`lit:${input.name}`);
      input.storedLit = core.outputs.get(`stored lit:${input.name}`);
    }
    return origin;
  },
};

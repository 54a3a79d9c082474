// Runs one compiled program on a fresh core.
import { File, OpenFile, WASI, WASIProcExit } from '@bjorn3/browser_wasi_shim';
import { Capture } from './capture.ts';
import type { FileChange } from './closed-files.ts';
import { Core } from './core.ts';
import { FileSystem } from './file-system.ts';
import {
  ALL_STACK_BYTES,
  CORE_STACK_BYTES,
  PROGRAM_DATA_START,
  PROGRAM_STACK_BYTES,
  THREAD_STACK_BYTES,
} from './layout.ts';
import type { Memo } from './memo.ts';
import { inFolder } from './memory-files.ts';
import { explainMissingFiles } from './missing-files.ts';
import { DRIVER_IMPORTS, loadProgram, MustPause, type ProgramExports } from './program.ts';
import { diagnosticOf, failedReport, messageOf, REQUEST_FILE, resultOf } from './report.ts';
import { tensorsOf } from './tensors.ts';
import type {
  Bytes,
  ManifestSummary,
  Parameter,
  Position,
  ProjectFiles,
  Reads,
  StepOptions,
  StepResult,
} from './types.ts';

export interface Observers {
  wantsTensors?: boolean;
  /** For the results of a C++ reference. */
  memo?: Memo | undefined;
  onStdout?: (text: string) => void;
  onStderr?: (text: string) => void;
  onFileChange?: (change: FileChange) => void;
  /** A few times a second, once a run has taken a while. */
  onPosition?: ((position: Position) => void) | undefined;
  /** The checks may want to run the program again. This leaves it at the first run. */
  isSingleRun?: boolean;
  /** Just before the program starts, which it may do more than once. */
  onBegin?: (core: Core) => void;
  onFinish?: (core: Core) => void;
}

/** Address 0 is the far end of the program's stack, so it does not trap. */
const NULL_PAGE_BYTES = 4096;

/** A reference that is quicker is not worth its room. */
const WORTH_KEEPING_MS = 10;

interface Ending {
  exitCode?: number;
  trap?: string;
  trapOffsets?: number[];
  overflowedStack?: boolean;
}

/** core/runtime/reruns.h decides on each run after the first. */
interface Run {
  plan: Bytes | '';
  /** Nothing of it is shown. */
  isTrial: boolean;
  pauses: boolean;
}

interface Outcome {
  result: StepResult;
  next?: Run;
}

function endingOf(error: unknown): Ending {
  if (error instanceof WASIProcExit) return { exitCode: error.code };
  const frames = (error instanceof Error ? (error.stack ?? '') : '').split('\n');
  const offsets = frames.map((frame) => /aicore-program.*:0x([0-9a-f]+)/.exec(frame)?.[1]);
  return { trap: messageOf(error), trapOffsets: offsets.flatMap((hex) => (hex ? [Number.parseInt(hex, 16)] : [])) };
}

/** Runs are deterministic, so even std::random_device gives the same bytes each time. */
function fixedRandomness(memory: WebAssembly.Memory): (address: number, length: number) => number {
  let state = 1;
  return (address, length) => {
    const bytes = new Uint8Array(memory.buffer, address, length);
    for (let i = 0; i < length; i++) {
      state = Math.imul(state, 1664525) + 1013904223;
      bytes[i] = state >>> 24;
    }
    return 0;
  };
}

async function runMain(
  core: Core,
  program: WebAssembly.Module,
  wasi: WASI,
  stacks: number,
  stackBytes: number,
): Promise<Ending> {
  const { memory } = core.exports;
  wasi.inst = { exports: { memory } };
  let exports: ProgramExports | undefined;
  try {
    const instance = await WebAssembly.instantiate(program, {
      env: { memory },
      aicore: core.exports,
      driver: DRIVER_IMPORTS,
      wasi_snapshot_preview1: { ...wasi.wasiImport, random_get: fixedRandomness(memory) },
    });
    exports = instance.exports as ProgramExports;
    new DataView(memory.buffer).setUint32(Number(exports.aicore_own_memory_end.value), stacks + stackBytes, true);
    if (stackBytes > 0) exports.aicore_place_stacks(stacks, CORE_STACK_BYTES, THREAD_STACK_BYTES);
    exports._start();
    return { exitCode: 0 };
  } catch (error) {
    if (error instanceof MustPause) throw error;
    // The main stack runs below address 0, and a task's into the static data.
    const top = Number(exports?.__stack_pointer.value ?? 0);
    const overflowedStack = top < 0 || (top > PROGRAM_STACK_BYTES && top < stacks);
    try {
      exports?.aicore_flush();
    } catch {
      // The program has wrecked its own stack or buffers, so its last unfinished line is lost.
    }
    return { ...endingOf(error), overflowedStack };
  }
}

async function executeOnce(
  model: WebAssembly.Module,
  compiled: Bytes,
  files: ProjectFiles,
  options: StepOptions,
  observers: Observers,
  { plan, pauses }: Run,
): Promise<Outcome> {
  const { module: program, canWait } = await loadProgram(model, compiled, pauses);
  const core = await Core.create(model);
  core.setProject(files, options);
  core.setInput(
    'programInfo',
    new Uint8Array(WebAssembly.Module.customSections(program, 'aicore.program')[0] ?? new ArrayBuffer(0)),
  );
  core.setInput('run', plan);
  core.onPosition = observers.onPosition;
  let referenceStart = Number.POSITIVE_INFINITY;
  core.answer = (name) => {
    if (!name.startsWith('kept:')) return undefined;
    referenceStart = performance.now();
    return observers.memo?.get(name);
  };
  const stackBytes = canWait ? ALL_STACK_BYTES : 0;
  const stacks = core.exports.aicore_begin(PROGRAM_DATA_START, stackBytes);
  if (stacks === 0) return { result: resultOf(core.report) };
  if (observers.wantsTensors) core.exports.aicore_map_threads();
  observers.onBegin?.(core);

  // What an operator's host code prints in its survey, it prints again in the run.
  const { onStdout, onStderr } = core.outputs.has('isSurvey') ? ({} as Observers) : observers;
  const stdout = new Capture(onStdout);
  const stderr = new Capture(onStderr);
  const visible = inFolder(files, options.folder);
  let hasOpenedFile = false;
  const system = new FileSystem(visible, {
    onChange: options.timingOnly ? undefined : observers.onFileChange,
    onLookup: () => {
      hasOpenedFile = true;
    },
  });
  const wasi = new WASI(['program'], [], [new OpenFile(new File([])), stdout, stderr, system], { debug: false });
  const ending = core.outputs.has('isNotStarted')
    ? { exitCode: 0 }
    : await runMain(core, program, wasi, stacks, stackBytes);
  // A reference that has printed or read something must run every time.
  if (performance.now() - referenceStart >= WORTH_KEEPING_MS && !hasOpenedFile && stdout.text + stderr.text === '')
    for (const [name, bytes] of core.outputs) if (name.startsWith('kept:')) observers.memo?.set(name, bytes);
  const wroteThroughNull = new Uint8Array(core.exports.memory.buffer, 0, NULL_PAGE_BYTES).some((byte) => byte !== 0);
  core.setInput('ending', JSON.stringify({ ...ending, wroteThroughNull, isOutputCut: stdout.isCut || stderr.isCut }));
  core.setInput('stdout', stdout.text);
  core.setInput('stderr', stderr.text);
  try {
    core.exports.aicore_finish(observers.wantsTensors ? 1 : 0);
    observers.onFinish?.(core);
    const result = {
      report: core.report,
      tensors: observers.wantsTensors ? tensorsOf(core) : [],
      ...system.written(ending.exitCode === undefined),
      ...(core.outputs.has('survey') && { survey: core.text('survey') }),
      ...(core.outputs.has('parameters') && { parameters: core.json<Parameter[]>('parameters') }),
      ...(core.outputs.has('manifest') && { manifest: core.json<ManifestSummary>('manifest') }),
      ...(core.outputs.has('referenceRequest') && { referenceRequest: core.text('referenceRequest') }),
      ...(core.outputs.has('reads') && { reads: core.json<Reads>('reads') }),
      ...(core.outputs.has('rebuild') && { rebuild: core.json<StepOptions>('rebuild') }),
    };
    explainMissingFiles(result.report, visible, system.missed);
    const plan = core.outputs.get('nextRun');
    return { result, ...(plan && { next: { ...core.json<Run>('nextRunIs'), plan } }) };
  } catch {
    const report = failedReport(
      'fault',
      'trap',
      "the program has overwritten the model's memory",
      'Look for a wild pointer in host code.',
    );
    return { result: resultOf({ ...report, stdout: stdout.text, stderr: stderr.text }) };
  }
}

/** A listener that can be restarted, and then passes on only what it has not yet heard. */
function resumable(listener?: (text: string) => void): () => (text: string) => void {
  let heard = 0;
  return () => {
    let position = 0;
    return (text) => {
      position += text.length;
      if (position > heard) listener?.(text.slice(heard - position));
      heard = Math.max(heard, position);
    };
  };
}

/** The files of a timing-only run hold values that were never computed. */
function withholdFiles({ written, report }: StepResult): void {
  const names = [...written.keys()].filter((name) => name !== REQUEST_FILE);
  if (names.length === 0) return;
  for (const name of names) written.delete(name);
  const message = "the program's files are not saved, because a timing-only run computes no values";
  report.diagnostics.push(diagnosticOf('note', 'unchecked', message, 'Run it in full to see the results.'));
}

export async function execute(
  model: WebAssembly.Module,
  program: Bytes,
  files: ProjectFiles,
  options: StepOptions,
  observers: Observers = {},
): Promise<StepResult> {
  const stdout = resumable(observers.onStdout);
  const stderr = resumable(observers.onStderr);
  let alwaysPauses = false;
  const attempt = async (run: Run): Promise<Outcome> => {
    const watching = run.isTrial
      ? { memo: observers.memo, onPosition: observers.onPosition }
      : { ...observers, onStdout: stdout(), onStderr: stderr() };
    try {
      return await executeOnce(model, program, files, options, watching, {
        ...run,
        pauses: run.pauses || alwaysPauses,
      });
    } catch (error) {
      if (!(error instanceof MustPause)) throw error;
      alwaysPauses = true;
      return attempt(run);
    }
  };
  let { result, next } = await attempt({ plan: '', isTrial: false, pauses: false });
  while (next && !observers.isSingleRun && !result.rebuild && !result.referenceRequest) {
    const outcome = await attempt(next);
    if (!next.isTrial) result = outcome.result;
    next = outcome.next;
  }
  if (options.timingOnly) withholdFiles(result);
  return result;
}

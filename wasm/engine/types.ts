import type { Tensor } from './tensors.ts';
import type { LaunchTiming } from './timing.ts';
import type { Trace } from './trace.ts';

export type Bytes = Uint8Array<ArrayBuffer>;

export type Status = 'ok' | 'fault' | 'invalid' | 'unsupported';

export interface SourceLocation {
  file: string;
  line: number;
  column?: number;
  label?: string;
}

export interface Diagnostic {
  code: string;
  severity: 'error' | 'warning' | 'note';
  message: string;
  help: string;
  locations: SourceLocation[];
  count: number;
}

export interface OutputSummary {
  name: string;
  mismatches: number;
  compared: boolean;
  type: string;
  shape: number[];
  maxError: number;
  digest: string;
}

/** A SIMT function or kernel, with one shape of block. */
export interface ThreadsSummary {
  function: string;
  blockDim: number[];
  threads: number;
  launchBound: number;
  registersPerThread: number;
}

/** How often an element was touched, and by what first. */
export type Touch = [count: number, block: number, thread: number, line: number];

export interface TouchedMemory {
  name: string;
  elementBytes: number;
  elements: number;
  reads: (Touch | null)[];
  writes: (Touch | null)[];
}

export interface LaunchSummary {
  kernel: string;
  /** An estimate. */
  timeUs: number | null;
  timing: LaunchTiming | null;
  blocks: number;
  instructions: Record<string, number>;
  gmBytesRead: number;
  gmBytesWritten: number;
  simt: ThreadsSummary[];
  /** Empty unless tensors are wanted. */
  touched: TouchedMemory[];
}

/** One step that led to a launch, such as an operator's tiling. */
export interface Stage {
  title: string;
  rows: { name: string; value: string }[];
}

export interface Report {
  version: 1;
  status: Status;
  chip: string;
  stdout: string;
  stderr: string;
  exitCode: number | null;
  diagnostics: Diagnostic[];
  outputs: OutputSummary[];
  launches: LaunchSummary[];
  stages: Stage[];
}

export interface RunOptions {
  /** A source with a main. Without it, the project's kernel.json or its top-level sources are run. */
  entry?: string;
  chip?: string;
  set?: Record<string, string>;
  defines?: string[];
  checks?: boolean;
  autoSync?: boolean;
  timingOnly?: boolean;
}

export interface Parameter {
  name: string;
  kind: 'integer' | 'real' | 'text';
  default: string;
  help: string;
  /** Whether it is a define, so that changing it makes another program. */
  compiled: boolean;
  choices: string[];
  min?: number;
  max?: number;
}

export interface ManifestSummary {
  title: string;
  description: string;
  parameters: Parameter[];
  autoSync?: boolean;
}

/** A row of the operation table. */
export interface Operation {
  name: string;
  help: string;
  /** By chip; empty where the chip does not have it. */
  types: Record<string, string>;
}

export interface Result {
  report: Report;
  tensors: Tensor[];
  /** The files that the program made or changed. */
  written: Map<string, Bytes>;
  trace?: Trace;
}

/** Paths are relative to the project's root, with forward slashes; the root itself is ''. */
export interface ProjectFiles {
  read(path: string): Bytes | undefined;
  list(folder: string): { name: string; isFolder: boolean }[];
}

export interface Plan {
  key: string;
  units: string[];
  /** Compiled a second time for cube cores, where the source tests the core-type macros. */
  cubeUnits: string[];
  includeFolders: string[];
  sources: Map<string, Bytes>;
}

/** A step either gives its value or ends the run with a report. */
export type Outcome<T> = { value: T } | { report: Report };

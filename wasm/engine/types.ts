import type { Tensor } from './tensors.ts';
import type { Advice, LaunchTiming } from './timing.ts';
import type { Trace } from './trace.ts';

export type Bytes = Uint8Array<ArrayBuffer>;

export type Status = 'ok' | 'fault' | 'invalid' | 'unsupported';

export interface SourceLocation {
  file: string;
  line: number;
  column?: number;
  label?: string;
  /** In a call chain: the index of the location that this call leads to. */
  calls?: number;
}

/** A call in the source. `callers` lead to it, from the nearest up to the kernel. */
export interface Site {
  api: string;
  file: string;
  line: number;
  callers: SourceLocation[];
}

/** A message id, which is English with `{}` for each argument; or words that read the same in every language. */
export type Wording = string | { id: string; arguments?: Wording[] };

/** Where a run that is under way has got to. */
export interface Position {
  file: string;
  line: number;
  /** Absent in host code. `number` counts from 1. */
  launch?: { kernel: string; number: number; endedBlocks: number; blocks: number };
}

export interface Diagnostic {
  code: string;
  severity: 'error' | 'warning' | 'note';
  message: string;
  help: string;
  locations: SourceLocation[];
  count: number;
  /** The same texts as data. `labels` has one for each location. */
  wording: { message: Wording; help: Wording; labels: Wording[] };
}

export interface OutputSummary {
  name: string;
  mismatches: number;
  /** Elements that are only within the tolerance for outliers. */
  outliers: number;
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
  /** The largest gain first. */
  advice: Advice[];
  /** After the first 1,000 launches, one summary adds up all those of a kernel. */
  count: number;
  blocks: number;
  instructions: Record<string, number>;
  gmBytesRead: number;
  gmBytesWritten: number;
  /** The most that one instruction reads from GM. */
  longestReadBytes: number;
  simt: ThreadsSummary[];
  /** Empty unless tensors are wanted. */
  touched: TouchedMemory[];
}

/** One step that led to a launch, such as an operator's tiling. */
export interface Stage {
  title: string;
  rows: { name: string; value: string; wording: Wording }[];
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

/** `data` has its little-endian elements in row-major order. */
export interface GivenArray {
  /** As in kernel.json. */
  type: string;
  shape: number[];
  data: Uint8Array;
}

export interface Tolerance {
  absolute?: number;
  relative?: number;
  outliers?: { share: number; absolute?: number; relative?: number };
}

export interface RunOptions {
  /** A source with a main. Without it, the project's kernel.json or its top-level sources are run. */
  entry?: string;
  /** Which of several to run: an operator's type, a kernel, or a file with a main. */
  target?: string;
  /** The folder that the user named, if the files are those of the repository around it. */
  within?: string;
  /** Compiles, and launches nothing. */
  buildsOnly?: boolean;
  chip?: string;
  set?: Record<string, string>;
  defines?: string[];
  checks?: boolean;
  autoSync?: boolean;
  timingOnly?: boolean;
  /** A warning counts as an error. */
  strict?: boolean;
  /** First values by name. They also set the parameters that their types and shapes decide. */
  tensors?: Record<string, GivenArray>;
  /** What outputs must hold, in place of the reference. */
  expected?: Record<string, GivenArray & { tolerance?: Tolerance }>;
}

export interface StepOptions extends RunOptions {
  /** What an operator's host code said of itself. Without it, an operator project's program is the one that asks. */
  survey?: string;
  /** Takes the place of kernel.json. */
  draft?: string;
  /** Where the program's own paths start. */
  folder?: string;
  /** The tiling key that a template kernel is compiled for. */
  instance?: string;
  /** One of many runs that search for arguments, so it must stay small. */
  isTrial?: boolean;
}

/** Something that can be built and run. Its paths start from the top of the repository. */
export interface Target {
  name: string;
  kind: 'project' | 'operator' | 'program' | 'kernel' | 'script';
  folder: string;
  /** An operator's type or a kernel's name, unless a macro hides it. */
  symbol: string;
  /** What the manifest's paths start from. */
  root: string;
  manifest: string;
  files: string[];
}

export interface TargetRequest {
  path: string;
  target: string;
  chip: string | undefined;
  /** Otherwise it is the one that a run should take, or none. */
  wantsAll: boolean;
}

/** What an operator's host code did with guessed arguments. */
export interface Reads {
  tensors: {
    name: string;
    isOutput: boolean;
    isInferred: boolean;
    /** Whether `integerFill` and `integerLimit` fill it. */
    holdsCounts: boolean;
    shape: number[];
    neededAxes: number;
  }[];
  /** Those that are required and have no default. */
  attributes: { name: string; kind: string; value: string }[];
  /** Extents that would have passed a script's tests, with the latest last. */
  wishes: { name: string; axis: number; extent: number }[];
  /** Parameters, with the latest last. */
  read: string[];
  progress: number;
  isAccepted: boolean;
  isScript: boolean;
  /** The kernel.json that has those parameters. */
  manifest: string;
}

export interface Parameter {
  name: string;
  kind: 'integer' | 'real' | 'text';
  default: string;
  help: string;
  /** Whether it is a define, so that changing it makes another program. */
  compiled: boolean;
  /** Whether the shape of an input or an output depends on it. */
  decidesShape: boolean;
  choices: string[];
  min?: number;
  max?: number;
}

export interface ManifestSummary {
  title: string;
  description: string;
  parameters: Parameter[];
  /** A run finds the rest: the fields of an operator's tiling data. */
  hasUnlistedParameters?: boolean;
  autoSync?: boolean;
}

/** A row of the operation table. */
export interface Operation {
  name: string;
  help: string;
  /** The types are empty where the chip does not have it. */
  types: [chip: string, types: string][];
}

export interface Result {
  report: Report;
  tensors: Tensor[];
  /** The files that the program made or changed. */
  written: Map<string, Bytes>;
  /** Of those that it only appended to: where its own part starts. */
  appendedFrom?: Map<string, number>;
  trace?: Trace;
  /** An operator's, which no plan can list. */
  parameters?: Parameter[];
  manifest?: ManifestSummary;
  /** What was run, and the kernel.json that it would have, if the project did not say. */
  target?: Target;
  guessed?: Record<string, unknown> | undefined;
}

export interface StepResult extends Result, Pick<StepOptions, 'survey'> {
  reads?: Reads;
  /** The run stopped because it needs this of a Python reference. */
  referenceRequest?: string;
  /** The run stopped because it needs a program that is built with these. */
  rebuild?: StepOptions;
}

/** Paths are relative to the project's root, with forward slashes; the root itself is ''. */
export interface ProjectFiles {
  read(path: string): Bytes | undefined;
  /** For files as their editors saved them. Without it, they are Unicode. */
  decode?: ((bytes: Bytes) => string) | undefined;
  list(folder: string): { name: string; isFolder: boolean }[];
}

export interface Plan {
  key: string;
  /** The names that its program has if it depends on each of the known lists of inputs. */
  programKeys: string[];
  isSurvey: boolean;
}

/** By plan key: the lists of files and macros that its programs have depended on. Only the compiler finds those. */
export type KnownInputs = Record<string, string[][]>;

export interface Built {
  planKey: string;
  key: string;
  inputs: string[];
  program: Bytes;
}

export interface KernelParameter {
  name: string;
  /** Behind any aliases, and without qualifiers or stars. */
  type: string;
  isPointer: boolean;
}

export interface Kernel {
  file: string;
  /** With its namespaces. */
  name: string;
  parameters: KernelParameter[];
  /** For each that has no default: `typename`, or the type of a value. */
  templateParameters: string[];
}

/** What the compiler sees in a project's sources. */
export interface Signatures {
  kernels: Kernel[];
  /** The fields of each struct that hold a number. Those of nested structs have dots. */
  structs: Record<string, string[]>;
  hasMain: boolean;
}

/** What an editor's compiler needs. The headers go before a kernel, and before an operator's host code. */
export interface EditorHeaders {
  kernel: string;
  host: string;
  /** By the names of the vendor's headers that they stand for. */
  standIns: Record<string, string>;
  includeFolders: string[];
}

/** A step either gives its value or ends the run with a report. */
export type Outcome<T> = { value: T } | { report: Report };

// One instance of the compiled model. Each step of a run gets a new one, so nothing that a program breaks lasts.
import { type FileMap, readText, withFiles } from './memory-files.ts';
import type { Bytes, Position, ProjectFiles, Report, RunOptions } from './types.ts';
import { memberOf, namesIn } from './zip.ts';

export interface CoreExports extends WebAssembly.Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  aicore_plan(): number;
  aicore_generate(inPython: number): number;
  aicore_map_threads(): void;
  aicore_describe_operations(): void;
  aicore_begin(dataStart: number, stackBytes: number): number;
  aicore_finish(wantsTensors: number): void;
  aicore_add_parking(pauses: number): number;
}

/** The core has no I/O, so each system call that its C library names is answered with ENOSYS. */
const NO_SYSTEM: WebAssembly.ModuleImports = new Proxy({}, { get: () => () => 52 });

const MS_BETWEEN_POSITIONS = 250;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Core {
  exports!: CoreExports;
  readonly outputs = new Map<string, Bytes>();
  /** For inputs that are worked out when they are asked for. */
  answer: (name: string) => Bytes | string | undefined = () => undefined;
  onPosition: ((position: Position) => void) | undefined;
  #lastPositionAt = performance.now();
  readonly #inputs = new Map<string, Bytes | string>();
  #files: ProjectFiles | undefined;
  #found: Bytes | undefined;

  static async create(module: WebAssembly.Module): Promise<Core> {
    const core = new Core();
    const instance = await WebAssembly.instantiate(module, {
      host: core.#hostFunctions(),
      env: { emscripten_notify_memory_growth: () => {} },
      wasi_snapshot_preview1: NO_SYSTEM,
    });
    core.exports = instance.exports as CoreExports;
    core.exports._initialize();
    return core;
  }

  setInput(name: string, value: Bytes | string): void {
    this.#inputs.set(name, value);
  }

  setProject(files: ProjectFiles, { tensors = {}, expected = {}, ...options }: RunOptions): void {
    const arrays: FileMap = new Map();
    const described = [tensors, expected].flatMap((given) =>
      Object.entries(given).map(([name, { data, ...rest }]) => {
        const file = `aicore-array-${arrays.size}`;
        arrays.set(file, data as Bytes);
        return { ...rest, name, file, isExpected: given === expected };
      }),
    );
    this.#files = withFiles(files, arrays);
    this.setInput('options', JSON.stringify({ ...options, tensors: described }));
  }

  bytes(name: string): Bytes {
    const bytes = this.outputs.get(name);
    if (!bytes) throw new Error(`the model gave no ${name}`);
    return bytes;
  }

  text(name: string): string {
    return decoder.decode(this.bytes(name));
  }

  json<T>(name: string): T {
    return JSON.parse(this.text(name));
  }

  get report(): Report {
    return this.json('report');
  }

  #view(address: bigint, length: bigint | number): Bytes {
    return new Uint8Array(this.exports.memory.buffer, Number(address), Number(length));
  }

  #zip(path: string): Bytes {
    return this.#files?.read(path) ?? new Uint8Array();
  }

  #input(name: string): Bytes | string | undefined {
    if (name.startsWith('file:')) return this.#files?.read(name.slice('file:'.length));
    if (name.startsWith('text:')) return this.#files && readText(this.#files, name.slice('text:'.length));
    if (name.startsWith('archive:')) return JSON.stringify(namesIn(this.#zip(name.slice('archive:'.length))));
    const [, zip, member] = /^member:(.*?)\n(.*)$/s.exec(name) ?? [];
    if (zip && member) return memberOf(this.#zip(zip), member);
    if (!name.startsWith('list:')) return this.#inputs.get(name) ?? this.answer(name);
    const entries = this.#files?.list(name.slice('list:'.length)) ?? [];
    return JSON.stringify(entries.map((entry) => entry.name + (entry.isFolder ? '/' : '')).sort());
  }

  #hostFunctions(): WebAssembly.ModuleImports {
    return {
      find: (address: bigint, length: bigint): number => {
        const name = decoder.decode(this.#view(address, length));
        const found = this.#input(name);
        this.#found = typeof found === 'string' ? encoder.encode(found) : found;
        return this.#found?.length ?? -1;
      },
      wantsPosition: (): boolean =>
        this.onPosition !== undefined && performance.now() - this.#lastPositionAt >= MS_BETWEEN_POSITIONS,
      tellPosition: (): void => {
        this.#lastPositionAt = performance.now();
        this.onPosition?.(this.json('position'));
      },
      take: (address: bigint): void => {
        if (this.#found) this.#view(address, this.#found.length).set(this.#found);
      },
      give: (name: bigint, nameLength: bigint, data: bigint, length: bigint): void => {
        this.outputs.set(decoder.decode(this.#view(name, nameLength)), this.#view(data, length).slice());
      },
    };
  }
}

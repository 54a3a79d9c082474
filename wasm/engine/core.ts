// One instance of the compiled model. Each step of a run gets a new one, so nothing that a program breaks lasts.
import { ConsoleStdout, WASI } from '@bjorn3/browser_wasi_shim';
import type { Bytes, ProjectFiles, Report, RunOptions } from './types.ts';

export interface CoreExports extends WebAssembly.Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  aicore_plan(): number;
  aicore_generate(inPython: number): number;
  aicore_instrument(): number;
  aicore_make_symbols_private(): void;
  aicore_map_threads(): void;
  aicore_report_compile_errors(): void;
  aicore_describe_operations(): void;
  aicore_begin(dataStart: number, stackBytes: number): number;
  aicore_finish(wantsTensors: number): void;
  aicore_launch_begin(site: number, launch: number): void;
  aicore_next_task(): number;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Core {
  exports!: CoreExports;
  readonly outputs = new Map<string, Bytes>();
  readonly #inputs = new Map<string, Bytes>();
  #files: ProjectFiles | undefined;
  #found: Bytes | undefined;

  static async create(module: WebAssembly.Module): Promise<Core> {
    const core = new Core();
    const silent = new ConsoleStdout(() => {});
    const wasi = new WASI([], [], [silent, silent, silent], { debug: false });
    const instance = await WebAssembly.instantiate(module, {
      host: core.#hostFunctions(),
      env: { emscripten_notify_memory_growth: () => {} },
      wasi_snapshot_preview1: wasi.wasiImport,
    });
    core.exports = instance.exports as CoreExports;
    wasi.initialize({ exports: core.exports });
    return core;
  }

  setInput(name: string, value: Bytes | string): void {
    this.#inputs.set(name, typeof value === 'string' ? encoder.encode(value) : value);
  }

  setProject(files: ProjectFiles, options: RunOptions): void {
    this.#files = files;
    this.setInput('options', JSON.stringify(options));
  }

  bytes(name: string): Bytes {
    const bytes = this.outputs.get(name);
    if (!bytes) throw new Error(`the model gave no ${name}`);
    return bytes;
  }

  json<T>(name: string): T {
    return JSON.parse(decoder.decode(this.bytes(name)));
  }

  get report(): Report {
    return this.json('report');
  }

  #view(address: number, length: number): Bytes {
    return new Uint8Array(this.exports.memory.buffer, address, length);
  }

  #input(name: string): Bytes | undefined {
    if (name.startsWith('file:')) return this.#files?.read(name.slice('file:'.length));
    if (!name.startsWith('list:')) return this.#inputs.get(name);
    const entries = this.#files?.list(name.slice('list:'.length)) ?? [];
    return encoder.encode(JSON.stringify(entries.map((entry) => entry.name + (entry.isFolder ? '/' : '')).sort()));
  }

  #hostFunctions(): WebAssembly.ModuleImports {
    return {
      find: (address: number, length: number): number => {
        const name = decoder.decode(this.#view(address, length));
        this.#found = this.#input(name);
        return this.#found?.length ?? -1;
      },
      take: (address: number): void => {
        if (this.#found) this.#view(address, this.#found.length).set(this.#found);
      },
      give: (name: number, nameLength: number, data: number, length: number): void => {
        this.outputs.set(decoder.decode(this.#view(name, nameLength)), this.#view(data, length).slice());
      },
    };
  }
}

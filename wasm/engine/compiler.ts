// Runs clang and wasm-ld, which are themselves one WASI module.
import { ConsoleStdout, File, OpenFile, WASI } from '@bjorn3/browser_wasi_shim';
import { parseTar } from 'nanotar';
import { FileSystem } from './file-system.ts';
import { type FileMap, memoryFiles } from './memory-files.ts';
import { messageOf } from './report.ts';
import type { Bytes } from './types.ts';

export class CompileError extends Error {}

export function unpackTar(archive: Bytes): FileMap {
  const files = parseTar(archive).filter((entry) => entry.type === 'file');
  return new Map(files.map(({ name, data }) => [name, (data as Bytes | undefined) ?? new Uint8Array()]));
}

export class Compiler {
  readonly #llvm: WebAssembly.Module;
  readonly #sysroot: FileMap;

  constructor(llvm: WebAssembly.Module, sysroot: FileMap) {
    this.#llvm = llvm;
    this.#sysroot = sysroot;
  }

  /** Runs the commands in turn over the sysroot and `files`, and returns what they wrote. */
  async run(commands: string[][], files: FileMap): Promise<FileMap> {
    const system = new FileSystem(memoryFiles(new Map([...this.#sysroot, ...files])));
    for (const command of commands) {
      const decoder = new TextDecoder();
      let output = '';
      const log = new ConsoleStdout((bytes) => {
        output += decoder.decode(bytes, { stream: true });
      });
      const wasi = new WASI(['llvm', ...command], [], [new OpenFile(new File([])), log, log, system], { debug: false });
      const instance = await WebAssembly.instantiate(this.#llvm, { wasi_snapshot_preview1: wasi.wasiImport });
      let status: number;
      try {
        status = wasi.start(instance as Parameters<WASI['start']>[0]);
      } catch (trap) {
        // After an error the compiler may trip over its own recovery, and the error is what the user needs.
        throw output.includes('error: ') ? new CompileError(output) : new Error(output.trim() || messageOf(trap));
      }
      if (status !== 0) throw new CompileError(output);
    }
    return system.written();
  }
}

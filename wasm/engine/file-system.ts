// The file system that a WASI module sees: a project's files, read on demand, under whatever it writes.
import { Directory, type Fd, File, type Inode, OpenFile, PreopenDirectory, wasi } from '@bjorn3/browser_wasi_shim';
import type { FileMap } from './memory-files.ts';
import type { Bytes, ProjectFiles } from './types.ts';

const MOST_BYTES_WRITTEN = 1 << 30;

function defineLazy<T>(target: object, property: string, load: () => T): void {
  const settle = (value: T): T => {
    Object.defineProperty(target, property, { value, writable: true });
    return value;
  };
  Object.defineProperty(target, property, { configurable: true, get: () => settle(load()), set: settle });
}

/** Grows by doubling. The library's own copies the whole file at each write. */
class GrowingFile extends OpenFile {
  readonly #system: FileSystem;

  constructor(opened: OpenFile, system: FileSystem) {
    super(opened.file);
    this.file_pos = opened.file_pos;
    this.#system = system;
  }

  override fd_write(data: Uint8Array): { ret: number; nwritten: number } {
    const old = this.file.data;
    const end = Number(this.file_pos) + data.length;
    if (!this.#system.admit(this.file, Math.max(end - old.length, 0))) return { ret: wasi.ERRNO_NOSPC, nwritten: 0 };
    if (end > old.length) {
      const hasRoom = old.byteOffset === 0 && end <= old.buffer.byteLength;
      this.file.data = new Uint8Array(hasRoom ? old.buffer : new ArrayBuffer(2 * end), 0, end);
      if (!hasRoom) this.file.data.set(old);
    }
    return super.fd_write(data);
  }
}

export class FileSystem extends PreopenDirectory {
  readonly #files: ProjectFiles;
  /** The files that still hold what the project has at that path, and the folders that nothing has looked into. */
  readonly #untouched = new Map<Inode, string>();
  #bytesWritten = 0;

  constructor(files: ProjectFiles) {
    super('/', new Map());
    this.#files = files;
    this.dir = this.#folder('');
  }

  override path_open(...request: Parameters<PreopenDirectory['path_open']>): { ret: number; fd_obj: Fd | null } {
    const opened = super.path_open(...request);
    if (!(opened.fd_obj instanceof OpenFile)) return opened;
    if (request[2] & wasi.OFLAGS_TRUNC) this.#untouched.delete(opened.fd_obj.file);
    return { ret: opened.ret, fd_obj: new GrowingFile(opened.fd_obj, this) };
  }

  /** Called before each write. The project's own bytes are never changed. */
  admit(file: File, growth: number): boolean {
    if (this.#bytesWritten + growth > MOST_BYTES_WRITTEN) return false;
    if (this.#untouched.delete(file)) file.data = new Uint8Array(file.data);
    this.#bytesWritten += growth;
    return true;
  }

  /** The files that were made or changed. */
  written(folder: Directory = this.dir, prefix = '', found: FileMap = new Map()): FileMap {
    if (this.#untouched.has(folder)) return found;
    for (const [name, entry] of folder.contents) {
      const path = prefix + name;
      if (entry instanceof Directory) this.written(entry, `${path}/`, found);
      else if (entry instanceof File && this.#untouched.get(entry) !== path) found.set(path, entry.data as Bytes);
    }
    return found;
  }

  #folder(path: string): Directory {
    const folder = new Directory([]);
    this.#untouched.set(folder, path);
    defineLazy(folder, 'contents', () => {
      this.#untouched.delete(folder);
      const entries = this.#files.list(path).map(({ name, isFolder }): [string, Inode] => {
        const child = path === '' ? name : `${path}/${name}`;
        return [name, isFolder ? this.#folder(child) : this.#file(child)];
      });
      return new Map(entries);
    });
    return folder;
  }

  #file(path: string): File {
    const file = new File([]);
    this.#untouched.set(file, path);
    defineLazy(file, 'data', () => this.#files.read(path) ?? new Uint8Array());
    return file;
  }
}

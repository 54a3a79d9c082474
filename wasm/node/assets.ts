// Where a checkout's build puts what the engine loads. A packed release has only its site, and loads from that.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import type { Assets } from '../browser/program-store.ts';
import type { Bytes, KnownInputs } from '../engine/types.ts';

declare const PACKED_ASSETS: (Assets & { release: string }) | undefined;
const packed = typeof PACKED_ASSETS === 'undefined' ? undefined : PACKED_ASSETS;

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const inCheckout = (path: string): string => beside(`../../${path}`);

export const ROOT: string = inCheckout('');
export const CORE_WASM: string = inCheckout('build/assets/core.wasm');
export const FRONT_END_WASM: string = inCheckout('build/assets/frontend.wasm');
export const GENERATOR_WASM: string = inCheckout('build/assets/generator.wasm');
export const LLVM_WASM: string = inCheckout('node_modules/@yowasp/clang/gen/llvm.core.wasm');
export const SDK_TAR: string = inCheckout('build/assets/sdk.tar');
/** The SDK's files and the front end. */
export const SYSROOT_TAR: string = inCheckout('build/assets/sysroot.tar');
export const PYTHON_TAR: string = inCheckout('build/assets/python.tar');
/** Holds `<key>.wasm` for each gallery program. */
export const PROGRAMS: string = inCheckout('build/assets/programs');
export const PROGRAM_INPUTS: string = join(PROGRAMS, 'inputs.json');
export const SITE: string = packed ? beside('site') : inCheckout('build/site');
/** The SDK's headers. */
export const INCLUDE: string = packed ? beside('include') : inCheckout('core/sdk/include');

/** Differs between any two builds that could compile or run a project differently. */
export const readRelease = (): string =>
  packed?.release ??
  ['folder of programs', 'Python archive']
    .map((step) => readFileSync(inCheckout(`build/stamps/${step}`), 'utf8'))
    .join('');

const inSite = (url: string): Bytes => readFileSync(join(SITE, url));

export const readModel = (): Bytes => (packed ? inSite(packed.model) : readFileSync(CORE_WASM));
export const readGenerator = (): Bytes => (packed ? inSite(packed.generator) : readFileSync(GENERATOR_WASM));
export const readCompiler = (): Bytes => (packed ? gunzipSync(inSite(packed.llvm.url)) : readFileSync(LLVM_WASM));
export const readSysroot = (): Bytes => (packed ? gunzipSync(inSite(packed.sysroot.url)) : readFileSync(SYSROOT_TAR));

export const readPython = (): Bytes => (packed ? gunzipSync(inSite(packed.python.url)) : readFileSync(PYTHON_TAR));

/** Of the programs that were built ahead. */
export function readKnownInputs(): KnownInputs {
  if (packed) return structuredClone(packed.inputs);
  return existsSync(PROGRAM_INPUTS) ? JSON.parse(readFileSync(PROGRAM_INPUTS, 'utf8')) : {};
}

/** The program of that key, if it was built ahead. */
export function readProgram(key: string): Bytes | undefined {
  try {
    return packed ? inSite(packed.programs[key] ?? key) : readFileSync(join(PROGRAMS, `${key}.wasm`));
  } catch {
    return undefined;
  }
}

// Where a checkout's build puts what the engine loads.
import { fileURLToPath } from 'node:url';

const inCheckout = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const ROOT: string = inCheckout('');
export const CORE_WASM: string = inCheckout('build/wasm/core.wasm');
export const LLVM_WASM: string = inCheckout('node_modules/@yowasp/clang/gen/llvm.core.wasm');
export const SYSROOT_TAR: string = inCheckout('build/assets/sysroot.tar');
/** Holds `<key>.wasm` for each gallery program. */
export const PROGRAMS: string = inCheckout('build/assets/programs');
export const SITE: string = inCheckout('build/site');

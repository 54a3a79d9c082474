// The compiler's command lines. They skip the clang driver, which would cost a process of its own.
import { PROGRAM_DATA_START, PROGRAM_STACK_BYTES } from './layout.ts';

export const PRECOMPILED_HEADER = 'sdk/precompiled.pch';
export const RUNTIME_OBJECT = 'sdk/runtime.o';
export const SDK_LIBRARY = 'sdk/libsdk.a';
export const FRONT_END = 'sdk/frontend.wasm';
export const LIBRARY_NAMES = 'sdk/names.json';
/** Emscripten's, in the order in which they are searched. */
export const SYSTEM_LIBRARIES: string[] = [
  'libc++-noexcept',
  'libc++abi-noexcept',
  'libstandalonewasm-nocatch',
  'libc',
  'libcompiler_rt',
];

const words = (text: string): string[] => text.split(' ');

const TARGET: string[] = [
  ...words('clang++ -cc1 -triple wasm64-unknown-emscripten -mrelocation-model static -fvisibility=hidden'),
  ...words('-disable-free -disable-llvm-verifier -fno-temp-file -fno-caret-diagnostics -ferror-limit 20'),
  // Hooks go in after optimisation, so a block copy must stay a call.
  ...words('-target-feature +simd128 -target-feature -bulk-memory -target-feature -bulk-memory-opt'),
];

const LANGUAGE: string[] = words('-x c++ -fgnuc-version=4.2.1 -fcxx-exceptions -fexceptions -DAICORE_PROGRAM');

export const SYSTEM_HEADERS: string[] = [
  ...words('-resource-dir /usr -internal-isystem /usr/include/c++/v1 -internal-isystem /usr/include/compat'),
  ...words('-internal-isystem /usr/builtin -internal-isystem /usr/include -isystem /sdk/include'),
];

/** Sees the headers of `/macros`, which hold no declarations. */
export const PREPROCESSOR: string[] = [...TARGET, ...LANGUAGE, ...words('-std=c++20 -w -fmacro-prefix-map=/project/=')];

export const CLANG: string[] = [
  ...TARGET,
  ...LANGUAGE,
  ...SYSTEM_HEADERS,
  // Only C++23 lets a class have members for an object in another address space. Programs still get C++20's library.
  ...words('-std=c++23 -D_LIBCPP_STD_VER=20 -O1 -fignore-exceptions -discard-value-names -fno-pch-timestamp'),
  ...words('-fnative-half-type -fnative-half-arguments-and-returns -Wno-error=c++11-narrowing'),
  '-Wno-missing-template-arg-list-after-template-kw',
  // Kernels reinterpret memory freely, and results must match the native build's bit for bit.
  ...words('-relaxed-aliasing -ffp-contract=off'),
  // Loops must stay loops, for the same reason as block copies.
  ...words('-fno-builtin -fno-finite-loops'),
];

export const WITH_SDK: string[] = [...CLANG, '-include-pch', `/${PRECOMPILED_HEADER}`, '-fno-validate-pch'];

function link(objects: string[]): string[] {
  const hooks = [1, 2, 4, 8, 16].flatMap((bytes) => [`__sanitizer_cov_load${bytes}`, `__sanitizer_cov_store${bytes}`]);
  const exported = ['__stack_pointer', 'aicore_own_memory_end', 'aicore_parked', ...hooks];
  return [
    ...words(`wasm-ld -mwasm64 --import-memory --stack-first -z stack-size=${PROGRAM_STACK_BYTES}`),
    ...words(`--global-base=${PROGRAM_DATA_START} --wrap=__cxa_throw -o /generated/program.wasm`),
    ...exported.map((name) => `--export=${name}`),
    ...[...objects, RUNTIME_OBJECT, SDK_LIBRARY, ...SYSTEM_LIBRARIES.map((name) => `usr/lib/${name}.a`)],
  ];
}

function preprocessor(folders: string[]): string[] {
  // The vendor's headers come before those that stand in for the rest.
  const own = folders.slice(0, -1).map((folder) => `-I${folder}`);
  return [...PREPROCESSOR, ...own, '-isystem', '/macros', '-isystem', folders.at(-1) ?? '/'];
}

/** The jobs of core/frontend/build/toolchain.h. `end` is the line and column at which the first file ends. */
export const JOBS: Record<string, (files: string[], folders: string[], end: () => string) => string[]> = {
  preprocess: (files, folders) => [...preprocessor(folders), '-E', ...files],
  listHeaders: (files, folders) => [
    ...preprocessor(folders),
    ...words('-Eonly -MG -MT unit -sys-header-deps -dependency-file -'),
    ...files,
  ],
  emitIr: (files) => [
    ...WITH_SDK,
    ...words('-emit-llvm -disable-llvm-passes -debug-info-kind=line-tables-only -dwarf-version=4'),
    ...words('-fdebug-compilation-dir=/ -fmacro-prefix-map=/project/= -Wuninitialized -Wno-pass-failed'),
    // An unset variable must not pass for 0, nor a function's missing result for a value.
    ...words('-ftrivial-auto-var-init=pattern -fsanitize=return -fsanitize-trap=return'),
    ...files,
  ],
  emitObjects: (files) => [
    ...TARGET,
    ...words('-x ir -O1 -vectorize-loops -emit-obj -w -ffp-contract=off'),
    ...words('-fsanitize-coverage-type=1 -fsanitize-coverage-trace-loads -fsanitize-coverage-trace-stores'),
    ...files,
  ],
  link,
  complete: (files, _, end) => [...WITH_SDK, '-fsyntax-only', `-code-completion-at=${files[0]}:${end()}`, ...files],
  printTree: (files) => [...WITH_SDK, '-w', '-ast-dump', ...files],
  describe: (files) => [...WITH_SDK, '-w', '-ast-dump=json', ...files],
};

// The compiler's command lines. They skip the clang driver, which would cost a process of its own.
import { PROGRAM_DATA_START, PROGRAM_STACK_BYTES } from './layout.ts';

export const PRECOMPILED_HEADER = 'sdk/precompiled.pch';
export const RUNTIME_OBJECT = 'sdk/runtime.o';
export const SDK_LIBRARY = 'sdk/libsdk.a';
export const START_OBJECT = 'usr/lib/wasm32-wasip1/crt1-command.o';
export const SYSTEM_LIBRARIES: string[] = [
  'usr/lib/wasm32-wasip1/libc++.a',
  'usr/lib/wasm32-wasip1/libc++abi.a',
  'usr/lib/wasm32-wasip1/libc.a',
  'usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a',
];

const words = (text: string): string[] => text.split(' ');

export const CLANG: string[] = [
  ...words('clang++ -cc1 -triple wasm32-unknown-wasip1 -std=c++20 -O1 -x c++ -fgnuc-version=4.2.1'),
  ...words('-mrelocation-model static -mconstructor-aliases -fvisibility=hidden -target-feature +simd128'),
  ...words('-disable-free -disable-llvm-verifier -discard-value-names -fno-temp-file -fno-pch-timestamp'),
  ...words('-resource-dir /usr -internal-isystem /usr/include/c++/v1 -internal-isystem /usr/include'),
  ...words('-internal-isystem /usr/include/wasm32-wasip1 -isystem /sdk/include'),
  ...words('-fno-caret-diagnostics -fno-spell-checking -ferror-limit 20 -w'),
  // size_t is narrower here than on the device, so which conversions narrow differs too.
  '-Wno-c++11-narrowing',
  // Kernels reinterpret memory freely, and results must match the native build's bit for bit.
  ...words('-relaxed-aliasing -ffp-contract=off'),
  // Hooks go in after optimisation, so loops must stay loops, and a block copy must stay a call.
  ...words('-fno-builtin -fno-finite-loops -target-feature -bulk-memory -target-feature -bulk-memory-opt'),
];

export function compileUnit(unit: string, includeFolders: string[], object: string): string[] {
  return [
    ...CLANG,
    ...['-include-pch', `/${PRECOMPILED_HEADER}`, '-fno-validate-pch'],
    ...words('-fsanitize-coverage-type=1 -fsanitize-coverage-trace-loads -fsanitize-coverage-trace-stores'),
    ...words('-debug-info-kind=line-tables-only -dwarf-version=4'),
    ...words('-fdebug-compilation-dir=/ -fmacro-prefix-map=/project/='),
    ...['', ...includeFolders].map((folder) => `-I/project/${folder}`),
    ...['-emit-obj', '-o', object, `/project/${unit}`],
  ];
}

export const combine = (objects: string[], object: string): string[] => [
  'wasm-ld',
  '--relocatable',
  '-o',
  object,
  ...objects,
];

export function link(objects: string[], program: string): string[] {
  const hooks = [1, 2, 4, 8, 16].flatMap((bytes) => [`__sanitizer_cov_load${bytes}`, `__sanitizer_cov_store${bytes}`]);
  const exported = ['__stack_pointer', 'aicore_own_memory_end', 'memcpy', 'memmove', 'memset', ...hooks];
  return [
    ...words(`wasm-ld --import-memory --stack-first -z stack-size=${PROGRAM_STACK_BYTES}`),
    ...words(`--global-base=${PROGRAM_DATA_START} -o ${program}`),
    ...exported.map((name) => `--export=${name}`),
    ...[START_OBJECT, ...objects, RUNTIME_OBJECT, SDK_LIBRARY, ...SYSTEM_LIBRARIES],
  ];
}

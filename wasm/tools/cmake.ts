import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import { command, inRoot } from './steps.ts';
import { findOnPath } from './toolchain.mjs';

const toolchain = process.env.AICORE_TOOLCHAIN;

/** The sanitizers need the toolchain's clang, and have been tried with the fibres only on Linux. */
function nativeSettings(): string[] {
  if (!toolchain) return [];
  if (process.platform !== 'linux') return ['-DCMAKE_CXX_COMPILER=clang++'];
  return ['-DCMAKE_CXX_COMPILER=clang++', '-DCMAKE_LINKER_TYPE=LLD', '-DAICORE_SANITIZE=ON'];
}

type Target = 'wasm' | 'native' | 'optimised';

/** As users who link the model build it. */
function optimisedSettings(): string[] {
  return [`-DCMAKE_CXX_COMPILER=${findOnPath('g++') ?? 'clang++'}`, '-DCMAKE_COMPILE_WARNING_AS_ERROR=ON'];
}

function configure(target: Target): void {
  const folder = `build/${target}`;
  const settings: string[] = { wasm: [], native: nativeSettings(), optimised: optimisedSettings() }[target];
  const marks = [toolchain ?? '', inRoot(folder), settings.includes('-DAICORE_SANITIZE=ON') ? 'SANITIZE:BOOL=ON' : ''];
  const isSetUp = existsSync(inRoot(`${folder}/compile_commands.json`));
  if (isSetUp && marks.every((mark) => readFileSync(inRoot(`${folder}/CMakeCache.txt`), 'utf8').includes(mark))) return;
  rmSync(inRoot(folder), { recursive: true, force: true });
  const options = ['-S', '.', '-B', folder, ...(toolchain ? ['-G', 'Ninja', `-DCMAKE_PREFIX_PATH=${toolchain}`] : [])];
  if (target === 'wasm') command('emcmake', ['cmake', ...options]);
  else command('cmake', [...options, ...settings]);
}

export function buildWithCmake(target: Target, goal = 'all'): void {
  configure(target);
  command('cmake', ['--build', `build/${target}`, '--target', goal, '--parallel', String(availableParallelism())]);
}

/** Pointers keep their 64 bits, but a 32-bit memory is faster, and Node 20 has no other. */
export function narrowMemory(built: string, output: string): void {
  const features = ['memory64', 'simd', 'exception-handling', 'bulk-memory', 'nontrapping-float-to-int'];
  // Functions of like names are alike, and compress better side by side.
  const passes = ['--memory64-lowering', '--table64-lowering', '--reorder-functions-by-name'];
  const options = [...features.map((name) => `--enable-${name}`), ...passes];
  mkdirSync(dirname(output), { recursive: true });
  command(process.execPath, ['node_modules/binaryen/bin/wasm-opt', ...options, built, '-o', output]);
}

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { command, inRoot } from './steps.ts';

const toolchain = process.env.AICORE_TOOLCHAIN;

function configure(target: 'wasm' | 'native'): void {
  const folder = `build/${target}`;
  const cache = inRoot(`${folder}/CMakeCache.txt`);
  const isSetUp = existsSync(inRoot(`${folder}/compile_commands.json`));
  if (isSetUp && [toolchain ?? '', inRoot(folder)].every((path) => readFileSync(cache, 'utf8').includes(path))) return;
  rmSync(inRoot(folder), { recursive: true, force: true });
  const options = ['-S', '.', '-B', folder, ...(toolchain ? ['-G', 'Ninja', `-DCMAKE_PREFIX_PATH=${toolchain}`] : [])];
  if (target === 'wasm') command('emcmake', ['cmake', ...options]);
  else command('cmake', [...options, ...(toolchain ? ['-DCMAKE_CXX_COMPILER=clang++'] : [])]);
}

export function buildWithCmake(target: 'wasm' | 'native', goal = 'all'): void {
  configure(target);
  command('cmake', ['--build', `build/${target}`, '--target', goal, '--parallel', String(availableParallelism())]);
}

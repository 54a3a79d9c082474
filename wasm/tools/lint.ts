import { availableParallelism } from 'node:os';
import { buildWithCmake } from './cmake.ts';
import { command, filesIn } from './steps.ts';

const BIOME = 'node_modules/@biomejs/biome/bin/biome';

function cppFiles(): string[] {
  const all = ['core', 'wasm', 'kernels', 'tests'].flatMap((folder) =>
    filesIn(folder).map((name) => `${folder}/${name}`),
  );
  return all.filter((file) => /\.(h|cpp|asc)$/.test(file));
}

export function format(): void {
  command('clang-format', ['-i', ...cppFiles()]);
  command(process.execPath, [BIOME, 'check', '--write']);
}

export function lint(): void {
  command('clang-format', ['--dry-run', '--Werror', ...cppFiles()]);
  command(process.execPath, [BIOME, 'ci', '--error-on-warnings'], 1);
  command(process.execPath, ['node_modules/typescript/bin/tsc'], 1);
  // clang-tidy reads the native build's precompiled headers and prepared kernels.
  buildWithCmake('native');
  command('run-clang-tidy', ['-quiet', '-p', 'build/native', '-j', String(availableParallelism())], 1);
}

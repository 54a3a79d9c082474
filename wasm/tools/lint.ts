import { buildWithCmake } from './cmake.ts';
import { command, filesIn } from './steps.ts';
import { tidy } from './tidy.ts';

const BIOME = 'node_modules/@biomejs/biome/bin/biome';

function cppFiles(): string[] {
  const all = ['core', 'wasm', 'kernels', 'tests', 'docs'].flatMap((folder) =>
    filesIn(folder).map((name) => `${folder}/${name}`),
  );
  return all.filter((file) => /\.(h|cpp|asc)$/.test(file));
}

export function format(): void {
  command('clang-format', ['-i', ...cppFiles()]);
  command(process.execPath, [BIOME, 'check', '--write']);
}

export async function lint(only: string[]): Promise<void> {
  command('clang-format', ['--dry-run', '--Werror', ...cppFiles()]);
  command(process.execPath, [BIOME, 'ci', '--error-on-warnings'], 1);
  command(process.execPath, ['node_modules/typescript/bin/tsc'], 1);
  buildWithCmake('native');
  await tidy(only);
}

// clang-tidy over the C++, with precompiled headers of its own, since the build's come from another clang.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import { command, filesIn, inRoot } from './steps.ts';
import { ensureLinter } from './toolchain.mjs';

const FLAGS = [
  '-std=c++20',
  '-Icore',
  '-Icore/sdk/include',
  '-Itests/core',
  '-isystem',
  'build/native/libraries/include',
  '-DKERNELS=""',
  '-DMODULES=""',
];
const STANDARD = [
  'algorithm',
  'array',
  'bit',
  'cmath',
  'cstring',
  'deque',
  'functional',
  'map',
  'memory',
  'numeric',
  'optional',
  'set',
  'span',
  'string',
  'unordered_map',
  'variant',
  'vector',
  'fmt/format.h',
];
const FOR_PROGRAMS = [...STANDARD, 'filesystem', 'iostream', 'random', 'sstream'];

const sourcesIn = (folder: string): string[] =>
  filesIn(folder)
    .filter((name) => name.endsWith('.cpp'))
    .map((name) => `${folder}/${name}`);

function precompile(bin: string, name: string, headers: string[]): string[] {
  const path = `build/tidy/${name}`;
  mkdirSync(inRoot('build/tidy'), { recursive: true });
  writeFileSync(inRoot(`${path}.h`), headers.map((header) => `#include <${header}>\n`).join(''));
  command(`${bin}clang++`, [
    ...FLAGS,
    '-fpch-instantiate-templates',
    '-x',
    'c++-header',
    '-c',
    `${path}.h`,
    '-o',
    `${path}.pch`,
  ]);
  return [...FLAGS, '-include-pch', `${path}.pch`];
}

/** Needs the native build, for the libraries and the rewritten kernels. `only` narrows it to paths that contain one. */
export async function tidy(only: string[]): Promise<void> {
  const bin = ensureLinter();
  const forCore = precompile(bin, 'core', STANDARD);
  const forPrograms = precompile(bin, 'programs', FOR_PROGRAMS);
  const kernels = sourcesIn('build/native/tests/prepared').filter((path) => path.endsWith('/program.cpp'));
  const jobs = [
    ...[...sourcesIn('tests/core'), ...kernels].map((path) => ({ path, flags: forPrograms })),
    ...sourcesIn('core').map((path) => ({ path, flags: forCore })),
  ].filter(({ path }) => only.length === 0 || only.some((part) => path.includes(part)));
  const complaints = new Set<string>();
  const work = async (): Promise<void> => {
    for (let job = jobs.shift(); job; job = jobs.shift()) {
      await promisify(execFile)(`${bin}clang-tidy`, ['-quiet', job.path, '--', ...job.flags], {
        cwd: inRoot('.'),
      }).catch(({ stdout, message }) => {
        for (const complaint of String(stdout || message).split(/^(?=\S+:\d+:\d+: error)/m)) complaints.add(complaint);
      });
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (complaints.size > 0) throw new Error(`${[...complaints].join('')}clang-tidy has ${complaints.size} complaints.`);
}

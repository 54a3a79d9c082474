import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inRoot, scratchFolder } from './support.js';

test('docs/examples/native builds against the installed package, and its doctests pass', (context) => {
  const folder = scratchFolder(context, {});
  const cmake = (...args) => execFileSync('cmake', args, { encoding: 'utf8' });
  const setting = (name) =>
    new RegExp(`^${name}:\\w+=(.*)`, 'm').exec(readFileSync(inRoot('build/native/CMakeCache.txt'), 'utf8'))?.[1] ?? '';
  cmake('--install', inRoot('build/native'), '--prefix', join(folder, 'prefix'));
  cmake(
    ...[
      '-S',
      inRoot('docs/examples/native'),
      '-B',
      folder,
      '-G',
      setting('CMAKE_GENERATOR'),
      '-DCMAKE_BUILD_TYPE=Debug',
    ],
    `-DCMAKE_CXX_COMPILER=${setting('CMAKE_CXX_COMPILER')}`,
    `-DCMAKE_PREFIX_PATH=${[join(folder, 'prefix'), setting('CMAKE_PREFIX_PATH'), inRoot('build/native/libraries/doctest')].join(';')}`,
  );
  cmake('--build', folder, '--parallel', '2');
  assert.match(execFileSync(join(folder, 'scale_test'), { encoding: 'utf8' }), /test cases: 2 \| 2 passed/);
});

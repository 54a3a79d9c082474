// `npm test` makes one native build, with the sanitizers. This holds a user's build to what it should be without them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { test } from 'node:test';
import { inRoot, scratchFolder } from './support.js';

const toolchain = process.env.AICORE_TOOLCHAIN;

test('a plain cmake build is optimised, and has and exports no sanitizer', { skip: !toolchain }, (context) => {
  const folder = scratchFolder(context, {});
  const settings = [`-DCMAKE_PREFIX_PATH=${toolchain}`, '-DCMAKE_CXX_COMPILER=clang++'];
  execFileSync('cmake', ['-S', inRoot('.'), '-B', folder, '-G', 'Ninja', ...settings]);
  const commands = JSON.parse(readFileSync(join(folder, 'compile_commands.json'), 'utf8'));
  const ofModel = commands.filter(({ output }) => output.includes('aicore_core.dir'));
  assert.ok(ofModel.length > 50);
  for (const { command } of ofModel) assert.deepEqual(command.match(/ -O\w/g), [' -O3']);
  const exported = globSync(join(folder, '**/aicore-targets.cmake'));
  assert.equal(exported.length, 1);
  for (const path of [join(folder, 'build.ninja'), ...exported])
    assert.doesNotMatch(readFileSync(path, 'utf8'), /-fsanitize|-DAICORE_SANITIZE/);
  // Only these files differ between the two builds.
  const differing = ofModel.filter(({ file }) => readFileSync(file, 'utf8').includes('AICORE_SANITIZE'));
  assert.ok(differing.length > 0);
  execFileSync('cmake', [
    '--build',
    folder,
    '--target',
    ...differing.map(({ output }) => relative(folder, resolve(folder, output))),
  ]);
});

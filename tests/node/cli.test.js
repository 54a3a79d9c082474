import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { aicore, inRoot, scratchFolder } from './support.js';

test('with --json, standard output is one report and the exit status follows it', () => {
  const expectations = [
    [['run', 'kernels/add', '--chip', '950', '--checks', 'off'], 0, 'ok'],
    [['run', 'kernels/add', '--set', 'tileNum=7'], 1, 'fault'],
    [['run', 'kernels/add', '--set', 'tileNum'], 2, 'invalid'],
    [['run', 'kernels/add', '--frobnicate'], 2, 'invalid'],
    [['run', 'no/such/file.asc'], 2, 'invalid'],
    [['run', 'kernels/add', '--timing-only'], 0, 'ok'],
  ];
  for (const [args, exitStatus, status] of expectations) {
    const done = aicore([...args, '--json']);
    const report = JSON.parse(done.stdout);
    assert.deepEqual([done.status, report.status, report.version], [exitStatus, status, 1], args.join(' '));
  }
});

test('the text report gives the code, the places and the help', () => {
  const { stdout } = aicore(['run', 'kernels/add/kernel.json', '--set', 'totalLength=16391']);
  assert.match(stdout, /^error\[unwritten-output\]: .*16384\.\.16390\n {2}add\.asc:\d+ {2}DataCopy/);
  assert.match(
    stdout,
    /\n {2}help: .*\nadd_custom: an estimated .*\nz: half\[16391\], 7 elements wrong\nfault on the 910b\n$/,
  );
});

test('a path is relative to where the user is, and files are saved beside the source', (context) => {
  const folder = scratchFolder(context, {
    '我的 kernel/a.asc': '#include "n.h"\nint main() { std::ofstream("out.txt") << N + M; printf("done"); }',
    '我的 kernel/n.h': '#define N 40',
  });
  const done = aicore(['run', '我的 kernel/a.asc', '-DM=2'], folder);
  assert.equal(done.stdout, 'done\nok on the 910b\n');
  assert.equal(readFileSync(`${folder}/我的 kernel/out.txt`, 'utf8'), '42');
});

test('aicore serve serves the site and nothing outside it', async (context) => {
  const server = spawn(process.execPath, [inRoot('wasm/tools/tasks.ts'), 'aicore', 'serve', '--port', '0']);
  context.after(() => server.kill());
  const [url] = /http:\S+/.exec(await once(server.stdout, 'data'));
  assert.match(await (await fetch(url)).text(), /<title>AI Core Playground/);
  assert.equal((await fetch(`${url}..%2f..%2fpackage.json`)).status, 404);
  assert.equal((await fetch(`${url}%`)).status, 404);
});

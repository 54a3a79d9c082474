// Input past each limit in docs/limits.md. faults.test.js has wild pointers, and page.test.js links and zips.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { encodeFiles } from '../../wasm/engine/memory-files.ts';
import { run } from '../../wasm/node/api.ts';
import { EngineThread } from '../../wasm/node/engine-thread.ts';
import { writeFiles } from '../../wasm/node/save-files.ts';
import { aicore, assertPrints, inRoot, runFiles, scratchFolder } from './support.js';

/** Compiling is slow, so the cases share a program, and a file chooses one. */
const PROGRAM = `#include "kernel_operator.h"
int deep(volatile int n) {
  volatile int frame[1000];
  frame[n % 1000] = n;
  return deep(n + 1) + deep(n) + frame[0];
}
__global__ __aicore__ void spin(__gm__ int *p) { for (;;) ++*(volatile __gm__ int *)p; }
__global__ __aicore__ void large(__gm__ int *p) { volatile int frame[1 << 22]; frame[0] = 1; *p = frame[*p & 1]; }
int main() {
  std::string chosen;
  std::ifstream("chosen.txt") >> chosen;
  puts("begun");
  if (chosen == "host-loop") for (;;) {}
  if (chosen == "device-loop") spin<<<1>>>((int *)AscendC::GmAlloc(4));
  if (chosen == "host-recursion") return deep(0);
  if (chosen == "device-array") large<<<1>>>((int *)AscendC::GmAlloc(4));
  if (chosen == "leak") for (char *volatile kept;;) kept = new char[1 << 24];
  if (chosen == "unchecked-malloc") *(volatile char *)malloc(3000000000u) = 1;
  if (chosen == "checked-malloc") { void *volatile block = malloc(3000000000u); return block != nullptr; }
  if (chosen == "null") { int *volatile null = nullptr; *null = 1; }
  if (chosen == "gm") for (;;) AscendC::GmAlloc(1 << 30), puts("1 GiB");
  if (chosen == "printing") for (int i = 0; i < 5000; ++i) printf("%1000d\\n", i);
}`;

const filesFor = (chosen) => ({ 'main.asc': PROGRAM, 'chosen.txt': chosen });
const runCase = async (chosen) => (await runFiles(filesFor(chosen))).report;

function assertFirst({ diagnostics: [first] }, code, message) {
  assert.equal(first?.code, code, JSON.stringify(first));
  assert.match(first.message, message);
}

test('a full stack, heap or GM is named, the output is kept, and the next run is sound', async () => {
  for (const [chosen, code, message, printed = ''] of [
    ['host-recursion', 'limit', /stack is full|nest too deeply/],
    ['device-array', 'limit', /stack is full|nest too deeply/],
    ['leak', 'limit', /more memory than is left/],
    ['unchecked-malloc', 'limit', /more memory than is left/],
    ['null', 'trap', /null pointer/],
    ['gm', 'limit', /1280 MiB of GM/, '1 GiB\n'],
  ]) {
    const report = await runCase(chosen);
    assertFirst(report, code, message);
    assert.deepEqual([report.status, report.stdout], ['fault', `begun\n${printed}`], chosen);
  }
  assertPrints(await runCase('checked-malloc'), 'begun\n');
});

test('output past the limit is dropped, with a warning', async () => {
  const report = await runCase('printing');
  assertFirst(report, 'limit', /prints more than is kept/);
  assert.equal(report.status, 'ok');
  assert.match(report.stdout, /past 4 MiB is dropped]\n$/);
});

test('too much source, too many files and too deep a manifest are refused before compiling', async () => {
  const main = (text) => ({ 'main.asc': `${text}\nint main() {}` });
  assertFirst((await runFiles(main(' '.repeat(16 << 20)))).report, 'limit', /16 MiB/);
  const headers = Array.from({ length: 2000 }, (_, index) => `h${index}.h`);
  const including = main(headers.map((name) => `#include "${name}"`).join('\n'));
  const { report } = await runFiles({ ...including, ...Object.fromEntries(headers.map((name) => [name, '\n'])) });
  assertFirst(report, 'limit', /2000 files/);
  const [nested] = (await runFiles({ ...main(''), 'kernel.json': '['.repeat(10_000) })).report.diagnostics;
  assert.match(nested.message, /nested more than 32 deep/);
});

test('templates and brackets that nest without end stop the compiler', async () => {
  for (const source of [
    'template <int N> struct A { static const int v = A<N + 1>::v; };\nint main() { return A<0>::v; }',
    `int main() { return ${'('.repeat(50_000)}0${')'.repeat(50_000)}; }`,
  ]) {
    const { report } = await runFiles({ 'main.asc': source });
    assert.deepEqual([report.status, report.diagnostics[0].code], ['invalid', 'limit']);
  }
});

test('the time limit ends endless loops and a template explosion, and the next run is sound', async (context) => {
  const thread = new EngineThread();
  context.after(() => thread.end());
  const runFor = async (timeoutSeconds, files) => (await thread.run(encodeFiles(files), {}, { timeoutSeconds })).report;
  for (const chosen of ['host-loop', 'device-loop']) {
    // This one also compiles, so that the limit below is spent on running.
    assertPrints(await runFor(undefined, filesFor('nothing')), 'begun\n');
    const report = await runFor(1.5, filesFor(chosen));
    assertFirst(report, 'limit', /the run was stopped after 1.5 s/);
    assert.deepEqual([report.status, report.stdout], ['fault', 'begun\n']);
    const [{ line, label }] = report.diagnostics[0].locations;
    assert.match(PROGRAM.split('\n')[line - 1], chosen === 'host-loop' ? /host-loop/ : /void spin/);
    assert.match(label, chosen === 'host-loop' ? /the host was running/ : /spin was running .* 0 of 1 blocks/);
  }
  const explosion = `template <int N, long long Path> struct A {
      static const int v = A<N - 1, 2 * Path>::v | A<N - 1, 2 * Path + 1>::v; };
    template <long long Path> struct A<0, Path> { static const int v = 0; };
    int main() { return A<40, 1>::v; }`;
  await thread.run(inRoot('kernels/add'), {});
  assertFirst(await runFor(1, { 'main.asc': explosion }), 'limit', /the compiler was stopped after 1 s/);
});

test('the command line and the API take a time limit, which also ends Python', async (context) => {
  const folder = scratchFolder(context, { 'main.py': 'while True: pass' });
  const done = aicore(['run', 'main.py', '--timeout', '2', '--json'], folder);
  assert.deepEqual([done.status, JSON.parse(done.stdout).diagnostics[0].code], [1, 'limit']);
  assert.match(aicore(['run', 'kernels/add', '--timeout', '0']).stdout, /seconds above 0, or none/);

  const add = inRoot('kernels/add');
  assertFirst((await run(add, { timeoutSeconds: 0.001 })).report, 'limit', /stopped after/);
  assert.deepEqual(await run(add, { timeoutSeconds: 600 }), await run(add));
});

test('nothing that a program writes is saved outside its folder', (context) => {
  const folder = scratchFolder(context, { 'project/a': '' });
  for (const path of ['../out', '..\\out', 'a\\..\\..\\out'])
    assert.throws(() => writeFiles(`${folder}/project`, encodeFiles({ [path]: 'x' })), /not a path inside/);
  assert.equal(existsSync(`${folder}/out`), false);
});

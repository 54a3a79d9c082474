// The examples in docs/diagnostics.md: each broken one raises its section's code, and each repaired one nothing.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { engine, inRoot, runFiles } from './support.js';

const page = readFileSync(inRoot('docs/diagnostics.md'), 'utf8');
const frame = /```cpp\n(.*?)```/s.exec(page)[1];
const sections = page
  .split('\n### ')
  .slice(1)
  .map((text) => {
    const lines = /```diff\n(.*?)```/s.exec(text)?.[1].split('\n');
    const without = (sign) =>
      lines
        ?.filter((line) => line[0] !== sign)
        .map((line) => line.slice(2))
        .join('\n');
    return { code: text.split('\n')[0], broken: without('+'), repaired: without('-') };
  });

const isCommand = (example) => example.startsWith('aicore run');
const FOUND_BY_THE_COMPILER = ['compile', 'device-language', 'compiler-warning'];

/** Compiling is slow, so the kernels share a program, and a file chooses one. */
function programOf(bodies) {
  const kernels = bodies.map((body, index) =>
    frame.replace('example', `example${index}`).replace('// The body goes here.', body),
  );
  const launches = bodies.map(
    (body, index) => `if (chosen == ${index}) example${index}<<<${/(\d+) blocks/.exec(body)?.[1] ?? 1}>>>(in, out);`,
  );
  return `#include <fstream>\n#include "acl/acl.h"\n#include "kernel_operator.h"\nusing namespace AscendC;\n${kernels.join('')}
    int main() {
      int chosen = 0;
      char host[256];
      std::ifstream("chosen.txt") >> chosen;
      auto *in = (uint8_t *)GmAlloc(4096), *out = (uint8_t *)GmAlloc(4096);
      ${launches.join('\n')}
      aclrtSynchronizeDevice();
      aclrtMemcpy(host, 256, out, 256, ACL_MEMCPY_DEVICE_TO_HOST);
    }`;
}

const shared = sections
  .flatMap(({ code, broken, repaired }) => (FOUND_BY_THE_COMPILER.includes(code) ? [repaired] : [broken, repaired]))
  .filter((body) => body !== undefined && !isCommand(body));

async function codesOf(example) {
  const bodies = shared.includes(example) ? shared : [example];
  const set = Object.fromEntries([...example.matchAll(/--set (\w+)=(\w+)/g)].map(([, name, value]) => [name, value]));
  const { report } = isCommand(example)
    ? await engine.run(diskFiles(inRoot(example.split(/\s/)[2])), { set })
    : await runFiles({ 'main.asc': programOf(bodies), 'chosen.txt': String(bodies.indexOf(example)) });
  return report.diagnostics.map(({ code }) => code);
}

for (const { code, broken, repaired } of sections.filter((section) => section.broken !== undefined)) {
  test(`the example of ${code}`, async () => {
    assert.equal((await codesOf(broken))[0], code);
    assert.deepEqual(await codesOf(repaired), []);
  });
}

test('every code has a section', () => {
  const sources = readdirSync(inRoot('core'), { recursive: true }).filter((path) => /\.(h|cpp)$/.test(path));
  const definitions = sources.flatMap(
    (path) => readFileSync(inRoot(`core/${path}`), 'utf8').match(/constexpr Code [^;]+;/g) ?? [],
  );
  const ofAdvice = readFileSync(inRoot('docs/advice.md'), 'utf8').match(/(?<=^## `).+(?=`$)/gm);
  const OF_THE_GLUE = ['guessed-input', 'slower'];
  assert.deepEqual(
    [...sections.map(({ code }) => code), ...ofAdvice].sort(),
    [...[...definitions.join().matchAll(/"(.+?)"/g)].map(([, name]) => name), ...OF_THE_GLUE].sort(),
  );
});

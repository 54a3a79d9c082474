import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import binaryen from 'binaryen';
import { readModel } from '../../wasm/node/assets.ts';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { currentSupportPage, SUPPORT_PAGE } from '../../wasm/tools/support-table.ts';
import { engine, inRoot, runNative, withoutCallers } from './support.js';

test('the numeric tests pass in WebAssembly', () => {
  const { status, stdout } = spawnSync(process.execPath, [inRoot('build/wasm/tests/numeric_tests.cjs')]);
  assert.equal(status, 0, String(stdout));
  assert.match(String(stdout), /test cases: +[1-9]/);
});

for (const [kernel, set] of [
  ['add', {}],
  ['add', { tileNum: '7' }],
  ['add_static', {}],
  ['matmul', {}],
  ['matmul_tik', {}],
  ['matmul_tik', { data_type: 'int8' }],
  ['conv_tik', {}],
  ['softmax', {}],
  ['rms_norm', {}],
]) {
  test(`${kernel} ${JSON.stringify(set)} gives the same report natively and in WebAssembly`, async () => {
    const { report } = await engine.run(diskFiles(inRoot(`kernels/${kernel}`)), { set });
    assert.equal(report.outputs.length, 1);
    assert.deepEqual(withoutCallers(report), withoutCallers(runNative(kernel, kernel, set)));
  });
}

// This Node takes more than Node 20 does, so Binaryen judges by the features of that one.
test('the model and a program have a 32-bit memory, and need nothing that Node 20 lacks', async () => {
  const { value } = await engine.frontEnd.build(diskFiles(inRoot('kernels/simt_transpose')), {});
  for (const bytes of [readModel(), value.program]) {
    const module = binaryen.readBinary(bytes);
    const { All, Memory64, GC, RelaxedSIMD, MultiMemory } = binaryen.Features;
    module.setFeatures(All & ~(Memory64 | GC | RelaxedSIMD | MultiMemory));
    assert.ok(module.validate());
    module.dispose();
  }
});

test('docs/support.md has the current tables; npm run docs rewrites it', async () => {
  assert.equal(readFileSync(SUPPORT_PAGE, 'utf8'), await currentSupportPage());
});

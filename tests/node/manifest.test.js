import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import Ajv from 'ajv/dist/2020.js';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { galleryNames } from '../../wasm/tools/gallery.ts';
import { engine, inRoot, runFiles } from './support.js';

const readJson = (path) => JSON.parse(readFileSync(inRoot(path), 'utf8'));

test('a version 1 manifest with every field runs', async () => {
  const { report, tensors } = await engine.run(
    diskFiles(inRoot('tests/formats/kernel-v1')),
    // Its kernel is there to use every field, and is not safe on a chip.
    { checks: false },
    { wantsTensors: true },
  );
  assert.deepEqual(report.diagnostics, []);
  assert.equal(report.chip, '950');
  const data = (name) => tensors.find((tensor) => tensor.name === name).data;
  assert.deepEqual([...new Float32Array(data('total').buffer)], [102, 103, 104, 105]);
  assert.equal(Buffer.from(data('letters')).toString(), 'ABCD');
  assert.deepEqual([...data('copy')], [0xe2]);
});

test('the schema accepts the manifests that we ship, and refuses a misspelt field', () => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(readJson('docs/kernel.schema.json'));
  for (const folder of ['tests/formats/kernel-v1', ...galleryNames().map((name) => `kernels/${name}`)]) {
    assert.ok(validate(readJson(`${folder}/kernel.json`)), `${folder}: ${JSON.stringify(validate.errors)}`);
  }
  assert.equal(validate({ version: 1, sources: ['a.asc'], kernal: 'a' }), false);
});

test("a manifest that disagrees with the kernel's signature is refused at its own line", async () => {
  const complaint = async (parameters, argument) => {
    const manifest = `{"version": 1, "sources": ["k.asc"],\n"kernel": "k",\n"arguments": [${argument}]}`;
    const { report } = await runFiles({ 'kernel.json': manifest, 'k.asc': `__global__ void k(${parameters}) {}` });
    assert.equal(report.status, 'invalid');
    const [{ message, locations }] = report.diagnostics;
    return `${locations[0].file}:${locations[0].line} ${message}`;
  };
  assert.equal(
    await complaint('int, int', '{"name": "n", "value": 1}'),
    "kernel.json:2 kernel.json must list one argument for each of the kernel's parameters",
  );
  assert.equal(
    await complaint('uint8_t', '{"name": "n", "value": 256}'),
    'kernel.json:3 arguments[0].value in kernel.json is 256, but its C++ type holds 0 to 255',
  );
  assert.match(
    await complaint('float*', '{"name": "x", "role": "output", "type": "half", "shape": [4]}'),
    /^kernel.json:3 .* is half, but the kernel's parameter points to elements of 4 bytes/,
  );
  assert.match(
    await complaint('GM_ADDR', '{"name": "x", "role": "input", "type": "half", "shape": [4], "file": "k.asc"}'),
    /has 29 bytes, but 4 elements of half take 8/,
  );
});

test('4-bit tensors have an element in each place of a file, and two in each byte of GM', async () => {
  const tensor = (name, role, type, length, more) => ({ name, role, type, shape: [length], ...more });
  const files = {
    'k.asc': `#include "kernel_operator.h"
      __global__ __vector__ void k(GM_ADDR whole, GM_ADDR real, GM_ADDR bytes, GM_ADDR copy) {
        for (int i = 0; i < 2; ++i) bytes[i] = whole[i], bytes[2 + i] = copy[i] = real[i];
      }`,
    'real.csv': '0.5,-6,1.5,3',
    'bytes.csv': [0xfe, 0x10, 0xf1, 0x53].join(),
    'kernel.json': JSON.stringify({
      version: 1,
      chip: '950',
      sources: ['k.asc'],
      kernel: 'k',
      blocks: 1,
      arguments: [
        tensor('whole', 'input', 'int4', 4, { fill: { min: -2, max: 7, step: 1 } }),
        tensor('real', 'input', 'float4_e2m1fn', 4, { file: 'real.csv' }),
        tensor('bytes', 'output', 'uint8', 4, { expected: 'bytes.csv' }),
        tensor('copy', 'output', 'float4_e2m1fn', 4, { expected: 'real.csv' }),
      ],
    }),
  };
  const { report } = await runFiles(files);
  assert.deepEqual([report.diagnostics, report.outputs.map(({ compared }) => compared)], [[], [true, true]]);
  for (const misfit of ['-60', 'nan']) {
    const refused = await runFiles({ ...files, 'real.csv': `0.5,${misfit},1.5,3` });
    assert.match(refused.report.diagnostics[0].message, /does not fit fp4x2_e2m1_t/);
  }
  const filled = await runFiles({
    ...files,
    'kernel.json': files['kernel.json'].replace('"file":"real.csv"', '"fill":7'),
  });
  assert.match(filled.report.diagnostics[0].message, /value 7, which does not fit/);
});

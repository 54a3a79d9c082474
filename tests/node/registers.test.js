import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { encodeFiles, memoryFiles } from '../../wasm/engine/memory-files.ts';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { assertPrints, assertRaises, engine, inRoot, runNative, runSource, withoutCallers } from './support.js';

const options = { chip: '950' };

/** `body` sees two rows of UB, two registers and a full mask. */
const inFunction = (body, after = '') => `
  using namespace AscendC::MicroAPI;
  __simd_vf__ inline void work(__ubuf__ float* row, __ubuf__ float* other) {
    RegTensor<float> a, b;
    MaskReg all = CreateMask<float>();
    Duplicate(a, 7);
    ${body}
  }
  __global__ __vector__ void kernel() {
    __ubuf__ float row[64];
    __ubuf__ float other[64];
    row[0] = 1;
    SetFlag<HardEvent::S_V>(0);
    WaitFlag<HardEvent::S_V>(0);
    asc_vf_call<work>(row, other);
    SetFlag<HardEvent::V_S>(0);
    WaitFlag<HardEvent::V_S>(0);
    printf("%.0f", other[0]);
    ${after}
  }
  int main() { kernel<<<1>>>(); }`;

for (const kernel of ['addr_reg', 'reg_softmax']) {
  test(`${kernel} matches its reference, with the same report natively and in WebAssembly`, async () => {
    const { report } = await engine.run(diskFiles(inRoot(`kernels/${kernel}`)), {});
    assert.deepEqual([report.diagnostics, report.outputs[0].mismatches], [[], 0]);
    assert.deepEqual(withoutCallers(report), withoutCallers(runNative(kernel, kernel)));
  });
}

test('the softmax without its LocalMemBar races once in each row, and is silent with the checks off', async () => {
  const folder = inRoot('kernels/reg_softmax');
  const texts = readdirSync(folder).map((name) => [
    name,
    readFileSync(`${folder}/${name}`, 'utf8').replace(/Reg::LocalMemBar.*/, ''),
  ]);
  const files = memoryFiles(encodeFiles(Object.fromEntries(texts)));
  const { diagnostics } = (await engine.run(files, { set: { rows: '7', columns: '50' } })).report;
  assert.deepEqual(diagnostics.map(({ message, count }) => [message, count]).sort(), [
    ['Reg::LoadAlign can read UB before Reg::StoreAlign has written it', 7],
    ['Reg::StoreAlign can overwrite UB before Reg::StoreAlign has written it', 7],
  ]);
  assert.deepEqual((await engine.run(files, { checks: false })).report.diagnostics, []);
});

test('scalar accesses inside a register function need a LocalMemBar, and those around it do not', async () => {
  const storeThenLoad = (barrier) =>
    inFunction(`row[0] = 5; ${barrier}\n LoadAlign(b, row); // here\n StoreAlign(other, b, all);`);
  const loadAfterStore = (barrier) => inFunction(`StoreAlign(row, a, all); ${barrier}\n other[0] = row[3]; // here`);
  const race = { code: 'pipe-race', status: 'ok', options };
  await assertRaises(storeThenLoad(''), { ...race, message: /SCALAR_STORE, Reg::MemType::VEC_LOAD/ });
  await assertRaises(loadAfterStore(''), { ...race, message: /VEC_STORE, Reg::MemType::SCALAR_LOAD/ });
  assertPrints(
    await runSource(storeThenLoad('LocalMemBar<MemType::SCALAR_STORE, MemType::VEC_LOAD>();'), options),
    '5',
  );
  assertPrints(await runSource(loadAfterStore('LocalMemBar<MemType::VEC_ALL, MemType::SCALAR_ALL>();'), options), '7');
});

test('a store past a __ubuf__ array is caught at its line', async () => {
  await assertRaises(inFunction('StoreAlign(other + 8, a, all); // here'), {
    code: 'out-of-bounds',
    message: /writes bytes 32..287 of a __ubuf__ array of 256 bytes/,
    options,
  });
});

test('GetSpr gives the bytes that Squeeze kept, under a basic_api header', async () => {
  const body = `
    UnalignRegForStore writer;
    MaskReg some = CreateMask<float, MaskPattern::M4>();
    Reg::ClearSpr<SpecialPurposeReg::AR>();
    for (uint16_t i = 0; i < 3; ++i) {
      Squeeze<float, GatherMaskMode::STORE_REG>(b, a, some);
      StoreUnAlign(other, b, writer);
    }
    StoreUnAlignPost(other, writer);`;
  const source = inFunction(body, 'printf(" %d", (int)GetSpr<SpecialPurposeReg::AR>());');
  const header = '#include "basic_api/reg_compute/kernel_reg_compute_addrreg_intf.h"';
  assertPrints(await runSource(header + source, options), `7 ${3 * 16 * 4}`);
});

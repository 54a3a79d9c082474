// Programs on pointers as people write them: through the dialect rewriter, with every pointer access hooked.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertPrints, assertRaises, inRoot, runSource } from './support.js';

/** `launch` gets `gm`, which is 4,096 floats that count up from 0. `shown` lists the places to print. */
const program = (kernels, launch, shown = []) => `${kernels}
int main() {
  float *gm, host[4096];
  for (int i = 0; i < 4096; ++i) host[i] = i;
  aclrtMalloc((void **)&gm, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(gm, sizeof host, host, sizeof host, ACL_MEMCPY_HOST_TO_DEVICE);
  ${launch};
  aclrtSynchronizeDevice();
  aclrtMemcpy(host, sizeof host, gm, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
  for (int i : std::vector<int>{${shown}}) printf("%g ", host[i]);
}`;

const C_API = '#include "c_api/asc_simd.h"';

test('the example in the docs prints what they say', async () => {
  const [, source, output] = /```cpp\n(.*?)```.*?```\n(.*?)```/s.exec(readFileSync(inRoot('docs/c-api.md'), 'utf8'));
  assertPrints(await runSource(source), output);
  await assertRaises(source, { code: 'wrong-chip', message: /the 950 has no asc_mul_sync/, options: { chip: '950' } });
});

test('a program of the C API uses the cube unit, registers and threads', async () => {
  const kernels = `${C_API}
#include "simt_api/asc_simt.h"
__global__ __aicore__ void square(__gm__ float *gm) {
  __cbuf__ float staged[256];
  __ca__ float a[256];
  __cb__ float b[256];
  __cc__ float c[256];
  asc_set_gm2l1_nz_para(uint64_t{16} << 32 | 1 << 16 | 1);
  asc_copy_gm2l1_nd2nz_sync(staged, gm, 2 * sizeof(float), 0, 16, 2, 0, false);
  asc_copy_l12l0a(a, staged, 0, 0, 1, 1, 1, 1);
  asc_copy_l12l0b_sync(b, staged, 0, 0, 1, 1, 1, 1);
  asc_mmad_sync(c, a, b, 16, 2, 16, 0, true, false, true);
  asc_set_l0c2gm_nz2nd(1, 1, 1);
  asc_copy_l0c2gm(gm + 1024, c, 16, 16, 16, 16, 0, 0, 0, QuantMode_t::NoQuant, 0, false, true, QuantMode_post::NoConv, 0,
                  false, 0, false, false, false, false);
}
__simd_vf__ inline void sumRows(__ubuf__ float *sums, __ubuf__ float *rows) {
  constexpr uint32_t lanes = asc_get_vf_len() / sizeof(float);
  vector_float row, sum;
  vector_bool all = asc_create_mask_b32(PAT_ALL);
  for (uint16_t i = 0; i < 2; ++i) {
    for (uint16_t j = 0; j < 2; j++) {
      addr_reg offset = asc_update_addr_reg_b32(lanes, 3 * lanes);
      asc_loadalign(row, rows, offset);
      asc_reduce_sum(sum, row, all);
      asc_storealign_1st_postupdate(sums, sum, 1);
    }
  }
}
__simt_vf__ inline void count(__gm__ float *gm) { asc_atomic_add(gm, 1); }
__global__ __vector__ void reduce(__gm__ float *gm) {
  asc_init();
  __ubuf__ float rows[320];
  __ubuf__ float *sums = (__ubuf__ float *)64;
  asc_copy_gm2ub_align_sync(rows, gm, sizeof rows);
  asc_vf_call<sumRows>(sums, rows);
  asc_sync();
  sums[4] = -1;
  asc_sync();
  asc_copy_ub2gm_align(gm + 2048, sums, 1, 5 * sizeof(float), 0, 0, 0);
  asc_vf_call<count>(dim3(32), gm + 3000);
  asc_atomic_add(gm + 3500, 2);
}`;
  const rowSum = (row) => 64 * 64 * row + (63 * 64) / 2;
  const shown = [1024 + 16 * 2 + 3, 2048, 2049, 2050, 2051, 2052, 3000, 3500];
  const wanted = [4 * 6 + 5 * 7, rowSum(0), rowSum(1), rowSum(3), rowSum(4), -1, 3032, 3502];
  const launch = 'square<<<1, nullptr, nullptr>>>(gm); reduce<<<1, 256, nullptr>>>(gm)';
  assertPrints(await runSource(program(kernels, launch, shown), { chip: '950' }), `${wanted.join(' ')} `);
});

test('a call of the C API is held to the bounds of its array, under its own name and line', () =>
  assertRaises(
    program(
      `${C_API}
__global__ __vector__ void k() {
  __ubuf__ half x[64];
  asc_duplicate(x, half(1), 80); // here
}`,
      'k<<<1, nullptr, nullptr>>>()',
    ),
    { code: 'out-of-bounds', message: /asc_duplicate writes elements 0\.\.79 .* has 64 elements of half/ },
  ));

test('a function of the C API that is left out is refused by name', () =>
  assertRaises(`${C_API}\n__global__ __cube__ void k() { asc_get_status(); } // here\nint main() {}`, {
    code: 'unsupported',
    message: /asc_get_status/,
    status: 'unsupported',
  }));

test("intrinsics take the chip's own addresses, and leave a program's own names alone", async () => {
  const kernels = `
constexpr float mad = 3;
__aicore__ inline int get_block_num() { return 8; }
__global__ __aicore__ void vadd(__gm__ float *gm) {
  __ubuf__ float *x = reinterpret_cast<__ubuf__ float *>((uintptr_t)0);
  auto *y = (__ubuf__ float *)256;
  gm += get_block_idx() * get_block_num();
  copy_gm_to_ubuf(x, gm, 0, 1, 1, 0, 0);
  pipe_barrier(PIPE_ALL);
  set_vector_mask(0, 0xff);
  vmuls(y, x, mad, 1, 1, 1, 8, 8);
  pipe_barrier(PIPE_ALL);
  y[1] = -x[1];
  pipe_barrier(PIPE_ALL);
  copy_ubuf_to_gm(gm, y, 0, 1, 1, 0, 0);
  set_vector_mask(-1, -1);
}`;
  assertPrints(await runSource(program(kernels, 'vadd<<<2, nullptr, nullptr>>>(gm)', [1, 2, 9, 10])), '-1 6 -9 30 ');
});

test('every intrinsic that the rewriter lists exists', async () => {
  const lists = readFileSync(inRoot('core/sdk/include/aicore/intrinsics/names.h'), 'utf8');
  const listed = (name) => new RegExp(`${name} =(.*?);`, 's').exec(lists)[1].match(/\w+/g);
  const rounded = listed('kRoundingIntrinsics').flatMap((name) => [...'rafcz'].map((letter) => name + letter));
  const names = [...listed('kIntrinsicFunctions'), ...rounded, ...listed('kIntrinsicConstants')];
  assert.ok(names.includes('mad'));
  const uses = names.map((name) => `using aicore::intrinsics::${name};`).join('\n');
  assertPrints(await runSource(`int main() {\n${uses}\n}`), '');
});

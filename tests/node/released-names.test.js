// Names and forms that released kernels use, and the manual omits. Expected values follow from what each stands for.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertPrints, codesOf, runFiles } from './support.js';

/** Launches `body`, which writes `count` words of `out`, and prints them. */
async function reportOf({ head = '', body, count, chip }) {
  const source = `#include "kernel_operator.h"
    #include "acl/acl.h"
    #include <cstdio>
    using namespace AscendC;
    ${head}
    __global__ __vector__ void k(__gm__ int32_t *out) { ${body} }
    int main() {
      int32_t *out, host[${count}];
      aclrtMalloc((void **)&out, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
      aclrtMemset(out, 1024, 0, 1024);
      k<<<1, nullptr, nullptr>>>(out);
      aclrtSynchronizeDevice();
      aclrtMemcpy(host, sizeof host, out, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
      for (int32_t each : host) std::printf("%d ", each);
    }`;
  return (await runFiles({ 'k.asc': source }, { entry: 'k.asc', chip })).report;
}

const BUFFER = 'TPipe pipe; TBuf<> buffer; pipe.InitBuffer(buffer, 8192); const auto ub = buffer.Get<int32_t>();';
const STORE = `PipeBarrier<PIPE_ALL>(); GlobalTensor<int32_t> gm; gm.SetGlobalBuffer(out); DataCopy(gm, ub, 64);`;

test("undocumented constants are offered, and give way to the program's own", async () => {
  const body = `out[0] = ONE_REPEAT_FLOAT_SIZE * B32_BYTE_SIZE, out[1] = int32_t(PI * 1000), out[2] = TWO;
    out[3] = int32_t(sbitset1(sbitset0(FULL_MASK, 63) >> 60, 4)), out[4] = AscendCUtils::GetBitSize(2);`;
  assertPrints(await reportOf({ body, count: 5 }), '256 3141 2 23 16 ');
  const head = 'constexpr float PI = 3; enum { ONE, TWO };';
  assertPrints(await reportOf({ head, body, count: 3 }), '256 3000 1 ');
});

test("the compiler's own SIMT names stand for the documented calls", async () => {
  const head = `__simt_vf__ __aicore__ inline void threads(__gm__ int32_t *out) {
    const int32_t lane = threadIdx.x, partner = __shfl_xor(lane, 3), least = __reduce_min(lane + 7);
    const uint32_t odd = __ballot(lane % 2 == 1 && lane < 4);
    atomicAdd(out + 4, 2);
    atomicOr(out + 5, 1 << lane % 4);
    __sync_workitems();
    if (lane == 1) {
      out[0] = partner, out[1] = least, out[2] = odd + out[5];
      __stg(out + 3, __ldg(out + 4) + Simt::Max(lane, 5) + int32_t(Simt::Floor(-0.5f)) + int32_t(block_idx));
    }
  }`;
  const body = 'Simt::VF_CALL<threads>(Simt::Dim3{32}, out);';
  assertPrints(await reportOf({ head, body, count: 4, chip: '950' }), '2 7 25 68 ');
});

test('the older register names compact and multiply', async () => {
  const body = `${BUFFER} __ubuf__ int32_t *to = (__ubuf__ int32_t *)ub.GetPhyAddr();
    Duplicate(ub, 0, 64);
    PipeBarrier<PIPE_ALL>();
    ClearSpr<SpecialPurposeReg::AR>();
    __VEC_SCOPE__ {
      MicroAPI::RegTensor<int32_t> index, kept;
      MicroAPI::RegTensor<float> value, three;
      MicroAPI::MaskReg all = MicroAPI::CreateMask<int32_t>(), late;
      MicroAPI::UnalignReg rest;
      MicroAPI::Arange(index, 0);
      MicroAPI::Arange(value, 0.0f);
      MicroAPI::Duplicate(three, 3.0f);
      MicroAPI::FusedMulDstAdd(value, three, three, all);
      MicroAPI::CompareScalar<float, CMPMODE::GT>(late, value, 185.0f, all);
      MicroAPI::GatherMask<int32_t, MicroAPI::GatherMaskMode::STORE_REG>(kept, index, late);
      MicroAPI::DataCopyUnAlign(to, kept, rest);
      MicroAPI::DataCopyUnAlignPost(to, rest);
    }
    ${STORE}`;
  assertPrints(await reportOf({ body, count: 4, chip: '950' }), '61 62 63 0 ');
});

test('a queue from LCM to LCM hands a load to a store', async () => {
  const body = `TPipe pipe; TQueBind<TPosition::LCM, TPosition::LCM, 1> queue; pipe.InitBuffer(queue, 1, 32);
    GlobalTensor<int32_t> gm; gm.SetGlobalBuffer(out);
    auto block = queue.AllocTensor<int32_t>();
    DataCopy(block, gm[64], 8);
    queue.EnQue(block);
    DataCopy(gm, block = queue.DeQue<int32_t>(), 8);
    queue.FreeTensor(block);`;
  assertPrints(await reportOf({ body, count: 1 }), '0 ');
});

test('a type or a mode that the manual omits is a warning, and computes', async () => {
  const rows = `${BUFFER} CreateVecIndex(ub[512], 5, 8); PipeBarrier<PIPE_V>();
    const uint32_t from[] = {8, 1}, to[] = {8, 8};
    Broadcast<int32_t, 2, 1>(ub, ub[512], to, from);
    ${STORE}`;
  const repeated = await reportOf({ body: rows, count: 9 });
  assert.deepEqual([codesOf(repeated), repeated.stdout], [['warning wrong-type'], `${'5 '.repeat(8)}6 `]);
  const cast = `${BUFFER} const auto reals = ub[512].ReinterpretCast<float>();
    CreateVecIndex(ub, 5, 64); PipeBarrier<PIPE_V>();
    Cast(reals, ub, RoundMode::CAST_NONE, 64); PipeBarrier<PIPE_V>();
    Cast(ub, reals, RoundMode::CAST_RINT, 64);
    ${STORE}`;
  const converted = await reportOf({ body: cast, count: 2, chip: '950' });
  assert.deepEqual([codesOf(converted), converted.stdout], [['warning parameter-range'], '5 6 ']);
});

test("a TopKConfig's order overrides isLargest", async () => {
  const body = `${BUFFER} const auto values = ub[512].ReinterpretCast<float>();
    CreateVecIndex(values, 0.0f, 32); Duplicate(ub, 0, 64); PipeBarrier<PIPE_V>();
    static constexpr TopKConfig config{TopKAlgo::RADIX_SELECT, TopKOrder::LARGEST, true};
    TopK<float, false, false, false, TopKMode::TOPK_NORMAL, config>(
        values[64], ub, values, ub, LocalTensor<bool>(), 8, TopkTiling(), {1, 32, 32}, false);
    ${STORE}`;
  assertPrints(await reportOf({ body, count: 2, chip: '950' }), '31 30 ');
});

test('aclAppLog prints warnings and errors', async () => {
  const source = `#include "acl/acl_base.h"
    int main() { for (auto level : {ACL_INFO, ACL_ERROR}) aclAppLog(level, "f", "a.cpp", 1, "level %d", int(level)); }`;
  assertPrints((await runFiles({ 'a.cpp': source }, { entry: 'a.cpp' })).report, '[error] level 3\n');
});

// The constants, macros and helpers that kernels take for granted, compiled as a user's program is.
import assert from 'node:assert/strict';
import test from 'node:test';
import { assertPrints, assertRaises, codesOf, runSource } from './support.js';

test('constants, traits and system queries have their documented values', async () => {
  const source = `static_assert(IsSameType<Conditional<true, float32_t, half>::type, float>::value);
    static_assert(ONE_BLK_SIZE == 32 && DEFAULT_C0_SIZE == 32 && BLOCK_CUBE == 16 && GetDataBlockSizeInBytes() == 32);
    static_assert(Align(33, 32) == 64 && Std::is_same_v<Std::conditional_t<false, int, half>, half>);
    __global__ __vector__ void kernel(GM_ADDR workspace) {
      if ASCEND_IS_AIV { PRINTF("%d %d %d ", GetTaskRation(), TOTAL_UB_SIZE, TOTAL_VEC_LOCAL_SIZE); }
      SetSysWorkspace(workspace);
      ASSERT(likely(GetSysWorkSpacePtr() == workspace) && !unlikely(workspace == nullptr));
      uint32_t version = 0;
      GetArchVersion(version);
      MetricsProfStart();
      PRINTF("%d %x", GetUserWorkspace(workspace) - workspace, version);
      MetricsProfStop();
    }
    int main() { kernel<<<1>>>((uint8_t *)GmAlloc(17 << 20)); }`;
  assertPrints(await runSource(source), `1 ${192 * 1024} ${184 * 1024} ${16 << 20} 2201`);
});

test('parameter structs, hints and flexible scalars work together on the 950', async () => {
  const source = `constexpr BinaryConfig kScalarFirst{0};
    __global__ __vector__ void kernel(GM_ADDR address) {
      GlobalTensor<int16_t> gm;
      gm.SetGlobalBuffer((__gm__ int16_t *)address);
      gm.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
      LocalMemAllocator ub;
      auto x = ub.Alloc<int16_t>(256), y = ub.Alloc<int16_t>(256);
      auto offsets = ub.Alloc<uint32_t>(8);
      CreateVecIndex<int16_t>(x, 0, 256);
      Transpose(x, x, ub.Alloc<uint8_t>(32), TransposeParamsExt(1, 1, 16, 16, TransposeType::TRANSPOSE_ND2ND_B16));
      Maxs(x, x, 20, 256);
      Ors(x, x, int16_t(1), 256);
      ResetMask();
      Copy<int16_t, false>(y, x, MASK_PLACEHOLDER, 1, CopyRepeatParams());
      Subs<BinaryDefaultType, true, kScalarFirst>(y, x[3], y, 128);
      Duplicate(offsets, 0u, 8);
      Gatherb(x, y, offsets, 1, GatherRepeatParams());
      MarkStamp<PIPE_V, 1>();
      const event_t event = EVENT_ID0;
      SetFlag<HardEvent::V_MTE3>(event);
      WaitFlag<HardEvent::V_MTE3>(event);
      DisableDmaAtomic();
      x.SetSize(16);
      DataCopy(gm, x, x.GetSize());
      PipeBarrier<PIPE_ALL>();
      DataCacheCleanAndInvalid<int16_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(gm);
      auto ones = ub.Alloc<float>(64), sum = ub.Alloc<float>(8);
      Duplicate(ones, 1.0f, 64);
      ReduceSum(sum, ones, ones, 50);
      printf("%d %d %d %.0f", gm.GetValue(0), gm.GetValue(2), gm.GetValue(4), GetReduceRepeatSumSpr<float>());
    }
    int main() { kernel<<<1>>>((uint8_t *)GmAlloc(32)); }`;
  // The first row becomes 21, 21, 33, 49, 65, and each is then taken from 49.
  assertPrints(await runSource(source, { chip: '950' }), '28 16 -16 50');
});

test('an element that stands for a scalar gets a warning unless its index is a constant', async () => {
  const source = (declaration) => `__global__ __vector__ void kernel(int given) {
      ${declaration};
      LocalMemAllocator ub;
      auto x = ub.Alloc<int32_t>(64), y = ub.Alloc<int32_t>(64);
      CreateVecIndex(x, 0, 64);
      Muls(y, x[8 * given], x[index], 8);
      PipeBarrier<PIPE_ALL>();
      printf("%d", y.GetValue(1));
    }
    int main() { kernel<<<1>>>(3); }`;
  assertPrints(await runSource(source('constexpr int index = 3'), { chip: '950' }), '75');
  const report = await runSource(source('const int index = given'), { chip: '950' });
  assert.deepEqual([codesOf(report), report.stdout], [['warning parameter-range'], '75']);
});

test('ASCENDC_ASSERT logs before it fails', async () => {
  const source = `__global__ __vector__ void kernel(int n) {
      ASCENDC_ASSERT(n == 0, { KERNEL_LOG(KERNEL_ERROR, "n is %d", n); }); // here
    }
    int main() { kernel<<<1>>>(3); }`;
  const report = await assertRaises(source, { code: 'assertion', message: /n == 0/ });
  assert.equal(report.stdout, 'n is 3\n');
});

test('proposals are sorted under their names from 2023', async () => {
  const source = `__global__ __aicore__ void kernel() {
      LocalTensor<half> x(TPosition::VECCALC, 0, 16), packed(TPosition::VECCALC, 32, 128), sorted(TPosition::VECCALC, 288, 128);
      for (int i = 0; i < 16; ++i) x.SetValue(i, half(i * 5 % 16));
      PipeBarrier<PIPE_ALL>();
      tik2::Concat(packed, x, 1, 4);
      PipeBarrier<PIPE_ALL>();
      RpSort16(sorted, packed, 1);
      PipeBarrier<PIPE_ALL>();
      tik2::Extract(x, sorted, 1, 4);
      PipeBarrier<PIPE_ALL>();
      for (int i = 0; i < 3; ++i) PRINTF("%d ", int(float(x.GetValue(i))));
    }
    int main() { kernel<<<1>>>(); }`;
  assertPrints(await runSource(`#include "tik.h"\n${source}`, { chip: '310' }), '15 14 13 ');
});

test('a Layout may leave its arguments to MakeLayout', async () => {
  const source = `__global__ __vector__ void kernel() {
      AscendC::Layout layout = MakeLayout(MakeShape(2, 3), MakeStride(3, 1));
      printf("%d", int(Std::get<1>(layout.GetShape())));
    }
    int main() { kernel<<<1>>>(); }`;
  assertPrints(await runSource(source), '3');
});

test('a tensor of the Tensor API is indexed by a coordinate, and through its engine', async () => {
  const source = `#include "tensor_api/tensor.h"
    __global__ __cube__ void kernel(__gm__ float *data) {
      auto tensor = Te::MakeTensor(Te::MakeMemPtr(data), Te::MakeLayout(Te::MakeShape(2, 3), Te::MakeStride(3, 1)));
      printf("%f %f %f", tensor[Te::MakeCoord(1, 2)], tensor.Engine().Begin()[1], *(tensor.Data() + 2));
    }
    int main() {
      auto *data = (float *)GmAlloc(32);
      for (int i = 0; i < 8; ++i) data[i] = i;
      kernel<<<1>>>(data);
    }`;
  assertPrints(await runSource(source, { chip: '950' }), '5.000000 1.000000 2.000000');
});

test("the sizes of the memories are those in the guides to the chips' architectures", async () => {
  const source = `__global__ __vector__ void kernel() { printf("%lu %lu %lu", ASC_UB_SIZE, ASC_L1_SIZE, ASC_L0C_SIZE); }
    int main() { kernel<<<1>>>(); }`;
  assertPrints(await runSource(source), `${192 * 1024 - 256} ${512 * 1024 - 256} ${128 * 1024}`);
  assertPrints(await runSource(source, { chip: '950' }), `${248 * 1024} ${512 * 1024} ${256 * 1024}`);
});

test("a register's setter is no access of the kernel's to the model's memory", async () => {
  const source = (call) => `#include "c_api/asc_simd.h"
    __global__ __cube__ void kernel(uint64_t bits) { printf("set"); ${call}(bits); }
    int main() { kernel<<<1>>>(1 << 16); }`;
  assertPrints(await runSource(source('set_ffts_base_addr')), 'set');
  assertPrints(await runSource(source('asc_set_l3d_rpt_b'), { chip: '950' }), 'set');
});

test('a kernel can read from the address for synchronising cores', async () => {
  const source = `#include "acl/acl.h"
    #include "c_api/asc_simd.h"
    __global__ __vector__ void kernel(GM_ADDR base) {
      asc_set_ffts_base_addr(*(__gm__ uint64_t *)base);
      asc_init();
      printf("%d", asc_get_ffts_base_addr() == *(__gm__ uint64_t *)base);
    }
    int main() {
      void *base = nullptr;
      aclrtGetHardwareSyncAddr(&base);
      kernel<<<1>>>((uint8_t *)base);
    }`;
  assertPrints(await runSource(source), '1');
});

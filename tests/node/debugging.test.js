import assert from 'node:assert/strict';
import test from 'node:test';
import { assertPrints, assertRaises, runFiles, runSource } from './support.js';

test('plain printf gives 64-bit values in full under %ld, on the device and on the host', async () => {
  const source = `#include "kernel_operator.h"
    __global__ __vector__ void kernel(int64_t big) { printf("%ld %lx %d|", big, -big, min(big, 7)); }
    int main() { kernel<<<1>>>(int64_t(1) << 40); printf("%lu %*d %.*f %hhx", ~uint64_t(0), 3, 5, 1, 0.25f + 1, -1); }`;
  const { report } = await runFiles({ 'main.asc': source });
  assertPrints(report, '1099511627776 ffffff0000000000 7|18446744073709551615   5 1.2 ff');
});

test('tensors print as lists, in a shape or by blocks, and go to files', async () => {
  const source = `#include "kernel_operator.h"
    using namespace AscendC;
    __global__ __vector__ void kernel() {
      LocalTensor<int32_t> x(TPosition::VECCALC, 64, 10);
      LocalTensor<half> h(TPosition::VECCALC, 256, 2);
      CreateVecIndex(x, -1, 10);
      Duplicate<half>(h, 0.5, 2);
      DumpTensor(h, 5, 2);
      const uint32_t extents[] = {2, 2};
      DumpTensor(x, 6, 3, ShapeInfo(2, extents));
      DumpAccChkPoint(x, 7, 8, 2);
      x.Print();
      printf("%d", h.ToFile("h.bin"));
      PrintTimeStamp(65536);
    }
    int main() { kernel<<<1>>>(); }`;
  const { report, written } = await runFiles({ 'main.asc': source }, { defines: ['ASCENDC_CPU_DEBUG'] });
  const lines = [
    'DumpTensor: desc=5, addr=0x100, data_type=float16, position=UB, dump_size=2, block 0, main.asc:8',
    '[0.500000, 0.500000]',
    'DumpTensor: desc=6, addr=0x40, data_type=int32, position=UB, dump_size=3, block 0, main.asc:10',
    'the shape [2, 2] has 4 elements, and the dump 3',
    '[[-1,0],',
    '[1,-]]',
    'DumpTensor: desc=7, addr=0x60, data_type=int32, position=UB, dump_size=2, block 0, main.asc:11',
    '[7, 8]',
    '0000: -1 0 1 2 3 4 5 6',
    '0008: 7 8',
    '0',
  ];
  assertPrints(report, lines.join('\n'));
  assert.deepEqual([...written.get('h.bin')], [0, 0x38, 0, 0x38]);
});

test('the cycle counter rises, the same way in every run, and time stamps need their macro', async () => {
  const source = `__global__ __vector__ void kernel() {
      const int64_t start = GetSystemCycle();
      while (clock() < start + 100) {}
      PrintTimeStamp(65536);
    }
    int main() { kernel<<<1>>>(); return clock() < 0; }`;
  const options = { defines: ['ASCENDC_TIME_STAMP_ON'] };
  const first = await runSource(source, options);
  assert.match(first.stdout, /^descId is 65536, rsv is 0, timeStamp is \d{3,}, /);
  assertPrints(await runSource(source, options), first.stdout);
});

test('assert prints its message and names its line', async () => {
  const source = `__global__ __vector__ void kernel(int n) {
      assert(n > 0);
      assert(n % 8 == 0, "n is %d", n); // here
    }
    int main() { kernel<<<1>>>(12); }`;
  const report = await assertRaises(source, { code: 'assertion', message: /assertion failed: n % 8 == 0/ });
  assert.equal(report.stdout, 'n is 12');
});

test("a program's own min, AlignUp and Ceil are preferred to the device's", async () => {
  const source = `template <typename A, typename B> int min(A, B) { return 1; }
    template <typename A, typename B> int Ceil(A, B) { return 2; }
    int AlignUp(int, int) { return 3; }
    using namespace std;
    int main() { printf("%d %d %d %d %d", min(7, 8u), Ceil(7, 8), AlignUp(7u, 8), max(4, 2), max(5, 2u)); }`;
  assertPrints(await runSource(source), '1 2 3 4 5');
});

test('ASCENDC_DUMP=0 silences the device, and not the host', async () => {
  const source = `__global__ __vector__ void kernel() { printf("device "); }
    int main() { kernel<<<1>>>(); printf("host"); }`;
  assertPrints(await runSource(source), 'device host');
  assertPrints(await runSource(source, { defines: ['ASCENDC_DUMP=0'] }), 'host');
});

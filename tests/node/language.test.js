import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertPrints, assertRaises, runFiles, runSource } from './support.js';

test('launches compile in every form, and evaluate their arguments once', async () => {
  const report = await runSource(`
    struct Pair { int a, b; };
    template <typename T, int N = 1> __global__ __aicore__ void typed(T value) { printf("%d ", int(value) * N); }
    namespace ns { extern "C" __aicore__ __global__ void plain(GM_ADDR none, Pair pair, int last = 6) {
      int block_idx = pair.a + pair.b + last + (none != nullptr);
      printf("%d ", block_idx);
    } }
    #define MAKE(suffix) __global__ __vector__ void made_##suffix() { printf("b%ld ", block_idx); }
    #define GO(suffix, blocks) made_##suffix<<<blocks, nullptr, \\
        nullptr>>>()
    MAKE(x)
    int main() {
      int next = 1;
      typed<<<2, 0>>>(next++);
      typed<half, 3>
          <<<1, nullptr, nullptr>>>(next);
      ns::plain<<<1>>>(NULL, {1, 2}, 4);
      ns::plain<<<1>>>(nullptr, Pair{1, 2});
      GO(x, 2);
      printf("line %d", __LINE__);
    }`);
  assertPrints(report, '1 1 6 7 9 b0 b1 line 22');
  assert.deepEqual(
    report.launches.map(({ kernel }) => kernel),
    ['typed', 'typed<half, 3>', 'ns::plain', 'ns::plain', 'made_x'],
  );
});

test('device printf goes by the types of its arguments', async () => {
  const source = `int main() { AscendC::printf("%ld %lu %d %x %5.2f %s %c 100%% %d", int64_t(1) << 40, ~uint64_t(0), -1, -1, half(1.5), "s", 'c'); }`;
  assertPrints(await runSource(source), '1099511627776 18446744073709551615 -1 ffffffff  1.50 s c 100% %d');
});

test('a folder of sources runs through the CPU-debug launch, and reads and writes its files', async () => {
  const { report, written } = await runFiles(
    {
      'input/x.txt': '21',
      'output/old.txt': 'stale and long',
      'kernel.cpp': `#include "kernel_operator.h"
        extern "C" __global__ __aicore__ void twice(GM_ADDR x) { *(__gm__ int*)x *= 2; }`,
      'main.cpp': `#include <fcntl.h>
        #include <fstream>
        #ifdef ASCENDC_CPU_DEBUG
        #include "tikicpulib.h"
        #endif
        extern "C" __global__ __aicore__ void twice(GM_ADDR x);
        int main(int argc, char** argv) {
          uint8_t* x = (uint8_t*)AscendC::GmAlloc(4);
          std::ifstream("./input/x.txt") >> *(int*)x;
          AscendC::SetKernelMode(KernelMode::AIV_MODE);
          ICPU_RUN_KF(twice, 1, x);
          std::ofstream("output/old.txt") << *(int*)x;
          int fd = open("output/y.bin", O_RDWR | O_CREAT | O_TRUNC, S_IRUSR | S_IWRITE);
          for (int i = 0; i < 1000; ++i) write(fd, x, 1);
          std::cout << close(fd) << " " << std::ifstream("../outside").good() << std::endl;
          AscendC::GmFree(x);
        }`,
    },
    { defines: ['ASCENDC_CPU_DEBUG'] },
  );
  assertPrints(report, '0 0\n');
  const texts = [...written].map(([path, bytes]) => [path, Buffer.from(bytes).toString()]);
  assert.deepEqual(texts, [
    ['output/old.txt', '42'],
    ['output/y.bin', '*'.repeat(1000)],
  ]);
});

test('cores that wait for each other keep their own stacks', async () => {
  const report = await runSource(`
    __global__ __mix__(0, 1) void pass(__gm__ int* ring) {
      volatile int mine[64];
      for (int i = 0; i < 64; ++i) mine[i] = GetBlockIdx();
      WriteGmByPassDCache(ring + GetBlockIdx() * 16, mine[0] + 1);
      SyncAll();
      printf("%d:%d ", mine[63], ring[(GetBlockIdx() + 1) % 3 * 16]);
    }
    int main() { for (int i = 0; i < 2; ++i) pass<<<3>>>((int*)GmAlloc(192)); }`);
  assertPrints(report, '2:1 0:2 1:3 '.repeat(2));
});

test("the chip's macros are defined", async () => {
  const source = `__global__ __vector__ void kernel() { printf("%d", __NPU_ARCH__); }
    int main() { kernel<<<1>>>(); }`;
  assertPrints(await runSource(source), '2201');
  assertPrints(await runSource(source, { chip: '950' }), '3510');
});

test("compile errors point at the user's line, also from inside a template of ours", async () => {
  const invalid = { code: 'compile', status: 'invalid' };
  await assertRaises('int main() {\n  return missing; // here\n}', {
    ...invalid,
    message: /undeclared identifier 'missing'/,
  });
  await assertRaises('struct S {};\nint main() {\n  LocalTensor<float> x;\n  Adds(x, x, S(), 1); // here\n}', {
    ...invalid,
    message: /no matching function/,
  });
  await assertRaises('void elsewhere();\nint main() { elsewhere(); }', {
    ...invalid,
    message: /elsewhere\(\) is declared but never defined/,
  });
});

test('a documented name that the model lacks is refused by name', async () => {
  const unsupported = { code: 'unsupported', status: 'unsupported' };
  await assertRaises('int main() {\n  LocalTensor<float> x;\n  AscendC::GetWindowsInAddr(x, x); // here\n}', {
    ...unsupported,
    message: /^GetWindowsInAddr is not modelled/,
  });
  await assertRaises('#include "hccl/hccl.h" // here\nint main() {}', {
    ...unsupported,
    message: /the header hccl\/hccl.h/,
  });
  await assertRaises('int main() {\n  throw 1; // here\n}', { ...unsupported, message: /exceptions/ });
});

// What the chip's compiler refuses. Each line that ends in `// refused` must get `device-language`, and no other.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertPrints, runFiles, runSource } from './support.js';

async function assertRefuses(source, chip) {
  const report = await runSource(source, { chip });
  const expected = source.split('\n').flatMap((line, index) => (line.endsWith('// refused') ? [index + 3] : []));
  const found = report.diagnostics.map(({ code, locations }) =>
    code === 'device-language' ? locations[0].line : code,
  );
  assert.deepEqual([...new Set(found)].sort(), expected.sort(), JSON.stringify(report.diagnostics, null, 1));
  assert.ok(report.diagnostics.every(({ severity, help }) => severity === 'error' && help !== ''));
  return report;
}

const CONVERSIONS = `template <typename T> __aicore__ inline float toFloat(T value) {
      return static_cast<float>(value); // refused
    }
    template <typename T> __aicore__ inline float signedOnly(T value) { return static_cast<float>(value); }
    __global__ __vector__ void kernel(uint32_t n, uint16_t narrow, float x) {
      constexpr uint32_t kFour = 4;
      float sum = toFloat(n) + signedOnly(int32_t(n)) + float(kFour) + (float)sizeof(int);
      sum += (float)(n + 1); // refused
      sum += float(narrow); // refused
      sum += int32_t(uint32_t(x)); // refused
      sum += float(half(n)); // refused
      sum += x / n + static_cast<int32_t>(n * x);
      const float widened = narrow;
      printf("%f\\n", sum + widened);
    }
    int main() { kernel<<<1>>>(2, 3, 5.0f); return float(uint32_t(rand())) < 0; }`;

test('a cast between a float and an unsigned variable is refused, an implicit conversion is not, and the run goes on', async () => {
  const report = await assertRefuses(CONVERSIONS, '910b');
  assert.equal(report.stdout, `${(2 + 2 + 4 + 4 + 3 + 3 + 5 + 2 + 2.5 + 10 + 3).toFixed(6)}\n`);
  assert.equal(report.status, 'fault');
});

test('the 950 takes those casts', () => assertRefuses(CONVERSIONS.replaceAll('// refused', ''), '950'));

test("the host's utilities are refused in a kernel", () =>
  assertRefuses(
    `#include "tiling/platform/platform_ascendc.h"
    #include "utils/log/asc_cpu_log.h"
    __global__ __vector__ void kernel(int n) {
      if (n < 0) platform_ascendc::PlatformAscendCManager::GetInstance(); // refused
      if (n < 0) ASC_CPU_LOG_ERROR("negative"); // refused
    }
    int main() { kernel<<<1>>>(platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNum()); }`,
    '910b',
  ));

test('doubles are refused once constants are folded', () =>
  assertRefuses(
    `__global__ __vector__ void kernel(float x, int n) {
      constexpr double kHalf = 1.0 / 2;
      float a = 0.5, b = float(kHalf * 3), c = x * 0.5f;
      a += x * 0.5; // refused
      double wide = n; // refused
      printf("%f %f %f %d\\n", a, b, c, int(sizeof wide));
    }
    int main() { kernel<<<1>>>(1, 2); return double(rand()) < 0; }`,
    '910b',
  ));

test('host functions, the heap, the library, recursion and virtual functions are refused', () =>
  assertRefuses(
    `#include <algorithm>
    #include <vector>
    int onHost(int n) { return n; }
    constexpr int folded(int n) { return n * 2; }
    __host__ __aicore__ inline int shared(int n) { return n; }
    template <int n> __aicore__ inline int countDown() { if constexpr (n > 0) return countDown<n - 1>(); else return 0; }
    __aicore__ int factorial(int n) {
      return n < 2 ? 1 : n * factorial(n - 1); // refused
    }
    struct Shape { __aicore__ virtual int sides() { return 3; } };
    __global__ __vector__ void kernel(int n) {
      int sum = folded(n) + shared(n) + countDown<3>() + factorial(n) + [&] { return n; }() + std::min(n, 1);
      sum += onHost(n); // refused
      if (n < 0) sum += *new int(1); // refused
      if (n < 0) sum += std::vector<int>(1)[0]; // refused
      int (*volatile pointer)(int) = onHost; // refused
      int values[2]{2, 1};
      std::sort(values, values + 2); // refused
      sum += int(expf(float(n))); // refused
      sum += int(sqrt(float(n)));
      printf("%d\\n", sum + Shape().sides());
    }
    int main() { kernel<<<1>>>(shared(2)); }`.replace('return 3; } };', 'return 3; } }; // refused'),
    '910b',
  ));

test('calls across levels are refused, and so are parameters that a kernel or a SIMT function cannot have', () =>
  assertRefuses(
    `__aicore__ inline int scalar() { return 1; }
    __simt_callee__ inline int perThread() { return 2; }
    __callee__ inline int anywhere() { return 3; }
    __simt_vf__ inline void threads(__gm__ int *out) {
      out[0] = perThread() + anywhere() + int(float(uint32_t(out[1])));
      out[1] = scalar(); // refused
    }
    __simt_vf__ void onStack(int *local) {} // refused
    __global__ __vector__ void byReference(const int &n) {} // refused
    __global__ __vector__ void withObject(int n, std::vector<int> values) {} // refused
    __global__ __vector__ void plain(float *x, dim3 size, const char *text) {}
    __global__ __vector__ void kernel(__gm__ int *out) {
      asc_vf_call<threads>(dim3(1), out);
      printf("%d\\n", scalar() + anywhere());
      printf("%d\\n", perThread()); // refused
    }
    int main() {
      kernel<<<1>>>((int *)GmAlloc(64));
      return scalar() - 1; // refused
    }`,
    '950',
  ));

test('a kernel may call another, as released operators do', async () => {
  const source = `extern "C" __global__ __aicore__ void inner(int n) { printf("%d\\n", n); }
    extern "C" __global__ __aicore__ void outer(int n) { inner(n + 1); }
    int main() { outer<<<1>>>(1); }`;
  assertPrints(await runSource(source), '2\n');
});

test('a host function in another file is named as one, and --checks off takes it', async () => {
  const files = {
    'helper.cpp': 'int bonus() { return 7; }',
    'main.asc': 'int bonus();\n__global__ __vector__ void k() { printf("%d", bonus()); }\nint main() { k<<<1>>>(); }',
  };
  const [{ message, help }] = (await runFiles(files)).report.diagnostics;
  assert.match(`${message} ${help}`, /calls bonus, which has no device qualifier.* Declare it __aicore__/);
  assertPrints((await runFiles(files, { checks: false })).report, '7');
});

test("SIMT's functions in scalar code need a chip with SIMT, and those that scalar code has too do not", async () => {
  const calling = (expression) => `#include "simt_api/asc_simt.h"
    __global__ __vector__ void kernel(int n, float x) { printf("%d\\n", int(${expression})); }
    int main() { kernel<<<1>>>(6, 16.0f); }`;
  const refused = await runSource(calling('__rhadd(n, 3)'), { chip: '910b' });
  assert.deepEqual(
    refused.diagnostics.map(({ code, message }) => [code, message]),
    [['wrong-chip', 'device code calls __rhadd, which only a chip with SIMT has']],
  );
  const onSimt = await runSource(calling('__rhadd(n, 3)'), { chip: '950' });
  assert.deepEqual([onSimt.status, onSimt.stdout], ['ok', '5\n']);
  assert.match(onSimt.diagnostics[0].message, /calls __rhadd, which the manual has only for SIMT threads/);
  const onFloat = await runSource(calling('rsqrtf(x)'), { chip: '910b' });
  assert.deepEqual(
    onFloat.diagnostics.map(({ code, message }) => [code, message]),
    [['wrong-chip', 'device code calls rsqrtf, which only a chip with SIMT has']],
  );
  const besideThreads = await runSource(`${calling('expf(x) + sqrtf(x)')}\n__simt_vf__ void idle() {}`, {
    chip: '950',
  });
  assert.deepEqual(
    besideThreads.diagnostics.map(({ message }) => message),
    ['code outside threads calls expf, which the manual has only for SIMT threads'],
  );
  const copied = await runSource(calling('sizeof(n) + [](hifloat8x2_t pair) { return sizeof pair; }(hifloat8x2_t())'), {
    chip: '950',
  });
  assertPrints(copied, '6\n');
  const shared = await runSource(calling('min(n, 3) + max(n, 3) + abs(-n) + sqrt(x)'), { chip: '910b' });
  assert.deepEqual([shared.status, shared.stdout], ['ok', '19\n']);
});

test('a kernel of threads has their mathematics, although it never asks which thread it is', async () => {
  const source = `__global__ void kernel(float x) { printf("%f", cospif(x) * ::cospif(2 * x)); }
    int main() { kernel<<<1, 1, 0, nullptr>>>(1.0f); }`;
  assertPrints(await runSource(source, { chip: '950' }), '-1.000000');
});

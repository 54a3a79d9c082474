// The two passes, the device's types, address spaces, names and the compiler's messages.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encodeFiles, memoryFiles } from '../../wasm/engine/memory-files.ts';
import { assertPrints, assertRaises, engine, runFiles, runSource } from './support.js';

const COMPILE = { code: 'compile', status: 'invalid' };

/** A kernel.json launches `kernel`, which must leave `value` in its one output. */
async function runKernel(source, kernel, value) {
  const out = { name: 'out', role: 'output', type: 'int32', shape: [1], expected: 'out.txt' };
  const manifest = JSON.stringify({ version: 1, sources: ['k.asc'], kernel, arguments: [out] });
  const { report } = await runFiles({ 'k.asc': source, 'kernel.json': manifest, 'out.txt': String(value) });
  assert.equal(report.status, 'ok', JSON.stringify(report.diagnostics));
  assert.deepEqual([report.outputs[0].compared, report.outputs[0].mismatches], [true, 0]);
  return report;
}

test('integers, pointers and half are as on the device', async () => {
  const source = `static_assert(sizeof(long) == 8 && sizeof(size_t) == 8 && sizeof(GM_ADDR) == 8 && sizeof(half) == 2);
    static_assert(std::is_same_v<int64_t, long> && std::is_same_v<uint64_t, size_t> && !std::is_class_v<half>);
    __global__ __vector__ void kernel(size_t n, half h) {
      printf("%lu %ld %f\\n", n * n, min(int64_t(n) << 20, 1L << 40), float(n > 1 ? h : 0));
      printf("%f\\n", float(half(2048) + h));
    }
    int main() {
      kernel<<<1>>>(65536, half(1));
      std::printf("%ld %zu\\n", -(1L << 40), size_t(1) << 33);
      fprintf(stdout, "%lx\\n", 1UL << 36);
    }`;
  const lines = [`${2 ** 32} ${2 ** 36} 1.000000`, '2048.000000', `${-(2 ** 40)} ${2 ** 33}`, '1000000000'];
  assertPrints(await runSource(source), `${lines.join('\n')}\n`);
});

test('each pass has its own macros, and template kernels are compiled for what the host launches', async () => {
  const source = `#ifdef __NPU_ARCH__
    #define SIDE __NPU_ARCH__
    #else
    #define SIDE 0
    #endif
    namespace outer { struct Pair { int a, b; };
    template <typename T, int n> __global__ __vector__ void kernel(T value) { printf("%d %d %d\\n", SIDE, n, int(sizeof value)); } }
    template <int n> void start() { outer::kernel<outer::Pair, n><<<1>>>(outer::Pair{}); }
    int main() { start<3>(); outer::kernel<half, -1><<<1>>>(half(1)); printf("%d %d\\n", SIDE, __CCE__); }`;
  assertPrints(await runSource(source), '2201 3 8\n2201 -1 2\n0 1\n');
});

test('host code that the run does not use may be unbuildable', async () => {
  const source = `#include <torch/extension.h>
    #include "kernel_operator.h"
    #ifndef __CCE__
    #error
    #endif
    __global__ __vector__ void eight(GM_ADDR out) { *(__gm__ int32_t *)out = 8; }
    at::Tensor binding(const at::Tensor &t) { if (!t.defined()) throw std::runtime_error("no"); return t; }
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("binding", &binding); }`;
  const { diagnostics } = await runKernel(source, 'eight', 8);
  assert.ok(diagnostics.every(({ severity }) => severity === 'note'));
});

test('a kernel may have the names of the C library', () =>
  runKernel(
    `#include "kernel_operator.h"
    constexpr int32_t y1 = 1, index = 2, tik = 0, signbit = 0, INFINITY = 4, EOF = 8, M_PI = 16, Sum_ = 32;
    struct div { int32_t time; };
    extern "C" __global__ __aicore__ void trunc(GM_ADDR out) { *(__gm__ int32_t *)out = y1 + index + INFINITY + EOF + M_PI + Sum_ + div{64}.time; }`,
    'trunc',
    127,
  ));

test('a true clash names both places', async () => {
  const source = `struct TPipe {};
    __global__ __vector__ void kernel() { TPipe pipe; } // here
    int main() {}`;
  const { diagnostics } = await assertRaises(source, { ...COMPILE, message: /'TPipe' is ambiguous.*Rename yours/ });
  const [, own, theirs] = diagnostics[0].locations;
  assert.deepEqual([own.file, own.line], ['main.asc', 3]);
  assert.match(theirs.file, /^<.*\.h>$/);
});

test('a failed overload lists the forms, and a typo gets a suggestion', async () => {
  const calling = (call) => `__global__ __vector__ void kernel() {
      LocalTensor<float> x;
      ${call}; // here
    }
    int main() {}`;
  await assertRaises(calling('Duplicate(x)'), { ...COMPILE, message: /forms exist:\n.*Duplicate\(.*\n.*Duplicate\(/ });
  await assertRaises(calling('Duplicat(x, 1.0f, 8)'), { ...COMPILE, message: /did you mean 'Duplicate'/ });
  await assertRaises(calling('x.GetValeu(0)'), { ...COMPILE, message: /did you mean 'GetValue'/ });
});

test('a column counts what was written, not what macros made of it', async () => {
  const line = '__global__  __vector__ void kernel(GM_ADDR x) {  /* é */ LONG_NAME   +  absent; }';
  const { diagnostics } = await runSource(`#define LONG_NAME (1 + 2 + 3 + 4 + 5)\n${line}\nint main() {}`);
  const column = new TextEncoder().encode(line.slice(0, line.indexOf('absent'))).length + 1;
  assert.deepEqual(diagnostics[0].locations[0], { file: 'main.asc', line: 4, column });
});

test('a pointer does not change its address space without a cast', async () => {
  for (const statement of ['float *p = x', '__ubuf__ float *p = x', 'float local; x = &local']) {
    const source = `__global__ __vector__ void kernel(__gm__ float *x) {
        ${statement}; // here
      }
      int main() {}`;
    await assertRaises(source, { ...COMPILE, message: /address space is part of its type/ });
  }
});

test('block copies in device code are checked', async () => {
  for (const statement of ['memcpy(&local, (const void *)(x + 8), 64)', '__builtin_memset((void *)(x + 8), 0, 64)']) {
    const source = `__global__ __vector__ void kernel(__gm__ float *x) {
        float local[16];
        ${statement}; // here
      }
      int main() { kernel<<<1>>>(GmAlloc(64)); }`;
    await assertRaises(source, { code: 'out-of-bounds', message: /./ });
  }
});

test('the compiler warns of likely faults, and what is unset is not 0', async () => {
  const source = `__aicore__ inline int half_done(int n) { if (n > 0) return 1; }
    struct Kernel { uint32_t count; float scale; };
    __global__ __vector__ void kernel(int n) {
      int unset;
      Kernel op;
      struct { uint16_t blockLen; } params{n};
      printf("%d %d %d %d\\n", unset != 0, op.count != 0, op.scale != op.scale, half_done(n) * params.blockLen);
    }
    int main() { kernel<<<1>>>(2); }`;
  const report = await runSource(source);
  const found = report.diagnostics.map(({ code, severity, locations }) => [locations[0].line, code, severity]);
  assert.deepEqual(
    found.sort(),
    [3, 8, 9].map((line) => [line, 'compiler-warning', 'warning']),
  );
  assert.equal(report.stdout, '1 1 1 2\n');
});

test('signatures and structs are as the compiler sees them', async () => {
  const texts = {
    'types.h': `#define FIELD(name) uint32_t name;
      typedef struct { FIELD(rows) Count columns; } Shape;
      struct Base { bool isLast; };
      namespace my { struct Tiling : Base { Shape shape; float table[4], scale; static int no; int method();
      #if 0
        int dead;
      #endif
      }; }`,
    'a.asc': `using Count = int64_t;
      #include "types.h"
      #define KERNEL(name, ...) __global__ __mix__(1, 2) void name(__VA_ARGS__)
      typedef __gm__ half *Halves;
      #if 0
      __global__ void old(GM_ADDR a) {}
      int main() {}
      #endif
      __global__ void declared(int n);
      namespace my {
      template <typename T, bool fast, int n = 1>
      KERNEL(mine, Halves in, const __gm__ Count *__restrict__ indices, GM_ADDR, Tiling tiling, T alpha) { wrong code; }
      }`,
  };
  const { value } = await engine.frontEnd.describe(memoryFiles(encodeFiles(texts)), {}, ['a.asc']);
  const parameters = [
    ['in', 'half', true],
    ['indices', 'long', true],
    ['argument3', 'uint8_t', true],
    ['tiling', 'my::Tiling', false],
    ['alpha', 'T', false],
  ].map(([name, type, isPointer]) => ({ name, type, isPointer }));
  assert.deepEqual(value.kernels, [
    { file: 'a.asc', name: 'my::mine', parameters, templateParameters: ['typename', 'bool'] },
  ]);
  assert.deepEqual(value.structs['my::Tiling'], ['isLast', 'shape.rows', 'shape.columns', 'scale']);
  assert.equal(value.hasMain, false);
});

test('a template kernel may take an instance of a function, and pointers whose types the host deduces', async () => {
  const source = `template <int value> __simt_vf__ void put(__gm__ int *out) { out[value] = value + 1; }
    template <auto function, typename... Arguments> __global__ __vector__ void kernel(Arguments... arguments) {
      asc_vf_call<function>(dim3(1), arguments...);
    }
    int main() {
      int *out = (int *)GmAlloc(8);
      kernel<put<0>><<<1>>>(out);
      kernel<put<1>><<<1>>>(out);
      printf("%d %d", out[0], out[1]);
    }`;
  assertPrints(await runSource(source, { chip: '950' }), '1 2');
});

test('a string literal is in GM', async () => {
  const source = `__aicore__ inline void say(__gm__ const char *format, const __gm__ char *text) { printf(format, text); }
    __global__ __vector__ void kernel() { say("%s!", "hello"); }
    int main() { kernel<<<1>>>(); }`;
  assertPrints(await runSource(source), 'hello!');
});

test('host loops give their plain results when they are vectorised, and with half among them', async () => {
  const source = `#include <vector>
int main() {
  volatile int count = 1001;
  std::vector<half> halves(count);
  std::vector<float> floats(count);
  for (size_t i = 0; i < floats.size(); ++i) floats[i] = int(i % 7) - 3;
  for (size_t i = 0; i < floats.size(); ++i) halves[i] = floats[i];
  for (half &each : halves) each = std::max(static_cast<float>(each), 0.0F);
  for (float &each : floats) each = half(each) < half(1.0F) ? each * 0.1F : 2;
  float sum = 0;
  for (size_t i = 0; i < floats.size(); ++i) sum += floats[i] + halves[i];
  printf("%.9g", sum);
}`;
  let sum = 0;
  for (let i = 0; i < 1001; i++) {
    const x = (i % 7) - 3;
    sum = Math.fround(sum + Math.fround((x < 1 ? Math.fround(x * Math.fround(0.1)) : 2) + Math.max(x, 0)));
  }
  assertPrints(await runSource(source), `${Number(sum.toPrecision(9))}`);
});

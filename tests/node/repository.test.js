// Finding targets, and running them with no manifest.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { overBudget } from '../../wasm/engine/budget.ts';
import { encodeFiles, memoryFiles } from '../../wasm/engine/memory-files.ts';
import { input, output, stamp } from './stamp.js';
import { aicore, codesOf, engine, runFiles, scratchFolder } from './support.js';

const kernel = (name, body = '*(__gm__ int32_t *)out = 1;') =>
  `#include "kernel_operator.h"\n__global__ __aicore__ void ${name}(GM_ADDR out) { ${body} }\n`;

async function targetsOf(texts, path = '') {
  const { value } = await engine.frontEnd.findTargets(memoryFiles(encodeFiles(texts)), {
    path,
    target: '',
    wantsAll: true,
  });
  return value.map((target) => ({ ...target, manifest: JSON.parse(target.manifest) }));
}

const guessesIn = ({ stages: [first] }) =>
  first?.title === 'Guessed' ? Object.fromEntries(first.rows.map(({ name, value }) => [name, value])) : undefined;

test('every kind of target is found once, under a name of its own', async () => {
  const found = await targetsOf({
    ...stamp({ folder: 'ops/a/' }),
    ...stamp({ folder: 'ops/a/', type: 'StampGrad', name: 'stamp_grad' }),
    'demo/main.cpp': 'void mark_do();\nint main() { mark_do(); }',
    'demo/device/mark.cpp': kernel('mark'),
    'one/k.cpp': `${kernel('add')}// __global__ void old() {}\n__global__ __aicore__ void declared(int);`,
    'two/k.cpp': '__global__ __mix__(1, 2) void add(GM_ADDR out) {}',
    'own/kernel.json': '{"version": 1, "sources": ["k.cpp"]}',
    'own/k.cpp': kernel('mine'),
    'tools/plain.cpp': 'int main() {}',
    'tik/s.py': 't.BuildCCE("s", [], [])',
    'out/CMakeCache.txt': '',
    'out/copy.cpp': kernel('copied'),
  });
  assert.deepEqual(
    found.map(({ kind, name }) => `${kind} ${name}`),
    [
      'program demo/main.cpp',
      'kernel one/k.cpp:add',
      'operator Stamp',
      'operator StampGrad',
      'project own',
      'script tik/s.py',
      'kernel two/k.cpp:add',
    ],
  );
  assert.deepEqual(found[0].manifest.sources, ['demo/main.cpp', 'demo/device/mark.cpp']);
});

test("a target gets the nearest headers, and CMake's unconditional defines and chip", async () => {
  const [{ root, manifest }] = await targetsOf(
    {
      'CMakeLists.txt': `set(SOC_VERSION "Ascend950PR_9599" CACHE STRING "chip") # add_definitions(-DNO=1)
        set(WIDTH 16)
        ADD_DEFINITIONS(-DTILE=\${WIDTH} -DUNUSED=1)
        if(SIMULATE)\n add_definitions(-DSIMULATED)\n endif()
        add_library(other other.cpp)\n target_compile_definitions(other PRIVATE OTHERS=1)`,
      'include/lib/a.h': '#include "flat.h"',
      'src/common/flat.h': 'TILE SIMULATED OTHERS NO',
      'mocks/acl/acl.h': '',
      'mocks/securec.h': '',
      'src/k/k.cpp': `#include "lib/a.h"\n#include "acl/acl.h"\n#include "securec.h"\n${kernel('k')}`,
    },
    'src/k',
  );
  assert.deepEqual(
    [root, manifest],
    [
      '',
      {
        version: 1,
        chip: '950',
        sources: ['src/k/k.cpp'],
        includes: ['include', 'src/common'],
        parameters: { TILE: { default: '16', define: 'TILE' } },
      },
    ],
  );
});

test('host and kernel come from the variant of the chip', async () => {
  const saying = (word, more) =>
    stamp({
      tile: `printf("${word} host\\n");`,
      body: `printf("${word} kernel\\n");`,
      ports: input('x') + output('x'),
      parameters: 'GM_ADDR x, GM_ADDR y',
      ...more,
    });
  const [generic, newer] = [saying('generic'), saying('newer', { variant: 'arch35/', chips: ['ascend950'] })];
  const heard = async (files, chip) => (await runFiles(files, { chip })).report;
  assert.equal((await heard({ ...generic, ...newer })).stdout, 'generic host\ngeneric kernel\n');
  assert.equal((await heard({ ...generic, ...newer }, '950')).stdout, 'newer host\nnewer kernel\n');
  assert.equal((await heard(newer)).chip, '950');
  assert.match((await heard(newer, '910b')).diagnostics[0].message, /no host code for the 910b/);
});

test('shapes and attributes are found that the tiling function accepts', async () => {
  const files = stamp({
    ports: `${input('x')}${input('boxes')}${output('y')} Attr("groups").Int();`,
    parameters: 'GM_ADDR x, GM_ADDR boxes, GM_ADDR y',
    infer: '',
    tile: `if (x.GetDim(2) == 0) return ge::GRAPH_FAILED;
      const gert::Shape &boxes = c->GetInputShape(1)->GetStorageShape();
      if (boxes.GetDimNum() != 1) return ge::GRAPH_FAILED;
      if (boxes.GetDim(0) != 7) return ge::GRAPH_FAILED;
      if (*c->GetAttrs()->GetInt(0) != 3) return ge::GRAPH_FAILED;
      if (!(c->GetOutputShape(0)->GetStorageShape().GetDim(2) > 0)) return ge::GRAPH_FAILED;`,
  });
  const { report } = await runFiles(files);
  const { x_shape, y_shape, boxes_shape, groups, data } = guessesIn(report);
  assert.deepEqual(
    [report.status, x_shape.split(',').length, y_shape, boxes_shape, groups],
    ['ok', 3, x_shape, '7', '3'],
  );
  assert.match(data, /no reference/);
  const set = { x_shape: '4,4', boxes_shape: '7', y_shape: '4,4', groups: '3' };
  const given = (await runFiles(files, { set })).report;
  assert.deepEqual([given.status, guessesIn(given)], ['fault', undefined]);
  assert.match(given.diagnostics[0].message, /axis 2 of 'x', which has 2/);
});

test('a failure is blamed on a guess only if a guess can cause it', async () => {
  const overrun = stamp({ body: 'for (uint32_t i = 0; i <= t.n; ++i) ((__gm__ DTYPE_Y *)y)[i] = 1;' });
  const { report } = await runFiles(overrun);
  assert.deepEqual([report.status, codesOf(report)], ['invalid', ['error guessed-input', 'warning out-of-bounds']]);
  assert.match(report.diagnostics[0].help, /--set x_shape=64,64/);
  assert.deepEqual(codesOf((await runFiles(overrun, { set: { x_shape: '64,64' } })).report), ['error out-of-bounds']);

  const small = stamp({
    body: 'for (uint32_t i = 0; i < (t.n > 256 ? t.n + 1 : t.n); ++i) ((__gm__ DTYPE_Y *)y)[i] = 1;',
  });
  const later = (await runFiles(small)).report;
  assert.deepEqual(
    [later.status, guessesIn(later).x_shape, codesOf(later)],
    ['ok', '16,16', ['warning guessed-input']],
  );
  assert.match(later.diagnostics[0].help, /--set x_shape=64,64/);

  const misuse = kernel(
    'k',
    'AscendC::TPipe pipe; AscendC::TQue<AscendC::TPosition::VECIN, 1> queue; queue.AllocTensor<half>();',
  );
  assert.equal((await runFiles({ 'k.cpp': misuse })).report.status, 'fault');
});

test('a bare kernel runs from its signature, and each guess can be set', async () => {
  const files = {
    'k.cpp': `#include "kernel_operator.h"
      __global__ __aicore__ void total(__gm__ int32_t *x, __gm__ int32_t *out, uint32_t count, float scale) {
        uint32_t totalLength = 1;
        AscendC::printf("%u %.2f\\n", count, scale);
        *out = x[count - 1];
      }`,
  };
  const { report } = await runFiles(files, { set: { count: '8', scale: '0.25' } });
  assert.deepEqual([report.status, report.stdout, report.outputs[0].shape], ['ok', '8 0.25\n', [1]]);
  assert.deepEqual(Object.keys(guessesIn(report)), ['blocks', 'x_shape', 'x_type', 'out_shape', 'out_type', 'data']);
});

test('a missing input is named, with the script that makes it', async () => {
  const main = '#include <fstream>\nint main() { return !std::ifstream("./input/x.bin"); }';
  const files = { 'main.cpp': main, 'scripts/verify.py': '', 'scripts/make.py': 'x.tofile("input/x.bin")' };
  const { report } = await runFiles(files);
  assert.equal(report.status, 'invalid');
  assert.match(
    `${report.diagnostics[0].message} ${report.diagnostics[0].help}`,
    /reads input\/x\.bin.*scripts\/make\.py/,
  );
  assert.deepEqual((await runFiles({ ...files, 'input/x.bin': '1' })).report.diagnostics, []);
});

test('check, --target and init work on a repository on disk', (context) => {
  const folder = scratchFolder(context, {
    'repo/LICENSE': '',
    'repo/include/step.h': '#define STEP 1',
    ...stamp({
      folder: 'repo/ops/stamp/',
      head: '#include "step.h"',
      tile: 'if (x.GetDim(2) == 0) return ge::GRAPH_FAILED;',
    }),
    'repo/bad.cpp': kernel('bad', 'nothing();'),
    'repo/log/main.cpp': `${kernel('k')}#include <fstream>\nint main() { std::ofstream("said.txt") << "hello"; }`,
  });
  const inRepo = (...args) => aicore(args, join(folder, 'repo'));
  const checked = inRepo('check', '.', '--json');
  const { status, targets } = JSON.parse(checked.stdout);
  assert.deepEqual(
    [checked.status, status, targets.map((each) => [each.name, each.kind, each.status, each.diagnostics[0]?.code])],
    [
      2,
      'invalid',
      [
        ['bad', 'kernel', 'invalid', 'compile'],
        ['log/main.cpp', 'program', 'ok', undefined],
        ['Stamp', 'operator', 'ok', undefined],
      ],
    ],
  );
  assert.match(
    inRepo('run', '.', '--target', 'Stomp').stdout,
    /no target named 'Stomp'[\s\S]*bad, log\/main.cpp, Stamp/,
  );
  assert.equal(inRepo('run', '.', '--target', 'log/main.cpp').status, 0);
  assert.equal(readFileSync(join(folder, 'repo/log/said.txt'), 'utf8'), 'hello');

  assert.equal(inRepo('init', 'ops/stamp').status, 0);
  const manifest = JSON.parse(readFileSync(join(folder, 'repo/ops/stamp/kernel.json'), 'utf8'));
  assert.deepEqual([manifest.root, manifest.folder, manifest.includes], ['../..', 'ops/stamp', ['include']]);
  const report = JSON.parse(inRepo('run', 'ops/stamp', '--json').stdout);
  assert.deepEqual([report.status, guessesIn(report), report.outputs[0].shape.length], ['ok', undefined, 3]);
  assert.match(inRepo('init', 'ops/stamp').stdout, /exists already/);
});

test('a tensor that is overrun gets more axes', async () => {
  const { report } = await runFiles(
    stamp({
      ports: input('x') + input('pairs') + output('y'),
      parameters: 'GM_ADDR x, GM_ADDR pairs, GM_ADDR y',
      body: 'for (uint32_t i = 0; i < t.n; ++i) ((__gm__ DTYPE_Y *)y)[i] = ((__gm__ DTYPE_X *)pairs)[2 * i + 1];',
    }),
  );
  const { x_shape, pairs_shape } = guessesIn(report);
  assert.deepEqual([report.status, x_shape, pairs_shape], ['ok', '16,16', '16,16,16']);
});

test('undefined values that no size cures are a fault, with a note of the guess', async () => {
  const body = `TPipe pipe; TBuf<> buffer; pipe.InitBuffer(buffer, 32);
    const auto value = buffer.Get<DTYPE_Y>().GetValue(0);
    for (uint32_t i = 0; i < t.n; ++i) ((__gm__ DTYPE_Y *)y)[i] = value;`;
  const { report } = await runFiles(stamp({ body }));
  assert.deepEqual([report.status, codesOf(report)], ['fault', ['error uninitialized', 'note guessed-input']]);
});

test('a launch that runs out of time on guessed arguments is not called a fault', () => {
  const { report } = overBudget('running', 60, '', { printed: { stdout: '', stderr: '' }, isGuessed: true });
  assert.deepEqual([report.status, codesOf(report)], ['invalid', ['error guessed-input', 'warning limit']]);
});

test('an input that holds a count gets one that fills the output', async () => {
  const { report } = await runFiles(
    stamp({
      ports: `${input('x')} Input("used").DataType({ge::DT_INT32, ge::DT_INT32}).Format({ge::FORMAT_ND}); ${output('y')}`,
      parameters: 'GM_ADDR x, GM_ADDR used, GM_ADDR y',
      body: 'for (int32_t i = 0; i < *(__gm__ int32_t *)used * 64; ++i) ((__gm__ DTYPE_Y *)y)[i] = 1;',
    }),
  );
  assert.deepEqual([report.status, guessesIn(report).integerFill], ['ok', '64']);
});

test("an operator's kernel is found in a folder beside its host's", async () => {
  const [host, device] = Object.values(stamp());
  const found = await targetsOf({ 'a/op_host/stamp.cpp': host, 'stamp/op_kernel/stamp.cpp': device });
  assert.deepEqual(
    found.map(({ name, manifest }) => [name, JSON.stringify(manifest).includes('stamp/op_kernel/stamp.cpp')]),
    [['Stamp', true]],
  );
});

test('a bare kernel that follows a table of pointers is given one', async () => {
  const { report } = await runFiles({
    'k.cpp': `#include "kernel_operator.h"
      __global__ __aicore__ void follow(__gm__ float *__gm__ *rows, __gm__ float *out, uint32_t n) {
        if (AscendC::GetBlockIdx() == 0) for (uint32_t i = 0; i < n; ++i) out[i] = *rows[i];
      }`,
  });
  assert.deepEqual([report.status, codesOf(report).filter((code) => code.startsWith('error'))], ['ok', []]);
});

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { generateProject } from '../../wasm/engine/generate.ts';
import { memoryFiles } from '../../wasm/engine/memory-files.ts';
import { readGenerator } from '../../wasm/node/assets.ts';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { aicore, engine, inRoot, runFiles, scratchFolder } from './support.js';

const rowsOf = (report, title) =>
  Object.fromEntries(report.stages.find((stage) => stage.title === title).rows.map(({ name, value }) => [name, value]));
const runAdd = async (set, chip) => (await engine.run(diskFiles(inRoot('kernels/add_operator')), { set, chip })).report;
const generate = (json, options) =>
  generateProject(
    new WebAssembly.Module(readGenerator()),
    'op.json',
    typeof json === 'string' ? json : JSON.stringify(json),
    options,
  );

function assertMatches(report) {
  assert.deepEqual(report.diagnostics, []);
  assert.deepEqual([report.outputs[0].compared, report.outputs[0].mismatches], [true, 0]);
}

function assertFails(report, code, message, file) {
  assert.equal(report.diagnostics[0]?.code, code, JSON.stringify(report.diagnostics));
  assert.match(report.diagnostics[0].message, message);
  if (file) assert.equal(report.diagnostics[0].locations[0].file, file);
}

test('the gallery operator adds tensors of any shape', async () => {
  for (const shape of [[1], [15], [3, 1001], [2049], [7, 5, 997], [0], [1000003]]) {
    const report = await runAdd({ shape: shape.join('x') }, shape.length > 1 ? '950' : '910b');
    assertMatches(report);
    assert.deepEqual(report.outputs[0].shape, shape);
    assert.equal(report.launches[0].gmBytesWritten, 2 * shape.reduce((a, b) => a * b));
  }
  const integers = await runAdd({ dtype: 'int32', shape: '77' });
  assertMatches(integers);
  assert.equal(rowsOf(integers, 'Inference').z, 'int32 [77]');
});

test('tiling fields and the block count can be overridden', async () => {
  const report = await runAdd({ shape: '4096', 'tiling.tileLength': '256', 'tiling.blocks': '4' });
  assertMatches(report);
  assert.deepEqual([report.launches[0].blocks, report.launches[0].instructions.V], [4, 4096 / 256]);
  assert.match(rowsOf(report, 'Tiling').tileLength, /^256 \(in place of \d+\)$/);
  assertFails(await runAdd({ 'tiling.totalLength': '16000' }), 'unwritten-output', /384 of the 16384/);
  assertFails(await runAdd({ 'tiling.tileLength': '-1' }), 'invalid-input', /does not fit uint32_t/);
  assertFails(await runAdd({ 'tiling.blocks': 'many' }), 'invalid-input', /auto or a whole number/);
  assertFails(await runAdd({ shape: '8,two' }), 'invalid-input', /not a shape/);
});

const PROBE = {
  'op_host/probe_tiling.h': `#include "register/tilingdata_base.h"
namespace optiling {
constexpr int kAxes = 3;
BEGIN_TILING_DATA_DEF(Inner)
  TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(InnerOp, Inner)
BEGIN_TILING_DATA_DEF(Wide)
  TILING_DATA_FIELD_DEF(uint8_t, hasBias);
  TILING_DATA_FIELD_DEF_ARR(int64_t, kAxes, axes);
  TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Probe, Wide)
BEGIN_TILING_DATA_DEF(Narrow)
  TILING_DATA_FIELD_DEF(uint32_t, cores);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Probe_2, Narrow)
}`,
  'op_host/probe.cpp': `#include "probe_tiling.h"
#include "register/op_def_registry.h"
template <typename T> static void save(gert::TilingContext *context, T &data) {
  data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(data.GetDataSize());
}
static ge::graphStatus Tile(gert::TilingContext *context) {
  const gert::RuntimeAttrs *attrs = context->GetAttrs();
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const std::string mode = attrs->GetStr(2);
  if (mode == "fail") return ge::GRAPH_FAILED;
  optiling::Wide wide;
  wide.set_hasBias(context->GetOptionalInputShape(1) != nullptr);
  wide.set_axes(attrs->GetListInt(0)->GetData());
  wide.inner.set_scale(*attrs->GetFloat(1));
  optiling::Narrow narrow;
  narrow.set_cores(platform.GetCoreNumAiv());
  if (mode == "wide") save(context, wide);
  if (mode == "narrow") save(context, narrow);
  context->SetNeedAtomic(true);
  context->SetTilingKey(mode == "narrow" ? 2 : 1);
  context->SetBlockDim(1);
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + 64;
  return ge::GRAPH_SUCCESS;
}
static ge::graphStatus Types(gert::InferDataTypeContext *context) { return context->SetOutputDataType(0, ge::DT_FLOAT); }
namespace ops {
class Probe : public OpDef {
public:
  explicit Probe(const char *name) : OpDef(name) {
    this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_INT8}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    this->Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_INT32});
    this->Output("y").DataType({ge::DT_FLOAT, ge::DT_INT32}).Follow("x", FollowType::SHAPE).InitValue(0);
    this->Attr("axes").AttrType(OPTIONAL).ListInt({4, 5, 6});
    this->Attr("scale").AttrType(OPTIONAL).Float(0.5f);
    this->Attr("mode").AttrType(OPTIONAL).String("wide");
    this->SetInferDataType(Types).AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Probe);
}`,
  'op_kernel/probe.cpp': `#include "kernel_operator.h"
extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
#if ORIG_DTYPE_X == DT_FLOAT16 && FORMAT_X == FORMAT_ND
  AscendC::printf("%d %d ", int(sizeof(DTYPE_Y)), int(tik2::GetUserWorkspace(workspace) == tik2::ParamOffset<half>(workspace, 8)));
#endif
  if (TILING_KEY_IS(1)) {
    GET_TILING_DATA(data, tiling);
    GET_TILING_DATA_MEMBER(Wide, inner, inner, tiling);
    AscendC::printf("%d %d %d %d", int(data.hasBias), int(bias != nullptr), int(data.axes[2]), int(inner.scale * 10));
  } else if (TILING_KEY_IS(2)) {
    GET_TILING_DATA_WITH_STRUCT(Narrow, data, tiling);
    AscendC::printf("%d", int(data.cores));
  }
}`,
};
const runProbe = async (set, chip) => (await runFiles(PROBE, { set, chip })).report;

test('a folder with no manifest runs, with macro tiling data, attributes, keys and an optional input', async () => {
  const report = await runProbe({ x_shape: '2,3' });
  assert.deepEqual([report.diagnostics, report.stdout], [[], '4 1 1 1 6 5']);
  assert.deepEqual([report.outputs[0].type, report.outputs[0].shape], ['float', [2, 3]]);
  assert.equal(rowsOf(report, 'Tiling').axes, '[4, 5, 6]');
  assert.equal((await runProbe({ bias_shape: 'none', axes: '[7, 8, 9]', scale: '2' })).stdout, '4 1 0 0 9 20');
  assert.equal((await runProbe({ 'tiling.inner.scale': '0.25', 'tiling.axes': '1,2,3' })).stdout, '4 1 1 1 3 2');
  assert.equal((await runProbe({ mode: 'narrow' })).stdout, '4 1 48');
  assertFails(await runProbe({}, '950'), 'wrong-chip', /configured for ascend910b/, 'op_host/probe.cpp');
});

test('each stage of an operator names its own faults', async () => {
  const host = 'op_host/probe.cpp';
  const sized = { x_shape: '64,64', bias_shape: '64,64' };
  assertFails(await runProbe({ bias_type: 'int32' }), 'invalid-input', /does not take x float16, bias int32/, host);
  assertFails(await runProbe({ x_shape: 'none' }), 'invalid-input', /requires the tensor 'x'/, host);
  assertFails(await runProbe({ axes: '[1.5]' }), 'invalid-input', /not a value of ListInt/, host);
  assertFails(await runProbe({ x_type: 'int8', bias_type: 'int32' }), 'wrong-type', /'y' float32.*has int32/, host);
  assertFails(await runProbe({ ...sized, mode: 'fail' }), 'assertion', /the tiling function returns a failure/, host);
  assertFails(
    await runProbe({ ...sized, mode: 'unsaved' }),
    'out-of-bounds',
    /reads 40 bytes.*saved 0/,
    'op_kernel/probe.cpp',
  );
  assertFails(await runProbe({ ...sized, 'tiling.cores': '3' }), 'invalid-input', /tiling data of key 1/);
});

const tensor = (name, type = ['fp16']) => ({ name, param_type: 'required', format: ['NCHW'], type });
const CONV = {
  op: 'Conv2D',
  input_desc: [tensor('x'), tensor('filter')],
  output_desc: [tensor('y')],
  attr: [
    { name: 'strides', param_type: 'required', type: 'list_int' },
    { name: 'pads', param_type: 'required', type: 'list_int' },
    { name: 'dilations', param_type: 'optional', type: 'list_int', default_value: [1, 1, 1, 1] },
  ],
};

test('gen writes a project that runs and infers shapes, and replaces nothing', async (context) => {
  const folder = scratchFolder(context, { 'conv.json': JSON.stringify([CONV]) });
  assert.equal(aicore(['gen', 'conv.json', '--out', 'conv'], folder).status, 0);
  assert.match(
    readFileSync(join(folder, 'conv/op_kernel/conv2_d.cpp'), 'utf8'),
    /void conv2_d\(GM_ADDR x, GM_ADDR filter/,
  );
  const { report } = await engine.run(diskFiles(join(folder, 'conv')), { set: { x_shape: '2,3,5,7' } });
  assert.deepEqual(report.diagnostics, []);
  assert.deepEqual([report.outputs[0].type, report.outputs[0].shape], ['half', [2, 3, 5, 7]]);
  assert.equal(rowsOf(report, 'Prototype').dilations, '[1, 1, 1, 1]');
  const again = aicore(['gen', 'conv.json', '--out', 'conv'], folder);
  assert.deepEqual([again.status, /exists already/.test(again.stdout)], [2, true]);
});

test('gen reads JSON as people write it', async () => {
  const { value } = await generate(`\ufeff{ // one operator, with no list
    "op": "CastUp", "language": "cpp",
    "input_desc": { "name": "x", "format": "nd", "type": ["FP16", "int8",] },
    "output_desc": [{ "name": "y", "type": "float, int32" }],
    "attr": [{ "name": "alpha", "param_type": "Optional", "type": ["Float"], "default_value": "0.1" },
             { "name": "pads", "param_type": "optional", "type": "listListInt", "default_value": [[1, 2], [3]] }] }`);
  const { report } = await engine.run(memoryFiles(value), { set: { x_type: 'int8', x_shape: '5' } });
  assert.deepEqual([report.diagnostics, report.outputs[0].type], [[], 'int32_t']);
  assert.deepEqual([rowsOf(report, 'Prototype').alpha, rowsOf(report, 'Prototype').pads], ['0.1', '[[1, 2], [3]]']);
});

test('gen names a bad field by its path', async () => {
  for (const [change, message] of [
    [{ input_desc: [tensor('x'), tensor('w', ['fp17'])] }, /\[0\]\.input_desc\[1\]\.type\[0\] in op\.json is 'fp17'/],
    [{ output_desc: [] }, /\[0\]\.output_desc .*at least one output/],
    [{ op: 'conv_2d' }, /\[0\]\.op .*UpperCamelCase/],
    [{ attr: [{ name: 'n', type: 'int', default_value: 'two' }] }, /attr\[0\]\.default_value .*not a value of Int/],
    [{ inputs: [] }, /\[0\]\.inputs .*not a known field/],
    [{ input_desc: [tensor('x', ['fp16', 'fp32']), tensor('w', ['int8', 'fp16', 'fp32'])] }, /'x' lists 2 types/],
  ])
    assertFails((await generate([{ ...CONV, ...change }])).report, 'invalid-input', message, 'op.json');
  assertFails((await generate([CONV, { ...CONV, op: 'Other' }])).report, 'invalid-input', /several operators/);
});

test('both rules from an operator type to a file name hold', async () => {
  for (const [op, tik, ascendC = tik] of [
    ['Abc', 'abc'],
    ['AbcDef', 'abc_def'],
    ['ABCDef', 'abc_def'],
    ['ABC2dEF', 'abc2d_ef'],
    ['MatmulTik', 'matmul_tik'],
    ['Abc2DEf', 'abc2d_ef', 'abc2_d_ef'],
    ['Abc2DEF', 'abc2def', 'abc2_def'],
  ]) {
    assert.ok((await generate({ ...CONV, op }, { language: 'py' })).value.has(`tbe/impl/${tik}.py`), op);
    assert.ok((await generate({ ...CONV, op })).value.has(`op_kernel/${ascendC}.cpp`), op);
  }
});

test('the older form runs, and a prototype that disagrees with its kernel is reported', async () => {
  const { value: files } = await generate({ ...CONV, output_desc: [tensor('y', ['float'])] }, { language: 'py' });
  const run = async (path, from, to) => {
    const text = Buffer.from(files.get(path)).toString().replace(from, to);
    return (
      await engine.run(memoryFiles(new Map([...files, [path, Buffer.from(text)]])), { set: { x_shape: '1,2,3,4' } })
    ).report;
  };
  const ini = 'tbe/op_info_cfg/ai_core/ascend310/conv2d.ini';
  const report = await run(ini, /=(.*)\n/g, ' = $1 ; a comment\r\n');
  assert.deepEqual([report.diagnostics, report.chip], [[], '310']);
  assert.deepEqual([report.outputs[0].type, report.outputs[0].shape], ['float', [1, 2, 3, 4]]);

  const copied = await run('op_proto/conv2d.cc', 'ge::DT_FLOAT', 'op.GetInputDesc("x").GetDataType()');
  assertFails(copied, 'wrong-type', /makes 'y' float16, but the kernel's 'y_gm' is float32/, 'op_proto/conv2d.cc');
  assert.deepEqual([copied.diagnostics[0].locations[1].file, copied.launches.length], ['tbe/impl/conv2d.py', 1]);
  const { status, diagnostics } = await run(ini, 'output0.dtype=float', 'output0.dtype=int32');
  assert.deepEqual([status, diagnostics[0].severity, diagnostics[1].code], ['fault', 'warning', 'wrong-type']);
  assert.match(diagnostics[0].message, /REG_OP does not/);
  assertFails(await run(ini, 'input1.dtype=float16', 'input1.dtype=flaot16'), 'invalid-input', /input1\.dtype/, ini);
});

test('the prototype and the tiling struct may come from macros, helpers, aliases and bases', async () => {
  const files = {
    'op_kernel/tiling.h': `#pragma once
      #define NUMBERS(type, ...) type __VA_ARGS__;
      template <typename T> struct Range { NUMBERS(T, low, high) };
      struct Common { uint32_t length; };
      typedef Range<int16_t> Limits;
      namespace mine { struct Tiling : Common {
        Limits limits;
      #if 0
        float dead;
      #endif
      }; }`,
    'op_kernel/entry.cpp': `#include "tiling.h"
      #define ENTRY(name) extern "C" __global__ __aicore__ void name##_entry
      using namespace mine;
      ENTRY(clip)(GM_ADDR x0, GM_ADDR x1, GM_ADDR workspace, GM_ADDR tiling) {
      #if 0
        REGISTER_TILING_DEFAULT(Common);
      #endif
        REGISTER_TILING_DEFAULT(Tiling);
        GET_TILING_DATA(data, tiling);
        printf("%d %d %d", int(sizeof(DTYPE_X1)), data.length, data.limits.high);
      }`,
    'op_host/clip.cpp': `#include "../op_kernel/tiling.h"
      #include "register/op_def_registry.h"
      static ge::graphStatus tile(gert::TilingContext *context) {
        *context->GetTilingData<mine::Tiling>() = {{uint32_t(*context->GetAttrs()->GetInt(0))}, {1, 2}};
        return context->SetBlockDim(1);
      }
      static void describe(ops::OpParamDef &port, int index) {
        port.ParamType(ops::REQUIRED).DataType({index == 0 ? ge::DT_FLOAT : ge::DT_INT64}).Format({ge::FORMAT_ND});
      }
      using Definition = ops::OpDef;
      #define DEFINE(Type) struct Type : Definition { explicit Type(const char *name); }; OP_ADD(Type); \\
        Type::Type(const char *name) : Definition(name)
      DEFINE(Clip) {
        for (int i = 0; i < 2; ++i) describe(Input(("x" + std::to_string(i)).c_str()), i);
      #ifdef NEVER
        Input("dead");
      #endif
        Attr("length").AttrType(ops::OPTIONAL).Int(6 * 7);
        ops::OpAICoreConfig config;
        config.ExtendCfgInfo("opInterface.value", (std::string("clip") + "_entry").c_str());
        AICore().SetTiling(tile).AddConfig("ascend910b", config);
      }`,
  };
  const { report, parameters } = await runFiles(files, { set: { 'tiling.limits.high': '9' } });
  assert.deepEqual([report.diagnostics, report.stdout], [[], '8 42 9']);
  assert.deepEqual(
    parameters.map(({ name }) => name).filter((name) => name.startsWith('tiling.')),
    ['blocks', 'length', 'limits.low', 'limits.high'].map((field) => `tiling.${field}`),
  );
  assertFails(
    (await runFiles(files, { set: { 'tiling.dead': '1' } })).report,
    'invalid-input',
    /no parameter 'tiling.dead'/,
  );
});

test("a fault in the prototype's code is named, at its line", async () => {
  const run = async (statement) => {
    const host = `#include "register/op_def_registry.h"
      struct Foo : ops::OpDef { explicit Foo(const char *name) : OpDef(name) { ${statement}; } }; OP_ADD(Foo);`;
    const kernel = '#if 0\nextern "C" __global__ __aicore__ void foo(GM_ADDR x) {}\n#endif';
    return (await runFiles({ 'op_host/foo.cpp': host, 'op_kernel/foo.cpp': kernel })).report;
  };
  assertFails(await run('Inptu("x")'), 'compile', /Inptu/, 'op_host/foo.cpp');
  assertFails(await run('Attr("a b").Int()'), 'invalid-input', /'a b' cannot be the name/, 'op_host/foo.cpp');
  assertFails(
    await run('Input("x").DataType({ge::DT_FLOAT})'),
    'invalid-input',
    /no kernel named foo/,
    'op_host/foo.cpp',
  );
});

test('every combination of types can be chosen, and a shape may have a full-width comma', async () => {
  const port = (name, ...type) => ({ name, format: ['ND'], type });
  const { value } = await generate([
    {
      op: 'Mixed',
      input_desc: [port('x', 'fp16', 'int8', 'fp16'), port('bias', 'float', 'int32', 'float')],
      output_desc: [port('y', 'fp16', 'int32', 'float')],
    },
  ]);
  for (const [set, type] of [
    [{}, 'half'],
    [{ x_type: 'int8' }, 'int32_t'],
    [{ y_type: 'float32' }, 'float'],
  ]) {
    const { report } = await engine.run(memoryFiles(value), { set: { ...set, x_shape: '2，8' } });
    assert.deepEqual(
      [report.status, report.outputs[0]?.type, report.outputs[0]?.shape],
      ['ok', type, [2, 8]],
      JSON.stringify(report.diagnostics),
    );
  }
});

// Template keys, lists of tensors, computed shapes, absent tensors and aclnn calls.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ADDS_ONE, input, output, stamp } from './stamp.js';
import { assertPrints, runFiles } from './support.js';

const reportOf = async (files, set) => (await runFiles(files, { set })).report;

test('a template key chooses the instance of the kernel', async () => {
  const files = stamp({
    head: `#include "ascendc/host_api/tiling/template_argument.h"
      ASCENDC_TPL_ARGS_DECL(Stamp, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT32),
        ASCENDC_TPL_UINT_DECL(N, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 2, 4, 100), ASCENDC_TPL_BOOL_DECL(WIDE, 0, 1));
      ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_INT32),
        ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_LIST, 3, 100), ASCENDC_TPL_BOOL_SEL(WIDE, 0, 1)));`,
    tile:
      'ASCENDC_TPL_SEL_PARAM(c, c->GetInputDesc(0)->GetDataType(), x.GetDim(0), x.GetDimNum() > 1);' +
      'if (x.GetDim(0) == 3 && c->GetTilingKey() != GET_TPL_TILING_KEY(C_DT_FLOAT, 3, 0)) return ge::GRAPH_FAILED;',
    template: 'template <typename T, int N, bool WIDE>',
    body: `printf("%d %d %d\\n", int(std::is_same_v<T, float>), N, int(WIDE)); ${ADDS_ONE}`,
  });
  assertPrints(await reportOf(files, { x_shape: '3' }), '1 3 0\n');
  assertPrints(await reportOf(files, { x_shape: '100,2', x_type: 'int32' }), '0 100 1\n');
  const unselected = await reportOf(files, { x_shape: '4' });
  assert.deepEqual([unselected.status, unselected.diagnostics[0].code], ['fault', 'parameter-range']);
});

test('dynamic ports reach the host as instances, and the kernel as lists', async () => {
  const tensor = (name, role, more) => ({ name, role, ...more });
  const given = (name, fill, length) => tensor(name, 'input', { type: 'int32', shape: [2, length], fill });
  const files = stamp({
    head: '#include "kernel_operator_list_tensor_intf.h"',
    ports: input('x', 'DYNAMIC') + input('bias') + output('y', 'DYNAMIC'),
    infer:
      'for (size_t i = 0; i < c->GetIrInputInstanceInfo(0)->GetInstanceNum(); ++i) *c->GetOutputShape(i) = *c->GetDynamicInputShape(0, i);',
    tile: 'if (c->GetRequiredInputShape(1)->GetStorageShape().GetDimNum() != 2) return ge::GRAPH_FAILED;',
    parameters: 'GM_ADDR x, GM_ADDR bias, GM_ADDR y',
    body: `ListTensorDesc in(x), out(y);
      for (uint32_t k = 0; k < in.GetSize(); ++k) {
        uint64_t shape[2];
        TensorDesc<DTYPE_X> desc;
        desc.SetShapeAddr(shape);
        in.GetDesc(desc, k);
        for (uint64_t i = 0; i < desc.GetShape(0) * desc.GetShape(1); ++i)
          out.GetDataPtr<DTYPE_Y>(k)[i] = desc.GetDataPtr()[i] + *(__gm__ DTYPE_BIAS *)bias;
        assert(desc.GetIndex() == k && desc.GetDataObj().GetSize() == desc.GetShape(0) * desc.GetShape(1));
      }`,
  });
  const outputs = [0, 1].map((index) => tensor(`y_${index}`, 'output', { expected: `${index}.csv` }));
  const manifest = {
    version: 1,
    operator: 'Stamp',
    arguments: [given('x_0', 1, 1), given('x_1', 2, 3), given('bias', 10, 1), ...outputs],
  };
  const report = await reportOf({
    ...files,
    'kernel.json': JSON.stringify(manifest),
    '0.csv': '11\n11',
    '1.csv': '12,12,12\n12,12,12',
  });
  assert.deepEqual([report.diagnostics, report.outputs.map(({ compared }) => compared)], [[], [true, true]]);
  assert.equal((await reportOf(files, { x_count: '3', y_count: '3' })).outputs.length, 3);
});

test('an output is judged in the shape that the kernel computes', async () => {
  const files = stamp({
    ports: input('x') + output('y', 'REQUIRED', '.OutputShapeDependOnCompute()'),
    parameters: 'GM_ADDR x, GM_ADDR y, GM_ADDR shapes',
    body: `for (int i = 0; i < 6; ++i) ((__gm__ DTYPE_Y *)y)[i] = i;
      if (t.n == 9) return;
      __gm__ uint64_t *shape = (__gm__ uint64_t *)shapes;
      shape[0] = 2, shape[1] = t.n == 7 ? 4 : 2, shape[2] = 3;`,
  });
  const report = await reportOf(files, { x_shape: '16' });
  assert.deepEqual([report.diagnostics, report.outputs[0].shape], [[], [2, 3]]);
  assert.match((await reportOf(files, { x_shape: '7' })).diagnostics[0].message, /\[4, 3\], but it has room for 7/);
  assert.match((await reportOf(files, { x_shape: '9' })).diagnostics[0].message, /no valid shape for 'y'/);
});

test('an optional input that is left out is named where it is used', async () => {
  const files = stamp({
    ports: input('x') + input('bias', 'OPTIONAL') + output('y'),
    parameters: 'GM_ADDR x, GM_ADDR bias, GM_ADDR y',
    tile: 'if (x.GetDim(0) == 2) printf("%ld", c->GetOptionalInputShape(1)->GetStorageShape().GetDim(0));',
    body: '*(__gm__ float *)y = *(__gm__ float *)bias;',
  });
  const [inKernel] = (await reportOf(files, { x_shape: '1', bias_shape: 'none' })).diagnostics;
  assert.match(inKernel.locations.at(-1).label, /'bias' is left out/);
  const [onHost] = (await reportOf(files, { x_shape: '2', bias_shape: 'none' })).diagnostics;
  assert.match(onHost.message, /uses the optional 'bias'/);
});

test("a project's own program calls its operator in two phases", async () => {
  const program = (wait) => `#include <cstdio>
    #include "aclnn_stamp.h"
    int main() {
      aclrtStream stream;
      aclrtCreateStream(&stream);
      int32_t host[4] = {4, 5, 6, 7};
      const int64_t shape[] = {2, 2};
      void *memory[3];
      aclTensor *tensors[2];
      for (int i = 0; i < 2; ++i) {
        aclrtMalloc(&memory[i], sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
        tensors[i] = aclCreateTensor(shape, 2, ACL_INT32, nullptr, 0, ACL_FORMAT_ND, shape, 2, memory[i]);
      }
      aclrtMemcpy(memory[0], sizeof host, host, sizeof host, ACL_MEMCPY_HOST_TO_DEVICE);
      uint64_t bytes;
      aclOpExecutor *executor;
      aclnnStampGetWorkspaceSize(tensors[0], 3, tensors[1], &bytes, &executor);
      aclrtMalloc(&memory[2], bytes, ACL_MEM_MALLOC_HUGE_FIRST);
      aclnnStamp(memory[2], bytes, executor, stream);
      ${wait}
      aclrtMemcpy(host, sizeof host, memory[1], sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
      std::printf("%d %d %d %d %d\\n", host[0], host[1], host[2], host[3], int(bytes));
    }`;
  const operator = stamp({
    folder: 'op/',
    ports: `${input('x')}${output('y')} Attr("count").Int();`,
    tile: 'c->GetTilingData<StampTiling>()->n = *c->GetAttrs()->GetInt(0) + 1; *c->GetWorkspaceSizes(1) = 64;',
  });
  const run = async (wait) =>
    (await runFiles({ ...operator, 'test/main.cpp': program(wait) }, { target: 'test/main.cpp' })).report;
  assertPrints(await run('aclrtSynchronizeStream(stream);'), '5 6 7 8 64\n');
  assert.equal((await run('')).diagnostics[0].code, 'stream-race');
});

test('an aclnn call takes scalars and arrays, and has a name for each version', async () => {
  const operator = stamp({
    folder: 'op/',
    ports: `${input('x')}${input('step', 'REQUIRED', '.Scalar().To("x")')}
      Input("counts").ParamType(OPTIONAL).DataType({ge::DT_INT64, ge::DT_INT64}).Format({ge::FORMAT_ND}).ValueDepend(OPTIONAL).Version(1);
      ${output('y')} Attr("extra").AttrType(OPTIONAL).Int(20).Version(1);`,
    tile: `const gert::Tensor *counts = c->GetOptionalInputTensor(2);
      c->GetTilingData<StampTiling>()->n = *c->GetAttrs()->GetInt(0) + (counts ? counts->GetData<int64_t>()[1] : 0);`,
    parameters: 'GM_ADDR x, GM_ADDR step, GM_ADDR counts, GM_ADDR y',
    body: '*(__gm__ int32_t *)y = *(__gm__ int32_t *)step + int32_t(t.n);',
  });
  const program = `#include <cstdio>
    #include "acl/acl.h"
    #include "aclnn_stamp.h"
    int main() {
      aclrtStream stream;
      aclrtCreateStream(&stream);
      const int64_t shape[] = {1}, counts[] = {0, 400};
      void *memory[2];
      aclTensor *tensors[2];
      for (int i = 0; i < 2; ++i) {
        aclrtMalloc(&memory[i], 4, ACL_MEM_MALLOC_HUGE_FIRST);
        tensors[i] = aclCreateTensor(shape, 1, ACL_INT32, nullptr, 0, ACL_FORMAT_ND, shape, 1, memory[i]);
      }
      float three = 3;
      aclScalar *step = aclCreateScalar(&three, ACL_FLOAT);
      aclScalarList *steps = aclCreateScalarList(&step, 1);
      uint64_t bytes;
      aclOpExecutor *executor;
      const auto show = [&] {
        int32_t result;
        aclrtSynchronizeStream(stream);
        aclrtMemcpy(&result, 4, memory[1], 4, ACL_MEMCPY_DEVICE_TO_HOST);
        std::printf("%d ", result);
      };
      aclnnStampGetWorkspaceSize(tensors[0], step, tensors[1], &bytes, &executor);
      aclnnStamp(nullptr, bytes, executor, stream), show();
      aclnnStampV1GetWorkspaceSize(tensors[0], step, aclCreateIntArray(counts, 2), 50, tensors[1], &bytes, &executor);
      aclnnStampV1(nullptr, bytes, executor, stream), show();
      aclnnStampV1TensorGetWorkspaceSize(tensors[0], step, nullptr, 60, tensors[1], &bytes, &executor);
      aclnnStampV1(nullptr, bytes, executor, stream), show();
      aclDestroyScalarList(steps);
    }`;
  const { report } = await runFiles({ ...operator, 'test/main.cpp': program }, { target: 'test/main.cpp' });
  assertPrints(report, '23 453 63 ');
});

test('settings for the graph compiler leave an operator as it is', async () => {
  const checked =
    'static ge::graphStatus checked(const ge::Operator &, ge::AscendString &) { return ge::GRAPH_SUCCESS; }';
  const files = stamp({
    head: '#include "utils/log/asc_cpu_log.h"\nstruct Whole { uint32_t n[1]; };',
    tile: 'using namespace gert; using namespace AscendC; Shape own({1}); ASC_CPU_LOG_DEBUG("quiet"); ASC_CPU_LOG_ERROR("%d axes", int(x.GetDimNum()));',
    ports: `Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).AutoContiguous().Version(1)
        .UnknownShapeFormat({ge::FORMAT_ND}).DataTypeForBinQuery({ge::DT_FLOAT}).FormatForBinQuery({ge::FORMAT_ND}).Comment("x");
      Input("more").ParamType(OPTIONAL).DataTypeList({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND}).IgnoreContiguous().ValueDepend(OPTIONAL).ScalarList().Scalar().To(ge::DT_FLOAT);
      Output("y").ParamType(REQUIRED).Follow("x");
      Attr("unused").AttrType(OPTIONAL).Int(1).Comment("none");
      Comment(CommentSection::BRIEF, "adds one").FormatMatchMode(FormatCheckOption::STRICT).EnableFallBack();
      SetInferShapeRange([](gert::InferShapeRangeContext *) { return ge::GRAPH_SUCCESS; });
      OpParamDef spare("spare");
      OpAICoreConfig config;
      config.DynamicCompileStaticFlag(true).DynamicFormatFlag(true).DynamicRankSupportFlag(true).DynamicShapeSupportFlag(true)
        .NeedCheckSupportFlag(false).PrecisionReduceFlag(true);
      AICore().SetCheckSupport(checked).SetOpSelectFormat(checked).SetOpSupportInfo(checked).SetOpSpecInfo(checked)
        .SetParamGeneralize([](const ge::Operator &, const ge::AscendString &, ge::AscendString &) { return ge::GRAPH_SUCCESS; })
        .LaunchWithZeroEleOutputTensors(true).AddConfig("ascend910b", config);`,
    chips: [],
    parameters: 'GM_ADDR x, GM_ADDR more, GM_ADDR y',
    body: `REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 7", Whole);
      GET_TILING_DATA_PTR_WITH_STRUCT(Whole, whole, tiling);
      COPY_TILING_WITH_STRUCT(Whole, whole, copy);
      COPY_TILING_WITH_ARRAY(uint32_t, 1, whole->n, array);
      if (TILING_KEY_IS(0)) printf("%u %u\\n", copy->n[0], (*array)[0]);
      ${ADDS_ONE}`,
  });
  files['op_host/stamp.cpp'] = files['op_host/stamp.cpp'].replace('namespace ops {', `${checked}\nnamespace ops {`);
  const report = await reportOf(files, { x_shape: '5' });
  assert.deepEqual(report.diagnostics, []);
  assert.match(report.stdout, /^(?!.*quiet).*1 axes.*5 5\n$/s);
});

test("a configuration may come from outside the prototype, and give an output's first value", async () => {
  const files = stamp({
    head: `#include "register/op_config_registry.h"
      REGISTER_OP_AICORE_CONFIG(Stamp, ascend950, []() {
        ops::OpAICoreConfig config("ascend950");
        config.Output("y").DataType({ge::DT_FLOAT, ge::DT_INT32}).Format({ge::FORMAT_ND})
          .InitValue({{ops::ScalarType::FLOAT32, 2.5}, {ops::ScalarType::INT32, 7}});
        return config;
      });`,
    tile: 'c->SetNeedAtomic(true);',
    body: `printf("%f", float(*(__gm__ DTYPE_Y *)y)); ${ADDS_ONE}`,
  });
  const printed = async (type) => (await runFiles(files, { chip: '950', set: { x_type: type } })).report;
  assertPrints(await printed('float32'), '2.500000');
  assertPrints(await printed('int32'), '7.000000');
});

// The ways in which other projects lay out, include and launch their kernels.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readBase } from '../../wasm/tools/link-bases.mjs';
import { assertPrints, codesOf, runFiles, runSource } from './support.js';

const tensor = (name, role, more) => ({ name, role, type: 'int16', shape: [16], ...more });

test("an operator's kernel runs without its host code, through headers that only the vendor has", async () => {
  const { report } = await runFiles({
    'kernel.json': JSON.stringify({
      version: 1,
      sources: ['scale.cpp'],
      kernel: 'scale',
      tilingKey: 7,
      arguments: [
        tensor('x', 'input', { fill: 2 }),
        { name: 'workspace', role: 'workspace', type: 'uint8', shape: [32] },
        { name: 'tiling', struct: 'Tiling', fields: { factor: 21, 'cube.baseM': 64 } },
      ],
    }),
    'scale.cpp': `#include "kernel_operator_intf.h"
      #include "kernel_type.h"
      #include "lib/activation/softmax.h"
      #include "kernel_operator_list_tensor_intf.h"
      struct Tiling { int32_t factor; TCubeTiling cube; };
      extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR workspace, GM_ADDR tiling) {
        GET_TILING_DATA(data, tiling);
        if (TILING_KEY_IS(1)) AscendC::ListTensorDesc(x).GetSize();
      #if ORIG_DTYPE_X == DT_INT16
      #if TILING_KEY_VAR == 6
        printf("six");
      #elif TILING_KEY_VAR == 7 // This one.
        printf("%d %d %d", *(__gm__ DTYPE_X *)x * data.factor, data.cube.baseM, GetSysWorkSpacePtr() == workspace);
      #else
        printf("other");
      #endif
      #endif
      }`,
  });
  assertPrints(report, '42 64 1');
});

test('an operator may lie deep in a repository, log, and have a kernel file for each chip', async () => {
  const kernel = (text) =>
    `namespace device { struct Tiling { int a; }; }
    extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR workspace, GM_ADDR tiling) {
      REGISTER_TILING_DEFAULT(device::Tiling);
      GET_TILING_DATA(data, tiling);
      const device::Tiling *own = &data;
      printf("${text}");
    }`;
  const files = {
    'kernel.json': JSON.stringify({ version: 1, operator: 'Probe', folder: 'ops/probe' }),
    'ops/common/blocks.h': 'constexpr int kBlocks = 2;',
    'ops/probe/op_kernel/probe.cpp': kernel('old '),
    'ops/probe/op_kernel/probe_new.cpp': kernel('new '),
    'ops/probe/op_host/probe.cpp': `#include "../../common/blocks.h"
      #include "log/log.h"
      #include "register/op_def_registry.h"
      namespace host { struct Tiling { int a; }; }
      static ge::graphStatus tile(gert::TilingContext *context) {
        context->GetTilingData<host::Tiling>()->a = 1;
        OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(0));
        OP_LOGI(context, "unseen");
        OP_CHECK_IF(kBlocks > 1, OP_LOGW(context->GetNodeName(), "%ld blocks", int64_t{kBlocks}), context->SetBlockDim(kBlocks));
        return ge::GRAPH_SUCCESS;
      }
      namespace ops {
      class Probe : public OpDef {
      public:
        explicit Probe(const char *name) : OpDef(name) {
          this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
          this->AICore().SetTiling(tile).AddConfig("ascend910b");
          OpAICoreConfig config;
          config.ExtendCfgInfo("opFile.value", "probe_new");
          this->AICore().AddConfig("ascend950", config);
        }
      };
      OP_ADD(Probe);
      }`,
  };
  assertPrints((await runFiles(files)).report, '[warning] 2 blocks\nold old ');
  assertPrints((await runFiles(files, { chip: '950' })).report, '[warning] 2 blocks\nnew new ');
});

test('ACLRT_LAUNCH_KERNEL takes any pointer for GM, and a struct by its address', async () => {
  const { report } = await runFiles({
    'tiling.h': '#pragma once\nstruct Tiling { int length; };',
    'kernel.cpp': `#include "tiling.h"
      extern "C" __global__ __aicore__ void show(GM_ADDR x, uint32_t n, Tiling tiling) { printf("%d %d ", n, tiling.length); }`,
    'main.cpp': `#include "tiling.h"
      #include "aclrtlaunch_show.h"
      int main() {
        void *x = AscendC::GmAlloc(32);
        Tiling tiling{5};
        return ACLRT_LAUNCH_KERNEL(show)(2, nullptr, x, 3, &tiling);
      }`,
  });
  assertPrints(report, '3 5 3 5 ');
});

test('g_coreType is a constant where the source needs one, and Matmul needs no header of its own', async () => {
  const report = await runSource(`template <int32_t type = g_coreType> __aicore__ void say() {
      if constexpr (type == AIC) printf("cube ");
      else printf("vector ");
    }
    __global__ __mix__(1, 1) void both() { say(); }
    __global__ __aicore__ void served(GM_ADDR workspace) {
      using Type = MatmulType<TPosition::GM, CubeFormat::ND, float>;
      TPipe pipe;
      g_cubeTPipePtr = &pipe;
      Matmul<Type, Type, Type> mm;
      REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm);
      printf("%d ", GetBlockIdx());
    }
    int main() { both<<<1>>>(); served<<<1>>>(GmAlloc(16 << 20)); }`);
  assertPrints(report, 'cube vector 0 1 ');
});

test('templates that nest without end pass a limit', async () => {
  const report = await runSource('template <int n> int f() { return f<n + 1>(); }\nint main() { return f<0>(); }');
  assert.equal(report.diagnostics[0].code, 'limit');
});

test("code that only the vendor's compiler would take", async () => {
  const report = await runSource(`#include <cfloat>
    template <typename T> __aicore__ void scan(LocalTensor<float> x) {
      static constexpr CumSumConfig config{true, false, false};
      CumSum<float, config>(x, x, x, {1, 8});
    }
    __global__ __aicore__ void loose() {
      ASCENDC_ASSERT(renamedLongAgo > 0, {});
      ASCENDC_ASSERT(GetBlockIdx() > 0, {});
      TPipe pipe;
      TBuf<> buffer;
      pipe.InitBuffer(buffer, 256);
      LocalTensor<half> x = buffer.Get<half>();
      Duplicate<half>(x, 1.5, 128);
      size_t kept = 0;
      GatherMask(x, x, 1, false, 0, {1, 1, 8, 8}, kept);
      DataCopyPadExtParams padding{true, 0, 0, half(2)};
      const half first = x.GetValue(0);
      /* é */ printf("%d %.1f %.1f", kept, first > 0 ? first : std::max(0, 1), kept == 0 ? -1.0F : padding.paddingValue);
      scan<int>(buffer.Get<float>());
      buffer.FreeTensor(x);
    }
    int main() { loose<<<1>>>(); }`);
  assert.deepEqual([codesOf(report), report.stdout], [['note unchecked'], '64 1.5 2.0']);
});

test('long and int64_t deduce as one type', async () => {
  const report = await runSource(`template <typename T> T ceilOf(T a, T b) { return (a + b - 1) / b; }
    int main() {
      const int64_t big = 1LL << 40;
      printf("%ld %lu", ceilOf(std::max(big, 1L), 1024L), std::min (uint64_t{7}, sizeof big));
    }`);
  assertPrints(report, '1073741824 7');
});

test('a compile error calls half by its name', async () => {
  const report = await runSource('int main() { LocalTensor<half> x; int *p = x; half h = &p; }');
  assert.match(report.diagnostics[0].message, /LocalTensor<half>/);
  assert.doesNotMatch(JSON.stringify(report.diagnostics), /Float16/);
});

test('gallery projects from before the libraries, whose names they share, are told of the clash', async () => {
  for (const [base, name] of [
    ['matmul-2', 'Sum'],
    ['mask_stride-2', 'Pattern'],
  ]) {
    const texts = readBase(base);
    assert.equal((await runFiles(texts)).report.diagnostics[0].message, `reference to '${name}' is ambiguous`);
    const renamed = Object.entries(texts).map(([path, text]) => [
      path,
      text.replaceAll(new RegExp(`\\b${name}\\b`, 'g'), 'Mine'),
    ]);
    assert.equal((await runFiles(Object.fromEntries(renamed))).report.status, 'ok');
  }
});

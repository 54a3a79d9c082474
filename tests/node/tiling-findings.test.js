// What a tiling function and its kernel can disagree about.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { codesOf, runFiles } from './support.js';

const FIELDS = ['count', 'tail', 'spare'];
const FORMS = {
  macros: {
    header: `#include "register/tilingdata_base.h"\nBEGIN_TILING_DATA_DEF(Data)\n${FIELDS.map((name) => `TILING_DATA_FIELD_DEF(uint64_t, ${name});`).join('\n')}\nEND_TILING_DATA_DEF;\nREGISTER_TILING_DATA_CLASS(Op, Data)`,
    start: 'Data data;',
    set: (name, value) => `data.set_${name}(${value});`,
    end: 'data.SaveToBuffer(raw->GetData(), raw->GetCapacity()), raw->SetDataSize(data.GetDataSize());',
  },
  'a struct in place': { start: 'Data &data = *context->GetTilingData<Data>();', end: '' },
  'a struct that is copied': { start: 'Data data;', end: 'raw->Append(data);' },
};

function operatorOf({ header, start, end, set = (name, value) => `data.${name} = ${value};` }) {
  const place = header ? 'op_host' : 'op_kernel';
  return {
    [`${place}/op_tiling.h`]: header ?? `#include <cstdint>\nstruct Data { uint64_t ${FIELDS.join(', ')}; };`,
    'op_host/op.cpp': `#include "../${place}/op_tiling.h"
#include "register/op_def_registry.h"
static ge::graphStatus Tile(gert::TilingContext *context) {
  const std::string fault = context->GetAttrs()->GetStr(0);
  gert::TilingData *raw = context->GetRawTilingData();
  ${start}
  ${set('count', 8)}
  if (fault != "field") ${set('tail', 0)}
  ${end}
  context->SetNeedAtomic(true);
  context->SetTilingKey(fault == "key" ? 3 : 1);
  context->SetBlockDim(1);
  if (fault == "memory") context->SetLocalMemorySize(216 * 1024);
  context->GetWorkspaceSizes(1)[0] = fault == "workspace" ? 64 : (16 << 20) + 64;
  return ge::GRAPH_SUCCESS;
}
namespace ops {
struct Op : OpDef {
  explicit Op(const char *name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).Follow("x").InitValue(0);
    Attr("fault").AttrType(OPTIONAL).String("none");
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Op);
}`,
    'op_kernel/op.cpp': `#include "kernel_operator.h"
${header ? '' : '#include "op_tiling.h"'}
struct Kernel {
  Data own;
  __aicore__ __attribute__((noinline)) void Init(const Data &given) { own = given; }
  __aicore__ __attribute__((noinline)) uint64_t Length() { return own.count + own.tail; }
};
extern "C" __global__ __aicore__ void op(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  ${header ? '' : 'REGISTER_TILING_DEFAULT(Data);'}
  GET_TILING_DATA(data, tiling);
  Kernel kernel;
  kernel.Init(data);
  if (TILING_KEY_IS(1)) *(__gm__ uint64_t *)AscendC::GetUserWorkspace(workspace) = kernel.Length();
  else if (TILING_KEY_IS(2)) *y = 0;
}`,
  };
}

for (const [name, form] of Object.entries(FORMS)) {
  test(`with ${name}, a field that is read and never set is found, and one that is set to 0 or unread is not`, async () => {
    const run = async (fault) => (await runFiles(operatorOf(form), { set: { fault } })).report;
    assert.deepEqual((await run('none')).diagnostics, []);
    const report = await run('field');
    assert.deepEqual(codesOf(report), ['warning tiling-field']);
    assert.match(report.diagnostics[0].message, /'tail'/);
    assert.deepEqual(
      [report.diagnostics[0].locations[0].file, report.diagnostics[0].locations[0].line],
      ['op_kernel/op.cpp', 6],
    );
  });
}

test("a key with no branch, and a workspace without the system's share, point to the tiling function", async () => {
  for (const [fault, code, message] of [
    ['key', 'tiling-key', /is 3, .* only for 1, 2$/],
    ['workspace', 'workspace-size', /only 64$/],
  ]) {
    const { report } = await runFiles(operatorOf(FORMS.macros), { set: { fault } });
    assert.deepEqual(codesOf(report), [`error ${code}`]);
    assert.match(report.diagnostics[0].message, message);
    assert.deepEqual(
      report.diagnostics[0].locations.map(({ file }) => file),
      ['op_kernel/op.cpp', 'op_host/op.cpp'],
    );
  }
});

test('on a chip with no SIMT cache, a local memory size above UB only warns', async () => {
  const { report } = await runFiles(operatorOf(FORMS.macros), { set: { fault: 'memory' } });
  assert.deepEqual(codesOf(report), ['warning buffer-capacity']);
});

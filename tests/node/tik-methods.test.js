// The methods that public scripts use and TIK's reference does not list. NumPy's stand-in gives the expected values.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertPrints, codesOf, runFiles } from './support.js';

/** `body` turns the UB tensor `x` into `y`, which starts as zeros, and `expected` does so with the array `a`. */
async function reportOf(body, expected, chip) {
  const script = `import numpy as np
from te import tik
from acme_impl.sizes import COUNT
t = tik.Tik(disable_debug=False)
def ub(name, dtype="float16", count=COUNT): return t.Tensor(dtype, (count,), tik.scope_ubuf, name)
source, result = (t.Tensor("float16", (COUNT,), tik.scope_gm, name) for name in ("source", "result"))
x, y = ub("x"), ub("y")
t.tensor_mov(x, source, "", 1, COUNT // 16, 0, 0)
t.vector_dup(128, y, 0, 2, 1, 8, 0)
${body}
t.pipe_barrier("PIPE_ALL")
t.data_move(result, y, 0, 1, COUNT // 16, 0, 0)
t.BuildCCE("k", [source], [result])
a = np.array([i * 7 % 11 - 5 for i in range(COUNT)], dtype="float16")
got, want = t.tikdb.start_debug({"source": a})[0].tolist(), [float(each) for each in ${expected}]
print("same" if got == want + [0] * (COUNT - len(want)) else (got, want))
`;
  return (await runFiles({ 'impl/k.py': script, 'impl/sizes.py': 'COUNT = 256' }, { chip })).report;
}

const assertComputes = async (...parts) => assertPrints(await reportOf(...parts), 'same\n');

test('vcadd, vcgadd and vcpadd sum repeats, blocks and pairs', async () => {
  await assertComputes('t.vcadd(32, y, x, 8, 1, 1, 2)', 'a.reshape(8, 32).sum(1).tolist()');
  await assertComputes('t.vcgadd(128, y, x, 2, 1, 1, 8)', 'a.reshape(16, 16).sum(1).tolist()');
  await assertComputes('t.vcpadd(128, y, x, 2, 1, 1, 8)', 'a.reshape(128, 2).sum(1).tolist()');
});

test('vcmax and vcmin give each value with its first index', async () => {
  for (const kind of ['max', 'min']) {
    const pairs = `[(row.${kind}(), int(row.arg${kind}()) * 2.0**-24) for row in a.reshape(4, 64)]`;
    await assertComputes(`t.vc${kind}(64, y, x, 4, 1, 1, 4)`, `[each for pair in ${pairs} for each in pair]`);
  }
});

test('comparisons, selection, gathering and compaction', async () => {
  const positive = 'bits = ub("bits", "uint16", 16)\nt.vcmpvs_gt(bits, x, 0, 2, 1, 8)\n';
  await assertComputes(
    `${positive}t.vsel(128, 1, y, bits, x, 9, 2, 1, 1, 1, 8, 8, 8)`,
    'np.where(a > 0, a, 9).tolist()',
    '910b',
  );
  await assertComputes(
    `bits, kept = ub("bits", "uint16", 16), t.Scalar("uint32")
t.vcmpv_lt(bits, x, y, 2, 1, 1, 8, 8)
t.vreduce(COUNT, y, x, bits, 1, 1, 8, 1, 0, kept, "counter")
y[kept].set_as(1.0)`,
    'a[a < 0].tolist() + [1]',
    '910b',
  );
  await assertComputes(
    `offsets = ub("offsets", "int32", 128)
with t.for_range(0, 128) as i: offsets[i].set_as(2 * (255 - i))
t.vgather(128, y, x, offsets, 1, 8, 0, 0)`,
    'a.tolist()[:127:-1]',
    '910b',
  );
});

test("tensor_mov has the destination's stride first, and drains L0C", async () => {
  await assertComputes('t.tensor_mov(y, source, "", 2, 1, 1, 0)', 'a.tolist()[:16] + [0] * 16 + a.tolist()[16:32]');
  await assertComputes(
    `left = t.Tensor("float16", (1, 16, 16), tik.scope_cbuf, "left")
product = t.Tensor("float32", (1, 16, 16), tik.scope_cbuf_out, "product")
t.data_move(left, source, 0, 1, 16, 0, 0)
t.matmul(product, left, left, 16, 16, 16)
t.tensor_mov(y, product, "m", 1, 1, 0, 0)`,
    '(a.reshape(16, 16) @ a.reshape(16, 16).T).reshape(256).tolist()',
  );
});

test('a ScalarArray is indexed when the kernel runs', async () => {
  await assertComputes(
    `held = t.ScalarArray("float16", 5, init_value=0)
with t.for_range(0, 5) as i: held[4 - i].set_as(x[i])
with t.for_range(0, 5) as i: y[i].set_as(held[i])`,
    'a.tolist()[4::-1]',
  );
});

test('h_cmpv, h_sel and h_cast take whole tensors', async () => {
  await assertComputes(
    'above = ub("above", "bool")\nt.h_cmpv(above, x, y, "GT")\nt.h_sel(y, x, 7.0, above)',
    'np.where(a > 0, a, 7).tolist()',
  );
  await assertComputes(
    'wide = ub("wide", "float32", 200)\nt.h_cast(wide, x[:200], "")\nt.h_cast(y[:200], wide, "")',
    'a.tolist()[:200]',
  );
});

test('an element is compared when the kernel runs, and a remainder may start at the end', async () => {
  await assertComputes(
    `with t.for_range(0, 16) as i:
    with t.if_scope(tik.any(x[i] > 2, x[i] == -5)): y[i].set_as(1.0)
with t.if_scope(COUNT % 128 != 0): t.vector_dup(1, y[COUNT:], 9, 1, 1, 8, 0)`,
    '[each > 2 or each == -5 for each in a.tolist()[:16]]',
  );
  const taken = await reportOf('with t.if_scope(True): t.vector_dup(1, y[COUNT:], 9, 1, 1, 8, 0)', '[]');
  assert.equal(taken.diagnostics[0].code, 'out-of-bounds');
});

const SIZED_BY_SCALAR = `rows = t.Scalar("int32", init_value=ROWS)
kept, after = t.Tensor("float16", (rows, 32), tik.scope_ubuf, "kept"), ub("after")
rows.set_as(1)
t.data_move(kept, source, 0, 1, 6, 0, 0)
t.vector_dup(128, after, 9, 2, 1, 8, 0)
t.data_move(y, kept[2, 0], 0, 1, 2, 0, 0)`;

test("a tensor's first extent may be a Scalar's value at that moment", async () => {
  const withRows = (rows) => SIZED_BY_SCALAR.replace('ROWS', rows);
  await assertComputes(withRows(3), 'a.tolist()[64:96]');
  assert.equal((await reportOf(withRows(2), '[]')).diagnostics[0].code, 'out-of-bounds');
  assert.equal((await reportOf(withRows(9999), '[]')).diagnostics[0].code, 'buffer-capacity');
});

test('disable_sync leaves its own statements unordered', async () => {
  const scope = (...lines) => ['with t.new_stmt_scope(disable_sync=True):', ...lines].join('\n    ');
  const [load, add] = ['t.data_move(x, source, 0, 1, 16, 0, 0)', 't.vadds(128, y, x, 1, 2, 1, 1, 8, 8)'];
  await assertComputes(scope(add), '(a + 1).tolist()');
  assert.ok(codesOf(await reportOf(scope(load, add), '[]')).includes('error pipe-race'));
});

test('a type that only released scripts use is a warning, and computes', async () => {
  const report = await reportOf(
    `wide, sums = ub("wide", "float32"), ub("sums", "float32", 8)
t.h_cast(wide, x, "")
t.vcadd(32, sums, wide, 8, 1, 1, 4)
t.h_cast(y[:8], sums, "")
t.data_move(y[16:].reinterpret_cast_to("uint8"), x, 0, 1, 1, 0, 0)`,
    'a.reshape(8, 32).sum(1).tolist() + [0] * 8 + a.tolist()[:16]',
    '310',
  );
  assert.deepEqual([codesOf(report), report.stdout], [['warning wrong-type', 'warning wrong-type'], 'same\n']);
});

test('a search takes its extents from the tests that a script makes', async () => {
  const port = (side, name) => `${side}0.name=${name}\n${side}0.dtype=float16\n${side}0.format=ND\n`;
  const { report } = await runFiles({
    'tbe/op_info_cfg/ai_core/ascend310/pick.ini': `[Pick]\n${port('input', 'x')}${port('output', 'y')}`,
    'tbe/impl/pick.py': `from te import tik
def pick(x, y, kernel_name="pick"):
    shape = x["shape"]
    if shape[0] * 2 % 600 != 0 or shape[1] != 48: raise RuntimeError("no")
    t = tik.Tik()
    source, result = t.Tensor("float16", shape, tik.scope_gm, "x"), t.Tensor("float16", (16,), tik.scope_gm, "y")
    block = t.Tensor("float16", (16,), tik.scope_ubuf, "block")
    t.data_move(block, source[1, 2, 0], 0, 1, 1, 0, 0)
    t.data_move(result, block, 0, 1, 1, 0, 0)
    t.BuildCCE(kernel_name, [source], [result])
`,
  });
  assert.deepEqual([report.status, report.stages[0].rows[0].value], ['ok', '300,48,16']);
});

const scriptOf = async (body, chip = '910b') =>
  (
    await runFiles(
      { 'k.py': `import numpy as np\nfrom te import tik\nt = tik.Tik(disable_debug=False)\n${body}` },
      { chip },
    )
  ).report;

test('block_barrier lets each block read what another wrote, and is missed where it is left out', async () => {
  const exchange = (barrier) => `middle = t.Tensor("int32", (4, 8), tik.scope_gm, "middle", is_workspace=True)
meeting = t.Tensor("int64", (16,), tik.scope_gm, "meeting", is_workspace=True, is_atomic_add=True)
result = t.Tensor("int32", (4, 8), tik.scope_gm, "result")
with t.for_range(0, 4, block_num=4) as block:
    own = t.Tensor("int32", (8,), tik.scope_ubuf, "own")
    t.vector_dup(8, own, block, 1, 1, 1)
    t.data_move(middle[block, 0], own, 0, 1, 1, 0, 0)
    ${barrier}
    t.data_move(own, middle[(block + 1) % 4, 0], 0, 1, 1, 0, 0)
    t.data_move(result[block, 0], own, 0, 1, 1, 0, 0)
t.BuildCCE("k", [], [result])
print(t.tikdb.start_debug({})[0].tolist()[3][0], t.tikdb.start_debug({})[0].tolist()[1][7])`;
  assertPrints(await scriptOf(exchange('t.block_barrier(meeting)')), '0 2\n');
  assert.ok(codesOf(await scriptOf(exchange('pass'))).includes('error core-race'));
});

test('broadcast_ub_to_l0c repeats a row down a fractal', () =>
  assertComputes(
    `sums = t.Tensor("float16", (256,), tik.scope_cbuf_out, "sums")
t.broadcast_ub_to_l0c(sums, x, 1, 1, 0, 0)
t.tensor_mov(y, sums, "m", 1, 1, 0, 0)`,
    'a.tolist()[:16] * 16',
    '310',
  ));

test('a TensorAddrList follows the addresses that a manifest gives it', async () => {
  const tensor = (name, role, type, length, more) => ({ name, role, type, shape: [length], ...more });
  const { report } = await runFiles({
    'k.py': `from te import tik
def follow(*tensors):
    t = tik.Tik()
    result = t.Tensor("int32", (8,), tik.scope_gm, "result")
    table, held = t.TensorAddrList(4, tik.scope_gm, "table"), t.TensorAddrList(4, tik.scope_ubuf, "held")
    row = t.Tensor("int32", (8,), tik.scope_ubuf, "row")
    t.data_move(held, table, 0, 1, 1, 0, 0)
    for entry in range(3):
        t.vector_dup(8, row, entry + 1, 1, 1, 1)
        t.data_move(held[entry].value + 8 * (entry // 2), row, 0, 1, 1, 0, 0)
    t.data_move(row, held[2].value + 4, 0, 1, 1, 0, 0)
    t.data_move(result, row, 0, 1, 1, 0, 0)
    t.BuildCCE("k", [table], [result])
    return t`,
    'expected.csv': '0,0,0,0,3,3,3,3',
    'kernel.json': JSON.stringify({
      version: 1,
      sources: ['k.py'],
      tik: 'follow',
      arguments: [
        tensor('table', 'input', 'uint64', 4, { fill: { pointsTo: 96, offset: 32 } }),
        tensor('result', 'output', 'int32', 8, { expected: 'expected.csv' }),
      ],
    }),
  });
  assert.deepEqual([report.diagnostics, report.outputs.map(({ compared }) => compared)], [[], [true]]);
});

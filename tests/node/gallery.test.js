import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findings, gallery, isBuggy } from './gallery.js';
import { runFiles } from './support.js';

const REFUSALS = ['wrong-chip', 'wrong-type', 'unsupported'];

for (const { name, texts, manifest } of gallery.filter((project) => !isBuggy(project))) {
  test(`${name} is right and silent on each chip that supports it`, async () => {
    // SIMT and register functions exist on the 950 alone.
    for (const chip of manifest.chip === '950' ? ['950'] : ['310', '910b', '950']) {
      const { report } = await runFiles(texts, { chip });
      const raised = findings(report);
      if (
        chip === '310' &&
        manifest.chip !== '310' &&
        raised.length > 0 &&
        raised.every(({ code }) => REFUSALS.includes(code))
      )
        continue;
      assert.deepEqual([report.status, raised], ['ok', []], `${chip}: ${JSON.stringify(raised)}`);
    }
  });
}

test('matmul is right in each type, on both chips', async () => {
  const { texts } = gallery.find(({ name }) => name === 'matmul');
  for (const [chip, type] of [
    ['910b', 'bfloat16_t'],
    ['910b', 'float'],
    ['910b', 'int8_t'],
    ['950', 'int8_t'],
  ]) {
    const { report } = await runFiles(texts, { chip, set: { type, M: '129', K: '77', N: '140' } });
    assert.deepEqual([report.status, report.diagnostics, report.outputs[0].maxError], ['ok', [], 0]);
  }
});

const REPAIRS = {
  bug_column_sums: [
    'pipe-race',
    /( +rows.FreeTensor.*\n)(.*\n)/,
    '$2$1',
    /can overwrite 'row' while Add.*FreeTensor at line \d+ comes before the Add/,
  ],
  bug_counts: ['cache-line', 'SPACING = 1;', 'SPACING = 16;', /cache line of 'counts'/],
  bug_ragged_rows: [
    'core-race',
    'DataCopy(yGm, row, PADDED)',
    'DataCopyPad(yGm, row, DataCopyExtParams(1, LENGTH * 4, 0, 0, 0))',
    /the same bytes of 'y'/,
  ],
  bug_mask: ['uninitialized', 'MASK = 64', 'MASK = 128', /from 'out' into 'y'/],
};

for (const { name, texts, manifest } of gallery.filter(isBuggy)) {
  test(`${name} shows its bug, and one change repairs it`, async () => {
    const [code, broken, repaired, words] = REPAIRS[name];
    const found = findings((await runFiles(texts)).report).find((each) => each.code === code);
    assert.match(`${found?.message} ${found?.help}`, words);
    const [source] = manifest.sources;
    const { report } = await runFiles({ ...texts, [source]: texts[source].replace(broken, repaired) });
    assert.deepEqual([report.status, report.diagnostics], ['ok', []]);
  });
}

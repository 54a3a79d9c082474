// The guide, and the Chinese.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { coverage } from '../../wasm/tools/translations.mjs';
import { chinese } from '../../web/i18n/zh.ts';
import { LESSONS } from '../../web/views/learn/lessons.ts';
import { engine, inRoot } from './support.js';

test('each experiment of the guide ends as it says, and its diagnostics are all in Chinese', async () => {
  let promisedUs;
  for (const { label, example, settings, finds, advises } of LESSONS.flatMap(({ experiments }) => experiments)) {
    const { report } = await engine.run(diskFiles(inRoot(`kernels/${example}`)), { set: settings });
    const codes = report.diagnostics.map(({ code }) => code);
    assert.ok(finds ? codes.includes(finds) : report.status === 'ok' && codes.length === 0, `${label}: ${codes}`);
    const [launch] = report.launches;
    if (promisedUs) assert.ok(Math.abs(launch.timeUs / promisedUs - 1) < 0.02, label);
    if (promisedUs || advises) assert.equal(launch.advice[0]?.code, advises, label);
    promisedUs = advises && launch.advice[0].timeUs;
    for (const { wording } of report.diagnostics) {
      for (const text of [wording.message, wording.help, ...wording.labels])
        assert.doesNotMatch(chinese.message(text), /\b[a-z]+ [a-z]+ [a-z]+\b/);
    }
  }
});

test('a message keeps its names and numbers, and an unknown one stays English', () => {
  assert.equal(
    chinese.message({
      id: "the kernel never writes {} of the {} elements of '{}': {}",
      arguments: ['2', '64', 'z', { id: 'elements {}', arguments: ['3..4'] }],
    }),
    "'z' 的 64 个元素中，有 2 个从未被核函数写入：元素 3..4",
  );
  assert.equal(
    chinese.message({
      id: "candidate template ignored: deduced conflicting types for parameter 'T' ('half' vs. 'float')",
    }),
    "已忽略候选模板：为参数 'T' 推导出相互冲突的类型（'half' 与 'float'）",
  );
  const unknown = 'it went to the wrong place, in the end';
  assert.equal(chinese.message({ id: unknown }), unknown);
});

test('the catalogues keep every hole, and cover most of the text', () => {
  const holes = (text) => (text.match(/\{\w*\}/g) ?? []).map((hole) => hole.replace(/^\{\d+\}$/, '{}')).sort();
  for (const { name, catalogue, total, missing } of coverage()) {
    for (const [english, translated] of Object.entries(catalogue))
      assert.deepEqual(holes(translated), holes(english), english);
    assert.ok(missing.length < total / 3, `${name} lacks ${missing.length} of ${total}: run npm run translations`);
  }
});

// A case prints PASS and raises nothing, or raises the code that it marks at each marked line and is clean with -D FIXED.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { assertPrints, engine, inRoot } from './support.js';

const folder = inRoot('tests/cases');

for (const entry of readdirSync(folder).filter((name) => name.endsWith('.asc'))) {
  test(`case ${entry}`, async () => {
    const lines = readFileSync(`${folder}/${entry}`, 'utf8').split('\n');
    const chip = /--chip (\w+)/.exec(lines.join('\n'))[1];
    const autoSync = !lines.some((line) => line.includes('--no-auto-sync'));
    const marks = lines.flatMap((text, index) =>
      [...text.matchAll(/expect: (\S+)/g)].map(([, code]) => ({ code, line: index + 1 })),
    );
    const run = async (defines) => (await engine.run(diskFiles(folder), { entry, chip, autoSync, defines })).report;
    if (marks.length > 0) {
      const raised = (await run([])).diagnostics.find(({ code }) => code === marks[0].code);
      for (const { line } of marks)
        assert.ok(
          raised?.locations.some((at) => at.file === entry && at.line === line),
          `${marks[0].code} at line ${line}`,
        );
    }
    assertPrints(await run(['FIXED']), 'PASS\n');
  });
}

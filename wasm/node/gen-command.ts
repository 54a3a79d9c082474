// `aicore gen`.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { generateProject } from '../engine/generate.ts';
import { decodeText } from '../engine/text.ts';
import type { Report } from '../engine/types.ts';
import { readGenerator } from './assets.ts';
import { statOf } from './disk-files.ts';
import { writeFiles } from './save-files.ts';
import { linesText } from './terminal.ts';

/** Gives a report if it fails, and else the exit status. It replaces no file. */
export async function gen(args: string[]): Promise<Report | number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      out: { type: 'string' },
      op: { type: 'string' },
      language: { type: 'string', default: 'cpp' },
      json: { type: 'boolean' },
    },
  });
  const [path] = positionals;
  const { out, op: type, language } = values;
  if (path === undefined || positionals.length > 1 || !out) throw new Error('aicore gen takes OP.json and --out DIR');
  if (language !== 'cpp' && language !== 'py') throw new Error(`--language is cpp or py, not '${language}'`);
  if (!statOf(path)?.isFile()) throw new Error(`${path} is not a file`);
  const project = await generateProject(
    new WebAssembly.Module(readGenerator()),
    basename(path),
    decodeText(readFileSync(path)),
    {
      type,
      language,
    },
  );
  if ('report' in project) return project.report;
  const files = [...project.value.keys()].map((name) => join(out, name));
  const taken = files.find(statOf);
  if (taken) throw new Error(`${taken} exists already; choose another folder`);
  writeFiles(out, project.value);
  const report = { version: 1, status: 'ok', diagnostics: [], files };
  process.stdout.write(
    values.json ? `${JSON.stringify(report)}\n` : linesText([...files, `Run it with: aicore run ${out}`]),
  );
  return 0;
}

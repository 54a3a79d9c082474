import { Core } from './core.ts';
import type { FileMap } from './memory-files.ts';
import type { Outcome } from './types.ts';

export interface GenerateOptions {
  /** Which operator, if the description has several. */
  type?: string;
  language?: 'cpp' | 'py';
}

/** Makes an operator project from msopgen's JSON. `name` is that file's, for messages. `types` are its operators. */
export async function generateProject(
  generator: WebAssembly.Module,
  name: string,
  json: string,
  { type = '', language }: GenerateOptions = {},
): Promise<Outcome<FileMap> & { types: string[] }> {
  const core = await Core.create(generator);
  for (const [input, value] of Object.entries({ name, json, type })) core.setInput(input, value);
  const isDone = core.exports.aicore_generate(language === 'py' ? 1 : 0);
  const types = core.outputs.has('types') ? core.json<string[]>('types') : [];
  core.outputs.delete('types');
  if (!isDone) return { types, report: core.report };
  return { types, value: new Map([...core.outputs].map(([output, bytes]) => [output.slice('file:'.length), bytes])) };
}

import { Core } from './core.ts';
import type { FileMap } from './memory-files.ts';
import type { Bytes, Outcome } from './types.ts';

export interface GenerateOptions {
  /** Which operator, if the description has several. */
  type?: string;
  language?: 'cpp' | 'py';
}

/** Makes an operator project from msopgen's JSON. `name` is that file's, for messages. */
export async function generateProject(
  model: WebAssembly.Module,
  name: string,
  json: Bytes,
  { type = '', language }: GenerateOptions = {},
): Promise<Outcome<FileMap>> {
  const core = await Core.create(model);
  for (const [input, value] of Object.entries({ name, json, type })) core.setInput(input, value);
  if (!core.exports.aicore_generate(language === 'py' ? 1 : 0)) return { report: core.report };
  return { value: new Map([...core.outputs].map(([output, bytes]) => [output.slice('file:'.length), bytes])) };
}

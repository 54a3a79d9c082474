import { Core } from './core.ts';
import type { Bytes, ManifestSummary, Outcome, Plan, ProjectFiles, RunOptions } from './types.ts';

export interface Planned {
  /** Present whenever the manifest could be read, even if the options do not suit it. */
  manifest: ManifestSummary | undefined;
  outcome: Outcome<Plan>;
}

export async function planProject(
  model: WebAssembly.Module,
  files: ProjectFiles,
  options: RunOptions,
): Promise<Planned> {
  const core = await Core.create(model);
  core.setProject(files, options);
  const planned = core.exports.aicore_plan();
  const manifest = core.outputs.has('manifest') ? core.json<ManifestSummary>('manifest') : undefined;
  if (!planned) return { manifest, outcome: { report: core.report } };
  const sources = new Map<string, Bytes>();
  for (const [name, bytes] of core.outputs) {
    if (name.startsWith('source:')) sources.set(name.slice('source:'.length), bytes);
  }
  return { manifest, outcome: { value: { ...core.json<Omit<Plan, 'sources'>>('plan'), sources } } };
}

// The gallery's projects, and their programs built ahead so that they run with no compiler.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { planProject } from '../engine/plan.ts';
import type { Parameter } from '../engine/types.ts';
import { PROGRAMS } from '../node/assets.ts';
import { diskFiles } from '../node/disk-files.ts';
import { Engine } from '../node/engine.ts';
import { reportText } from '../node/report-text.ts';
import { filesIn, inRoot } from './steps.ts';

/** Every folder of kernels/, in the order of gallery.json and then by name. */
export function galleryNames(): string[] {
  const ordered: string[] = JSON.parse(readFileSync(inRoot('kernels/gallery.json'), 'utf8'));
  const manifests = filesIn('kernels').filter((file) => /^[^/]+\/kernel\.json$/.test(file));
  return [...new Set([...ordered, ...manifests.map((file) => dirname(file))])];
}

/** Every combination of the compile-time parameters that have a list of choices. */
function variants(parameters: Parameter[]): Record<string, string>[] {
  let settings: Record<string, string>[] = [{}];
  for (const { name, choices } of parameters.filter((each) => each.compiled && each.choices.length > 0)) {
    settings = settings.flatMap((others) => choices.map((choice) => ({ ...others, [name]: choice })));
  }
  return settings;
}

export function clearPrograms(): void {
  rmSync(PROGRAMS, { recursive: true, force: true });
  mkdirSync(PROGRAMS, { recursive: true });
}

/** Builds the programs that are missing, and removes those that no kernel needs any more. */
export async function buildGallery(): Promise<void> {
  const stale = new Set(filesIn(PROGRAMS).map((name) => join(PROGRAMS, name)));
  const engine = new Engine();
  for (const name of galleryNames()) {
    const files = diskFiles(inRoot(`kernels/${name}`));
    const { manifest } = await planProject(engine.model, files, {});
    for (const set of variants(manifest?.parameters ?? [])) {
      const { outcome } = await planProject(engine.model, files, { set });
      const path = 'value' in outcome ? join(PROGRAMS, `${outcome.value.key}.wasm`) : '';
      stale.delete(path);
      if (existsSync(path)) continue;
      const built = 'value' in outcome ? await engine.build(outcome.value) : outcome;
      // A user who is editing a gallery kernel gets its errors from the run, and the other kernels still build.
      if ('report' in built) console.error(`kernels/${name} is not prebuilt:\n${reportText(built.report)}`);
      else writeFileSync(path, built.value);
    }
  }
  for (const path of stale) rmSync(path);
}

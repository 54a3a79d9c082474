// The gallery's projects, and their programs built ahead so that they run with no compiler.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execute } from '../engine/execute.ts';
import { learnInputs, planProject } from '../engine/plan.ts';
import type { Bytes, Parameter, ProjectFiles, StepOptions } from '../engine/types.ts';
import { PROGRAM_INPUTS, PROGRAMS, readKnownInputs } from '../node/assets.ts';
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
  const pathOf = (key: string): string => join(PROGRAMS, `${key}.wasm`);
  const stale = new Set(filesIn(PROGRAMS).map((name) => join(PROGRAMS, name)));
  const known = readKnownInputs();
  const engine = new Engine();
  const keep = async (name: string, files: ProjectFiles, options: StepOptions): Promise<Bytes | undefined> => {
    const { outcome } = await planProject(engine.model, files, options, (key) => known[key] ?? []);
    const found = 'value' in outcome && outcome.value.programKeys.map(pathOf).find(existsSync);
    if (found) {
      stale.delete(found);
      return readFileSync(found);
    }
    const built = 'value' in outcome ? await engine.frontEnd.build(files, options) : outcome;
    if ('report' in built) {
      // A user who is editing a gallery kernel gets its errors from the run, and the other kernels still build.
      console.error(`kernels/${name} is not prebuilt:\n${reportText(built.report)}`);
      return undefined;
    }
    learnInputs(known, built.value);
    stale.delete(pathOf(built.value.key));
    writeFileSync(pathOf(built.value.key), built.value.program);
    return built.value.program;
  };
  for (const name of galleryNames()) {
    const files = diskFiles(inRoot(`kernels/${name}`));
    const { outcome } = await planProject(engine.model, files, {});
    const asker = 'value' in outcome && outcome.value.isSurvey && (await keep(name, files, {}));
    const { survey } = asker ? await execute(engine.model, asker, files, {}) : {};
    const options: StepOptions = { survey };
    const { manifest } = await planProject(engine.model, files, options);
    for (const set of variants(manifest?.parameters ?? [])) await keep(name, files, { ...options, set });
  }
  for (const path of stale) rmSync(path);
  writeFileSync(PROGRAM_INPUTS, JSON.stringify(known));
}

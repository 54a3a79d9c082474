// From what the user points at to its result: the target, its manifest, and each run that it takes.
import { parse } from 'jsonc-parser';
import { guessKernel } from './guess-arguments.ts';
import { markGuesses } from './guess-report.ts';
import { joinPaths, readText, relativePath } from './memory-files.ts';
import { failedReport, judgeStrictly, resultOf, said } from './report.ts';
import type {
  Outcome,
  ProjectFiles,
  Result,
  RunOptions,
  Signatures,
  StepOptions,
  StepResult,
  Target,
  TargetRequest,
} from './types.ts';

/** Each `root` is a folder of `files`, which is the project for that step. */
export interface Host {
  files: ProjectFiles;
  findTargets(request: TargetRequest): Promise<Outcome<Target[]>>;
  describe(root: string, options: StepOptions, sources: string[]): Promise<Outcome<Signatures>>;
  /** Builds and runs one program. What a quiet one prints is not passed on. */
  attempt(root: string, options: StepOptions, isQuiet: boolean): Promise<StepResult>;
  print(stream: 'stdout' | 'stderr', text: string): void;
}

type Manifest = Record<string, unknown> & { parameters?: Record<string, unknown> };

const MANIFEST = 'kernel.json';

function manifestIn(text = ''): Manifest {
  try {
    return Object(parse(text, [], { allowTrailingComma: true }));
  } catch {
    // It nests too deeply, which the core will say.
    return {};
  }
}

/** Whether it runs as it is, so that the compiler need not be loaded to look at it. */
function isPlain(files: ProjectFiles, { within = '', entry, target }: RunOptions): boolean {
  if (target) return false;
  if (entry) return entry.endsWith('.py') && !/(^|\/)tbe\//.test(within);
  const manifest = readText(files, joinPaths(within, MANIFEST));
  if (manifest !== undefined) return manifestIn(manifest).root === undefined;
  const entries = files.list(within).filter(({ name }) => !name.startsWith('.'));
  return entries.length === 1 && entries[0]?.name.endsWith('.py') === true;
}

/** An operator's kernel is compiled with its prototype's types and for one tiling key, which only runs can tell. */
function builder(host: Host, root: string, options: StepOptions, isQuiet: boolean) {
  let learned: StepOptions = {};
  return async (set: Record<string, string> = {}, isTrial = false): Promise<StepResult> => {
    const attempt = (): Promise<StepResult> =>
      host.attempt(root, { ...options, ...learned, isTrial, set: { ...learned.set, ...set, ...options.set } }, isQuiet);
    let result = await attempt();
    if (result.survey !== undefined && result.report.status === 'ok') {
      learned = { survey: result.survey };
      result = await attempt();
    }
    // Once for the types, and once for the key.
    for (let turn = 0; turn < 2 && result.rebuild; turn++) {
      learned = { ...learned, ...result.rebuild };
      result = await attempt();
    }
    return result;
  };
}

function withDefaults(manifest: Manifest, set: Record<string, string>): Manifest {
  const parameters = Object.entries(manifest.parameters ?? {}).map(([name, old]) => {
    const before = typeof old === 'object' ? (old as { default: unknown }).default : old;
    const value = set[name] === undefined ? before : typeof before === 'number' ? Number(set[name]) : set[name];
    return [name, typeof old === 'object' ? { ...old, default: value } : value];
  });
  return { ...manifest, ...(parameters.length > 0 && { parameters: Object.fromEntries(parameters) }) };
}

const merged = (first: Manifest, second: Manifest): Manifest => ({
  ...first,
  ...second,
  parameters: { ...first.parameters, ...second.parameters },
});

/** Only the last of several trials is heard. */
function printed(host: Host, result: Result): Result {
  for (const stream of ['stdout', 'stderr'] as const)
    if (result.report[stream]) host.print(stream, result.report[stream]);
  return result;
}

/** What needs no guess. An array settles its tensor's parameters, or those of the list that it is in. */
function givenBy({ set, tensors = {} }: RunOptions): Record<string, string> {
  const settled = Object.keys(tensors).flatMap((name) => [name, name.replace(/_\d+$/, '')]);
  return {
    ...Object.fromEntries(settled.flatMap((name) => [`${name}_shape`, `${name}_type`].map((each) => [each, '']))),
    ...set,
  };
}

async function runOperator(host: Host, root: string, options: StepOptions, manifest: Manifest): Promise<Result> {
  const run = builder(host, root, options, true);
  let result = await run();
  if (result.reads) {
    const { reads } = result;
    const given = givenBy(options);
    const isSized = Object.keys(given).length > 0;
    // The searches are loaded late, since the page's first result needs neither.
    const { searchArguments } = await import('./guess-search.ts');
    const found = await searchArguments({ ...result, reads }, given, (set) => run(set, !isSized));
    // A refusal that comes before any shape or attribute is read is not due to a guess.
    if ([reads, found.result.reads].some((each) => each?.isAccepted || each?.progress)) markGuesses(found, options);
    result = found.result;
    result.guessed = withDefaults(merged(manifestIn(reads.manifest), manifest), { ...found.set, ...options.set });
  }
  return printed(host, result);
}

async function runKernel(host: Host, target: Target, options: StepOptions): Promise<Result> {
  const { root, symbol } = target;
  const draft = manifestIn(target.manifest);
  const described = await host.describe(root, options, draft.sources as string[]);
  if ('report' in described) return resultOf(described.report);
  const { kernels, structs, hasMain } = described.value;
  const kernel = kernels.find(({ name }) => symbol === '' || `::${name}`.endsWith(`::${symbol}`));
  // The build then says what is wrong with the source, if anything is.
  if (!kernel || (hasMain && !options.target)) {
    const result = await builder(host, root, options, false)();
    if (kernel || result.report.diagnostics[0]?.code !== 'invalid-input') return result;
    const help = 'It may be behind an #if. Choose a chip with --chip, or define a macro with -D.';
    return resultOf(
      failedReport(
        'invalid',
        'invalid-input',
        said('the compiler finds no kernel {} in the source', target.name),
        help,
      ),
    );
  }
  const sources = target.files.map((path) => readText(host.files, path) ?? '');
  const given = givenBy(options);
  const { searchKernelArguments } = await import('./guess-kernel.ts');
  const found = await searchKernelArguments(async (guess) => {
    const { launch, set } = guessKernel(sources, kernel, structs, guess, options.tensors);
    const run = builder(host, root, { ...options, draft: JSON.stringify(merged(draft, launch), null, 2) }, true);
    const guessed = Object.entries({ ...set, ...guess.changes }).filter(([name]) => given[name] === undefined);
    return { guess, launch, set: Object.fromEntries(guessed), result: await run(guess.changes) };
  });
  if (found.result.report.chip !== '' && !options.buildsOnly) markGuesses(found, options);
  found.result.guessed = withDefaults(merged(draft, found.launch), { ...found.set, ...options.set });
  return printed(host, found.result);
}

function runManifest(host: Host, root: string, options: StepOptions, manifest: Manifest): Promise<Result> {
  const isGuessed = manifest.operator !== undefined && manifest.arguments === undefined;
  return isGuessed ? runOperator(host, root, options, manifest) : builder(host, root, options, false)();
}

function judged(result: Result, { strict }: RunOptions): Result {
  if (strict) judgeStrictly(result.report);
  return result;
}

export async function runTarget(host: Host, target: Target, { entry: _, ...options }: RunOptions): Promise<Result> {
  const { root, kind, manifest: draft } = target;
  const step = { ...options, draft, folder: relativePath(root, target.folder) };
  const result = await (kind === 'kernel'
    ? runKernel(host, target, step)
    : runManifest(host, root, step, manifestIn(draft)));
  result.guessed ??= kind === 'project' ? undefined : withDefaults(manifestIn(draft), options.set ?? {});
  result.target = target;
  return judged(result, options);
}

export async function runProject(host: Host, options: RunOptions): Promise<Result> {
  const { within = '', entry = '', target = '', chip } = options;
  if (!isPlain(host.files, options)) {
    const found = await host.findTargets({ path: joinPaths(within, entry), target, chip, wantsAll: false });
    if ('report' in found) return resultOf(found.report);
    if (found.value[0]) return runTarget(host, found.value[0], options);
  }
  const manifest = manifestIn(entry ? '' : readText(host.files, joinPaths(within, MANIFEST)));
  return judged(await runManifest(host, within, options, manifest), options);
}

// Mends the guesses for a bare kernel, from what its runs show.
import { doubtsOf, failuresOf, isIdle, isOpen, type Settings, unwrittenIn } from './guess.ts';
import type { Argument, Revision } from './guess-arguments.ts';
import type { Found } from './guess-search.ts';
import type { StepResult } from './types.ts';

export interface KernelGuess extends Revision {
  /** Parameters that differ from their first guess. */
  changes: Settings;
}

export interface KernelTrial {
  guess: KernelGuess;
  /** Of kernel.json. */
  launch: Record<string, unknown>;
  /** All that is guessed, and so none of what the user has set. */
  set: Settings;
  result: StepResult;
}

const MOST_TRIALS = 40;
const SMALL_COUNT = 64;
/** Such as the bytes of an element, on which a kernel chooses its code. */
const LIKELY_CHOICE = 4;

const argumentsOf = ({ launch }: KernelTrial): Argument[] => launch.arguments as Argument[];
const each = (names: string[], value: number): Settings => Object.fromEntries(names.map((name) => [name, `${value}`]));
const hasWritten = ({ report }: StepResult): boolean =>
  report.launches.some(({ gmBytesWritten }) => gmBytesWritten > 0);

const tensorsOf = (trial: KernelTrial): string[] =>
  argumentsOf(trial)
    .map(({ name }) => name)
    .filter((name) => `${name}_type` in trial.set && `${name}_shape` in trial.set);

const writtenInputs = (trial: KernelTrial): string[] =>
  tensorsOf(trial).filter((name) =>
    trial.result.report.diagnostics.some(
      ({ code, message }) => code === 'input-write' && message.includes(`'${name}'`),
    ),
  );

function* changesAfter(trial: KernelTrial): Generator<KernelGuess> {
  const { guess, set, result } = trial;
  const setting = (changes: Settings): KernelGuess => ({ ...guess, changes: { ...guess.changes, ...changes } });
  const counts = Object.keys(set).filter((name) => !/_(shape|type)$/.test(name) && Number(set[name]) > SMALL_COUNT);
  const unwritten = unwrittenIn(result).filter(({ name }) => tensorsOf(trial).includes(name));
  // A kernel that writes most of an output is more likely to be dropping a remainder.
  const sparse = unwritten.filter(({ written, all }) => 2 * written <= all);
  const started = sparse.filter(({ written }) => written > 0);
  if (started.length > 0)
    yield setting(Object.fromEntries(started.map(({ name, written }) => [`${name}_shape`, `${written}`])));
  if (result.report.outputs.length > 0 && !hasWritten(result)) {
    for (const name of counts.toReversed()) yield setting(each([name], LIKELY_CHOICE));
    yield setting(
      each(
        counts.filter((name) => /size/i.test(name)),
        LIKELY_CHOICE,
      ),
    );
  }
  const unused = sparse.filter(({ written }) => written === 0 || guess.tables.length > 0).map(({ name }) => name);
  if (unused.length > 0 && hasWritten(result)) yield { ...guess, inouts: [...guess.inouts, ...unused] };
  if (doubtsOf(result).some(({ code, message }) => code === 'misaligned' || message.includes('neither GM nor'))) {
    for (const name of tensorsOf(trial))
      yield { ...setting(each(counts, SMALL_COUNT)), tables: [...new Set([...guess.tables, name])] };
  }
}

export async function searchKernelArguments(
  attempt: (guess: KernelGuess) => Promise<KernelTrial>,
): Promise<Found & KernelTrial> {
  const tried = new Set<string>();
  const failures = new Set<string>();
  const run = async (guess: KernelGuess): Promise<KernelTrial> => {
    tried.add(JSON.stringify(guess));
    const trial = await attempt(guess);
    const written = writtenInputs(trial);
    return written.length > 0 ? run({ ...guess, inouts: [...guess.inouts, ...written] }) : trial;
  };
  // Goes on from each launch that fails in a new way.
  const untilClean = async (trial: KernelTrial): Promise<KernelTrial | undefined> => {
    const failure = `${hasWritten(trial.result)} ${failuresOf(trial.result)}`;
    if (!isOpen(trial.result)) return trial;
    if (failures.has(failure)) return undefined;
    failures.add(failure);
    for (const guess of changesAfter(trial)) {
      if (tried.size >= MOST_TRIALS || tried.has(JSON.stringify(guess))) continue;
      const next = await run(guess);
      const clean = next.result.report.launches.length > 0 && !isIdle(next.result) ? await untilClean(next) : undefined;
      if (clean) return clean;
    }
    return undefined;
  };
  const first = await run({ inouts: [], tables: [], changes: {} });
  const last = (await untilClean(first)) ?? first;
  return { ...last, widened: {}, ...(last !== first && { failed: first }) };
}

// Finds arguments that an operator accepts, by trying ranks and sizes. What its host code reads guides the search.
import { doubtsOf, failuresOf, type Guess, isIdle, isOpen, type Settings, settingsOf, type Trial } from './guess.ts';
import { changesForHost, changesForKernel, FRACTAL, mayWantZeros, randomChange } from './guess-changes.ts';
import { randomFrom } from './random.ts';
import type { Diagnostic, Reads, StepResult } from './types.ts';

export interface Found {
  result: StepResult;
  /** All that was guessed. */
  set: Settings;
  /** The tensors that got more axes because they were asked for. */
  widened: Record<string, number>;
  /** Whether no guess made a difference to the result's faults. */
  isPersistent?: boolean;
  /** An earlier launch that failed, if a later one is the result. */
  failed?: Pick<Trial, 'set' | 'result'>;
}

/** The ordered changes get the first share of these, and the random ones the rest. */
const MOST_TRIALS = [200, 600];
const MOST_LAUNCHES = [60, 240];
/** In instructions. Starting a script, and each call that it records, cost about as much as so many. */
const MOST_WORK = 10_000_000;
const WORK_OF_SCRIPT = 50_000;
const WORK_OF_CALL = 10;
/** A failure is persistent if this many launches have it, and the search ends if many more do. */
const LEAST_PERSISTENT = 8;
const SURELY_PERSISTENT = 24;

const instructionsOf = ({ report }: StepResult): number[] =>
  report.launches.flatMap(({ instructions }) => Object.values(instructions));

/** How far a trial is from a clean launch: by what the host read, the kinds of instruction that ran, or its failures. */
function distanceOf({ result, reads }: Trial): number {
  if (!reads.isAccepted) return 1e9 - reads.progress;
  return result.report.outputs.length === 0 ? 1e3 - instructionsOf(result).length : failuresOf(result).length;
}

/** Neither stops a launch, nor depends on the size of a tensor in GM. */
const staysOnChip = ({ code, message }: Diagnostic): boolean =>
  code === 'uninitialized' || (code === 'out-of-bounds' && message.includes('the buffer behind'));

class Search {
  readonly widened: Record<string, number> = {};
  readonly #attempt: (set: Settings) => Promise<StepResult>;
  readonly #given: Settings;
  readonly #tried = new Set<string>();
  readonly #failures = new Set<string>();
  readonly #launches: Trial[] = [];
  #work = 0;
  #phase = 0;

  constructor(attempt: (set: Settings) => Promise<StepResult>, given: Settings) {
    this.#attempt = attempt;
    this.#given = given;
  }

  /** Gives the tensors the axes that were asked for, and the outputs that lack a shape one like the first input's. */
  async settle(trial: Trial): Promise<Trial> {
    const axes = { ...trial.guess.axes };
    for (const { name, isOutput, isInferred, neededAxes } of trial.reads.tensors) {
      if (`${name}_shape` in this.#given || isInferred) continue;
      if (isOutput && !trial.reads.isAccepted) axes[name] ??= Object.values(axes)[0] ?? 1;
      if (neededAxes > 0) axes[name] = this.widened[name] = neededAxes;
    }
    const isSame = JSON.stringify(axes) === JSON.stringify(trial.guess.axes);
    // A script that takes four axes mostly takes fractals.
    const becomesFractal = trial.reads.isScript && trial.guess.size === undefined && Object.values(axes).includes(4);
    const change = becomesFractal ? { ...FRACTAL, extents: {}, axes } : { axes };
    return (isSame && !becomesFractal ? undefined : await this.change(trial, change)) ?? trial;
  }

  /** Gives nothing for what has been tried, or once there have been too many trials. */
  async change(from: Trial, change: Partial<Guess>): Promise<Trial | undefined> {
    const guess = { ...from.guess, ...change };
    if (Object.entries(this.widened).some(([name, axes]) => (guess.axes[name] ?? axes) < axes)) return undefined;
    const set = Object.fromEntries(
      Object.entries(settingsOf(guess, from.reads)).filter(([name]) => !(name in this.#given)),
    );
    const key = JSON.stringify(set);
    if (this.#isSpent() || this.#tried.has(key)) return undefined;
    this.#tried.add(key);
    const result = await this.#attempt(set);
    if (result.reads?.isAccepted) this.#launches.push({ guess, set, result, reads: result.reads });
    if (result.reads?.isScript) this.#work += WORK_OF_SCRIPT + WORK_OF_CALL * result.reads.progress;
    for (const count of instructionsOf(result)) this.#work += count;
    return result.reads && this.settle({ guess, set, result, reads: result.reads });
  }

  #isSpent(): boolean {
    return (
      this.#tried.size >= (MOST_TRIALS[this.#phase] ?? 0) ||
      this.#launches.length >= (MOST_LAUNCHES[this.#phase] ?? 0) ||
      this.#work >= MOST_WORK ||
      this.persistentFailure(SURELY_PERSISTENT) !== undefined
    );
  }

  async untilAccepted(trial: Trial): Promise<Trial> {
    if (trial.reads.isAccepted || !isOpen(trial.result) || trial.reads.progress === 0) return trial;
    for (const change of changesForHost(trial)) {
      const next = await this.change(trial, change);
      if (next && (next.reads.isAccepted || next.reads.progress > trial.reads.progress))
        return this.untilAccepted(next);
    }
    return trial;
  }

  /** Goes on from each launch that fails in a new way. */
  async untilClean(trial: Trial): Promise<Trial | undefined> {
    if (!isOpen(trial.result)) return trial;
    if (this.#failures.has(failuresOf(trial.result).join())) return undefined;
    this.#failures.add(failuresOf(trial.result).join());
    for (const change of changesForKernel(trial)) {
      const next = await this.change(trial, change);
      const clean = next?.reads.isAccepted && !isIdle(next.result) ? await this.untilClean(next) : undefined;
      if (clean) return clean;
    }
    return undefined;
  }

  /** Takes random changes that are no worse, starting from the best trial so far. The same ones are drawn each time. */
  async wander(start: Trial): Promise<Trial | undefined> {
    this.#phase++;
    const random = randomFrom(1);
    const below = (limit: number): number => Math.floor(random() * limit);
    const candidates = [
      start,
      ...this.#launches.filter(({ guess, result }) => !guess.zeroesOutputs && !isIdle(result)),
    ];
    let best = candidates.reduce((a, b) => (distanceOf(b) < distanceOf(a) ? b : a));
    for (let turn = 0; turn < 2 * Math.max(...MOST_TRIALS) && !this.#isSpent(); turn++) {
      const first = randomChange(best, below);
      const second = below(2) === 0 ? randomChange({ ...best, guess: { ...best.guess, ...first } }, below) : {};
      const next = await this.change(best, { ...first, ...second });
      if (!next || isIdle(next.result) || next.result.report.status === 'unsupported') continue;
      const last =
        (isOpen(next.result) && mayWantZeros(next) && (await this.change(next, { zeroesOutputs: true }))) || next;
      if (last.reads.isAccepted && !isOpen(last.result) && !isIdle(last.result)) return last;
      if (isOpen(next.result) && distanceOf(next) <= distanceOf(best)) best = next;
    }
    return undefined;
  }

  /** A launch that only fails on the chip, in places where every such launch does, whatever its sizes. */
  persistentFailure(least: number): Trial | undefined {
    const finished = this.#launches.filter(
      ({ result }) => result.report.outputs.length > 0 && doubtsOf(result).every(staysOnChip),
    );
    const isEverywhere = (failure: string) => finished.every(({ result }) => failuresOf(result).includes(failure));
    if (finished.length < least) return undefined;
    return finished.find(({ result }) => isOpen(result) && failuresOf(result).every(isEverywhere));
  }
}

/** `first` is the run with the prototype's defaults, and `given` what the user has set. */
export async function searchArguments(
  first: StepResult & { reads: Reads },
  given: Settings,
  attempt: (set: Settings) => Promise<StepResult>,
): Promise<Found> {
  const { reads } = first;
  const inputs = reads.tensors.filter(({ name, isOutput }) => !isOutput && !(`${name}_shape` in given));
  const axes = Object.fromEntries(inputs.map(({ name, shape }) => [name, Math.max(shape.length, 1)]));
  const guess = {
    size: undefined,
    axes,
    extents: {},
    attributes: {},
    countsAreSizes: false,
    isFractal: false,
    zeroesOutputs: false,
  };
  const search = new Search(attempt, given);
  const accepted = await search.untilAccepted(await search.settle({ guess, set: {}, result: first, reads }));
  // What the user has sized in full is judged as it is.
  const hasGuesses =
    Object.keys(accepted.guess.axes).length > 0 || reads.attributes.some(({ name }) => !(name in given));
  let clean = accepted.reads.isAccepted && hasGuesses ? await search.untilClean(accepted) : undefined;
  const hasTensors = Object.keys(accepted.guess.axes).length > 0;
  if (hasTensors && isOpen(accepted.result) && (accepted.reads.isAccepted || accepted.reads.progress > 0))
    clean ??= await search.wander(accepted);
  const persistent = clean ? undefined : search.persistentFailure(LEAST_PERSISTENT);
  const defaults = [
    ...inputs.map(({ name, shape }) => [`${name}_shape`, shape.join(',')]),
    ...reads.attributes.filter(({ name }) => !(name in given)).map(({ name, value }) => [name, value]),
  ];
  const whole = ({ set, result }: Trial): Pick<Trial, 'set' | 'result'> => ({
    set: { ...Object.fromEntries(defaults), ...set },
    result,
  });
  return {
    ...whole(clean ?? persistent ?? accepted),
    widened: search.widened,
    isPersistent: persistent !== undefined,
    ...(clean && clean !== accepted && accepted.reads.isAccepted && { failed: whole(accepted) }),
  };
}

// What to try next, when an operator refuses a guess or fails with it.
import { doubtsOf, type Guess, namedIn, type Trial, unwrittenIn } from './guess.ts';

const COUNTS = [256, 64, 16, 1];
const RANKS = [1, 2, 3, 4, 5];
const LAST_EXTENTS = [1, 2, 3, 4, 5, 7, 8, 32, 128, 256];
const OTHER_VALUES: Record<string, string[]> = {
  Bool: ['true'],
  Int: ['2', '3', '16'],
  ListFloat: ['[1,1,1]', '[0,0,0,4,4,4]'],
  ListInt: ['[1,1]', '[1,1,1]', '[16,16]', '[16,16,16]', '[16,16,16,16]', '[1,1,1,1,1,1]'],
};
/** For a kernel with tiles of a fixed size. */
const LONG_EXTENTS = [128, 1024, 16384];
const ANY_SIZES = [4, 8, 16, 32, 64, 128];
const ANY_COUNTS = [0, 1, 2, 4, 8, 16];
const ANY_EXTENTS = [1, 1, 2, 2, 3, 4, 7, 8, 16, 32, 64, 128, 256, 1024];
const ANY_VALUES: Record<string, string[]> = {
  Bool: ['true', 'false'],
  Int: ['1', '2', '4', '8', '16', '32', '64'],
  Float: ['0', '0.5', '1', '16'],
  ListInt: ['[1,1]', '[3,3]', '[1,1,1]', '[3,3,3]', '[16,16,16]', '[1,16,16,16]'],
};
/** Longer than any guessed tensor, so that no index comes twice. */
const ALL_DISTINCT = 1 << 15;
export const FRACTAL: Partial<Guess> = { size: 16, isFractal: true };
const OTHER_SIZES: Partial<Guess>[] = [
  { size: 16, countsAreSizes: true },
  FRACTAL,
  { size: 8, countsAreSizes: true },
  { size: 32 },
  { size: 4, countsAreSizes: true },
  { size: 256, countsAreSizes: true },
];

const ranked = (guess: Guess, names: string[], axes: number): Partial<Guess> => ({
  axes: { ...guess.axes, ...Object.fromEntries(names.map((name) => [name, axes])) },
});

const sized = (guess: Guess, names: string[], axis: number, extent: number): Partial<Guess> => ({
  extents: { ...guess.extents, ...Object.fromEntries(names.map((name) => [`${name}:${axis}`, extent])) },
});

const countsIn = ({ guess, reads }: Trial): string[] =>
  reads.tensors.filter(({ name, holdsCounts }) => holdsCounts && name in guess.axes).map(({ name }) => name);

const recentTensors = ({ guess, reads }: Trial): string[] =>
  reads.read
    .toReversed()
    .map((parameter) => parameter.replace(/_shape$/, ''))
    .filter((name) => name in guess.axes);

const wishedFor = ({ guess, reads }: Trial): Partial<Guess>[] =>
  reads.wishes.toReversed().map(({ name, axis, extent }) => sized(guess, [name], axis, extent));

/** Each other value of the attributes and last extents, with those that were read last first. */
function* otherNumbers({ guess, reads }: Trial): Generator<Partial<Guess>> {
  for (const parameter of reads.read.toReversed()) {
    const name = parameter.replace(/_shape$/, '');
    const kind = reads.attributes.find((each) => each.name === parameter)?.kind;
    for (const value of OTHER_VALUES[kind ?? ''] ?? [])
      yield { attributes: { ...guess.attributes, [parameter]: value } };
    for (const extent of name in guess.axes ? LAST_EXTENTS : []) yield sized(guess, [name], -1, extent);
  }
}

/** The changes that may get past a refusal. */
export function* changesForHost(trial: Trial): Generator<Partial<Guess>> {
  const { guess, reads } = trial;
  const tensors = recentTensors(trial);
  yield* wishedFor(trial);
  for (const axes of RANKS) yield ranked(guess, tensors.slice(0, 1), axes);
  for (const axes of RANKS) yield ranked(guess, Object.keys(guess.axes), axes);
  yield* OTHER_SIZES;
  for (const name of tensors.slice(1)) for (const axes of RANKS) yield ranked(guess, [name], axes);
  yield* otherNumbers(trial);
  // An axis or a mode may have to be 0. As a count it would leave the kernel nothing to do, so it comes last.
  for (const { name, kind } of reads.attributes)
    if (kind === 'Int') yield { attributes: { ...guess.attributes, [name]: '0' } };
}

/** The changes that may cure a launch. A tensor that is overrun usually has more axes than it was given. */
export function* changesForKernel(trial: Trial): Generator<Partial<Guess>> {
  const { guess, result } = trial;
  const failures = doubtsOf(result);
  const all = Object.keys(guess.axes);
  const named = namedIn(result, all);
  const deeper = (name: string, more: number) => ranked(guess, [name], Math.min((guess.axes[name] ?? 1) + more, 6));
  if (failures.some(({ code }) => code === 'uninitialized')) yield { zeroesOutputs: true };
  const integers = countsIn(trial);
  const rising = { integerFill: 0, integerLimit: ALL_DISTINCT };
  const fills = [
    ...COUNTS.map((integerFill) => ({ integerFill, integerLimit: 0 })),
    rising,
    { ...rising, ...ranked(guess, integers, 1) },
  ];
  const counts = integers.length > 0 ? fills : [];
  const suggestsCounts = failures.some(({ code }) =>
    ['unwritten-output', 'trap', 'parameter-range', 'core-race', 'pipe-race'].includes(code),
  );
  if (suggestsCounts) yield* counts;
  yield* wishedFor(trial);
  for (const name of named) for (const more of [1, 2, 3, 4]) yield deeper(name, more);
  for (const name of named) for (const extent of LONG_EXTENTS) yield sized(guess, [name], 0, extent);
  yield* OTHER_SIZES;
  if (mayWantZeros(trial)) yield { zeroesOutputs: true };
  yield* counts;
  for (const name of all) yield deeper(name, 1);
  for (const axes of RANKS) yield ranked(guess, all, axes);
  for (const name of all) yield ranked(guess, [name], 1);
  for (const extent of LAST_EXTENTS) yield sized(guess, all, -1, extent);
  yield* otherNumbers(trial);
}

/** A scatter leaves part of its output to the caller, but no kernel leaves all of it. */
export function mayWantZeros({ result }: Trial): boolean {
  const unwritten = unwrittenIn(result);
  const isAtomic = doubtsOf(result).some(({ code }) => code === 'uninitialized');
  return isAtomic || (unwritten.length > 0 && unwritten.every(({ written }) => written > 0));
}

/** For when no ordered change helps. `below` draws a whole number. */
export function randomChange(trial: Trial, below: (limit: number) => number): Partial<Guess> {
  const { guess, result, reads } = trial;
  const oneOf = <T>(items: T[]): T => items[below(items.length)] as T;
  const all = Object.keys(guess.axes);
  const blamed = reads.isAccepted ? namedIn(result, all) : recentTensors(trial).slice(0, 2);
  const name = oneOf(blamed.length > 0 && below(2) === 0 ? blamed : all);
  const alike = all.filter((each) => guess.axes[each] === guess.axes[name]);
  const names = below(3) === 0 ? alike : [name];
  const axis = below(guess.axes[name] ?? 1);
  const changes = [
    () => ranked(guess, names, oneOf(RANKS)),
    () => sized(guess, names, axis, oneOf(ANY_EXTENTS)),
    () => sized(guess, names, axis, oneOf(ANY_EXTENTS)),
    () => ({ size: oneOf(ANY_SIZES), countsAreSizes: below(2) === 0 }),
  ];
  const attributes = reads.attributes.filter(({ kind }) => kind in ANY_VALUES);
  const otherValue = (): Partial<Guess> => {
    const attribute = oneOf(attributes);
    return { attributes: { ...guess.attributes, [attribute.name]: oneOf(ANY_VALUES[attribute.kind] ?? []) } };
  };
  const otherIntegers = (): Partial<Guess> =>
    below(2) === 0
      ? { integerFill: oneOf(ANY_COUNTS), integerLimit: 0 }
      : { integerFill: 0, integerLimit: oneOf(ANY_SIZES) };
  const choices = [
    ...changes,
    ...(attributes.length > 0 ? [otherValue, otherValue] : []),
    ...(countsIn(trial).length > 0 ? [otherIntegers] : []),
  ];
  return oneOf<() => Partial<Guess>>(choices)();
}

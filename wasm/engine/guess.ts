// One guess at an operator's arguments, and what a run with it shows.
import { mayComeFromGuess } from './guess-report.ts';
import { textOf } from './report.ts';
import type { Diagnostic, Reads, StepResult } from './types.ts';

export type Settings = Record<string, string>;

export interface Guess {
  /** Of every axis, so that tensors which must agree do. Without it, more axes are shorter. */
  size: number | undefined;
  /** By tensor. Outputs are here only if nothing infers them. */
  axes: Record<string, number>;
  /** Those that differ from the size, by `name:axis`. The last axis is -1. */
  extents: Record<string, number>;
  attributes: Settings;
  /** Whether a required number is the size, and not 1. */
  countsAreSizes: boolean;
  /** Whether a flat tensor's rows are as long as a fractal one's. */
  isFractal: boolean;
  zeroesOutputs: boolean;
  /** For inputs that hold counts, such as how many rows are in use. */
  integerFill?: number;
  /** For inputs that hold distinct indices or rising offsets. */
  integerLimit?: number;
}

export interface Trial {
  guess: Guess;
  set: Settings;
  result: StepResult;
  reads: Reads;
}

const MOST_ELEMENTS = 1 << 16;
const SIZE_BY_RANK = [64, 64, 64, 16, 8, 8];

export const doubtsOf = ({ report }: StepResult): Diagnostic[] => report.diagnostics.filter(mayComeFromGuess);

export const isOpen = (result: StepResult): boolean =>
  result.report.status !== 'unsupported' && doubtsOf(result).length > 0;

/** Such a launch is clean only because it has nothing to do. */
export const isIdle = (result: StepResult): boolean =>
  result.report.outputs.some(({ shape }) => shape.includes(0)) ||
  (result.report.status === 'ok' &&
    result.report.launches.length > 0 &&
    result.report.launches.every(({ gmBytesWritten }) => gmBytesWritten === 0));

/** What goes wrong and where, without the numbers, which every change alters. */
export const failuresOf = (result: StepResult): string[] =>
  doubtsOf(result).map(({ message, locations }) => `${message.replace(/-?\b\d+/g, '')} ${locations[0]?.line}`);

export const namedIn = (result: StepResult, names: string[]): string[] =>
  names.filter((name) => doubtsOf(result).some(({ message }) => message.includes(`'${name}'`)));

export function unwrittenIn({ report }: StepResult): { name: string; written: number; all: number }[] {
  return report.diagnostics.flatMap(({ code, wording: { message } }) => {
    if (code !== 'unwritten-output' || typeof message !== 'object') return [];
    const [missing, all, name = ''] = (message.arguments ?? []).map(textOf);
    return [{ name, written: Number(all) - Number(missing), all: Number(all) }];
  });
}

export function settingsOf(guess: Guess, { attributes }: Reads): Settings {
  const rank = Math.max(...Object.values(guess.axes), 1);
  let size = guess.size ?? SIZE_BY_RANK[rank] ?? 4;
  while (size > 2 && size ** rank > MOST_ELEMENTS) size /= 2;
  const shapes = Object.entries(guess.axes).map(([name, axes]) => {
    const last = guess.extents[`${name}:-1`] ?? (guess.isFractal && axes <= 2 ? 16 * size : size);
    const usual: number[] = [...Array(axes - 1).fill(size), last];
    return [`${name}_shape`, usual.map((extent, axis) => guess.extents[`${name}:${axis}`] ?? extent).join(',')];
  });
  const counts = attributes.flatMap(({ name, kind }) =>
    !guess.countsAreSizes
      ? []
      : kind === 'Int'
        ? [[name, `${size}`]]
        : kind === 'ListInt'
          ? [[name, JSON.stringify(Array(4).fill(size))]]
          : [],
  );
  return {
    ...Object.fromEntries([...shapes, ...counts]),
    ...guess.attributes,
    ...(guess.integerFill && { integerFill: `${guess.integerFill}` }),
    ...(guess.integerLimit && { integerLimit: `${guess.integerLimit}` }),
    ...(guess.zeroesOutputs && { zeroOutputs: '1' }),
  };
}

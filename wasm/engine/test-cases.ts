// Chooses a test's cases: first the edges at which kernels break, and then sizes near their multiples.
import { randomFrom } from './random.ts';
import type { Axis, Point, Space } from './test-space.ts';
import type { Report } from './types.ts';
import { widthOf } from './values.ts';

const [BLOCK_BYTES, REPEAT_BYTES, MOST_REPEATS, FRACTAL_ROWS] = [32, 256, 255, 16];
/** Beyond it a case is slow, and no more telling. */
export const USUAL_ELEMENTS = 1 << 20;

/** In elements: a block, a repeat, a tile and the core count, as these runs have them, and what they make together. */
export function unitsIn(reports: Report[]): number[] {
  const widths = [2, 4, ...reports.flatMap(({ outputs }) => outputs.map(({ type }) => widthOf(type)))];
  const launches = reports.flatMap((report) => report.launches.slice(0, 1));
  const cores = launches.map(({ blocks }) => blocks);
  const inElements = (bytes: number): number[] => widths.map((width) => Math.floor(bytes / width));
  const blocks = inElements(BLOCK_BYTES);
  const tiles = launches.flatMap(({ longestReadBytes }) => inElements(longestReadBytes));
  const units = [
    ...[...blocks, ...inElements(REPEAT_BYTES), ...tiles, ...cores, FRACTAL_ROWS],
    ...cores.flatMap((count) => [...blocks, ...tiles].map((each) => each * count)),
    ...[...tiles.map((each) => 2 * each), ...inElements(MOST_REPEATS * REPEAT_BYTES)],
  ];
  return [...new Set(units)].filter((unit) => unit > 1);
}

const around = (axis: Axis, value: number): number[] => [
  axis.atOrAbove(value + 1),
  axis.atOrBelow(value - 1),
  axis.atOrBelow(value),
];

/** The likeliest to break come first. */
export function edgesOf(axis: Axis, units: number[]): number[] {
  if (!axis.isSize) return axis.smallest(axis.most + 1);
  const sides = units
    .filter((unit) => unit >= axis.least - 1 && unit <= axis.most + 1)
    .map((unit) => around(axis, unit));
  const byTurns = [0, 1, 2].flatMap((side) => sides.map((each) => each[side] as number));
  return [...new Set([axis.least, axis.atOrAbove(1), axis.most, ...byTurns, axis.atOrAbove(2)])];
}

/** Nothing if there are more. */
function everyPoint(axes: Axis[], most: number): Point[] | undefined {
  let points: Point[] = [[]];
  for (const values of axes.map((axis) => axis.smallest(most + 1))) {
    if (points.length * values.length > most) return undefined;
    points = points.flatMap((start) => values.map((value) => [...start, value]));
  }
  return points;
}

export function chooseCases({ axes, settingsAt }: Space, units: number[], count: number, seed: number): Point[] {
  const random = randomFrom(seed);
  const pick = (values: number[]): number => values[Math.floor(random() * values.length)] ?? 1;
  const edges = axes.map((axis) => edgesOf(axis, units));
  const elementsAt = (point: Point): number =>
    point.reduce((product, size, axis) => product * (axes[axis]?.isSize ? size : 1), 1);

  function anyOf(axis: Axis): number {
    const size = axis.least - 1 + (axis.most - axis.least + 2) ** random();
    const unit = pick(units);
    return axis.isSize && size > unit && random() < 0.5
      ? pick(around(axis, Math.round(size / unit) * unit))
      : axis.atOrBelow(size);
  }

  /** Keeps one axis at a value, and draws the others until the case is small. */
  function pointWith(fixed: number, value: number): Point {
    const draw = (): Point =>
      axes.map((axis, place) => (place === fixed ? value : random() < 0.5 ? pick(edges[place] ?? []) : anyOf(axis)));
    const draws = Array.from({ length: 8 }, draw);
    return (
      draws.find((point) => elementsAt(point) <= USUAL_ELEMENTS) ??
      draws.reduce((a, b) => (elementsAt(a) <= elementsAt(b) ? a : b))
    );
  }

  function* candidates(): Generator<Point> {
    yield* everyPoint(axes, count) ?? [axes.map(({ least }) => least)];
    for (let turn = 0; edges.some(({ length }) => turn < length); turn++)
      for (const [place, values] of edges.entries())
        if (turn < values.length) yield pointWith(place, values[turn] as number);
    for (let tries = 0; tries < 20 * count; tries++)
      yield pointWith(tries % axes.length, anyOf(axes[tries % axes.length] as Axis));
  }

  const chosen = new Map<string, Point>();
  for (const point of candidates()) {
    if (chosen.size === count) break;
    const key = JSON.stringify(settingsAt(point));
    if (!chosen.has(key)) chosen.set(key, point);
  }
  return [...chosen.values()];
}

const SMALLEST_TRIED = 8;

/** Makes each size as small as it can while `fails` holds. That may be true of a size and not of the next. */
export async function shrink(
  axes: Axis[],
  units: number[],
  start: Point,
  fails: (point: Point) => Promise<boolean>,
): Promise<Point> {
  let point = start;
  for (let before: Point | undefined; before !== point; ) {
    before = point;
    for (const [place, axis] of axes.entries()) {
      const size = (): number => point[place] as number;
      const takes = async (value: number): Promise<boolean> => {
        const smaller = point.with(place, value);
        if (value >= size() || !(await fails(smaller))) return false;
        point = smaller;
        return true;
      };
      let passed = axis.least;
      for (const value of [...axis.smallest(SMALLEST_TRIED), ...edgesOf(axis, units)].sort((a, b) => a - b)) {
        if (value >= size() || (await takes(value))) break;
        passed = value;
      }
      // Whole units keep a remainder, which is often what matters.
      for (const step of [...units.toSorted((a, b) => b - a), 1]) {
        for (let steps = Math.floor((size() - passed) / step); steps >= 1; steps = Math.floor(steps / 2)) {
          while (size() - steps * step > passed && (await takes(axis.atOrBelow(size() - steps * step))));
        }
      }
    }
  }
  return point;
}

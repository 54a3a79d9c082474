// The rows of the timeline: one for each pipe of each core.
import { criticalPath } from '../../../wasm/engine/critical-path.ts';
import { coreName, type Pipe, Slices, type Trace, type Track } from '../../../wasm/engine/trace.ts';

export interface Row {
  trace: Trace;
  core: string;
  pipe: Pipe;
  isPinned: boolean;
  startsCore: boolean;
  slices: Slices;
  /** 1 for each slice on the critical path. */
  critical: Uint8Array;
  /** The busy time before each slice, and after the last. It is made when the row is first drawn. */
  busyBefore?: Float64Array;
}

export interface Place {
  row: Row;
  index: number;
}

/** In the order in which data goes through a core. */
const FLOW: Pipe[] = ['S', 'MTE2', 'MTE1', 'M', 'FIX', 'V', 'MTE3'];

/** Each core of the pinned run comes straight after the same core of this one. */
export function rowsOf(trace: Trace, pinned: Trace | undefined): Row[] {
  const runs = pinned ? [trace, pinned] : [trace];
  const isMixed = runs.some(({ tracks }) => tracks.some(({ kind }) => kind === 'cube'));
  const countOf = (kind: string): number =>
    new Set(trace.tracks.filter((each) => each.kind === kind).map(coreName)).size;
  const ratio = isMixed ? Math.max(Math.round(countOf('vector') / Math.max(countOf('cube'), 1)), 1) : 1;
  // A cube core is followed by the vector cores of its block.
  const placeOf = ({ kind, core }: Track): number => (kind === 'vector' ? core + 0.5 : core * ratio);
  const sorted = runs
    .flatMap((each, run) => each.tracks.map((track) => ({ trace: each, run, track })))
    .sort(
      (a, b) =>
        placeOf(a.track) - placeOf(b.track) || a.run - b.run || FLOW.indexOf(a.track.pipe) - FLOW.indexOf(b.track.pipe),
    );
  const paths = runs.map(criticalPath);
  return sorted.map(({ trace: own, run, track }, index) => {
    const before = sorted[index - 1];
    return {
      trace: own,
      core: coreName(track),
      pipe: track.pipe,
      isPinned: run > 0,
      startsCore: !before || before.run !== run || coreName(before.track) !== coreName(track),
      slices: new Slices(track),
      critical: paths[run]?.get(track) as Uint8Array,
    };
  });
}

export function busyBefore(row: Row): Float64Array {
  if (!row.busyBefore) {
    row.busyBefore = new Float64Array(row.slices.length + 1);
    for (let i = 0, sum = 0; i < row.slices.length; i++) {
      sum += row.slices.busyUs(i);
      row.busyBefore[i + 1] = sum;
    }
  }
  return row.busyBefore;
}

/** The slice at the time, or else one within `slackUs` of it. */
export function sliceAt(row: Row, us: number, slackUs: number): Place | undefined {
  const { slices } = row;
  const next = slices.firstEndingAfter(us);
  if (next < slices.length && slices.startUs(next) <= us + slackUs) return { row, index: next };
  return next > 0 && slices.endUs(next - 1) >= us - slackUs ? { row, index: next - 1 } : undefined;
}

/** For a stall: the last work that the other pipe of its core had ended by the time that the stall did. */
export function awaitedBy(rows: Row[], { row, index }: Place): Place | undefined {
  const cause = row.slices.waitedFor(index);
  const other = rows.find(({ core, pipe, trace }) => core === row.core && trace === row.trace && pipe === cause?.pipe);
  if (!cause || !other) return undefined;
  const next = other.slices.firstEndingAfter(row.slices.endUs(index) + row.slices.durationUs(index) * 1e-4);
  const found = [next - 1, next - 2, next].find(
    (each) =>
      each >= 0 &&
      each < other.slices.length &&
      other.slices.site(each) === cause.site &&
      other.slices.busyUs(each) > 0,
  );
  return found === undefined ? undefined : { row: other, index: found };
}

export const endOf = (trace: Trace | undefined): number =>
  trace?.launches.reduce((end, { startUs, durationUs }) => Math.max(end, startUs + durationUs), 0) ?? 0;

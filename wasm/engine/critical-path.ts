// The chain of work that decides each launch's time, found by going back from its end through what each slice waited for.
import { coreName, Slices, type Trace, type Track } from './trace.ts';

interface Lane {
  track: Track;
  core: string;
  slices: Slices;
  marks: Uint8Array;
}

interface Stop {
  lane: Lane;
  index: number;
}

/** In `marks`, beside 0. */
const CRITICAL = 1;
const PASSED = 2;
/** The scalar unit may spend this long on issuing, which has no slice. */
const ISSUING_US = 0.15;

const endOf = (stop: Stop | undefined): number => stop?.lane.slices.endUs(stop.index) ?? -1;

/** Of the slices that began before the time. With `isOver`, they must also have ended by then. */
function lastBefore(lane: Lane | undefined, us: number, slackUs: number, isOver = false): Stop | undefined {
  if (!lane) return undefined;
  const next = lane.slices.firstEndingAfter(us + slackUs);
  const isUnderWay = !isOver && next < lane.slices.length && lane.slices.startUs(next) < us - slackUs;
  const index = isUnderWay ? next : next - 1;
  return index >= 0 && lane.marks[index] === 0 ? { lane, index } : undefined;
}

function latestOver(lanes: Lane[], us: number, slackUs: number): Stop | undefined {
  const stops = lanes.map((lane) => lastBefore(lane, us, slackUs, true));
  return stops.reduce((latest, stop) => (endOf(stop) > endOf(latest) ? stop : latest), undefined);
}

/** For each track, a byte for each slice, which is 1 on the path. */
export function criticalPath({ tracks, launches, signalUs }: Trace): Map<Track, Uint8Array> {
  const lanes = tracks.map((track): Lane => {
    const slices = new Slices(track);
    return { track, core: coreName(track), slices, marks: new Uint8Array(slices.length) };
  });
  const cores = new Map(lanes.map(({ core }) => [core, lanes.filter((lane) => lane.core === core)]));

  function causeOf({ lane, index }: Stop, slackUs: number): Stop | undefined {
    const own = cores.get(lane.core) ?? [];
    const onPipe = (pipe: string): Lane | undefined => own.find(({ track }) => track.pipe === pipe);
    const stall = lane.slices.waitedFor(index);
    const endUs = lane.slices.endUs(index);
    const awaited = stall?.pipe
      ? lastBefore(onPipe(stall.pipe), endUs, slackUs)
      : stall && latestOver(lanes, endUs - (cores.size > 1 ? signalUs : 0), slackUs);
    if (awaited) return awaited;
    const startUs = lane.slices.startUs(index);
    const before = lastBefore(lane, startUs, slackUs);
    if (endOf(before) >= startUs - slackUs) return before;
    const issuing = lastBefore(onPipe('S'), startUs, slackUs);
    return endOf(issuing) >= startUs - ISSUING_US ? issuing : latestOver(own, startUs, slackUs);
  }

  for (const { startUs, durationUs } of launches) {
    // A launch's time is rounded to a nanosecond, and a slice's length to a float.
    const slackUs = 2e-4 + durationUs * 2e-7;
    let stop = latestOver(lanes, startUs + durationUs, slackUs + 1e-3);
    for (; stop && endOf(stop) > startUs + slackUs + 1e-3; stop = causeOf(stop, slackUs))
      stop.lane.marks[stop.index] = stop.lane.slices.waitedFor(stop.index) ? PASSED : CRITICAL;
  }
  return new Map(lanes.map(({ track, marks }) => [track, marks.map((mark) => (mark === CRITICAL ? 1 : 0))]));
}

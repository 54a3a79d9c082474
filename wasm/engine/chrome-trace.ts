// A trace in the Trace Event Format, which Perfetto and chrome://tracing open. A core is a process, a pipe a thread.
import { criticalPath } from './critical-path.ts';
import { coreName, PIPES, Slices, type Trace } from './trace.ts';
import type { SourceLocation } from './types.ts';

const EVENTS_IN_A_PIECE = 4096;

const placeOf = (site: SourceLocation | undefined): string | undefined => site && `${site.file}:${site.line}`;
const nanoseconds = (us: number): number => Math.round(us * 1000);

function* eventsOf(trace: Trace): Generator<object> {
  const { tracks, sites, launches } = trace;
  const critical = criticalPath(trace);
  const name = (kind: string, pid: number, tid: number, text: string) => ({
    ph: 'M',
    name: kind,
    pid,
    tid,
    args: { name: text },
  });
  // Both ends are rounded, so that neighbours do not overlap.
  const span = (startUs: number, endUs: number) => ({
    ph: 'X',
    ts: nanoseconds(startUs) / 1000,
    dur: (nanoseconds(endUs) - nanoseconds(startUs)) / 1000,
  });
  yield name('process_name', 0, 0, 'Launches (estimated times)');
  for (const { kernel, startUs, durationUs } of launches)
    yield { name: kernel, cat: 'launch', pid: 0, tid: 0, ...span(startUs, startUs + durationUs) };

  const cores = [...new Set(tracks.map(coreName))];
  for (const [index, core] of cores.entries()) yield name('process_name', index + 1, 0, core);
  for (const track of tracks) {
    const pid = cores.indexOf(coreName(track)) + 1;
    const tid = pid * 10 + PIPES.indexOf(track.pipe);
    yield name('thread_name', pid, tid, track.pipe);
    const slices = new Slices(track);
    for (let i = 0; i < slices.length; i++) {
      const site = sites[slices.site(i)];
      const cause = slices.waitedFor(i);
      const endUs = i + 1 < slices.length ? Math.min(slices.endUs(i), slices.startUs(i + 1)) : slices.endUs(i);
      const event = { pid, tid, ...span(slices.startUs(i), endUs) };
      const place = { source: placeOf(site), callers: site?.callers.map(placeOf) };
      yield cause
        ? {
            name: `wait for ${cause.pipe ?? 'a signal'}`,
            cat: 'stall',
            ...event,
            args: { ...place, waitedFor: placeOf(sites[cause.site]) },
          }
        : {
            name: site?.api ?? 'block start',
            cat: 'work',
            ...event,
            args: { ...place, instructions: slices.instructions(i), critical: critical.get(track)?.[i] === 1 },
          };
    }
  }
}

/** The JSON text in pieces, since the whole may be longer than a string can be. */
export function* chromeTrace(trace: Trace): Generator<string> {
  let piece = '{"displayTimeUnit":"ns","traceEvents":[';
  let count = 0;
  for (const event of eventsOf(trace)) {
    piece += `${count === 0 ? '' : ','}\n${JSON.stringify(event)}`;
    if (++count % EVENTS_IN_A_PIECE !== 0) continue;
    yield piece;
    piece = '';
  }
  yield `${piece}\n]}\n`;
}

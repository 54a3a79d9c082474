// The `timing` of a launch in the report. docs/timing.md explains the fields.
import type { CoreKind, Pipe } from './trace.ts';
import type { Diagnostic, Site } from './types.ts';

export interface Bottleneck {
  kind: 'launch' | 'hbm' | 'l2' | 'same-address' | 'atomics' | 'imbalance' | 'banks' | 'pipe' | 'waiting';
  pipe: Pipe;
  share: number;
  text: string;
}

export interface LineTime extends Site {
  pipe: Pipe;
  busyUs: number;
  stalledUs: number;
}

export interface Roofline {
  unit: 'cube' | 'vector';
  operations: number;
  gmBytes: number;
  peakOperationsPerUs: number;
  hbmBytesPerUs: number;
  l2BytesPerUs: number;
}

export interface Bound {
  kind: 'hbm' | 'l2' | 'cube' | 'vector';
  timeUs: number;
}

export interface Advice extends Pick<Diagnostic, 'code' | 'message' | 'locations' | 'wording'> {
  /** The launch's, after the change. */
  timeUs: number;
}

export interface LaunchTiming {
  calibrated: boolean;
  replayedShare: number;
  steadyUs: number | null;
  bound: Bound;
  /** Why there is none. */
  noAdvice: string;
  bottleneck: Bottleneck;
  cores: number;
  coreUs: number;
  hbmBytes: number;
  l2HitRate: number | null;
  pipes: { core: CoreKind; pipe: Pipe; busyUs: number }[];
  lines: LineTime[];
  buffers: { memory: string; bytes: number; capacity: number }[];
  roofline: Roofline;
}

/** To three figures, in the unit that suits it. */
export function formatUs(us: number): string {
  const rounded = Number(us.toPrecision(3));
  const [size, unit] =
    rounded >= 1e6 ? [1e6, 's'] : rounded >= 1e3 ? [1e3, 'ms'] : rounded >= 1 || us === 0 ? [1, 'µs'] : [1e-3, 'ns'];
  return `${Number((rounded / size).toPrecision(3))} ${unit}`;
}

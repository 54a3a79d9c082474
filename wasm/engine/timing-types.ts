// The `timing` of a launch in the report. docs/timing.md explains the fields.
import type { CoreKind, Pipe } from './trace.ts';

export interface Bottleneck {
  kind: 'launch' | 'hbm' | 'l2' | 'same-address' | 'atomics' | 'imbalance' | 'banks' | 'pipe' | 'waiting';
  pipe: Pipe;
  share: number;
  text: string;
}

export interface LineTime {
  file: string;
  line: number;
  api: string;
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

export interface LaunchTiming {
  calibrated: boolean;
  replayedShare: number;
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

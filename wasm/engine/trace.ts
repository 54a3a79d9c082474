// What each pipe of each core did when. The slices stay as the model wrote them, so a million cost no objects.
import type { Core } from './core.ts';
import type { Bytes, Site } from './types.ts';

export const PIPES = ['S', 'V', 'M', 'MTE1', 'MTE2', 'MTE3', 'FIX'] as const;
export type Pipe = (typeof PIPES)[number];
export type CoreKind = 'cube' | 'vector' | 'core';

export interface Track {
  kind: CoreKind;
  core: number;
  pipe: Pipe;
  /** Read it through `Slices`. */
  data: Bytes;
}

export interface Trace {
  tracks: Track[];
  sites: Site[];
  launches: { kernel: string; startUs: number; durationUs: number }[];
  /** Above 0, there were too many slices, and neighbours that together last no longer than this have been merged. */
  resolutionUs: number;
  /** What a signal takes to reach another core. */
  signalUs: number;
}

/** In 32-bit words; core/observers/timing/trace.h has the layout. */
const SLICE_WORDS = 8;
const NO_CAUSE = 255;

/** The slices of one track. They are in order, and do not overlap. */
export class Slices {
  readonly length: number;
  readonly #doubles: Float64Array;
  readonly #floats: Float32Array;
  readonly #words: Uint32Array;

  constructor({ data: { buffer, byteOffset, length } }: Track) {
    this.length = length / (4 * SLICE_WORDS);
    this.#doubles = new Float64Array(buffer, byteOffset, length / 8);
    this.#floats = new Float32Array(buffer, byteOffset, length / 4);
    this.#words = new Uint32Array(buffer, byteOffset, length / 4);
  }

  startUs(index: number): number {
    return this.#doubles[(index * SLICE_WORDS) / 2] as number;
  }

  durationUs(index: number): number {
    return this.#floats[index * SLICE_WORDS + 2] as number;
  }

  endUs(index: number): number {
    return this.startUs(index) + this.durationUs(index);
  }

  /** 0 for a stall. */
  busyUs(index: number): number {
    return this.#floats[index * SLICE_WORDS + 3] as number;
  }

  /** A place in `Trace.sites`. The start of a block and the wait for its end have none there. */
  site(index: number): number {
    return this.#words[index * SLICE_WORDS + 4] as number;
  }

  instructions(index: number): number {
    return this.#words[index * SLICE_WORDS + 5] as number;
  }

  /** For a stall: the pipe, or else a meeting of cores or holders of a mutex, and the site of what it was doing. */
  waitedFor(index: number): { pipe: Pipe | undefined; site: number } | undefined {
    const pipe = this.#words[index * SLICE_WORDS + 6] as number;
    return pipe === NO_CAUSE ? undefined : { pipe: PIPES[pipe], site: this.#words[index * SLICE_WORDS + 7] as number };
  }

  /** The first slice from `from` on that ends after the time, or `length`. */
  firstEndingAfter(us: number, from = 0): number {
    let low = from;
    let high = this.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.endUs(middle) > us) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

/** As the vendor's profiler names them. */
export const coreName = ({ kind, core }: Track): string =>
  `${{ cube: 'AIC', vector: 'AIV', core: 'Core' }[kind]} ${core}`;

interface TimingExports {
  aicore_want_time(keepsTrace: number): void;
  aicore_output_trace(): void;
}

const exportsOf = (core: Core): TimingExports => core.exports as unknown as TimingExports;

/** For `Observers.onBegin`: estimates time even with the checks off. */
export const wantTime = (core: Core): void => exportsOf(core).aicore_want_time(0);

/** For `Observers.onBegin`, so that `traceOf` can be called in `onFinish`. */
export const wantTrace = (core: Core): void => exportsOf(core).aicore_want_time(1);

export function traceOf(core: Core): Trace {
  exportsOf(core).aicore_output_trace();
  const trace = core.json<Trace>('trace');
  return { ...trace, tracks: trace.tracks.map((track, index) => ({ ...track, data: core.bytes(`track:${index}`) })) };
}

// Draws the timeline. The work depends on the pixels in sight, and hardly on the number of slices.
import { passesThrough } from '../../../wasm/engine/report.ts';
import { PIPES } from '../../../wasm/engine/trace.ts';
import type { SourceLocation } from '../../../wasm/engine/types.ts';
import { t } from '../../i18n/i18n.ts';
import { themeColor } from '../../shell/appearance.ts';
import { awaitedBy, busyBefore, type Place, type Row } from './rows.ts';
import type { TimeSpan } from './time-span.ts';

export const GUTTER = 92;
export const RULER = 20;
export const ROW_HEIGHT = 19;

const TICK_SPACING = 80;
const NARROWEST_LABEL = 28;
const DIMMED = 0.2;

export interface Scene {
  rows: Row[];
  span: TimeSpan;
  scrollTop: number;
  /** The slices of this line stand out. */
  line: SourceLocation | undefined;
  marked: Place | undefined;
  /** Only the critical path stands out. */
  showsPath: boolean;
}

export class Painter {
  readonly #context: CanvasRenderingContext2D;
  readonly #scene: Scene;
  readonly #width: number;
  readonly #height: number;
  readonly #pixelsPerUs: number;
  readonly #colors = new Map(
    ['text', 'muted', 'line', 'page', 'panel', ...PIPES.map((pipe) => `pipe-${pipe}`)].map((name) => [
      name,
      themeColor(`--${name}`),
    ]),
  );

  constructor(canvas: HTMLCanvasElement, scene: Scene) {
    this.#scene = scene;
    this.#width = canvas.clientWidth;
    this.#height = canvas.clientHeight;
    this.#pixelsPerUs = Math.max(this.#width - GUTTER, 1) / scene.span.lengthUs;
    canvas.width = Math.round(this.#width * devicePixelRatio);
    canvas.height = Math.round(this.#height * devicePixelRatio);
    this.#context = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.#context.scale(devicePixelRatio, devicePixelRatio);
    this.#context.font = '11px system-ui, sans-serif';
    this.#context.textBaseline = 'middle';
  }

  paint(): void {
    const { rows, scrollTop, marked } = this.#scene;
    const first = Math.floor(scrollTop / ROW_HEIGHT);
    const inSight = rows.slice(first, first + Math.ceil(this.#height / ROW_HEIGHT) + 1);
    for (const [offset, row] of inSight.entries()) this.#slices(row, this.#top(first + offset));
    if (marked) this.#mark(marked);
    this.#box('page', 0, 0, GUTTER, this.#height);
    for (const [offset, row] of inSight.entries())
      this.#label(row, this.#top(first + offset), offset === 0, inSight[offset - 1]);
    this.#ruler();
  }

  #x(us: number): number {
    // Far outside the canvas, a rectangle loses precision.
    const x = GUTTER + (us - this.#scene.span.startUs) * this.#pixelsPerUs;
    return Math.max(GUTTER - 4, Math.min(x, this.#width + 4));
  }

  #top(rowNumber: number): number {
    return RULER + rowNumber * ROW_HEIGHT - this.#scene.scrollTop;
  }

  #box(color: string, x: number, y: number, width: number, height: number, alpha = 1): void {
    this.#context.globalAlpha = alpha;
    this.#context.fillStyle = this.#colors.get(color) ?? '';
    this.#context.fillRect(x, y, width, height);
  }

  #text(color: string, text: string, x: number, y: number): void {
    this.#context.globalAlpha = 1;
    this.#context.fillStyle = this.#colors.get(color) ?? '';
    this.#context.fillText(text, x, y);
  }

  #slices(row: Row, top: number): void {
    const { span, line, showsPath } = this.#scene;
    const { slices, trace } = row;
    const busy = busyBefore(row);
    const color = `pipe-${row.pipe}`;
    if (row.isPinned) this.#box('panel', GUTTER, top, this.#width, ROW_HEIGHT);
    for (
      let index = slices.firstEndingAfter(span.startUs);
      index < slices.length && slices.startUs(index) < span.endUs;
    ) {
      const site = trace.sites[slices.site(index)];
      const emphasisOf = (isCritical: boolean): number =>
        (line ? passesThrough(site, line) : isCritical || !showsPath) ? 1 : DIMMED;
      const left = this.#x(slices.startUs(index));
      const width = this.#x(slices.endUs(index)) - left;
      const cause = slices.waitedFor(index);
      if (width < 1) {
        // All that ends in this pixel is one column, as strong as the pipe is busy there.
        const column = Math.floor(left);
        const next = Math.max(
          slices.firstEndingAfter(span.startUs + (column + 1 - GUTTER) / this.#pixelsPerUs, index),
          index + 1,
        );
        const share = ((busy[next] as number) - (busy[index] as number)) * this.#pixelsPerUs;
        const hasCritical = row.critical.subarray(index, next).includes(1);
        const strength = emphasisOf(hasCritical) * Math.min(0.25 + share, 1);
        if (share > 0) this.#box(color, column, top + 2, 1, ROW_HEIGHT - 4, strength);
        if (hasCritical) this.#underline(column, top, 1);
        index = next;
        continue;
      }
      const emphasis = emphasisOf(row.critical[index] === 1);
      if (cause) {
        this.#box(
          cause.pipe ? `pipe-${cause.pipe}` : 'text',
          left,
          top + ROW_HEIGHT / 2 - 1,
          width,
          2,
          emphasis * 0.55,
        );
      } else {
        const share = Math.min(0.25 + slices.busyUs(index) / slices.durationUs(index), 1);
        this.#box(color, left, top + 2, width > 3 ? width - 1 : width, ROW_HEIGHT - 4, emphasis * share);
        if (row.critical[index] === 1) this.#underline(left, top, width);
        const name = site?.api ?? t('start');
        const room = Math.min(left + width, this.#width) - Math.max(left, GUTTER) - 6;
        if (room > NARROWEST_LABEL && this.#context.measureText(name).width < room)
          this.#text('page', name, Math.max(left, GUTTER) + 3, top + ROW_HEIGHT / 2);
      }
      index++;
    }
  }

  #underline(left: number, top: number, width: number): void {
    this.#box('text', left, top + ROW_HEIGHT - 3, width, 2);
  }

  /** Returns the middle of its right edge. */
  #outline({ row, index }: Place): [number, number] {
    const left = this.#x(row.slices.startUs(index));
    const right = Math.max(this.#x(row.slices.endUs(index)), left + 1);
    const top = this.#top(this.#scene.rows.indexOf(row));
    this.#context.strokeRect(left, top + 1.5, right - left, ROW_HEIGHT - 3);
    return [right, top + ROW_HEIGHT / 2];
  }

  #mark(place: Place): void {
    const context = this.#context;
    context.globalAlpha = 1;
    context.strokeStyle = this.#colors.get('text') ?? '';
    context.lineWidth = 1.5;
    const end = this.#outline(place);
    const awaited = awaitedBy(this.#scene.rows, place);
    if (!awaited) return;
    context.setLineDash([3, 2]);
    const start = this.#outline(awaited);
    context.beginPath();
    context.moveTo(...start);
    context.lineTo(...end);
    context.stroke();
  }

  #label(row: Row, top: number, isFirst: boolean, above: Row | undefined): void {
    const middle = top + ROW_HEIGHT / 2;
    if (row.startsCore) this.#box('line', 0, top, this.#width, 1);
    if (row.startsCore || isFirst) this.#text('text', row.core, 2, middle);
    else if (row.isPinned && above?.startsCore) this.#text('muted', t('pinned'), 2, middle);
    this.#text(`pipe-${row.pipe}`, row.pipe, GUTTER - 38, middle);
  }

  #ruler(): void {
    const { span } = this.#scene;
    this.#box('page', 0, 0, this.#width, RULER);
    const least = TICK_SPACING / this.#pixelsPerUs;
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
    const [size, unit] = step >= 1e5 ? [1e6, 's'] : step >= 100 ? [1e3, 'ms'] : [1, 'µs'];
    const decimals = Math.max(0, -Math.floor(Math.log10(step / size) + 1e-9));
    for (let tick = Math.ceil(span.startUs / step); tick * step <= span.endUs; tick++) {
      const x = this.#x(tick * step);
      this.#box('line', x, 4, 1, RULER - 4);
      this.#box('line', x, RULER, 1, this.#height, 0.35);
      this.#text('muted', `${((tick * step) / size).toFixed(decimals)} ${unit}`, x + 4, RULER / 2);
    }
  }
}

// Each pipe of each core over time, with Perfetto's keys.
import { html, nothing } from 'lit';
import { chromeTrace } from '../../../wasm/engine/chrome-trace.ts';
import { passesThrough } from '../../../wasm/engine/report.ts';
import { formatUs } from '../../../wasm/engine/timing.ts';
import type { Trace } from '../../../wasm/engine/trace.ts';
import type { Result, Site, SourceLocation } from '../../../wasm/engine/types.ts';
import { t } from '../../i18n/i18n.ts';
import { iconButton, type View } from '../../shell/controls.ts';
import { LightElement } from '../../shell/light-element.ts';
import { clamp } from '../../shell/numbers.ts';
import { saveFile } from '../../shell/save-file.ts';
import { headlineView, longestLaunch, pinnedBeside } from './headline.ts';
import { GUTTER, Painter, ROW_HEIGHT, RULER } from './painter.ts';
import { endOf, type Place, type Row, rowsOf, sliceAt } from './rows.ts';
import { TimeSpan } from './time-span.ts';
import { sliceText } from './wording.ts';

const ZOOM_STEP = 1.4;
const PAN_STEP = 0.12;
/** In pixels: how near a slice counts as on it, and how far a press may move and still be a click. */
const SLACK = 3;

const siteOf = (place: Place | undefined): Site | undefined =>
  place?.row.trace.sites[place.row.slices.site(place.index)];

/** The pinned run may be of other sources. */
function locationOf(place: Place | undefined): SourceLocation | null {
  const site = place?.row.isPinned ? undefined : siteOf(place);
  return site ? { file: site.file, line: site.line } : null;
}

class Timeline extends LightElement {
  static override properties = { result: { attribute: false } };
  declare result: Result;

  readonly #span = new TimeSpan();
  readonly #resizes = new ResizeObserver(() => this.#redraw());
  #rows: Row[] = [];
  #shown: (Trace | undefined)[] = [];
  #hovered: Place | undefined;
  #selected: Place | undefined;
  #line: SourceLocation | undefined;
  /** As a share of the width, while the pointer is over the canvas. */
  #pointer: number | undefined;
  #press: { x: number; isDrag: boolean } | undefined;
  #frame = 0;
  #showsPath = false;

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener('editor-line', this.#onEditorLine);
    addEventListener('keydown', this.#onKey);
    this.#resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener('editor-line', this.#onEditorLine);
    removeEventListener('keydown', this.#onKey);
    this.#resizes.disconnect();
  }

  get #scroller(): HTMLElement {
    return this.querySelector('.tracks') as HTMLElement;
  }

  get #plotWidth(): number {
    return Math.max(this.#scroller.clientWidth - GUTTER, 1);
  }

  #redraw(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      const canvas = this.querySelector('canvas');
      if (!canvas) return;
      const { clientHeight, scrollTop } = this.#scroller;
      canvas.style.height = `${clientHeight}px`;
      const hasLine = this.result.trace?.sites.some((site) => this.#line && passesThrough(site, this.#line));
      const line = hasLine ? this.#line : undefined;
      new Painter(canvas, {
        rows: this.#rows,
        span: this.#span,
        scrollTop,
        line,
        marked: this.#hovered ?? this.#selected,
        showsPath: this.#showsPath,
      }).paint();
    });
  }

  /** Changes the view, and shows the change. */
  #change(action: () => void): void {
    action();
    this.requestUpdate();
  }

  readonly #onEditorLine = (event: Event): void => {
    this.#line = (event as CustomEvent<SourceLocation | null>).detail ?? undefined;
    this.#redraw();
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const isTyping = (event.target as Element).closest?.('input, select, textarea, [contenteditable]');
    const isMine =
      event.target === this.#scroller || (this.#pointer !== undefined && !isTyping && /^Key[WASDF]$/.test(event.code));
    if (!isMine || event.ctrlKey || event.metaKey || event.altKey) return;
    const actions: Record<string, () => void> = {
      KeyW: () => this.#span.zoom(ZOOM_STEP, this.#pointer ?? 0.5),
      KeyS: () => this.#span.zoom(1 / ZOOM_STEP, this.#pointer ?? 0.5),
      KeyA: () => this.#span.pan(-PAN_STEP),
      KeyD: () => this.#span.pan(PAN_STEP),
      KeyF: () => this.#focus(),
      Comma: () => this.#step(-1, 0),
      Period: () => this.#step(1, 0),
      ArrowLeft: () => this.#step(-1, 0),
      ArrowRight: () => this.#step(1, 0),
      ArrowUp: () => this.#step(0, -1),
      ArrowDown: () => this.#step(0, 1),
      Enter: () => this.#reveal(),
      Escape: () => this.#select(undefined),
    };
    const action = actions[event.code];
    if (!action) return;
    event.preventDefault();
    this.#change(action);
  };

  #select(place: Place | undefined): void {
    this.#selected = place;
    this.#hovered = undefined;
    this.tell('follow-line', locationOf(place));
  }

  #reveal(): void {
    const location = locationOf(this.#selected);
    if (location) this.tell('show-line', location);
  }

  #focus(): void {
    const place = this.#selected ?? this.#hovered;
    const lengthUs = place?.row.slices.durationUs(place.index) ?? 0;
    if (place) this.#span.show(place.row.slices.startUs(place.index) - lengthUs, 3 * lengthUs);
    else this.#span.reset();
  }

  /** Selects a neighbour in time or on another row, and brings it into sight. */
  #step(slices: number, rows: number): void {
    const from = this.#selected;
    const rowNumber = from ? clamp(this.#rows.indexOf(from.row) + rows, 0, this.#rows.length - 1) : 0;
    const row = this.#rows[rowNumber];
    if (!row) return;
    const middleUs = from
      ? from.row.slices.startUs(from.index) + from.row.slices.durationUs(from.index) / 2
      : this.#span.startUs;
    const index = clamp(
      from?.row === row ? from.index + slices : row.slices.firstEndingAfter(middleUs),
      0,
      row.slices.length - 1,
    );
    this.#select({ row, index });
    const { startUs, endUs, lengthUs } = this.#span;
    if (row.slices.endUs(index) < startUs || row.slices.startUs(index) > endUs)
      this.#span.show(row.slices.startUs(index) - lengthUs / 2, lengthUs);
    const scroller = this.#scroller;
    const top = rowNumber * ROW_HEIGHT;
    scroller.scrollTop = clamp(scroller.scrollTop, top + ROW_HEIGHT + RULER - scroller.clientHeight, top);
  }

  /** The path mostly runs through the core that ends last, which is far down. */
  #togglePath(): void {
    this.#showsPath = !this.#showsPath;
    const core = this.#rows.find(({ critical, isPinned }) => !isPinned && critical.includes(1))?.core;
    if (this.#showsPath) this.#scroller.scrollTop = this.#rows.findIndex((row) => row.core === core) * ROW_HEIGHT;
  }

  #placeAt({ offsetX, offsetY }: MouseEvent): Place | undefined {
    const row = this.#rows[Math.floor((offsetY - RULER + this.#scroller.scrollTop) / ROW_HEIGHT)];
    if (!row || offsetX < GUTTER || offsetY < RULER) return undefined;
    const width = this.#plotWidth;
    return sliceAt(row, this.#span.timeAt((offsetX - GUTTER) / width), (SLACK / width) * this.#span.lengthUs);
  }

  #hover(place: Place | undefined): void {
    if (place?.row === this.#hovered?.row && place?.index === this.#hovered?.index) return;
    this.#hovered = place;
    this.tell('hover-line', locationOf(place));
    this.requestUpdate();
  }

  #onDown(event: PointerEvent): void {
    this.#press = { x: event.clientX, isDrag: false };
    (event.target as Element).setPointerCapture(event.pointerId);
  }

  #onMove(event: PointerEvent): void {
    this.#pointer = clamp((event.offsetX - GUTTER) / this.#plotWidth, 0, 1);
    const press = this.#press;
    if (press && (press.isDrag || Math.abs(event.clientX - press.x) > SLACK)) {
      this.#change(() => this.#span.pan((press.x - event.clientX) / this.#plotWidth));
      this.#press = { x: event.clientX, isDrag: true };
    } else {
      this.#hover(this.#placeAt(event));
    }
  }

  #onUp(event: PointerEvent): void {
    if (this.#press?.isDrag === false) this.#change(() => this.#select(this.#placeAt(event)));
    this.#press = undefined;
  }

  #onLeave(): void {
    this.#pointer = undefined;
    this.#press = undefined;
    this.#hover(undefined);
  }

  #onWheel(event: WheelEvent): void {
    const zooms = event.ctrlKey || event.metaKey;
    if (!zooms && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
    event.preventDefault();
    if (zooms) this.#change(() => this.#span.zoom(ZOOM_STEP ** -clamp(event.deltaY / 50, -2, 2), this.#pointer ?? 0.5));
    else this.#change(() => this.#span.pan(event.deltaX / this.#plotWidth));
  }

  async #export(trace: Trace): Promise<void> {
    saveFile('trace.json', new Uint8Array(await new Blob([...chromeTrace(trace)]).arrayBuffer()));
  }

  protected override willUpdate(): void {
    const { trace } = this.result;
    const pinned = pinnedBeside(this.result)?.trace;
    if (!trace || (trace === this.#shown[0] && pinned === this.#shown[1])) return;
    this.#shown = [trace, pinned];
    this.#rows = rowsOf(trace, pinned);
    this.#hovered = undefined;
    this.#selected = undefined;
    this.#span.reset(Math.max(endOf(trace), endOf(pinned)));
  }

  protected override updated(): void {
    this.#redraw();
  }

  #details(): View {
    const place = this.#hovered ?? this.#selected;
    if (!place)
      return html`<span class="muted">${t('W and S zoom, A and D pan, F fits, arrows select. A thin line is a stall, in the colour of the pipe that it waits for. The critical path is underlined.')}</span>`;
    const { row, index } = place;
    return html`<b>${row.core}</b> ${sliceText(row.trace.sites, row.pipe, row.slices, index)}`;
  }

  protected override render(): View {
    const { trace } = this.result;
    const launch = longestLaunch(this.result);
    if (!trace || !launch) return nothing;
    const merged = t('This trace is long, so neighbouring slices within {time} are merged.', {
      time: formatUs(trace.resolutionUs),
    });
    return html`${headlineView(this.result, launch, () => this.requestUpdate())}
      <div class="row">
        ${iconButton('plus', t('Zoom in'), () => this.#change(() => this.#span.zoom(2, 0.5)))}
        ${iconButton('minus', t('Zoom out'), () => this.#change(() => this.#span.zoom(0.5, 0.5)))}
        <button class="quiet" @click=${() => this.#change(() => this.#span.reset())}>${t('Fit')}</button>
        <button class="quiet" aria-pressed=${this.#showsPath} @click=${() => this.#change(() => this.#togglePath())}>${t('Critical path')}</button>
        <small class="in-sight">${t('{time} in sight', { time: formatUs(this.#span.lengthUs) })}</small>
        <button class="push" @click=${() => this.#export(trace)}>${t('Export trace')}</button>
      </div>
      ${trace.resolutionUs > 0 ? html`<p class="muted">${merged}</p>` : nothing}
      <div class="tracks" role="application" tabindex="0" aria-label=${t('Timeline')} @scroll=${this.#redraw}>
        <div style="height: ${RULER + this.#rows.length * ROW_HEIGHT}px">
          <canvas @pointerdown=${this.#onDown} @pointermove=${this.#onMove} @pointerup=${this.#onUp} @pointerleave=${this.#onLeave}
            @dblclick=${this.#reveal} @wheel=${this.#onWheel}></canvas>
        </div>
      </div>
      <p class="slice" aria-live=${this.#hovered ? 'off' : 'polite'}>${this.#details()}</p>`;
  }
}

customElements.define('aicore-timeline', Timeline);

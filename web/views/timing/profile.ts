// What would make a launch faster, and where its time goes: by pipe and by line, with its buffers and its roofline.
import { html, nothing, type TemplateResult } from 'lit';
import { passesThrough } from '../../../wasm/engine/report.ts';
import { formatUs, type LineTime } from '../../../wasm/engine/timing.ts';
import type { Result, SourceLocation } from '../../../wasm/engine/types.ts';
import { t } from '../../i18n/i18n.ts';
import { type View, valueIn } from '../../shell/controls.ts';
import { LightElement } from '../../shell/light-element.ts';
import { adviceView } from './advice.ts';
import { headlineView, longestLaunch, pinnedBeside, type TimedLaunch, timedLaunches } from './headline.ts';
import { rooflineView } from './roofline.ts';
import { coreKindText, percentOf } from './wording.ts';

/** The report has lines for no more. */
const MOST_LAUNCHES = 32;

const bar = (share: number, color: string): TemplateResult =>
  html`<td class="bar"><div><span style="width: ${Math.min(share, 1) * 100}%; background: var(${color})"></span></div></td>`;

const kibibytes = (bytes: number): string => `${Number((bytes / 1024).toFixed(2))} KiB`;
const timeOrDash = (us: number | undefined): string => (us ? formatUs(us) : '–');

function pipesView({ timing, timeUs }: TimedLaunch, pinned: TimedLaunch | undefined): View {
  const kinds = [...new Set(timing.pipes.map(({ core }) => core))];
  const hitRate = timing.l2HitRate;
  return html`<section aria-label=${t('Pipes')}>
    <h2>${t('Pipes')} <small>${t('busy time, as a mean over the cores')}</small></h2>
    ${kinds.map(
      (kind) => html`<table class="figures">
        <tr><th colspan="3">${coreKindText(kind)}</th><th>${t('Busy')}</th>${pinned ? html`<th>${t('Pinned')}</th>` : nothing}</tr>
        ${timing.pipes
          .filter(({ core }) => core === kind)
          .map(({ pipe, busyUs }) => {
            const before = pinned?.timing.pipes.find((each) => each.core === kind && each.pipe === pipe);
            return html`<tr><th scope="row">${pipe}</th>${bar(busyUs / timeUs, `--pipe-${pipe}`)}<td>${percentOf(busyUs / timeUs)}</td>
              <td>${formatUs(busyUs)}</td>${pinned ? html`<td>${timeOrDash(before?.busyUs)}</td>` : nothing}</tr>`;
          })}
      </table>`,
    )}
    ${hitRate === null ? nothing : html`<p class="muted">${t('{share} of the lines that copies read are in L2.', { share: percentOf(hitRate) })}</p>`}
  </section>`;
}

function buffersView({ timing }: TimedLaunch): View {
  if (timing.buffers.length === 0) return nothing;
  return html`<section aria-label=${t('Buffers')}>
    <h2>${t('Buffers')} <small>${t('up to the highest address in use')}</small></h2>
    <table class="figures">
      ${timing.buffers.map(
        ({ memory, bytes, capacity }) =>
          html`<tr><th scope="row">${memory}</th>${bar(bytes / capacity, '--accent')}<td>${percentOf(bytes / capacity)}</td><td>${kibibytes(bytes)} / ${kibibytes(capacity)}</td></tr>`,
      )}
    </table>
  </section>`;
}

class Profile extends LightElement {
  static override properties = { result: { attribute: false } };
  declare result: Result;

  #chosen: number | undefined;
  #line: SourceLocation | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener('editor-line', this.#onEditorLine);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener('editor-line', this.#onEditorLine);
  }

  readonly #onEditorLine = (event: Event): void => {
    this.#line = (event as CustomEvent<SourceLocation | null>).detail ?? undefined;
    this.requestUpdate();
  };

  #lineRow(call: LineTime, timeUs: number): TemplateResult {
    const { file, line, callers, api, pipe, busyUs, stalledUs } = call;
    const isLit = this.#line && passesThrough(call, this.#line);
    const link = (place: SourceLocation): TemplateResult =>
      html`<button class="link" @click=${() => this.tell('reveal', place)}>${place.file}:${place.line}</button>`;
    return html`<tr class=${isLit ? 'lit' : ''} @pointerenter=${() => this.tell('hover-line', { file, line })} @pointerleave=${() => this.tell('hover-line', null)}>
      <th scope="row">${link({ file, line })} ${api} <small>${pipe}</small>${callers.length > 0 ? html`<small class="callers">${callers.map((caller) => html` ← ${link(caller)}`)}</small>` : nothing}</th>
      ${bar(busyUs / timeUs, `--pipe-${pipe}`)}<td>${timeOrDash(busyUs)}</td><td>${timeOrDash(stalledUs)}</td>
    </tr>`;
  }

  #linesView({ timing, timeUs }: TimedLaunch): View {
    if (timing.lines.length === 0) return nothing;
    return html`<section aria-label=${t('Lines')}>
      <h2>${t('Lines')} <small>${t('pipes overlap, so these add up to more than the whole')}</small></h2>
      <table class="figures">
        <tr><th colspan="2">${t('Call')}</th><th>${t('Busy')}</th><th>${t('Stalled')}</th></tr>
        ${timing.lines.map((line) => this.#lineRow(line, timeUs))}
      </table>
    </section>`;
  }

  #choiceView(launches: TimedLaunch[], shown: TimedLaunch): View {
    if (launches.length < 2) return nothing;
    const choose = (event: Event): void => {
      this.#chosen = Number(valueIn(event));
      this.requestUpdate();
    };
    const option = (launch: TimedLaunch, index: number): View =>
      index < MOST_LAUNCHES || launch === shown
        ? html`<option value=${index} .selected=${launch === shown}>${index + 1}. ${launch.kernel}, ${formatUs(launch.timeUs)}</option>`
        : nothing;
    return html`<label class="row">${t('Launch')} <select @change=${choose}>${launches.map(option)}</select></label>`;
  }

  protected override render(): View {
    const launches = timedLaunches(this.result);
    const launch = launches[this.#chosen ?? -1] ?? longestLaunch(this.result);
    if (!launch) return nothing;
    const other = pinnedBeside(this.result);
    const pinned = other && timedLaunches(other)[launches.indexOf(launch)];
    return html`${headlineView(this.result, launch, () => this.requestUpdate())} ${this.#choiceView(launches, launch)}
      ${adviceView(launch, (place) => this.tell('reveal', place))} ${pipesView(launch, pinned)} ${this.#linesView(launch)}
      <div class="side-by-side">${rooflineView(launch, pinned)} ${buffersView(launch)}</div>`;
  }
}

customElements.define('aicore-profile', Profile);

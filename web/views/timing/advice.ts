// What to change to make a launch faster, and how far it can go.
import { html, nothing } from 'lit';
import { type Advice, formatUs } from '../../../wasm/engine/timing.ts';
import type { SourceLocation } from '../../../wasm/engine/types.ts';
import { render, t } from '../../i18n/i18n.ts';
import type { View } from '../../shell/controls.ts';
import { placesView } from '../../shell/diagnostics.ts';
import type { TimedLaunch } from './headline.ts';
import { boundText, percentOf } from './wording.ts';

export function adviceView({ advice, timeUs, timing }: TimedLaunch, reveal: (place: SourceLocation) => void): View {
  const item = (each: Advice): View =>
    html`<li class="note">
      <p><b>${t('{time}, {share} less', { time: formatUs(each.timeUs), share: percentOf(1 - each.timeUs / timeUs) })}</b>
        <a href="docs/advice.html#${each.code}" target="_blank" title=${t('What this means')}>${each.code}</a></p>
      <p>${render(each.wording.message)}</p>
      ${placesView(each, reveal)}
    </li>`;
  const steady =
    timing.steadyUs && t('Launched again and again, it takes {time}.', { time: formatUs(timing.steadyUs) });
  return html`<section aria-label=${t('Advice')}>
    <h2>${t('Advice')} ${advice.length > 0 ? html`<small>${t('the time after each change, made alone')}</small>` : nothing}</h2>
    ${advice.length > 0 ? html`<ul class="diagnostics">${advice.map(item)}</ul>` : html`<p>${render({ id: timing.noAdvice })}</p>`}
    <p class="muted">${boundText(timing.bound, timeUs)} ${steady || nothing}</p>
  </section>`;
}

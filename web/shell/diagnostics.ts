import { html, nothing, type TemplateResult } from 'lit';
import { inReadingOrder } from '../../wasm/engine/report.ts';
import type { Diagnostic, SourceLocation } from '../../wasm/engine/types.ts';
import { render, t } from '../i18n/i18n.ts';
import type { View } from './controls.ts';
import { formatCount } from './numbers.ts';

const SEVERITIES = ['error', 'warning', 'note'];

type Reveal = (location: SourceLocation) => void;

export function placesView(found: Pick<Diagnostic, 'locations' | 'wording'>, reveal: Reveal): TemplateResult[] {
  // A library's header stands in angle brackets, and is not there to open.
  const link = (location: SourceLocation): TemplateResult =>
    location.file.startsWith('<')
      ? html`<code>${location.file}:${location.line}</code>`
      : html`<button class="link" @click=${() => reveal(location)}>${location.file}:${location.line}</button>`;
  return inReadingOrder(found).map((index) => {
    const location = found.locations[index] as SourceLocation;
    return html`<p class=${location.calls === undefined ? 'place' : 'place caller'}>${link(location)} ${render(found.wording.labels[index] ?? '')}</p>`;
  });
}

export function diagnosticsView(diagnostics: Diagnostic[], reveal: Reveal): View {
  if (diagnostics.length === 0) return nothing;
  const item = (diagnostic: Diagnostic): TemplateResult => {
    const { code, severity, help, count, wording } = diagnostic;
    return html`<li class=${severity}>
      <p><a href="docs/diagnostics.html#${code}" target="_blank" title=${t('What this means')}>${t(severity)}[${code}]</a>
        ${render(wording.message)}${count > 1 ? html` <small>×${formatCount(count)}</small>` : nothing}</p>
      ${placesView(diagnostic, reveal)} ${help ? html`<p class="help">${render(wording.help)}</p>` : nothing}
    </li>`;
  };
  const sorted = diagnostics.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return html`<section aria-label=${t('Diagnostics')}>
    <ul class="diagnostics">${sorted.map(item)}</ul>
  </section>`;
}

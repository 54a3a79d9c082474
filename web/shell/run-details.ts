import { html, nothing, type TemplateResult } from 'lit';
import type { FileMap } from '../../wasm/engine/memory-files.ts';
import type { Bytes, LaunchSummary } from '../../wasm/engine/types.ts';
import { t } from '../i18n/i18n.ts';
import { factsView, type View } from './controls.ts';
import { counted, formatCount } from './numbers.ts';
import { saveFile } from './save-file.ts';

const MOST_ROWS = 20;
const MOST_CHARACTERS = 200_000;

export function consoleView(text: string): View {
  if (text === '') return nothing;
  const shown =
    text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}\n${t('[the rest is not shown]')}` : text;
  return html`<section aria-label=${t('Console')}><h2>${t('Console')}</h2><pre tabindex="0">${shown}</pre></section>`;
}

const remainder = (total: number): View =>
  total > MOST_ROWS ? html`<li>${t('and {count} more', { count: formatCount(total - MOST_ROWS) })}</li>` : nothing;

function launchRow({ kernel, blocks, instructions, gmBytesRead, gmBytesWritten }: LaunchSummary): TemplateResult {
  const pipes = Object.entries(instructions).map(([pipe, count]) =>
    t('{count} on {pipe}', { count: formatCount(count), pipe }),
  );
  const rows: [string, string][] = [
    [t('Blocks'), formatCount(blocks)],
    [t('Instructions'), pipes.join(', ') || t('none')],
    [t('Read from GM'), counted(gmBytesRead, 'byte')],
    [t('Written to GM'), counted(gmBytesWritten, 'byte')],
  ];
  return html`<li><h2><code>${kernel}</code></h2>${factsView(rows)}</li>`;
}

export function launchesView(launches: LaunchSummary[]): View {
  if (launches.length === 0) return nothing;
  return html`<section aria-label=${t('Launches')}>
    <ul class="plain">${launches.slice(0, MOST_ROWS).map(launchRow)}${remainder(launches.reduce((sum, { count }) => sum + count, 0))}</ul>
  </section>`;
}

export function writtenFilesView(files: FileMap): View {
  if (files.size === 0) return nothing;
  const row = ([path, bytes]: [string, Bytes]): TemplateResult =>
    html`<li><button class="link" @click=${() => saveFile(path, bytes)}>${path}</button> ${counted(bytes.length, 'byte')}</li>`;
  return html`<section aria-label=${t('Files written')}>
    <h2>${t('Files written')}</h2>
    <ul class="plain">${[...files].slice(0, MOST_ROWS).map(row)}${remainder(files.size)}</ul>
  </section>`;
}

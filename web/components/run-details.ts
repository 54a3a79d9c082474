import { html, nothing, type TemplateResult } from 'lit';
import type { FileMap } from '../../wasm/engine/memory-files.ts';
import type { Bytes, LaunchSummary } from '../../wasm/engine/types.ts';
import { counted, formatCount } from '../elements.ts';

type View = TemplateResult | typeof nothing;

const MOST_ROWS = 20;
const MOST_CHARACTERS = 200_000;

export function consoleView(text: string): View {
  if (text === '') return nothing;
  const shown = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}\n[the rest is not shown]` : text;
  return html`<section aria-label="Console"><h2>Console</h2><pre tabindex="0">${shown}</pre></section>`;
}

const remainder = (total: number): View =>
  total > MOST_ROWS ? html`<li>and ${formatCount(total - MOST_ROWS)} more</li>` : nothing;

function launchRow({ kernel, blocks, instructions, gmBytesRead, gmBytesWritten }: LaunchSummary): TemplateResult {
  const pipes = Object.entries(instructions).map(([pipe, count]) => `${formatCount(count)} on ${pipe}`);
  return html`<li><code>${kernel}</code> in ${counted(blocks, 'block')}. Instructions: ${pipes.join(', ') || 'none'}.
    GM: ${counted(gmBytesRead, 'byte')} read, ${formatCount(gmBytesWritten)} written.</li>`;
}

export function launchesView(launches: LaunchSummary[]): View {
  if (launches.length === 0) return nothing;
  return html`<section aria-label="Launches">
    <h2>Launches</h2>
    <ul class="plain">${launches.slice(0, MOST_ROWS).map(launchRow)}${remainder(launches.length)}</ul>
  </section>`;
}

function save(path: string, bytes: Bytes): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: path.split('/').at(-1) }).click();
  URL.revokeObjectURL(href);
}

export function writtenFilesView(files: FileMap): View {
  if (files.size === 0) return nothing;
  const row = ([path, bytes]: [string, Bytes]): TemplateResult =>
    html`<li><button class="link" @click=${() => save(path, bytes)}>${path}</button> ${counted(bytes.length, 'byte')}</li>`;
  return html`<section aria-label="Files written">
    <h2>Files written</h2>
    <ul class="plain">${[...files].slice(0, MOST_ROWS).map(row)}${remainder(files.size)}</ul>
  </section>`;
}

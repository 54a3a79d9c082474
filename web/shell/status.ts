import { html, nothing, type TemplateResult } from 'lit';
import { formatUs } from '../../wasm/engine/timing.ts';
import type { Position, Report } from '../../wasm/engine/types.ts';
import { renderPhrase, t } from '../i18n/i18n.ts';
import type { RunState } from '../state/run-controller.ts';
import { counted, formatCount } from './numbers.ts';

function positionText({ file, line, launch }: Position): string {
  const place = `${file}:${line}`;
  if (!launch) return t('host code, at {place}', { place });
  return t('{kernel}, launch {number}: {endedBlocks} of {blocks} blocks ended, at {place}', { ...launch, place });
}

function verdictOf({ status, outputs, diagnostics, exitCode }: Report): string {
  const wrong = outputs.reduce((sum, { mismatches }) => sum + mismatches, 0);
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning').length;
  if (status === 'unsupported') return t('Uses something that is not modelled');
  if (diagnostics.some(({ code, severity }) => code === 'limit' && severity === 'error'))
    return t('Stopped at a limit');
  if (status === 'invalid')
    return diagnostics.some(({ code }) => code === 'compile') ? t('Does not compile') : t('Cannot run as given');
  if (wrong > 0) return t('{elements} wrong', { elements: counted(wrong, 'element') });
  if (status === 'fault') return exitCode ? t('main returned {exitCode}', { exitCode }) : t('The run found a fault');
  const success = outputs.some(({ compared }) => compared) ? t('Matches the reference') : t('Ran to its end');
  return warnings > 0 ? t('{success}, with {warnings}', { success, warnings: counted(warnings, 'warning') }) : success;
}

function estimateOf({ launches }: Report): string {
  if (launches.length === 0 || launches.some(({ timeUs }) => timeUs === null)) return '';
  const time = formatUs(launches.reduce((sum, { timeUs }) => sum + (timeUs ?? 0), 0));
  return launches.every(({ timing }) => timing?.calibrated)
    ? t('estimated {time} on the chip', { time })
    : t('estimated {time} on the chip, uncalibrated', { time });
}

function describe(state: RunState, report: Report | undefined): { text: string; detail?: string } {
  switch (state.stage) {
    case 'downloading':
    case 'downloading-python':
      return {
        text: state.stage === 'downloading' ? t('Downloading the compiler') : t('Downloading Python'),
        detail: t('{percent}%, first time only', { percent: Math.round(state.fraction * 100) }),
      };
    case 'compiling':
      return { text: t('Compiling') };
    case 'blank':
      return { text: t('Nothing to run yet') };
    case 'stopped':
      return { text: t('Stopped') };
    case 'failed':
      return {
        text: t('Could not run: {reason}', { reason: renderPhrase(state.reason) }),
        detail: t('Your text is safe. Press Run to try again.'),
      };
    case 'done':
      return {
        text: report ? verdictOf(report) : '',
        detail: t('took {count} ms here', { count: formatCount(Math.round(state.milliseconds)) }),
      };
    default:
      return { text: t('Running'), detail: 'position' in state && state.position ? positionText(state.position) : '' };
  }
}

export function statusView(state: RunState, report: Report | undefined): TemplateResult {
  const { text, detail } = describe(state, report);
  return html`<div class="status" role="status" data-state=${state.stage === 'done' ? report?.status : state.stage}>
    <strong>${text}</strong> ${state.stage === 'done' && report ? html`<span class="estimate">${estimateOf(report)}</span>` : nothing} <span class="detail" aria-hidden=${state.stage === 'running'}>${detail}</span>
    ${'fraction' in state ? html`<progress aria-label=${text} value=${state.fraction}></progress>` : nothing}
  </div>`;
}

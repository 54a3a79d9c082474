import { html, nothing, type TemplateResult } from 'lit';
import type { Report } from '../../wasm/engine/types.ts';
import { counted, formatCount } from '../elements.ts';
import type { RunState } from '../run-controller.ts';

function verdictOf({ status, outputs, diagnostics, exitCode }: Report): string {
  const wrong = outputs.reduce((sum, { mismatches }) => sum + mismatches, 0);
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning').length;
  if (status === 'unsupported') return 'Uses something that is not modelled';
  if (status === 'invalid')
    return diagnostics.some(({ code }) => code === 'compile') ? 'Does not compile' : 'Cannot run as given';
  if (wrong > 0) return `${counted(wrong, 'element')} wrong`;
  if (status === 'fault') return exitCode ? `main returned ${exitCode}` : 'The run found a fault';
  const success = outputs.some(({ compared }) => compared) ? 'Matches the reference' : 'Ran to its end';
  return warnings > 0 ? `${success}, with ${counted(warnings, 'warning')}` : success;
}

function describe(state: RunState, report: Report | undefined): { text: string; detail?: string } {
  switch (state.stage) {
    case 'downloading':
      return { text: 'Downloading the compiler', detail: `${Math.round(state.fraction * 100)}%, first time only` };
    case 'compiling':
      return { text: 'Compiling' };
    case 'stopped':
      return { text: 'Stopped' };
    case 'failed':
      return { text: `Could not run: ${state.reason}`, detail: 'Your text is safe. Press Run to try again.' };
    case 'done':
      return {
        text: report ? verdictOf(report) : '',
        detail: `took ${formatCount(Math.round(state.milliseconds))} ms here`,
      };
    default:
      return { text: 'Running' };
  }
}

export function statusView(state: RunState, report: Report | undefined): TemplateResult {
  const { text, detail } = describe(state, report);
  return html`<div class="status" role="status" data-state=${state.stage === 'done' ? report?.status : state.stage}>
    <strong>${text}</strong> <span>${detail}</span>
    ${state.stage === 'downloading' ? html`<progress aria-label="Compiler download" value=${state.fraction}></progress>` : nothing}
  </div>`;
}

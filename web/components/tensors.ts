import { html, type TemplateResult } from 'lit';
import type { Tensor } from '../../wasm/engine/tensors.ts';
import type { OutputSummary } from '../../wasm/engine/types.ts';
import './output.ts';

export function tensorsView(tensors: Tensor[], outputs: OutputSummary[]): TemplateResult[] {
  const inputs = tensors.filter(({ role }) => role === 'input');
  return outputs.map(
    (summary) =>
      html`<aicore-output .summary=${summary} .tensor=${tensors.find(({ name }) => name === summary.name)} .inputs=${inputs}></aicore-output>`,
  );
}

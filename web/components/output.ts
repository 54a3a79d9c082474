// One output tensor against its reference: a map of where it is wrong, and a page of its elements.
import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Tensor } from '../../wasm/engine/tensors.ts';
import type { OutputSummary } from '../../wasm/engine/types.ts';
import { elementCount, formatCount, formatElement } from '../elements.ts';
import { LightElement } from './light-element.ts';

const PAGE = 8;
const MAP_CELLS = 128;
const MOST_INPUT_COLUMNS = 2;

export class Output extends LightElement {
  static override properties = {
    tensor: { attribute: false },
    inputs: { attribute: false },
    summary: { attribute: false },
    first: { state: true },
  };
  declare tensor: Tensor;
  declare inputs: Tensor[];
  declare summary: OutputSummary;
  declare first: number;
  #map: boolean[] = [];

  get #count(): number {
    return elementCount(this.tensor.shape);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has('tensor')) return;
    const { wrong } = this.tensor;
    const cells = wrong ? Math.min(MAP_CELLS, this.#count) : 0;
    const startOf = (cell: number): number => Math.floor((cell * this.#count) / cells);
    this.#map = Array.from(
      { length: cells },
      (_, cell) => wrong?.subarray(startOf(cell), startOf(cell + 1)).includes(1) ?? false,
    );
    this.#showWrongFrom(0);
  }

  #show(index: number): void {
    this.first = Math.max(0, Math.min(Math.floor(index) || 0, this.#count - 1));
  }

  /** With the element before it, to show where the fault begins. */
  #showWrongFrom(index: number): void {
    const found = this.tensor.wrong?.indexOf(1, index) ?? -1;
    this.#show((found >= 0 ? found : (this.tensor.wrong?.indexOf(1) ?? 0)) - 1);
  }

  #showNextWrongRange(): void {
    const rangeEnd = this.tensor.wrong?.indexOf(0, this.first + 1) ?? -1;
    this.#showWrongFrom(Math.max(rangeEnd, 0));
  }

  #row(index: number, inputs: Tensor[]): TemplateResult {
    const { type, data, expected, wrong, unwritten } = this.tensor;
    return html`<tr class=${wrong?.[index] ? 'wrong' : nothing}>
      <th scope="row">${index}</th>
      ${inputs.map((input) => html`<td class="input">${formatElement(input.type, input.data, index)}</td>`)}
      <td class="value">${unwritten?.[index] ? 'unwritten' : formatElement(type, data, index)}</td>
      ${expected ? html`<td>${formatElement(type, expected, index)}</td>` : nothing}
    </tr>`;
  }

  #mapView(): TemplateResult | typeof nothing {
    if (this.#map.length === 0) return nothing;
    const jump = (event: MouseEvent): void => {
      const { left, width } = (event.currentTarget as HTMLElement).getBoundingClientRect();
      this.#show(((event.clientX - left) / width) * this.#count);
    };
    return html`<div class="map" role="img" aria-label="Where the wrong elements are, from first to last" @click=${jump}>
      ${this.#map.map((isWrong) => html`<i class=${isWrong ? 'wrong' : nothing}></i>`)}
    </div>`;
  }

  protected override render(): TemplateResult {
    const { name, type, shape, expected } = this.tensor;
    const { compared, mismatches } = this.summary;
    const verdict = !compared ? 'no reference' : mismatches > 0 ? `${formatCount(mismatches)} wrong` : 'all match';
    const inputs = this.inputs.filter((input) => String(input.shape) === String(shape)).slice(0, MOST_INPUT_COLUMNS);
    const rows = Array.from({ length: Math.min(PAGE, this.#count - this.first) }, (_, row) =>
      this.#row(this.first + row, inputs),
    );
    return html`<section aria-label="Output ${name}">
      <h2>Output <code>${name}</code> <small>${type}[${shape.join(', ')}], ${verdict}</small></h2>
      ${this.#mapView()}
      <div class="scroller">
        <table>
          <thead><tr><th>index</th>${inputs.map((input) => html`<th>${input.name}</th>`)}<th>${name}</th>${expected ? html`<th>reference</th>` : nothing}</tr></thead>
          <tbody>${rows}</tbody>
        </table>
      </div>
      <div class="pager">
        <button ?disabled=${this.first === 0} @click=${() => this.#show(this.first - PAGE)}>Previous</button>
        <button ?disabled=${this.first + PAGE >= this.#count} @click=${() => this.#show(this.first + PAGE)}>Next</button>
        ${mismatches > 0 ? html`<button @click=${this.#showNextWrongRange}>Next wrong range</button>` : nothing}
        <label>From <input type="number" min="0" .value=${live(String(this.first))} @change=${(event: Event) => this.#show((event.target as HTMLInputElement).valueAsNumber)}></label>
      </div>
    </section>`;
  }
}

customElements.define('aicore-output', Output);

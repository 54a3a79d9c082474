// The playground: gallery, editor and results. With ?embed it is the widget's content, for one project.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Assets } from '../../wasm/browser/program-store.ts';
import type { Result, SourceLocation } from '../../wasm/engine/types.ts';
import { RunController } from '../run-controller.ts';
import { type GalleryProject, Workspace } from '../workspace.ts';
import { diagnosticsView } from './diagnostics.ts';
import type { Editor } from './editor.ts';
import './editor.ts';
import { LightElement } from './light-element.ts';
import { parametersView } from './parameters.ts';
import { consoleView, launchesView, writtenFilesView } from './run-details.ts';
import { statusView } from './status.ts';
import { tensorsView } from './tensors.ts';

declare const ASSETS: Assets;
declare const GALLERY: GalleryProject[];

const CHIPS = ['310', '910b', '950'];
const SOURCE_PAUSE_MS = 500;
const PARAMETER_PAUSE_MS = 150;

const chosen = (event: Event): string => (event.target as HTMLSelectElement).value;

class App extends LightElement {
  readonly #query = new URLSearchParams(location.search);
  readonly #isEmbedded = this.#query.has('embed');
  readonly #workspaces = GALLERY.map((project) => new Workspace(project));
  readonly #run = new RunController(ASSETS, () => this.requestUpdate());
  #workspace =
    this.#workspaces.find(({ name }) => name === this.#query.get('kernel')) ?? (this.#workspaces[0] as Workspace);

  override connectedCallback(): void {
    super.connectedCallback();
    const settings = (this.#query.get('set') ?? '').split(/[\s,]+/).filter(Boolean);
    this.#workspace.settings = Object.fromEntries(settings.map((setting) => [...setting.split('='), '']));
    this.#workspace.chip = this.#query.get('chip') ?? '';
    addEventListener('keydown', (event) => {
      if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) this.#start();
    });
    addEventListener('beforeunload', (event) => {
      if (this.#workspaces.some(({ isEdited }) => isEdited)) event.preventDefault();
    });
    this.#start();
  }

  #start(delay = 0): void {
    this.#run.start(this.#workspace, delay);
  }

  #open(name: string): void {
    this.#workspace = this.#workspaces.find((each) => each.name === name) ?? this.#workspace;
    this.#query.set('kernel', name);
    history.replaceState(null, '', `?kernel=${name}`);
    this.#run.result = undefined;
    this.#start();
  }

  #edit(event: CustomEvent<string>): void {
    this.#workspace.edit(this.#workspace.openFile, event.detail);
    this.#start(SOURCE_PAUSE_MS);
  }

  #set(name: string, value: string, isTyping: boolean): void {
    this.#workspace.settings = { ...this.#workspace.settings, [name]: value };
    this.#start(isTyping ? PARAMETER_PAUSE_MS : 0);
  }

  #setChip(event: Event): void {
    this.#workspace.chip = chosen(event);
    this.#start();
  }

  #restore(): void {
    this.#workspace.restore();
    this.#start();
  }

  #showFile(path: string): void {
    this.#workspace.openFile = path;
    this.requestUpdate();
  }

  async #reveal(location: SourceLocation): Promise<void> {
    if (!Object.hasOwn(this.#workspace.texts, location.file)) return;
    this.#showFile(location.file);
    await this.updateComplete;
    const editor = this.querySelector<Editor>('aicore-editor');
    await editor?.updateComplete;
    editor?.reveal(location);
  }

  #toolbar(): TemplateResult {
    const chip = this.#workspace.chip || this.#run.result?.report.chip || '910b';
    const gallery = html`<label>Gallery <select name="gallery" @change=${(event: Event) => this.#open(chosen(event))}>
      ${this.#workspaces.map((each) => html`<option value=${each.name} .selected=${each === this.#workspace}>${each.title}${each.isEdited ? ' (edited)' : ''}</option>`)}
    </select></label>`;
    return html`<header>
      <h1><img src="icon.svg" alt=""> ${this.#isEmbedded ? this.#workspace.title : 'AI Core Playground'}</h1>
      ${this.#isEmbedded ? nothing : gallery}
      <label>Chip <select name="chip" @change=${this.#setChip}>${CHIPS.map((each) => html`<option .selected=${live(each === chip)}>${each}</option>`)}</select></label>
      <div class="actions">
        <button class="primary" title="Ctrl+Enter" @click=${() => this.#start()}>Run</button>
        <button ?disabled=${!this.#run.isBusy} @click=${() => this.#run.stop()}>Stop</button>
      </div>
    </header>`;
  }

  #source(): TemplateResult {
    const { name, texts, openFile, isEdited } = this.#workspace;
    return html`<div class="source">
      <nav aria-label="Files">
        ${Object.keys(texts).map((path) => html`<button aria-current=${path === openFile} @click=${() => this.#showFile(path)}>${path}</button>`)}
        ${isEdited ? html`<button class="link" title="Undo in the editor brings your text back" @click=${this.#restore}>Restore original</button>` : nothing}
      </nav>
      <aicore-editor .project=${name} .path=${openFile} .text=${texts[openFile]} .diagnostics=${this.#run.result?.report.diagnostics} @edit=${this.#edit}></aicore-editor>
    </div>`;
  }

  #findings({ report, tensors, written }: Result): TemplateResult {
    const isCurrent = this.#run.state.stage === 'done';
    return html`<div class=${isCurrent ? 'findings' : 'findings stale'}>
      ${tensorsView(tensors, report.outputs)} ${diagnosticsView(report.diagnostics, (location) => this.#reveal(location))}
      ${consoleView(isCurrent || this.#run.liveOutput === '' ? report.stdout + report.stderr : '')} ${writtenFilesView(written)} ${launchesView(report.launches)}
    </div>`;
  }

  #results(): TemplateResult {
    const { manifest, settings, name } = this.#workspace;
    const { state, result, liveOutput } = this.#run;
    const asked = this.#query.get('kernel') ?? name;
    return html`<div class="results">
      ${asked === name ? nothing : html`<p class="about" role="alert">The gallery has no "${asked}", so this is "${name}".</p>`}
      ${manifest?.description ? html`<p class="about">${manifest.description}</p>` : nothing}
      ${parametersView(manifest?.parameters ?? [], settings, (...setting) => this.#set(...setting))}
      ${statusView(state, result?.report)} ${consoleView(state.stage === 'done' ? '' : liveOutput)}
      ${result ? this.#findings(result) : nothing}
      <footer>An independent model of the Ascend AI Core, not a Huawei product. Your code stays in this tab.
        <a href="licenses/third-party-notices.txt" target="_blank">Licences</a></footer>
    </div>`;
  }

  protected override render(): TemplateResult {
    return html`${this.#toolbar()}<main>${this.#source()}${this.#results()}</main>`;
  }
}

customElements.define('aicore-app', App);

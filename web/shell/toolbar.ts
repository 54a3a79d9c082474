import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { language, setLanguage, t } from '../i18n/i18n.ts';
import { chooseFiles } from '../import/choose-files.ts';
import { dropFromAddress } from '../state/address.ts';
import { EXAMPLES, exampleNamed } from '../state/gallery.ts';
import { setPreference } from '../state/preferences.ts';
import { BLANK_SOURCE, manifestOf, sourcesOf, textOr } from '../state/project.ts';
import { setTimeLimit, TIME_LIMITS, timeLimit } from '../state/time-limit.ts';
import { setTheme, theme } from './appearance.ts';
import { icon, type View, valueIn } from './controls.ts';
import { PlaygroundPart } from './playground-part.ts';

declare const CHIPS: string[];
const DRAFT = 'draft:';

class Toolbar extends PlaygroundPart {
  #pick(value: string): void {
    if (value.startsWith(DRAFT)) this.playground.openDraft(value.slice(DRAFT.length));
    else this.playground.openExample(value);
  }

  #picker(): View {
    const { draft, drafts, example, workspace } = this.playground;
    const current = draft ? DRAFT + draft.id : (example?.base ?? '');
    const option = (value: string, text: string): TemplateResult =>
      html`<option value=${value} .selected=${live(value === current)}>${text}</option>`;
    const when = new Intl.DateTimeFormat(language(), {
      month: 'short',
      day: 'numeric',
      hour: 'numeric',
      minute: 'numeric',
    });
    const isListed = draft ? drafts.some(({ id }) => id === draft.id) : example !== undefined;
    const groups = [...new Set(EXAMPLES.map(({ group }) => group))];
    return html`<select class="picker" name="gallery" aria-label=${t('Gallery')} @change=${(event: Event) => this.#pick(valueIn(event))}>
      ${isListed ? nothing : option(current, t(workspace.project.name))}
      ${
        drafts.length === 0
          ? nothing
          : html`<optgroup label=${t('Your drafts')}>${drafts.map(({ id, name, savedAt }) => option(DRAFT + id, `${t(name)} · ${when.format(savedAt)}`))}</optgroup>`
      }
      ${groups.map(
        (group) => html`<optgroup label=${group ? t(group) : t('Examples')}>
          ${EXAMPLES.filter((each) => each.group === group).map(({ base, name }) => option(base, t(name)))}
        </optgroup>`,
      )}
    </select>`;
  }

  #target(): View {
    const { playground } = this;
    const { project, manifest } = playground.workspace;
    const byDefault =
      playground.run.result?.report.chip || (sourcesOf(project.files)[0]?.endsWith('.py') ? '310' : '910b');
    const asked = (project.chip || textOr(manifestOf(project.files).chip)).toLowerCase();
    // The run says which chip another spelling stands for.
    const chip = CHIPS.includes(asked) ? asked : byDefault;
    return html`<div class="target">
      <label><span>${t('Chip')}</span> <select name="chip" @change=${(event: Event) => playground.update({ chip: valueIn(event) })}>
        ${CHIPS.map((each) => html`<option .selected=${live(each === chip)}>${each}</option>`)}
      </select></label>
      <label title=${t('The compiler adds the events that order one pipe after another. Turn it off to check your own.')}>
        <input type="checkbox" .checked=${live(project.autoSync ?? manifest?.autoSync ?? true)}
          @change=${(event: Event) => playground.update({ autoSync: (event.target as HTMLInputElement).checked })}>
        ${t('Auto-sync')}
      </label>
      <label title=${t('Skips the arithmetic, so that real sizes can be timed. There are no tensors to see.')}>
        <input type="checkbox" .checked=${live(project.timingOnly ?? false)}
          @change=${(event: Event) => playground.update({ timingOnly: (event.target as HTMLInputElement).checked })}>
        ${t('Timing only')}
      </label>
    </div>`;
  }

  #switchTheme(): void {
    setTheme(theme() === 'dark' ? 'light' : 'dark');
    setPreference('theme', theme());
    dropFromAddress('theme');
  }

  #switchLanguage(): void {
    const other = language() === 'zh' ? 'en' : 'zh';
    setPreference('language', other);
    dropFromAddress('lang');
    this.playground.attempt(() => setLanguage(other));
  }

  #share(): void {
    const { playground } = this;
    playground.attempt(async () => (await import('../storage/share-dialog.ts')).share(playground.workspace.project));
  }

  #openInFull(): void {
    // A window that is opened after a wait counts as a pop-up.
    const opened = open();
    if (!opened) return;
    opened.opener = null;
    this.playground.attempt(async () => {
      try {
        opened.location = await (await import('../storage/site-link.ts')).linkTo(this.playground.workspace.project);
      } catch (error) {
        opened.close();
        throw error;
      }
    });
  }

  #menu(): View {
    const { playground } = this;
    const { project } = playground.workspace;
    const item = (text: string, act: () => unknown, isOffered = true): View =>
      isOffered
        ? html`<button popovertarget="menu" popovertargetaction="hide" @click=${act}>${text}</button>`
        : nothing;
    const create = (): void =>
      playground.openOwn({
        name: t('Untitled'),
        base: '',
        files: new Map([['kernel.asc', BLANK_SOURCE]]),
        chip: '',
        settings: {},
      });
    const rename = (): unknown => {
      const name = prompt(t('Name of the draft'), project.name)?.trim();
      return name && playground.renameDraft(name);
    };
    const remove = (): unknown =>
      confirm(t('Delete the draft "{name}"?', { name: project.name })) && playground.deleteDraft();
    const hasDraft = playground.draft !== undefined;
    return html`<button class="quiet square" popovertarget="menu" aria-label=${t('Menu')} title=${t('Menu')}>${icon('menu')}</button>
      <div id="menu" class="menu" popover>
        ${item(t('New project'), create)}
        ${item(t('Open files or a zip…'), () => chooseFiles((chosen) => playground.bring({ chosen })))}
        ${item(t('Open a folder…'), () => chooseFiles((chosen) => playground.bring({ chosen }), true))}
        ${item(t('Download as a zip'), () => playground.download())}
        <hr>
        ${item(t('Open the original example'), () => playground.openExample(project.base), !playground.example && exampleNamed(project.base) !== undefined)}
        ${item(t('Rename the draft…'), rename, hasDraft)} ${item(t('Delete the draft…'), remove, hasDraft)}
        ${item(theme() === 'dark' ? t('Light theme') : t('Dark theme'), () => this.#switchTheme())}
        ${item(language() === 'zh' ? 'English' : '简体中文', () => this.#switchLanguage())}
        <label>${t('Time limit of a run')} <select @change=${(event: Event) => setTimeLimit(Number(valueIn(event)))}>
          ${TIME_LIMITS.map((seconds) => html`<option value=${seconds} .selected=${seconds === timeLimit()}>${seconds ? `${seconds} s` : t('none')}</option>`)}
        </select></label>
        <hr>
        <a href="docs/README.html" target="_blank">${t('Manual')}</a>
        <a href="licenses/third-party-notices.txt" target="_blank">${t('Licences')}</a>
      </div>`;
  }

  protected override render(): TemplateResult {
    const { playground } = this;
    const { isEmbedded, run, workspace } = playground;
    return html`<header>
      <h1><img src="icon.svg" alt=""> <span class=${isEmbedded ? nothing : 'brand'}>${isEmbedded ? t(workspace.project.name) : 'AI Core Playground'}</span></h1>
      ${isEmbedded ? nothing : this.#picker()} ${this.#target()}
      <div class="running">
        <button class="primary" title="Ctrl+Enter" @click=${() => playground.start()}>${icon('run')}<span>${t('Run')}</span></button>
        <button class="square" aria-label=${t('Stop')} title=${t('Stop')} ?disabled=${!run.isBusy} @click=${() => run.stop()}>${icon('stop')}</button>
      </div>
      <div class="actions">
        ${
          isEmbedded
            ? html`<button class="quiet" @click=${this.#openInFull}>${t('Open in the playground')}</button>`
            : html`<button class="quiet" @click=${() => this.tell('toggle-guide')}>${t('Learn')}</button>
              <button class="quiet" @click=${this.#share}>${t('Share')}</button> ${this.#menu()}`
        }
      </div>
    </header>`;
  }
}

customElements.define('aicore-toolbar', Toolbar);

// `aicore gen` in the page.
import { html, render as renderTo } from 'lit';
import { type Assets, fetchModule } from '../../../wasm/browser/program-store.ts';
import { generateProject } from '../../../wasm/engine/generate.ts';
import { render, t } from '../../i18n/i18n.ts';
import type { Files } from '../../state/project.ts';

declare const ASSETS: Assets;

/** Gives nothing if the dialog is closed. */
function chooseOperator(name: string, types: string[]): Promise<string> {
  const dialog = Object.assign(document.createElement('dialog'), { ariaLabel: t('Choose an operator') });
  renderTo(
    html`<h2>${t('Choose an operator')}</h2>
      <p>${t('{name} describes several. A project is made for one of them.', { name })}</p>
      <form method="dialog" class="row">
        ${types.map((type) => html`<button value=${type}>${type}</button>`)} <button class="quiet push">${t('Cancel')}</button>
      </form>`,
    dialog,
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

/** Throws the model's complaint, which names the field. Gives nothing if the user cancels. */
export async function generateFiles(name: string, json: string): Promise<Files | undefined> {
  const generator = await fetchModule(ASSETS.generator);
  let project = await generateProject(generator, name, json);
  if (project.types.length > 1) {
    const type = await chooseOperator(name, project.types);
    if (type === '') return undefined;
    project = await generateProject(generator, name, json, { type });
  }
  if ('report' in project)
    throw new Error(
      project.report.diagnostics
        .map(({ wording }) => `${render(wording.message)}. ${render(wording.help)}`.trim())
        .join(' '),
    );
  return new Map([...project.value].map(([path, bytes]) => [path, new TextDecoder().decode(bytes)]));
}

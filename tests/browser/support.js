import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test as base, expect } from '@playwright/test';
import { SITE } from '../../wasm/node/assets.ts';
import { sendFile } from '../../wasm/node/serve.ts';
import { encodeLink } from '../../web/storage/link.ts';

const SUB_PATH = '/some/folder';

export async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

export const test = base.extend({
  // The site is served under a sub-path, with no special headers.
  site: async ({ page }, use) => {
    const site = { requests: [], interfere: () => false };
    const server = await listen((request, response) => {
      site.requests.push(request.url);
      if (site.interfere(request, response)) return;
      request.url = request.url.startsWith(SUB_PATH) ? request.url.slice(SUB_PATH.length) : '/missing';
      sendFile(SITE, request, response);
    });
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    const hosts = new Set();
    page.on('request', (request) => hosts.add(new URL(request.url()).hostname));
    site.url = `${server.origin}${SUB_PATH}/`;
    site.compilerDownloads = () =>
      site.requests.filter((url) => url.includes('/compiler-') && url.endsWith('.bin')).length;
    await use(site);
    server.close();
    expect(errors).toEqual([]);
    expect([...hosts].filter((host) => !['', '127.0.0.1', 'localhost'].includes(host))).toEqual([]);
  },
});

export async function linkTo(site, files, chip = '') {
  const project = { name: 'From a link', base: '', chip, settings: {}, files: new Map(Object.entries(files)) };
  return `${site.url}#${await encodeLink(project, { latest: () => undefined })}`;
}

export const status = (page) => page.getByRole('status');

/** The editor's keys come with its aids, a moment after the page. */
const awaitKeys = (page) => page.locator('.cm-foldGutter').waitFor();

export async function replaceSource(page, text) {
  await page.locator('.cm-content').click();
  await awaitKeys(page);
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

export async function paste(page, text) {
  await editor(page).click();
  await awaitKeys(page);
  await page.keyboard.press('ControlOrMeta+a');
  await editor(page).evaluate((element, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** The open project's files: texts as they are, and data as lists of bytes. */
export const filesIn = (page) =>
  page
    .locator('aicore-source')
    .evaluate(({ playground }) =>
      Object.fromEntries(
        [...playground.workspace.project.files].map(([path, content]) => [
          path,
          typeof content === 'string' ? content : [...content],
        ]),
      ),
    );

export const hasRun = (page) => expect(status(page)).toHaveAttribute('data-state', /^(ok|fault|invalid|unsupported)$/);

export const parameter = (page, name) => page.locator(`.parameters [name="${name}"]`);

export function npyOf(descr, shape, values) {
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape},), }`.padEnd(117);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, 'latin1'), Buffer.from(values.buffer)]);
}

/** The rows in sight in a table of elements, as text, each with its label first. */
export function tableRows(page) {
  return page
    .locator('aicore-grid [role=row]:has([role=rowheader])')
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent.trim())));
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

export const showTab = (page, name) => page.getByRole('tab', { name, exact: true }).click();

export async function fromMenu(page, name) {
  await press(page, 'Menu');
  await press(page, name);
}

export const editor = (page) => page.locator('.cm-content');

/** The table's cell under the cursor. */
export const cellAt = (page) => page.getByRole('gridcell', { selected: true });

/** An edit that needs no compiler. */
export async function editTitle(page, title) {
  await press(page, 'kernel.json');
  await editor(page).locator('.cm-line', { hasText: '"title"' }).click();
  await awaitKeys(page);
  await editor(page).press('End');
  await editor(page).press('Shift+Home');
  await editor(page).page().keyboard.insertText(`"title": "${title}",`);
}

/** The bytes of the file that `action` saves. */
export async function download(page, action) {
  const saving = page.waitForEvent('download');
  await action();
  return readFileSync(await (await saving).path());
}

export function dropFiles(page, files) {
  const contents = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  return page.locator('main').evaluate((main, each) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of each) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    main.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, contents);
}

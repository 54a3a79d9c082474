import { expect } from '@playwright/test';
import { editor, editTitle, linkTo, listen, press, replaceSource, status, test } from './support.js';

const region = (page, name) => page.getByRole('region', { name, exact: true });

async function setTimeLimit(page, label) {
  await press(page, 'Menu');
  await page.getByLabel('Time limit of a run').selectOption(label);
  await page.keyboard.press('Escape');
}

test('code from a link reaches no server, and the time limit ends its loop', async ({ page, site }) => {
  let connections = 0;
  const server = await listen((_, response) => response.end(String(++connections)));
  const script = `import js, urllib.request
from pyodide.code import run_js
from pyodide.http import open_url
url = "${server.origin}/"
for attempt in (lambda: urllib.request.urlopen(url, timeout=1), lambda: open_url(url), lambda: js.fetch(url),
                lambda: js.document, lambda: js.indexedDB, lambda: run_js(f"fetch('{url}')")):
    try: print(attempt())
    except Exception: print("refused")`;
  await page.goto(await linkTo(site, { 'main.py': script }));
  await expect(region(page, 'Console').locator('pre')).toHaveText('refused\n'.repeat(6));
  await expect(page.locator('.tok-keyword').first()).toHaveText('import');

  const source = `extern "C" __attribute__((import_module("env"), import_name("fetch"))) void fetch(const char *);
    int main() { fetch("${server.origin}/"); }`;
  await page.goto(await linkTo(site, { 'main.asc': source }));
  await expect(region(page, 'Diagnostics')).toContainText(/"env" .*"fetch"/);
  server.close();
  expect(connections).toBe(0);

  await setTimeLimit(page, '3 s');
  await replaceSource(page, 'int main() { puts("spinning"); for (;;) {} }');
  await expect(status(page)).toContainText('host code, at main.asc:1');
  await expect(region(page, 'Diagnostics')).toContainText('was stopped after 3 s');
  await expect(region(page, 'Diagnostics')).toContainText('the host was running this line');
  await expect(status(page)).toContainText('Stopped at a limit');
  await expect(editor(page)).toContainText('for (;;)');
  await setTimeLimit(page, '60 s');
  await replaceSource(page, 'int main() { puts("sound"); }');
  await expect(region(page, 'Console')).toContainText('sound');
});

test('with storage full, the text stays and the page says so, and saving resumes when there is room', async ({
  page,
  context,
  site,
}) => {
  const devTools = await context.newCDPSession(page);
  const origin = new URL(site.url).origin;
  await devTools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
  await page.goto(site.url);
  await editTitle(page, 'not lost');
  await expect(page.getByRole('alert')).toContainText('cannot keep the draft (its storage is full)');
  await expect(editor(page)).toContainText('not lost');
  await expect(status(page)).toContainText('Matches the reference');
  await expect(page.getByText('Draft saved')).toBeHidden();

  await devTools.send('Storage.overrideQuotaForOrigin', { origin });
  await editTitle(page, 'kept');
  await expect(page.getByText('Draft saved')).toBeVisible();
  await expect(page.getByRole('alert')).toBeHidden();
});

test('a damaged link is named, and the draft that was open stays', async ({ page, site }) => {
  await page.goto(site.url);
  await editTitle(page, 'mine');
  await expect(page.getByText('Draft saved')).toBeVisible();
  const link = await linkTo(site, { 'main.asc': 'int main() {}' });
  await page.evaluate((hash) => location.assign(hash), new URL(link).hash.slice(0, -9));
  await expect(page.getByRole('alert')).toContainText('cut short or damaged');
  await expect(editor(page)).toContainText('"mine"');
});

// How long the page takes to answer, in Chromium: from a change to the frame that shows its verdict.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { SITE } from '../../wasm/node/assets.ts';
import { sendFile } from '../../wasm/node/serve.ts';
import { findBrowser } from '../../wasm/tools/browser.ts';
import { buildSite } from '../../wasm/tools/build.ts';
import { inRoot } from '../node/support.js';
import { hasPeer, PEER, timeNativeBuild } from './native-build.js';
import { inMegabytes, inScratchFolder, median } from './support.js';

async function inPage(kernel, action) {
  // Loaded late, so that the other benches do not run beside its heap.
  const { chromium } = await import('@playwright/test');
  const { listen } = await import('../browser/support.js');
  await buildSite();
  const server = await listen((request, response) => sendFile(SITE, request, response));
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  try {
    const page = await browser.newPage();
    await page.goto(`${server.origin}/?kernel=${kernel}`);
    await page.locator('[role=status][data-state=ok]').waitFor();
    return await action(page, browser);
  } finally {
    await browser.close();
    server.close();
  }
}

/** Pastes over the selection in the editor, or fills a field. Ctrl+Enter then skips the pause for more typing. */
async function timeChange(target, text) {
  const { ms, verdict } = await target.evaluate(async (element, value) => {
    const status = document.querySelector('[role=status]');
    const start = performance.now();
    if (element.isContentEditable) {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', value);
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    } else {
      element.value = value;
      element.dispatchEvent(new Event(element.matches('select') ? 'change' : 'input', { bubbles: true }));
    }
    dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', ctrlKey: true }));
    do await new Promise(requestAnimationFrame);
    while (!status.textContent.includes(' ms here'));
    return { ms: performance.now() - start, verdict: status.textContent };
  }, `${text}`);
  assert.match(verdict, /Matches the reference/);
  return ms;
}

async function editToResult(page, folder) {
  const editor = page.locator('.cm-content');
  const [WARM_UPS, ROUNDS] = [3, 7];
  const original = readFileSync(inRoot('kernels/add/add.asc'), 'utf8');
  const ours = [];
  const peer = [];
  for (let round = -WARM_UPS; round < ROUNDS; round++) {
    // The kernel's code is new each time, so that nothing of it is found ready.
    const source = `${original.replace('Add(zLocal,', `if (tileLength != ${round + 1000}) Add(zLocal,`)}// Round ${round}.\n`;
    await editor.press('ControlOrMeta+a');
    const ms = await timeChange(editor, source);
    await editor.getByText(`// Round ${round}.`).waitFor();
    if (round < 0) continue;
    ours.push(ms);
    if (hasPeer) peer.push(await timeNativeBuild(source, folder));
  }
  return { ours_ms: median(ours), peer: PEER, peer_ms: median(peer) ?? null };
}

async function changeParameter(page, name, values, count) {
  const times = [];
  for (let run = 0; run < count; run++)
    times.push(await timeChange(page.getByLabel(name), values[run % values.length]));
  return times;
}

async function parameterToResult(page, name, values) {
  const times = await changeParameter(page, name, values, 15);
  return { ours_ms: median(times), peer: 'it should feel instant', peer_ms: null };
}

/** The tab's process, with its workers. */
async function residentBytes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const tabs = processInfo.filter(({ type }) => type === 'renderer');
  return Math.max(...tabs.map(({ id }) => 1024 * Number(execFileSync('ps', ['-o', 'rss=', '-p', `${id}`]))));
}

async function manyRuns(page, browser) {
  const hundreds = [];
  while (hundreds.length < 5) {
    const times = await changeParameter(page, 'tileNum', [4, 8], 100);
    hundreds.push({ ms: median(times), bytes: await residentBytes(browser) });
  }
  const note = `after each 100 runs the tab has ${hundreds.map(({ bytes }) => inMegabytes(bytes)).join(', ')}`;
  return { ours_ms: hundreds.at(-1).ms, peer: 'the first 100 runs', peer_ms: hundreds[0].ms, note };
}

export const benches = [
  {
    name: 'edit_to_result',
    measure: () => inScratchFolder((folder) => inPage('add', (page) => editToResult(page, folder))),
  },
  { name: 'add_parameter', measure: () => inPage('add', (page) => parameterToResult(page, 'tileNum', [4, 8])) },
  {
    name: 'matmul_tik_parameter',
    measure: () => inPage('matmul_tik', (page) => parameterToResult(page, 'k_thread_num', [1, 2])),
  },
  { name: 'add_500_runs', measure: () => inPage('add', manyRuns) },
];

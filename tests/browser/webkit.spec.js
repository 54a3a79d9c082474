// The page in WebKit, which is Safari's engine. Playwright cannot drive the system's, so this speaks WebDriver.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from '@playwright/test';
import { SITE } from '../../wasm/node/assets.ts';
import { sendFile } from '../../wasm/node/serve.ts';
import { hasWebKit } from '../../wasm/tools/browser.ts';
import { linkTo, listen } from './support.js';

async function freeOrigin() {
  const { origin, close } = await listen();
  close();
  return new URL(origin);
}

/** `action` gets a function that sends a command to the session. */
async function inWebKit(action) {
  const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const DISPLAY = `:${String(await once(screen.stdout, 'data')).trim()}`;
  const address = await freeOrigin();
  const driver = spawn('WebKitWebDriver', [`--port=${address.port}`], {
    env: { ...process.env, DISPLAY },
    stdio: 'ignore',
  });
  const send = async (method, path, body) => {
    const response = await fetch(new URL(path, address), { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message);
    return value;
  };
  try {
    await expect(() => send('GET', 'status')).toPass();
    const { sessionId } = await send('POST', 'session', { capabilities: {} });
    await action((path, body) => send('POST', `session/${sessionId}/${path}`, body)).finally(() =>
      send('DELETE', `session/${sessionId}`),
    );
  } finally {
    driver.kill();
    screen.kill();
  }
}

const POLLS = `#include "kernel_operator.h"
__global__ void k(volatile int *flag) { if (blockIdx.x == 0) { while (*flag == 0) {} } else { asc_threadfence(); *flag = 42; } }
int main() {
  int *flag = (int *)AscendC::GmAlloc(32);
  *flag = 0;
  k<<<2, 1, 0, nullptr>>>(flag);
  aclrtSynchronizeDevice();
  printf("the flag is %d", *flag);
}`;

test('in WebKit, kernels that wait run, and a new program compiles', async () => {
  test.skip(!hasWebKit(), 'There is no WebKitWebDriver, or no Xvfb.');
  const site = await listen((request, response) => sendFile(SITE, request, response));
  await inWebKit(async (send) => {
    const evaluate = (script, ...args) => send('execute/sync', { script, args });
    const textOf = (selector) => () => evaluate('return document.querySelector(arguments[0])?.textContent', selector);
    for (const kernel of ['add', 'matmul_library', 'simt_transpose']) {
      await send('url', { url: `${site.origin}/?kernel=${kernel}` });
      await expect.poll(textOf('[role=status]')).toContain('Matches the reference');
    }
    await send('url', { url: await linkTo({ url: `${site.origin}/` }, { 'main.asc': POLLS }, '950') });
    await expect.poll(textOf('section[aria-label=Console]'), { timeout: 120_000 }).toContain('the flag is 42');
  }).finally(site.close);
});

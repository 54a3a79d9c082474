import { existsSync } from 'node:fs';
import { command } from './steps.ts';
import { findOnPath } from './toolchain.mjs';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

function isDebianRoot(): boolean {
  // Ubuntu's package of that name is only a stub for a snap.
  return process.getuid?.() === 0 && existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release');
}

function installFromDebian(...packages: string[]): void {
  command('apt-get', ['update', '-qq']);
  command('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages]);
}

/** WebKitGTK has no headless mode, so it needs a display too. */
export const hasWebKit = (): boolean => ['WebKitWebDriver', 'Xvfb'].every(findOnPath);

export function installWebKit(): void {
  if (!hasWebKit() && isDebianRoot()) installFromDebian('webkit2gtk-driver', 'xvfb');
}

/** The path of a Chromium for the browser tests. Installs one if there is none. */
export async function findBrowser(): Promise<string> {
  const { chromium } = await import('@playwright/test');
  const find = (): string | undefined =>
    [...NAMES.map(findOnPath), MAC_CHROME, chromium.executablePath()].find((path) => path && existsSync(path));
  const installed = process.env.AICORE_BROWSER || find();
  if (installed) return installed;
  if (isDebianRoot()) {
    installFromDebian('chromium');
  } else {
    command(process.execPath, ['node_modules/@playwright/test/cli.js', 'install', 'chromium']);
  }
  const browser = find();
  if (!browser) throw new Error('No Chromium could be installed. Set AICORE_BROWSER to the path of one.');
  return browser;
}

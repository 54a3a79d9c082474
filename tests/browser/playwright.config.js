import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../../build/browser-tests',
  reporter: 'list',
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    actionTimeout: 60_000,
    viewport: { width: 1280, height: 1400 },
    launchOptions: { executablePath: process.env.AICORE_BROWSER },
  },
});

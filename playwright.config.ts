import { defineConfig } from '@playwright/test';
import { launchOptions } from './scripts/browser.js';

export default defineConfig({
  // The longest file comes first, so that neither worker ends alone.
  projects: ['gpu', 'e2e'].map((name) => ({ name, testDir: `test/${name}` })),
  testMatch: '*.spec.ts',
  forbidOnly: true,
  workers: 2,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
  // A test that needs the service worker allows it. It would hide requests from the others.
  use: {
    serviceWorkers: 'block',
    launchOptions: launchOptions(),
    screenshot: 'only-on-failure',
    actionTimeout: 60_000,
  },
});

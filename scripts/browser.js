/** Finds a full Chromium. Playwright's own headless shell has no WebGPU. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { run } from './setup.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const ELSEWHERE = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** @returns {string | undefined} */
function findBrowser() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.WINNOW_BROWSER ?? [...onPath, ...ELSEWHERE].find((path) => existsSync(path));
}

/** @returns {void} */
function installBrowser() {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium'], { env });
}

/** @returns {void} */
export function ensureBrowser() {
  if (!findBrowser() && process.getuid?.() === 0 && existsSync('/usr/bin/apt-get'))
    installBrowser();
  const path = findBrowser();
  // Ubuntu's package is only a stub for a snap, which may not be there.
  if (path && (process.platform !== 'linux' || spawnSync(path, ['--version']).status === 0)) return;
  console.error(
    'Install Chrome or Chromium (Debian: apt-get install chromium), or set WINNOW_BROWSER.',
  );
  process.exit(1);
}

/** @returns {{ executablePath: string | undefined, args: string[] }} */
export function launchOptions() {
  return { executablePath: findBrowser(), args: ['--enable-unsafe-webgpu', '--disable-quic'] };
}

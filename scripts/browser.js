/** Finds a full Chromium. Playwright's own headless shell has no WebGPU. */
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
export function ensureBrowser() {
  if (findBrowser()) return;
  if (process.getuid?.() !== 0 || !existsSync('/usr/bin/apt-get')) {
    console.error(
      'Install Chrome or Chromium (sudo apt-get install chromium), or set WINNOW_BROWSER.',
    );
    process.exit(1);
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium'], { env });
}

/** @returns {{ executablePath: string | undefined, args: string[] }} */
export function launchOptions() {
  return { executablePath: findBrowser(), args: ['--enable-unsafe-webgpu', '--disable-quic'] };
}

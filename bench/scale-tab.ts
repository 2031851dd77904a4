/** The most memory that a Chromium tab takes to open a project with cached embeddings, pick rows and value them. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium, type BrowserContext, type Page } from '@playwright/test';
import { launchOptions } from '../scripts/browser.js';
import { range } from '../src/compute/arrays';
import { Random } from '../src/compute/random';
import type { ProjectRecord } from '../src/project/records';
import { cacheEntries, type MadeUp } from './scale-rows';

/** The rest have labels, so that the valuation is of nearly every row. */
const UNLABELLED_ROWS = 1000;
const ENTRIES_AT_ONCE = 200;

async function inBrowser<T>(
  profile: string,
  work: (page: Page, context: BrowserContext) => Promise<T>,
): Promise<T> {
  const context = await chromium.launchPersistentContext(profile, launchOptions());
  try {
    const [page] = context.pages();
    page.setDefaultTimeout(900_000);
    return await work(page, context);
  } finally {
    await context.close();
  }
}

/** Of the largest renderer, which holds the page and its workers. It is Linux's own high-water mark. */
async function peakBytes(context: BrowserContext): Promise<number> {
  const session = await context.browser()!.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const peaks = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))![1]);
  return 1024 * Math.max(...peaks.map(Number));
}

/** This and the next run in the page. */
function storedProject(): Promise<ProjectRecord> {
  return new Promise((resolve) => {
    const opening = indexedDB.open('winnow');
    opening.onsuccess = () => {
      const all = opening.result.transaction('projects').objectStore('projects').getAll();
      all.onsuccess = () => resolve(all.result[0]);
    };
  });
}

function storeEntries(entries: { project: string; key: string; base64: string }[]): Promise<void> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open('winnow-cache');
    opening.onsuccess = () => {
      const writing = opening.result.transaction('embeddings', 'readwrite');
      for (const { base64, ...place } of entries) {
        const characters = atob(base64);
        const bytes = new Uint8Array(characters.length);
        for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
        writing.objectStore('embeddings').put({ ...place, values: new Float32Array(bytes.buffer) });
      }
      writing.oncomplete = () => resolve();
      writing.onabort = () => reject(writing.error);
    };
  });
}

/** Starts a project from the file, fills its cache, and gives its address. */
async function prepare(
  page: Page,
  { site, file, fingerprint }: Record<'site' | 'file' | 'fingerprint', string>,
  rows: MadeUp,
): Promise<string> {
  await page.goto(site);
  await page.locator('input[type=file]').first().setInputFiles(file);
  await page.getByRole('button', { name: 'Start the project' }).click();
  // By then the cache's tables are there.
  await page.getByText(/has read (all|[1-9])/).waitFor();
  const [address, { id, seed }] = [page.url(), await page.evaluate(storedProject)];
  await page.goto(site);
  await page.reload();
  const order = new Random(seed).shuffled(range(rows.texts.length));
  const waiting: Parameters<typeof storeEntries>[0] = [];
  for await (const { key, values } of cacheEntries(rows, fingerprint, order)) {
    waiting.push({ project: id, key, base64: Buffer.from(values.buffer).toString('base64') });
    if (waiting.length === ENTRIES_AT_ONCE) await page.evaluate(storeEntries, waiting.splice(0));
  }
  await page.evaluate(storeEntries, waiting);
  return address;
}

/** `report` hears the peak so far, after each step. */
export async function measureTab(
  rows: MadeUp,
  fingerprint: string,
  report: (step: string, bytes: number) => void,
): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'winnow-'));
  const [file, profile] = [join(folder, 'rows.csv'), join(folder, 'profile')];
  const lines = rows.texts.map(
    (text, row) => `${text},${row < UNLABELLED_ROWS ? '' : rows.classes[rows.labels[row]]}`,
  );
  writeFileSync(file, ['text,label', ...lines].join('\n'));
  const command = fileURLToPath(new URL('winnow.js', import.meta.url));
  const server = spawn(process.execPath, [command, '--no-open', '--port', '0']);
  try {
    const site = String((await once(server.stdout, 'data'))[0]).trim();
    const address = await inBrowser(profile, (page) =>
      prepare(page, { site, file, fingerprint }, rows),
    );
    // A new browser, so that filling the cache does not count.
    await inBrowser(profile, async (page, context) => {
      const done = async (step: string): Promise<void> => report(step, await peakBytes(context));
      const go = (name: string): Promise<void> =>
        page.getByRole('navigation').getByRole('link', { name }).click();
      await page.goto(address);
      await page.getByText('has read all').waitFor();
      await done('every row read');

      await go('Label');
      while (!(await page.getByText('Among the closest calls').isVisible())) {
        await page.keyboard.press('1');
        await page.waitForTimeout(2000);
      }
      await done('a batch picked');

      await go('Review');
      await page.getByRole('button', { name: 'Find wrong labels' }).click();
      await page.getByText('likely to be wrong').waitFor();
      await done('auto valuation');
    });
  } finally {
    server.kill();
    rmSync(folder, { recursive: true });
  }
}

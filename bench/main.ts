import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { launchOptions } from '../scripts/browser.js';
import { nodeCompute } from '../src/cli/host/compute';
import { serveSite } from '../src/cli/host/server';
import { say } from '../src/cli/host/terminal';
import { benchmark, type BenchmarkResult } from './train-step';

declare const lab: { benchmark(): Promise<BenchmarkResult> };

async function inChromium(): Promise<BenchmarkResult> {
  const { chromium } = await import('@playwright/test');
  const address = await serveSite(fileURLToPath(new URL('../lab', import.meta.url)), 0);
  const browser = await chromium.launch(launchOptions());
  try {
    const page = await browser.newPage();
    page.on('console', (message) => message.type() === 'info' && say(message.text()));
    await page.goto(address);
    return await page.evaluate(() => lab.benchmark());
  } finally {
    await browser.close();
  }
}

function print({ adapter, software, matmulFamily, trainStep, wasm }: BenchmarkResult): void {
  const row = (side: typeof trainStep.stock): object => ({
    'step (ms)': Math.round(side.stepMs),
    'JavaScript (ms)': Math.round(side.javascriptMs),
    dispatches: side.dispatches,
    'GPU memory (MB)': Math.round(side.gpuBytes / 1e6),
  });
  console.log(`Adapter: ${adapter}${software ? ' (software, not a GPU)' : ''}`);
  console.log(`MiniLM-L6 training step, 16 x 32 tokens, ${matmulFamily} matmul`);
  console.table({ 'stock tfjs': row(trainStep.stock), Winnow: row(trainStep) });
  console.log(`Speed-up over stock: ${trainStep.speedupOverStock.toFixed(1)}x`);
  const passes = wasm.stepInForwardPasses.toFixed(2);
  console.log(`On wasm: ${Math.round(wasm.stepMs)} ms a step, or ${passes} forward passes`);
}

const { values } = parseArgs({ options: { json: { type: 'boolean' }, node: { type: 'boolean' } } });
const result = values.node ? await benchmark(nodeCompute, say) : await inChromium();
if (values.json)
  console.log(JSON.stringify({ runtime: values.node ? 'node' : 'chromium', ...result }));
else print(result);
process.exit(0);

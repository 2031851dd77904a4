import { ensureBrowser } from './browser.js';
import { npm, setUp } from './setup.js';

const STEPS = [
  'prettier --check .',
  'eslint . --max-warnings 0',
  'svelte-check --tsconfig tsconfig.json --fail-on-warnings',
  'depcruise src workers',
  'vitest run',
  'playwright test',
];

setUp(['winnow', 'site', 'library', 'library-node', 'lab', 'bench', 'checks', 'quality']);
ensureBrowser();
for (const step of STEPS) {
  console.log(`\n> ${step}`);
  npm(['exec', '--no', '--', ...step.split(' ')], { stdio: 'inherit' });
}

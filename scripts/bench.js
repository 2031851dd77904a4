import { ensureBrowser } from './browser.js';
import { handOver, setUp } from './setup.js';

if (process.argv.includes('--node')) {
  setUp(['bench']);
} else {
  setUp(['bench', 'lab', 'site']);
  ensureBrowser();
}
await handOver('bench');

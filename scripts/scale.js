import { ensureBrowser } from './browser.js';
import { handOver, setUp } from './setup.js';

setUp(['winnow', 'site', 'scale']);
ensureBrowser();
await handOver('scale');

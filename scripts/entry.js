/** Builds and runs one of vite.config.ts's Node entries: `node scripts/entry.js NAME ARGS...`. */
import { handOver, setUp } from './setup.js';

const [name] = process.argv.splice(2, 1);
setUp([name]);
await handOver(name);

import { handOver, setUp } from './setup.js';

const [command = '-'] = process.argv.slice(2);
const serves = command === 'serve' || command.startsWith('-');
setUp(serves ? ['winnow', 'site'] : ['winnow']);
await handOver('winnow');

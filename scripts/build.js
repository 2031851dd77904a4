import { setUp } from './setup.js';

setUp(['winnow', 'site', 'library', 'library-node']);

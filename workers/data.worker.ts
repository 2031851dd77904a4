import { expose } from 'comlink';
import { fileWork } from '../src/project/files';

expose(fileWork);

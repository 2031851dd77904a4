import { expose } from 'comlink';
import { fileWork } from '../src/project/files';
import './lifeline';

expose(fileWork);

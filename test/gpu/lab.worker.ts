import { expose } from 'comlink';
import { benchmark } from '../../bench/train-step';
import { workerCompute } from '../../workers/compute-host';
import { runCheck } from './checks';

async function load(path) {
  const response = await fetch(`/${path}`);
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
}

expose({
  runCheck: (name, backend) => runCheck(name, { backend, host: workerCompute, load }),
  benchmark: () => benchmark(workerCompute, console.info),
});

import { expose } from 'comlink';
import { sideServer } from '../../bench/sides';
import { workerCompute } from '../../workers/compute-host';
import { runCheck } from './checks';

async function load(path) {
  const response = await fetch(`/${path}`);
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
}

const model = (id) => (file) => load(`models/${id}/${file}`);

expose({
  runCheck: (name, backend) => runCheck(name, { backend, host: workerCompute, load }),
  side: sideServer({ compute: workerCompute, model }),
});

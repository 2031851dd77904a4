import { startBackend } from '../../../src/compute/backend';
import * as families from './families';
import * as faults from './faults';
import * as kernels from './kernels';
import * as model from './model';
import * as selection from './selection';
import { Tally } from './tally';
import * as valuation from './valuation';

/** Runs one check on a fresh backend. Asking for `webgpu` where there is none throws. */
export async function runCheck(name, { backend, host, load }) {
  const info = await startBackend(host, backend);
  const tally = new Tally();
  const restart = () => startBackend(host, backend);
  await { ...kernels, ...model, ...families, ...faults, ...selection, ...valuation }[name](tally, {
    load,
    restart,
  });
  return { ...info, ...tally };
}

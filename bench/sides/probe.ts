/** What a backend is, and the most that it can do. */
import { measurePeak } from '../../src/benchmark/peak';
import { activeGpu } from '../../src/compute/active';
import type { BackendInfo } from '../../src/compute/backend';
import { startDevice, type Device, type SideHost } from './side';

export interface Machine extends BackendInfo {
  matmulFamily: string | null;
  /** In operations a second. */
  peak: number;
}

export async function probe(
  host: SideHost,
  device: Device,
): Promise<{ describe(): Promise<Machine> }> {
  const info = await startDevice(host, device);
  const matmulFamily = activeGpu()?.matmulFamily ?? null;
  return {
    describe: async () => ({ ...info, matmulFamily, peak: await measurePeak() }),
  };
}

import { activeGpu } from '../../compute/active';
import type { Gpu } from '../../compute/gpu';
import type { Check } from './check';
import * as ends from './ends';
import * as layer from './layer';

const inFamily =
  (gpu: Gpu, family: Gpu['matmulFamily']): Check =>
  async (inputs) => {
    const chosen = gpu.matmulFamily;
    gpu.matmulFamily = family;
    return layer.checkMatmul(inputs).finally(() => (gpu.matmulFamily = chosen));
  };

/** For the backend in use, with every matmul family that it can run. */
export function kernelChecks(): [name: string, check: Check][] {
  const gpu = activeGpu();
  const matmuls = gpu?.matmulFamilies.map((family): [string, Check] => [
    `matmul (${family})`,
    inFamily(gpu, family),
  ]);
  return [
    ...(matmuls ?? [['matmul', layer.checkMatmul]]),
    ['attention', layer.attentionCheck()],
    ['sliding attention', layer.attentionCheck(4)],
    ['layer norm', layer.checkLayerNorm],
    ['dropout', layer.checkDropout],
    ['column sums', layer.checkColumnSums],
    ['embedding', ends.checkEmbedding],
    ['pooling', ends.checkPooling],
    ['tanh', ends.checkTanh],
    ['loss', ends.checkLoss],
    ['clipping and AdamW', ends.checkUpdate],
    ['top k', ends.checkTopK],
  ];
}

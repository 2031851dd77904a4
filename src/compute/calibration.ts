/** What is run once on a backend before it is given real work. */
import { range } from './arrays';
import { deviceFault } from './faults';
import type { Gpu, MatmulFamily } from './gpu';
import { matmul } from './kernels/matmul';
import { allocate, compute, trimMemory, upload } from './memory';
import { subspan } from './span';

/** A broken driver tends to return zeros rather than an error. */
export async function checkKnownAnswer(): Promise<void> {
  const product = await compute(() => {
    const [a, b] = [Float32Array.of(1, 2, 3, 4, 5, 6), Float32Array.of(7, 8, 9, 10, 11, 12)];
    const out = allocate(4);
    matmul({ a: upload(a), b: upload(b), out, rows: 2, inner: 3, columns: 2 });
    return out;
  });
  if (product.join() !== '58,64,139,154') throw deviceFault('wrong', product.join(', '));
}

async function timeProducts(rows: number, repeats: number): Promise<number> {
  const [inner, columns] = [384, 384];
  const started = performance.now();
  await compute(() => {
    const a = upload(new Float32Array(rows * inner));
    const b = upload(new Float32Array(inner * columns));
    const out = allocate(rows * columns);
    for (let turn = 0; turn < repeats; turn++) matmul({ a, b, out, rows, inner, columns });
    return subspan(out, 0, 1);
  });
  return performance.now() - started;
}

/** Milliseconds for each row, from a load that grows until the clock can see it. */
async function timePerRow(): Promise<number> {
  await timeProducts(1, 1);
  let perRow = Infinity;
  for (const level of range(6)) {
    const [rows, repeats] = level === 0 ? [128, 1] : [1024, 4 ** (level - 1)];
    const elapsed = await timeProducts(rows, repeats);
    perRow = elapsed / (rows * repeats);
    if (elapsed > 25) break;
  }
  return perRow;
}

/** Times both matmul families on this adapter and keeps the faster. */
export async function chooseMatmulFamily(gpu: Gpu): Promise<void> {
  const time = (family: MatmulFamily): Promise<number> => {
    gpu.matmulFamily = family;
    return timePerRow();
  };
  const registers = await time('registers');
  gpu.matmulFamily = (await time('workgroup')) < registers ? 'workgroup' : 'registers';
  await checkKnownAnswer();
  trimMemory();
}

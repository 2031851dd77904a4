/** What is run once on a backend before it is given real work. */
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

/** Rows and repeats. The first is plenty for a software adapter, and the last for any GPU. */
const LOADS = [128, 1024, 4096, 16384, 65536].map((all) => [
  Math.min(all, 1024),
  Math.ceil(all / 1024),
]);
const MEASURABLE_MS = 10;

/** Times both matmul families on this adapter, at a load that the clock can see, and keeps the faster. */
export async function chooseMatmulFamily(gpu: Gpu): Promise<void> {
  for (const [rows, repeats] of LOADS) {
    // The better of two, since the first may include compiling, and either may hit a pause.
    const time = async (family: MatmulFamily): Promise<number> => {
      gpu.matmulFamily = family;
      return Math.min(await timeProducts(rows, repeats), await timeProducts(rows, repeats));
    };
    const [registers, workgroup] = [await time('registers'), await time('workgroup')];
    gpu.matmulFamily = workgroup < registers ? 'workgroup' : 'registers';
    if (Math.min(registers, workgroup) > MEASURABLE_MS) break;
  }
  await checkKnownAnswer();
  trimMemory();
}

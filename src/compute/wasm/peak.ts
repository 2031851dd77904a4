import { range } from '../arrays';
import { runSimd, threadCount } from '../heap';

const TURNS = 2 ** 18;
const OPERATIONS_IN_A_TURN = 80;

/** The most floating-point operations a second that the wasm backend's threads do, at the best of several tries. */
export function peakFlops(): number {
  const count = 16 * threadCount();
  const seconds = range(20).map(() => {
    const started = performance.now();
    runSimd('peak', { count, each: TURNS }, [TURNS]);
    return (performance.now() - started) / 1000;
  });
  return (count * TURNS * OPERATIONS_IN_A_TURN) / Math.min(...seconds);
}

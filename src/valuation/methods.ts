import { dvrl } from './dvrl/dvrl';
import type { ValuationMethod } from './method';

/** `auto` is whichever method measures best, and may change between releases. */
export const VALUATION_METHODS = { auto: dvrl, dvrl } satisfies Record<string, ValuationMethod>;

export type MethodName = keyof typeof VALUATION_METHODS;

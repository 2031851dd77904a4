/**
 * Picked rows are the hard ones, so a score on them says little. Every tenth question is therefore
 * an audit row, which no model learns from. They are put aside at the start: drawn later, they
 * would come from the easy rows that the strategy had left.
 */
import type { LabelState } from './label-log';

const EVERY = 10;
const MOST = 200;

/** `order` is the project's random order of rows. */
export function auditReserve(order: readonly number[]): Set<number> {
  return new Set(order.slice(0, EVERY * MOST).filter((_, at) => at % EVERY === EVERY - 1));
}

export function isAuditDue({ asked }: LabelState): boolean {
  return asked.length - asked.findLastIndex(({ pickedBy }) => pickedBy === 'audit') >= EVERY;
}

/** The labelled ones. A row stays an audit row if its label is corrected later. */
export function auditRows({ asked }: LabelState): Set<number> {
  const labelled = asked.filter(({ kind, pickedBy }) => kind === 'label' && pickedBy === 'audit');
  return new Set(labelled.map(({ row }) => row));
}

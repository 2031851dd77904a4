/**
 * Picked rows are the hard ones, so a score on them says little. Every tenth question is therefore
 * an audit row, which no model learns from. They are put aside at the start: drawn later, they
 * would come from the easy rows that the strategy had left.
 */
import type { LabelState } from './label-log';
import { interleaved } from './order';

const EVERY = 10;
const MOST = 200;

/** `files` has each file's rows in their random order. Rows that are added later get their share. */
export function auditReserve(files: readonly number[][]): Set<number> {
  const tenths = files.map((rows) => rows.filter((_, at) => at % EVERY === EVERY - 1));
  return new Set(interleaved(tenths).slice(0, MOST));
}

export function isAuditDue({ asked }: LabelState): boolean {
  return asked.length - asked.findLastIndex(({ pickedBy }) => pickedBy === 'audit') >= EVERY;
}

/** The labelled ones. A row stays an audit row if its label is corrected later. */
export function auditRows({ asked }: LabelState): Set<number> {
  const labelled = asked.filter(({ kind, pickedBy }) => kind === 'label' && pickedBy === 'audit');
  return new Set(labelled.map(({ row }) => row));
}

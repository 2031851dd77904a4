/** A project's labels are the file's own, overlaid by a log that is only ever appended to. */
import type { StrategyName } from '../selection/catalogue';

/** Why a person was shown the row. The first release stored only `pickedBy`. */
export interface Why {
  pickedBy: StrategyName | 'audit' | 'person' | 'review' | 'trust-check';
  /** The sentence that they saw. */
  reason?: string;
  /** The strategy with its settings, in words. */
  settings?: string;
}

export type Decision =
  /** `classes` is a list so that rows with several labels will need no migration. */
  | ({ kind: 'label'; row: number; classes: number[]; trusted: boolean } & Why)
  | ({ kind: 'skip'; row: number } & Why)
  | { kind: 'unskip-all' }
  | { kind: 'undo'; target: number };

export type LogEntry = Decision & { id: number; project: string; time: number };

type LabelEntry = Extract<LogEntry, { kind: 'label' }>;

export interface LabelState {
  /** For each row, its class or null. */
  labels: (number | null)[];
  /** The standing decision on each row that a person labelled. */
  decided: Map<number, LabelEntry>;
  skipped: Set<number>;
  /** The standing labels and skips from the Label screen, in order. */
  asked: Extract<LogEntry, Why>[];
  /** What an undo would take back. */
  last: LogEntry | undefined;
  /** What was taken back, if the latest entry is an undo. */
  justUndone: LogEntry | undefined;
}

export function replay(
  fileLabels: readonly (number | null)[],
  log: readonly LogEntry[],
): LabelState {
  const undone = new Set(log.flatMap((entry) => (entry.kind === 'undo' ? [entry.target] : [])));
  const standing = log.filter((entry) => entry.kind !== 'undo' && !undone.has(entry.id));
  const latest = log.at(-1);
  const state: LabelState = {
    labels: [...fileLabels],
    decided: new Map(),
    skipped: new Set(),
    asked: standing
      .filter((entry) => 'row' in entry)
      .filter(({ pickedBy }) => pickedBy !== 'review' && pickedBy !== 'trust-check'),
    last: standing.at(-1),
    justUndone: latest?.kind === 'undo' ? log.find(({ id }) => id === latest.target) : undefined,
  };
  for (const entry of standing) {
    if (entry.kind === 'label') {
      state.labels[entry.row] = entry.classes[0];
      state.decided.set(entry.row, entry);
      state.skipped.delete(entry.row);
    } else if (entry.kind === 'skip') {
      state.skipped.add(entry.row);
    } else {
      state.skipped.clear();
    }
  }
  return state;
}

export function isTrusted(state: LabelState, row: number): boolean {
  return state.decided.get(row)?.trusted ?? false;
}

export function reasonOf({ reason, pickedBy }: Why): string {
  return (
    reason ?? (pickedBy === 'random' ? 'Picked at random.' : 'The model was least certain of it.')
  );
}

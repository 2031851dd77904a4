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
  /** The row loses its label, and is neither learned from nor asked about. */
  | ({ kind: 'drop'; row: number } & Why)
  | { kind: 'unskip-all' }
  | { kind: 'undo'; target: number };

export type LogEntry = Decision & { id: number; project: string; time: number };

type LabelEntry = Extract<LogEntry, { kind: 'label' }>;

/** The two ways in which the Review screen comes to ask whether a label is right. */
export type Check = 'review' | 'trust-check';

const isCheck = (pickedBy: Why['pickedBy']): pickedBy is Check =>
  pickedBy === 'review' || pickedBy === 'trust-check';

export interface LabelState {
  /** For each row, its class or null. */
  labels: (number | null)[];
  /** The same, before any check. */
  given: (number | null)[];
  /** In the order of the checks. */
  checked: Map<number, Check>;
  dropped: Set<number>;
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

function apply(state: LabelState, entry: LogEntry): void {
  if (!('row' in entry)) return state.skipped.clear();
  const { row, pickedBy } = entry;
  if (entry.kind === 'skip') return void state.skipped.add(row);
  const label = entry.kind === 'label' ? entry.classes[0] : null;
  state.labels[row] = label;
  for (const earlier of [state.skipped, state.dropped, state.decided, state.checked])
    earlier.delete(row);
  if (entry.kind === 'label') state.decided.set(row, entry);
  else state.dropped.add(row);
  if (isCheck(pickedBy)) state.checked.set(row, pickedBy);
  else state.given[row] = label;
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
    given: [...fileLabels],
    checked: new Map(),
    dropped: new Set(),
    decided: new Map(),
    skipped: new Set(),
    asked: [],
    last: standing.at(-1),
    justUndone: latest?.kind === 'undo' ? log.find(({ id }) => id === latest.target) : undefined,
  };
  for (const entry of standing) apply(state, entry);
  state.asked = standing
    .filter((entry) => 'row' in entry)
    .filter(({ row, pickedBy }) => !isCheck(pickedBy) && !state.dropped.has(row));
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

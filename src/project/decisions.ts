/** What a project's log holds. These shapes are a released format. A class is an index into the stored record's. */
import type { StrategyName } from '../selection/catalogue';

/** Why a person was shown the row. The first release stored only `pickedBy`. */
export interface Why {
  pickedBy: StrategyName | 'audit' | 'person' | 'review' | 'trust-check' | 'overlap' | 'dispute';
  /** The sentence that they saw. */
  reason?: string;
  /** The strategy with its settings, in words. */
  settings?: string;
}

export interface Answer {
  row: number;
  classes: number[];
  /** Identical rows, which take the same label. */
  copies?: number[];
}

export type Decision =
  | ({ kind: 'label'; trusted: boolean } & Answer & Why)
  | ({ kind: 'skip'; row: number } & Why)
  /** The row loses its label, and is neither learned from nor asked about. */
  | ({ kind: 'drop' } & Omit<Answer, 'classes'> & Why)
  | { kind: 'unskip-all' }
  /** With no note, the flag is taken off. */
  | { kind: 'flag'; flagged: number; note: string | null }
  /** Rows that were not read one by one. A set of null takes the row's label off. */
  | { kind: 'bulk'; rows: number[]; sets: (number[] | null)[]; source: 'bulk' | 'model' }
  /** Another person's work, from their project file. */
  | { kind: 'import'; by: string; answers: Answer[]; audit: number[]; flags: [number, string][] }
  /** Into null deletes the class. */
  | { kind: 'merge'; from: number; into: number | null }
  | { kind: 'undo' | 'redo'; target: number };

export type LogEntry = Decision & { id: number; project: string; time: number };

/** The same decision, with `change` applied to each set of classes that it gives. */
export function withClasses<Kind extends Decision>(
  decision: Kind,
  change: (set: number[]) => number[],
): Kind {
  if (decision.kind === 'label') return { ...decision, classes: change(decision.classes) };
  if (decision.kind === 'bulk')
    return { ...decision, sets: decision.sets.map((set) => set && change(set)) };
  if (decision.kind !== 'import') return decision;
  return {
    ...decision,
    answers: decision.answers.map((answer) => ({ ...answer, classes: change(answer.classes) })),
  };
}

/** Every row that a decision names. */
export function rowsOf(decision: Decision): number[] {
  const answered = ({ row, copies = [] }: Omit<Answer, 'classes'>): number[] => [row, ...copies];
  if ('row' in decision) return answered(decision);
  if (decision.kind === 'flag') return [decision.flagged];
  if (decision.kind === 'bulk') return decision.rows;
  if (decision.kind !== 'import') return [];
  return [
    ...decision.answers.flatMap(answered),
    ...decision.audit,
    ...decision.flags.map(([row]) => row),
  ];
}

export function reasonOf({ reason, pickedBy }: Why): string {
  return (
    reason ?? (pickedBy === 'random' ? 'Picked at random.' : 'The model was least certain of it.')
  );
}

import { messageOf } from '../../compute/faults';
import type { Prediction } from '../../evaluation/metrics';
import type { PickedBy } from '../../project/label-log';
import type { Pick, RankRequest } from '../../selection/ranker';
import type { Project } from './project.svelte';

interface Question {
  row: number;
  pickedBy: PickedBy;
  guess?: Prediction;
}

const PICKS = 50;
/** How long the next row waits for the refit. After that it comes from the fit before. */
const PATIENCE_MS = 120;

/** Which row the Label screen asks about. A row on show is never swapped under the reader's eyes. */
export class Queue {
  current = $state.raw<Question | null>(null);
  /** Whether new labels are marked as trusted. */
  trusting = $state(false);
  error = $state<string | null>(null);
  private picks: Pick[] = [];
  private refitting: Promise<void> | null = null;
  private stale = false;

  constructor(
    private readonly project: Project,
    private readonly rank: (request: RankRequest) => Promise<Pick[]>,
  ) {
    this.advance();
  }

  label(label: number): Promise<unknown> {
    const trusted = this.trusting;
    return this.answer(({ row, pickedBy }) =>
      this.project.append({ kind: 'label', row, classes: [label], trusted, pickedBy }),
    );
  }

  skip(): Promise<unknown> {
    return this.answer(({ row, pickedBy }) => this.project.append({ kind: 'skip', row, pickedBy }));
  }

  unskipAll(): Promise<unknown> {
    return this.project.act(async () => {
      await this.project.append({ kind: 'unskip-all' });
      this.advance();
    });
  }

  /** Takes back the last decision on any screen. If that opens a row again, it is the next one. */
  undo(): Promise<unknown> {
    return this.project.act(async () => {
      const undone = await this.project.undo();
      if (undone && 'row' in undone && this.isOpen(undone.row)) {
        this.current = { row: undone.row, pickedBy: undone.pickedBy };
      } else if (!this.current || !this.isOpen(this.current.row)) {
        this.advance();
      }
      void this.refit();
    });
  }

  /** Calls that arrive during a fit are served by one more fit after it. */
  refit(): Promise<void> {
    this.stale = true;
    return (this.refitting ??= this.fitWhileStale().finally(() => (this.refitting = null)));
  }

  private async fitWhileStale(): Promise<void> {
    try {
      while (this.stale) {
        this.stale = false;
        const { order, state, record } = this.project;
        const open = order.filter((row) => this.isOpen(row));
        this.picks = await this.rank({
          labels: state.labels,
          classes: record.classes.length,
          open,
          count: PICKS,
        });
      }
      this.error = null;
    } catch (error) {
      // A ranker that was stopped is being replaced.
      if (!(error instanceof DOMException)) this.error = messageOf(error);
    }
  }

  private answer(record: (question: Question) => Promise<void>): Promise<unknown> {
    const shown = this.current;
    return this.project.act(async () => {
      // A second press before the next row appears must not answer a row that nobody has read.
      if (!shown || shown !== this.current) return;
      await record(shown);
      await Promise.race([
        this.refit(),
        new Promise((resolve) => setTimeout(resolve, PATIENCE_MS)),
      ]);
      this.advance();
    });
  }

  private isOpen(row: number): boolean {
    const { state, texts } = this.project;
    return state.labels[row] === null && !state.skipped.has(row) && texts[row].trim() !== '';
  }

  private advance(): void {
    const pick = this.picks.find(({ row }) => this.isOpen(row));
    const row = pick?.row ?? this.project.order.find((other) => this.isOpen(other));
    const pickedBy = pick ? 'least-certainty' : 'random';
    this.current = row === undefined ? null : { row, pickedBy, guess: pick };
  }
}

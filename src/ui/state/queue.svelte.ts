import { messageOf } from '../../compute/faults';
import { wholeText } from '../../data/item';
import { flawOf, withoutLabelled, type Junk } from '../../data/junk';
import { auditReserve, isAuditDue } from '../../project/audit';
import type { Why } from '../../project/label-log';
import { parseStrategy, poolPasses, spellStrategy } from '../../selection/catalogue';
import type { Ranking, RankRequest } from '../../selection/ranker';
import type { Project } from './project.svelte';

export interface Question extends Why {
  row: number;
}

/** The first is shown. The others are for when a refit is slow, and so must not be near-copies. */
const PICKS = 10;
/** How long the next row waits for the refit. After that it comes from the fit before. */
const PATIENCE_MS = 120;

const AUDIT: Why = {
  pickedBy: 'audit',
  reason: 'Picked at random, to measure the model. The model does not learn from it.',
};
const UNREAD: Why = { pickedBy: 'random', reason: 'Picked at random, while the model catches up.' };
const LEFT_OVER: Why = { pickedBy: 'random', reason: 'Picked at random from the last rows.' };
const BY_HAND: Why = {
  pickedBy: 'person',
  reason: 'You chose it from the rows that were set aside.',
};

/** Which row the Label screen asks about. A row on show is never swapped under the reader's eyes. */
export class Queue {
  current = $state.raw<Question | null>(null);
  /** Whether new labels are marked as trusted. */
  trusting = $state(false);
  error = $state<string | null>(null);
  /** Null until the whole file has been looked through. */
  junk = $state.raw<Map<number, Junk> | null>(null);
  private readonly reserve: Set<number>;
  private picks: Question[] = [];
  private refitting: Promise<void> | null = null;
  private stale = false;
  private changes = $state(0);

  constructor(
    private readonly project: Project,
    private readonly rank: (request: RankRequest) => Promise<Ranking>,
  ) {
    this.reserve = auditReserve(project.files);
    this.advance();
  }

  get rethinking(): boolean {
    return this.changes > 0;
  }

  get unlabelledJunk(): Map<number, Junk> {
    return withoutLabelled(this.junk ?? [], this.project.state.labels);
  }

  label(label: number): Promise<unknown> {
    const trusted = this.trusting;
    return this.answer((question) =>
      this.project.append({ kind: 'label', classes: [label], trusted, ...question }),
    );
  }

  skip(): Promise<unknown> {
    return this.answer((question) => this.project.append({ kind: 'skip', ...question }));
  }

  /** For a row that was set aside. */
  show(row: number): void {
    this.current = { row, ...BY_HAND };
  }

  unskipAll(): Promise<unknown> {
    return this.project.act(async () => {
      await this.project.append({ kind: 'unskip-all' });
      await this.moveOn();
    });
  }

  /** Takes back the last decision on any screen. If that opens a row again, it is the next one. */
  undo(): Promise<unknown> {
    return this.project.act(async () => {
      const undone = await this.project.undo();
      if (undone && 'row' in undone && this.isUndecided(undone.row)) {
        const { row, pickedBy, reason, settings } = undone;
        this.current = { row, pickedBy, reason, settings };
      } else if (!this.current || !this.isUndecided(this.current.row)) {
        this.advance();
      }
      void this.refit();
    });
  }

  /** Makes a change of settings. No row is on show until it takes effect, so none is answered unread. */
  async startOver(change: () => Promise<void>): Promise<void> {
    this.changes++;
    await change();
    this.current = null;
    await this.refit();
    if (--this.changes === 0 && !this.current) this.advance();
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
        const { order, record, selection, teachingLabels: labels } = this.project;
        const open = order.filter((row) => this.isOpen(row) && !this.reserve.has(row));
        const { strategy } = selection;
        const ranking = await this.rank({
          strategy,
          labels,
          classes: record.classes.length,
          open,
          count: PICKS,
        });
        const why = {
          pickedBy: parseStrategy(strategy).name,
          settings: describeSettings(strategy, ranking),
        };
        this.picks = ranking.picks.map((pick) => ({ ...pick, ...why }));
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
      await this.moveOn();
    });
  }

  private async moveOn(): Promise<void> {
    await Promise.race([this.refit(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
    this.advance();
  }

  private isUndecided(row: number): boolean {
    const { labels, skipped, dropped } = this.project.state;
    return labels[row] === null && !skipped.has(row) && !dropped.has(row);
  }

  private isOpen(row: number): boolean {
    if (!this.isUndecided(row)) return false;
    const { texts, selection } = this.project;
    if (selection.keepJunk) return wholeText(texts[row]).trim() !== '';
    return !this.junk?.has(row);
  }

  private advance(): void {
    const { state, order, texts, selection } = this.project;
    const usable = (row: number): boolean =>
      this.isOpen(row) && (selection.keepJunk || !flawOf(wholeText(texts[row])));
    const first = (rows: readonly number[], why: Why): Question | undefined => {
      const row = rows.find(usable);
      return row === undefined ? undefined : { row, ...why };
    };
    this.current =
      (isAuditDue(state) ? first([...this.reserve], AUDIT) : undefined) ??
      this.picks.find(({ row }) => usable(row)) ??
      first(
        order.filter((row) => !this.reserve.has(row)),
        UNREAD,
      ) ??
      first(order, LEFT_OVER) ??
      null;
  }
}

function describeSettings(spelling: string, { finetuned, clustered }: Ranking): string {
  const strategy = parseStrategy(spelling);
  const name = spellStrategy(strategy);
  if (strategy.name === 'representative' && clustered) return `${name}, on MPNet's embeddings`;
  return poolPasses(strategy) > 0
    ? `${name}, with the ${finetuned ? 'fine-tuned' : 'quick'} model`
    : name;
}

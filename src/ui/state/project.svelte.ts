import { range } from '../../compute/arrays';
import { messageOf } from '../../compute/faults';
import { Random } from '../../compute/random';
import { labelledPart, type LabelledPart } from '../../data/dataset';
import { checkedClasses } from '../../project/classes';
import type { Lesson } from '../../project/engine';
import { replay, type Decision, type LabelState, type LogEntry } from '../../project/label-log';
import type { Parts, ProjectRecord } from '../../project/records';
import { ProjectStore, type StoredProject } from '../../project/store';

export const store = new ProjectStore();

/** An open project. Nothing changes here, or on the page, until it has been stored. */
export class Project {
  record: ProjectRecord;
  parts: StoredProject['parts'];
  readonly state: LabelState;
  readonly texts: string[];
  /** Every row, in the fixed random order in which rows are embedded and first shown. */
  readonly order: number[];
  saving = $state(false);
  saveError = $state<string | null>(null);
  private log: LogEntry[];
  private turn: Promise<unknown> = Promise.resolve();

  constructor({ record, log, parts }: StoredProject) {
    this.record = $state.raw(record);
    this.parts = $state.raw(parts);
    this.log = $state.raw(log);
    const { rows, choice, labels } = parts.source;
    this.state = $derived(replay(labels, this.log));
    this.texts = rows.map((row) => row[choice.text]);
    this.order = new Random(record.seed).shuffled(range(rows.length));
  }

  labelled(include?: (row: number) => boolean): LabelledPart {
    return labelledPart({ texts: this.texts, labels: this.state.labels }, include);
  }

  lesson(examples: LabelledPart = this.labelled()): Lesson {
    return { examples, classes: this.record.classes, seed: this.record.seed };
  }

  /** Runs a user's action after the earlier ones, so that quick key presses keep their order. */
  act(action: () => Promise<unknown>): Promise<unknown> {
    return (this.turn = this.turn.then(action).then(
      () => (this.saveError = null),
      (error: unknown) => (this.saveError = messageOf(error)),
    ));
  }

  async append(decision: Decision): Promise<void> {
    this.saving = true;
    try {
      const entry = await store.append(this.record.id, decision);
      this.log = [...this.log, entry];
    } finally {
      this.saving = false;
    }
  }

  /** Resolves to the entry that was taken back. */
  async undo(): Promise<LogEntry | undefined> {
    const { last } = this.state;
    if (last) await this.append({ kind: 'undo', target: last.id });
    return last;
  }

  async addClass(name: string): Promise<void> {
    const classes = checkedClasses([...this.record.classes, name]);
    await store.setClasses(this.record.id, classes);
    this.record = { ...this.record, classes };
  }

  async setPart<Name extends Exclude<keyof Parts, 'source'>>(
    name: Name,
    value: Parts[Name] | undefined,
  ): Promise<void> {
    await store.setPart(this.record.id, name, value);
    this.parts = { ...this.parts, [name]: value };
  }
}

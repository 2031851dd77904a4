import { messageOf } from '../../compute/faults';
import { labelledPart, toDataset, type LabelledPart } from '../../data/dataset';
import type { Item } from '../../data/item';
import { withAddition, type Addition } from '../../project/additions';
import { auditRows } from '../../project/audit';
import { checkedClasses } from '../../project/classes';
import { replay, type Decision, type LabelState, type LogEntry } from '../../project/label-log';
import type { Lesson } from '../../project/lessons';
import { interleaved, shuffledFiles } from '../../project/order';
import {
  DEFAULT_SELECTION,
  type EncoderRecord,
  type Parts,
  type ProjectRecord,
  type SelectionRecord,
  type WholeProject,
} from '../../project/records';
import { studyOf } from '../../project/review';
import { ProjectStore } from '../../project/store';
import type { Study } from '../../valuation/study';

export const store = new ProjectStore();

/** An open project. Nothing changes here, or on the page, until it has been stored. */
export class Project {
  record: ProjectRecord;
  parts: WholeProject['parts'];
  readonly state: LabelState;
  readonly audit: Set<number>;
  /** The labels that a model may learn from: all but the audit rows'. */
  readonly teachingLabels: (number | null)[];
  readonly texts: Item[];
  readonly multipleChoice: boolean;
  /** Each file's rows, in the order in which they are embedded, so that adding one keeps the cache. */
  readonly files: number[][];
  /** Every row, in the fixed random order in which rows are first shown. */
  readonly order: number[];
  saving = $state(false);
  saveError = $state<string | null>(null);
  /** Hears of each stored change that a project file would hold. */
  onchange: (() => void) | undefined;
  log: LogEntry[];
  private turn: Promise<unknown> = Promise.resolve();

  constructor({ record, log, parts }: WholeProject) {
    this.record = $state.raw(record);
    this.parts = $state.raw(parts);
    this.log = $state.raw(log);
    const { rows, choice, labels } = parts.source;
    this.state = $derived(replay(labels, this.log));
    this.audit = $derived(auditRows(this.state));
    this.teachingLabels = $derived(
      this.state.labels.map((label, row) => (this.audit.has(row) ? null : label)),
    );
    this.texts = toDataset({ rows }, { ...choice, label: null }).texts;
    this.multipleChoice = choice.options !== undefined;
    this.files = shuffledFiles(parts.source, record.seed);
    this.order = interleaved(this.files);
  }

  get selection(): SelectionRecord {
    return this.parts.selection ?? DEFAULT_SELECTION;
  }

  get encoder(): EncoderRecord {
    return this.parts.encoder ?? {};
  }

  labelled(include?: (row: number) => boolean): LabelledPart {
    return labelledPart({ texts: this.texts, labels: this.state.labels }, include);
  }

  /** Whether models are trained on the rows' values. */
  get robust(): boolean {
    return this.parts.training?.robust ?? false;
  }

  study(rows: readonly number[]): Study {
    const { state, texts, order, record, parts } = this;
    return studyOf(
      { state, texts, order, classes: record.classes, trustedFile: parts.trustedFile },
      rows,
    );
  }

  lesson(): Lesson {
    const examples = this.labelled((row) => !this.audit.has(row));
    const robust = this.robust ? this.study(examples.rows) : undefined;
    const unlabelled = this.order
      .filter((row) => this.teachingLabels[row] === null && !this.state.dropped.has(row))
      .map((row) => this.texts[row]);
    const [audit, { classes, seed }] = [this.labelled((row) => this.audit.has(row)), this.record];
    return { examples, robust, unlabelled, audit, classes, seed };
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
      this.onchange?.();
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
    await this.update({ classes: checkedClasses([...this.record.classes, name]) });
  }

  async update(changes: Parameters<ProjectStore['update']>[1]): Promise<void> {
    await store.update(this.record.id, changes);
    this.record = { ...this.record, ...changes };
    this.onchange?.();
  }

  /** It only stores them: the project must then be opened again. */
  async addRows(addition: Addition): Promise<void> {
    const { record, source } = withAddition(this.record, this.parts.source, addition);
    await store.setSource(record, source);
  }

  async setPart<Name extends Exclude<keyof Parts, 'source'>>(
    name: Name,
    value: Parts[Name] | undefined,
  ): Promise<void> {
    await store.setPart(this.record.id, name, value);
    this.parts = { ...this.parts, [name]: value };
    if (name !== 'keptFile') this.onchange?.();
  }

  /** As `setPart`, but where storing fails, the open project has the part all the same. */
  holdPart<Name extends 'finetuned' | 'keptFile'>(name: Name, value: Parts[Name]): Promise<void> {
    return this.setPart(name, value).catch((error: unknown) => {
      this.parts = { ...this.parts, [name]: value };
      throw error;
    });
  }
}

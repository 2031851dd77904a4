/** Projects in IndexedDB. A write resolves only once it is on disk. */
import { Dexie, type Table } from 'dexie';
import type { Decision, LogEntry } from './label-log';
import type { Parts, ProjectRecord } from './records';

export interface StoredProject {
  record: ProjectRecord;
  log: LogEntry[];
  parts: Pick<Parts, 'source'> & Partial<Parts>;
}

interface PartRecord {
  project: string;
  name: keyof Parts;
  value: Parts[keyof Parts];
}

export class ProjectStore {
  private readonly database = new Dexie('winnow', { chromeTransactionDurability: 'strict' });
  private readonly projects: Table<ProjectRecord, string>;
  private readonly parts: Table<PartRecord, [string, keyof Parts]>;
  private readonly log: Table<LogEntry, number, Omit<LogEntry, 'id'>>;

  constructor() {
    this.database.version(1).stores({
      projects: 'id, created',
      parts: '[project+name], project',
      log: '++id, project',
    });
    this.projects = this.database.table('projects');
    this.parts = this.database.table('parts');
    this.log = this.database.table('log');
  }

  /** Newest first. */
  list(): Promise<ProjectRecord[]> {
    return this.projects.orderBy('created').reverse().toArray();
  }

  async create(record: ProjectRecord, parts: StoredProject['parts']): Promise<void> {
    await this.database.transaction('rw', this.projects, this.parts, async () => {
      await this.projects.add(record);
      for (const name of Object.keys(parts) as (keyof Parts)[])
        await this.setPart(record.id, name, parts[name]);
    });
  }

  async open(project: string): Promise<StoredProject> {
    const record = await this.projects.get(project);
    if (!record) throw new Error('This browser holds no such project.');
    const parts = await this.parts.where({ project }).toArray();
    const entries = parts.map(({ name, value }) => [name, value]);
    return {
      record,
      log: await this.log.where({ project }).sortBy('id'),
      parts: Object.fromEntries(entries) as StoredProject['parts'],
    };
  }

  async append(project: string, decision: Decision): Promise<LogEntry> {
    const entry = { ...decision, project, time: Date.now() };
    return { ...entry, id: await this.log.add(entry) };
  }

  async setClasses(project: string, classes: string[]): Promise<void> {
    await this.projects.update(project, { classes });
  }

  /** Undefined removes the part. */
  async setPart<Name extends keyof Parts>(
    project: string,
    name: Name,
    value: Parts[Name] | undefined,
  ): Promise<void> {
    await (value ? this.parts.put({ project, name, value }) : this.parts.delete([project, name]));
  }

  async delete(project: string): Promise<void> {
    await this.database.transaction('rw', this.projects, this.parts, this.log, async () => {
      await this.projects.delete(project);
      await this.parts.where({ project }).delete();
      await this.log.where({ project }).delete();
    });
  }
}

/** A file as it was read. Every cell is text, exactly as written, so ids keep their zeros. */
export interface Table {
  columns: string[];
  rows: string[][];
  /** Whether the column names came from the file. */
  header: boolean;
  /** Whatever was left out or interpreted on the way, in words for the user. */
  notes: string[];
}

/** A table that is not held in memory. The whole file has been checked, and `rows` reads it again. */
export interface TableStream extends Omit<Table, 'rows'> {
  count: number;
  rows: () => Iterable<string[]>;
}

export function* batchesOf<T>(items: Iterable<T>, size: number): Generator<T[]> {
  let batch: T[] = [];
  for (const item of items) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

export function firstOf<T>(items: Iterable<T>, count: number): T[] {
  const [first = []] = batchesOf(items, count);
  return first;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** `name`, or else the first of `name_2`, `name_3`, ... that is not taken. */
export function freeName(name: string, taken: readonly string[]): string {
  let candidate = name;
  for (let suffix = 2; taken.includes(candidate); suffix++) candidate = `${name}_${suffix}`;
  return candidate;
}

/** The first few names, in quotes, for a message. */
export function quoted(names: readonly string[]): string {
  const shown = names.slice(0, 10).map((name) => `"${name}"`);
  return shown.join(', ') + (names.length > shown.length ? ' and more' : '');
}

/** The start of a text, cut between characters and not within one. */
export function excerpt(text: string, length: number): string {
  const characters = [...text.slice(0, 2 * length + 1)];
  return characters.length > length ? `${characters.slice(0, length).join('')}…` : text;
}

import { isLosslessNumber, parse, stringify } from 'lossless-json';
import type { TableStream } from './table';
import type { Text } from './text';

/** Numbers keep the digits they were written with; lists and objects stay JSON. */
function cellText(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'string' ? value : stringify(value)!;
}

function parseLine(text: string, line: number): Map<string, unknown> {
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    throw new Error(`The JSON on line ${line} is broken: ${(error as Error).message}.`, {
      cause: error,
    });
  }
  if (typeof value !== 'object' || !value || Array.isArray(value) || isLosslessNumber(value)) {
    throw new Error(
      `Each line must be one JSON object, such as {"text": "..."}; line ${line} is not.`,
    );
  }
  return new Map(Object.entries(value));
}

function* linesOf(text: Text): Generator<string> {
  let pending = '';
  for (const block of text()) {
    // A return at the very end may be half of a line's ending.
    const lines = (pending + block).split(/\r*\n|\r(?!\r*$)/);
    pending = lines.pop()!;
    yield* lines;
  }
  yield pending;
}

function* objectsOf(text: Text): Generator<Map<string, unknown>> {
  let line = 0;
  for (const each of linesOf(text)) {
    line++;
    if (each.trim()) yield parseLine(each, line);
  }
}

export function readJsonl(text: Text): TableStream {
  const keys = new Set<string>();
  let count = 0;
  for (const object of objectsOf(text)) {
    count++;
    for (const key of object.keys()) keys.add(key);
  }
  const columns = [...keys];
  return {
    ...{ columns, count, header: true, notes: [] },
    *rows() {
      for (const object of objectsOf(text))
        yield columns.map((column) => cellText(object.get(column)));
    },
  };
}

import { isLosslessNumber, parse, stringify } from 'lossless-json';
import type { Table } from './table';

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

export function readJsonl(text: string): Table {
  const objects = text
    .split(/\r*\n|\r/)
    .flatMap((line, at) => (line.trim() ? [parseLine(line, at + 1)] : []));
  const columns = [...new Set(objects.flatMap((object) => [...object.keys()]))];
  const rows = objects.map((object) => columns.map((column) => cellText(object.get(column))));
  return { columns, rows, header: true, notes: [] };
}

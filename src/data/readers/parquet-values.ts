/** Parquet's values as text, with every digit that is stored. */
import type { ParquetParsers, SchemaElement, SchemaTree } from 'hyparquet';
import { cellText } from './objects';

const PER_SECOND = { MILLIS: 1000n, MICROS: 1_000_000n, NANOS: 1_000_000_000n };

/** ISO 8601. */
const timeIn =
  (perSecond: bigint) =>
  (ticks: bigint): string => {
    const rest = ((ticks % perSecond) + perSecond) % perSecond;
    const seconds = new Date(Number((ticks - rest) / perSecond) * 1000).toISOString().slice(0, -5);
    return `${seconds}.${String(perSecond + rest).slice(1)}`.replace(/\.?0*$/, '');
  };

export const parsers: Partial<ParquetParsers> = {
  timestampFromMilliseconds: timeIn(PER_SECOND.MILLIS),
  timestampFromMicroseconds: timeIn(PER_SECOND.MICROS),
  timestampFromNanoseconds: timeIn(PER_SECOND.NANOS),
  dateFromDays: (days) => new Date(days * 86_400_000).toISOString().slice(0, 10),
};

/** pandas marks a missing number as NaN, which JSON lacks. */
const textOf = (value: unknown): string =>
  typeof value === 'number' && !Number.isFinite(value)
    ? String(value).replace('NaN', '')
    : cellText(value);

export function isTyped({ element, children }: SchemaTree): boolean {
  const isTime = /DATE|TIME/.test(`${element.converted_type} ${element.logical_type?.type}`);
  const isNumber = ['BOOLEAN', 'INT32', 'INT64', 'FLOAT', 'DOUBLE'].includes(element.type ?? '');
  return children.length > 0 || element.converted_type === 'DECIMAL' || (isNumber && !isTime);
}

function decimalText(stored: unknown, scale: number): string {
  const whole =
    stored instanceof Uint8Array
      ? BigInt.asIntN(
          8 * stored.length,
          stored.reduce((sum, byte) => (sum << 8n) + BigInt(byte), 0n),
        )
      : BigInt(stored as number);
  const digits = String(whole < 0 ? -whole : whole).padStart(scale + 1, '0');
  const point = digits.length - scale;
  return `${whole < 0 ? '-' : ''}${digits.slice(0, point)}${scale > 0 ? '.' : ''}${digits.slice(point)}`;
}

/** For a column's values. hyparquet would round a decimal to a double, so this takes that mark off `element`. */
export function takeConverter(element: SchemaElement): (value: unknown) => string {
  const { logical_type: logical, converted_type: converted, scale = 0, type } = element;
  let convert = textOf;
  if (converted === 'DECIMAL' && type !== 'BYTE_ARRAY') {
    element.converted_type = undefined;
    convert = (value) => decimalText(value, scale);
  } else if (logical?.type === 'TIME') {
    convert = (value) => timeIn(PER_SECOND[logical.unit])(BigInt(value as number)).slice(11);
  } else if (logical?.type === 'TIMESTAMP' && logical.isAdjustedToUTC) {
    convert = (value) => `${textOf(value)}Z`;
  }
  return (value) => (value === null || value === undefined ? '' : convert(value));
}

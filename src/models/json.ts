import * as v from 'valibot';
import { messageOf } from '../compute/faults';

/** Parses and checks a JSON file. A fault names the file and the field. */
export function parseJson<Schema extends v.GenericSchema>(
  name: string,
  bytes: Uint8Array,
  schema: Schema,
): v.InferOutput<Schema> {
  try {
    return v.parse(schema, JSON.parse(new TextDecoder().decode(bytes)));
  } catch (error) {
    const field = v.isValiError(error) ? v.getDotPath(error.issues[0]) : null;
    const place = field ? `${name}, at "${field}"` : name;
    throw new Error(`Cannot use ${place}: ${messageOf(error)}`, { cause: error });
  }
}

export function jsonBytes(value: unknown, indent = 0): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(value, null, indent));
}

import type { Call } from '../sides';

/** A worker or a process that one side has to itself. */
export interface Place {
  call: Call;
  close(): Promise<void>;
}

/** A trial throws it where this machine lacks something. Any other error is a failure. */
export class NotMeasured extends Error {}

/** The side in `place`, as an object with its methods. */
export function remote<Side extends object>({ call }: Place): Side {
  return new Proxy({} as Side, {
    get: (_, method: string) =>
      // With a `then`, it would pass for a promise.
      method === 'then' ? undefined : (...args: unknown[]) => call(method, args),
  });
}

import fc from 'fast-check';

export const SEEDED = { seed: 7, numRuns: 200 };

/** The content cut off, or with a byte changed, or some put in or taken out, between `from` and `to`. */
export function damage(content, from = 0, to = Infinity) {
  const whole = Buffer.from(content);
  const at = fc.noBias(fc.integer({ min: from, max: Math.min(whole.length, to) - 1 }));
  const spliced = (place, removed, added) =>
    Buffer.concat([whole.subarray(0, place), Buffer.from(added), whole.subarray(place + removed)]);
  return fc.oneof(
    at.map((place) => whole.subarray(0, place)),
    fc
      .tuple(at, fc.integer({ min: 1, max: 255 }))
      .map(([place, bits]) => spliced(place, 1, [whole[place] ^ bits])),
    fc.tuple(at, fc.integer({ min: 1, max: 9 })).map(([place, count]) => spliced(place, count, [])),
    fc.tuple(at, fc.uint8Array({ minLength: 1 })).map(([place, added]) => spliced(place, 0, added)),
  );
}

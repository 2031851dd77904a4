/**
 * A count for each pair of whole numbers, by open addressing. A large file has millions of pairs of
 * words, which as keys of a `Map` take several times the memory, and can pass its limit of 2^24.
 */

/** A slot has the first number plus one, which leaves 0 for a free slot; the second; and the count. */
const SLOT = 3;
const MOST_LOAD = 0.75;

export class TermCounts {
  private slots = new Int32Array(SLOT * 1024);
  private used = 0;

  /** The pair's place. It is the pair's alone, and stays so until the next `add`. */
  placeOf(first: number, second: number): number {
    const { slots } = this;
    const mask = slots.length / SLOT - 1;
    const mixed = Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b);
    for (let place = (mixed ^ (mixed >>> 15)) & mask; ; place = (place + 1) & mask) {
      const held = slots[SLOT * place];
      if (held === 0 || (held === first + 1 && slots[SLOT * place + 1] === second)) return place;
    }
  }

  countAt(place: number): number {
    return this.slots[SLOT * place + 2];
  }

  /** Counts each of the pairs once, however often it is among them. */
  add(firsts: readonly number[], seconds: readonly number[]): void {
    while (this.used + firsts.length > (MOST_LOAD * this.slots.length) / SLOT) this.grow();
    const seen = new Set<number>();
    firsts.forEach((first, at) => {
      const place = this.placeOf(first, seconds[at]);
      if (seen.has(place)) return;
      seen.add(place);
      this.slots[SLOT * place] = first + 1;
      this.slots[SLOT * place + 1] = seconds[at];
      if (this.slots[SLOT * place + 2]++ === 0) this.used++;
    });
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from] === 0) continue;
      const to = SLOT * this.placeOf(old[from] - 1, old[from + 1]);
      for (let at = 0; at < SLOT; at++) this.slots[to + at] = old[from + at];
    }
  }
}

/** What a learner makes of the pool. Both learners are a head on features, so one class serves. */
import { argmax, pickRows, range, rowOf, zeroMatrix, type Matrix } from '../compute/arrays';
import { dropoutAt, dropoutFactor } from '../compute/kernels/dropout';
import type { Random } from '../compute/random';
import { classProbabilities, scoresOptions, type Head } from '../models/head';
import { withOnes } from '../training/fit-head';

/** The features of some rows, as the learner computes them with dropout on. */
export type NoisyFeatures = (rows: readonly number[], random: Random) => Promise<Matrix>;

const DROPOUT_RATE = 0.1;

export class Belief {
  /** `features` has a row for each row of the pool. Without `noisy`, dropout falls on them. */
  constructor(
    readonly head: Head,
    private readonly features: Matrix,
    private readonly noisy?: NoisyFeatures,
  ) {}

  probabilities(rows: readonly number[]): Promise<Matrix> {
    return classProbabilities(this.head, pickRows(this.features, rows));
  }

  /** The probabilities of one member of a committee. */
  async underDropout(rows: readonly number[], random: Random): Promise<Matrix> {
    if (this.noisy) return classProbabilities(this.head, await this.noisy(rows, random));
    const [dropout, outputs] = [
      dropoutAt(DROPOUT_RATE, random.uint32()),
      this.head.headBias.length,
    ];
    const headWeight = this.head.headWeight.map(
      (weight, at) => weight * dropoutFactor(dropout, Math.floor(at / outputs)),
    );
    return classProbabilities({ ...this.head, headWeight }, pickRows(this.features, rows));
  }

  /**
   * The gradient of the head's loss if a row had its likeliest label. It is the outer product of
   * a row of `errors` and a row of `inputs`, which is never formed.
   */
  async gradients(rows: readonly number[]): Promise<{ errors: Matrix; inputs: Matrix }> {
    const errors = await this.probabilities(rows);
    for (const at of range(errors.rows)) rowOf(errors, at)[argmax(rowOf(errors, at))] -= 1;
    const features = pickRows(this.features, rows);
    if (!scoresOptions(this.head)) return { errors, inputs: withOnes(features) };

    const inputs = zeroMatrix(rows.length, this.head.headWeight.length);
    for (const at of range(rows.length)) {
      const [total, blocks] = [rowOf(inputs, at), rowOf(features, at)];
      rowOf(errors, at).forEach((error, option) => {
        for (let i = 0; i < total.length; i++)
          total[i] += error * blocks[option * total.length + i];
      });
    }
    return { errors: withOnes(zeroMatrix(rows.length, 0)), inputs };
  }
}

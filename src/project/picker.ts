/** Everything that the app asks of the pool's embeddings. One lives in a worker, for one project. */
import { trimMemory } from '../compute/memory';
import { findings, type Findings, type History } from '../reports/findings';
import { Ranker } from '../selection/ranker';
import { nearestDisagreeing } from '../valuation/doubts';

export class Picker extends Ranker {
  /** The rows nearest to `row` whose labels are not its own, of those that have been read. */
  disagreeing(row: number, labels: readonly (number | null)[]): number[] {
    if (!this.pool || !this.arrived.has(row)) return [];
    return nearestDisagreeing(this.pool.embeddings, row, labels, this.arrived);
  }

  async findings(classes: number, history: History): Promise<Findings> {
    const survey = await this.survey(true);
    if (!survey) throw new Error('The model has not read any rows yet.');
    const shape = { classes, multipleChoice: this.settings.multipleChoice };
    return findings(survey, shape, history).finally(trimMemory);
  }
}

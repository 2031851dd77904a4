/** Everything that the app asks of the pool's embeddings. One lives in a worker, for one project. */
import { trimMemory } from '../compute/memory';
import { findings, type Findings, type History } from '../reports/findings';
import { Ranker } from '../selection/ranker';

export class Picker extends Ranker {
  async findings(classes: number, history: History): Promise<Findings> {
    const survey = await this.survey(true);
    if (!survey) throw new Error('The model has not read any rows yet.');
    const shape = { classes, multipleChoice: this.settings.multipleChoice };
    return findings(survey, shape, history).finally(trimMemory);
  }
}

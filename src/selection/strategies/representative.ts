import { plural } from '../../data/table';
import { neediestFirst } from '../space';
import type { Pick, Strategy } from '../strategy';

/** Takes turns among `k` clusters, each time at the open row nearest to a centre (Lee et al.). */
export function representative(k: number): Strategy {
  return async (round) => {
    const regions = neediestFirst(await round.spaces.clustered.clusters(k, round.job), round);
    const turns = regions.flatMap(({ size, labels, open }) =>
      open.slice(0, round.count).map((row, at) => ({ row, size, turn: labels + at })),
    );
    return turns
      .sort((a, b) => a.turn - b.turn)
      .slice(0, round.count)
      .map(({ row, size }): Pick => ({
        row,
        reason: `It is near the centre of a cluster of ${plural(size, 'row')}.`,
      }));
  };
}

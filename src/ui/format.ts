export const count = (value: number): string => value.toLocaleString('en');

export const percent = (share: number, decimals = 0): string =>
  `${(100 * share).toFixed(decimals)}%`;

/** A model is never quite sure, so neither end is rounded to. */
export const chanceText = (chance: number): string =>
  chance >= 0.995 ? '>99%' : chance < 0.005 ? '<1%' : percent(chance);

export interface Share {
  hits: number;
  of: number;
  low: number;
  high: number;
}

/** Wilson's interval for a share: 95% by default. With no trials it is all of 0 to 1. */
export function shareOf(hits: number, of: number, z = 1.96): Share {
  const centre = (hits + z ** 2 / 2) / (of + z ** 2);
  const reach = (z / (of + z ** 2)) * Math.sqrt((hits * (of - hits)) / (of || 1) + z ** 2 / 4);
  return { hits, of, low: Math.max(centre - reach, 0), high: Math.min(centre + reach, 1) };
}

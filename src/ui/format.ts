export const count = (value: number): string => value.toLocaleString('en');

export const percent = (share: number, decimals = 0): string =>
  `${(100 * share).toFixed(decimals)}%`;

/** The start of a text, cut between characters and not within one. */
export function excerpt(text: string, length: number): string {
  const characters = [...text.slice(0, 2 * length + 1)];
  return characters.length > length ? `${characters.slice(0, length).join('')}…` : text;
}

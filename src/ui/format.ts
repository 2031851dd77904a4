export const count = (value: number): string => value.toLocaleString('en');

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

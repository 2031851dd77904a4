/** The charts of the Compare screen and the report, as Observable Plot's options. */
import { areaY, dot, lineY, ruleY, type PlotOptions } from '@observablehq/plot';
import type { Band } from '../experiments/curves';

export interface Series {
  name: string;
  colour: string;
  points: (Band & { labels: number })[];
}

/** Told apart on light and dark pages. Grey is kept for `random`. */
const COLOURS = [
  ...['#1f9e74', '#d95f02', '#4269d0', '#e7298a', '#a463f2', '#c79a00', '#1aa6c4'],
  ...['#9c6b4e', '#e0443e', '#6b9b1e', '#7570b3', '#ff8ab7', '#2d7f86'],
];

export function colourOf(name: string, names: readonly string[]): string {
  const others = names.filter((other) => other !== 'random');
  return name === 'random' ? '#8a918c' : COLOURS[others.indexOf(name) % COLOURS.length];
}

/** Shares against labels: a line for each series, in its band. `level` is drawn as a dashed line. */
export function bandChart(series: readonly Series[], level?: number): PlotOptions {
  const marks = series.flatMap(({ name, colour, points }) => [
    areaY(points, { x: 'labels', y1: 'low', y2: 'high', fill: colour, fillOpacity: 0.14 }),
    lineY(points, { x: 'labels', y: 'mean', stroke: colour, strokeWidth: 2 }),
    dot(points, {
      x: 'labels',
      y: 'mean',
      fill: colour,
      r: 2.5,
      title: ({ labels, mean }: Series['points'][number]) =>
        `${name}, ${labels} labels: ${(100 * mean).toFixed(1)}%`,
    }),
  ]);
  return {
    x: { label: 'Labels', labelAnchor: 'center', labelArrow: false, ticks: 6, tickFormat: 'd' },
    y: { label: null, grid: true, ticks: 5, tickFormat: '~%', nice: true },
    marks: [...marks, level === undefined ? null : ruleY([level], { strokeDasharray: '4 4' })],
  };
}

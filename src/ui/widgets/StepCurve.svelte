<script lang="ts">
  interface Props {
    values: number[];
    total: number;
    name?: string;
    hint?: string;
  }

  let { values, total, name = 'Loss', hint = 'lower is better' }: Props = $props();

  const HEIGHT = 150;
  const MARGIN = { left: 38, right: 8, top: 8, bottom: 22 };
  let width = $state(400);

  const peak = $derived(values.reduce((most, value) => Math.max(most, value), 0.01));
  const x = (step: number): number =>
    MARGIN.left + ((width - MARGIN.left - MARGIN.right) * step) / Math.max(total - 1, 1);
  const y = (value: number): number =>
    MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (1 - value / peak);
  const points = (line: number[]): string =>
    line.map((value, step) => `${x(step)},${y(value)}`).join(' ');

  /** One batch's figure is noisy, so a running average is drawn over it. */
  const smoothed = $derived.by(() => {
    let average = values[0];
    return values.map((value) => (average += 0.2 * (value - average)));
  });
</script>

<figure bind:clientWidth={width}>
  <svg {width} height={HEIGHT} role="img" aria-label="{name} over {values.length} of {total} steps">
    {#each [0, peak / 2, peak] as level, at (at)}
      <line x1={MARGIN.left} x2={width - MARGIN.right} y1={y(level)} y2={y(level)} />
      <text x={MARGIN.left - 6} y={y(level) + 4} text-anchor="end">{level.toFixed(2)}</text>
    {/each}
    <text x={MARGIN.left} y={HEIGHT - 4}>{name} ({hint})</text>
    <text x={width - MARGIN.right} y={HEIGHT - 4} text-anchor="end">
      step {values.length} of {total}
    </text>
    <polyline points={points(values)} opacity="0.3" />
    <polyline points={points(smoothed)} stroke-width="2" />
    <circle cx={x(values.length - 1)} cy={y(smoothed[values.length - 1])} r="3" />
  </svg>
</figure>

<style>
  figure {
    overflow: hidden;
  }
  svg {
    display: block;
  }
  line {
    stroke: var(--line);
  }
  text {
    fill: var(--quiet);
    font-size: 12px;
  }
  polyline {
    fill: none;
    stroke: var(--accent);
    stroke-linejoin: round;
  }
  circle {
    fill: var(--accent);
  }
</style>

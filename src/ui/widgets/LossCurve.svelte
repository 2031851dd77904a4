<script lang="ts">
  let { losses, total }: { losses: number[]; total: number } = $props();

  const HEIGHT = 150;
  const MARGIN = { left: 38, right: 8, top: 8, bottom: 22 };
  let width = $state(400);

  const peak = $derived(losses.reduce((most, loss) => Math.max(most, loss), 0.01));
  const x = (step: number): number =>
    MARGIN.left + ((width - MARGIN.left - MARGIN.right) * step) / Math.max(total - 1, 1);
  const y = (loss: number): number =>
    MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (1 - loss / peak);
  const points = (values: number[]): string =>
    values.map((loss, step) => `${x(step)},${y(loss)}`).join(' ');

  /** One batch's loss is noisy, so a running average is drawn over it. */
  const smoothed = $derived.by(() => {
    let average = losses[0];
    return losses.map((loss) => (average += 0.2 * (loss - average)));
  });
</script>

<figure bind:clientWidth={width}>
  <svg {width} height={HEIGHT} role="img" aria-label="Loss over {losses.length} of {total} steps">
    {#each [0, peak / 2, peak] as level, at (at)}
      <line x1={MARGIN.left} x2={width - MARGIN.right} y1={y(level)} y2={y(level)} />
      <text x={MARGIN.left - 6} y={y(level) + 4} text-anchor="end">{level.toFixed(2)}</text>
    {/each}
    <text x={MARGIN.left} y={HEIGHT - 4}>Loss (lower is better)</text>
    <text x={width - MARGIN.right} y={HEIGHT - 4} text-anchor="end">
      step {losses.length} of {total}
    </text>
    <polyline points={points(losses)} opacity="0.3" />
    <polyline points={points(smoothed)} stroke-width="2" />
    <circle cx={x(losses.length - 1)} cy={y(smoothed[losses.length - 1])} r="3" />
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

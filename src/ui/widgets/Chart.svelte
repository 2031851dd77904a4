<script lang="ts">
  import { plot, type PlotOptions } from '@observablehq/plot';

  let { title, options }: { title: string; options: PlotOptions } = $props();
  let width = $state(0);

  function draw(node: HTMLElement): void {
    const style = { fontSize: '12px', fontFamily: 'inherit', overflow: 'visible' };
    const frame = { width: width || 400, height: 240, marginLeft: 48, marginBottom: 38 };
    const chart = plot({ ...frame, style, ariaLabel: title, ...options });
    // To a screen reader it is one picture. Plot names each group of marks, which ARIA does not allow.
    chart.setAttribute('role', 'img');
    for (const group of chart.querySelectorAll('g[aria-label]'))
      group.removeAttribute('aria-label');
    node.replaceChildren(chart);
  }
</script>

<figure class="stack" bind:clientWidth={width}>
  <figcaption><h3>{title}</h3></figcaption>
  <div {@attach draw}></div>
</figure>

<style>
  figure {
    gap: 0.25rem;
    --plot-background: var(--card);
  }
</style>

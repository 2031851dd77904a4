<script lang="ts">
  import { plot, type PlotOptions } from '@observablehq/plot';

  let { title, options }: { title: string; options: PlotOptions } = $props();
  let width = $state(0);

  function draw(node: HTMLElement): void {
    const style = { fontSize: '12px', fontFamily: 'inherit', overflow: 'visible' };
    const frame = { width: width || 400, height: 240, marginLeft: 48, marginBottom: 38 };
    node.replaceChildren(plot({ ...frame, style, ariaLabel: title, ...options }));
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

<script lang="ts">
  import { onShortcut } from '../keys';

  let { classes, onpick }: { classes: string[]; onpick: (label: number) => void } = $props();

  const DIGITS = [...'1234567890'];
  let search = $state('');
  let box = $state<HTMLInputElement>();

  const wanted = $derived(search.trim().toLowerCase());
  const isExact = (label: number): number => Number(classes[label].toLowerCase() === wanted);
  const shown = $derived(
    [...classes.keys()]
      .filter((label) => classes[label].toLowerCase().includes(wanted))
      .sort((a, b) => isExact(b) - isExact(a)),
  );

  function pick(label: number): void {
    search = '';
    box?.blur();
    onpick(label);
  }

  function searchKey({ key }: KeyboardEvent): void {
    if (key === 'Enter' && wanted && shown.length > 0) pick(shown[0]);
    if (key === 'Escape') box?.blur();
  }

  const onkeydown = onShortcut(() => ({
    ...Object.fromEntries(
      DIGITS.slice(0, classes.length).map((digit, label) => [digit, () => pick(label)]),
    ),
    '/': box && (() => box?.focus()),
  }));
</script>

<svelte:window {onkeydown} />

{#if classes.length > DIGITS.length}
  <input
    bind:this={box}
    bind:value={search}
    onkeydown={searchKey}
    aria-label="Find a class"
    placeholder="Press / to find a class, then Enter"
  />
{/if}
<div class="row" role="group" aria-label="Classes">
  {#each shown as label (label)}
    <button onclick={() => pick(label)}>
      {#if label < DIGITS.length}<kbd>{DIGITS[label]}</kbd>{/if}
      <bdi>{classes[label]}</bdi>
    </button>
  {:else}
    <p class="quiet">No class matches.</p>
  {/each}
</div>

<style>
  div {
    max-height: 16rem;
    overflow-y: auto;
    gap: 0.5rem;
    padding: 4px;
    margin: -4px;
  }
  button {
    background: var(--tint);
    font-weight: 600;
    overflow-wrap: anywhere;
  }
</style>

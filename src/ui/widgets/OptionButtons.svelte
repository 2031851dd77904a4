<script lang="ts">
  import { offered, type Question } from '../../data/item';
  import { onShortcut } from '../keys';

  let { question, onpick }: { question: Question; onpick: (label: number) => void } = $props();

  const DIGITS = [...'1234567890'];
  const places = $derived(offered(question));
  const onkeydown = onShortcut(() =>
    Object.fromEntries(places.map((place) => [DIGITS[place], () => onpick(place)])),
  );
</script>

<svelte:window {onkeydown} />

<div class="stack" role="group" aria-label="Options">
  {#each places as place (place)}
    <button onclick={() => onpick(place)}>
      {#if DIGITS[place]}<kbd>{DIGITS[place]}</kbd>{/if}
      <bdi>{question.options[place]}</bdi>
    </button>
  {/each}
</div>

<style>
  div {
    gap: 0.4rem;
  }
  button {
    background: var(--tint);
    font-weight: 600;
    text-align: start;
    overflow-wrap: anywhere;
  }
</style>

<script lang="ts">
  import { onShortcut } from '../keys';
  import type { Session } from '../state/session.svelte';

  let { session }: { session: Session } = $props();
  const undo = (): unknown => session.queue.undo();

  /** The decision may have been made on another screen, so it is always named. */
  const notice = $derived.by(() => {
    const { state, record } = session.project;
    const entry = state.justUndone;
    if (entry?.kind === 'label')
      return `Undid “${record.classes[entry.classes[0]]}” on row ${entry.row + 1}.`;
    if (entry?.kind === 'skip') return `Undid the skip of row ${entry.row + 1}.`;
    if (entry?.kind === 'drop') return `Brought back row ${entry.row + 1}.`;
    return entry && 'The rows are skipped again.';
  });
</script>

<svelte:window onkeydown={onShortcut(() => ({ u: undo }))} />

<button onclick={undo} disabled={!session.project.state.last}><kbd>U</kbd> Undo</button>
{#if notice}<span class="quiet" role="status">{notice}</span>{/if}

<style>
  span {
    order: 1;
  }
</style>

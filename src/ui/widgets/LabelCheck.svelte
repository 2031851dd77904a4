<!-- Asks whether one row's label is right. The keys are the same for suspects and for trusted rows. -->
<script lang="ts">
  import { onShortcut } from '../keys';
  import type { Session } from '../state/session.svelte';
  import ClassButtons from './ClassButtons.svelte';
  import UndoButton from './UndoButton.svelte';

  interface Props {
    session: Session;
    /** Undefined when no row is left. */
    item: { row: number; suggestion?: number } | undefined;
    pickedBy: 'review' | 'trust-check';
  }

  let { session, item, pickedBy }: Props = $props();
  const { project } = $derived(session);
  const { classes } = $derived(project.record);
  const given = $derived(item ? project.state.labels[item.row]! : -1);
  const suggestion = $derived(item?.suggestion === given ? undefined : item?.suggestion);

  /** The label is looked up when the action's turn comes, since the row may have changed by then. */
  function decide(choose: () => number | undefined): unknown {
    return project.act(async () => {
      const label = choose();
      if (!item || label === undefined) return;
      const trusted = pickedBy === 'trust-check';
      await project.append({ kind: 'label', row: item.row, classes: [label], trusted, pickedBy });
      void session.queue.refit();
    });
  }

  const keep = (): unknown => decide(() => given);
  const accept = (): unknown => decide(() => suggestion);
</script>

<svelte:window onkeydown={onShortcut(() => ({ k: keep, a: accept }))} />

{#if item}
  <p class="reading" dir="auto" data-testid="row-text">{project.texts[item.row]}</p>
  <div class="row">
    <button onclick={keep}><kbd>K</kbd> Keep <strong><bdi>{classes[given]}</bdi></strong></button>
    {#if suggestion !== undefined}
      <button class="primary" onclick={accept}>
        <kbd>A</kbd> Change to <bdi>{classes[suggestion]}</bdi>
      </button>
    {/if}
    <UndoButton {session} />
  </div>
  <ClassButtons {classes} onpick={(label) => decide(() => label)} />
{:else}
  <div class="row">
    <p>No rows are left to check.</p>
    <UndoButton {session} />
  </div>
{/if}

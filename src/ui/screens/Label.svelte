<script lang="ts">
  import { plural } from '../../data/table';
  import { percent } from '../format';
  import { onShortcut } from '../keys';
  import { projectLink } from '../routes';
  import type { Session } from '../state/session.svelte';
  import ClassButtons from '../widgets/ClassButtons.svelte';
  import ClassTally from '../widgets/ClassTally.svelte';
  import RowText from '../widgets/RowText.svelte';
  import UndoButton from '../widgets/UndoButton.svelte';

  let { session }: { session: Session } = $props();
  const { project, queue } = $derived(session);
  const { classes, id } = $derived(project.record);

  const reason = $derived.by(() => {
    const { pickedBy, guess } = queue.current ?? {};
    if (pickedBy === 'random') {
      const learning = new Set(project.labelled().labels).size > 1;
      return `Picked at random.${learning ? '' : ' The model starts to pick once two classes have a label.'}`;
    }
    const leaning = guess ? ` (${percent(guess.confidence)} sure of its best guess)` : '';
    return `Picked because the model is least certain of it${leaning}.`;
  });

  const onkeydown = onShortcut(() => ({
    s: () => queue.skip(),
    t: () => (queue.trusting = !queue.trusting),
  }));
</script>

<svelte:window {onkeydown} />

<div class="layout">
  <section class="card" aria-label="The row to label">
    {#if queue.current}
      {const { row } = $derived(queue.current)}
      <p class="quiet">Row {row + 1}. {reason}</p>
      <RowText text={project.texts[row]} />
      <ClassButtons {classes} onpick={(label) => queue.label(label)} />
      <div class="row">
        <button onclick={() => queue.skip()}><kbd>S</kbd> Skip</button>
        <UndoButton {session} />
        <label class="quiet" title="Review measures the other labels against the trusted ones.">
          <input type="checkbox" bind:checked={queue.trusting} />
          <kbd>T</kbd> Mark my labels as trusted
        </label>
      </div>
    {:else}
      {const skipped = $derived(project.state.skipped.size)}
      <h2>No rows are waiting for a label</h2>
      <p>
        Next, <a href={projectLink(id, 'review')}>look for wrong labels</a>, or
        <a href={projectLink(id, 'model')}>train and export a model</a>.
      </p>
      <div class="row">
        {#if skipped > 0}
          <button onclick={() => queue.unskipAll()}>
            Bring back {plural(skipped, 'skipped row')}
          </button>
        {/if}
        <UndoButton {session} />
      </div>
    {/if}
  </section>
  <ClassTally {project} />
</div>

<style>
  .layout {
    display: grid;
    gap: 1.25rem;
    align-items: start;
  }
  @media (width > 48rem) {
    .layout {
      grid-template-columns: minmax(0, 1fr) 17rem;
    }
  }
</style>

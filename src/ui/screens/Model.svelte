<script lang="ts">
  import { isLearnable } from '../../training/examples';
  import type { Session } from '../state/session.svelte';
  import Encoder from './encoder/Encoder.svelte';
  import Export from './Export.svelte';
  import Finetune from './Finetune.svelte';

  let { session }: { session: Session } = $props();
  const { project } = $derived(session);
  const { teachingLabels, multipleChoice } = $derived(project);
  const labels = $derived(teachingLabels.filter((label) => label !== null));
  const trainable = $derived(isLearnable(labels, multipleChoice));
</script>

{#if !multipleChoice}
  <section class="card" aria-label="Wrong labels">
    <label>
      <input
        type="checkbox"
        bind:checked={
          () => project.robust,
          (robust) => project.act(() => project.setPart('training', { robust }))
        }
      />
      <strong>Allow for wrong labels</strong>
      <span class="quiet">
        Both models then learn from each row by its value: a doubtful label counts for less or is
        left out, and a plainly wrong one is replaced. They also learn from your trusted file. Your
        labels are not changed.
      </span>
    </label>
  </section>
{/if}
<div class="columns">
  <Finetune {session} labelled={labels.length} {trainable} />
  <Export {session} {trainable} />
</div>
<Encoder {session} />

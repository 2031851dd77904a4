<script lang="ts">
  import { FORMATS, type Format } from '../../data/writers/formats';
  import type { Learner } from '../../models/config';
  import { downloadModel, downloadRows } from '../state/downloads';
  import type { Session } from '../state/session.svelte';
  import FormatChoice from '../widgets/FormatChoice.svelte';
  import TaskStatus from '../widgets/TaskStatus.svelte';

  let { session, trainable }: { session: Session; trainable: boolean } = $props();

  const { exporting } = $derived(session);
  const finetuned = $derived(session.project.parts.finetuned);
  /** The fine-tuned model is offered first, unless it did worse on the held-back rows. */
  let learner: Learner = $derived.by(() => {
    const { head, finetune } = finetuned?.comparison ?? {};
    return finetuned && (finetune?.accuracy ?? 1) >= (head?.accuracy ?? 0) ? 'finetune' : 'head';
  });
  let format = $state<Format>('csv');
  let fill = $state(false);
  const unavailable = $derived(exporting.running || (learner === 'head' && !trainable));
</script>

<section class="card" aria-label="Export">
  <h2>Export</h2>
  <p class="quiet">
    Every row of your file, in its order and with its columns, and your labels beside them.
  </p>
  <div class="row">
    <FormatChoice bind:format />
    <button disabled={exporting.running} onclick={() => downloadRows(session, format)}>
      Labels ({FORMATS[format]})
    </button>
  </div>

  <h3>With a model</h3>
  <div role="radiogroup" aria-label="Model">
    <label>
      <input type="radio" value="head" bind:group={learner} />
      Quick model <span class="quiet">fitted to your labels as they are now</span>
    </label>
    <label>
      <input type="radio" value="finetune" bind:group={learner} disabled={!finetuned} />
      {finetuned?.imported ? 'The model that you brought' : 'Fine-tuned model'}
      <span class="quiet">{finetuned ? 'as last trained' : 'not trained yet'}</span>
    </label>
  </div>
  <label>
    <input type="checkbox" bind:checked={fill} /> Give unlabelled rows its label
    <span class="quiet">marked as the model's</span>
  </label>
  <div class="row">
    <button disabled={unavailable} onclick={() => downloadRows(session, format, { learner, fill })}>
      Labels and predictions ({FORMATS[format]})
    </button>
    <button disabled={unavailable} onclick={() => downloadModel(session, learner)}>
      Model (zip)
    </button>
  </div>
  <p class="quiet">
    Open the zip from Winnow's first page to label another file with it. Its README says how good
    the model is, and has the few lines of Python that run it.
  </p>
  <TaskStatus task={exporting} kept="Nothing was changed." />
</section>

<style>
  label {
    display: block;
  }
</style>

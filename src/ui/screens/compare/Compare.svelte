<script lang="ts">
  import { describeTime } from '../../../compute/job';
  import { plural } from '../../../data/table';
  import type { Session } from '../../state/session.svelte';
  import TaskStatus from '../../widgets/TaskStatus.svelte';
  import Form from './Form.svelte';
  import Curves from './Curves.svelte';

  let { session }: { session: Session } = $props();
  const { project, comparer } = $derived(session);
  const { task, offer, missing } = $derived(comparer);
  const last = $derived(project.parts.comparison);
  const labelled = $derived(project.labelled().labels.length);

  const FEWEST = 40;
</script>

<section class="card" aria-label="Comparison">
  <h2>Which way of picking needs the fewest labels?</h2>
  {#if labelled < FEWEST}
    <p>
      This needs a file with at least {FEWEST} labelled rows, and works best with a thousand or more.
    </p>
  {:else}
    <p class="quiet">
      Hides your {plural(labelled, 'label')}, lets each strategy ask for them a few at a time, and
      scores a new model as it goes. Your labels are not changed.
      {#if project.state.asked.length > labelled / 2}
        Most of these rows were themselves picked for being hard, so they are no fair sample of your
        file.
      {/if}
    </p>
    <div hidden={task.running || !!offer}>
      <Form {project} {labelled} onstart={(settings) => comparer.propose(settings)} />
    </div>
  {/if}
  <TaskStatus {task} kept="What was finished is kept." />
  {#if offer}
    <p role="status">
      This will take about {describeTime(offer.seconds)} here. It saves as it goes, so you can stop and
      resume.
      {#if offer.discards}<strong>
          Its rows or settings are not those of the unfinished comparison below, so it starts again
          and replaces that one.
        </strong>{/if}
    </p>
    <div class="row">
      <button class="primary" onclick={() => comparer.accept()}>Go ahead</button>
      <button onclick={() => (comparer.offer = null)}>Change the settings</button>
    </div>
  {:else if last && missing > 0 && !task.running}
    <div class="row">
      <p>The last comparison has {plural(missing, 'model')} left to train.</p>
      <button onclick={() => comparer.propose(last)}>Resume</button>
    </div>
  {/if}
</section>

{#if last}<Curves record={last} />{/if}

<script lang="ts">
  import { plural } from '../../data/table';
  import { isTrusted } from '../../project/label-log';
  import { readSecondFile } from '../state/second-file';
  import type { Session } from '../state/session.svelte';
  import { Task } from '../state/task.svelte';
  import FileButton from '../widgets/FileButton.svelte';
  import LabelCheck from '../widgets/LabelCheck.svelte';
  import Problem from '../widgets/Problem.svelte';
  import TaskStatus from '../widgets/TaskStatus.svelte';
  import Suspects from './Suspects.svelte';

  let { session }: { session: Session } = $props();
  const { project, valuing } = $derived(session);

  const FEWEST_TRUSTED = 10;
  const reading = new Task();
  let checking = $state(false);

  const { trustedFile, values } = $derived(project.parts);
  const trusted = $derived(session.trustedRows().labels);
  const marked = $derived(trusted.length - (trustedFile?.labels.length ?? 0));
  const untrusted = $derived(
    project.order.filter(
      (row) => project.state.labels[row] !== null && !isTrusted(project.state, row),
    ),
  );
  const obstacle = $derived.by(() => {
    if (trusted.length < FEWEST_TRUSTED || new Set(trusted).size < 2) {
      return `This needs at least ${FEWEST_TRUSTED} trusted rows, from two classes or more.`;
    }
    return untrusted.length === 0 ? 'There are no other labelled rows to check.' : null;
  });

  function useFile(file: File): void {
    void reading.run(async () =>
      project.setPart('trustedFile', await readSecondFile(project, file)),
    );
  }

  function run(): void {
    checking = false;
    session.findWrongLabels();
  }
</script>

{#if values && !checking && !valuing.running}<Suspects {session} {values} />{/if}

<div class="columns">
  <section class="card">
    <h2>1. Rows you trust</h2>
    <p class="quiet">
      Wrong labels are found by comparing with rows that you know are right. A hundred or more work
      best.
    </p>
    {#if trustedFile}
      <p>
        {plural(trustedFile.labels.length, 'row')} from {trustedFile.name}
        <button
          class="link"
          onclick={() => reading.run(() => project.setPart('trustedFile', undefined))}
        >
          Remove
        </button>
      </p>
    {/if}
    {#if marked > 0}<p>{plural(marked, 'row')} marked as trusted</p>{/if}
    <div class="row">
      <FileButton label="Use a trusted file" onfile={useFile} />
      <button onclick={() => (checking = !checking)} disabled={!checking && untrusted.length === 0}>
        {checking ? 'Stop checking' : 'Check random rows'}
      </button>
    </div>
    <Problem message={reading.error} />
  </section>

  <section class="card">
    <h2>2. Find wrong labels</h2>
    <p class="quiet">
      {obstacle ??
        `Learns how much each of the other ${plural(untrusted.length, 'label')} helps a model to get the trusted rows right (DVRL).`}
    </p>
    <TaskStatus task={valuing} kept="Your labels are as they were." />
    {#if !valuing.running && !valuing.error}
      <div>
        <button class={{ primary: !values }} disabled={!!obstacle} onclick={run}>
          {values ? 'Run again' : 'Find wrong labels'}
        </button>
      </div>
    {/if}
  </section>
</div>

{#if checking}
  <section class="card" aria-label="Checking random rows">
    <h2>Is this label right?</h2>
    <p class="quiet">Each row that you keep or correct becomes a trusted row.</p>
    <LabelCheck
      {session}
      item={untrusted.length > 0 ? { row: untrusted[0] } : undefined}
      pickedBy="trust-check"
    />
  </section>
{/if}

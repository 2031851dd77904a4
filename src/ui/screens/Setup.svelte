<script lang="ts">
  import { messageOf } from '../../compute/faults';
  import { inFileOrder, reviewColumns } from '../../data/columns';
  import { labelledPart, toDataset, type Dataset } from '../../data/dataset';
  import { isQuestion } from '../../data/item';
  import { excerpt, plural } from '../../data/table';
  import { checkedClasses } from '../../project/classes';
  import type { OpenedFile } from '../../project/files';
  import { classCounts } from '../../training/examples';
  import { projectLink } from '../routes';
  import { store } from '../state/project.svelte';
  import { Task } from '../state/task.svelte';
  import Problem from '../widgets/Problem.svelte';
  import Columns from './Columns.svelte';
  import Preview from './Preview.svelte';

  interface Props extends OpenedFile {
    file: File;
    /** Class names to offer while the file gives none. */
    suggested: string[];
    onheader: (header: boolean) => void;
    onback: () => void;
  }

  let { file, table, choice: guess, suggested, onheader, onback }: Props = $props();

  const MOST_CLASSES = 500;
  const creating = new Task();
  let edited = $derived(guess);
  const choice = $derived(inFileOrder(edited));

  const review = $derived(reviewColumns(table, choice));
  const { dataset, fault } = $derived.by((): { dataset: Dataset; fault?: string } => {
    try {
      return { dataset: toDataset(table, choice) };
    } catch (error) {
      return { dataset: { texts: [], labels: [], classes: [] }, fault: messageOf(error) };
    }
  });
  const counts = $derived(classCounts(labelledPart(dataset).labels, dataset.classes.length));
  let names = $derived.by(() => {
    const given = dataset.classes.length > 0 ? dataset.classes : suggested;
    return given.length < 2 ? [given[0] ?? '', ''] : given;
  });
  const problem = $derived.by(() => {
    const found = review.problem ?? fault;
    if (found) return found;
    if (dataset.classes.length <= MOST_CLASSES) return null;
    return `That column has ${plural(dataset.classes.length, 'different value')}; a project can have ${MOST_CLASSES} classes.`;
  });

  function create(event: SubmitEvent): void {
    event.preventDefault();
    void creating.run(async () => {
      const { columns, rows } = table;
      const record = {
        id: crypto.randomUUID(),
        name: file.name,
        created: Date.now(),
        rowCount: rows.length,
        classes: checkedClasses(names.filter((name, at) => at < counts.length || name.trim())),
        fileClasses: dataset.classes,
        seed: 0,
      };
      await store.create(record, {
        columns,
        rows,
        choice,
        labels: dataset.labels,
      });
      void navigator.storage.persist();
      location.hash = projectLink(
        record.id,
        dataset.labels.includes(null) ? 'label' : choice.options ? 'model' : 'review',
      );
    });
  }
</script>

<form class="stack" onsubmit={create}>
  <h1>{file.name} <span class="quiet">{plural(table.rows.length, 'row')}</span></h1>
  <section class="card">
    <h2>Check the columns</h2>
    <Columns {table} bind:choice={edited} />
    {#if !/\.(jsonl|ndjson)$/i.test(file.name)}
      <label>
        <input type="checkbox" checked={table.header} onchange={() => onheader(!table.header)} />
        The first row holds column names
      </label>
    {/if}
    <Preview {table} {choice} />
    {#each [...table.notes, ...review.notes] as note (note)}<p class="quiet">{note}</p>{/each}
    {#if isQuestion(dataset.texts[0])}
      {const { question, options } = $derived(dataset.texts[0])}
      <p>The first question: <bdi>{excerpt(question, 300)}</bdi></p>
      <ol type="A">
        {#each options.filter(Boolean) as option, at (at)}<li>{excerpt(option, 100)}</li>{/each}
      </ol>
    {/if}
    <Problem message={problem} />
  </section>

  {#if !problem && !choice.options}
    <section class="card">
      <h2>Name your classes</h2>
      <div class="names">
        {#each names as name, at (at)}
          <div>
            <input
              value={name}
              aria-label="Class {at + 1}"
              placeholder="Class {at + 1}"
              oninput={({ currentTarget }) => (names = names.with(at, currentTarget.value))}
            />
            {#if at < counts.length}
              <p class="quiet clipped">
                {plural(counts[at], 'row')} of <bdi>{dataset.classes[at]}</bdi>
              </p>
            {/if}
          </div>
        {/each}
        <div>
          <button type="button" onclick={() => (names = [...names, ''])}>Add a class</button>
        </div>
      </div>
    </section>
  {/if}

  <Problem message={creating.error} />
  <div class="row">
    <button class="primary" disabled={!!problem || creating.running}>Start the project</button>
    <button type="button" onclick={onback}>Back</button>
  </div>
</form>

<style>
  h1 {
    overflow-wrap: anywhere;
  }
  h1 span {
    font-weight: 400;
  }
  .names {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(11rem, 1fr));
    gap: 0.75rem;
    max-height: 20rem;
    overflow-y: auto;
    padding: 4px;
    margin: -4px;
  }
  .names input {
    width: 100%;
  }
</style>

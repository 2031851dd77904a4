<script lang="ts">
  import { quoted } from '../../data/table';
  import type { OpenedFile } from '../../project/files';
  import type { OwnModel } from '../../project/own-model';
  import { openModel } from '../state/encoder-choice.svelte';
  import { Task } from '../state/task.svelte';
  import { withFiles } from '../state/workers';
  import Brand from '../widgets/Brand.svelte';
  import FileButton from '../widgets/FileButton.svelte';
  import Problem from '../widgets/Problem.svelte';
  import ProjectList from './ProjectList.svelte';
  import Setup from './Setup.svelte';

  const reading = new Task();
  let draft = $state.raw<(OpenedFile & { file: File; suggested: string[] }) | null>(null);
  let model = $state.raw<OwnModel>();

  function bring(files: File[]): void {
    void reading.run(async ({ signal }) => {
      const opened = await openModel(files);
      if (!signal.aborted) model = opened;
    });
  }

  function open(file: File, header?: boolean): void {
    void reading.run(async ({ signal }) => {
      const opened = await withFiles((files) => files.open(file, header));
      if (!signal.aborted) draft = { ...opened, file, suggested: [] };
    });
  }

  /** The sample starts unlabelled, though the corpus's own labels are there to be chosen. */
  function openSample(): void {
    void reading.run(async () => {
      const response = await fetch('./samples/emails.csv');
      if (!response.ok) throw new Error('The sample could not be loaded.');
      const file = new File([await response.blob()], 'emails.csv');
      const { table, choice } = await withFiles((files) => files.open(file));
      draft = { table, choice: { ...choice, label: null }, file, suggested: ['ham', 'spam'] };
    });
  }

  function drop(event: DragEvent): void {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file);
  }
</script>

<svelte:window ondragover={(event) => event.preventDefault()} ondrop={drop} />

<main>
  <Brand onclick={() => (draft = null)} />
  {#if draft}
    {const { file } = $derived(draft)}
    <Problem message={reading.error} />
    {#key draft}
      <Setup
        {...draft}
        {model}
        onheader={(header) => open(file, header)}
        onback={() => (draft = null)}
      />
    {/key}
  {:else}
    <header class="stack">
      <h1>Label fewer texts. Find the wrong labels. Leave with a model.</h1>
      <p>Everything runs in this tab, on your own machine. Your texts are never uploaded.</p>
    </header>
    <div class="columns">
      <section class="card">
        <h2>Your own file</h2>
        <p class="quiet">
          CSV, TSV or JSONL, with or without labels. You can also drop it on this page.
        </p>
        <div><FileButton primary label="Open a file" onfile={open} /></div>
      </section>
      <section class="card">
        <h2>A sample</h2>
        <p class="quiet">
          1,000 real emails to sort into ham and spam, from the SpamAssassin public corpus (CC0).
        </p>
        <div><button onclick={openSample}>Try the sample</button></div>
      </section>
    </div>
    <section class="card" aria-label="Your own model">
      <h2>A model that you exported</h2>
      {#if model}
        <p>
          <bdi>{model.own.name}</bdi> is ready{model.trained && !model.trained.multiple_choice
            ? `, and knows ${quoted(model.trained.classes)}`
            : ''}. Now choose the texts.
        </p>
        <div class="row">
          <FileButton primary label="Choose a file for it" onfile={open} />
          <button class="link" onclick={() => (model = undefined)}>Put it away</button>
        </div>
      {:else}
        <p class="quiet">Label a new file with it, or start a new project from it.</p>
        <div class="row">
          <FileButton label="Open its zip" onfiles={bring} />
          <FileButton folder label="Open its folder" onfiles={bring} />
        </div>
      {/if}
    </section>
    {#if reading.running}<p role="status">Reading the file…</p>{/if}
    <Problem message={reading.error} />
    <ProjectList />
  {/if}
</main>

<style>
  header {
    margin: 2.5rem 0 1rem;
  }
  h1 {
    font-size: 2rem;
  }
</style>

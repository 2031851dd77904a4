<script lang="ts">
  import { sum } from '../../compute/arrays';
  import { classCounts } from '../../training/examples';
  import { count } from '../format';
  import type { Project } from '../state/project.svelte';
  import { Task } from '../state/task.svelte';
  import Problem from './Problem.svelte';

  let { project }: { project: Project } = $props();
  let name = $state('');
  const adding = new Task();

  const { classes, rowCount } = $derived(project.record);
  const counts = $derived(classCounts(project.labelled().labels, classes.length));
  const most = $derived(Math.max(1, ...counts));

  function add(event: SubmitEvent): void {
    event.preventDefault();
    void adding.run(async () => {
      await project.addClass(name);
      name = '';
      (document.activeElement as HTMLElement).blur();
    });
  }
</script>

<aside class="card">
  <h2>{count(sum(counts))} of {count(rowCount)} labelled</h2>
  <ul>
    {#each classes as title, label (label)}
      <li style:--share="{(100 * counts[label]) / most}%">
        <bdi class="clipped" {title}>{title}</bdi>
        <span>{count(counts[label])}</span>
      </li>
    {/each}
  </ul>
  {#if !project.multipleChoice}
    <form onsubmit={add}>
      <input bind:value={name} aria-label="New class" placeholder="New class" />
      <button disabled={!name.trim()}>Add</button>
    </form>
  {/if}
  <Problem message={adding.error} />
</aside>

<style>
  ul {
    padding: 0;
    max-height: 22rem;
    overflow-y: auto;
  }
  li {
    display: flex;
    justify-content: space-between;
    gap: 0.5rem;
    margin-bottom: 0.25rem;
    padding: 0.2rem 0.5rem;
    border-radius: 0.3rem;
    background: linear-gradient(to right, var(--tint) var(--share), transparent 0);
  }
  form {
    display: flex;
    gap: 0.5rem;
  }
  input {
    flex: 1;
    min-width: 0;
  }
</style>

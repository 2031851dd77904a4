<script lang="ts">
  import { plural } from '../../data/table';
  import { forgetEmbeddings } from '../../project/browser-cache';
  import type { ProjectRecord } from '../../project/records';
  import { projectLink } from '../routes';
  import { lockProject } from '../state/lock';
  import { store } from '../state/project.svelte';
  import { Task } from '../state/task.svelte';
  import Problem from '../widgets/Problem.svelte';

  const dates = new Intl.DateTimeFormat([], { dateStyle: 'medium', timeStyle: 'short' });
  const task = new Task();
  let projects = $state.raw<ProjectRecord[]>([]);
  void task.run(async () => void (projects = await store.list()));

  function remove({ id, name }: ProjectRecord): void {
    if (!confirm(`Delete "${name}", with its labels and its model? This cannot be undone.`)) return;
    void task.run(async () => {
      const unlock = await lockProject(id);
      await Promise.all([store.delete(id), forgetEmbeddings(id)]).finally(unlock);
      projects = await store.list();
    });
  }
</script>

<Problem message={task.error} />
{#if projects.length > 0}
  <section class="card">
    <h2>Your projects in this browser</h2>
    {#each projects as project (project.id)}
      <div class="row spread">
        <p>
          <a href={projectLink(project.id, 'label')}>{project.name}</a>
          <span class="quiet">
            {plural(project.rowCount, 'row')}, started {dates.format(project.created)}
          </span>
        </p>
        <button aria-label="Delete {project.name}" onclick={() => remove(project)}>Delete</button>
      </div>
    {/each}
  </section>
{/if}

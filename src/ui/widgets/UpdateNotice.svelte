<script lang="ts">
  import { offline } from '../state/offline.svelte';
  import { Task } from '../state/task.svelte';
  import Problem from './Problem.svelte';

  const task = new Task();
</script>

{#if offline.waiting}
  <div class="card">
    <div class="row spread">
      <p>A new version of Winnow is ready. It starts once all its tabs have been closed.</p>
      <button onclick={() => task.run(() => offline.update())}>Update now</button>
    </div>
    <Problem message={task.error} />
  </div>
{/if}

<script lang="ts">
  import { describeTimeLeft } from '../../compute/job';
  import { percent } from '../format';
  import type { Task } from '../state/task.svelte';
  import LossCurve from './LossCurve.svelte';
  import Problem from './Problem.svelte';

  /** `kept` says what a failure or a cancel has left untouched. */
  let { task, kept }: { task: Task; kept: string } = $props();
  const share = $derived(task.progress ? task.progress.done / task.progress.total : undefined);
</script>

{#if task.running}
  <div class="row spread">
    <p>
      {task.progress?.stage ?? 'Getting ready'}{share === undefined ? '…' : `: ${percent(share)}`}
      <span class="quiet">{describeTimeLeft(task.secondsLeft)} {task.progress?.detail ?? ''}</span>
    </p>
    <button onclick={() => task.cancel()}>Cancel</button>
  </div>
  <progress value={share || 0} aria-label="Progress"></progress>
  {#if task.curve.losses.length > 0}<LossCurve {...task.curve} />{/if}
{:else if task.cancelled}
  <p class="quiet" role="status">Cancelled. {kept}</p>
{/if}
<Problem message={task.error && `${task.error} ${kept}`} onretry={() => task.retry()} />

<style>
  progress {
    width: 100%;
  }
</style>

<script lang="ts">
  import { parseRoute } from './routes';
  import Start from './screens/Start.svelte';
  import Workspace from './screens/Workspace.svelte';
  import Problem from './widgets/Problem.svelte';

  let route = $state.raw(parseRoute(location.hash));
  const project = $derived(route?.project);
  let workspace = $state<Workspace>();

  function navigate({ oldURL }: HashChangeEvent): void {
    const next = parseRoute(location.hash);
    if (next?.project === project || (workspace?.mayLeave() ?? true)) route = next;
    else history.pushState(null, '', oldURL);
  }
</script>

<svelte:window onhashchange={navigate} />

{#if !isSecureContext}
  <main><Problem message="Winnow must be opened over https, or from localhost." /></main>
{:else if project}
  {#key project}<Workspace
      bind:this={workspace}
      id={project}
      screen={route?.screen ?? 'label'}
    />{/key}
{:else}
  <Start />
{/if}

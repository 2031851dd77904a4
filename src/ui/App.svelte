<script lang="ts">
  import { parseRoute } from './routes';
  import Start from './screens/Start.svelte';
  import type Workspace from './screens/Workspace.svelte';
  import Problem from './widgets/Problem.svelte';

  let route = $state.raw(parseRoute(location.hash));
  const project = $derived(route?.project);
  /** The first screen does not wait for it. */
  const loading = import('./screens/Workspace.svelte');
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
  {#await loading then { default: Loaded }}
    {#key project}<Loaded
        bind:this={workspace}
        id={project}
        screen={route?.screen ?? 'label'}
      />{/key}
  {:catch}
    <main>
      <Problem
        message="Winnow could not be loaded whole. Check the connection."
        onretry={() => location.reload()}
      />
    </main>
  {/await}
{:else}
  <Start />
{/if}

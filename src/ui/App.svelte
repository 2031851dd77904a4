<script lang="ts">
  import { parseRoute } from './routes';
  import Start from './screens/Start.svelte';
  import Workspace from './screens/Workspace.svelte';
  import Problem from './widgets/Problem.svelte';

  let route = $state.raw(parseRoute(location.hash));
  const project = $derived(route?.project);
</script>

<svelte:window onhashchange={() => (route = parseRoute(location.hash))} />

{#if !isSecureContext}
  <main><Problem message="Winnow must be opened over https, or from localhost." /></main>
{:else if project}
  {#key project}<Workspace id={project} screen={route?.screen ?? 'label'} />{/key}
{:else}
  <Start />
{/if}

<script lang="ts">
  import type { Session } from '../state/session.svelte';
  import Export from './Export.svelte';
  import Finetune from './Finetune.svelte';

  let { session }: { session: Session } = $props();
  const { labels } = $derived(session.project.labelled());
  const trainable = $derived(new Set(labels).size > 1);
</script>

<div class="columns">
  <Finetune {session} labelled={labels.length} {trainable} />
  <Export {session} {trainable} />
</div>

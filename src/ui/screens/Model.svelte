<script lang="ts">
  import { isLearnable } from '../../training/examples';
  import type { Session } from '../state/session.svelte';
  import Export from './Export.svelte';
  import Finetune from './Finetune.svelte';

  let { session }: { session: Session } = $props();
  const { teachingLabels, multipleChoice } = $derived(session.project);
  const labels = $derived(teachingLabels.filter((label) => label !== null));
  const trainable = $derived(isLearnable(labels, multipleChoice));
</script>

<div class="columns">
  <Finetune {session} labelled={labels.length} {trainable} />
  <Export {session} {trainable} />
</div>

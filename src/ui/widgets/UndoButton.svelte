<script lang="ts">
  import { onShortcut } from '../keys';
  import type { Session } from '../state/session.svelte';

  let { session }: { session: Session } = $props();
  const undo = (): unknown => session.queue.undo();
</script>

<svelte:window onkeydown={onShortcut(() => ({ u: undo }))} />

<button onclick={undo} disabled={!session.project.state.last}><kbd>U</kbd> Undo</button>

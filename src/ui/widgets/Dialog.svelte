<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, onclose, children }: { title: string; onclose: () => void; children: Snippet } =
    $props();
  let dialog: HTMLDialogElement;

  function closed(): void {
    onclose();
    // The focus goes back to the button that opened it, where Enter would open it again.
    (document.activeElement as HTMLElement).blur();
  }
</script>

<dialog bind:this={dialog} aria-label={title} onclose={closed} {@attach (node) => node.showModal()}>
  <div class="stack">
    <div class="row spread">
      <h2>{title}</h2>
      <button onclick={() => dialog.close()}>Close</button>
    </div>
    {@render children()}
  </div>
</dialog>

<style>
  dialog {
    width: min(52rem, 100%);
    /* Not centred, or its buttons would move as it grows. */
    margin-top: 6vh;
    max-height: 88vh;
    padding: 1.25rem;
    border: 1px solid var(--line);
    border-radius: 0.75rem;
    background: var(--card);
    color: inherit;
  }
  dialog::backdrop {
    background: #0006;
  }
</style>

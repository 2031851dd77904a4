<script lang="ts">
  let { message, onretry }: { message: string | null; onretry?: () => void } = $props();
</script>

{#if message}
  <div class="row spread" role="alert">
    <p>{message}</p>
    {#if onretry}<button type="button" onclick={onretry}>Try again</button>{/if}
  </div>
{/if}

<style>
  div {
    padding: 0.75rem 1rem;
    border-radius: 0.5rem;
    background: var(--bad-tint);
  }
  p {
    flex: 1 1 16rem;
    color: var(--bad);
    overflow-wrap: anywhere;
  }
</style>

<script lang="ts">
  import { FORMATS, type Format } from '../../data/writers/formats';

  let { format = $bindable() }: { format: Format } = $props();
</script>

<label>
  Format
  <select bind:value={format}>
    {#each Object.entries(FORMATS) as [ending, name] (ending)}
      <option value={ending}>{name}</option>
    {/each}
  </select>
</label>

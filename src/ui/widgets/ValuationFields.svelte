<!-- The options that go with valuation methods, on Review and on Compare. -->
<script lang="ts">
  import type { ValuationOptions } from '../../valuation/catalogue';

  let { options = $bindable(), dvrl }: { options: ValuationOptions; dvrl: boolean } = $props();
</script>

{#if dvrl}
  <label>
    DVRL trains
    <select bind:value={options.predictor}>
      <option value="linear">a last layer</option>
      <option value="encoder">the whole encoder (very slow)</option>
    </select>
  </label>
{/if}
<label>
  <input type="checkbox" bind:checked={options.finetune} />
  Fine-tune the encoder first: a little better, and far slower
</label>

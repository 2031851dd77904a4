<script lang="ts">
  import type { Learner } from '../../../models/config';
  import { BERT_BASE } from '../../../models/pinned';

  let { learner = $bindable(), model = $bindable() }: { learner: Learner; model?: string } =
    $props();
</script>

<label>
  Encoder
  <select bind:value={model}>
    <option value={undefined}>this project's</option>
    <option value={BERT_BASE}>bert-base-uncased (a 440 MB download)</option>
  </select>
</label>
<label>
  Learner
  <select bind:value={learner}>
    <option value="head">quick model</option>
    <option value="finetune">fine-tuned model</option>
  </select>
</label>

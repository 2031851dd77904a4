<script lang="ts">
  import { isQuestion, stemOf, type Item } from '../../data/item';

  let { text }: { text: Item } = $props();
</script>

<!-- A new element for each text, so that a long one does not leave the next scrolled down. -->
{#key text}<p dir="auto" data-testid="row-text" class={{ question: isQuestion(text) }}>
    {stemOf(text)}
  </p>{/key}

<style>
  /* A fixed height, so that the buttons below do not move from row to row. */
  p {
    height: 11rem;
    overflow-y: auto;
    font-size: 1.2rem;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .question {
    height: 6rem;
  }
</style>

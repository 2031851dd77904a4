<script lang="ts">
  import { stemOf } from '../../data/item';
  import { plural } from '../../data/table';
  import { isTrusted } from '../../project/label-log';
  import type { RowValues } from '../../project/records';
  import { count } from '../format';
  import type { Session } from '../state/session.svelte';
  import LabelCheck from '../widgets/LabelCheck.svelte';

  let { session, values }: { session: Session; values: RowValues } = $props();

  const NEXT_ROWS = 5;
  const { project } = $derived(session);
  const { classes } = $derived(project.record);
  const { labels, decided } = $derived(project.state);

  const ranked = $derived(
    values.rows
      .map((row, at) => ({ row, value: values.values[at], suggestion: values.suggestions[at] }))
      .sort((a, b) => a.value - b.value),
  );
  const reviewed = $derived([...decided.values()].filter(({ pickedBy }) => pickedBy === 'review'));
  const waiting = $derived(
    ranked.filter(
      ({ row }) =>
        labels[row] !== null &&
        decided.get(row)?.pickedBy !== 'review' &&
        !isTrusted(project.state, row),
    ),
  );
  const doubted = $derived(
    waiting.filter(({ row, suggestion }) => suggestion !== labels[row]).length,
  );
  const item = $derived(waiting.at(0));
</script>

<section class="card" aria-label="Suspect labels">
  <div class="row spread">
    <h2>Is this label right?</h2>
    <p class="quiet">
      {count(reviewed.length)} reviewed. {plural(doubted, 'label')} still in doubt.
    </p>
  </div>
  {#each values.warnings as warning (warning)}<p class="quiet" role="note">{warning}</p>{/each}
  {#if item}
    <p class="quiet">
      Row {item.row + 1} has the lowest value left: {item.value.toFixed(3)}, where 0 is harmful and
      1 is helpful.
    </p>
  {/if}
  <LabelCheck {session} {item} pickedBy="review" />
  {#if waiting.length > 1}
    <table>
      <thead>
        <tr><th>Up next</th><th>Label</th><th>Suggested</th><th>Value</th></tr>
      </thead>
      <tbody>
        {#each waiting.slice(1, 1 + NEXT_ROWS) as { row, value, suggestion } (row)}
          <tr>
            <td class="clipped wide" dir="auto">{stemOf(project.texts[row]).slice(0, 300)}</td>
            <td class="clipped">{classes[labels[row]!]}</td>
            <td class="clipped">{classes[suggestion]}</td>
            <td>{value.toFixed(3)}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
</section>

<style>
  td:not(.wide) {
    max-width: 12rem;
  }
</style>

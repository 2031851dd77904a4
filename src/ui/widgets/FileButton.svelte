<script lang="ts">
  interface Props {
    label: string;
    primary?: boolean;
    onfile: (file: File) => void;
  }

  let { label, primary = false, onfile }: Props = $props();
  let input: HTMLInputElement;

  function chosen(): void {
    const file = input.files?.[0];
    if (file) onfile(file);
    // Otherwise choosing the same file again, once it is mended, would do nothing.
    input.value = '';
  }
</script>

<button class={{ primary }} onclick={() => input.click()}>{label}</button>
<input bind:this={input} hidden type="file" onchange={chosen} />

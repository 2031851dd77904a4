<script lang="ts">
  interface Props {
    label: string;
    primary?: boolean;
    /** Asks for a folder, and gives all its files. */
    folder?: boolean;
    multiple?: boolean;
    onfile?: (file: File) => void;
    onfiles?: (files: File[]) => void;
  }

  let {
    label,
    primary = false,
    folder = false,
    multiple = false,
    onfile,
    onfiles,
  }: Props = $props();
  let input: HTMLInputElement;

  function chosen(): void {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again, once it is mended, would do nothing.
    input.value = '';
    if (files.length === 0) return;
    onfile?.(files[0]);
    onfiles?.(files);
  }
</script>

<button type="button" class={{ primary }} onclick={() => input.click()}>{label}</button>
<input bind:this={input} hidden type="file" {multiple} webkitdirectory={folder} onchange={chosen} />

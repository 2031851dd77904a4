/** The shortcut that a key press stands for, or null if the press belongs to something else. */
function shortcutOf(event: KeyboardEvent): string | null {
  const typing = (event.target as Element).matches(
    'input:not([type=checkbox], [type=radio], [type=file]), select, textarea',
  );
  if (typing || event.repeat || event.altKey || document.querySelector('dialog[open]')) return null;
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? 'r' : 'u', y: 'r' }[key] ?? null;
  if (key === 'enter' && (event.target as Element).matches('a, button, summary')) return null;
  // By position too, since on some layouts the digits need Shift.
  return /^[\d/?]$/.test(key) ? key : (/^Digit(\d)$/.exec(event.code)?.[1] ?? key);
}

/** A keydown handler that runs the action for the shortcut, if there is one. */
export function onShortcut(
  actions: () => Partial<Record<string, () => unknown>>,
): (event: KeyboardEvent) => void {
  return (event) => {
    const action = actions()[shortcutOf(event) ?? ''];
    if (!action) return;
    event.preventDefault();
    action();
  };
}

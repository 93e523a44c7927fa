/** Key strokes, spelled as commands list them: `j`, `?`, `shift+j`, `ctrl+enter`. */

type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>;

export function stroke(event: KeyPress): string {
  const key = event.key === ' ' ? 'space' : event.key.toLowerCase();
  // Keyboards differ in which modifiers produce `/`, `?` or `[`, so a symbol stands for itself.
  if (/^[^a-z]$/.test(key) && event.ctrlKey === event.altKey && !event.metaKey) return key;
  const modifiers = [
    (event.ctrlKey || event.metaKey) && 'ctrl',
    event.altKey && 'alt',
    event.shiftKey && 'shift',
  ];
  return [...modifiers.filter(Boolean), key].join('+');
}

/** Whether the focused element has its own use for this stroke. */
export function belongsToTarget(target: EventTarget | null, pressed: string): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches('input:not([type=checkbox], [type=radio]), textarea, select')) {
    return pressed !== 'ctrl+k' && pressed !== 'ctrl+enter';
  }
  return target.matches('button, input, summary') && (pressed === 'enter' || pressed === 'space');
}

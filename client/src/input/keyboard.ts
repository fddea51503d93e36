import { COMMANDS } from './bindings.ts';
import type { Controls } from './controls.ts';

export function listenToKeyboard(controls: Controls): void {
  const inputs = new Map(
    Object.entries(controls.bindings).flatMap(([name, { keys = [] }]) =>
      keys.map((key) => [key, name]),
    ),
  );
  addEventListener('keydown', (event) => {
    const name = inputs.get(event.code);
    if (!name || event.ctrlKey || event.metaKey || event.altKey) return;
    const command = COMMANDS.includes(name);
    if (event.code !== 'Escape' && belongsToPage(event.target, command)) return;
    event.preventDefault();
    if (!command || !event.repeat) controls.press('keyboard', event.code, name);
  });
  addEventListener('keyup', (event) => {
    controls.release('keyboard', event.code);
    // macOS reports no release of a key that went up while Command was down.
    if (event.key === 'Meta') controls.releaseAll();
  });
  // A key that goes up in another window is never reported.
  addEventListener('blur', () => controls.releaseAll());
  document.addEventListener('visibilitychange', () => {
    if (document.hidden) controls.releaseAll();
  });
}

/** Typing is left alone, and so are the keys that work a menu. */
function belongsToPage(target: EventTarget | null, command: boolean): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.isContentEditable || target.matches('input, textarea, select')) return true;
  return !command && target.closest('dialog[open]') !== null;
}

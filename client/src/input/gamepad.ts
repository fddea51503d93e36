import type { Controls } from './controls.ts';

/** How far the stick has to lean, of 1. */
const DEAD_ZONE = 0.4;
const LEANS = [
  ['left', 0, -1],
  ['right', 0, 1],
  ['up', 1, -1],
  ['down', 1, 1],
] as const;

/** Gamepads send no events: call this every frame. All that are plugged in act as one. */
export function pollGamepads(controls: Controls): void {
  // Missing on pages that are not served securely.
  const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
  const report = (source: string | number, name: string, down: boolean) =>
    down ? controls.press('gamepad', source, name) : controls.release('gamepad', source);
  for (const [name, { buttons = [] }] of Object.entries(controls.bindings)) {
    for (const button of buttons) {
      const down = pads.some((pad) => pad.buttons[button]?.pressed);
      report(button, name, down);
    }
  }
  for (const [name, axis, sign] of LEANS) {
    const leans = pads.some((pad) => (pad.axes[axis] ?? 0) * sign > DEAD_ZONE);
    report(name, name, leans);
  }
}

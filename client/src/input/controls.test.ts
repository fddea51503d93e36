import { withDefaults } from './bindings.ts';
import { Controls } from './controls.ts';

test('a tap between two ticks counts once', () => {
  const controls = new Controls(withDefaults());
  controls.press('keyboard', 'Space', 'jump');
  controls.release('keyboard', 'Space');
  expect([controls.read().jump, controls.read().jump]).toEqual([true, false]);
});

test('an input stays down until its last key is released', () => {
  const controls = new Controls(withDefaults());
  controls.press('keyboard', 'KeyD', 'right');
  controls.press('gamepad', 15, 'right');
  controls.read();
  controls.release('keyboard', 'KeyD');
  expect(controls.read().moveX).toBe(1);
  controls.release('gamepad', 15);
  expect(controls.read().moveX).toBe(0);
});

test("a frame has the game's own inputs, and none of the page's commands", () => {
  const controls = new Controls(withDefaults({ dash: { keys: ['KeyX'] } }));
  controls.press('keyboard', 'KeyX', 'dash');
  controls.press('keyboard', 'Escape', 'pause');
  expect(controls.read()).toEqual({ moveX: 0, moveY: 0, jump: false, interact: false, dash: true });
  expect(controls.bindings.interact.keys).not.toContain('KeyX');
});

test('prompts name the button of the device last used', () => {
  const controls = new Controls(withDefaults());
  const labels = ['gamepad', 'touch', 'keyboard'].map((device) => {
    controls.press(device, 0, 'jump');
    return controls.label('interact');
  });
  expect(labels).toEqual(['X', 'Use', 'E']);
});

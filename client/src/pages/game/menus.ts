import type { Stage } from '../../stage/stage.ts';
import { element, write } from './dom.ts';
import type { Ending } from './words.ts';

/** The pause menu, the sound switch, and working any menu with a gamepad. */
export function connectMenus(stage: Stage): void {
  const { controls, audio } = stage;
  const pause = element<HTMLDialogElement>('#pause');
  const commands: Record<string, () => void> = {
    pause: () => stage.pause(stage.state !== 'paused'),
    debug: () => {
      stage.debug = !stage.debug;
    },
    mute: () => {
      audio.muted = !audio.muted;
      for (const button of document.querySelectorAll('[data-command=mute]')) {
        button.ariaPressed = String(audio.muted);
      }
    },
    quit: () => location.assign(location.pathname),
  };
  for (const button of document.querySelectorAll<HTMLElement>('[data-command]')) {
    button.addEventListener('click', () => {
      commands[button.dataset.command ?? '']?.();
      // Or the next jump would press it again.
      if (!button.closest('dialog')) button.blur();
    });
  }
  controls.on('press', (name) => {
    if (['pause', 'debug', 'mute'].includes(name)) commands[name]?.();
    else if (controls.device === 'gamepad') steer(name);
  });
  stage.on('state', (state) => {
    if (state !== 'paused') return pause.close();
    const players = (stage.room?.cast.heroes.shown ?? []).map(({ name }) =>
      Object.assign(document.createElement('li'), { textContent: name }),
    );
    element('#players').replaceChildren(...players);
    pause.show();
  });
  // Escape, for one, is no gesture, and a context made without one logs a warning.
  const unlock = () => (navigator.userActivation?.isActive ?? true) && audio.unlock();
  for (const gesture of ['keydown', 'click', 'pointerup']) addEventListener(gesture, unlock);
  controls.on('press', unlock);
}

function steer(input: string): void {
  const buttons = [...document.querySelectorAll<HTMLElement>('dialog[open] button')];
  const index = Math.max(
    0,
    buttons.findIndex((button) => button === document.activeElement),
  );
  if (input === 'jump') buttons[index]?.click();
  else if (input === 'down') buttons[(index + 1) % buttons.length]?.focus();
  else if (input === 'up') buttons.at(index - 1)?.focus();
}

export function showEnding({ title, text, action }: Ending): void {
  write(element('#ending h2'), title);
  write(element('#ending p'), text);
  write(element('#ending button'), action);
  element('#ending button').onclick = () => location.reload();
  const dialog = element<HTMLDialogElement>('#ending');
  dialog.show();
  // Not its button: a player who is still pressing jump would never read it.
  dialog.focus();
}

// Words on the screen. They are the page's own text, so that they wrap and can be read aloud.
import type { Container } from 'pixi.js';
import type { Scene } from 'waygate/shared';
import type { Messages } from '../contract.ts';

const MARGIN = 8;
/** How long a line stays: this, and a little for each letter. */
const SECONDS = { least: 2.5, perLetter: 0.05 };

/** A bubble over whoever speaks, or the narrator's caption. */
export class Speech {
  readonly #element = document.createElement('p');
  #over: { x: number; y: number } | undefined;
  #secondsLeft = 0;

  constructor() {
    this.#element.role = 'status';
    this.#element.className = 'speech';
    document.body.append(this.#element);
  }

  say({ text, speaker, from }: Messages['say'], { markers, tile }: Scene): void {
    const area = markers.find(({ id }) => id === from)?.area;
    this.#over = area && { x: area.x + area.width / 2, y: area.y - 1.4 * tile };
    this.#secondsLeft = SECONDS.least + SECONDS.perLetter * text.length;
    const name = Object.assign(document.createElement('b'), { textContent: speaker ?? '' });
    this.#element.replaceChildren(name, text);
    this.#element.className = area ? 'speech bubble' : 'speech caption';
    this.#element.style.cssText = '';
  }

  /** `world` has the scene's coordinates. */
  update(world: Container, seconds: number): void {
    const element = this.#element;
    this.#secondsLeft -= seconds;
    element.classList.toggle('shown', this.#secondsLeft > 0);
    if (!this.#over || this.#secondsLeft <= 0) return;
    const { x, y } = world.toGlobal(this.#over);
    const { offsetWidth: width, offsetHeight: height } = element;
    const left = Math.max(MARGIN, Math.min(x - width / 2, innerWidth - width - MARGIN));
    element.style.translate = `${Math.round(left)}px ${Math.round(Math.max(MARGIN, y - height))}px`;
  }

  remove(): void {
    this.#element.remove();
  }
}

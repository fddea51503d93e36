import { Container } from 'pixi.js';
import type { BrowserGame, SeenRoom, Surrounds } from '../browser-game.ts';
import { Troupe } from './troupe.ts';

const PLACE = { id: 'room', x: 0, y: 0, facing: 1 };
const nothing = () => ({ view: new Container() });

/** The game's look for a whole room: a troupe of one, so that it is guarded as the others are. */
export class RoomFigure {
  readonly #troupe: Troupe<SeenRoom & typeof PLACE>;

  constructor(game: BrowserGame, room: Surrounds) {
    this.#troupe = new Troupe<SeenRoom & typeof PLACE>(room, () => game.room, nothing);
  }

  get view(): Container {
    return this.#troupe.view;
  }

  update(seen: SeenRoom, seconds: number): void {
    this.#troupe.update([{ ...seen, ...PLACE }], seconds);
  }
}

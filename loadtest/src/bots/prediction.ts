import { readHero } from '#client/session/timeline';
import { type Hero, Phase } from '#shared/hero/hero';
import { type Contact, stepHero, type Surroundings } from '#shared/hero/step';
import type { Input } from '#shared/movement/body';
import type { HeroState } from '#shared/state';
import { LOAD_LIMITS } from '../limits.ts';

interface Mark {
  x: number;
  y: number;
  phase: number;
}

/** A frame that the room has yet to take, and where it should leave the hero. */
interface Pending extends Mark {
  frame: Input;
  number: number;
  sentAt: number;
}

/** A bot's own hero in one visit. Frames are played again only when a patch disagrees. */
export class Prediction {
  hero: Hero;
  /** A patch has changed the hero since the last frame. */
  corrected = false;
  readonly #pending: Pending[] = [];
  #agreed: Mark;

  constructor(state: HeroState) {
    this.hero = readHero(state);
    this.#agreed = { x: state.x, y: state.y, phase: state.phase };
  }

  /** Outside `playing` nothing is predicted: a bot waits for the room's word. */
  advance(frame: Input, number: number, sentAt: number, at: Surroundings): Contact | undefined {
    const { hero } = this;
    this.corrected = false;
    const contact = hero.phase === Phase.playing ? stepHero(hero, frame, at) : undefined;
    const pending = { x: hero.x, y: hero.y, phase: hero.phase, frame, number, sentAt };
    if (this.#pending.push(pending) > LOAD_LIMITS.pendingFrames) this.#pending.shift();
    return contact;
  }

  /** Returns when the newest of the frames that this patch has taken was sent. */
  reconcile(state: HeroState, taken: number, at: Surroundings): number | undefined {
    let last: Pending | undefined;
    while ((this.#pending[0]?.number ?? Infinity) <= taken) last = this.#pending.shift();
    const { x, y, phase } = (this.#agreed = last ?? this.#agreed);
    if (phase !== state.phase || (phase === Phase.playing && (x !== state.x || y !== state.y))) {
      this.hero = readHero(state);
      this.#agreed = { x: state.x, y: state.y, phase: state.phase };
      for (const { frame, number, sentAt } of this.#pending.splice(0)) {
        this.advance(frame, number, sentAt, at);
      }
      this.corrected = true;
    }
    return last?.sentAt;
  }
}

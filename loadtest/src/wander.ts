import type { Hero } from '#shared/hero/hero';
import type { Input } from '#shared/movement/body';

/** Ticks for which a jump is held, and without getting further after which a bot turns round. */
const JUMP_TICKS = 14;
const PATIENCE_TICKS = 45;

/** Runs one way, jumps at what is in the way, turns when that does not help, and tries doors. */
export class Wanderer {
  #moveX = 1;
  #moveY = 0;
  #jumping = 0;
  #blocked = 0;
  #visit = 0;
  #furthest = 0;

  steer(hero: Hero): Partial<Input> {
    const progress = hero.x * this.#moveX;
    if (hero.visit !== this.#visit || hero.countdown > 0 || progress > this.#furthest) {
      this.#visit = hero.visit;
      this.#furthest = progress;
      this.#blocked = 0;
    } else if (++this.#blocked > PATIENCE_TICKS) {
      this.#moveX = -this.#moveX;
      this.#moveY = Math.round(Math.random() * 2 - 1);
      this.#furthest = -Infinity;
    }
    const mayJump = this.#blocked > 2 || (hero.grounded && Math.random() < 0.01);
    if (this.#jumping > 0) this.#jumping--;
    else if (mayJump) this.#jumping = JUMP_TICKS;
    const interact = Math.random() < 0.1;
    return { moveX: this.#moveX, moveY: this.#moveY, jump: this.#jumping > 1, interact };
  }
}

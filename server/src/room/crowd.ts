import type { Limits } from '#shared/limits';
import type { Clock } from '../ports/ports.ts';

/** The heroes who are running at a room's gates. It is only a guess: none of them has a place. */
export class Crowd {
  readonly #clock: Clock;
  readonly #limits: Limits;
  /** When each will be here by, soonest first. No more than the room has places for. */
  readonly #due = new Map<string, number>();
  #dealtUntil = 0;

  constructor(clock: Clock, limits: Limits) {
    this.#clock = clock;
    this.#limits = limits;
  }

  /** The room's places are being dealt out to those who have overflowed from another copy. */
  get isDealt(): boolean {
    return this.#clock.now() < this.#dealtUntil;
  }

  noteDealt(): void {
    this.#dealtUntil = this.#clock.now() + this.#limits.linkAheadMs;
  }

  /** False if those who are ahead of this player will take all the places. */
  expect(player: string, places: number): boolean {
    const now = this.#clock.now();
    for (const [other, dueAt] of this.#due) {
      if (dueAt > now) break;
      this.#due.delete(other);
    }
    this.#due.delete(player);
    if (this.#due.size >= places) return false;
    this.#due.set(player, now + this.#limits.linkAheadMs);
    return true;
  }

  /** It has a hold now, which counts instead. */
  forget(player: string): void {
    this.#due.delete(player);
  }
}

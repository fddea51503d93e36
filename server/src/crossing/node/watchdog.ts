import type { Room } from '../room/room.ts';
import type { Node } from './node.ts';

/** Whose code is running. */
export interface Suspect {
  room: Room;
  hook?: string;
  player?: string;
}

/**
 * Stops game code that loops for ever. Code that is stopped midway may have left its room in any
 * state, so that room is closed unsaved, and the hook is kept out of it for a while.
 */
export class Watchdog {
  readonly #node: Node;
  readonly #quarantine = new Map<string, number>();
  #suspect: Suspect | undefined;
  #guarding = false;

  constructor(node: Node) {
    this.#node = node;
  }

  /** False if `work` had to be stopped. A guard costs a thread, so one inside another is free. */
  guard(work: () => void): boolean {
    const { game, limits, interruptAfter } = this.#node;
    if (this.#guarding || !game.scripted) {
      work();
      return true;
    }
    this.#guarding = true;
    try {
      if (interruptAfter(limits.hookMs, work)) return true;
    } finally {
      this.#guarding = false;
    }
    this.#convict();
    return false;
  }

  /** Runs `work` under a guard, with the blame on `suspect`. */
  run(suspect: Suspect, work: () => void): boolean {
    return this.guard(() => {
      const outer = this.#suspect;
      this.#suspect = suspect;
      try {
        work();
      } finally {
        // Code that is stopped runs no `finally`, which is how the suspect stays known.
        this.#suspect = outer;
      }
    });
  }

  isQuarantined(room: Room, hook: string): boolean {
    return this.#quarantine.size > 0 && this.#quarantine.has(`${hook} ${room.key}`);
  }

  sweep(now: number): void {
    for (const [key, until] of this.#quarantine) if (now >= until) this.#quarantine.delete(key);
  }

  #convict(): void {
    const suspect = this.#suspect;
    this.#suspect = undefined;
    if (!suspect) return;
    const { clock, limits } = this.#node;
    const { room, hook, player } = suspect;
    room.log('error', { hook, player, ms: limits.hookMs }, 'a hook hung, and was stopped');
    if (hook) this.#quarantine.set(`${hook} ${room.key}`, clock.now() + limits.quarantineMs);
    room.abandon('its game code hung');
  }
}

import type { Limits } from '#shared/limits';
import { isGenerated } from '#shared/world/keys';
import type { Clock, Store } from '../ports/ports.ts';
import { keyOf, type RoomKey, type RoomRecord } from '../ports/records.ts';
import { within } from '../ports/waits.ts';

/** A thousand years, which JSON and both databases hold, as they do not Infinity. */
const FOR_EVER_MS = 1000 * 365 * 24 * 60 * 60 * 1000;

interface Given {
  clock: Clock;
  limits: Limits;
  store: Pick<Store, 'isInhabited'>;
}

/**
 * How long a private copy has left. The time starts when it empties, and is saved when the room is
 * released. A copy whose node dies has no time running, so a crash never resets one.
 */
export class Lifetime {
  readonly #given: Given;
  readonly #key: RoomKey;
  readonly #keepMs: () => number | undefined;
  #until: number | undefined;
  /** A room by key cannot ask who is saved in it. Until then, somebody who is may come back. */
  #inhabitedUntil = 0;
  /** A room by key that has only just been made, and has let nobody in. */
  #unused: boolean;
  /** Crossings that were promised a place, and have not been called off. Any may have committed. */
  #promised = 0;
  #ended = false;
  /** Stands for the question in flight, whose answer an arrival makes void. */
  #asking: object | undefined;

  /** `keepMs` asks the game. With no answer, the copy is kept for ever. */
  constructor(given: Given, record: RoomRecord, keepMs: () => number | undefined) {
    this.#given = given;
    this.#key = record.key;
    this.#keepMs = keepMs;
    const [now, { keptMs, life, epoch }] = [given.clock.now(), record];
    if (keptMs !== undefined) this.#until = now + keptMs;
    this.#unused = life === epoch;
    const inhabitedMs = Math.min(keptMs ?? Infinity, given.limits.keepInhabitedMs);
    if (!this.#unused) this.#inhabitedUntil = now + inhabitedMs;
  }

  /** Nothing while someone is in it, or that is not known. */
  get leftMs(): number | undefined {
    if (this.#ended) return 0;
    if (this.#until === undefined) return undefined;
    return Math.max(0, Math.ceil(this.#until - this.#given.clock.now()));
  }

  get unused(): boolean {
    return this.#unused;
  }

  occupied(): void {
    this.#until = this.#asking = undefined;
    this.#unused = false;
  }

  promise(): void {
    this.#until = this.#asking = undefined;
    this.#promised++;
  }

  callOff(): void {
    this.#promised--;
  }

  /** A player's connection has ended in the room. */
  noteDrop(): void {
    this.#inhabitedUntil = this.#given.clock.now() + this.#given.limits.keepInhabitedMs;
  }

  /** Its time is up for good, whoever is in it. */
  end(): void {
    this.#ended = true;
  }

  /** For a room that is empty. Starts the time, if it has not started. */
  isOver(): boolean {
    if (this.#until === undefined && !this.#asking) void this.#start();
    return this.leftMs === 0;
  }

  async #start(): Promise<void> {
    const { clock, store, limits } = this.#given;
    if (keyOf(this.#key) !== undefined) {
      // Or every key that was ever tried would be stored. The rooms around a map may have seen it.
      const unusedMs = isGenerated(this.#key) ? limits.unusedMapMs : 0;
      const unused = this.#unused && this.#promised === 0;
      const keepMs = unused ? Math.min(unusedMs, this.#keepMs() ?? 0) : this.#keepMs();
      return this.#run(Math.max(limits.keepLeastMs, this.#inhabitedUntil - clock.now()), keepMs);
    }
    const asking = (this.#asking = {});
    const asked = within(clock, limits.callMs, store.isInhabited(this.#key));
    const inhabited = await asked.catch(() => undefined);
    if (this.#asking !== asking) return;
    this.#asking = undefined;
    if (inhabited === undefined) return;
    this.#run(inhabited ? limits.keepInhabitedMs : limits.keepLeastMs, this.#keepMs());
  }

  #run(leastMs: number, keepMs = Infinity): void {
    this.#until = this.#given.clock.now() + Math.min(FOR_EVER_MS, Math.max(leastMs, keepMs));
  }
}

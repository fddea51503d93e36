import type { Histogram } from 'hdr-histogram-js';
import { Session } from '#client/session/session';
import type { Visit } from '#client/session/visit';
import { Phase } from '#shared/hero/hero';
import type { RefusalReason } from '#shared/protocol';
import type { RoomState } from '#shared/state';
import { roomKey } from '#server/crossing/records';
import type { BotView } from './audit.ts';
import { Wanderer } from './wander.ts';

/** What all the bots of a run count together. */
export interface Tally {
  crossings: number;
  /** Crossings that began and did not arrive, for any reason but the game's own rules. */
  failed: number;
  recoveries: number;
  /** In microseconds. */
  handoffs: Histogram;
}

const FAILURES: readonly string[] = [
  'full',
  'node-full',
  'busy',
  'absent',
  'unavailable',
  'unreadable',
  'interrupted',
] satisfies RefusalReason[];

/** A player on the same session code as the page's. It sends buttons, and notes what it sees. */
export class Bot {
  /** While false, it stands still. */
  moving = false;
  readonly #id: string;
  readonly #session: Session;
  readonly #tally: Tally;
  readonly #wanderer = new Wanderer();
  /** When the input that began the crossing under way was sent. */
  #leftAt: number | undefined;
  #wentBack = false;

  constructor(url: string, { playerId, token }: { playerId: string; token: string }, tally: Tally) {
    this.#id = playerId;
    this.#tally = tally;
    const input = () => {
      const hero = this.#session.visit?.hero;
      return this.moving && hero ? this.#wanderer.steer(hero) : {};
    };
    this.#session = new Session({ url, token, input });
    this.#session.on('visit', (visit) => this.#arrived(visit));
    this.#session.on('refused', ({ reason }) => {
      if (this.#leftAt !== undefined && FAILURES.includes(reason)) tally.failed++;
      this.#leftAt = undefined;
    });
    this.#session.on('status', (status) => {
      if (status === 'reconnecting') tally.recoveries++;
    });
  }

  get playing(): boolean {
    const { status, visit } = this.#session;
    const phases = [visit?.confirmed.phase, visit?.hero.phase];
    return status === 'online' && phases.every((phase) => phase === Phase.playing);
  }

  update(now: number): void {
    this.#session.update(now);
    const leaving = this.#session.visit?.hero.phase === Phase.leaving;
    this.#leftAt = leaving ? (this.#leftAt ?? performance.now()) : undefined;
  }

  view(): BotView {
    const { visit, links } = this.#session;
    const states = [...links].flatMap(({ state }) => (state ? [state] : []));
    return {
      id: this.#id,
      playing: this.playing,
      wentBack: this.#wentBack,
      at: visit?.link.state && { room: keyOf(visit.link.state), visit: visit.number },
      seen: states.flatMap((state) =>
        [...state.heroes.entries()]
          .filter(([, hero]) => hero.phase !== Phase.leaving)
          .map(([id, hero]) => ({ id, room: keyOf(state), visit: hero.visit })),
      ),
    };
  }

  close(): void {
    this.#session.close();
  }

  #arrived({ number, arrival, link }: Visit): void {
    const { previous } = this.#session;
    const moved = previous !== undefined && previous.link.sceneId !== link.sceneId;
    if (previous && number <= previous.number) this.#wentBack = true;
    if (arrival.cause === 'gate' || moved) {
      this.#tally.crossings++;
      if (this.#leftAt !== undefined) {
        this.#tally.handoffs.recordValue(Math.round((performance.now() - this.#leftAt) * 1000));
      }
    } else if (arrival.cause === 'resume' && previous?.confirmed.phase === Phase.leaving) {
      this.#tally.failed++;
    }
    this.#leftAt = undefined;
  }
}

function keyOf({ scene, copy }: RoomState): string {
  return roomKey(scene, copy);
}

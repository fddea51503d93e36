// The one bot that both sides get: the stock SDK, and the client of docs/protocol.md.
import { Protocol } from '@colyseus/core';
import { Client, type InputHandle, type Room } from '@colyseus/sdk';
import { readHero } from '#client/session/timeline';
import { rulesOf } from '#server/game/prepare';
import type { Hero } from '#shared/hero/hero';
import { stepHero } from '#shared/hero/step';
import { type Input, NO_INPUT } from '#shared/movement/body';
import type { Seat } from '#shared/protocol';
import { RoomState } from '#shared/state';
import type { Scene } from '#shared/world/scene';
import game, { world } from './game.ts';

export interface Guest {
  id: string;
  token: string;
}

export interface Manner {
  /** The buttons at each tick. */
  buttons(tick: number): Pick<Input, 'moveX' | 'jump'>;
  /** Counts patches without decoding them, which a bot that stays in its room can afford. */
  blind?: boolean;
  /** Notes how long each handoff took. */
  timed?: boolean;
}

/** Totals of all the runners in a crowd. */
export interface Tally {
  inputs: number;
  patches: number;
  crossings: number;
  handoffsMs: number[];
}

type SceneRoom = Room<unknown, RoomState>;

const rules = rulesOf(game);
/** The bits of a frame's first byte that say what it is. */
const CODE_BITS = 0x1f;
/** After that byte, a patch has the server's time and then the count of inputs that it has taken. */
const ACK_OFFSET = 5;

export class Runner {
  readonly #guest: Guest;
  readonly #manner: Manner;
  readonly #tally: Tally;
  readonly #rooms = new Set<SceneRoom>();
  #at: { room: SceneRoom; input: InputHandle<Input>; visit: number; acked: number } | undefined;
  /** For timing: the hero as last seen, and when each of its frames was sent. */
  #seen: { hero: Hero; scene: Scene; acked: number } | undefined;
  #sentAt: number[] = [];
  #ticks: number;
  #blind = false;
  #left = false;

  constructor(guest: Guest, manner: Manner, tally: Tally, firstTick: number) {
    this.#guest = guest;
    this.#manner = manner;
    this.#tally = tally;
    this.#ticks = firstTick;
  }

  /** Resolves once its hero is shown. */
  async enter(url: string): Promise<void> {
    const headers = { authorization: `Bearer ${this.#guest.token}` };
    const response = await fetch(`${url}/api/enter`, { method: 'POST', headers });
    if (!response.ok) throw new Error(`/api/enter: ${response.status} ${await response.text()}`);
    const room = await this.#link(new Client(url), (await response.json()) as { seat: Seat });
    await new Promise<void>((resolve, reject) => {
      room.onStateChange(() => this.#at && resolve());
      room.onLeave((code) => reject(new Error(`a link closed with ${code} before it was used`)));
    });
  }

  tick(): void {
    const input = this.#at?.input;
    if (!input) return;
    const { moveX, jump } = this.#manner.buttons(this.#ticks++);
    input.data.moveX = moveX;
    input.data.jump = jump;
    input.send();
    if (this.#manner.timed) this.#sentAt[input.sentCount] = performance.now();
  }

  async leave(): Promise<void> {
    this.#left = true;
    this.#at = undefined;
    await Promise.all([...this.#rooms].map((room) => room.leave()));
  }

  async #link(client: Client, { seat }: { seat: Seat }): Promise<SceneRoom> {
    const room = (await client.consumeSeatReservation(seat, RoomState)) as SceneRoom;
    room.reconnection.enabled = false;
    this.#rooms.add(room);
    room.onLeave(() => this.#rooms.delete(room));
    room.onMessage('link', (link: { seat: Seat }) => void this.#link(client, link).catch(() => {}));
    room.onMessage('*', () => {});
    room.onStateChange((state) => this.#changed(room, state));
    const { events } = room.connection;
    const receive = events.onmessage;
    events.onmessage = (event: { data: ArrayBuffer }) => {
      const frame = new DataView(event.data);
      const isPatch = (frame.getUint8(0) & CODE_BITS) === Protocol.ROOM_STATE_PATCH;
      if (isPatch && this.#at?.room === room) this.#count(this.#at, frame);
      if (!isPatch || !this.#blind) receive?.(event);
    };
    if (this.#left) void room.leave();
    else room.send('ready');
    return room;
  }

  #count(at: { acked: number }, patch: DataView): void {
    const acked = patch.getUint32(ACK_OFFSET, true);
    this.#tally.patches++;
    this.#tally.inputs += acked - at.acked;
    at.acked = acked;
  }

  #changed(room: SceneRoom, state: RoomState): void {
    const hero = state.heroes.get(this.#guest.id);
    if (!hero || this.#left) return;
    if (hero.visit > (this.#at?.visit ?? 0)) {
      if (this.#at) this.#crossed();
      const input = room.input<Input>();
      this.#at = { room, input, visit: hero.visit, acked: input.sentCount };
      this.#blind = this.#manner.blind === true;
    }
    if (this.#manner.timed && this.#at?.room === room && hero.phase === 0) {
      const scene = world.scenes.get(state.scene) as Scene;
      this.#seen = { hero: readHero(hero), scene, acked: this.#at.acked };
    }
  }

  /** Finds the frame that crossed by playing on from the last one that the server confirmed. */
  #crossed(): void {
    this.#tally.crossings++;
    if (!this.#seen) return;
    const { hero, scene, acked } = this.#seen;
    const frame = { ...NO_INPUT, ...this.#manner.buttons(0) };
    for (const sentAt of this.#sentAt.splice(0).slice(acked + 1)) {
      if (!stepHero(hero, frame, { scene, rules, closed: new Set() })) continue;
      this.#tally.handoffsMs.push(performance.now() - sentAt);
      return;
    }
  }
}

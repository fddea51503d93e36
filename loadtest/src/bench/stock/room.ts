// A scene on stock Colyseus, as its manual would have it: the server finds the next room and sends
// the seat. A player is saved on leaving, and loaded on joining unless its seat carries it.
import { type Client, type InputAPI, Room } from '@colyseus/core';
import { rulesOf } from '#server/game/prepare';
import { inputType } from '#server/net/inputs';
import { heroAtGate, heroAtPoint } from '#shared/hero/entry';
import { copyFields, type Hero, Phase } from '#shared/hero/hero';
import { stepHero, type Surroundings } from '#shared/hero/step';
import { DEFAULT_LIMITS } from '#shared/limits';
import type { Input } from '#shared/movement/body';
import { CloseCode } from '#shared/protocol';
import { HeroState, RoomState } from '#shared/state';
import type { GateTarget } from '#shared/world/gate';
import type { Point } from '#shared/world/geometry';
import { findGate, type Scene } from '#shared/world/scene';
import game, { world } from '../game.ts';
import { Crawlers } from './crawlers.ts';
import type { Players, SavedPlayer } from './players.ts';
import type { FindSeat } from './seats.ts';

const rules = rulesOf(game);
const { Frame } = inputType({});
const sanitize = { moveX: [-1, 1], moveY: [-1, 1] } as const;

interface Member {
  id: string;
  name: string;
  hero: Hero;
  shown: HeroState;
}

interface Given {
  players: Players;
  findSeat: FindSeat;
  /** A patch goes straight after a step, so a room has one timer and not two. */
  oneTimer: boolean;
  scripted: boolean;
}

export const stockRoom = ({ players, findSeat, oneTimer, scripted }: Given): (new () => Room) =>
  class extends Room<{ state: RoomState }> {
    override maxClients = 16;
    // Like Waygate's, a room stays open when it is empty, and then runs no timer.
    override autoDispose = false;
    readonly #members = new Map<Client, Member>();
    readonly #inputs: InputAPI<Input> = this.defineInput(Frame, { sanitize });
    #surroundings!: Surroundings;
    #crawlers: Crawlers | undefined;
    #awake = false;
    #patchDebt = 0;

    override onCreate({ scene }: { scene: string }): void {
      this.#surroundings = { scene: world.scenes.get(scene) as Scene, rules, closed: new Set() };
      this.state = new RoomState({ scene, copy: 0, variant: '', data: '{}', global: '{}' });
      if (scripted) this.#crawlers = new Crawlers(this.#surroundings.scene, rules, this.state);
      this.onMessage('ready', () => {});
      this.#wake();
      this.#sleep();
    }

    override async onJoin(
      client: Client,
      { id, player }: { id: string; player?: SavedPlayer },
    ): Promise<void> {
      if (!this.#awake) this.#wake();
      const { name, place, facing, visit } = player ?? (await players.load(id));
      const { scene } = this.#surroundings;
      const approach = { visit: visit + 1, facing };
      const gate = 'gate' in place ? findGate(scene, place.gate) : undefined;
      const hero = gate
        ? heroAtGate(scene, rules, gate, approach)
        : heroAtPoint(scene, rules, place as Point, approach, 0);
      if (!hero) throw new Error(`no place for ${id} in ${scene.id}`);
      hero.phase = Phase.playing;
      const shown = Object.assign(new HeroState(), { name, cue: '{"cause":"gate"}', data: '{}' });
      copyFields(hero, shown);
      this.state.heroes.set(id, shown);
      this.#members.set(client, { id, name, hero, shown });
    }

    override async onLeave(client: Client): Promise<void> {
      const member = this.#members.get(client);
      if (this.clients.length === 0) this.#sleep();
      if (!member) return;
      const { x, y } = member.hero;
      const place = { x, y };
      await players.save(
        member.id,
        this.#remove(client, member, { scene: this.state.scene, place }),
      );
    }

    override onBeforePatch(): void {
      for (const { hero, shown } of this.#members.values()) copyFields(hero, shown);
      this.#crawlers?.show();
    }

    #step(): void {
      for (const [client, member] of this.#members) {
        for (const frame of this.#inputs.get(client.sessionId)) {
          const contact = stepHero(member.hero, frame, this.#surroundings);
          this.#crawlers?.meet(member.hero);
          if (contact?.type !== 'gate' || !contact.gate.to) continue;
          void this.#cross(client, member, contact.gate.to);
          break;
        }
      }
      this.#crawlers?.tick();
      if (!oneTimer) return;
      this.#patchDebt += DEFAULT_LIMITS.patchesPerSecond;
      if (this.#patchDebt >= rules.tickRate) this.broadcastPatch();
      this.#patchDebt %= rules.tickRate;
    }

    async #cross(client: Client, member: Member, { scene, gate }: GateTarget): Promise<void> {
      const player = this.#remove(client, member, { scene, place: { gate } });
      const saved = players.save(member.id, player);
      const [seat] = await Promise.all([findSeat(member.id, player), saved]);
      client.send('link', { scene, seat });
      client.leave(CloseCode.spare);
    }

    #remove(client: Client, member: Member, where: Pick<SavedPlayer, 'scene' | 'place'>) {
      const { id, name, hero } = member;
      this.#members.delete(client);
      this.state.heroes.delete(id);
      return { name, facing: hero.facing, visit: hero.visit, ...where };
    }

    #wake(): void {
      this.setFixedTimestep(() => this.#step(), rules.tickRate);
      this.patchRate = oneTimer ? null : 1000 / DEFAULT_LIMITS.patchesPerSecond;
      this.#awake = true;
    }

    #sleep(): void {
      // In this order, or a null patch rate starts a timer of its own.
      this.patchRate = null;
      this.setTimestep();
      this.#awake = false;
    }
  };

// Entities that go through gates and seams by themselves.
import { placeAlong } from '#shared/hero/entry';
import { seamPassedBy, wallAt } from '#shared/hero/seam';
import type { Limits } from '#shared/limits';
import { Space } from '#shared/movement/space';
import { groundUnder, nearestFreeSpot } from '#shared/movement/spots';
import { isOnMap } from '#shared/movement/terrain';
import { RecentlyUsed } from '#shared/recently-used';
import { toTicks } from '#shared/rules';
import { merge } from '#shared/shapes';
import { firesOnTouch, type Gate, OUTWARD } from '#shared/world/gate';
import {
  boxAt,
  clamp,
  footOf,
  gapBetween,
  overlaps,
  type Point,
  timeOfTouch,
} from '#shared/world/geometry';
import { findGate } from '#shared/world/scene';
import type { GameRoom } from '../game/api.ts';
import { gateAsDrawn } from '../game/keys.ts';
import { MailError } from '../game/mail.ts';
import type { EntityRecord, Migrant } from '../ports/entities.ts';
import { type Body, ENTITY } from '../ports/mail.ts';
import type { RoomKey } from '../ports/records.ts';
import type { LiveEntity, Picture } from './entity.ts';
import type { Hooks } from './hooks.ts';
import type { Intent, Intents } from './intents.ts';
import type { Locks } from './locks.ts';
import type { Outbox } from './outbox.ts';
import type { SceneState } from './scene-state.ts';

/** In tiles: the game is asked only about gates that are this near. */
const ASKED_WITHIN = 4;
/** A ghost stays for this many ticks once its entity is known to have arrived. */
const LAST_TICKS = 5;

interface Given {
  key: RoomKey;
  limits: Limits;
  state: SceneState;
  hooks: Hooks;
  room: GameRoom;
  locks: Locks;
  outbox: Outbox;
  intents: Intents;
  /** The room that a gate leads to for one that is no player, if there is one. */
  roomBehind(gate: Gate): RoomKey | undefined;
  restore(record: EntityRecord): LiveEntity;
  takeOut(entity: LiveEntity): void;
}

/** What a room still shows of an entity that has gone through a seam. It goes straight on. */
interface Ghost extends Picture {
  step: Point;
  ticksLeft: number;
}

interface Track extends Point {
  /** It has come into being in a gate, or arrived in one, and not been out of them all since. */
  quiet: boolean;
  /** When its last tick was, if that was in another room. */
  since?: number;
}

export function letterWith(migrant: Migrant, to: RoomKey) {
  const body = JSON.stringify({ payload: migrant } satisfies Body);
  return { to: `room:${to}` as const, kind: ENTITY, body, due: 0 };
}

export class Migrants {
  readonly ghosts = new Map<string, Ghost>();
  readonly #given: Given;
  /** With no player here or watching, they go on until then. Each takes this time along. */
  #awakeUntil = 0;
  readonly #tracks = new Map<LiveEntity, Track>();
  /** By gate: until when it is a wall, since one has had to come back by it. */
  readonly #shutUntil = new Map<string, number>();
  #arrived: RecentlyUsed<true> | undefined;

  constructor(given: Given) {
    this.#given = given;
  }

  get idle(): boolean {
    return this.ghosts.size + this.#tracks.size === 0;
  }

  get movers(): Iterable<LiveEntity> {
    return this.#tracks.keys();
  }

  get restless(): boolean {
    return (
      this.ghosts.size > 0 || (this.#tracks.size > 0 && this.#given.state.tickAt < this.#awakeUntil)
    );
  }

  add(entity: LiveEntity): void {
    this.#tracks.set(entity, { x: entity.x, y: entity.y, quiet: true });
    // It has come back, or into its own room again.
    this.ghosts.delete(entity.id);
  }

  remove(entity: LiveEntity): void {
    this.#tracks.delete(entity);
  }

  /** Someone is in the room, or sees it. */
  stayAwake(): void {
    this.#awakeUntil = this.#given.state.tickAt + this.#given.limits.wanderMs;
  }

  /** The scene as it meets it: only the gates that are shut to it are walls. */
  spaceFor(entity: LiveEntity): Space {
    const { scene, rules } = this.#given.state.space;
    const box = boxAt(entity, entity);
    const walls = scene.gates
      .filter((gate) => gate.seam || firesOnTouch(gate))
      .filter((gate) => gapBetween(box, gate.area) < ASKED_WITHIN * scene.tile)
      .filter((gate) => !entity.led && !this.#wayBy(entity, gate))
      .map((gate) => (gate.seam ? wallAt(scene, gate, box) : gate.area));
    const size = { width: entity.width, height: entity.height };
    return new Space(scene, rules, { size, walls, edges: scene.beside ? 'hero' : 'closed' });
  }

  /** How many ticks it missed on its way through a seam. This is asked once. */
  ticksOwed(entity: LiveEntity): number {
    const { state, limits } = this.#given;
    const track = this.#tracks.get(entity);
    if (track?.since === undefined) return 0;
    const missed = state.tickAt - track.since;
    track.since = undefined;
    entity.hidden = false;
    return missed > limits.seamWaitMs ? 0 : toTicks(state.space.rules, missed / 1000) - 1;
  }

  /** After its hook: sends it on, if that has taken it through a gate. */
  check(entity: LiveEntity): void {
    const { scene } = this.#given.state;
    const track = this.#tracks.get(entity);
    if (!track || !Number.isFinite(entity.x + entity.y)) return;
    const step = { x: entity.x - track.x, y: entity.y - track.y };
    // A pixel narrower, so that it is still in the gate until it has passed.
    const size = { width: entity.width - 1, height: entity.height };
    const passed = scene.beside && seamPassedBy(scene, size, entity);
    const gate = passed?.gate ?? this.#gateMet(entity, track, step);
    if (gate && this.#leave(entity, gate, step, passed?.to)) return;
    if (passed || !isOnMap(scene, { x: entity.x, y: entity.y - entity.height / 2 })) {
      entity.x = clamp(entity.x, entity.width / 2, scene.width - entity.width / 2);
      entity.y = clamp(entity.y, entity.height, scene.height);
    }
    const box = boxAt(entity, entity);
    track.quiet &&= scene.gates.some((gate) => firesOnTouch(gate) && overlaps(box, gate.area));
    entity.gateReached = undefined;
    track.x = entity.x;
    track.y = entity.y;
  }

  tickGhosts(): void {
    for (const ghost of this.ghosts.values()) {
      ghost.x += ghost.step.x;
      ghost.y += ghost.step.y;
      if (--ghost.ticksLeft <= 0) this.ghosts.delete(ghost.id);
    }
  }

  /** For one that is not saved, whose call may come late or twice. */
  isNews({ entity: { id, visit }, leftAt }: Migrant, now: number): boolean {
    const { limits } = this.#given;
    const arrived = (this.#arrived ??= new RecentlyUsed(4 * limits.entitiesPerRoom));
    if (now - leftAt > limits.peerCallMs || arrived.get(`${id} ${visit}`)) return false;
    arrived.set(`${id} ${visit}`, true);
    return true;
  }

  /** Throws if the room cannot take it. */
  arrive({ entity: record, gate: id, along, seam, leftAt, awakeUntil, returns }: Migrant) {
    const { state, limits, room } = this.#given;
    const gate = findGate(state.scene, id);
    const entity = this.#given.restore(record);
    if (returns) this.#shutUntil.set(id, room.now + limits.refusalMs);
    const through = seam && gate?.seam === true;
    if (!through) Object.assign(entity, this.#spotAt(entity, gate, along));
    const track = this.#tracks.get(entity);
    if (track)
      Object.assign(track, { x: entity.x, y: entity.y, since: through ? leftAt : undefined });
    if (track && returns) track.quiet = false;
    // Until it has caught up with its ghost.
    entity.hidden = through && track !== undefined;
    this.#awakeUntil = Math.max(this.#awakeUntil, awakeUntil);
    return { entity, gate: gate && gateAsDrawn(gate) };
  }

  #gateMet(entity: LiveEntity, track: Track, step: Point): Gate | undefined {
    const { gateReached } = entity;
    if (gateReached && !gateReached.seam) return gateReached;
    const from = boxAt(track, entity);
    return this.#given.state.scene.gates.find((gate) => {
      const { x, y } = OUTWARD[gate.side];
      const meant = x * step.x + y * step.y > 0 || !(track.quiet && overlaps(from, gate.area));
      const touched = timeOfTouch(from, step.x, step.y, gate.area) < Infinity;
      return gate.to && firesOnTouch(gate) && touched && meant;
    });
  }

  /** `corner` is that of the scene beyond, if the gate is a seam. */
  #leave(entity: LiveEntity, gate: Gate, step: Point, corner: Point | undefined): boolean {
    const { key, state, limits } = this.#given;
    const to = this.#wayBy(entity, gate);
    if (!to || !gate.to) return false;
    const { record, id, x, y, visit } = entity;
    const along = gate.adjoining ? placeAlong(gate, entity) : undefined;
    const migrant: Migrant = {
      entity: { ...record, x: x - (corner?.x ?? 0), y: y - (corner?.y ?? 0), visit: visit + 1 },
      gate: gate.to.gate,
      along,
      seam: corner !== undefined,
      leftAt: state.tickAt,
      awakeUntil: this.#awakeUntil,
      from: { room: key, gate: gate.id, along },
    };
    const ticksLeft = toTicks(state.space.rules, limits.seamGhostMs / 1000);
    const ghost = merge(entity.picture, { step, ticksLeft });
    const arrived = () => (ghost.ticksLeft = Math.min(ghost.ticksLeft, LAST_TICKS));
    if (!entity.definition.saved) this.#hand(entity, { type: 'migrate', to, migrant, arrived });
    else if (!this.#post(to, migrant)) return false;
    this.#given.takeOut(entity);
    if (corner) this.ghosts.set(id, ghost);
    return true;
  }

  /** One that has been a follower may still be in its player's saved record, and would be in two places. */
  #hand({ wasLed }: LiveEntity, intent: Intent): void {
    const { room, intents } = this.#given;
    if (wasLed) void room.saved().then((saved) => saved && intents.add(intent));
    else intents.add(intent);
  }

  /** False if it has to wait for the room's mail to clear. */
  #post(to: RoomKey, migrant: Migrant): boolean {
    try {
      this.#given.outbox.send([letterWith(migrant, to)]);
      return true;
    } catch (error) {
      if (error instanceof MailError) return false;
      throw error;
    }
  }

  /** Where the gate takes it, unless it is shut to it. */
  #wayBy(entity: LiveEntity, gate: Gate): RoomKey | undefined {
    const { hooks, room, locks } = this.#given;
    const refuses = room.now < (this.#shutUntil.get(gate.id) ?? 0);
    const isShut = refuses || locks.isClosedByOperator(room.scene, gate);
    const to = isShut ? undefined : this.#given.roomBehind(gate);
    const { crosses } = entity.definition;
    if (!to || typeof crosses !== 'function') return gate.requires === undefined ? to : undefined;
    const asked = () => crosses({ room, entity, gate: gateAsDrawn(gate) });
    return hooks.ask(`entities.${entity.kind}.crosses`, undefined, asked) === true ? to : undefined;
  }

  /** If an edit has taken the gate away, the middle of the scene. */
  #spotAt(entity: LiveEntity, gate: Gate | undefined, along: number | undefined): Point {
    const { scene, rules } = this.#given.state.space;
    const space = new Space(scene, rules, { size: { width: entity.width, height: entity.height } });
    const at = gate ? footOf(gate.area) : { x: scene.width / 2, y: scene.height / 2 };
    if (gate && along !== undefined) {
      if (OUTWARD[gate.side].x === 0) at.x = gate.area.x + along;
      else at.y = gate.area.y + along;
    }
    const spot = nearestFreeSpot(space, at) ?? at;
    const stands =
      rules.view === 'platformer' && gate?.side === 'door' && !entity.definition.gait?.flies;
    return (stands && groundUnder(space, spot)) || spot;
  }
}

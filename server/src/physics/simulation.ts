import { type Body, type Joint, World } from 'planck';
import { Space } from '#shared/movement/space';
import type { Rules } from '#shared/rules';
import type { Entity, GameRoom } from '../game/api.ts';
import { DataError } from '../game/data.ts';
import { filterContact, toMetres } from './boxes.ts';
import { effortsOn } from './efforts.ts';
import { type BodyOptions, Part } from './part.ts';
import { buildTerrain } from './terrain.ts';
import { distance } from './track.ts';

/** The Box2D world of one open room. Heroes are not in it: they act on it as forces. */
export class Simulation {
  readonly #room: GameRoom;
  readonly #world: World;
  /** What tracks are fixed to. Unlike the terrain, it outlasts a change of variant. */
  readonly #frame: Body;
  readonly #parts = new Map<Entity, Part>();
  #terrain: Body | undefined;
  /** The scene as a hero meets it. */
  #space: Space;
  #ropes: Joint[] = [];
  #partsChanged = false;
  #ticks = -1;

  constructor(room: GameRoom, rules: Rules) {
    const down = rules.view === 'platformer' ? rules.tuning.gravity * room.scene.tile : 0;
    this.#room = room;
    this.#space = new Space(room.scene, rules);
    this.#world = new World({ gravity: toMetres({ x: 0, y: down }) });
    this.#world.on('pre-solve', filterContact);
    this.#frame = this.#world.createBody();
  }

  /** Each body's entity calls this in each tick. The first call of a tick moves them all. */
  tick(entity: Entity, options: BodyOptions, solid: boolean | 'top'): void {
    const last = this.#ticks;
    this.#ticks = this.#room.ticks;
    if (last !== this.#ticks) this.#advance(last);
    let part = this.#parts.get(entity);
    const known = part !== undefined;
    part ??= new Part(this.#frame, entity, options, solid);
    part.seenAt = this.#ticks;
    if (known) return part.review(this.#room);
    this.#parts.set(entity, part);
    this.#partsChanged = true;
    this.#checkPulls(part);
  }

  travelled(name: string): number {
    let farthest = 0;
    for (const [entity, { track }] of this.#parts) {
      const named = entity.id === name || entity.kind === name;
      if (track && named) farthest = Math.max(farthest, track.shareAt(entity));
    }
    return farthest;
  }

  #advance(lastTick: number): void {
    let disturbed = this.#followScene();
    for (const part of this.#parts.values()) {
      if (part.seenAt === lastTick) continue;
      this.#untie();
      this.#world.destroyBody(part.body);
      this.#parts.delete(part.entity);
      this.#partsChanged = true;
    }
    const parts = [...this.#parts.values()];
    if (this.#partsChanged) this.#tie(parts);
    disturbed ||= this.#partsChanged;
    this.#partsChanged = false;
    for (const part of parts) disturbed = part.read() || disturbed;
    const efforts = effortsOn(parts, this.#room.players, this.#space);
    for (const { part, load } of efforts) {
      disturbed ||= load !== part.load;
      part.load = load;
    }
    if (disturbed) for (const { body } of parts) body.setAwake(true);
    for (const { part, push } of efforts) part.prepare(push);
    if (!parts.some(({ body }) => body.isAwake())) return;
    this.#world.step(this.#space.dt);
    for (const part of parts) part.write();
  }

  /** True if the terrain is new. */
  #followScene(): boolean {
    const { scene } = this.#room;
    const { rules } = this.#space;
    if (this.#terrain && scene.grid === this.#space.scene.grid) return false;
    if (this.#terrain) this.#world.destroyBody(this.#terrain);
    this.#terrain = buildTerrain(this.#world, scene, rules.view === 'platformer');
    this.#space = new Space(scene, rules);
    return true;
  }

  #untie(): void {
    for (const rope of this.#ropes.splice(0)) this.#world.destroyJoint(rope);
  }

  #tie(parts: Part[]): void {
    this.#untie();
    for (const { track, options } of parts) {
      if (!track) continue;
      const [nearest] = parts
        .flatMap((other) => (other.entity.kind === options.pulls && other.track) || [])
        .filter((other) => other !== track)
        .sort((a, b) => distance(a.from, track.from) - distance(b.from, track.from));
      const rope = nearest && this.#world.createJoint(track.ropeTo(nearest));
      if (rope) this.#ropes.push(rope);
    }
  }

  #checkPulls({ entity, options: { pulls } }: Part): void {
    const { scene, entities } = this.#room;
    if (pulls === undefined || scene.markers.some(({ type }) => type === pulls)) return;
    if (entities.some(({ kind }) => kind === pulls)) return;
    throw new DataError(`${entity.id} pulls "${pulls}", and ${scene.id} has none of that kind`);
  }
}

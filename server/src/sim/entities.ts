import type { Limits } from '#shared/limits';
import { Solidity } from '#shared/movement/solids';
import { merge } from '#shared/shapes';
import { boxAt, footOf, overlaps, type Point, type Rect } from '#shared/world/geometry';
import type { Gate } from '#shared/world/gate';
import type { Marker } from '#shared/world/scene';
import type { Entity, GameRoom, Goal, Player, Progress, Queries } from '../game/api.ts';
import { DataError } from '../game/data.ts';
import type { EntityKind } from '../game/entity-kind.ts';
import type { Game } from '../game/prepare.ts';
import type { EntityRecord, Migrant } from '../ports/entities.ts';
import type { Log } from '../ports/ports.ts';
import type { RoomKey } from '../ports/records.ts';
import { Bodies } from './bodies.ts';
import { type EntityHome, LiveEntity, noPlace, type Picture } from './entity.ts';
import { EntityGrid } from './entity-grid.ts';
import { Followers } from './followers.ts';
import type { Hooks } from './hooks.ts';
import type { Intents } from './intents.ts';
import type { Journal } from './journal.ts';
import type { Locks } from './locks.ts';
import { Markers } from './markers.ts';
import { Migrants } from './migrants.ts';
import type { Outbox, PostOffice } from './outbox.ts';
import { Walkers } from './paths/walkers.ts';
import type { Players } from './player.ts';
import { PlayerHandle, type PlayerHandles } from './player-handle.ts';
import { queriesOf } from './queries.ts';
import type { SceneState } from './scene-state.ts';
import type { Solids } from './solids.ts';
import type { Trails } from './trails.ts';

interface Given {
  key: RoomKey;
  game: Game;
  limits: Limits;
  log: Log;
  state: SceneState;
  hooks: Hooks;
  journal: Journal;
  intents: Intents;
  outbox: Outbox;
  post: Pick<PostOffice, 'nextId'>;
  room: GameRoom;
  handles: PlayerHandles;
  locks: Locks;
  solids: Solids;
  players: Players;
  trails: Trails;
  roomBehind(gate: Gate): RoomKey | undefined;
}

/** A hero never overlaps a solid, so it is touched from a pixel away. */
function aroundOf({ x, y, width, height }: Entity): Rect {
  return boxAt({ x, y: y + 1 }, { width: width + 2, height: height + 2 });
}

/** A room's entities: from its markers, spawned, read from its save, or come in from elsewhere. */
export class Entities {
  readonly live = new Map<string, LiveEntity>();
  /** Those that are part of the room's own write. */
  readonly saved = new Set<LiveEntity>();
  readonly queries: Queries;
  readonly markers: Markers;
  readonly followers: Followers;
  readonly migrants: Migrants;
  readonly #given: Given;
  readonly #home: EntityHome;
  readonly #bodies: Bodies;
  #walkers: Walkers | undefined;

  constructor(given: Given) {
    const { state, journal, handles } = (this.#given = given);
    const grid = new EntityGrid<LiveEntity>(state.scene);
    const restore = (record: EntityRecord) => this.restore(record);
    const takeOut = (entity: LiveEntity) => this.#takeOut(entity);
    const refile = (entity: LiveEntity) => this.#refile(entity);
    this.markers = new Markers(
      merge(given, { live: this.live, place: (at: Marker) => this.#place(at) }),
    );
    this.followers = new Followers(merge(given, { restore, takeOut, refile }));
    this.migrants = new Migrants(merge(given, { restore, takeOut }));
    this.#bodies = new Bodies(given);
    this.#home = {
      state,
      journal,
      grid,
      remove: (entity) => this.#remove(entity),
      lead: (entity, player) => this.#lead(entity, player),
      playerOf: (visit) => handles.of(visit),
      changed: (entity) => this.followers.changed(entity),
      spaceFor: (entity) => this.migrants.spaceFor(entity),
      walk: (entity, goal, speed) => this.#walk(entity, goal, speed),
      walkerOf: (entity) => this.#walkers?.of(entity),
    };
    const within = (area: Rect) => grid.within(area).filter(({ frozen }) => !frozen);
    this.queries = queriesOf({ within }, state.scene.tile);
  }

  /** As with players, those that are crossing are left out. */
  all(): Entity[] {
    return [...this.live.values()].filter(({ frozen }) => !frozen).map((entity) => entity.lend());
  }

  /** What clients see: with the ghosts of those that have left, and without those not yet in. */
  get shown(): ReadonlyMap<string, Picture> {
    const { live, followers, migrants } = this;
    if (followers.idle && migrants.idle) return live;
    const shown = new Map<string, Picture>([...migrants.ghosts, ...followers.ghosts]);
    for (const entity of live.values()) if (!entity.hidden) shown.set(entity.id, entity);
    return shown;
  }

  /** Whether a room that was saved and opened again now would have just these. */
  get asPlaced(): boolean {
    const unsaved = [...this.live.values()].filter((one) => !one.led && !this.saved.has(one));
    return this.markers.placeOnly(unsaved);
  }

  spawn(kind: string, at: Point, data: Entity['data'] = {}): Entity {
    const { state, limits } = this.#given;
    const limit = limits.entitiesPerRoom;
    this.#kindOf(kind);
    if (!Number.isFinite(at?.x + at?.y)) throw noPlace(kind, { ...at });
    if (this.live.size >= limit) throw new DataError(`a room holds at most ${limit} entities`);
    const area = boxAt(at, { width: state.scene.tile, height: state.scene.tile });
    return this.#make({ id: this.#newId(kind), type: kind, area }, data);
  }

  /** Throws if this version of the game cannot read it. */
  check({ kind, data }: EntityRecord, saved: boolean): void {
    const known = this.#kindOf(kind);
    if (saved && !known.definition.saved) throw new DataError(`the game does not save a ${kind}`);
    known.open(data);
  }

  /** Brings in one that exists already, so the room's limit is not asked. */
  restore(record: EntityRecord): LiveEntity {
    const kind = this.#kindOf(record.kind);
    if (!Number.isFinite(record.x + record.y)) throw noPlace(record.id, record);
    if (this.live.has(record.id)) throw new DataError(`${record.id} is in the room already`);
    const entity = new LiveEntity(this.#home, kind, record, kind.open(record.data));
    // Its kind has learnt to cross since it was saved.
    if (kind.definition.crosses) this.#setFree(entity);
    return this.#add(entity);
  }

  /** One that comes back has nowhere else to go. */
  hasPlaceFor({ returns }: Migrant): boolean {
    return returns ?? this.live.size < this.#given.limits.entitiesPerRoom;
  }

  /** One has come through a gate by itself. Throws if the room cannot take it. */
  arrive(migrant: Migrant): void {
    const { limits, hooks, room } = this.#given;
    const limit = limits.entitiesPerRoom;
    // A database that has gone back offers the letter again, before this room is closed for it.
    if (this.live.has(migrant.entity.id)) return;
    if (!this.hasPlaceFor(migrant)) throw new DataError(`a room holds at most ${limit} entities`);
    const { entity, gate } = this.migrants.arrive(migrant);
    const { onArrive } = entity.definition;
    if (!onArrive || migrant.returns) return;
    hooks.call(`entities.${entity.kind}.onArrive`, undefined, () =>
      onArrive({ room, entity: entity.lend(), gate }),
    );
  }

  checkPlaces(): void {
    for (const entity of this.live.values()) {
      const error = entity.checkPlace();
      if (!error) continue;
      this.#given.hooks.call(`entities.${entity.kind}`, undefined, () => {
        throw error;
      });
    }
  }

  /** Unless someone is here or watching, only those that cross go on. */
  tick(seen: boolean): void {
    const { migrants } = this;
    if (seen) migrants.stayAwake();
    if (seen && this.#bodies.used) {
      this.checkPlaces();
      this.#bodies.tick();
    }
    migrants.tickGhosts();
    this.#walkers?.startTick();
    for (const entity of [...(seen ? this.live.values() : migrants.movers)]) {
      const { onTick, crosses } = entity.definition;
      if (!crosses) {
        if (onTick) this.#act(entity);
        continue;
      }
      for (let owed = Math.max(0, migrants.ticksOwed(entity)); owed >= 0; owed--) {
        this.#act(entity);
        migrants.check(entity);
      }
    }
    this.#walkers?.endTick();
  }

  /** Stops as soon as a hook has sent the hero away. */
  meet(player: Player, box: Rect, interacts: boolean): void {
    const { hooks, room } = this.#given;
    if (this.live.size === 0) return;
    const around = { x: box.x - 1, y: box.y - 1, width: box.width + 2, height: box.height + 2 };
    // Found beforehand: what a hook spawns is not met by the same press.
    for (const entity of this.#home.grid.within(around)) {
      if (!overlaps(box, entity.solid ? aroundOf(entity) : boxAt(entity, entity))) continue;
      for (const name of interacts
        ? (['onTouch', 'onInteract'] as const)
        : (['onTouch'] as const)) {
        const hook = entity.definition[name];
        if (!hook || !player.playing || !this.#acts(entity)) continue;
        hooks.call(`entities.${entity.kind}.${name}`, player.id, () =>
          hook({ room, player, entity: entity.lend() }),
        );
        // At once, or a second hero on this same tick would take the coin again.
        this.markers.review();
      }
    }
  }

  #act(entity: LiveEntity): void {
    const { hooks, room } = this.#given;
    const { onTick } = entity.definition;
    if (!onTick || !this.#acts(entity)) return;
    hooks.call(`entities.${entity.kind}.onTick`, undefined, () =>
      onTick({ room, entity: entity.lend() }),
    );
  }

  #walk(entity: LiveEntity, goal: Goal, speed: number): Progress {
    if (!this.#has(entity)) return 'no-way';
    const solidsWithin = (area: Rect) =>
      this.#given.solids.all ? this.#home.grid.within(area) : [];
    this.#walkers ??= new Walkers({ ...this.#given, solidsWithin });
    const progress = this.#walkers.walk(entity, entity.definition.gait ?? {}, goal, speed);
    if (progress === 'arrived') entity.gateReached = this.#walkers.of(entity)?.gate;
    return progress;
  }

  #has(entity: LiveEntity): boolean {
    return this.live.get(entity.id) === entity;
  }

  /** One that may be gone does nothing: a coin could otherwise be taken over and over. */
  #acts(entity: LiveEntity): boolean {
    return this.#has(entity) && !entity.frozen && !this.markers.doubts(entity);
  }

  #kindOf(name: string): EntityKind {
    const kind = this.#given.game.entities.get(name);
    if (!kind) throw new DataError(`the game has no entity of the kind "${name}"`);
    return kind;
  }

  #newId(name: string): string {
    return `${name}#${this.#given.post.nextId()}`;
  }

  #place(marker: Marker): LiveEntity {
    const { crosses } = this.#kindOf(marker.type).definition;
    return this.#make(crosses ? { ...marker, id: this.#newId(marker.id) } : marker, {});
  }

  #make({ id, type, area, props }: Marker, data: Entity['data']): LiveEntity {
    const { tile } = this.#given.state.scene;
    const kind = this.#kindOf(type);
    const { size, crosses } = kind.definition;
    const pixels = (given: number | undefined, drawn: number) =>
      Math.max(1, Math.round(given ? given * tile : drawn || tile));
    const record = {
      ...footOf(area),
      id,
      kind: type,
      width: pixels(size?.width, area.width),
      height: pixels(size?.height, area.height),
      facing: 1,
      visit: crosses ? 1 : 0,
      props,
    };
    return this.#add(new LiveEntity(this.#home, kind, record, kind.accept(data)));
  }

  /** It may leave the room from now on, so it needs an id that no marker of another copy has. */
  #setFree(entity: LiveEntity): void {
    if (entity.visit > 0) return;
    const { state, journal } = this.#given;
    const { id, marker, visit } = entity;
    const rename = (fields: Pick<LiveEntity, 'id' | 'marker' | 'visit'>) => {
      if (this.#has(entity) && this.live.delete(entity.id)) this.live.set(fields.id, entity);
      Object.assign(entity, fields);
    };
    journal.note(() => rename({ id, marker, visit }));
    // Its marker may have been edited away since it was saved.
    const marked =
      !id.startsWith(`${entity.kind}#`) || state.scene.markers.some((other) => other.id === id);
    rename({ id: marked ? this.#newId(id) : id, marker: undefined, visit: 1 });
  }

  #lead(entity: LiveEntity, player: Player | null): void {
    if (!this.#has(entity)) throw new DataError(`${entity.id} is no longer in this room`);
    const visit = player === null ? undefined : PlayerHandle.playerOf(player)?.visit;
    if (player !== null && !visit) throw new DataError('an entity follows a player who is here');
    this.#given.journal.run(() => {
      if (visit) this.#setFree(entity);
      this.followers.lead(entity, visit);
    });
  }

  #add(entity: LiveEntity): LiveEntity {
    this.#given.journal.note(() => this.#takeOut(entity));
    this.#putIn(entity);
    return entity;
  }

  #remove(entity: LiveEntity): void {
    if (!this.#has(entity)) return;
    this.followers.lead(entity, undefined);
    this.#given.journal.note(() => this.#putIn(entity));
    this.#takeOut(entity);
  }

  #putIn(entity: LiveEntity): void {
    this.#home.grid.add(entity);
    this.live.set(entity.id, entity);
    this.#refile(entity);
  }

  #takeOut(entity: LiveEntity): void {
    this.live.delete(entity.id);
    this.#home.grid.remove(entity);
    this.#refile(entity);
  }

  /** A follower is its player's: it is not saved with the room, and stands in nobody's way. */
  #refile(entity: LiveEntity): void {
    const { solids } = this.#given;
    const { saved, crosses, body } = entity.definition;
    this.saved.delete(entity);
    solids.remove(entity);
    this.#bodies.remove(entity);
    this.migrants.remove(entity);
    this.#walkers?.remove(entity);
    if (!this.#has(entity)) return;
    entity.solid = entity.led ? Solidity.none : this.#kindOf(entity.kind).solid;
    if (entity.led) return;
    if (saved) this.saved.add(entity);
    if (entity.solid) solids.add(entity);
    if (body) this.#bodies.add(entity, body);
    if (crosses) this.migrants.add(entity);
  }
}

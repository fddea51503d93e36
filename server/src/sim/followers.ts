// Entities that go wherever a hero goes. Each is part of its player's record.
import { messageOf } from '#shared/errors';
import { Phase } from '#shared/hero/hero';
import type { Limits } from '#shared/limits';
import { merge } from '#shared/shapes';
import { boxAt, clamp, type Point } from '#shared/world/geometry';
import { Cell } from '#shared/world/grid';
import { DataError } from '../game/data.ts';
import type { EntityRecord } from '../ports/entities.ts';
import type { Log } from '../ports/ports.ts';
import type { LiveEntity, Picture } from './entity.ts';
import type { Journal } from './journal.ts';
import type { LoadedPlayer, Players, Visit } from './player.ts';
import type { PlayerHandles } from './player-handle.ts';
import type { SceneState } from './scene-state.ts';

/** In tiles, unless its kind has a `leash`. */
const LEASH = 2;

interface Given {
  limits: Limits;
  log: Log;
  state: SceneState;
  players: Players;
  journal: Journal;
  handles: PlayerHandles;
  restore(record: EntityRecord): LiveEntity;
  takeOut(entity: LiveEntity): void;
  /** It has begun or ceased to follow. */
  refile(entity: LiveEntity): void;
}

/** What a room still shows of a follower, for as long as it shows the ghost of its hero. */
interface Ghost extends Picture {
  of: Visit;
  /** From that hero. */
  offset: Point;
  keepsHeight: boolean;
}

export class Followers {
  readonly ghosts = new Map<string, Ghost>();
  readonly #given: Given;
  /** Each with where it was at the last tick, and where its hero was. */
  readonly #all = new Map<LiveEntity, { at: Point; hero: Point; hidden?: boolean }>();

  constructor(given: Given) {
    this.#given = given;
  }

  get idle(): boolean {
    return this.#all.size + this.ghosts.size === 0;
  }

  of(player: LoadedPlayer): LiveEntity[] {
    return [...this.#all.keys()].filter(({ led }) => led?.player === player);
  }

  /** With no `visit`, it is put down. */
  lead(entity: LiveEntity, visit: Visit | undefined): void {
    const { limits, journal, handles, state } = this.#given;
    const before = entity.led;
    if (before?.player === visit?.player) return;
    if (visit) handles.assertWritable(visit.player);
    if ((visit?.player.record.followers?.length ?? 0) >= limits.followers) {
      throw new DataError(`a player has at most ${limits.followers} followers`);
    }
    if (before) this.#write(before.player, entity.id, undefined);
    journal.note(() => this.#tie(entity, before));
    this.#tie(entity, visit);
    if (visit) return this.changed(entity);
    entity.lend();
    // It may be trailing behind the line of a seam.
    entity.x = clamp(entity.x, 0, state.scene.width);
    entity.y = clamp(entity.y, 1, state.scene.height);
  }

  /** Its data has changed. Throws if its player's record is frozen. */
  changed(entity: LiveEntity): void {
    if (entity.led) this.#write(entity.led.player, entity.id, recordOf(entity, entity.led));
  }

  /** For the commit of a crossing: as they stand now, and each a visit further. */
  packed(player: LoadedPlayer): EntityRecord[] | undefined {
    const live = new Map(this.of(player).map((entity) => [entity.id, entity]));
    return player.record.followers?.map((record) => {
      const entity = live.get(record.id);
      return { ...(entity?.led ? recordOf(entity, entity.led) : record), visit: record.visit + 1 };
    });
  }

  /** A hero has been placed. One that cannot be read stays in the record, for the code that can. */
  bring(visit: Visit): void {
    const { log } = this.#given;
    const { player, hero } = visit;
    const own = this.of(player);
    // A client has entered again, and found the same body.
    if (own[0]?.led?.hero === hero) return own.forEach((entity) => this.#tie(entity, visit));
    for (const entity of own) this.#drop(entity);
    for (const record of player.record.followers ?? []) {
      this.ghosts.delete(record.id);
      try {
        // Through a seam it keeps its distance. Anywhere else that spot may be a wall.
        const [dx, dy] = visit.bySeam ? [record.x, record.y] : [0, 0];
        const entity = this.#given.restore({ ...record, x: hero.x + dx, y: hero.y + dy });
        this.#tie(entity, visit);
        entity.hidden = isHidden(visit);
      } catch (error) {
        const facts = { player: player.id, entity: record.id, error: messageOf(error) };
        log.error(facts, 'a follower cannot be read, and is kept');
      }
    }
  }

  /** Its hero has gone offline, or has crossed. */
  leave(visit: Visit): void {
    const { hero } = visit;
    for (const entity of this.of(visit.player)) {
      const offset = { x: entity.x - hero.x, y: entity.y - hero.y };
      if (visit.player.state.visit === visit) {
        this.ghosts.set(
          entity.id,
          merge(entity.picture, {
            of: visit,
            offset,
            keepsHeight: keepsHeight(entity),
          }),
        );
      }
      this.#drop(entity);
    }
  }

  /** After the hooks of a tick. */
  tick(): void {
    for (const ghost of this.ghosts.values()) {
      const { hero, player } = ghost.of;
      if (this.#given.players.shown.get(player.id) !== ghost.of) this.ghosts.delete(ghost.id);
      ghost.x = hero.x + ghost.offset.x;
      if (!ghost.keepsHeight) ghost.y = hero.y + ghost.offset.y;
    }
    for (const [entity, last] of this.#all) {
      const visit = entity.led as Visit;
      const { hero } = visit;
      if (entity.frozen) {
        entity.x += hero.x - last.hero.x;
        if (!keepsHeight(entity)) entity.y += hero.y - last.hero.y;
      } else {
        this.#pull(entity, hero, entity.x === last.at.x && entity.y === last.at.y);
      }
      // A tick longer, since two rooms do not tick in step.
      entity.hidden = isHidden(visit) || (last.hidden ?? entity.hidden);
      last.hidden = isHidden(visit);
      Object.assign(last.at, { x: entity.x, y: entity.y });
      Object.assign(last.hero, { x: hero.x, y: hero.y });
    }
  }

  #pull(entity: LiveEntity, hero: Visit['hero'], stands: boolean): void {
    const { scene, space } = this.#given.state;
    const { leash = LEASH } = entity.definition;
    const [dx, dy] = [hero.x - entity.x, hero.y - entity.y];
    const far = Math.hypot(dx, dy);
    const box = boxAt(entity, entity);
    const outside = entity.x < 0 || entity.x > scene.width || entity.y < 0 || box.y > scene.height;
    // From behind a seam, or out of a wall, it has no path to walk by itself.
    const stuck = stands && (outside || space.has(box, Cell.solid));
    const run = stuck ? space.rules.tuning.runSpeed * scene.tile * space.dt : 0;
    const way = Math.min(far, Math.max(run, far - leash * scene.tile));
    if (way > 0)
      Object.assign(entity, { x: entity.x + (dx * way) / far, y: entity.y + (dy * way) / far });
    if (leash === 0) entity.facing = hero.facing;
    else if (way > 0 && dx !== 0) entity.facing = Math.sign(dx);
  }

  #tie(entity: LiveEntity, visit: Visit | undefined): void {
    entity.led = visit;
    entity.wasLed ||= visit !== undefined;
    entity.hidden = false;
    if (!visit) this.#all.delete(entity);
    else
      this.#all.set(entity, {
        at: { x: entity.x, y: entity.y },
        hero: { x: visit.hero.x, y: visit.hero.y },
      });
    this.#given.refile(entity);
  }

  #drop(entity: LiveEntity): void {
    this.#given.takeOut(entity);
    this.#tie(entity, undefined);
  }

  #write(player: LoadedPlayer, id: string, record: EntityRecord | undefined): void {
    const { handles } = this.#given;
    handles.assertWritable(player);
    const all = new Map(player.record.followers?.map((one) => [one.id, one]));
    if (record) all.set(id, record);
    else all.delete(id);
    handles.change(player, { followers: all.size > 0 ? [...all.values()] : undefined });
  }
}

/** One that stands on the ground does not rise or sink with a hero who crosses in mid-jump. */
function keepsHeight(entity: LiveEntity): boolean {
  const { space, definition } = entity;
  return space.rules.view !== 'top-down' && definition.leash !== 0 && space.onGround(entity);
}

function recordOf(entity: LiveEntity, { hero }: Visit): EntityRecord {
  return { ...entity.record, x: entity.x - hero.x, y: entity.y - hero.y };
}

/** As its hero is, until the room that it left has done showing it. */
function isHidden({ hero }: Visit): boolean {
  return hero.phase === Phase.waiting && (!hero.ready || hero.leavingLeft > 0);
}

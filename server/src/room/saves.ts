import { messageOf } from '#shared/errors';
import type { Limits } from '#shared/limits';
import { merge } from '#shared/shapes';
import type { Clock, Log, Observer, Store } from '../ports/ports.ts';
import {
  type Erasure,
  type Fence,
  isUnchanged,
  type Move,
  type PlayerRecord,
  type RoomRecord,
  type RoomWrite,
  type SavedData,
} from '../ports/records.ts';
import type { PartyChange } from '../ports/roster.ts';
import { type Deferred, deferred, sleep, within } from '../ports/waits.ts';
import type { Outbox } from '../sim/outbox.ts';
import type { LoadedPlayer, Players } from '../sim/player.ts';
import type { SavedEntities } from '../sim/saved-entities.ts';

export const FENCED = 'another node has taken it, or the database has gone back in time';

interface Given {
  clock: Clock;
  limits: Limits;
  log: Log;
  store: Pick<Store, 'write'>;
  observer: Observer;
  players: Players;
  outbox: Outbox;
  /** With none, what is stored stays as it is. */
  data(): SavedData | undefined;
  entities(): SavedEntities | undefined;
  isFull(): boolean;
  keepMs(): number | undefined;
  isClosed(): boolean;
  landed(write: RoomWrite): void;
  /** No write of this room can land any more. */
  failed(why: string): void;
}

/**
 * A room's write order. One write is in flight at a time, and it holds all that has changed in the
 * room, its players, its entities and its mail as of one instant.
 */
export class Saves {
  /** The last try at the write in flight failed. */
  failing = false;
  readonly #given: Given;
  readonly #holder: Omit<Fence, 'seq'>;
  #seq: number;
  #savedData: SavedData | undefined;
  /** Taking a room clears the hint. */
  #savedFull = false;
  readonly #loaded = new Map<string, RoomWrite['loaded'][number]>();
  #gifts: RoomWrite['gifts'] = [];
  #parties: RoomWrite['parties'];
  #erasures: RoomWrite['erasures'];
  #next: Deferred<boolean> | undefined;
  #running = false;
  #withMoves = false;
  #release: 'no' | 'next' | 'taken' = 'no';

  constructor({ key, node, epoch, seq, data }: RoomRecord, given: Given) {
    this.#given = given;
    this.#holder = { key, node, epoch };
    this.#seq = seq;
    const opened = given.data();
    if (opened && isUnchanged(data, opened)) this.#savedData = opened;
  }

  get seq(): number {
    return this.#seq;
  }

  get idle(): boolean {
    return !this.#running;
  }

  get dirty(): boolean {
    const given = this.#given;
    if (given.data() !== this.#savedData || given.isFull() !== this.#savedFull) return true;
    if (given.outbox.size > 0 || given.entities()?.hasChanged(true)) return true;
    for (const player of given.players.loaded.values()) if (player.dirty) return true;
    return false;
  }

  /** Whether a change made now could still be saved. */
  get accepting(): boolean {
    return this.#release !== 'taken' && !this.#given.isClosed();
  }

  /** The next write checks that the database still has the player as it was loaded. */
  recordLoad({ id, crossing }: PlayerRecord): void {
    this.#loaded.set(id, { id, crossing });
  }

  /** Goes with the next write, as does the change of data that the caller has just made. */
  recordGift(player: string, key: string): void {
    this.#gifts.push({ player, key });
  }

  /** Likewise. */
  recordPartyChange(change: PartyChange): void {
    (this.#parties ??= []).push(change);
  }

  /** Likewise. */
  recordErasure(erasure: Erasure): void {
    (this.#erasures ??= []).push(erasure);
  }

  /** True once all that has changed so far is on disk. False if the room closed without knowing. */
  save(): Promise<boolean> {
    this.#withMoves = true;
    return this.commit();
  }

  /** As `save`, but it may leave out the players who have only moved. Their own save is due soon. */
  commit(): Promise<boolean> {
    if (!this.accepting) return Promise.resolve(false);
    this.#next ??= deferred();
    if (!this.#running) {
      this.#running = true;
      // Not at once: the caller's tick should finish first, and others may join this write.
      void Promise.resolve().then(() => this.#run());
    }
    return this.#next.promise;
  }

  /** The last save, which also lets go of the room. */
  release(): Promise<boolean> {
    if (this.#release === 'no') this.#release = 'next';
    return this.save();
  }

  async #run(): Promise<void> {
    for (let next = this.#next; next; next = this.#next) {
      this.#next = undefined;
      next.resolve(await this.#write());
    }
    this.#running = false;
  }

  async #write(): Promise<boolean> {
    const given = this.#given;
    const [data, full] = [given.data(), given.isFull()];
    const players = [...given.players.loaded.values()];
    if (this.#release === 'next') this.#release = 'taken';
    const release = this.#release === 'taken';
    for (const each of players) {
      if (release || !each.visit || each.record !== each.saved) each.settle();
    }
    const changed = players.filter((player) => player.record !== player.saved);
    // Where a hero may stand can depend on the room's data, so the two are never saved apart.
    const withMoves = this.#withMoves || data !== this.#savedData || changed.some(outdatesMove);
    this.#withMoves = false;
    const moved = withMoves ? players.filter((each) => each.movedTo !== each.savedMove) : [];
    const taken = [...changed, ...moved].map((player) => {
      return { player, saved: player.record, savedMove: player.movedTo };
    });
    const outgoing = given.outbox.take();
    const stamp = release || data !== this.#savedData;
    const entities = given.entities()?.take(withMoves, stamp);
    const { key, node, epoch } = this.#holder;
    const write: RoomWrite = {
      key,
      node,
      epoch,
      seq: this.#seq,
      loaded: [...this.#loaded.values()],
      data: data === this.#savedData ? undefined : data,
      moves: release || moved.length > 0 ? movesOf(players) : undefined,
      players: changed.map(({ record, saved }) =>
        record.data === saved.data ? merge(record, { data: undefined }) : record,
      ),
      gifts: this.#gifts.splice(0),
      full: full && !release,
      release,
      parties: this.#parties,
      erasures: this.#erasures,
      mail: outgoing?.mail,
      entities: entities?.rows,
      keepMs: release ? given.keepMs() : undefined,
    };
    this.#parties = this.#erasures = undefined;
    this.#loaded.clear();
    if (!(await this.#land(write))) return false;
    this.#seq++;
    this.#savedData = data;
    this.#savedFull = full;
    for (const { player, ...landed } of taken) Object.assign(player, landed);
    outgoing?.landed();
    entities?.landed();
    given.landed(write);
    return true;
  }

  /** After an unknown outcome it repeats this same write, and no other, until it knows. */
  async #land(write: RoomWrite): Promise<boolean> {
    const { clock, store, observer, limits, log } = this.#given;
    const startedAt = clock.now();
    while (!this.#given.isClosed()) {
      try {
        const outcome = await within(clock, limits.writeMs, store.write(write));
        this.failing = false;
        if (outcome === 'fenced') break;
        observer.committed(clock.now() - startedAt);
        return true;
      } catch (error) {
        if (!this.failing) log.warn({ error: messageOf(error) }, 'a save failed; retrying');
        this.failing = true;
        if (clock.now() - startedAt >= limits.outageMs) break;
        await sleep(clock, limits.writeRetryMs);
      }
    }
    this.#given.failed(this.failing ? 'the database stayed away' : FENCED);
    return false;
  }
}

/** Its saved move would hide the place in its record. A crossing voids that move by itself. */
function outdatesMove({ savedMove, record, saved }: LoadedPlayer): boolean {
  return savedMove !== undefined && record.visit === saved.visit;
}

function movesOf(players: LoadedPlayer[]): Move[] {
  return players.map(({ move }) => move).filter((move) => move !== undefined);
}

// Taking a player's record into a room's memory.
import { messageOf } from '#shared/errors';
import { merge } from '#shared/shapes';
import type { Game } from '../game/prepare.ts';
import { type Refusal, refuse } from '../ports/calls.ts';
import type { Store } from '../ports/ports.ts';
import {
  assertKnownFormat,
  isUnchanged,
  type PlayerRecord,
  type SavedData,
} from '../ports/records.ts';
import { within } from '../ports/waits.ts';
import { LoadedPlayer } from '../sim/player.ts';
import type { Room } from './room.ts';

/**
 * Runs `work` in the player's turn, with the player in memory. Refuses as `stale` if it is not in
 * this room. Nothing else runs between the load and the start of `work`.
 */
export function withPlayer<T>(
  store: Pick<Store, 'readPlayer'>,
  room: Room,
  id: string,
  work: (player: LoadedPlayer) => Promise<T>,
): Promise<T | Refusal> {
  const { clock, limits, players } = room;
  return room.turns.runUnlessBusy(id, async () => {
    const record = players.loaded.has(id)
      ? undefined
      : await within(clock, limits.callMs, store.readPlayer(id));
    if (room.state !== 'open') return refuse('elsewhere');
    // Looked up again: it may have arrived while the database was being read.
    const player = players.loaded.get(id);
    if (player) return work(player);
    if (record?.room !== room.key) return refuse('stale');
    const loaded = load(room, record);
    return loaded instanceof LoadedPlayer ? work(loaded) : loaded;
  });
}

/** Throws if this node cannot read it. */
export function openPlayerData(
  game: Game,
  saved: Pick<PlayerRecord, 'format' | 'data'>,
): SavedData {
  assertKnownFormat(saved.format);
  return game.playerData.open(saved.data);
}

/** From then on no `arrive` can bring in another copy of the player. */
export function load(room: Room, record: PlayerRecord): LoadedPlayer | Refusal {
  try {
    const data = openPlayerData(room.game, record);
    const player = new LoadedPlayer(data === record.data ? record : merge(record, { data }));
    if (!isUnchanged(record.data, data)) player.saved = record;
    room.holds.cancel(record.id);
    room.saves.recordLoad(record);
    room.players.loaded.set(record.id, player);
    return player;
  } catch (error) {
    room.log.error({ player: record.id, error: messageOf(error) }, 'a player cannot be opened');
    return refuse('unreadable', messageOf(error));
  }
}

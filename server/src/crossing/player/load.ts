import { messageOf } from '#shared/errors';
import { type Refusal, refuse } from '../calls.ts';
import { FORMAT, type PlayerRecord } from '../records.ts';
import { Resident } from '../room/resident.ts';
import type { Room } from '../room/room.ts';
import { within } from '../waits.ts';

/**
 * Runs `work` in the player's turn, with the player in memory. Refuses as `stale` if it is not in
 * this room. Nothing else runs between the load and the start of `work`.
 */
export function withPlayer<T>(
  room: Room,
  id: string,
  work: (resident: Resident) => Promise<T>,
): Promise<T | Refusal> {
  return room.turns.run([id], async () => {
    const { clock, store, limits } = room.node;
    const record = room.residents.has(id)
      ? undefined
      : await within(clock, limits.callMs, store.readPlayer(id));
    if (room.state !== 'open') return refuse('elsewhere');
    // Looked up again: it may have arrived while the database was being read.
    const resident = room.residents.get(id);
    if (resident) return work(resident);
    if (record?.room !== room.key) return refuse('stale');
    const loaded = adopt(room, record);
    return loaded instanceof Resident ? work(loaded) : loaded;
  });
}

/** Takes a record into memory. From then on no `arrive` can bring in another copy of it. */
export function adopt(room: Room, record: PlayerRecord): Resident | Refusal {
  try {
    if (record.format > FORMAT)
      throw new Error(`format ${record.format} is newer than this server`);
    const resident = new Resident({ ...record, data: room.game.playerData.open(record.data) });
    room.holds.cancel(record.id);
    room.residents.set(record.id, resident);
    return resident;
  } catch (error) {
    room.log('error', { player: record.id, error: messageOf(error) }, 'a player cannot be opened');
    return refuse('unreadable', messageOf(error));
  }
}

// A room's slow clock: deadlines, regular saves, and the two ways in which it lets go.
import { enterPlayer } from '../player/follow.ts';
import { within } from '../waits.ts';
import { closeLink } from './clients.ts';
import type { Room } from './room.ts';

export function sweepRoom(room: Room, now: number): void {
  if (room.state !== 'open') return;
  const { limits } = room.node;
  room.holds.sweep(now);
  for (const [link, code] of room.links.overdue(now)) closeLink(room, link, code);
  for (const resident of room.residents.values()) {
    const done = !resident.stay && !resident.dirty && !room.turns.has(resident.id);
    if (done) room.residents.delete(resident.id);
  }
  // Early by one sweep, so that no change waits longer than the limit.
  if (now - room.savedAt > limits.saveMs - limits.sweepMs && room.saves.idle) {
    room.savedAt = now;
    if (room.saves.dirty) void room.saves.save();
  }
  const occupants = room.links.size + room.heroes.size + room.holds.size + room.residents.size;
  if (occupants > 0 || !room.turns.idle || !room.saves.idle) room.usedAt = now;
  else if (now - room.usedAt >= limits.idleMs) void drainRoom(room);
}

/** Saves and releases the room, and links each of its players to wherever that opens again. */
export async function drainRoom(room: Room): Promise<void> {
  if (room.state !== 'open') return room.released;
  const { node } = room;
  room.freeze();
  // Bounded, since a crossing may itself be waiting for another room that is draining.
  await settle(room, node.limits.settleMs);
  const saved = await room.saves.release();
  room.letGo();
  if (saved) {
    // Crossings that were in that write still have seats to pass on over their links.
    await settle(room, node.limits.callMs);
    const online = [...room.residents.values()].filter((resident) => resident.stay);
    await Promise.all(
      online.map(async ({ id, record: { session } }) => {
        const answer = await enterPlayer(node, id, { mode: 'resume', session });
        if (answer.ok) room.links.get(id)?.offer(answer.link);
      }),
    );
  }
  room.close();
}

async function settle(room: Room, ms: number): Promise<void> {
  if (!room.turns.idle) await within(room.node.clock, ms, room.turns.settled()).catch(() => {});
}

import { type Answer, type Call, type Refusal, refuse } from '../calls.ts';
import type { Node } from '../node/node.ts';
import { type PlayerRecord, type RoomKey, roomKey, sceneOf } from '../records.ts';

export function lastLeft(record: PlayerRecord, scene: string): RoomKey | undefined {
  return record.left.find((key) => sceneOf(key) === scene);
}

/**
 * Makes the call on copies of a scene until one is not full: the preferred ones in order, then the
 * lowest with space, then a new one. Each room answers for itself, so none is ever over capacity.
 */
export async function askCopies<T extends 'link' | 'hold'>(
  node: Node,
  scene: string,
  call: Call<T>,
  { prefer, skip }: { prefer: (RoomKey | undefined)[]; skip?: RoomKey },
): Promise<{ room: RoomKey; answer: Answer<T> } | { room?: undefined; answer: Refusal }> {
  const { clock, limits } = node;
  const deadline = clock.now() + limits.callMs;
  const tried = new Set([skip]);
  const preferred = prefer.filter((key) => key !== undefined);
  let copy = -1;
  for (let tries = 0; tries < limits.copyTries; tries++) {
    let room = preferred.shift();
    if (room === undefined) {
      const next = copy < 0 ? 0 : await node.router.nextCopy(scene, copy);
      if (next === undefined) return { answer: refuse('unavailable') };
      copy = next;
      room = roomKey(scene, copy);
    }
    if (tried.has(room)) continue;
    tried.add(room);
    if (clock.now() >= deadline) return { answer: refuse('unavailable') };
    const answer = await node.router.call<T>(room, call, deadline - clock.now());
    if (answer.ok || answer.reason !== 'full') return { room, answer };
  }
  return { answer: refuse('full') };
}

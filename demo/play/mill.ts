// The pulley. Weight on the pan lifts the portcullis: a friend's, or for one player the crate's.
import { travelled } from 'waygate/physics';
import type { Room, Thing } from './data.ts';

export function isRaised(room: Room): boolean {
  return travelled(room, 'portcullis') > 0.8;
}

// Masses are in heroes, and tracks in tiles.
export const pan: Thing = { body: { mass: 1, slides: { y: 2 }, pulls: 'portcullis' } };
export const portcullis: Thing = { body: { mass: 1.5, slides: { y: -2 } } };
/** If it is pushed into a corner, it comes back. */
export const crate: Thing = {
  body: { mass: 1, returns: { after: 8, unless: ({ room }) => isRaised(room) } },
};

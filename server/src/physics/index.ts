// waygate/physics: Box2D for entities that have a `body`. Nothing else imports this, or planck.
import type { GameRoom } from '../game/api.ts';
import type { Physics } from '../game/physics.ts';
import { Simulation } from './simulation.ts';

const simulations = new WeakMap<object, Simulation>();

/** For the `physics` of a game. */
export const physics: Physics = (room, rules) => {
  const simulation = new Simulation(room, rules);
  simulations.set(room, simulation);
  return simulation;
};

/**
 * How far along its track the sliding body with this id or kind is, from 0 at its marker to 1. Of
 * several, the farthest counts; with none, it is 0.
 */
export function travelled(room: Pick<GameRoom, 'scene' | 'ticks'>, name: string): number {
  return simulations.get(room)?.travelled(name) ?? 0;
}

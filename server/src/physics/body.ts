import { z } from 'zod';
import type { GameRoom } from '../game/api.ts';
import { validate } from '../game/data.ts';
import type { EntityDefinition } from '../game/define-game.ts';
import type { BodyOptions } from './part.ts';
import { Simulation } from './simulation.ts';

export interface BodyDefinition<P = unknown, R = unknown, G = unknown>
  extends EntityDefinition<P, R, G>,
    BodyOptions<P, R, G> {}

const tiles = z.number().min(-1000).max(1000).optional();
const OPTIONS = z
  .object({
    // Box2D's solver gives way when a body rests on one that is far lighter.
    mass: z.number().min(0.1).max(100),
    slides: z
      .strictObject({ x: tiles, y: tiles })
      .refine(({ x, y }) => Boolean(x || y), 'a track needs an x or a y other than 0'),
    pulls: z.string(),
    returns: z.strictObject({ after: z.number().positive(), unless: z.function().optional() }),
  })
  .partial()
  .refine(({ slides, pulls }) => slides || pulls === undefined, 'only one that slides can pull')
  .refine(({ slides, returns }) => !(slides && returns), 'one that slides cannot return');

const simulations = new WeakMap<object, Simulation>();

/** The definition of an entity that has weight, and is solid unless it says otherwise. */
export function body<P, R, G>(definition: BodyDefinition<P, R, G> = {}): EntityDefinition<P, R, G> {
  const { mass, slides, pulls, returns, solid = true, ...rest } = definition as BodyDefinition;
  const options = { mass, slides, pulls, returns };
  validate(OPTIONS, options, 'body');
  const result: EntityDefinition = {
    ...rest,
    solid,
    onTick({ room, entity }) {
      const simulation = simulations.get(room) ?? new Simulation(room, entity.space.rules);
      simulations.set(room, simulation);
      simulation.tick(entity, options, solid);
      return rest.onTick?.({ room, entity });
    },
  };
  return result as EntityDefinition<P, R, G>;
}

/**
 * How far along its track the sliding body with this id or kind is, from 0 at its marker to 1. Of
 * several, the farthest counts; with none, it is 0.
 */
export function travelled(room: Pick<GameRoom, 'scene' | 'ticks'>, name: string): number {
  return simulations.get(room)?.travelled(name) ?? 0;
}

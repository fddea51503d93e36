import { abuts, standsOn } from '#shared/movement/solids';
import type { Space } from '#shared/movement/space';
import type { Point } from '#shared/world/geometry';
import type { Player } from '../game/api.ts';
import type { Part } from './part.ts';

/** What heroes do to a body, counted in heroes. */
interface Effort {
  part: Part;
  load: number;
  push: Point;
}

/** Heroes weigh on what they stand on, and push what they walk into. */
export function effortsOn(parts: Part[], players: Player[], space: Space): Effort[] {
  const { size } = space;
  const falls = space.rules.view === 'platformer';
  const efforts = parts.map((part) => ({ part, solid: part.solid, load: 0, push: { x: 0, y: 0 } }));
  for (const { hero, input } of players) {
    if (!hero.grounded) continue;
    // With one foot on the floor, the hero would be left there as soon as the body gave way.
    if (falls && !space.onGround(hero)) {
      const under = efforts.filter(({ solid }) => solid && standsOn(solid, size, hero));
      for (const effort of under) effort.load += 1 / under.length;
    }
    for (const { solid, push } of efforts) {
      if (!solid) continue;
      if (abuts(solid, size, hero, 'x', input.moveX)) push.x += input.moveX;
      if (!falls && abuts(solid, size, hero, 'y', input.moveY)) push.y += input.moveY;
    }
  }
  return efforts;
}

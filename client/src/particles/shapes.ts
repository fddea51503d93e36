import type { Point } from '#shared/world/geometry';
import type { ParticlePreset } from './preset.ts';

const STAR_TIPS = 5;
const STAR_WAIST = 0.42;

/**
 * Sets `point` to one of `count` places round an upright outline of radius about 1.
 * Used as velocities, such points keep the outline as it grows.
 */
export function traceOutline({ shape, count }: ParticlePreset, place: number, point: Point): void {
  const along = place / count;
  const turn = 2 * Math.PI * along;
  if (shape === 'heart') {
    point.x = Math.sin(turn) ** 3;
    point.y =
      (5 * Math.cos(2 * turn) + 2 * Math.cos(3 * turn) + Math.cos(4 * turn) - 13 * Math.cos(turn)) /
      16;
  } else if (shape === 'star') {
    const edge = Math.floor(along * 2 * STAR_TIPS);
    const share = along * 2 * STAR_TIPS - edge;
    const from = (edge * Math.PI) / STAR_TIPS;
    const to = from + Math.PI / STAR_TIPS;
    const fromWeight = (1 - share) * (edge % 2 === 0 ? 1 : STAR_WAIST);
    const toWeight = share * (edge % 2 === 0 ? STAR_WAIST : 1);
    point.x = fromWeight * Math.sin(from) + toWeight * Math.sin(to);
    point.y = -fromWeight * Math.cos(from) - toWeight * Math.cos(to);
  } else {
    point.x = Math.sin(turn);
    point.y = -Math.cos(turn);
  }
}

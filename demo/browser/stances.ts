// How the apprentice holds itself in each pose. Angles are radians, clockwise.
import type { SeenHero } from 'waygate/pixi';

export const REST = {
  lean: 0,
  stretch: 1,
  bob: 0,
  frontLeg: 0,
  backLeg: 0,
  nod: 0,
  /** How far the hat has left the head. */
  hatLift: 0,
  hatTip: 0,
  crook: 0,
  scarf: -1.15,
  /** How hard the scarf flaps. */
  wind: 0.08,
};
export type Stance = typeof REST;

function stride(time: number, lean: number): Partial<Stance> {
  const swing = Math.sin(time * 16);
  const legs = { frontLeg: swing * 1.3, backLeg: -swing * 1.3, bob: -Math.abs(swing) * 6 };
  const hatTip = 0.2 * Math.sin(time * 32) - 0.2;
  return { ...legs, lean, nod: -lean / 2, hatTip, crook: 0.14 * swing, scarf: -0.2, wind: 0.45 };
}

export const STANCES: Record<SeenHero['pose'], (time: number) => Partial<Stance>> = {
  hidden: () => ({}),
  idle: (time) => ({
    stretch: 1 + 0.022 * Math.sin(time * 2.6),
    nod: 0.04 * Math.sin(time * 0.9),
    hatTip: 0.07 * Math.sin(time * 2.6 - 1),
  }),
  run: (time) => stride(time, 0.2),
  jump: () => ({
    stretch: 1.13,
    frontLeg: -1,
    backLeg: 0.6,
    nod: -0.2,
    hatTip: -0.4,
    crook: -0.2,
    scarf: -0.9,
  }),
  fall: () => ({
    frontLeg: -0.5,
    backLeg: 0.4,
    nod: 0.12,
    hatLift: 6,
    hatTip: 0.6,
    scarf: 0.7,
    wind: 0.5,
  }),
  climb(time) {
    const reach = Math.sin(time * 11);
    return { lean: 0.08 * reach, frontLeg: reach * 0.6, backLeg: reach * 0.6, crook: -0.3 };
  },
  soar: () => ({
    stretch: 1.24,
    backLeg: 0.4,
    nod: -0.35,
    hatTip: -0.6,
    crook: -0.35,
    scarf: -1.4,
  }),
  dive: () => ({
    stretch: 1.15,
    frontLeg: -0.9,
    backLeg: 0.9,
    hatLift: 14,
    hatTip: 0.9,
    scarf: 1.3,
    wind: 0.6,
  }),
  kneel: () => ({
    lean: 0.3,
    stretch: 0.76,
    bob: 7,
    frontLeg: -1.3,
    backLeg: 1.4,
    nod: 0.3,
    hatLift: -5,
  }),
  'door-in': (time) => stride(time * 0.6, 0),
  'door-out': (time) => stride(time * 0.6, 0),
  vanish: () => ({
    lean: -0.6,
    bob: -10,
    frontLeg: -1,
    backLeg: -0.4,
    hatLift: 22,
    crook: -0.6,
    scarf: 0.6,
  }),
};

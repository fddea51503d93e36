import { Container } from 'pixi.js';
import type { Figure, SeenHero } from 'waygate/pixi';
import { diceOf, times } from './brush.ts';
import * as parts from './hero-parts.ts';
import { ease, FIRELIGHT, flicker, group, light, TILE } from './parts.ts';
import { REST, type Stance, STANCES } from './stances.ts';
import { secondsSince, story } from './story.ts';

const COATS = [
  0xff6a58, 0xffb838, 0x58d890, 0x48b8ff, 0xb888ff, 0xff80b8, 0xf4f0e4, 0x38d8d8, 0xb8dc48,
  0x7888ff,
];
const SCARVES = [0xfff4dc, 0xffd060, 0xe84848];
const JOINTS = Object.keys(REST) as (keyof Stance)[];
const SWING_SECONDS = 0.3;
const HURT_SECONDS = 1.2;

export type Apprentice = Pick<
  SeenHero,
  'name' | 'own' | 'pose' | 'poseProgress' | 'vx' | 'vy' | 'data'
>;

export function apprentice(first: Apprentice, { tile }: { tile: number }): Figure<Apprentice> {
  const rig = assemble(first);
  const stance = { ...REST };
  const pendulum = { angle: 0, speed: 0 };
  let time = first.name.length;
  let airborne = false;
  return {
    view: new Container({ children: [rig.whole], scale: tile / TILE }),
    top: 1.72 * tile,
    update({ pose, poseProgress, vx, vy, own, data }, seconds) {
      if (pose !== 'climb' || vy !== 0) time += seconds;
      if (airborne && (pose === 'idle' || pose === 'run')) stance.stretch = 0.68;
      airborne = pose === 'fall' || pose === 'dive';
      const goal = { ...REST, ...STANCES[pose](time) };
      for (const joint of JOINTS) stance[joint] = ease(stance[joint], goal[joint], 22, seconds);
      const swing = own ? Math.min(1, secondsSince(story.swungAt) / SWING_SECONDS) : 1;
      hold(rig, stance, Math.sin(Math.sqrt(swing) * Math.PI), time);

      // The lantern trails behind a runner, and swings on after a stop.
      const step = Math.min(seconds, 0.05);
      const trail = Math.min(0.7, Math.abs(vx) / tile / 12);
      pendulum.speed += ((trail - pendulum.angle) * 70 - pendulum.speed * 3.5) * step;
      pendulum.angle += pendulum.speed * step;
      rig.lantern.rotation = pendulum.angle - rig.crook.rotation - stance.lean;
      rig.glow.alpha = (data.ember ? 0.7 : 0.48) * flicker(time);

      // Through a door it walks away from the viewer, and back.
      const depth = pose === 'door-in' ? poseProgress : pose === 'door-out' ? 1 - poseProgress : 0;
      const size = 1 - 0.2 * depth;
      rig.whole.scale.set(size / Math.sqrt(stance.stretch), size * stance.stretch);
      rig.whole.alpha = 1 - (pose === 'vanish' ? poseProgress : depth) ** 2;
      const hurt = own ? secondsSince(story.hurtAt) : HURT_SECONDS;
      rig.whole.tint = hurt < HURT_SECONDS && hurt % 0.4 < 0.2 ? 0xff6070 : 0xffffff;
      rig.back.visible = pose === 'door-in' || pose === 'climb';
      rig.face.visible = !rig.back.visible;
      rig.eyes.scale.y = time % 3.7 < 0.12 || pose === 'kneel' || pose === 'vanish' ? 0.2 : 1;
    },
  };
}

function hold(rig: ReturnType<typeof assemble>, stance: Stance, swing: number, time: number): void {
  rig.body.rotation = stance.lean + swing * 0.25;
  rig.body.y = stance.bob - 12;
  rig.frontLeg.rotation = stance.frontLeg;
  rig.backLeg.rotation = stance.backLeg;
  rig.head.rotation = stance.nod;
  rig.hat.y = -25 - stance.hatLift;
  rig.hatTip.skew.x = -stance.hatTip;
  rig.crook.rotation = stance.crook + swing * 1.2;
  let [x, y] = [-10, -25];
  rig.scarf.forEach((end, i) => {
    end.position.set(x, y);
    end.rotation =
      stance.scarf +
      stance.wind * Math.sin(time * (4 + 16 * Math.round(stance.wind + 0.2)) - i * 1.3);
    [x, y] = [x - Math.cos(end.rotation) * 10, y - Math.sin(end.rotation) * 10];
  });
}

function assemble({ name, own }: Apprentice) {
  // By name, so that a player has the same colours on every screen.
  const dice = diceOf(name);
  const [cloth, wool] = [COATS, SCARVES].map((tints) => tints[Math.floor(dice(0, tints.length))]);
  const [coat, brim, hatTip] = [parts.coat(), parts.hat(), parts.hatTip(-2, -18)];
  const [collar, scarf] = [parts.collar(0, -25), times(3, () => parts.scarfEnd())];
  for (const piece of [coat, brim, hatTip]) piece.tint = cloth ?? 0xffffff;
  for (const piece of [collar, ...scarf]) piece.tint = wool ?? 0xffffff;

  const [eyes, back, hat] = [parts.eyes(7.5, -12), parts.backOfHead(), group(brim, hatTip)];
  const face = group(parts.head(), eyes);
  const head = group(face, back, hat);
  head.y = -27;
  const glow = light(FIRELIGHT, own ? 6 : 3.5, 0, 17);
  const lantern = group(glow, parts.lantern());
  lantern.position.set(...parts.HOOK);
  const crook = group(parts.crook(), lantern);
  crook.position.set(16, -13);
  const [frontLeg, backLeg] = [parts.leg(5, -14), parts.leg(-7, -14)];
  const body = group(...scarf, coat, crook, head, collar);
  const whole = group(backLeg, frontLeg, body);
  return {
    whole,
    body,
    frontLeg,
    backLeg,
    head,
    face,
    eyes,
    back,
    hat,
    hatTip,
    scarf,
    crook,
    lantern,
    glow,
  };
}

import { Sprite, Texture } from 'pixi.js';
import { across, box, down, erase, fill, inked, many, stroke, times } from './brush.ts';
import { burn, ease, figure, FIRELIGHT, flame, flicker, group, light, part } from './parts.ts';
import { story } from './story.ts';

const BOWL = -176;

const pillar = part([100, 216, 100, 4], (brush) => {
  const stone = across(brush, -60, 60, '#3c3a60', '#8480ac', '#56547c');
  inked(brush, stone, 'M-52-30Q-30-80-32-140H32Q30-80 52-30z');
  stroke(
    brush,
    '#0004',
    2,
    many(4, (i) => `M${-42 + i * 3} ${-52 - i * 22}H${42 - i * 3}m${-24 - (i % 2) * 26} 0v22`),
  );
  inked(brush, stone, box(-88, -16, 176, 16) + box(-68, -32, 136, 16) + box(-44, -150, 88, 12));
  fill(brush, '#f0b850', 'M0-112q20 26 9 37q-9 8-18 0q-10-13 9-37');
  const bronze = down(brush, BOWL - 30, -150, '#ffd888', '#c08440', '#5a3430');
  inked(brush, bronze, `M-26-150Q-78-156-80-208Q-66-186-52-182H52Q66-186 80-208Q78-156 26-150z`);
});

const ray = part([0, 12, 64, 12], (brush) => {
  brush.filter = 'blur(2px)';
  fill(brush, '#ffc070', 'M0 0L64-8V8z');
  brush.filter = 'none';
  erase(brush, box(0, -12, 64, 24), across(brush, 0, 62, '#0000', '#000a', '#000'));
});

/** In the opening its data says whether it burns; on the summit, the player's does. */
export const beacon = figure((body) => {
  const glow = light(FIRELIGHT, 15, 0, BOWL - 40);
  const beams = times(7, (i) => Object.assign(ray(), { rotation: i * 0.9, blendMode: 'add' }));
  const rays = group(...beams);
  rays.y = BOWL - 40;
  rays.scale.set(9);
  const fires = [-30, 30, 0].map((x) => flame(x, BOWL));
  // Far larger than the screen. It lies under the heroes, so their lanterns are all that is left.
  const night = new Sprite({ texture: Texture.WHITE, tint: 0x080618, anchor: 0.5, scale: 6000 });
  body.addChild(rays, glow, ...fires, pillar(), night);
  let lit: number | undefined;
  return ({ data }, time, seconds) => {
    const goal = Number(data.lit ?? story.progress.finished ?? false);
    lit = ease(lit ?? goal, goal, 2.5, seconds);
    const size = lit;
    fires.forEach((fire, i) => burn(fire, size * (i < 2 ? 1.6 : 2.6), time + i));
    glow.visible = rays.visible = lit > 0.01;
    glow.alpha = 0.8 * lit * flicker(time);
    rays.alpha = 0.35 * lit;
    night.visible = data.lit === false;
    night.alpha = 0.62 * (1 - lit);
    rays.rotation = time / 9;
  };
});

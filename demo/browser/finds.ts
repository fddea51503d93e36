// What stands by the way, and what can be picked up.
import type { Sprite } from 'pixi.js';
import { BLOWS, STARS } from '../contract.ts';
import { down, fill, FLAME, INK, inked, many, oval, rounded, stroke, times } from './brush.ts';
import { burn, ease, figure, FIRELIGHT, flame, flicker, group, light, part } from './parts.ts';
import { story } from './story.ts';

const IRON = '#4c5070';
const WOOD = '#a87850';
const GOLD = '#ffcf58';
const GLASS = 'M-14-118H14L9-86H-9z';

const post = part([26, 144, 26, 4], (brush) => {
  const curls = 'M0-66q-15-2-13-12q3-5 6 0M0-66q15-2 13-12q-3-5-6 0';
  stroke(brush, INK, 6, curls);
  stroke(brush, IRON, 2.5, curls);
  inked(brush, '#6878a8', GLASS);
  inked(
    brush,
    IRON,
    'M-11 0l3-9l5-5L-2-82H-11v-4H11v4H2L3-14l5 5l3 9zM-20-118Q-6-124 0-138Q6-124 20-118z',
    4,
  );
  stroke(brush, '#c8d4f8', 2, 'M-9-113l3 17');
});
const litGlass = part([16, 120, 16, 0], (brush) =>
  fill(brush, down(brush, -118, -86, '#e07830', FLAME), GLASS),
);

export const lamp = figure((body, { id }) => {
  const isLit = () => Number(story.progress.lamps?.includes(id) ?? false);
  const [glow, glass, fire] = [light(FIRELIGHT, 7, 0, -100), litGlass(), flame(0, -90)];
  body.addChild(glow, post(), glass, fire);
  let lit = isLit();
  return (_seen, time, seconds) => {
    lit = ease(lit, isLit(), 6, seconds);
    glow.visible = lit > 0.01;
    glow.alpha = 0.62 * lit * flicker(time);
    glass.alpha = lit;
    burn(fire, 0.55 * lit, time);
  };
});

const seat = part([68, 68, 68, 4], (brush) => {
  const iron =
    'M-46 0q8-12 2-24V-54q-2-10-10-6M46 0q-8-12-2-24V-54q2-10 10-6M-52-24q-12-4-8-14M52-24q12-4 8-14';
  stroke(brush, INK, 9, iron);
  stroke(brush, '#787ca4', 4, iron);
  inked(brush, WOOD, 'M-48-52Q0-64 48-52v7Q0-56-48-45zM-48-39H48v7H-48z', 4);
  inked(brush, '#e0b078', 'M-55-25H55v7H-55z', 4);
});

export const bench = figure((body, { id }) => {
  const [glow, fire] = [light(FIRELIGHT, 4.5, 0, -50), flame(0, -62)];
  body.addChild(glow, seat(), fire);
  return (_seen, time) => {
    const mine = story.progress.bench === id;
    glow.alpha = mine ? 0.55 * flicker(time) : 0.2;
    burn(fire, mine ? 0.4 : 0, time);
  };
});

const board = part([32, 68, 34, 4], (brush) => {
  inked(brush, '#6a4838', 'M-3 0L-4-62H3L4 0z', 4);
  inked(brush, down(brush, -56, -28, '#d0a070', WOOD), 'M-26-54L26-57L28-30L-25-27l2-11l-4-3z', 4);
  stroke(brush, '#5a3828', 2.2, 'M-16-47l12-1m5 0l16-1M-16-38l20-1m5 0h6');
});

export const sign = figure((body) => void body.addChild(board()));

const plank = part([46, 16, 46, 16], (brush) => {
  inked(
    brush,
    down(brush, -10, 10, '#d8a870', '#8a5c40'),
    'M-40-10L40-11l-4 8l5 4l-2 9L-41 11l4-9z',
    4,
  );
  stroke(brush, '#5a3828', 1.5, 'M-16-3h30M-6 4h24');
  fill(brush, INK, oval(-27, 0, 2) + oval(27, 0, 2));
});

export const planks = figure((body) => {
  const posts = [-16, 16].map((x) =>
    Object.assign(plank(x, -96), { rotation: Math.PI / 2, width: 230, tint: 0x907880 }),
  );
  const boards = times(6, (i) => plank(0, -16 - i * 32));
  body.addChild(...posts, ...boards);
  return ({ data }) => {
    const damage = Number(data.hits ?? 0) / BLOWS;
    boards.forEach((one, i) => {
      one.rotation = Math.sin(i * 2.4 + 1) * (0.14 + damage * 0.8);
      one.visible = i !== 2 || damage < 0.5;
    });
  };
});

/** A thing that hovers and shines until it is taken. `shine` gives 0 for gone, and 1 for full. */
function treasure(make: () => Sprite, tint: number, shine: (id: string) => number) {
  return figure((body, { id }) => {
    const [glow, thing] = [light(tint, 4), make()];
    const both = body.addChild(group(glow, thing));
    return (_seen, time) => {
      both.alpha = shine(id);
      both.y = -36 + Math.sin(time * 2.4) * 6;
      thing.rotation = Math.sin(time * 1.7) * 0.18;
      glow.alpha = 0.7 * flicker(time / 3);
    };
  });
}

const brassKey = part([32, 20, 34, 20], (brush) => {
  const path = `${oval(-15, 0, 10)}M-5 0H27v11M17 0v8`;
  stroke(brush, INK, 10, path);
  stroke(brush, GOLD, 5.5, path);
  stroke(brush, '#fff8d8', 2, 'M-22-6q6-7 13-2M0-1H24');
});

const dreamStar = part([36, 36, 36, 36], (brush) => {
  const tips = times(10, (i) => {
    const [turn, reach] = [(i * Math.PI) / 5, i % 2 ? 16 : 34];
    return [Math.sin(turn) * reach, -Math.cos(turn) * reach] as const;
  });
  stroke(brush, '#7a3c88', 5, rounded(tips));
  fill(brush, down(brush, -30, 30, '#fffbe0', GOLD), rounded(tips));
  stroke(
    brush,
    '#7a3c48',
    2,
    many(2, (i) => `M${i * 12 - 9} 0q3 4 6 0`),
  );
});

const coal = part([26, 44, 26, 26], (brush) => {
  inked(
    brush,
    '#ff6a30',
    'M0 22C-28 22-24-6-12-16Q-10-8-6-8Q-8-26 6-40Q6-22 16-12C28 2 20 22 0 22z',
    4,
  );
  fill(brush, GOLD, 'M0 21C-18 20-14 4-2-6Q2-12 3-18C20 2 18 20 0 21z');
  fill(brush, '#fffbe8', oval(1, 12, 7, 8));
});

export const key = treasure(brassKey, 0xffc040, () => Number(!story.progress.key));
export const star = treasure(dreamStar, 0xffe090, (id) =>
  Number(!story.progress.stars?.includes(id)),
);
export const ember = treasure(coal, FIRELIGHT, () => {
  const { ember: taken, stars = [] } = story.progress;
  return taken ? 0 : stars.length === STARS ? 1 : 0.35;
});

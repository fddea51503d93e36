// The Gloam, and what it sheds. Red is for what hurts.
import type { GloamAct } from '../contract.ts';
import {
  around,
  blade,
  type Brush,
  down,
  fill,
  INK,
  inked,
  inside,
  many,
  oval,
  stroke,
  times,
} from './brush.ts';
import { ease, figure, group, light, part } from './parts.ts';

const RED = '#ff4860';
const DANGER = 0xff3050;

const shell = part([36, 44, 42, 6], (brush) => {
  inked(brush, '#2c2238', `${oval(22, -12, 11, 9)}M27-18Q38-22 36-34Q32-24 22-20z`, 4);
  const dome = 'M-29-6C-32-44 22-44 19-6z';
  inked(brush, down(brush, -36, -6, '#a04870', '#38203c'), dome, 4);
  stroke(brush, '#ff98a0', 2, 'M-21-22Q-14-33 0-32');
  stroke(brush, INK, 2, 'M-10-33Q-17-20-14-6M5-32Q1-20 3-6');
  fill(brush, RED, oval(26, -13, 4.5));
  fill(brush, '#fff', oval(27, -14, 1.8));
});
const shin = part([8, 4, 8, 14], (brush) => stroke(brush, INK, 4, 'M0 0l-3 5l3 5'));

export const crawler = figure((body) => {
  const legs = times(4, (i) => shin(i * 12 - 21, -10));
  const [glow, beetle] = [light(DANGER, 2, 8, -18), group(...legs, shell())];
  beetle.pivot.y = beetle.y = -18;
  body.addChild(glow, beetle);
  return ({ data }, time, seconds) => {
    beetle.scale.y = ease(beetle.scale.y, data.stunned ? -1 : 1, 18, seconds);
    beetle.rotation = Math.sin(time * (data.stunned ? 5 : 14)) * (data.stunned ? 0.15 : 0.03);
    glow.alpha = data.stunned ? 0 : 0.45;
    legs.forEach((leg, i) => (leg.rotation = 0.6 * Math.sin(time * 16 + i * 2)));
  };
});

const blob = part([24, 56, 24, 6], (brush) => {
  const drop = 'M0 0C-26 0-20-28-8-36L-6-46L-1-38L4-52L8-36C22-26 24 0 0 0z';
  stroke(brush, RED, 5, drop);
  fill(brush, '#1c1020', drop);
  fill(brush, '#ffd0c0', oval(-6, -16, 2.5, 4) + oval(6, -16, 2.5, 4));
});

export const soot = figure((body) => {
  const drop = blob();
  body.addChild(light(DANGER, 1.8, 0, -20), drop);
  return (_seen, time) => void (drop.skew.x = 0.15 * Math.sin(time * 18));
});

function wing(brush: Brush, outline: string, [x, y, size]: [number, number, number]): void {
  inked(brush, around(brush, [0, 0], 190, '#1c142c', '#3c2c5c', '#7a5490', '#d8a0b0'), outline);
  inside(brush, outline, () => {
    stroke(
      brush,
      '#140e22',
      2,
      many(9, (i) => `M0 0Q${-20 - i * 8} ${i * 6 - 70} ${20 - i * 30} ${i * i * 3 - 190}`),
    );
    stroke(brush, '#e8c0c8', 7, outline);
  });
  inked(brush, '#ffb868', oval(x, y, size, size * 0.85), 4);
  fill(brush, RED, oval(x, y, size * 0.68, size * 0.58));
  fill(brush, INK, oval(x, y, size * 0.2, size * 0.5));
}

const wings = part([180, 176, 30, 30], (brush) => {
  wing(
    brush,
    'M0 0Q-60-70-132-66q-8 14-2 24q-14 8-10 22q-22 16-28 38q22-20 44-16Q-60 22 0 0z',
    [-98, -30, 15],
  );
  wing(brush, 'M4 0Q30-110-62-168q-8 22-26 24q0 20-18 28q6 18-8 34Q-70-30 4 0z', [-52, -98, 23]);
});

const moth = part([100, 110, 120, 50], (brush, dice) => {
  const belly = 'M0-20Q-60-28-94 14Q-46 40 0 22z';
  inked(brush, '#30244c', belly);
  inside(brush, belly, () =>
    stroke(
      brush,
      '#8a68a0',
      4,
      many(4, (i) => `M${-24 - i * 16}-26q-14 26 2 60`),
    ),
  );
  stroke(brush, INK, 5, 'M-6 22l-10 12l6 10M12 24l2 12l10 8M30 18l14 10l2 14');
  const tufts = many(18, (i) =>
    blade(10 + Math.cos(i) * 18, Math.sin(i) * 14 - 4, 22, dice(-22, -8), Math.sin(i) * 20),
  );
  inked(brush, '#d8c8e0', tufts);
  fill(brush, '#d8c8e0', oval(12, -2, 26, 24));
  for (const lean of [0.35, 0.9]) {
    const at = (i: number) => `${46 + i * 2 + i * i * lean * 0.6} ${-20 - i * (10 - lean * 3)}`;
    const barbs = many(
      7,
      (i) => `M${at(i + 2)}l${lean * 5 - 9}-7M${at(i + 2)}l${11 - lean * 3} ${lean * 5 - 4}`,
    );
    const feather = `M${at(0)}${many(10, (i) => `L${at(i)}`)}${barbs}`;
    stroke(brush, INK, 6, feather);
    stroke(brush, '#e8c0c8', 2.5, feather);
  }
  inked(brush, '#241a38', oval(44, -2, 22, 21));
});

const glare = part([22, 14, 22, 14], (brush) => {
  fill(brush, '#fff', 'M-17-9L1-1Q-2 11-11 8Q-19 4-17-9zM17-8L6-1Q7 9 13 7Q19 3 17-8z');
});

/** Beats a second, how wide they are, how far the wings are raised, and the tilt of the body. */
const FLIGHT: Record<
  GloamAct,
  { beats: number; sweep: number; raised: number; tilt: number; eyes: number }
> = {
  sleep: { beats: 0.25, sweep: 0.04, raised: 0.7, tilt: 0.1, eyes: 0x584868 },
  hover: { beats: 2.2, sweep: 0.45, raised: 0.7, tilt: -0.25, eyes: DANGER },
  aim: { beats: 6, sweep: 0.15, raised: 1, tilt: 0.2, eyes: DANGER },
  swoop: { beats: 5, sweep: 0.1, raised: 0.4, tilt: 0.08, eyes: DANGER },
  rest: { beats: 0.8, sweep: 0.08, raised: 0.3, tilt: 0.2, eyes: 0xffe090 },
  hit: { beats: 8, sweep: 0.4, raised: 0.7, tilt: -0.6, eyes: 0xffffff },
  flee: { beats: 4, sweep: 0.55, raised: 0.6, tilt: -0.5, eyes: DANGER },
};

const pip = part([12, 12, 12, 12], (brush) => inked(brush, '#fff', 'M0-9L7 0L0 9L-7 0z', 4));

export const gloam = figure((body) => {
  const [far, near, eyes, aura] = [
    wings(14, -14),
    wings(2, -10),
    glare(47, -2),
    light(DANGER, 7, 0, -60),
  ];
  Object.assign(far, { tint: 0x8878a0, rotation: 0.45 });
  const whole = group(far, moth(), near, eyes);
  const health = group();
  body.addChild(aura, whole, health);
  let [phase, raised] = [0, 0.4];
  return ({ data }, _time, seconds) => {
    const act = (data.act as GloamAct | undefined) ?? 'sleep';
    const flight = FLIGHT[act];
    phase += seconds * flight.beats * 2 * Math.PI;
    raised = ease(raised, flight.raised, 8, seconds);
    near.scale.y = raised + flight.sweep * Math.sin(phase);
    far.scale.y = raised + flight.sweep * Math.sin(phase - 0.5);
    whole.y = -44 + flight.sweep * 12 * Math.sin(phase);
    whole.rotation = ease(whole.rotation, flight.tilt, 8, seconds);
    // Gold says: strike now.
    eyes.tint = aura.tint = flight.eyes;
    aura.alpha = act === 'hover' ? 0.35 : 0.7;

    const most = Number(data.of ?? 0);
    while (health.children.length < most) health.addChild(pip(0, -220));
    health.children.forEach((one, i) => {
      one.visible = i < most;
      one.x = (i - (most - 1) / 2) * 22;
      one.tint = i < Number(data.health) ? DANGER : 0x403850;
    });
  };
});

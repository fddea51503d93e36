// The apprentice. What is white here takes the player's colour.
import { across, down, fill, INK, inked, oval, stroke } from './brush.ts';
import { part } from './parts.ts';

const BRASS = '#f0b850';
const SKIN = '#ffe6c8';
const HAIR = '#4a2c34';

export const leg = part([8, 6, 12, 18], (brush) => {
  inked(brush, '#54404c', 'M-2.5 0h5v9q6 0 6 4.5h-11z', 3.5);
});

export const coat = part([26, 34, 24, 10], (brush) => {
  const cloth = across(brush, -18, 12, '#8c88a4', '#e0e0e8', '#fff');
  inked(brush, cloth, 'M-8-27Q-16-14-20 1Q-10 5-2 3Q8 6 17 1Q14-16 9-27z', 4);
  stroke(brush, '#0004', 1.6, 'M6-20Q8-8 7 3M-7-12L-10 1');
});

export const collar = part([18, 10, 18, 12], (brush) => {
  inked(brush, '#fff', 'M-12-5Q0-1 12-5Q16 0 12 3Q0 8-12 3Q-15-1-12-5z', 3.5);
});

export const scarfEnd = part([18, 8, 6, 8], (brush) => {
  stroke(brush, INK, 3, 'M0-3.5H-13M0 3.5H-13');
  stroke(brush, '#fff', 6.5, 'M0 0H-12');
});

export const head = part([24, 36, 24, 6], (brush) => {
  inked(brush, down(brush, -26, 0, '#e0a890', SKIN, SKIN), oval(1, -14, 17, 14.5), 4);
  fill(brush, HAIR, 'M-17-8Q-22-30 0-30Q18-30 19-18L11-22L8-19L2-23L-4-18L-7-20Q-7-8-12-3z');
  fill(brush, '#ff907880', oval(-1, -6, 3.6, 2.2) + oval(15, -6.5, 2.2, 2));
  stroke(brush, '#8a4440', 1.2, 'M6-5q2 1.5 4 0');
});

export const backOfHead = part([24, 36, 24, 6], (brush) => {
  inked(brush, HAIR, oval(0, -14, 17, 14.5), 4);
});

export const eyes = part([10, 7, 10, 7], (brush) => {
  fill(brush, INK, oval(-5, 0, 2.6, 4.2) + oval(5, 0, 2.3, 4));
  fill(brush, '#fff', oval(-4.2, -1.7, 1) + oval(5.7, -1.7, 0.9));
});

export const hat = part([34, 26, 34, 12], (brush) => {
  const felt = across(brush, -22, 14, '#8c88a4', '#e0e0e8', '#fff');
  inked(brush, felt, 'M-29 6Q-24-1-15-3L-10-19H6L14-4Q24-4 29 0Q4 1-29 6z', 4);
  fill(brush, '#0007', 'M-15-3L-13.5-8Q0-7 11.5-9L14-4Q0-2-15-3z');
});

export const hatTip = part([34, 26, 14, 6], (brush) => {
  const line = 'M-8 1Q-10-8-24-5Q-17-22-4-16Q4-11 8 1';
  stroke(brush, INK, 4, line);
  fill(brush, across(brush, -22, 14, '#8c88a4', '#e0e0e8', '#fff'), `${line}v3h-16z`);
});

/** Its joint is the hand, and the lantern hangs at `HOOK`. */
export const crook = part([12, 52, 34, 22], (brush) => {
  const wood = 'M-5 16L12-36Q16-48 24-44Q28-41 26-36';
  stroke(brush, INK, 6.5, wood);
  stroke(brush, '#c08c58', 3, wood);
  inked(brush, SKIN, oval(0, 0, 3.8), 3);
});
export const HOOK = [26, -37] as const;

export const lantern = part([13, 4, 13, 30], (brush) => {
  stroke(brush, INK, 2, 'M0 0v6');
  inked(brush, down(brush, 10, 24, '#ffc860', '#fffbe8'), 'M-6 10Q-10 18-5 24H5Q10 18 6 10z', 3.5);
  inked(brush, BRASS, 'M-7 10L0 5L7 10zM-5 24H5v2H-5z', 2.5);
});

import { waitingHero } from '../hero/hero.ts';
import { DEFAULT_RULES } from '../rules.ts';
import { defineWorld } from '../world/define-world.ts';
import { NO_INPUT } from './body.ts';
import { platformer } from './platformer.ts';
import { Space } from './space.ts';
import { topDown } from './top-down.ts';

function hold(step, map, from, buttons) {
  const scene = defineWorld({ scenes: { room: { map } } }).scenes.get('room');
  const body = waitingHero(from, 1, 0);
  const space = new Space(scene, DEFAULT_RULES);
  for (let tick = 0; tick < 60; tick++) step(body, { ...NO_INPUT, ...buttons }, space);
  return body;
}

describe('a gap of one tile', () => {
  const doorway = '@.#..\n..#..\n.....\n..#..';

  test.each([41, 44, 52, 55])('leads in a hero seen from above whose feet are at %d', (y) => {
    expect(hold(topDown, doorway, { x: 8, y }, { moveX: 1 }).x).toBe(75);
  });

  test('does not draw in a hero who walks at the wall beside it', () => {
    expect(hold(topDown, doorway, { x: 8, y: 32 }, { moveX: 1 })).toMatchObject({ x: 27, y: 32 });
  });

  test('lets a hero climb a ladder through a floor without lining up, and stand on top', () => {
    const body = hold(platformer, '@..\n#H#\n.H.\n###', { x: 16, y: 48 }, { moveY: -1 });
    expect(body).toMatchObject({ y: 16, grounded: true });
  });

  test('lets a swimmer into a side tunnel', () => {
    const map = '@####\n~####\n~####\n~~~~~\n~####\n~####';
    expect(hold(platformer, map, { x: 11, y: 58 }, { moveX: 1 }).x).toBe(75);
  });
});

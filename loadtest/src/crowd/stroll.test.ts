import { heroAtPoint } from '#shared/hero/entry';
import { DEFAULT_RULES } from '#shared/rules';
import { defineWorld } from '#shared/world/define-world';
import { commonScenes, strolling } from './stroll.ts';

const room = (more = {}) => ({
  map: '.D..\n####',
  gates: { door: { at: 'D', to: 'square.door_inn' } },
  ...more,
});
const world = defineWorld({
  scenes: {
    vault: room(),
    home: room({ map: '.D@.\n####', copies: 'player' }),
    inn: room(),
    lift: room(),
    film: room({ kind: 'cutscene', next: { to: 'square.door_inn', seconds: 1 } }),
    square: {
      map: '.A..B..C..D..E..\n################',
      gates: {
        door_inn: { at: 'A', to: 'inn.door' },
        door_vault: { at: 'B', to: 'vault.door', requires: 'key' },
        door_home: { at: 'C', to: 'home.door' },
        door_lift: { at: 'D', to: 'lift.door', group: true },
        door_film: { at: 'E', to: 'film.door' },
      },
    },
  },
});

test('bots are put in shared scenes, the nearest to the start first', () => {
  expect(commonScenes(world).map(({ id }) => id)).toEqual(['square', 'inn', 'vault', 'lift']);
});

test('a bot wishes for no lock, group gate, private scene or cutscene, even if they are open', () => {
  const scene = world.scenes.get('square');
  const hero = heroAtPoint(scene, DEFAULT_RULES, { x: 100, y: 16 }, { visit: 1, facing: 1 }, 0);
  const wishes = strolling(() => world);
  const terrain = { scene, rules: DEFAULT_RULES, closed: new Set() };
  const goals = Array.from({ length: 5000 }, () => wishes(hero, terrain)).flat();
  expect(new Set(goals.map((goal) => goal.gate ?? 'a stroll'))).toEqual(
    new Set(['door_inn', 'a stroll']),
  );
});

import { defineWorld } from './define-world.ts';
import { sideFromId } from './gate.ts';
import { ring } from './ring.ts';

const one = (scene) => defineWorld({ scenes: { hall: scene } });

test('a text grid becomes cells, gates, markers and a start', () => {
  const { scenes, start } = one({
    map: `
      <.o.o
      <@-~H
      ##^##`,
    gates: { left1: { at: '<', to: 'the.yard.right', delay: 1 } },
    markers: { o: 'coin' },
  });
  const hall = scenes.get('hall');
  expect(start).toEqual({ scene: 'hall', x: 24, y: 32 });
  expect(hall).toMatchObject({ width: 80, height: 48, grid: { cells: '.......-~H##^##' } });
  expect(hall.gates).toEqual([
    {
      id: 'left1',
      side: 'left',
      area: { x: 0, y: 0, width: 16, height: 32 },
      to: { scene: 'the.yard', gate: 'right' },
      delay: 1,
    },
  ]);
  expect(hall.markers.map(({ id }) => id)).toEqual(['start1', 'coin1', 'coin2']);
});

test.each([
  ['left1', 'left'],
  ['bot2', 'bottom'],
  ['door_inn', 'door'],
  ['door_top_floor', 'door'],
  ['RightExit', 'right'],
  ['room_grimm', undefined],
])('the side of %s is %s', (id, side) => expect(sideFromId(id)).toBe(side));

test.each([
  [{ map: '@.\n#' }, 'scene "hall": row 2 is 1 wide, and the first is 2'],
  [{ map: '@?' }, 'row 1 has "?", which is not defined'],
  [{ map: '..' }, 'a world needs one start (@), and this has 0'],
  [{ map: '@g', gates: { exit: { at: 'g' } } }, 'gate "exit" needs a side'],
  [{ map: '@.', gates: { left: { at: '<' } } }, 'gate "left" is not in the map'],
  [{ map: '@<', gates: { left: { at: '<', to: 'yard' } } }, 'not of the form scene.gate'],
  [{ map: '@#', markers: { '#': 'coin' } }, 'the character "#" has two meanings'],
  [{ map: '@.', variants: { after: '...' } }, 'variant "after" is not 2 by 1'],
])('a mistake is named: %j', (scene, message) => expect(() => one(scene)).toThrow(message));

test('a ring is a loop of scenes 20 tiles wide, starting 4 tiles from the left edge', () => {
  const { scenes, start } = ring(3);
  expect(start).toMatchObject({ scene: 'ring0', x: 64 });
  expect(
    [...scenes.values()].map(({ width, gates }) => [width, ...gates.map(({ to }) => to.scene)]),
  ).toEqual([
    [320, 'ring2', 'ring1'],
    [320, 'ring0', 'ring2'],
    [320, 'ring1', 'ring0'],
  ]);
});

import fc from 'fast-check';
import { DEFAULT_LIMITS } from '#shared/limits';
import { Space } from '#shared/movement/space';
import { DEFAULT_RULES } from '#shared/rules';
import { defineWorld } from '#shared/world/define-world';
import { boxAt, footOf, overlaps } from '#shared/world/geometry';
import { Cell } from '#shared/world/grid';
import { Regions } from '../../game/regions.ts';
import { SceneState } from '../scene-state.ts';
import { Walkers } from './walkers.ts';

/** A walker at `@`, and a goal at `*`. */
function rig(map, options = {}) {
  const { view = 'platformer', gait = {}, size = 12, limits, others, change, ...more } = options;
  const world = defineWorld({
    scenes: { a: { map, markers: { '*': 'goal' }, ...more }, ...others },
  });
  const scene = change?.(world.scenes.get('a')) ?? world.scenes.get('a');
  const rules = { ...DEFAULT_RULES, view };
  const state = new SceneState(scene, rules, {});
  const solids = [];
  const walkers = new Walkers({
    key: 'a#0',
    game: { world, rules, regions: new Regions({}) },
    limits: { ...DEFAULT_LIMITS, ...limits },
    state,
    solidsWithin: (area) => solids.filter((solid) => overlaps(area, boxAt(solid, solid))),
  });
  const box = { width: size, height: size };
  const space = new Space(scene, rules, { size: box, walls: scene.gates.map(({ area }) => area) });
  const make = () => ({ ...box, x: world.start.x, y: world.start.y, facing: 1, space });
  const mover = make();
  const marker = scene.markers.find(({ type }) => type === 'goal');
  const goal = marker && footOf(marker.area);
  const tick = (to = goal, movers = [mover]) => {
    state.ticks++;
    walkers.startTick();
    const progress = movers.map((one) => walkers.walk(one, gait, to, 4));
    walkers.endTick();
    return progress;
  };
  const trail = [];
  /** Until it is there or gives up, and checks each tick of the way. */
  const go = (to = goal) => {
    for (let ticks = 0; ticks < 2000; ticks++) {
      const { x, y } = mover;
      const [progress] = tick(to);
      trail.push({ x: mover.x, y: mover.y });
      const body = new Space(state.scene, gait.flies ? { ...rules, view: 'top-down' } : rules, {
        size: box,
      });
      if (body.touches(mover, Cell.solid)) return 'in a wall';
      if (!gait.flies && body.touches(mover, Cell.hazard)) return 'hurt';
      if (Math.abs(mover.x - x) > 4.3 || Math.abs(mover.y - y) > 13) return 'teleported';
      if (progress === 'arrived' || progress === 'no-way') return progress;
    }
    return 'stuck';
  };
  return { state, walkers, solids, mover, make, goal, tick, go, trail };
}

const place = ({ x, y }) => ({ x, y });

const WAYS = {
  'falls off a ledge': '@...\n##..\n....\n*...\n####',
  'jumps onto a ledge': '....*\n...##\n...##\n...##\n@..##\n#####',
  'jumps over a pit': '.........\n.........\n.........\n.........\n@.......*\n##.....##',
  'jumps over spikes': `${'.......\n'.repeat(5)}@.^^^.*\n#######`,
  'jumps round an overhang': '.*...\n###..\n.....\n@....\n#####',
  'jumps up through a platform, and on': '#*#\n#-#\n#.#\n#.#\n#-#\n#.#\n#@#\n###',
  'drops through a platform': '#@#\n#-#\n#.#\n#*#\n###',
  'climbs a ladder': `*..\n#H#\n${'#H#\n'.repeat(6)}@H.\n###`,
  'climbs down a ladder': `@..\n#H#\n${'#H#\n'.repeat(6)}^H*\n###`,
  'jumps to a hanging ladder': `..*\n#H#\n${'#H#\n'.repeat(6)}...\n@..\n###`,
  'swims under a wall': '@.#.*\n#~#~#\n#~#~#\n#~~~#\n#####',
  'starts in the air': '@...\n....\n....\n...*\n####',
};

test.each(Object.entries(WAYS))("a platformer's walker %s", (_, map) => {
  for (const size of [12, 16]) {
    const { go, mover, goal } = rig(map, { size });
    expect([go(), place(mover)]).toEqual(['arrived', goal]);
  }
});

test('a gait says what it cannot do, and one that flies needs no ground', () => {
  const ledge = WAYS['jumps onto a ledge'];
  expect(rig(ledge, { gait: { jumpHeight: 3 } }).go()).toBe('no-way');
  expect(rig(ledge, { gait: { jumpHeight: 4 } }).go()).toBe('arrived');
  expect(rig(ledge, { gait: { jumpHeight: 0, flies: true } }).go()).toBe('arrived');
  expect(rig(WAYS['jumps over spikes'], { gait: { jumpHeight: 0 } }).go()).toBe('no-way');
  expect(rig(WAYS['climbs a ladder'], { gait: { climbs: false } }).go()).toBe('no-way');
  expect(rig(WAYS['climbs a ladder'], { gait: { jumpHeight: 0 } }).go()).toBe('arrived');
});

test('it walks up a slope and down again, with no jump', () => {
  const slopes = [{ left: { x: 32, y: 48 }, right: { x: 96, y: 16 } }];
  const change = (scene) => ({ ...scene, grid: { ...scene.grid, slopes } });
  const hill = rig('.......*\n....####\n@.######\n########', { gait: { jumpHeight: 0 }, change });
  const start = place(hill.mover);
  expect([hill.go(), place(hill.mover)]).toEqual(['arrived', hill.goal]);
  expect([hill.go(start), place(hill.mover)]).toEqual(['arrived', start]);
});

test('one that is no longer told to walk still lands', () => {
  const { tick, mover, walkers, state } = rig(WAYS['jumps over a pit']);
  const { y } = mover;
  while (mover.y === y) tick();
  for (let i = 0; i < 30; i++, state.ticks++) walkers.endTick();
  expect(place(mover)).toEqual({ x: 7.5 * 16, y });
});

const randomMap = (cells) =>
  fc.array(fc.constantFrom(...cells), { minLength: 118, maxLength: 118 }).chain((all) =>
    fc.tuple(fc.nat(118), fc.nat(119)).map(([start, goal]) => {
      const placed = all.toSpliced(start, 0, '@').toSpliced(goal, 0, '*').join('');
      return `${placed.replace(/.{12}/g, '$&\n')}${'#'.repeat(12)}`;
    }),
  );

test('top-down, it gets there exactly if a flood would', () => {
  const floods = (map) => {
    const cells = [...map];
    const open = [cells.indexOf('@')];
    for (const at of open) {
      if (cells[at] === '*') return true;
      if (!'.@'.includes(cells[at] ?? '#')) continue;
      cells[at] = '#';
      open.push(at - 1, at + 1, at - 13, at + 13);
    }
    return false;
  };
  const property = fc.property(randomMap('......##^'), fc.constantFrom(6, 16), (map, size) => {
    const { go, mover, goal } = rig(map, { view: 'top-down', size });
    const progress = go();
    expect(progress === 'arrived' ? place(mover) : progress).toEqual(floods(map) ? goal : 'no-way');
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('in a platformer, a path that is found can be walked to its end', () => {
  let walked = 0;
  const property = fc.property(
    randomMap('.........###-H~^'),
    fc.constantFrom(6, 12, 16),
    (map, size) => {
      const { go, tick, mover, walkers } = rig(map, { size });
      for (let i = 0; i < 100 && tick()[0] === 'searching'; i++);
      fc.pre(walkers.of(mover).path.length > 0 && !mover.space.touches(mover, Cell.hazard));
      walked++;
      expect(go()).toBe('arrived');
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
  expect(walked).toBe(60);
});

test('a body takes only the gaps that it fits, also on a grid finer than the tiles', () => {
  const map = '.......\n.@.#.*.\n...#...\n...#...\n.......\n.......';
  const lowest = (options) => {
    const { go, trail } = rig(map, { view: 'top-down', ...options });
    return [go(), Math.round(Math.max(...trail.map(({ y }) => y)))];
  };
  expect(lowest({ size: 16 })).toEqual(['arrived', 32]);
  expect(lowest({ size: 30 })).toEqual(['arrived', 96]);
  // A wall two pixels thick, with a gap at its foot.
  const cells = Array.from({ length: 48 }, (_, row) =>
    (row < 40 ? '#' : '.').padStart(25, '.').padEnd(56, '.'),
  );
  const change = (scene) => ({
    ...scene,
    grid: { size: 2, cols: 56, rows: 48, cells: cells.join('') },
  });
  expect(lowest({ size: 4, change })).toEqual(['arrived', 88]);
});

test('it goes round gates and solid entities, and finds another way when one is put in its path', () => {
  const map = '@.T.*\n.....\n.###.\n.....';
  const gates = { trap: { at: 'T', side: 'door', onTouch: true, to: 'a.trap' } };
  const { go, tick, trail, solids, state } = rig(map, { view: 'top-down', gates });
  expect(tick()).toEqual(['walking']);
  solids.push({ x: 40, y: 32, width: 16, height: 16, solid: 2 });
  expect(go()).toBe('arrived');
  const shut = [state.scene.gates[0].area, boxAt(solids[0], solids[0])];
  const crossed = trail.filter((at) =>
    shut.some((area) => overlaps(boxAt(at, { width: 12, height: 12 }), area)),
  );
  expect(crossed).toEqual([]);
});

test('it goes on from wherever the game puts it, and through a wall that a variant opens', () => {
  const { go, tick, mover, goal, state } = rig('@...#.*\n#######', {
    variants: { open: '.......\n#######' },
  });
  expect(go()).toBe('no-way');
  state.show('open');
  for (let i = 0; i < 20; i++) tick();
  mover.x = 9;
  expect([go(), place(mover)]).toEqual(['arrived', goal]);
});

test.each([
  ['right', '@...G\n#####'],
  ['top', '...G\n....\n....\n@...\n####'],
  ['bottom', '@...\n###.\n###.\n###G'],
  ['door', '@..G.\n#####'],
])('a path ends in the area of a %s gate', (side, map) => {
  const { go, mover, state } = rig(map, { gates: { out: { at: 'G', side, to: 'a.out' } } });
  expect(go({ gate: 'out' })).toBe('arrived');
  expect(overlaps(boxAt(mover, mover), state.scene.gates[0].area)).toBe(true);
});

test('toward a scene it takes the fewest gates that no wall parts, and a gate that it can get to', () => {
  const hall = (map, left, right) => ({
    map: `${map}\n#####`,
    gates: { left: { at: '<', to: left }, right: { at: '>', to: right } },
  });
  const exitOf = (map, short) => {
    const others = {
      short: hall(short, 'far.right', 'a.left'),
      long: hall('<...>', 'a.right', 'longer.left'),
      longer: hall('<...>', 'long.right', 'far.left'),
      far: hall('<...>', 'longer.right', 'short.left'),
      apart: { map: '.\n#' },
    };
    const { gates } = hall('', 'short.right', 'long.left');
    const { go, mover, state } = rig(map, { gates, others, gait: { jumpHeight: 0 } });
    expect([go({ scene: 'apart' }), go({ scene: 'a' }), go({ scene: 'far' })]).toEqual([
      'no-way',
      'arrived',
      'arrived',
    ]);
    return state.scene.gates.find(({ area }) => overlaps(area, boxAt(mover, mover))).id;
  };
  expect(exitOf('<..@>\n#####', '<...>')).toBe('left');
  expect(exitOf('<@..>\n#####', '<.#.>')).toBe('right');
  expect(exitOf('<.@.>\n#.###', '<...>')).toBe('right');
});

test('searches share a budget for each tick, and a hopeless one does not hold up the others', () => {
  const map = `@${'.'.repeat(57)}#*\n${`${'.'.repeat(58)}##\n`.repeat(59)}`;
  const ticksToGiveUp = (searchSteps) => {
    const { tick } = rig(map, { view: 'top-down', limits: { searchSteps } });
    let ticks = 1;
    while (tick()[0] === 'searching') ticks++;
    return ticks;
  };
  // It has to look at 58 × 60 spots.
  expect([ticksToGiveUp(100), ticksToGiveUp(1000)]).toEqual([35, 4]);

  const { tick, make } = rig(map, { view: 'top-down', limits: { searchSteps: 100 } });
  expect(tick()).toEqual(['searching']);
  const other = make();
  tick({ x: 200, y: 16 }, [other]);
  expect(tick({ x: 200, y: 16 }, [other])).toEqual(['walking']);
});

test('a goal or a speed that is none says so', () => {
  const { tick, walkers, mover } = rig('@*\n##');
  expect(() => tick({ x: NaN, y: 0 })).toThrow('a goal is a point');
  expect(() => tick({ gate: 'out' })).toThrow('the scene "a" has no gate "out"');
  expect(() => tick({ scene: 'b' })).toThrow('the world has no scene "b"');
  expect(() => walkers.walk(mover, {}, mover, undefined)).toThrow('cannot walk at undefined tiles');
});

import { DEFAULT_LIMITS } from '#shared/limits';
import { defineWorld } from '#shared/world/define-world';
import { prepareGame } from '../../game/prepare.ts';
import { findExit } from './find-exit.ts';

/** A ring of six halls. From the first, the third is two gates to the right, or four to the left. */
function exitOf(kind, copies, gate = {}) {
  const scenes = Array.from({ length: 6 }, (_, i) => {
    const gates = {
      left: { at: '<', to: `s${(i + 5) % 6}.right` },
      right: { at: '>', to: `s${(i + 1) % 6}.left`, ...(i === 0 && gate) },
    };
    return [`s${i}`, { map: `<.${i ? '.' : '@'}.>\n#####`, gates, copies: copies[i] }];
  });
  const world = defineWorld({ scenes: Object.fromEntries(scenes) });
  const game = prepareGame({ world }, world, DEFAULT_LIMITS);
  const from = game.world.scenes.get('s0');
  const owner = kind && { kind, id: 'ann' };
  const goal = copies.length > 2 ? 's3' : 's2';
  const search = findExit({
    game,
    from,
    owner,
    exits: from.gates.toReversed(),
    goal,
    mostGates: 99,
  });
  for (;;) {
    const { done, value } = search.next();
    if (done) return value?.id;
  }
}

test.each([
  ['right', undefined, ['shared', 'shared']],
  ['left', undefined, ['shared', 'party']],
  ['left', undefined, ['shared', 'key']],
  ['right', 'party', ['party', 'party']],
  ['left', 'party', ['party', 'player']],
  ['right', 'player', ['player', 'party']],
  ['right', 'key', ['key', 'key']],
  ['left', 'key', ['key', 'key'], { keyBy: 'home' }],
  ['left', 'key', ['key', 'party']],
  // Once it is out, it cannot get back in.
  ['right', 'party', ['party', 'party', 'party']],
  ['left', 'party', ['party', 'shared', 'party']],
])('the way is %s from a room of %s, with scenes of %j', (...[exit, ...given]) => {
  expect(exitOf(...given)).toBe(exit);
});

import { Audit } from './audit.ts';

const sighting = (id, room, visit) => ({ id, room, visit });
const view = (id, room, visit, fields = {}) => ({
  id,
  playing: true,
  wentBack: false,
  at: { room, visit },
  seen: [sighting(id, room, visit)],
  ...fields,
});
const SAVED = new Map([
  ['ann', { room: 'a#0', visit: 3 }],
  ['bob', { room: 'b#0', visit: 1 }],
]);
const NONE = { duplicated: 0, lost: 0, stranded: 0 };
const [ANN, BOB] = [view('ann', 'a#0', 3), view('bob', 'b#0', 1)];

test.each([
  ['nothing', [ANN, BOB], {}],
  ['a hero left behind', [ANN, { ...BOB, seen: [sighting('ann', 'b#0', 2)] }], { duplicated: 1 }],
  ['a crossing that is not on disk', [view('ann', 'a#0', 4), BOB], { lost: 1 }],
  ['a player saved in another room', [view('ann', 'c#0', 3), BOB], { lost: 1 }],
  ['a player that is not saved at all', [ANN, view('cat', 'a#0', 1)], { lost: 1 }],
  ['a visit that was undone', [{ ...ANN, wentBack: true }, BOB], { lost: 1 }],
  ['a player without control', [ANN, { ...BOB, playing: false }], { stranded: 1 }],
])('at rest it finds %s', (_name, views, findings) => {
  expect(new Audit().conclude(views, SAVED)).toEqual({ ...NONE, ...findings });
});

test('during the run, one visit in two rooms is a duplicate, and an older view is not', () => {
  const audit = new Audit();
  audit.observe([ANN, { ...BOB, seen: [sighting('ann', 'b#0', 2)] }]);
  expect(audit.conclude([ANN, BOB], SAVED)).toEqual(NONE);
  audit.observe([{ ...BOB, seen: [sighting('ann', 'b#0', 3)] }]);
  expect(audit.conclude([ANN, BOB], SAVED).duplicated).toBe(1);
});

test('without a database, losses are not audited', () => {
  expect(new Audit().conclude([ANN], undefined).lost).toBeNull();
});

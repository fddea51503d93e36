import { countOfBots } from './bots.ts';

test('with no flag or an empty variable there are no bots', () => {
  const counts = [undefined, '', '12'].map((given) => countOfBots(given, {}));
  expect(counts).toEqual([0, 0, 12]);
});

test.each(['many', '51', '-1', '1.5'])('--bots %s is refused', (given) => {
  expect(() => countOfBots(given, {})).toThrow(
    '--bots (WAYGATE_BOTS): expected a number from 0 to 50',
  );
});

test('a game with its own sign-in can have no bots', () => {
  expect(() => countOfBots('1', { signIn() {} })).toThrow('a game with signIn has none');
  expect(countOfBots(undefined, { signIn() {} })).toBe(0);
});

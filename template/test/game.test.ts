import { expect, test } from '@jest/globals';
import { join } from './players.ts';

test('coins go to whoever comes first, and stay with them in the next room', async () => {
  const ann = await join('Ann');
  await ann.hold({ moveX: 1 }, () => ann.scene === 'cave');
  expect(ann.data.coins).toBe(2);

  const bob = await join('Bob');
  await bob.hold({ moveX: 1 }, () => bob.scene === 'cave');
  expect(bob.data.coins).toBe(0);
});

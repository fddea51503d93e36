import { startTestNode, until } from './testing/nodes.ts';
import { joinPlayer } from './testing/players.ts';

test('two players see each other, and cross through a side gate and back', async () => {
  const { url } = await startTestNode('ring:3');
  const [ann, bob] = [
    await joinPlayer(url, { name: 'Ann' }),
    await joinPlayer(url, { name: 'Bob' }),
  ];
  await until(() => ann.state.heroes.get(bob.id)?.name === 'Bob');

  await ann.go({ moveX: 1 }, 'ring1');
  await until(() => !bob.state.heroes.has(ann.id));
  expect([...ann.state.heroes.keys()]).toEqual([ann.id]);

  await ann.go({ moveX: -1 }, 'ring0');
  await until(() => bob.state.heroes.has(ann.id));
  expect(ann.scenes).toEqual(['ring0', 'ring1', 'ring0']);
  expect(ann.statuses).toEqual(['online']);
});

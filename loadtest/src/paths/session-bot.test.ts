import { login } from '#client/session/api';
import { cleanUp, startTestNode, until } from '#server/testing/nodes';
import { sessionBot } from './session-bot.ts';

test('a session with a navigator goes round the ring', async () => {
  const { url } = await startTestNode('ring:3', { timing: 'instant' });
  const session = sessionBot({ url, token: (await login(url, 'Bot')).token });
  const timer = setInterval(() => session.update(performance.now()), 10);
  cleanUp(() => {
    clearInterval(timer);
    session.close();
  });
  await until(() => session.visit?.number === 2);
  expect(session.visit.arrival.cause).toBe('gate');
});

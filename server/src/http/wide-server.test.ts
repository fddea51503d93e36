import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { cleanUp, until } from '../testing/nodes.ts';
import { HANDLES, WIDEN_AFTER, WideServer } from './wide-server.ts';

test('a server that has been busy accepts a crowd in one turn, and still frees its port', async () => {
  const server = new WideServer({});
  server.on('request', (_request, response) => response.end('here'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => server.close().closeAllConnections());
  const { port } = server.address();
  // This process is held up meanwhile, so they are all waiting when its next turn comes.
  const crowd = (size) => {
    const knock = `const socket = net.connect(${port}, '127.0.0.1', () => socket.destroy())`;
    execFileSync(process.execPath, ['-e', `for (let i = 0; i < ${size}; i++) { ${knock} }`]);
  };
  crowd(WIDEN_AFTER);
  await once(server, 'widened');

  let accepted = 0;
  server.on('connection', () => accepted++);
  crowd(HANDLES);
  await once(server, 'connection');
  await new Promise(setImmediate);
  expect(accepted).toBe(HANDLES);
  const answers = Array.from({ length: 8 }, async () =>
    (await fetch(`http://127.0.0.1:${port}`)).text(),
  );
  expect(await Promise.all(answers)).toEqual(Array(8).fill('here'));

  server.close().closeAllConnections();
  const refused = () => {
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => !socket.destroy(),
      ({ code }) => code === 'ECONNREFUSED',
    );
  };
  await until(refused);
});

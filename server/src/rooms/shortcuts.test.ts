import { once } from 'node:events';
import fc from 'fast-check';
import WebSocket, { Sender, WebSocketServer } from 'ws';
import { cleanUp, until } from '../testing/nodes.ts';
import { LONGEST_HEADER, readShortMessages, writeHeader, writeMessages } from './shortcuts.ts';

/** Both ends of a real WebSocket, and the server's TCP socket. */
async function connect() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  const [[socket, request]] = await Promise.all([once(server, 'connection'), once(client, 'open')]);
  cleanUp(() => {
    client.terminate();
    server.close();
  });
  return { client, socket, tcp: request.socket };
}

function frame(opcode, fin, payload) {
  const options = { opcode, fin, mask: true, readOnly: true };
  return Buffer.concat(Sender.frame(Buffer.from(payload), options));
}

const RECIPES = {
  whole: (payload) => frame(2, true, payload),
  fragmented: (payload) =>
    Buffer.concat([frame(2, false, payload.slice(0, 9)), frame(0, true, payload.slice(9))]),
  afterPing: (payload) => Buffer.concat([frame(9, true, []), frame(2, true, payload)]),
};

test('messages arrive whole and in order, however their bytes are split and whoever takes them', async () => {
  const { socket, tcp } = await connect();
  let got = [];
  const ways = { short: 0, ws: 0 };
  readShortMessages(socket, tcp, (payload, length) => {
    if (length > 0 && payload[0] % 4 === 0) return false;
    ways.short++;
    return got.push([...payload.subarray(0, length)]) > 0;
  });
  socket.on('message', (data) => got.push([...data]) && ways.ws++);
  const payload = fc.oneof(
    fc.array(fc.nat(255), { maxLength: 6 }),
    fc.array(fc.nat(255), { minLength: 120, maxLength: 130 }),
    fc.constant([...frame(2, true, [1, 2, 3])]),
  );
  const messages = fc.array(fc.tuple(fc.constantFrom(...Object.keys(RECIPES)), payload));
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 16 }), fc.constant(500)), {
    minLength: 1,
  });
  await fc.assert(
    fc.asyncProperty(messages, sizes, async (sent, sizes) => {
      got = [];
      const bytes = Buffer.concat(sent.map(([recipe, payload]) => RECIPES[recipe](payload)));
      // Pushed as the socket's reader does, since TCP gives no say over where it splits.
      for (let at = 0, i = 0; at < bytes.length; i++) {
        tcp.push(Buffer.from(bytes.subarray(at, (at += sizes[i % sizes.length]))));
      }
      await new Promise(setImmediate);
      expect(got).toEqual(sent.map(([, payload]) => payload));
    }),
    { numRuns: 300 },
  );
  expect(Math.min(ways.short, ways.ws)).toBeGreaterThan(10);
});

test('a short message from a real client takes the short way', async () => {
  const { client, socket, tcp } = await connect();
  const got = [];
  readShortMessages(socket, tcp, (payload, length) => got.push([...payload.slice(0, length)]) > 0);
  client.send(Buffer.from([1, 2, 3]));
  await until(() => got.length > 0);
  expect(got).toEqual([[1, 2, 3]]);
});

test('writes keep their order and their bytes, also when the socket is full', async () => {
  const { client, socket, tcp } = await connect();
  const got = [];
  client.on('message', (data) => got.push([data.length, data.at(0), data.at(-1)]));
  client.pause();
  const bytes = Buffer.alloc(LONGEST_HEADER + 70_000);
  const sent = [];
  const write = () => {
    const [length, mark] = [[1, 125, 126, 65_535, 65_536][sent.length % 5], sent.length % 256];
    const at = writeHeader(bytes, 0, length);
    writeMessages(tcp, bytes.fill(mark, at, at + length), 0, at + length);
    sent.push([length, mark, mark]);
  };
  write();
  expect(tcp.writableLength).toBe(0);
  while (tcp.writableLength < 300_000) write();
  socket.send(Buffer.from([7]));
  sent.push([1, 7, 7]);
  write();
  client.resume();
  await until(() => got.length === sent.length);
  expect(got).toEqual(sent);
});

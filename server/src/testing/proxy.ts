import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/** A TCP proxy on loopback that can delay, stall and cut what passes through it. */
export async function startProxy(target: string, { roundTripMs = 0 } = {}) {
  const sockets = new Set<Socket>();
  let stalled: (() => void)[] | undefined;
  let refusing = false;
  const later = (ms: number, act: () => void) => {
    const run = () => (stalled ? stalled.push(act) : act());
    if (ms > 0) setTimeout(run, ms);
    else run();
  };
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    const upstream = connect({
      port: Number(new URL(target).port),
      host: '127.0.0.1',
      noDelay: true,
    });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from.on('error', () => {});
      from.on('data', (data) => later(roundTripMs / 2, () => to.write(data)));
      from.on('end', () => later(roundTripMs / 2, () => to.end()));
      from.on('close', () => {
        sockets.delete(from);
        later(roundTripMs / 2, () => to.destroySoon());
      });
    }
    // A real handshake costs a round trip before the first byte can be sent.
    client.pause();
    later(roundTripMs, () => client.resume());
    if (refusing) client.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  return {
    url: `http://127.0.0.1:${(server.address() as { port: number }).port}`,
    /** Ends every connection now. */
    cut,
    /** Ends every connection, and each new one until `up`. */
    down() {
      refusing = true;
      cut();
    },
    /** Holds all bytes back until `up`. */
    stall() {
      stalled ??= [];
    },
    up() {
      const held = stalled ?? [];
      stalled = undefined;
      refusing = false;
      for (const act of held) act();
    },
    close() {
      server.close();
      cut();
    },
  };
}

// The protocol by hand, for tests of clients that do not keep to it.
import { once } from 'node:events';
import WebSocket from 'ws';
import { cleanUp } from './nodes.ts';

export async function post(url: string, path: string, body?: unknown, token?: string) {
  const response = await fetch(url + path, {
    method: 'POST',
    headers: token === undefined ? {} : { authorization: `Bearer ${token}` },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  return { status: response.status, body: await response.json() };
}

/** A new guest that has entered, and has not used its seat. */
export async function enterGuest(url: string, name = 'Wire') {
  const { token, playerId } = (await post(url, '/api/login', { name })).body;
  return { token, playerId, ...(await post(url, '/api/enter', {}, token)).body };
}

export const JOIN = Buffer.from([10]);
export const READY = Buffer.from([13, 0xa5, ...Buffer.from('ready')]);
/** An input frame that sets `moveX` to 1, and one that changes nothing. */
export const RUN = Buffer.from([19, 0x80, 1]);
export const SAME = Buffer.from([19]);

/** A bare socket on a seat. It has had the server's first frame, and has sent nothing. */
export async function openSocket(url: string, { processId, roomId, sessionId }) {
  const socket = new WebSocket(
    `${url.replace('http', 'ws')}/${processId}/${roomId}?sessionId=${sessionId}`,
  );
  socket.on('error', () => {});
  cleanUp(() => socket.terminate());
  const closed = new Promise<number>((resolve) => socket.on('close', resolve));
  const [first] = await once(socket, 'message');
  return { socket, closed, first };
}

/** A new guest on a bare socket, joined and ready. */
export async function joinBare(url: string) {
  const guest = await enterGuest(url);
  const opened = await openSocket(url, guest.seat);
  opened.socket.send(JOIN);
  opened.socket.send(READY);
  return { ...guest, ...opened };
}

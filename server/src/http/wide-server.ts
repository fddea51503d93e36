// Node accepts one connection for each listening handle in a turn of its event loop. On a busy node
// every turn holds a tick, so links would queue until they time out. More handles accept more.
import { spawn } from 'node:child_process';
import { Server, type ServerOptions } from 'node:http';
import { createServer, type Server as Listener } from 'node:net';

/** Room for a whole node's players to connect in one instant. */
export const BACKLOG = 4096;
export const HANDLES = 32;
/** A node that has had fewer connections than this is spared the cost of a process. */
export const WIDEN_AFTER = 64;

/** Node copies a handle only when it passes it between processes, so one sends ours back. */
const MIRROR = `process.on('message', (copies, handle) => {
  const send = () => (copies-- > 0 ? process.send(0, handle, send) : process.disconnect());
  send();
})`;

/** An HTTP server that accepts many connections in a turn. Emits `widened` once it does. */
export class WideServer extends Server {
  readonly #listeners: Listener[] = [];

  constructor(options: ServerOptions) {
    super(options);
    let connections = 0;
    this.on('connection', () => {
      if (++connections === WIDEN_AFTER && process.platform !== 'win32') this.#widen();
    });
  }

  override close(callback?: (error?: Error) => void): this {
    for (const listener of this.#listeners.splice(0)) listener.close();
    return super.close(callback);
  }

  /** If it fails, the server goes on with the one handle that it has. */
  #widen(): void {
    const { _handle: own } = this as unknown as { _handle: Listener };
    const mirror = spawn(process.execPath, ['-e', MIRROR], {
      env: {},
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    mirror.on('error', () => {});
    mirror.on('message', (_, handle) => this.#listenOn(handle as Listener));
    mirror.send?.(HANDLES - 1, own);
  }

  #listenOn(handle: Listener): void {
    if (!this.listening) {
      handle.close();
      return;
    }
    const listener = createServer({ allowHalfOpen: true, noDelay: true });
    listener.on('connection', (socket) => this.emit('connection', socket));
    // The first handle meets the same errors, such as having no more files, and reports them.
    listener.on('error', () => {});
    listener.listen(handle, BACKLOG);
    if (this.#listeners.push(listener) === HANDLES - 1) this.emit('widened');
  }
}

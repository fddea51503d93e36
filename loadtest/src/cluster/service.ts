// Runs a server program of this machine on loopback, and never leaves it behind.
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { LOAD_LIMITS } from '../limits.ts';

export interface Service {
  readonly pid: number | undefined;
  /** Starts it, unless it is running. */
  start(): Promise<void>;
  stop(how?: NodeJS.Signals): Promise<void>;
}

export interface ServiceOptions extends Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'> {
  /** What it prints once it is up. */
  ready: RegExp;
  /** What stops it. */
  signal: NodeJS.Signals;
}

/** Below the ports that the system hands out, so none is taken while its server restarts. */
const PORTS = { first: 20_000, count: 12_000 };
const givenPorts = new Set<number>();

/** Becomes the program, and leaves a watcher that stops it if our pipe ends without a word. */
const LEASH =
  'exec 3<&0; ( (read _ <&3 || kill -s "$0" $$) >&- 2>&- & ); exec "$@" 3<&- </dev/null';

export async function freePort(): Promise<number> {
  for (;;) {
    const port = PORTS.first + Math.floor(Math.random() * PORTS.count);
    if (givenPorts.has(port)) continue;
    givenPorts.add(port);
    const server = createServer().listen(port, '127.0.0.1');
    if (!(await once(server, 'listening').catch(() => {}))) continue;
    await once(server.close(), 'close');
    return port;
  }
}

export function service(path: string, args: string[], options: ServiceOptions): Service {
  const { ready, signal, ...where } = options;
  let running: { child: ChildProcess; closed: Promise<unknown> } | undefined;
  return {
    get pid() {
      return running?.child.pid;
    },
    async start() {
      if (running) return;
      const command = ['-c', LEASH, signal.replace('SIG', ''), path, ...args];
      // In a process group of its own, since after Ctrl-C the audit still needs it.
      const child = spawn('/bin/sh', command, { ...where, detached: true });
      child.stdin.on('error', () => {});
      const closed = once(child, 'close');
      running = { child, closed };
      let output = '';
      const timer = setTimeout(() => child.kill('SIGKILL'), LOAD_LIMITS.startMs);
      await new Promise<void>((resolve, reject) => {
        for (const stream of [child.stdout, child.stderr]) {
          stream.on('data', (data: Buffer) => {
            output = output.slice(-LOAD_LIMITS.keptOutput) + data.toString();
            if (ready.test(output)) resolve();
          });
        }
        closed.then(() => reject(new Error(`${path} ended: ${output}`)), reject);
      }).finally(() => clearTimeout(timer));
    },
    async stop(how = signal) {
      if (!running) return;
      const { child, closed } = running;
      running = undefined;
      child.stdin?.end('\n');
      child.kill(how);
      const timer = setTimeout(() => child.kill('SIGKILL'), LOAD_LIMITS.stopMs);
      await closed.finally(() => clearTimeout(timer));
    },
  };
}

// Gives each test a server with a new database, and players who connect to it as a browser does.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach } from '@jest/globals';
import { login, Session } from 'waygate/client';
import { type RunningServer, serve } from 'waygate/server';
import { type Input, Phase } from 'waygate/shared';
import game from '../src/game.ts';

const PATIENCE_MS = 20_000;

let folder: string;
let server: RunningServer;
const players: Player[] = [];

beforeEach(async () => {
  folder = mkdtempSync(resolve(tmpdir(), 'game-'));
  server = await serve(game, {
    port: 0,
    database: resolve(folder, 'test.db'),
    timing: 'instant',
    logLevel: 'error',
    // A busy machine must not be taken for a hook that hangs.
    limits: { hookMs: PATIENCE_MS },
  });
});

afterEach(async () => {
  for (const player of players.splice(0)) player.leave();
  await server?.stop();
  rmSync(folder, { recursive: true });
});

/** A new player, in control of its hero. */
export async function join(name: string): Promise<Player> {
  const player = new Player((await login(server.url, name)).token);
  players.push(player);
  await player.hold({}, () => true);
  return player;
}

class Player {
  /** Why gates have refused it, in order. */
  readonly refusals: string[] = [];
  readonly session: Session;
  readonly #timer = setInterval(() => this.session.update(performance.now()), 10);
  #buttons = (): Partial<Input> => ({});

  constructor(token: string) {
    this.session = new Session({ url: server.url, token, input: () => this.#buttons() });
    this.session.on('refused', ({ reason }) => this.refusals.push(reason));
  }

  get scene(): string | undefined {
    return this.session.visit?.link.sceneId;
  }

  /** The fields that the game's `sync` lets it see. */
  get data(): Readonly<Record<string, unknown>> {
    return this.session.visit?.data ?? {};
  }

  /** The column of the map that its hero is in. */
  get column(): number {
    const { visit } = this.session;
    return Math.floor((visit?.hero.x ?? 0) / (visit?.link.scene?.tile ?? 1));
  }

  /** Holds buttons down until `done`, and then waits for the server to have caught up. */
  async hold(buttons: Partial<Input>, done: () => unknown): Promise<void> {
    let over = false;
    this.#buttons = () => {
      over ||= Boolean(done());
      return over ? {} : buttons;
    };
    await this.#until(() => over, String(done));
    const { session } = this;
    await this.#until(() => session.visit?.confirmed.phase === Phase.playing, 'control');
    const frames = session.visit?.link.input;
    const sent = frames?.sentCount ?? 0;
    await this.#until(() => frames && frames.lastProcessed > sent, 'the server');
  }

  walkTo(column: number): Promise<void> {
    return this.hold({ moveX: Math.sign(column - this.column) }, () => this.column === column);
  }

  leave(): void {
    clearInterval(this.#timer);
    this.session.close();
  }

  async #until(done: () => unknown, what: string): Promise<void> {
    const deadline = performance.now() + PATIENCE_MS;
    while (!done()) {
      if (performance.now() > deadline) {
        throw new Error(`in ${this.scene} at column ${this.column}, still waiting for ${what}`);
      }
      await sleep(10);
    }
  }
}

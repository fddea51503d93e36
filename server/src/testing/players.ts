import { login } from '#client/session/api';
import { Session, type SessionOptions } from '#client/session/session';
import { Phase } from '#shared/hero/hero';
import type { Input } from '#shared/movement/body';
import { cleanUp, until } from './nodes.ts';

/** A player on a real session. It holds down whatever is in `input`. */
export class TestPlayer {
  input: Partial<Input> = {};
  readonly session: Session;
  readonly token: SessionOptions['token'];
  /** The scenes of its visits, its statuses, and what it has been sent, each in order. */
  readonly scenes: string[] = [];
  readonly statuses: string[] = [];
  readonly refusals: unknown[] = [];
  readonly messages: unknown[] = [];

  constructor(options: SessionOptions) {
    this.token = options.token;
    this.session = new Session({ input: () => this.input, ...options });
    this.session.on('visit', (visit) => this.scenes.push(visit.link.sceneId));
    this.session.on('status', (status) => this.statuses.push(status));
    this.session.on('refused', (refusal) => this.refusals.push(refusal));
    this.session.on('message', (message) => this.messages.push(message));
    const timer = setInterval(() => this.session.update(performance.now()), 10);
    cleanUp(() => {
      clearInterval(timer);
      this.session.close();
    });
  }

  get id() {
    return this.session.playerId as string;
  }

  get scene() {
    return this.session.visit?.link.sceneId;
  }

  get state() {
    return this.session.visit?.link.state;
  }

  /** As the server last showed it. */
  get hero() {
    return this.session.visit?.confirmed;
  }

  /** Resolves once it has control, in `scene` if one is given. */
  async playing(scene?: string) {
    const online = () => this.session.status === 'online' && this.hero?.phase === Phase.playing;
    await until(() => online() && (!scene || this.scene === scene));
    return this;
  }

  /** Holds `input` until the hero has appeared in `scene`, then waits for control. */
  async go(input: Partial<Input>, scene: string) {
    const off = this.session.on('visit', () => {
      if (this.scene === scene) this.input = {};
    });
    this.input = input;
    await this.playing(scene);
    off();
    return this;
  }
}

/** A new guest, or the player with this token, in control of its hero. */
export async function joinPlayer(
  url: string,
  options: Partial<SessionOptions> & { name?: string } = {},
) {
  const token = options.token ?? (await login(url, options.name ?? 'Tester')).token;
  return new TestPlayer({ ...options, url, token }).playing();
}

import type { EnterResponse } from '#shared/protocol';
import { ApiError, enter } from './api.ts';
import type { SessionLimits } from './limits.ts';

interface Credentials {
  url: string;
  token?: string | (() => Promise<string | undefined> | string | undefined);
  invite?: string;
}

/** What entering needs from its session. */
interface EntranceHost {
  limits: SessionLimits;
  join(invite: string): Promise<unknown>;
  entered(entry: EnterResponse): void;
  failed(error: Error): void;
}

/** Asks `/api/enter` until it answers with a seat: first as a login, and then to recover that. */
export class Entrance {
  /** A request is on its way, or waiting for its time. */
  entering = false;
  readonly #credentials: Credentials;
  readonly #host: EntranceHost;
  #invite: string | undefined;
  #session: number | undefined;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;
  #stopped = false;

  constructor(credentials: Credentials, host: EntranceHost) {
    this.#credentials = credentials;
    this.#host = host;
    this.#invite = credentials.invite;
  }

  async token(): Promise<string | undefined> {
    const { token } = this.#credentials;
    return typeof token === 'function' ? token() : token;
  }

  async enter(): Promise<void> {
    this.entering = true;
    try {
      if (this.#invite) await this.#accept(this.#invite);
      if (this.#stopped) return;
      const entry = await enter(this.#credentials.url, await this.token(), this.#session);
      if (this.#stopped) return;
      this.#session = entry.session;
      this.entering = false;
      this.#host.entered(entry);
    } catch (error) {
      this.#host.failed(error instanceof Error ? error : new Error(String(error)));
      this.enterLater(error instanceof ApiError ? error.retryMs : undefined);
    }
  }

  enterLater(askedMs?: number): void {
    if (this.#stopped) return;
    this.entering = true;
    const { retryMs, longestRetryMs } = this.#host.limits;
    const backoff = Math.min(longestRetryMs, retryMs * (2 ** this.#failures++ - 1));
    // Spread out, so that the players of a lost node do not all come back in one instant.
    const ms = (askedMs ?? backoff) * (0.75 + Math.random() / 2);
    this.#retry = setTimeout(() => void this.enter(), ms);
  }

  /** The hero is in play, so the next recovery starts at once. */
  succeeded(): void {
    this.#failures = 0;
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#retry);
  }

  /** Throws if it is worth another try. A refusal must not keep the player out of the game. */
  async #accept(invite: string): Promise<void> {
    await this.#host.join(invite).catch((error: unknown) => {
      if (!(error instanceof ApiError) || error.status >= 500) throw error;
      this.#host.failed(error);
    });
    this.#invite = undefined;
  }
}

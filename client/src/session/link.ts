import { Client, type InputHandle, type Room } from '@colyseus/sdk';
import type { Input } from '#shared/movement/body';
import type { LinkMessage, OwnMessage, SceneResponse, ServerMessages } from '#shared/protocol';
import type { RoomState } from '#shared/state';
import { RecentlyUsed } from '#shared/recently-used';
import { type Scene, withVariant } from '#shared/world/scene';
import { ApiError, baseOf, fetchScene } from './api.ts';
import { SESSION_LIMITS, type SessionLimits } from './limits.ts';
import { type Snapshot, Timeline } from './timeline.ts';

/** What a link needs from its session. */
export interface LinkHost {
  url: string;
  limits: SessionLimits;
  prepare(link: Link, scene: SceneResponse): Promise<void> | void;
  changed(link: Link): void;
  received<K extends keyof ServerMessages>(link: Link, type: K, message: ServerMessages[K]): void;
  /** `cause` is the server's close code, or the error that ended the link here. */
  closed(link: Link, cause: number | Error): void;
}

type SchemaConstructor<T> = new () => T;

/**
 * The state's type as each node has described it, by its process id. Later links to that node
 * skip the description, and share its classes instead of making their own.
 */
const stateTypes = new RecentlyUsed<SchemaConstructor<unknown>>(SESSION_LIMITS.knownNodes);

/** Hands over the room before it has joined, so that an attempt that hangs can be closed. */
class LinkClient extends Client {
  room: Room | undefined;

  protected override createRoom<T>(name: string, type?: SchemaConstructor<T>): Room<unknown, T> {
    const room = super.createRoom<T>(name, type);
    // `/api/enter` serves every recovery.
    room.reconnection.enabled = false;
    this.room = room as Room;
    return room;
  }
}

/** One connection to one room. It may or may not have the hero on it. */
export class Link {
  readonly sceneId: string;
  /** This link's node with `/api/worlds/HASH`: its scenes and images are under it. */
  readonly worldUrl: string;
  /** Set once it has been fetched. */
  scene: SceneResponse | undefined;
  /** Set once the first state has come. */
  state: RoomState | undefined;
  /** @internal What only this player is told about its hero here. */
  own: OwnMessage | undefined;
  /** The scene is loaded, and the server has been told. */
  ready = false;
  closed = false;
  readonly #host: LinkHost;
  readonly #client: LinkClient;
  readonly #deadline: ReturnType<typeof setTimeout>;
  #timeline: Timeline | undefined;

  /** @internal */
  constructor(host: LinkHost, { scene, seat, world }: LinkMessage) {
    this.#host = host;
    this.sceneId = scene;
    const { protocol } = new URL(host.url);
    const node = seat.publicAddress ? `${protocol}//${seat.publicAddress}` : baseOf(host.url);
    this.worldUrl = `${node}/api/worlds/${world}`;
    this.#client = new LinkClient(baseOf(host.url));
    this.#deadline = setTimeout(
      () => this.#end(new Error(`no answer from the room of ${scene}`)),
      host.limits.connectMs,
    );
    Promise.all([this.#connect(seat), this.#load()]).then(
      ([room]) => {
        if (this.closed) return;
        room.send('ready');
        this.ready = true;
        host.changed(this);
      },
      (error: unknown) => this.#end(error instanceof Error ? error : new Error(String(error))),
    );
  }

  get input(): InputHandle<Input> | undefined {
    return this.state && this.#client.room?.input<Input>();
  }

  /** The scene in the variant that the room is in. */
  get shownScene(): Scene | undefined {
    return this.scene && withVariant(this.scene, this.state?.variant ?? '');
  }

  /** In ms, including the server's waits for a tick and a patch. */
  get roundTrip(): number {
    return this.#client.room?.clock.smoothedRtt() ?? 0;
  }

  /** Heroes and entities as they should be drawn now. Patches are kept from the first call on. */
  sample(now: number): Snapshot {
    if (!this.#timeline) {
      this.#timeline = new Timeline(this.#host.limits);
      this.#record();
    }
    return this.#timeline.sample(now, this.scene?.tile ?? 1);
  }

  /** @internal */
  send(type: string, payload?: unknown): void {
    if (this.ready && !this.closed) this.#client.room?.send('game', { type, payload });
  }

  /** @internal */
  close(): void {
    this.closed = true;
    clearTimeout(this.#deadline);
    const connection = this.#client.room?.connection;
    if (!connection) return;
    // The SDK logs a warning for a close before the join.
    connection.events.onclose = () => {};
    connection.events.onmessage = () => {};
    connection.close();
  }

  async #connect(seat: LinkMessage['seat']): Promise<Room> {
    const room = await this.#client.consumeSeatReservation(seat, stateTypes.get(seat.processId));
    stateTypes.set(
      seat.processId,
      (room.state as object).constructor as SchemaConstructor<unknown>,
    );
    room.onLeave((code) => this.#end(code));
    room.onMessage('*', (type, message) => {
      if (type === 'own') this.own = message as OwnMessage;
      this.#host.received(this, type as keyof ServerMessages, message as never);
    });
    room.onStateChange((state) => {
      if (!this.state) clearTimeout(this.#deadline);
      this.state = state as RoomState;
      this.#record();
      this.#host.changed(this);
    });
    return room;
  }

  async #load(): Promise<void> {
    for (let tries = 1; !this.scene && !this.closed; tries++) {
      try {
        this.scene = await fetchScene(this.worldUrl, this.sceneId);
      } catch (error) {
        const final = error instanceof ApiError && error.reason === 'reload';
        if (final || tries === this.#host.limits.sceneTries) throw error;
        await new Promise((resolve) => setTimeout(resolve, this.#host.limits.retryMs * tries));
      }
    }
    if (!this.scene || this.closed) return;
    this.#host.changed(this);
    await this.#host.prepare(this, this.scene);
  }

  #record(): void {
    const time = this.#client.room?.clock.lastServerTime?.();
    if (this.state && time !== undefined) {
      this.#timeline?.record(this.state, time, performance.now());
    }
  }

  #end(cause: number | Error): void {
    if (this.closed) return;
    this.close();
    this.#host.closed(this, cause);
  }
}

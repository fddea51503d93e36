// The client's side of the protocol. It has no socket, clock or randomness of its own.
import type { Ban } from '#shared/accounts';
import type { Contact } from '#shared/hero/step';
import { type Input, NO_INPUT } from '#shared/movement/body';
import type { Step } from '#shared/movement/space';
import type { Gathering, Party } from '#shared/party';
import {
  CloseCode,
  type Cue,
  type EnterResponse,
  type LinkMessage,
  PROTOCOL,
  type RefusedMessage,
  type SceneResponse,
  type ServerMessages,
  type UnstickTo,
} from '#shared/protocol';
import { DEFAULT_RULES } from '#shared/rules';
import { merge } from '#shared/shapes';
import { Emitter } from './emitter.ts';
import { Entrance, type Waiting } from './entrance.ts';
import { Feed } from './feed.ts';
import { SESSION_LIMITS, type SessionLimits } from './limits.ts';
import { Link, type LinkHost } from './link.ts';
import { Messages } from './messages.ts';
import { News } from './news.ts';
import { PartyKeeper, type SessionParty } from './party.ts';
import { ApiError, type Ports, type SyncedHero } from './ports.ts';
import { type SeenRoom, Sight } from './sight.ts';
import { Visit } from './visit.ts';

/** The first three change among themselves. The others are final. */
export type SessionStatus =
  | 'connecting'
  | 'online'
  | 'reconnecting'
  /** This player logged in elsewhere. */
  | 'replaced'
  | 'kicked'
  /** `session.ban` says why, and for how long. */
  | 'banned'
  /** The server does not know the token. */
  | 'unauthorized'
  /** This client is too old for the server: load the page again. */
  | 'outdated'
  | 'closed';

export interface CoreOptions {
  /** From `login`, or from the game's own sign-in. A function is asked at every entry. */
  token?: string | (() => Promise<string | undefined> | string | undefined);
  /** A party's code, to join before entering. A refusal, such as `in-party`, is an `error` event. */
  invite?: string;
  /** Asked once a tick for the buttons that are down. */
  input?: () => Partial<Input>;
  /** The game's own step, for prediction. */
  step?: Step;
  /** Loads what drawing a link's scene needs. The link is `ready` after it; a throw closes it. */
  prepare?: (link: Link, scene: SceneResponse) => Promise<void> | void;
  limits?: Partial<SessionLimits>;
}

export interface SessionEvents {
  status: SessionStatus;
  /** A try at entering has failed; or, with nothing, that wait is over. */
  waiting: Waiting | undefined;
  /** The hero has appeared in a room, or in the same room again. */
  visit: Visit;
  link: Link;
  unlink: Link;
  /** A link got a patch, its scene, or became ready. */
  change: Link;
  refused: RefusedMessage;
  party: Party | undefined;
  gathering: Gathering | undefined;
  /** One of the game's own. */
  message: { type: string; payload?: unknown };
  rejected: ServerMessages['rejected'];
  /** Something failed. The session goes on by itself, unless its status says otherwise. */
  error: Error;
  /** @internal What the frame just sent is predicted to touch. */
  contact: Contact;
}

const FINAL_BY_REASON: Readonly<Record<string, SessionStatus>> = {
  replaced: 'replaced',
  unauthorized: 'unauthorized',
  reload: 'outdated',
  banned: 'banned',
};
const FINAL_BY_CODE: Readonly<Record<number, SessionStatus>> = {
  [CloseCode.replaced]: 'replaced',
  [CloseCode.kicked]: 'kicked',
};
const SILENCE_CHECKS = 6;

/** All that a `Session` does, on the ports that it is handed. */
export class SessionCore extends Emitter<SessionEvents> {
  status: SessionStatus = 'connecting';
  /** Set from a failed try at entering until one works. */
  waiting: Waiting | undefined;
  playerId: string | undefined;
  /** With the status `banned`. */
  ban: Ban | undefined;
  readonly links = new Set<Link>();
  /** The hero's present stay. During a recovery it is the last one, frozen. */
  visit: Visit | undefined;
  /** The stay before, whose hero may still be on its way out. */
  previous: Visit | undefined;
  /** How far the clock is from the last tick to the next, for `Visit.position`. */
  progress = 0;
  readonly #options: CoreOptions;
  readonly #host: LinkHost;
  readonly #party = new PartyKeeper({
    request: async (body) => this.#host.network.party(await this.#entrance.token(), body),
    partyChanged: (party) => this.emit('party', party),
    gatheringChanged: (gathering) => this.emit('gathering', gathering),
  });
  readonly #entrance: Entrance;
  readonly #feed = new Feed(this.links);
  readonly #messages: Messages;
  readonly #news: News;
  #sight: Sight | undefined;
  #stopWatching: (() => void) | undefined;
  #silentChecks = 0;
  #lastUpdate: number | undefined;

  constructor(options: CoreOptions, ports: Ports) {
    super();
    this.#options = options;
    const limits = { ...SESSION_LIMITS, ...options.limits };
    this.#host = {
      limits,
      ...ports,
      prepare: (link, scene) => options.prepare?.(link, scene),
      changed: (link) => this.#changed(link),
      received: (type, message) => this.#received(type, message),
      closed: (link, cause) => this.#closed(link, cause),
    };
    this.#messages = new Messages(ports.clock);
    this.#news = new News(ports.clock, (message) => this.emit('message', message));
    this.#entrance = new Entrance(options, {
      limits,
      ...ports,
      join: (invite) => this.#party.accept(invite),
      entered: (entry) => this.#entered(entry),
      failed: (error) => this.#failed(error),
      waits: (waiting) => this.#setWaiting(waiting),
    });
    this.#watch();
    void this.#entrance.enter();
  }

  get party(): SessionParty {
    return this.#party;
  }

  /** Call this often, with `performance.now()`: it sends and predicts one frame for every tick. */
  update(now: number): void {
    const tickRate = this.visit?.link.scene?.rules.tickRate ?? DEFAULT_RULES.tickRate;
    const ticks = this.progress + ((now - (this.#lastUpdate ?? now)) * tickRate) / 1000;
    this.#lastUpdate = now;
    this.progress = Math.max(0, ticks % 1);
    for (let due = Math.min(ticks, this.#host.limits.catchUpFrames); due >= 1; due--) this.#tick();
  }

  /** The hero's room and those across its seams, with everyone else in them as to be drawn now. */
  sight(now: number): SeenRoom[] {
    const { visit, links, playerId } = this;
    if (!visit || playerId === undefined) return [];
    return (this.#sight ??= new Sight()).sample(visit.link, links, playerId, now);
  }

  /** Sends one of the game's own messages to the hero's room, as soon as there is a link to that. */
  send(type: string, payload?: unknown): void {
    if (this.#ended || this.#messages.send(type, payload)) return;
    // Not at once, or a listener that tries again would never return.
    this.#host.clock.after(0, () => this.emit('rejected', { type, reason: 'busy' }));
  }

  /** Puts a trapped hero back. Resolves once that is committed, or rejects with an `ApiError`. */
  async unstick(to: UnstickTo = 'entry'): Promise<void> {
    await this.#host.network.unstick(await this.#entrance.token(), to);
  }

  close(): void {
    this.#end('closed');
  }

  #tick(): void {
    this.previous?.advance();
    const { visit } = this;
    if (!visit?.link.ready || visit.link.closed) {
      visit?.advance();
      return;
    }
    const frame = merge(NO_INPUT, this.#options.input?.() ?? {});
    this.#feed.send(visit, frame);
    const contact = visit.advance(frame);
    this.#feed.sendBeside(visit);
    if (contact) this.emit('contact', contact);
  }

  /** Counts checks, not time: after a stall of our own, patches may be waiting to be read. */
  #watch(): void {
    const { clock, limits } = this.#host;
    this.#stopWatching = clock.after(limits.silenceMs / SILENCE_CHECKS, () => {
      this.#watch();
      if (this.#entrance.entering || ++this.#silentChecks <= SILENCE_CHECKS) return;
      if (this.status === 'online' || this.#noneConnecting()) this.#recover();
    });
  }

  #entered(entry: EnterResponse): void {
    this.playerId = entry.playerId;
    this.#silentChecks = 0;
    this.#setWaiting(undefined);
    this.#party.entered(entry.party);
    this.#link(entry);
  }

  #recover(): void {
    this.#entrance.enterLater();
    this.#closeLinks();
    if (this.status === 'online') this.#setStatus('reconnecting');
  }

  #link(message: LinkMessage): void {
    // A listener may have closed the session just now.
    if (this.#ended) return;
    if (message.protocol !== PROTOCOL) {
      this.#end('outdated');
      return;
    }
    // At a seam, both rooms may pass on the same seat.
    if ([...this.links].some(({ seatId }) => seatId === message.seat.sessionId)) return;
    const link = new Link(this.#host, message);
    this.links.add(link);
    this.emit('link', link);
  }

  #changed(link: Link): void {
    const hero = this.playerId === undefined ? undefined : link.state?.heroes.get(this.playerId);
    const { visit } = this;
    // A crash or a restored database takes visits back, so after a recovery any hero is the live one.
    if (hero && (!visit || this.status !== 'online' || hero.visit > visit.number)) {
      this.#silentChecks = 0;
      this.#appeared(link, hero);
    } else if (hero && visit?.link === link && hero.visit === visit.number) {
      visit.reconcile(hero);
      this.#messages.flush();
    }
    if (hero && this.visit?.link === link) {
      this.#silentChecks = 0;
      if (hero.ready) this.#entrance.succeeded();
    }
    this.emit('change', link);
  }

  #appeared(link: Link, hero: SyncedHero): void {
    const previous = this.visit;
    const unbroken = this.status === 'online';
    if (previous && unbroken && (JSON.parse(hero.cue) as Cue).seam) {
      // Until the new room can be drawn, the old visit is predicted on, and the frames go to both.
      if (!link.ready && !previous.link.closed) return this.#feed.follow(link, link.input.reported);
      this.#feed.moveOver(previous.link, link);
    }
    this.previous = previous;
    this.visit = new Visit(link, hero, {
      step: this.#options.step,
      links: this.links,
      previous,
      unbroken,
    });
    this.#messages.appeared(this.visit, this.visit.shift !== undefined);
    this.#setStatus('online');
    this.#party.visited(hero.visit);
    this.emit('visit', this.visit);
  }

  #received<K extends keyof ServerMessages>(type: K, message: ServerMessages[K]): void {
    if (type === 'link') this.#link(message as LinkMessage);
    else if (type === 'refused') this.emit('refused', message as RefusedMessage);
    else if (type === 'party') this.#party.told(message as ServerMessages['party']);
    else if (type === 'gathering') this.#party.gathered(message as ServerMessages['gathering']);
    else if (type === 'game') this.#news.receive(message as ServerMessages['game']);
    else if (type === 'heard') this.#messages.flush();
    else if (type === 'rejected') this.emit('rejected', message as ServerMessages['rejected']);
  }

  #closed(link: Link, cause: number | Error): void {
    this.links.delete(link);
    this.emit('unlink', link);
    if (typeof cause !== 'number') this.#failed(cause);
    else if (FINAL_BY_CODE[cause]) this.#end(FINAL_BY_CODE[cause]);
    if (this.#ended || this.#entrance.entering) return;
    // After an orderly close, another link may be about to show the hero. After any other, the
    // silence is not worth waiting out.
    const orderly = cause === CloseCode.spare || cause === CloseCode.roomClosed;
    const lost = link === this.visit?.link && !orderly && this.#noneConnecting();
    if (lost || this.links.size === 0) this.#recover();
    // It may have been in sight.
    else if (cause !== CloseCode.spare && this.visit?.link.scene?.beside)
      this.visit.link.askForLinks();
  }

  #failed(error: Error): void {
    if (this.#ended) return;
    this.emit('error', error);
    if (!(error instanceof ApiError)) return;
    const final = FINAL_BY_REASON[error.reason];
    if (final === 'banned') this.ban = { reason: error.message, until: error.until };
    if (final) this.#end(final);
  }

  #noneConnecting(): boolean {
    return [...this.links].every((link) => link.state);
  }

  get #ended(): boolean {
    return !['connecting', 'online', 'reconnecting'].includes(this.status);
  }

  #end(status: SessionStatus): void {
    if (this.#ended) return;
    this.#stopWatching?.();
    this.#entrance.stop();
    this.#closeLinks();
    this.#messages.flush();
    this.#news.stop();
    this.#setStatus(status);
    this.#setWaiting(undefined);
  }

  #closeLinks(): void {
    for (const link of this.links) {
      link.close();
      this.links.delete(link);
      this.emit('unlink', link);
    }
  }

  #setWaiting(waiting: Waiting | undefined): void {
    if (waiting === this.waiting) return;
    this.waiting = waiting;
    this.emit('waiting', waiting);
  }

  #setStatus(status: SessionStatus): void {
    if (status === this.status) return;
    this.status = status;
    this.emit('status', status);
  }
}

import { messageOf } from '#shared/errors';
import { Phase } from '#shared/hero/hero';
import { type Input, NO_INPUT } from '#shared/movement/body';
import type { LoginResponse, RefusedMessage } from '#shared/protocol';
import { DEFAULT_RULES } from '#shared/rules';
import type { HeroState } from '#shared/state';
import { SESSION_LIMITS } from '#client/session/limits';
import type { BotView } from '../audit/evidence.ts';
import { purseIn } from '../audit/purse.ts';
import { type Allowance, Navigator } from '../paths/navigator.ts';
import { Client, type ClientListener, type Reach } from '../wire/client.ts';
import type { Link } from '../wire/link.ts';
import { Bearings, type OwnMovement } from './bearings.ts';
import { type Scenario, wishesOf } from './habits.ts';
import { Journal } from './journal.ts';
import { Prediction } from './prediction.ts';
import type { Tally } from './tally.ts';

/** What all the bots of a worker share. */
export interface BotHost extends Reach, OwnMovement {
  allowance: Allowance;
  scenario: Scenario;
  tally: Tally;
  /** While false, they stand still. */
  moving: boolean;
}

/** The bots of one party. They are all in one worker. */
export interface Band {
  id: string;
  /** When the latest of them first tried the gate that they wait at. */
  triedAt: number;
  hesitation: number;
}

const SKIP: Input = { ...NO_INPUT, jump: true };
/** One patch in this many is timed, which is plenty. */
const TIMED_PATCHES = 8;
/** A hero is in control if its room has taken a frame that was sent this recently. */
const CONTROL_MS = 3000;

export function hesitation(): number {
  return Math.random() * 2 * DEFAULT_RULES.tickRate;
}

/** A player that sends buttons, and notes what it is shown. It has no timer of its own. */
export class Bot implements ClientListener {
  readonly client: Client;
  readonly journal: Journal;
  readonly #host: BotHost;
  readonly #band: Band | undefined;
  readonly #navigator: Navigator;
  #prediction: Prediction | undefined;
  #bearings: Bearings | undefined;
  /** At a group gate. */
  #waiting = false;
  /** Bots are spread over the tick, as players are. */
  #dueAt = performance.now() + (Math.random() * 1000) / DEFAULT_RULES.tickRate;
  #heardAt = -Infinity;
  #patches = 0;
  /** Ticks before it sets out, or all would reach their gates in waves. */
  #hesitation: number;

  constructor(host: BotHost, guest: LoginResponse, band: Band | undefined) {
    this.#band = band;
    this.#hesitation = host.scenario === 'stampede' ? 0 : (band?.hesitation ?? hesitation());
    this.#host = host;
    this.journal = new Journal(host);
    this.client = new Client(host, guest, this);
    this.#navigator = new Navigator(
      wishesOf(host.scenario, () => Boolean(this.journal.crossed)),
      host.allowance,
    );
  }

  logIn(afterMs = 0): void {
    this.journal.loggingIn(performance.now() + afterMs);
    this.client.logIn(afterMs);
  }

  /** Sends a frame for each tick that is due. Returns how late the first of them was, in ms. */
  update(now: number): number {
    const lateMs = now - this.#dueAt;
    if (lateMs < 0) return 0;
    const tickMs = 1000 / (this.#bearings?.terrain.rules ?? DEFAULT_RULES).tickRate;
    const ticks = 1 + Math.floor(lateMs / tickMs);
    this.#dueAt += ticks * tickMs;
    const due = Math.min(ticks, SESSION_LIMITS.catchUpFrames);
    this.client.watch(due * tickMs, now);
    const { link } = this.client;
    const bearings = link?.ready && this.#bearingsOn(link);
    if (!bearings || !this.#prediction) return lateMs;
    const frames: Input[] = [];
    while (frames.length < due) {
      frames.push(this.#tick(this.#prediction, bearings, link.sent + frames.length + 1));
    }
    link.send(frames);
    return lateMs;
  }

  view(): BotView {
    const { link, visit, playerId: id } = this.client;
    const { crossed, wentBack, grouped, strays, leftAt } = this.journal;
    const state = link?.state;
    const phases = [state?.heroes.get(id)?.phase, this.#prediction?.hero.phase];
    const heard = performance.now() - this.#heardAt < CONTROL_MS;
    return {
      id,
      at: state && { roomId: link.roomId, scene: state.scene, copy: state.copy, visit },
      playing: heard && phases.every((phase) => phase === Phase.playing),
      crossing: leftAt !== undefined,
      purse: link?.own?.visit === visit ? purseIn(link.own.data) : undefined,
      party: this.#band?.id,
      crossed,
      wentBack,
      grouped,
      strays,
    };
  }

  arrived(link: Link, hero: HeroState): void {
    // With no leaving time, a party is never shown leaving.
    if (
      this.#waiting &&
      !this.journal.away &&
      link.state?.scene !== this.#bearings?.terrain.scene.id
    )
      this.#leaving();
    this.journal.arrived(link, hero);
    this.#waiting = false;
    this.#prediction = new Prediction(hero);
    this.#bearings = undefined;
    this.#navigator.reset();
  }

  patched(link: Link, state: HeroState): void {
    const bearings = this.#bearingsOn(link);
    if (!bearings || !link.state || !this.#prediction) return;
    bearings.placeSolids(link.state);
    const sentAt = this.#prediction.reconcile(state, link.taken, bearings.terrain);
    this.#heardAt = sentAt ?? this.#heardAt;
    if (this.#patches++ % TIMED_PATCHES === 0) this.journal.time('input', sentAt);
    this.journal.patched(state);
    // The gate was only reached in the prediction.
    if (this.#prediction.hero.phase === Phase.playing) this.journal.leftAt = undefined;
    else if (state.phase === Phase.leaving && state.gate) this.#leaving();
  }

  linked(link: Link): void {
    this.journal.time('link', link.openedAt);
  }

  refused(message: RefusedMessage): void {
    this.journal.refused(message);
    if (message.reason !== 'group') this.#waiting = false;
  }

  lost(): void {
    this.journal.lost();
  }

  failed(error: Error): void {
    this.journal.trouble(messageOf(error));
  }

  /** A party's crossing begins when the last of it tries the gate. */
  #leaving(): void {
    this.journal.leftAt ??= this.#waiting ? this.#band?.triedAt : performance.now();
  }

  #tick(prediction: Prediction, { terrain, searched }: Bearings, number: number): Input {
    let frame: Input = NO_INPUT;
    if (terrain.scene.kind === 'cutscene') frame = number % 2 ? SKIP : NO_INPUT;
    else if (this.#host.moving && this.#hesitation-- <= 0)
      frame = this.#navigator.follow(prediction.hero, searched, !prediction.corrected);
    const now = performance.now();
    const contact = prediction.advance(frame, number, now, terrain);
    if (contact?.type === 'gate') this.journal.leftAt ??= now;
    if (contact?.type === 'pushed' && contact.gate.group && this.#band && !this.#waiting) {
      this.#waiting = true;
      this.#band.triedAt = now;
    }
    return frame;
  }

  #bearingsOn({ scene, state, own }: Link): Bearings | undefined {
    const known = this.#bearings;
    if (!scene || !state) return undefined;
    if (known && known.own === own && known.variant === state.variant) return known;
    this.#bearings = new Bearings(scene, state, own, this.client.visit, this.#host);
    this.#bearings.placeSolids(state);
    return this.#bearings;
  }
}

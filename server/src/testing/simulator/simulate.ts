// One run of a whole cluster from one seed: a time of faults, and then a time to heal.
import { Phase } from '#shared/hero/hero';
import { DEFAULT_LIMITS } from '#shared/limits';
import type { AnyGame } from '../../game/define-game.ts';
import { type Game, prepareGame } from '../../game/prepare.ts';
import { FORMAT } from '../../ports/records.ts';
import type { FakeClient } from '../fake-client.ts';
import { FakeCluster } from '../fake-cluster.ts';
import type { Dice } from '../dice.ts';
import { DOOMED } from './account-play.ts';
import { DEEDS, withEntities } from './entity-game.ts';
import { CHEST, CLIENT_LIMITS, game, LIMITS } from './game.ts';
import { KeyPlay, keyGame } from './key-play.ts';
import { ERRANDS, withMail } from './mail-game.ts';
import { Network } from './network.ts';
import { partyGame } from './party-game.ts';
import { PartyPlay } from './party-play.ts';
import { Breach, Promises } from './promises.ts';
import { withSeams } from './seam-promises.ts';
import { Talk, withTalk } from './talk.ts';
import { migratedGame, newGame, oldGame, PLANNED } from './troubled-game.ts';

const PLAYERS = ['p1', 'p2', 'p3', 'p4'];
const FAULTY_MS = 2500;
const HEALING_MS = 8000;
/** Each seed has all the ordinary faults, and one of these besides. */
const THEMES = ['parties', 'deploy', 'rewind', 'full', 'unreadable', 'plain'] as const;

/** One seed in five of each theme. */
export const hasMail = (seed: number) => Math.floor(seed / THEMES.length) % 5 === 1;

/** Most of the seeds that have no trouble of their own. One in four of these has mail too. */
export const hasKeys = (seed: number) =>
  THEMES[seed % THEMES.length] === 'plain' && Math.floor(seed / THEMES.length) % 5 > 0;

/** One seed in thirteen, so that it meets every theme, with seams and without. */
export const hasTalk = (seed: number) => seed % 13 === 3;

/** One seed in eleven, of those that count nothing else which an erasure would take along. */
export const hasAccounts = (seed: number) =>
  seed % 11 === 4 && !hasMail(seed) && !hasKeys(seed) && !hasTalk(seed);

/** Two seeds in seven have so few spare links, made so early, that two players are a crowd. */
const hasCrowds = (seed: number) => [1, 2].includes(seed % 7);

const prepared = new Map<string, Map<object, Game>>();

/** Each definition counts as a version of its own. */
function prepare(definition: AnyGame, extras: ((game: AnyGame) => AnyGame)[]): Game {
  const names = extras.map(({ name }) => name).join();
  const known = prepared.get(names) ?? new Map<object, Game>();
  prepared.set(names, known);
  const limits = { ...DEFAULT_LIMITS, ...LIMITS };
  const build = String([oldGame, newGame, migratedGame].indexOf(definition));
  if (!known.has(definition)) {
    const played = extras.reduce((game, add) => add(game), definition);
    known.set(definition, prepareGame(played, definition.world, limits, build));
  }
  return known.get(definition);
}

export class Simulation {
  readonly cluster: FakeCluster;
  readonly faults: Record<string, number> = {};
  readonly #promises: Promises;
  readonly #parties: PartyPlay | undefined;
  readonly #keys: KeyPlay | undefined;
  readonly #talk: Talk | undefined;
  readonly #dice: Dice;
  readonly #network: Network;
  readonly #theme: (typeof THEMES)[number];
  /** The games that a new node may run. */
  readonly #versions: Game[];
  /** The gifts that have been confirmed since the database last went back. */
  #given: string[] = [];
  /** Links that were asked for as one of a crowd. */
  #dealt = 0;
  /** Each waits for the worst moment at which to cut a client off, and says when it has. */
  readonly #ambushes = new Set<() => boolean>();

  constructor(seed: number) {
    this.#theme = THEMES[seed % THEMES.length];
    const parties = this.#theme === 'parties';
    const deploy = [oldGame, seed % (2 * THEMES.length) < THEMES.length ? newGame : migratedGame];
    // One seed in three of each theme.
    const seamless = Math.floor(seed / THEMES.length) % 3 === 2;
    const extras = [
      hasMail(seed) && [withMail, withEntities],
      seamless && withSeams,
      hasTalk(seed) && withTalk,
    ]
      .flat()
      .filter(Boolean);
    const versions = { parties: [partyGame], deploy }[this.#theme] ?? [
      hasKeys(seed) ? keyGame : game,
    ];
    this.#versions = versions.map((version) => prepare(version, extras));
    const limits = hasCrowds(seed)
      ? { ...LIMITS, spareLinksPerRoom: 1, linkAheadMs: 1500 }
      : LIMITS;
    this.cluster = new FakeCluster(this.#versions[0], limits, seed);
    this.#promises = new Promises(this.cluster, parties, hasAccounts(seed));
    this.#dice = this.cluster.dice;
    this.#network = new Network(this.cluster, this.#dice);
    const pick = <T>(items: T[]) => this.#dice.pick(items);
    if (parties) this.#parties = new PartyPlay(this.cluster, this.#promises, PLAYERS, pick);
    if (hasKeys(seed)) this.#keys = new KeyPlay(this.cluster, PLAYERS);
    if (hasTalk(seed)) this.#talk = new Talk(this.cluster);
    this.cluster.fate = (name, from, detail) => {
      if (name === 'write') this.#promises.sent(detail, from);
      return this.#network.fate(name, from);
    };
    this.cluster.clock.onStep = () => {
      this.#promises.check();
      this.#keys?.check();
      this.#talk?.check();
      for (const sprung of this.#ambushes) if (sprung()) this.#ambushes.delete(sprung);
    };
  }

  /** What only crowds, parties, seams, mail, entities, keys, talk and accounts do, counted. */
  get partyCounts() {
    const { parties, seams, mail, entities } = this.#promises;
    return {
      dealt: this.#dealt,
      ...parties?.counts,
      ...seams.counts,
      ...mail?.counts,
      ...entities?.counts,
      ...this.#keys?.counts,
      ...this.#promises.accounts?.counts,
      ...this.#talk?.counts,
    };
  }

  async run(): Promise<void> {
    const { cluster } = this;
    const { clock } = cluster;
    if (this.#theme === 'unreadable') this.#damage(`${this.#dice.pick(['a', 'a', 'b'])}#0`);
    for (let count = this.#dice.pick([2, 3]); count > 0; count--) this.#addNode();
    for (const id of PLAYERS) this.#login(id);
    this.#parties?.begin();
    const { accounts } = this.#promises;
    if (accounts) this.#login(DOOMED);
    while (clock.now() < FAULTY_MS) {
      this.#play();
      this.#talk?.speak();
      if (this.#dice.chance(0.3)) this.#injure();
      if (this.#parties && this.#dice.chance(0.5)) this.#parties.act();
      if (this.#keys && this.#dice.chance(0.3)) this.#keys.act();
      if (accounts && this.#dice.chance(0.7)) accounts.act(PLAYERS, (id) => this.#login(id));
      await clock.run(this.#dice.between(20, 180));
    }

    this.#network.healed = true;
    this.#ambushes.clear();
    // Some node must have places for everyone.
    if (this.#theme === 'full') cluster.addNode();
    for (const { clock: own } of cluster.processes) own.resume();
    await accounts?.end(FAULTY_MS + HEALING_MS);
    const crossed = new Set<string>();
    const before = cluster.traces.length;
    const isWell = (id: string) => {
      const [client, twin] = this.#clientsOf(id);
      return crossed.has(id) && client?.playing && !twin;
    };
    const healed = () => {
      for (const { players, outcome, cause } of cluster.traces.slice(before)) {
        if (outcome === 'arrived' && cause === 'gate') for (const id of players) crossed.add(id);
      }
      return PLAYERS.every(isWell);
    };
    while (!healed()) {
      if (clock.now() > FAULTY_MS + HEALING_MS) {
        const waiting = PLAYERS.filter((id) => !isWell(id)).map((id) => {
          return `${id} (${this.#clientsOf(id)
            .map(({ status, room }) => `${status} in ${room}`)
            .join(', ')})`;
        });
        throw new Breach(`promise 5: stranded are ${waiting.join(', ')}`);
      }
      for (const id of PLAYERS) {
        // A login that was given up on may still land late, and end the session after it.
        const [client = this.#login(id), twin] = this.#clientsOf(id);
        // A database that goes back can give one session to two logins. The player closes one tab.
        if (twin?.number && twin.number === client.number && this.faults.rewind) twin.close();
        // A party's gate waits even for those who have crossed already.
        const done = this.#parties ? crossed.size === PLAYERS.length : crossed.has(id);
        client.rate ||= 1;
        client.input = done ? {} : { moveX: 1 };
      }
      await clock.run(100);
    }
    await this.#talk?.calm();
    await this.#parties?.end((id) => this.#clientsOf(id)[0] ?? this.#login(id));
    await this.#awaitMail();
    await this.#keys?.end();
    this.#checkEnd();
  }

  /** With nobody left to send more, all of it arrives. */
  async #awaitMail(): Promise<void> {
    const { clock, clients } = this.cluster;
    const { mail } = this.#promises;
    if (!mail) return;
    for (const client of clients) client.close();
    for (const deadline = clock.now() + HEALING_MS; mail.overdue.length > 0; await clock.run(100)) {
      if (clock.now() > deadline)
        throw new Breach(`promise 5: never delivered: ${mail.overdue.join()}`);
    }
  }

  #checkEnd(): void {
    const { store, logs } = this.cluster;
    const lost = this.#given.find((gift) => !store.gifts.has(gift));
    if (lost) throw new Breach(`promise 3: the gift ${lost} was confirmed, and is not on disk`);
    const error = logs.find(({ err }) => err && err !== PLANNED);
    if (error) throw new Breach(`${String(error.msg)}: ${error.err.stack}`);
  }

  #addNode(): void {
    this.cluster.game = this.#dice.pick(this.#versions);
    const small = this.#theme === 'full' && this.#dice.chance(0.6);
    const { router } = this.cluster.addNode({ limits: small ? { playersPerNode: 1 } : {} });
    const call = router.call.bind(router);
    router.call = (room, request, ms) => {
      if ('dealt' in request) this.#dealt++;
      return call(room, request, ms);
    };
  }

  /** As if a version that no node runs had saved it. */
  #damage(key: string): void {
    const data = { version: 99, value: { chest: CHEST } };
    const row = { key, format: FORMAT, epoch: 1, seq: 1, node: null, full: false, data };
    this.cluster.store.rooms.set(key, row);
  }

  #clientsOf(id: string): FakeClient[] {
    return this.cluster.clients.filter((client) => client.id === id && !client.ended);
  }

  #login(id: string): FakeClient {
    const client = this.cluster.connect(id, {
      rate: this.#dice.pick([1, 1, 3]),
      connectMs: this.#dice.between(1, 60),
      loadMs: () => (this.#dice.chance(0.1) ? this.#dice.between(0, 1200) : 0),
      limits: CLIENT_LIMITS,
      nextInput: () => this.#promises.seams.stamp(client),
      front: () => this.#dice.pick(this.cluster.nodes),
    });
    this.#promises.watch(client);
    this.#talk?.watch(client);
    return client;
  }

  #play(): void {
    for (const id of [...PLAYERS, DOOMED]) {
      for (const client of this.#clientsOf(id)) {
        const moveX = this.#dice.chance(0.2) ? this.#dice.pick([-1, 1]) : (client.input.moveX ?? 1);
        client.input = {
          moveX,
          moveY: this.#dice.pick([-1, 0, 0, 1]),
          jump: this.#dice.chance(0.15),
          interact: this.#dice.chance(0.1),
        };
        if (this.#promises.entities && this.#dice.chance(0.5)) {
          client.session.send('deed', this.#dice.pick([...DEEDS]));
        }
        if (this.#promises.mail && this.#dice.chance(0.3)) {
          client.session.send('errand', this.#dice.pick([...ERRANDS]));
        }
      }
    }
  }

  #injure(): void {
    const { cluster } = this;
    const { clock } = cluster;
    const node = this.#dice.pick(cluster.nodes);
    const own = cluster.processOf(node).clock;
    const id = this.#dice.pick(PLAYERS);
    const [client] = this.#clientsOf(id);
    const scene = this.#dice.pick(['a', 'b', 'c']);
    const anywhere = this.#parties && this.#dice.chance(0.5) ? 'vault' : scene;
    const key = `gift${this.#dice.pick([1, 2])}`;
    const faults = {
      crash: () => {
        cluster.kill(node);
        this.#addNode();
      },
      stall: () => {
        own.state = 'stalled';
        clock.after(this.#dice.between(100, 1400), () => {
          own.resume();
          this.#promises.stalled();
        });
      },
      drain: () => {
        this.#addNode();
        own.after(0, () => void node.drain().then(() => cluster.kill(node)));
      },
      outage: () => {
        this.#network.databaseDownUntil = clock.now() + this.#dice.pick([100, 300, 800, 1700]);
      },
      cutOff: () => {
        this.#network.cutOffUntil.set(node, clock.now() + this.#dice.pick([300, 900, 1700]));
      },
      ...(this.#theme === 'rewind' && {
        rewind: () => {
          const goBack = cluster.store.snapshot();
          clock.after(Math.min(this.#dice.between(20, 700), FAULTY_MS - clock.now()), () => {
            goBack();
            this.#given = [];
            this.#promises.rewound();
          });
        },
      }),
      silence: () => {
        if (client) client.rate = 0;
        clock.after(this.#dice.between(200, 1200), () => client && (client.rate = 1));
      },
      ambush: () => {
        const moment = this.#dice.pick([Phase.playing, Phase.leaving, Phase.waiting]);
        const drop = this.#dice.pick([() => client?.cut(), () => this.#login(id)]);
        this.#ambushes.add(() => {
          const { phase, grounded } = cluster.room(client?.room)?.players.visitOf(id)?.hero ?? {};
          const now = phase === moment && (phase !== Phase.playing || !grounded);
          if (now) drop();
          return now;
        });
      },
      login: () => [this.#login(id), this.#dice.chance(0.5) && this.#login(id)],
      cut: () => client?.cut(),
      group: () => client?.session.send('everyone', scene),
      move: () =>
        own.after(0, () => void node.server.travel(id, { scene: anywhere, gate: 'right' })),
      give: () =>
        own.after(0, () => {
          const [asked, confirmed] = [node.server.give(id, key, 'coin'), this.#given];
          void asked.then(({ given }) => given && confirmed.push(`${id} ${key}`));
        }),
    };
    const name = this.#dice.pick([
      ...Object.keys(faults),
      'stall',
      'give',
      ...(faults.rewind ? ['rewind', 'rewind', 'rewind'] : []),
    ]);
    this.faults[name] = (this.faults[name] ?? 0) + 1;
    faults[name]();
  }
}

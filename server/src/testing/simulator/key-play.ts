// A seed with rooms by key: its game, what is done to its rooms, and what the promises mean there.
import { defineWorld } from '#shared/world/define-world';
import { defineGame } from '../../game/define-game.ts';
import { keyedRoom } from '../../game/keys.ts';
import { keyOf } from '../../ports/records.ts';
import type { FakeCluster } from '../fake-cluster.ts';
import type { RoomRow } from '../memory-store.ts';
import { game, scenes } from './game.ts';
import { Breach } from './promises.ts';

const KEEP_MS = 300;
const SETTLING_MS = 6000;
export const [CLUB, INN] = ['club\0#', 'inn'];
/** The club never lets this player in. */
const STRANGER = 'p4';

const { a, b, c } = scenes;
/** No two maps are alike, so one that is made twice shows. */
let made = 0;

/** A ring: the shared `a`, the drawn `b`, and two generated rooms of `c`, the second with a `+`. */
export const keyGame = defineGame({
  ...game,
  world: defineWorld({
    scenes: {
      a: { ...a, gates: { ...a.gates, right: { ...a.gates.right, keyBy: 'home' } } },
      b: { ...b, copies: 'key' },
      c: { ...c, copies: 'key' },
    },
  }),
  capacity: 3,
  keys: { home: ({ player }) => (player.id < 'p3' ? CLUB : INN) },
  generate: {
    c({ key }) {
      const inner = key.endsWith('+')
        ? { left: { at: '<', to: 'c.right', key: key.slice(0, -1) } }
        : { right: { at: '>', to: 'c.left', key: `${key}+` } };
      return { map: c.map, name: `map ${++made}`, gates: { ...c.gates, ...inner } };
    },
  },
  admit: ({ room, players }) => room.key !== CLUB || players.every(({ id }) => id !== STRANGER),
  keep: () => KEEP_MS / 1000,
});

export class KeyPlay {
  readonly counts = { removed: 0, expired: 0 };
  readonly #cluster: FakeCluster;
  readonly #players: string[];
  /** By room and life. */
  readonly #lives = new Map<string, { map?: string; usedAt: number }>();
  /** The lives that a removal has read. It may land long after its answer. */
  readonly #condemned = new Set<string>();
  #breach: string | undefined;

  constructor(cluster: FakeCluster, players: string[]) {
    this.#cluster = cluster;
    this.#players = players;
    const { store } = cluster;
    const { onDiscard } = store;
    store.onDiscard = (row) => {
      this.#discarded(row);
      onDiscard(row);
    };
    const lifeOf = store.lifeOf.bind(store);
    store.lifeOf = async (key) => {
      const life = await lifeOf(key);
      this.#condemned.add(`${key} ${life}`);
      return life;
    };
  }

  act(): void {
    const { dice, nodes, store, game } = this.#cluster;
    const [node, player] = [dice.pick(nodes), dice.pick(this.#players)];
    const to = { scene: dice.pick(['b', 'c']), key: dice.pick([CLUB, INN]) };
    const room = keyedRoom(game.world, to.scene, to.key);
    const remove = async () => {
      const life = store.rooms.get(room)?.life;
      if (!(await node.server.remove(to)).removed || life === undefined) return;
      const row = store.rooms.get(room);
      const lasts = row?.life === life && !(row.expiresAt <= this.#cluster.clock.now());
      if (lasts) this.#breach ??= `3: ${room} is still there after its removal`;
      this.counts.removed++;
    };
    const travel = () => node.server.travel(player, { ...to, gate: 'left' });
    const action = dice.chance(0.4) ? remove : travel;
    node.clock.after(0, () => void action());
  }

  check(): void {
    const { processes, store, clock } = this.#cluster;
    for (const { node } of processes.filter((process) => process.clock.state === 'running')) {
      for (const room of node.rooms.values()) {
        const { key, life } = room.here;
        if (key === undefined || store.rooms.get(room.key)?.epoch !== room.epoch) continue;
        const id = `${room.key} ${life}`;
        const known = this.#lives.get(id) ?? { map: room.map?.scene.name, usedAt: -Infinity };
        this.#lives.set(id, known);
        if (known.map !== room.map?.scene.name) this.#breach ??= `3: ${room.key} has another map`;
        if (key === CLUB && room.links.get(STRANGER))
          this.#breach ??= `1: ${STRANGER} sees ${room.key}`;
        for (const { id: player, visit, record, leaving } of room.players.loaded.values()) {
          if (!visit || leaving) continue;
          known.usedAt = clock.now();
          if (record.life !== life)
            this.#breach ??= `1: ${player} is in a later life of ${room.key}`;
        }
      }
    }
    if (this.#breach) throw new Breach(`promise ${this.#breach}`);
  }

  /** With the faults over and everyone gone, nothing is left of any room by key. */
  async end(): Promise<void> {
    const { store, clients, clock } = this.#cluster;
    for (const client of clients) client.close();
    const left = () => [...store.rooms.keys(), ...store.maps.keys()].find(keyOf);
    for (const deadline = clock.now() + SETTLING_MS; left(); await clock.run(200)) {
      if (clock.now() > deadline) throw new Breach(`promise 5: ${left()} is never deleted`);
    }
  }

  #discarded({ key, life }: RoomRow): void {
    const id = `${key} ${life}`;
    const usedAt = this.#lives.get(id)?.usedAt ?? -Infinity;
    if (this.#condemned.has(id) || usedAt === -Infinity) return;
    this.counts.expired++;
    const empty = Math.round(this.#cluster.clock.now() - usedAt);
    if (empty < KEEP_MS) this.#breach ??= `3: ${key} was reset ${empty} ms after it was in use`;
  }
}

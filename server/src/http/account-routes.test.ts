// Accounts from end to end, on SQLite and on PostgreSQL.
import { join } from 'node:path';
import { sql } from 'kysely';
import { z } from 'zod';
import { Account } from '#client/session/account';
import { enter, login } from '#client/session/api';
import { adminToken, operator } from '../admin/testing/operator.ts';
import { MIGRATIONS } from '../store/schema.ts';
import { listPlayers } from '../store/sql-player-list.ts';
import { open } from '../store/testing/open.ts';
import { playerRecord } from '../store/testing/records.ts';
import { startTestNode, tempFolder, until } from '../testing/nodes.ts';
import { joinPlayer } from '../testing/players.ts';
import { post } from '../testing/requests.ts';
import { describeWith, startPostgres, startRedis } from '../testing/services.ts';
import { PURSE, twoHalls } from '../testing/worlds.ts';

/** The token `as:ID` is the account ID. */
function signIn({ headers }) {
  const id = /^Bearer as:(.+)/.exec(headers.get('authorization'))?.[1];
  return id && { id, name: id.toUpperCase() };
}

const byText = (a, b) => (a < b ? -1 : 1);
const home = (copies) => ({ map: '....\n....\n####', copies });
const world = twoHalls({}, { den: home('player'), house: home('key') });
const base = { world, timing: 'instant', ...PURSE, signIn, guests: true };
const reasonOf = (asked) =>
  asked.then(
    () => 'done',
    ({ reason }) => reason,
  );

describe('on SQLite', () => {
  contract(async () => join(tempFolder(), 'test.db'));
});

describeWith(['POSTGRES'], 'on PostgreSQL', () => {
  let postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  contract(() => postgres.newDatabase());

  describeWith(['REDIS'], 'with two nodes', () => {
    test('a ban through either node puts the player out at once, and both refuse it', async () => {
      const shared = {
        database: await postgres.newDatabase(),
        redis: (await startRedis()).url,
        adminToken,
      };
      const nodes = [await startTestNode(base, shared), await startTestNode(base, shared)];
      const ann = await joinPlayer(nodes[0].url);
      const far = nodes.find(({ node }) => node.players === 0);
      await operator(far.url)(`players/${ann.id}/ban`, { reason: 'cheating' });
      expect(nodes.map(({ node }) => node.players)).toEqual([0, 0]);
      for (const { url } of nodes) expect(await reasonOf(enter(url, ann.token))).toBe('banned');
      expect((await operator(far.url)(`players/${ann.id}`, 'DELETE')).status).toBe(200);
      for (const { url } of nodes)
        expect(await reasonOf(enter(url, ann.token))).toBe('unauthorized');
    });
  });
});

function contract(newDatabase) {
  async function start(game = {}, options = {}) {
    const database = options.database ?? (await newDatabase());
    const server = await startTestNode({ ...base, ...game }, { adminToken, ...options, database });
    const { url } = server;
    return { ...server, ask: operator(url), as: (token) => new Account({ url, token }) };
  }

  /** The tables in which any row has this text. */
  async function tablesWith(location, text) {
    const { database, close } = await open(location, {}, 'reader');
    const made = Object.values(MIGRATIONS)
      .flat()
      .join()
      .matchAll(/create table (\w+)/g);
    const found = [];
    for (const table of new Set([...made].map(([, name]) => name))) {
      const { rows } = await sql`select * from ${sql.table(table)}`.execute(database.db);
      if (JSON.stringify(rows).includes(text)) found.push(table);
    }
    await close();
    return found;
  }

  test('a guest from before signIn plays on beside accounts, or brings its game to one', async () => {
    const before = await start({ signIn: undefined, guests: undefined });
    const [ann, bob] = [await login(before.url, 'Ann'), await login(before.url, 'Bob')];
    await before.give(ann.playerId, 'k', 7);
    await before.stop();

    const closed = await start({ guests: undefined }, { database: before.database });
    expect(await reasonOf(enter(closed.url, ann.token))).toBe('unauthorized');
    expect(await closed.as('as:ann').status(ann.token)).toMatchObject({
      who: 'account',
      guests: false,
      guestGame: { name: 'Ann', scene: { id: 'a' } },
    });
    expect(await closed.give('ann', 'early', 2)).toMatchObject({ waiting: true });
    await closed.as('as:ann').keep(ann.token);
    await until(async () => (await closed.as('as:ann').export()).data.coins === 9);
    await closed.stop();

    const seen = [];
    const onArrive = ({ player: { id, name, account, data } }) =>
      seen.push([id, name, account, data.coins]);
    const { url, give, ask } = await start({ onArrive }, { database: before.database });
    expect(await give('ann', 'bought', 1)).toMatchObject({ given: true });
    expect(await give('ann', 'early', 2)).toMatchObject({ repeated: true });
    for (const token of ['as:ann', bob.token, 'as:cy']) await joinPlayer(url, { token });
    expect(seen).toEqual([
      [ann.playerId, 'Ann', 'ann', 10],
      [bob.playerId, 'Bob', undefined, 0],
      ['cy', 'CY', 'cy', 0],
    ]);
    expect(await reasonOf(enter(url, ann.token))).toBe('unauthorized');
    expect((await ask(`players/${ann.playerId}/revoke`, {})).body.reason).toBe('no-guests');
    // An account's id opens nobody else's game.
    for (const { playerId } of [ann, bob]) {
      expect((await enter(url, `as:${playerId}`)).playerId).not.toBe(playerId);
    }
  });

  test('of two games neither is overwritten unasked, and a guest goes to one account only', async () => {
    const { url, as, ask } = await start();
    await enter(url, 'as:ann');
    const guest = await login(url, 'Wren');
    expect(await reasonOf(as('as:ann').keep(guest.token))).toBe('has-game');
    expect(await reasonOf(as('as:ann').keep(guest.token, { erase: 'other' }))).toBe('has-game');
    expect(await reasonOf(as('as:ann').keep('wrong', { erase: 'ann' }))).toBe('unknown-guest');
    expect(await reasonOf(as(guest.token).keep(guest.token))).toBe('not-account');
    expect((await enter(url, guest.token)).playerId).toBe(guest.playerId);
    expect((await enter(url, 'as:ann')).playerId).toBe('ann');

    await as('as:ann').keep(guest.token, { erase: 'ann' });
    expect((await enter(url, 'as:ann')).playerId).toBe(guest.playerId);
    expect((await ask('players')).body.players).toMatchObject([{ name: 'Wren', account: 'ann' }]);

    const [one, two, three] = [await login(url, 'A'), await login(url, 'B'), await login(url, 'C')];
    const race = async (...pairs) =>
      (await Promise.all(pairs.map(([id, { token }]) => reasonOf(as(id).keep(token))))).sort(
        byText,
      );
    expect(await race(['as:x', one], ['as:y', one])).toEqual(['done', 'unknown-guest']);
    expect(await race(['as:z', two], ['as:z', three])).toEqual(['done', 'has-game']);
    const still = await Promise.all([two, three].map(({ token }) => reasonOf(enter(url, token))));
    expect(still.sort(byText)).toEqual(['done', 'unauthorized']);
  });

  test('a new name shows at once, outlasts a login, and can be refused', async () => {
    const mayRename = async ({ name }) => name !== 'Admin' || 'reserved';
    const { url, as, ask } = await start({ mayRename });
    const ann = await joinPlayer(url, { token: 'as:ann' });
    expect(await as('as:ann').rename(' Zoë ')).toBe('Zoë');
    await until(() => ann.state.heroes.get('ann').name === 'Zoë');
    for (const name of ['', 'x'.repeat(25), 'a\nb', 7]) {
      expect(await reasonOf(as('as:ann').rename(name))).toBe('bad-request');
    }
    expect(await reasonOf(as('as:ann').rename('Admin'))).toBe('reserved');
    await enter(url, 'as:ann');
    expect((await ask('players/ann')).body.name).toBe('Zoë');
  });

  test('a ban gives its reason and term, closes every way in, and can be lifted', async () => {
    const routes = { 'POST /mine': ({ player }) => Response.json(player) };
    const { url, as, ask } = await start({ routes });
    const ann = await joinPlayer(url, { token: 'as:ann' });
    const { until: ends } = (await ask('players/ann/ban', { reason: 'Spam', seconds: 3600 })).body;
    expect(Math.abs(ends - Date.now() - 3_600_000)).toBeLessThan(60_000);
    await until(() => ann.session.status === 'banned');
    expect(ann.session.ban).toEqual({ reason: 'Spam', until: ends });
    const { token: guest } = await login(url, 'Fresh');
    const bodies = {
      '/api/enter': {},
      '/api/party': { action: 'create' },
      '/mine': {},
      '/api/account/rename': { name: 'Other' },
      '/api/account/erase': { playerId: 'ann' },
      '/api/account/keep': { guest, erase: 'ann' },
    };
    for (const [path, body] of Object.entries(bodies)) {
      const refused = {
        path,
        status: 403,
        body: { reason: 'banned', message: 'Spam', until: ends },
      };
      expect({ path, ...(await post(url, path, body, 'as:ann')) }).toEqual(refused);
    }
    expect((await as('as:ann').export()).ban.reason).toBe('Spam');
    expect((await ask('players?banned=true')).body.players).toMatchObject([{ id: 'ann' }]);
    await ask('players/ann/unban', {});
    await joinPlayer(url, { token: 'as:ann' });

    await ask('players/ann/kick', {});
    expect(await reasonOf(enter(url, 'as:ann'))).toBe('kicked');
    expect((await ask('players/ann/kick', { seconds: 0 })).body.online).toBe(false);
    expect(await reasonOf(enter(url, 'as:ann'))).toBe('done');
    for (const body of [
      {},
      { reason: ' ' },
      { reason: 'x', seconds: 0 },
      { reason: 'x', seconds: 1e99 },
    ]) {
      expect((await ask('players/ann/ban', body)).status).toBe(400);
    }
  });

  test('all that is stored can be exported, and after an erasure no table has the name or id', async () => {
    const NAME = 'Quillon';
    const shop = new Set();
    const names = z.object({ names: z.record(z.string(), z.string()).default({}) });
    const sign = ({ room, player }) => {
      room.spawn('sign', player.hero, { data: { by: player.name } });
      room.spawn('pet', player.hero, { data: { of: player.name } }).follow(player);
      room.update((edit) => {
        edit(room).names[player.id] = player.name;
        edit.global([player.id, player.name]);
        edit.give(player.id, 5, { after: 3600 });
        edit.post(room, 'note', player.name, { after: 3600 });
      });
    };
    const server = await start({
      room: { schema: names },
      global: {
        schema: names,
        changes: {
          schema: z.tuple([z.string(), z.string().nullable()]),
          apply(data, [id, name]) {
            if (name) data.names[id] = name;
            else delete data.names[id];
          },
        },
      },
      entities: { pet: { saved: true }, sign: { saved: true } },
      mail: { note: { schema: z.string(), handle() {} } },
      messages: { sign: { schema: z.any(), handle: sign } },
      onExport: async ({ player }) => ({ inShop: shop.has(player.account) }),
      async onErase({ player, send }) {
        shop.delete(player.account);
        send.global([player.id, null]);
      },
    });
    const { url, as, ask, database, node } = server;
    const [id, token] = ['q#1%_é', 'as:q#1%_é'];
    const path = `players/${encodeURIComponent(id)}`;
    shop.add(id);
    const [ann, bob] = [await joinPlayer(url, { token }), await joinPlayer(url)];
    await ask(`${path}/rename`, { name: NAME });
    await ask(`${path}/give`, { key: 'order-1', gift: 3 });
    await bob.session.party.join((await ann.session.party.create()).code);
    for (const scene of ['den', 'house']) {
      expect((await ask(`${path}/move`, { scene, x: 16, y: 32 })).body).toEqual({ arrived: true });
      (await ann.playing(scene)).session.send('sign');
      await until(async () =>
        (await as(token).export()).rooms.some(
          (room) => room.key.startsWith(scene) && room.data?.value.names[id],
        ),
      );
    }
    await until(() => node.global.data.value.names[id]);

    const exported = (await ask(`${path}/export`)).body;
    expect(exported).toMatchObject({
      ...{ id, account: id, name: NAME, data: { coins: 3 }, giftKeys: ['order-1'] },
      party: { isLead: true },
      followers: [{ data: { value: { of: NAME } } }, { data: { value: { of: NAME } } }],
      actions: [{ action: 'rename' }, { action: 'give' }, {}, {}, { action: 'export' }],
      game: { inShop: true },
    });
    expect([exported.letters.length, exported.rooms.length]).toEqual([4, 2]);
    expect(JSON.stringify(exported)).not.toContain(bob.id);
    expect(await tablesWith(database, NAME)).toEqual(
      expect.arrayContaining(['players', 'room_data', 'letters', 'entities', 'actions']),
    );

    expect(await reasonOf(as(token).erase(bob.id))).toBe('other-player');
    const { session } = (await ask(path)).body;
    await as(token).erase(id);
    expect(shop.size).toBe(0);
    await until(() => !node.global.data.value.names[id] && bob.session.party.state.lead === bob.id);
    expect(await reasonOf(enter(url, token, session))).toBe('unauthorized');
    expect(await server.give(id, 'order-2', 1)).toMatchObject({ reason: 'unknown-player' });
    expect((await ask(path, 'DELETE')).status).toBe(404);
    for (const text of [NAME, 'q#1', 'q%231'])
      expect([text, await tablesWith(database, text)]).toEqual([text, []]);
    expect((await ask(`actions?target=${encodeURIComponent(id)}`)).body.actions).toHaveLength(5);
    expect(JSON.stringify(server.logs)).not.toContain(NAME);

    // The account can start again, with nothing of its old game.
    const again = await joinPlayer(url, { token });
    expect(await as(token).export()).toMatchObject({
      id: again.id,
      account: id,
      data: { coins: 0 },
      rooms: [],
    });
    expect(again.id).not.toBe(id);
  });

  test("every operator's action is recorded, newest first and by page, and outlasts a restart", async () => {
    const first = await start();
    const { playerId } = await login(first.url, 'Ann');
    const path = `players/${playerId}`;
    for (let i = 0; i < 15; i++)
      await first.ask('gates', { scene: 'a', gate: 'right', closed: false });
    await first.ask(`${path}/move`, { scene: 'nowhere', gate: 'left' });
    await first.ask(`${path}/ban`, { reason: 'Spam' });
    for (const verb of ['unban', 'kick', 'unstick', 'revoke'])
      await first.ask(`${path}/${verb}`, {});
    await first.ask('mail/resend', {});
    await first.ask('secret/retire', {});
    await first.ask(`nodes/${first.node.id}/drain`, {});
    await first.stopped;

    const { ask } = await start({}, { database: first.database });
    const { actions, next } = (await ask('actions')).body;
    expect(
      actions
        .slice(0, 10)
        .map(({ action }) => action)
        .join(),
    ).toBe('drain,retire-secret,resend,revoke,unstick,kick,unban,ban,move,open');
    expect(actions.slice(7, 9)).toMatchObject([
      {
        target: playerId,
        name: 'Ann',
        details: { reason: 'Spam' },
        outcome: 'done',
        address: '127.0.0.1',
      },
      { outcome: 'missing', at: expect.stringMatching(/^\d{4}-.*Z$/) },
    ]);
    expect([actions.length, (await ask(`actions?after=${next}`)).body.actions.length]).toEqual([
      20, 4,
    ]);
  });

  test('a search finds any part of a name in any case, exact names first, over many pages', async () => {
    const { database, store } = await open(await newDatabase());
    const names = [
      'Ann',
      'ann',
      'Alanna',
      'Anna',
      'Bob',
      'JOANNE',
      'Ann',
      'Émile',
      'ДИМА',
      'a*[b]',
      'a.%_\\^',
    ];
    for (const [i, name] of names.entries())
      await store.addPlayer({ ...playerRecord(`p${i}`, 'a#0'), name });
    async function find(text, bounds = { page: 4, scanRows: 2, scans: 2, besideExact: 1 }) {
      const found = [];
      for (let page = {}; page.next || !page.players; found.push(...page.players)) {
        page = await listPlayers(database, { text, after: page.next }, bounds);
      }
      return found.map(({ name }) => name);
    }
    expect((await find()).sort(byText)).toEqual(names.toSorted(byText));
    for (const page of [3, 4, 20]) {
      const anns = await find('aNN', { page, scanRows: 3, scans: 9, besideExact: 2 });
      expect(anns.slice(0, 3).sort(byText)).toEqual(['Ann', 'Ann', 'ann']);
      expect(anns.slice(3)).toEqual(['Alanna', 'Anna', 'JOANNE']);
    }
    const bounds = { page: 20, scanRows: 99, scans: 9, besideExact: 1 };
    const [whole, part] = await Promise.all(
      ['Bob', 'ob'].map((text) => listPlayers(database, { text }, bounds)),
    );
    expect([whole.players, Boolean(whole.next), part.next]).toEqual([
      part.players,
      true,
      undefined,
    ]);
    const searches = {
      éMI: 'Émile',
      дим: 'ДИМА',
      '*': 'a*[b]',
      '[B]': 'a*[b]',
      '.%_\\^': 'a.%_\\^',
      p4: 'Bob',
    };
    for (const [text, name] of Object.entries(searches)) expect(await find(text)).toEqual([name]);
    expect(await find('?')).toEqual([]);
  });
}

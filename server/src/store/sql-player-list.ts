// Players by page, in the order of their names, for an operator.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Ban } from '#shared/accounts';
import type { Database } from './database.ts';

/** The last player that a page has looked at. */
export type Cursor = [name: string, id: string];

export interface Wanted {
  /** A part of a name, in any case; or a whole id, of a player or an account. */
  text?: string;
  /** Only those who have a ban, whether or not its term is over. */
  banned?: boolean;
  after?: Cursor;
}

interface Bounds {
  page: number;
  /** Rows that one statement may look at: on SQLite, nothing else runs meanwhile. */
  scanRows: number;
  scans: number;
  besideExact: number;
}

interface ListedPlayer {
  id: string;
  name: string;
  room: string;
  session: number;
  account: string | null;
  ban: Ban | undefined;
}

const KEY = sql`(name, players.id)`;

/** With `next` there may be more, even after a page that is short or empty. */
export async function listPlayers(database: Database, wanted: Wanted, bounds: Bounds) {
  const { text, banned } = wanted;
  let listed = database.db
    .selectFrom('players')
    .leftJoin('accounts', 'accounts.player', 'players.id')
    .select(['players.id', 'name', 'room', 'session', 'whereabouts', 'accounts.id as account'])
    .orderBy('name')
    .orderBy('players.id');
  if (banned) listed = listed.where('whereabouts', 'like', '%"ban":{%');

  // Exact matches come first, and not on whichever page their names fall.
  const ids = text === undefined ? [] : await exactMatches(database, text, bounds.page);
  const first = ids.length > 0 && !wanted.after ? listed.where('players.id', 'in', ids) : undefined;
  const rows = (await first?.execute()) ?? [];
  if (ids.length > 0) listed = listed.where('players.id', 'not in', ids);
  if (text !== undefined) listed = listed.where(nameHas(database, text));

  // Whoever gives a whole name should not wait for a look at every player.
  const { scans, scanRows } = rows.length > 0 ? { scans: 1, scanRows: bounds.besideExact } : bounds;
  let from = wanted.after;
  for (let done = 0; done < scans; done++) {
    const to = await cursorAfter(database, from, scanRows);
    const upTo = to ? sql<boolean>`${KEY} <= (${sql.join(to)})` : sql<boolean>`true`;
    const space = bounds.page - rows.length;
    let scan = listed.where(beyond(from)).where(upTo);
    // With no statistics, as after a restore, PostgreSQL would try the pattern on the whole table.
    if (database.kind === 'postgres' && to && text !== undefined) {
      // Twice as many, since players may have been added among them meanwhile.
      const part = sql`select name, id from players where ${beyond(from)}
        order by name, id limit ${2 * scanRows}`;
      const ids = sql`select id from (${part}) players where ${upTo} and ${nameHas(database, text)}`;
      scan = scan.where(sql<boolean>`players.id = any(array(${ids}))`);
    }
    const found = await scan.limit(space + 1).execute();
    rows.push(...found.slice(0, space));
    if (found.length > space) {
      const last = found[space - 1];
      from = last ? [last.name, last.id] : from;
      break;
    }
    if (!to) return { players: rows.map(playerOf), next: undefined };
    from = to;
    await nextTurn();
  }
  return { players: rows.map(playerOf), next: from ?? (['', ''] satisfies Cursor) };
}

function beyond(cursor: Cursor | undefined) {
  return cursor ? sql<boolean>`${KEY} > (${sql.join(cursor)})` : sql<boolean>`true`;
}

async function cursorAfter({ db }: Database, from: Cursor | undefined, rows: number) {
  const query = db.selectFrom('players').select(['name', 'id']).where(beyond(from));
  const ordered = query.orderBy('name').orderBy('id');
  const last = await ordered
    .limit(1)
    .offset(rows - 1)
    .executeTakeFirst();
  return last && ([last.name, last.id] satisfies Cursor);
}

async function exactMatches({ db }: Database, text: string, most: number): Promise<string[]> {
  const lower = text.toLowerCase();
  const spellings = [text, lower, lower.replace(/(^| )\S/gu, (start) => start.toUpperCase())];
  const players = db.selectFrom('players').select('id');
  const found = await Promise.all([
    players.where('id', '=', text).execute(),
    db.selectFrom('accounts').select('player as id').where('id', '=', text).execute(),
    players.where('name', 'in', spellings).orderBy('name').orderBy('id').limit(most).execute(),
  ]);
  return [...new Set(found.flat().map(({ id }) => id))].slice(0, most);
}

/** Each letter in both cases, since SQLite folds only ASCII, and PostgreSQL whatever its locale does. */
function nameHas({ kind }: Database, text: string) {
  const letters = Array.from(text, (letter) =>
    [...new Set([letter, letter.toLowerCase(), letter.toUpperCase()])].filter(
      (form) => Array.from(form).length === 1,
    ),
  );
  if (kind === 'sqlite') {
    const glob = letters.map((forms) => forms.join('').replace(/^(?:[*?[]|.{2,})$/u, '[$&]'));
    return sql<boolean>`name glob ${`*${glob.join('')}*`}`;
  }
  const escaped = (form: string) => form.replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
  const regex = letters.map((forms) => `(?:${forms.map(escaped).join('|')})`);
  return sql<boolean>`name ~ ${regex.join('')}`;
}

function playerOf({
  whereabouts,
  ...row
}: Omit<ListedPlayer, 'ban'> & { whereabouts: string }): ListedPlayer {
  try {
    return { ...row, ban: (JSON.parse(whereabouts) as { ban?: Ban }).ban };
  } catch {
    // A damaged player keeps nobody else off the list.
    return { ...row, ban: undefined };
  }
}

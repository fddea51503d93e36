import type { Data } from './browser-game.ts';

/** Reads synchronized JSON, which is empty where a game has no data. */
export function parseData(json: string | undefined): Data {
  return (json ? (JSON.parse(json) as Data | null) : null) ?? {};
}

/** Looks a name from the server up in a table, where `constructor` must not be found. */
export function lookUp<T>(table: Readonly<Record<string, T>> | undefined, name: string) {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}

// A game's saved data: defaults, migrations, validation, and who sees what.
import { messageOf } from '#shared/errors';
import type { Data, SavedData } from '../ports/records.ts';
import type { DataDefinition, Schema } from './define-game.ts';
import { fieldsReadBy, withUnknownFields } from './unknown-fields.ts';

/** Data was rejected where it was written, and nothing was changed. */
export class DataError extends Error {
  override name = 'DataError';
}

/** Ids and keys: text that both databases store as it is. */
export function isKey(value: unknown, limit: number): value is string {
  const sized = typeof value === 'string' && value.length > 0 && value.length <= limit;
  return sized && !/[\p{Cc}\p{Cs}]/u.test(value);
}

/** The value as the schema gives it back. Throws a `DataError` that names the field. */
export function validate<T>(schema: Schema<T>, value: unknown, what: string): T {
  const result = schema['~standard'].validate(value);
  if (result instanceof Promise) throw new DataError(`the schema of ${what} must not be async`);
  if (!result.issues) return result.value;
  const [issue] = result.issues;
  const path = (issue?.path ?? []).map((part) =>
    String(typeof part === 'object' ? part.key : part),
  );
  throw new DataError(`${[what, ...path].join('.')}: ${issue?.message}`);
}

/** JSON of at most `limit` bytes. */
export function toJson(value: unknown, limit: number, what: string): string {
  let json: string;
  try {
    json = JSON.stringify(value) ?? 'null';
  } catch (error) {
    throw new DataError(`${what} is not plain JSON: ${messageOf(error)}`);
  }
  // No character takes more than three bytes for each unit of its length.
  const bytes = json.length * 3 <= limit ? json.length : new TextEncoder().encode(json).length;
  if (bytes > limit) throw new DataError(`${what} takes ${bytes} bytes, and the limit is ${limit}`);
  return json;
}

/** The rules for one kind of data: a player's, a room's, or the world's. */
export class DataKind {
  readonly #what: string;
  readonly #definition: Partial<DataDefinition<unknown, string>>;
  readonly #limit: number;
  /** What `accept` has made. A player who crosses within a node brings one of these. */
  readonly #accepted = new WeakSet<SavedData>();
  readonly #shown = new WeakMap<Data, string>();

  constructor(
    what: string,
    definition: Partial<DataDefinition<unknown, string>> | undefined,
    limit: number,
  ) {
    this.#what = what;
    this.#definition = definition ?? {};
    this.#limit = limit;
  }

  /** Migrates saved data, or makes the defaults. Throws if it is too new or fails the schema. */
  open(saved: SavedData | null): SavedData {
    const { migrations = [] } = this.#definition;
    if (!saved) return this.accept({});
    if (this.#accepted.has(saved)) return saved;
    if (saved.version > migrations.length) {
      const versions = `version ${saved.version}, and this game knows ${migrations.length}`;
      throw new DataError(`${this.#what} was saved at ${versions}`);
    }
    let { value } = saved;
    for (const migrate of migrations.slice(saved.version)) value = migrate(structuredClone(value));
    return this.accept(value);
  }

  /** Validates a new value as it will come back from the database, and freezes it. */
  accept(draft: unknown): SavedData {
    const { schema, migrations = [] } = this.#definition;
    const plain: unknown = JSON.parse(toJson(draft, this.#limit, this.#what));
    if (typeof plain !== 'object' || plain === null) {
      throw new DataError(`${this.#what} must be an object`);
    }
    const parsed = schema ? validate(schema, plain, this.#what) : plain;
    const knows = fieldsReadBy((value) => schema?.['~standard'].validate(value), plain);
    const value = withUnknownFields(plain, parsed, knows) as Data;
    const accepted = { version: migrations.length, value: freeze(value) };
    this.#accepted.add(accepted);
    return accepted;
  }

  /** What everyone in the room may see of it, as JSON. */
  shown(value: Data): string {
    let json = this.#shown.get(value);
    if (json === undefined) {
      json = JSON.stringify(this.#pick(value, (to) => to === 'room'));
      this.#shown.set(value, json);
    }
    return json;
  }

  /** All that is synchronized: what the room sees, and what only the owner does. */
  forOwner(value: Data): Data {
    return this.#pick(value, () => true);
  }

  #pick(value: Data, sees: (to: unknown) => boolean): Data {
    const fields = Object.entries(this.#definition.sync ?? {}).filter(([, to]) => to && sees(to));
    return Object.fromEntries(fields.map(([field]) => [field, value[field]]));
  }
}

function freeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(freeze);
  return Object.freeze(value);
}

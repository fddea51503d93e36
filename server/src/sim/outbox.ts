import type { Limits } from '#shared/limits';
import { merge } from '#shared/shapes';
import { MailError } from '../game/mail.ts';
import type { Outgoing } from '../ports/mail.ts';
import type { Letter, Mail, Mailbox, RoomKey, Stamp } from '../ports/records.ts';
import type { Intents } from './intents.ts';
import type { Journal } from './journal.ts';

/** What the mail of a room needs of its node. */
export interface PostOffice {
  /** Unique in the cluster. */
  nextId(): string;
  /** As last seen, some seconds ago. */
  isFull(mailbox: Mailbox): boolean;
  /** A write with these letters is about to be tried. Call the result once it has landed. */
  sending(letters: Letter[]): () => void;
}

type Entry = Letter | { cancel: string } | { receipt: string };

interface Given {
  key: RoomKey;
  limits: Limits;
  journal: Journal;
  intents: Intents;
  post: PostOffice;
  /** Told of each letter for another room or a player. */
  sendsOut(kind: string): void;
  now(): number;
}

/** The mail of a room's next write. What a hook adds is taken out again if the hook fails. */
export class Outbox {
  readonly #given: Given;
  readonly #entries: Entry[] = [];
  /** Those of the write in flight. */
  #taken: Entry[] = [];
  #rate = { second: 0, count: 0 };
  #read: Stamp | undefined;
  #vouched: Stamp | undefined;
  #outdated: Set<string> | undefined;

  constructor(given: Given) {
    this.#given = given;
  }

  get size(): number {
    return this.#entries.length;
  }

  /** The room has read world data, and no write has yet shown that the database still has it. */
  get unvouched(): boolean {
    return this.#read !== this.#vouched;
  }

  /** All or, if that would pass a limit, none. */
  send(outgoing: Outgoing[]): void {
    if (outgoing.length === 0) return;
    const { key: from, limits, post, intents } = this.#given;
    const now = this.#given.now();
    this.#admit(outgoing, now);
    for (const item of outgoing) {
      const key = 'cancel' in item ? item.cancel : item.key;
      if (key !== undefined) this.#outdated?.add(key);
      if ('to' in item && item.to !== `room:${from}`) this.#given.sendsOut(item.kind);
      this.#add('cancel' in item ? item : merge(item, { from, id: post.nextId() }));
    }
    // A timer that is far off can wait for the regular save.
    const soon = now + 2 * limits.saveMs;
    if (outgoing.some((item) => 'due' in item && item.due < soon)) intents.add({ type: 'save' });
  }

  /** The letter has been handled. */
  receive(id: string): void {
    this.#add({ receipt: id });
  }

  noteRead(stamp: Stamp | undefined): void {
    this.#read = stamp;
  }

  /**
   * Runs `work`, which reads the room's letters. It is told the keys under which the database may
   * show a timer that has been cancelled or replaced. One may run at a time.
   */
  async whileReading<T>(work: (outdated: ReadonlySet<string>) => Promise<T>): Promise<T> {
    this.#outdated = new Set(
      [...this.#taken, ...this.#entries].flatMap((entry) => keyOf(entry) ?? []),
    );
    return work(this.#outdated).finally(() => (this.#outdated = undefined));
  }

  /** For a write. Nothing if it has no mail. */
  take(): { mail: Mail; landed(): void } | undefined {
    if (this.size === 0 && !this.unvouched) return undefined;
    const entries = (this.#taken = this.#entries.splice(0));
    const lastByKey = new Map(entries.map((entry) => [keyOf(entry), entry]));
    lastByKey.delete(undefined);
    const posted = entries
      .filter((entry) => 'to' in entry)
      .filter((letter) => letter.key === undefined || lastByKey.get(letter.key) === letter);
    const receipts = entries.flatMap((entry) => ('receipt' in entry ? entry.receipt : []));
    const read = this.#read;
    const cancelled = [...lastByKey.keys()] as string[];
    const sent = this.#given.post.sending(posted);
    return {
      mail: { receipts, cancelled, posted, read: this.unvouched ? read : undefined },
      landed: () => {
        this.#taken = [];
        this.#vouched = read;
        sent();
      },
    };
  }

  #admit(outgoing: Outgoing[], now: number): void {
    const { limits, post } = this.#given;
    if (this.size + outgoing.length > limits.unsavedLetters) {
      const reason = outgoing.length < limits.unsavedLetters ? 'backlog' : 'too-large';
      throw new MailError(reason, `a room holds at most ${limits.unsavedLetters} unsaved letters`);
    }
    for (const item of outgoing) {
      if ('cancel' in item || item.due > 0 || !post.isFull(item.to)) continue;
      throw new MailError('backlog', `${item.to} has ${limits.mailboxLetters} letters waiting`);
    }
    const second = Math.floor(now / 1000);
    const count = (second === this.#rate.second ? this.#rate.count : 0) + outgoing.length;
    if (count > limits.lettersPerSecond) {
      throw new MailError(
        'rate',
        `a room sends at most ${limits.lettersPerSecond} letters a second`,
      );
    }
    this.#rate = { second, count };
  }

  #add(entry: Entry): void {
    const { length } = this.#entries;
    this.#given.journal.note(() => this.#entries.splice(length));
    this.#entries.push(entry);
  }
}

function keyOf(entry: Entry): string | undefined {
  return 'cancel' in entry ? entry.cancel : 'to' in entry ? entry.key : undefined;
}

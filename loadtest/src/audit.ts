// Compares what the clients saw with each other and with the database. It trusts no server counter.

export interface Sighting {
  room: string;
  visit: number;
}

export interface BotView {
  id: string;
  playing: boolean;
  /** It has been shown a visit that was no later than the one before. */
  wentBack: boolean;
  /** Where its own hero is. */
  at: Sighting | undefined;
  /** Every live hero on each of its links. */
  seen: (Sighting & { id: string })[];
}

/** Each is a number of players. */
export interface Findings {
  duplicated: number;
  /** `null` if there was no database to compare with. */
  lost: number | null;
  stranded: number;
}

export class Audit {
  readonly #duplicated = new Set<string>();
  readonly #latest = new Map<string, Sighting>();

  /** While bots move, views differ in age. But one visit is only ever in one room. */
  observe(views: BotView[]): void {
    for (const { id, room, visit } of views.flatMap((view) => view.seen)) {
      const latest = this.#latest.get(id);
      if (latest?.visit === visit && latest.room !== room) this.#duplicated.add(id);
      if (!latest || visit > latest.visit) this.#latest.set(id, { room, visit });
    }
  }

  /** With the bots at rest, every view and the database must agree. */
  conclude(views: BotView[], saved: ReadonlyMap<string, Sighting> | undefined): Findings {
    const rooms = new Map<string, string>();
    const duplicated = new Set(this.#duplicated);
    for (const { id, room } of views.flatMap((view) => view.seen)) {
      if ((rooms.get(id) ?? room) !== room) duplicated.add(id);
      rooms.set(id, room);
    }
    const isLost = ({ id, at, playing, wentBack }: BotView) => {
      const record = saved?.get(id);
      if (!record || wentBack) return true;
      return at !== undefined && (record.visit < at.visit || (playing && record.room !== at.room));
    };
    return {
      duplicated: duplicated.size,
      lost: saved ? views.filter(isLost).length : null,
      stranded: views.filter((view) => !view.playing).length,
    };
  }
}

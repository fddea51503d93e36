/** Bounds on the admin API's work, so that watching a busy cluster does not slow it. */
export const ADMIN_LIMITS = {
  /** Rooms that are listed for one node. */
  roomsPerNode: 2000,
  /** Heroes that are listed for one node. */
  heroesPerNode: 500,
  /** Entities that are listed for one node. */
  entitiesPerNode: 500,
  /** Entities that are listed for one room. */
  entitiesPerRoom: 50,
  /** Players or actions on one page. */
  page: 20,
  /** Players that a search looks at in one statement. */
  scanRows: 5000,
  /** Such statements for one page. */
  scans: 40,
  /** Players that the first page looks at, if a whole name or id has matched. */
  besideExact: 500,
  /** Characters in a search. */
  searchLength: 128,
  /** Characters in a ban's reason. */
  reasonLength: 200,
  /** The longest term of a ban or a kick: a hundred years. */
  termSeconds: 100 * 365 * 24 * 60 * 60,
  /** Letters that are listed as set aside. */
  letters: 50,
  /** Characters in a letter's id. */
  letterIdLength: 1024,
  /** Crossings that are listed for one player. */
  crossingsPerPlayer: 50,
  /** A world with more cells is drawn without its walls. */
  mapCells: 2_000_000,
  /** How long another node has to answer. */
  askMs: 1000,
};

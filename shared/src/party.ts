// Parties, as their members' clients know them. docs/parties.md describes them.

export interface PartyMember {
  id: string;
  name: string;
  online: boolean;
  /** The id of the scene that it is in, or will come back to. */
  scene: string;
}

export interface Party {
  id: string;
  /** Whoever knows it can join. */
  code: string;
  /** A member's id. */
  lead: string;
  /** In the order in which they joined. */
  members: PartyMember[];
}

/** A party's wait at a group gate, in players' ids. */
export interface Gathering {
  gate: string;
  waiting: string[];
  missing: string[];
}

/** The body of `POST /api/party`. */
export type PartyRequest =
  | { action: 'create' | 'leave' }
  | { action: 'join'; code: string }
  | { action: 'remove' | 'promote' | 'join-friend'; member: string };

export interface PartyResponse {
  party: Party | null;
}

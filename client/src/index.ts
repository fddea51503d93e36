// waygate/client: a player's connection to the game, for browsers and Node alike.
export type { Gathering, Party, PartyMember } from '#shared/party';
export { ApiError, login } from './session/api.ts';
export type { Link } from './session/link.ts';
export {
  Session,
  type SessionOptions,
  type SessionStatus,
} from './session/session.ts';
export type { Visit } from './session/visit.ts';

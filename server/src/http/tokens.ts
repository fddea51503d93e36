import { createSecretKey, type KeyObject } from 'node:crypto';
import { jwtVerify, SignJWT } from 'jose';

/** Guests' tokens. They never expire, since a guest has no other way back to its player. */
export class Tokens {
  readonly #key: KeyObject;

  constructor(secret: string) {
    this.#key = createSecretKey(secret, 'utf8');
  }

  sign(playerId: string): Promise<string> {
    return new SignJWT().setProtectedHeader({ alg: 'HS256' }).setSubject(playerId).sign(this.#key);
  }

  async playerOf(token: string): Promise<string | undefined> {
    const verified = await jwtVerify(token, this.#key, { algorithms: ['HS256'] }).catch(() => {});
    return verified?.payload.sub;
  }
}

export function bearerOf(authorization: string | undefined): string | undefined {
  return /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
}

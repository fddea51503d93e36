import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import type { Request, Response } from 'express';

/** A body that is sent many times, and so is hashed and compressed once. */
export class Asset {
  readonly #type: string;
  readonly #body: Buffer;
  readonly #etag: string;
  #gzipped: Buffer | undefined;

  /** `type` is a media type or a file extension. */
  constructor(type: string, body: string | Uint8Array) {
    this.#type = type;
    this.#body = Buffer.from(body);
    this.#etag = `W/"${createHash('sha256').update(this.#body).digest('base64url').slice(0, 22)}"`;
  }

  send(request: Request, response: Response, cache: 'for ever' | 'revalidate'): void {
    response.type(this.#type).vary('accept-encoding').set('etag', this.#etag);
    const forEver = 'public, max-age=31536000, immutable';
    response.set('cache-control', cache === 'for ever' ? forEver : 'no-cache');
    const isText = /text|json|javascript/.test(response.get('content-type') ?? '');
    if (isText && request.acceptsEncodings('gzip', 'identity') === 'gzip') {
      this.#gzipped ??= gzipSync(this.#body);
      response.set('content-encoding', 'gzip').send(this.#gzipped);
    } else {
      response.send(this.#body);
    }
  }
}

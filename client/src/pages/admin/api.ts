import type { ErrorResponse } from '#shared/protocol';

const TIMEOUT_MS = 10_000;
const TOKEN_KEY = 'waygate-admin-token';

export class WrongToken extends Error {}

/** Kept for this tab only. */
export const token = {
  get: () => sessionStorage.getItem(TOKEN_KEY),
  set: (value: string) => sessionStorage.setItem(TOKEN_KEY, value),
  forget: () => sessionStorage.removeItem(TOKEN_KEY),
};

/** A GET, or with a body a POST. The URL is relative: the page may be under a node's prefix. */
export async function call<T>(path: string, body?: object): Promise<T> {
  const response = await fetch(`admin/api/${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token.get()}` },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => Promise.reject(new Error('the server did not answer')));
  if (response.ok) return (await response.json()) as T;
  if (response.status === 401) throw new WrongToken('That is not the admin token.');
  const { reason, message } = (await response.json().catch(() => ({}))) as Partial<ErrorResponse>;
  throw new Error(message ?? reason ?? `the server answered ${response.status}`);
}

import { login } from '../../session/api.ts';

const NAMES = ['Ash', 'Birch', 'Fern', 'Flint', 'Ivy', 'Lark', 'Moss', 'Reed', 'Rook', 'Wren'];

/** The guests that this browser has made on one server: a token for each name. */
export class Guests {
  readonly #url: string;

  constructor(url: string) {
    this.#url = url;
  }

  get lastName(): string | undefined {
    return this.#read('last');
  }

  suggestName(): string {
    const roll = (sides: number) => Math.floor(Math.random() * sides);
    return this.lastName ?? `${NAMES[roll(NAMES.length)]} ${10 + roll(90)}`;
  }

  async tokenFor(name: string): Promise<string> {
    const token = this.#read(`guest:${name}`) ?? (await login(this.#url, name)).token;
    this.#write(`guest:${name}`, token);
    this.#write('last', name);
    return token;
  }

  forget(name: string): void {
    this.#write(`guest:${name}`, undefined);
  }

  // Storage can be forbidden or full. The guest then lasts as long as the page.
  #read(key: string): string | undefined {
    try {
      return localStorage.getItem(`waygate:${this.#url}:${key}`) ?? undefined;
    } catch {
      return undefined;
    }
  }

  #write(key: string, value: string | undefined): void {
    try {
      if (value === undefined) localStorage.removeItem(`waygate:${this.#url}:${key}`);
      else localStorage.setItem(`waygate:${this.#url}:${key}`, value);
    } catch {}
  }
}

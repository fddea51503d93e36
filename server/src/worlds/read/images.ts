import { createHash } from 'node:crypto';
import { imageDimensionsFromData } from 'image-dimensions';
import type { Size } from '#shared/world/geometry';
import type { WorldImage } from '#shared/world/world';
import { type Problem, problem } from '../problem.ts';
import { type Files, shown } from './files.ts';

export interface Image extends WorldImage, Size {
  id: string;
}

const DRAWABLE = ['png', 'jpeg', 'gif', 'webp', 'avif'];

/**
 * The images of one world. A map can name any file, so only what has the content of an image is
 * kept, under an id made from that content.
 */
export class Images {
  readonly #byReference = new Map<string, Image | undefined>();
  readonly #byFile = new Map<string, Image | undefined>();
  readonly #files: Files;
  readonly #problems: Problem[];

  constructor(files: Files, problems: Problem[]) {
    this.#files = files;
    this.#problems = problems;
  }

  /** The image that the file `from` calls `path`. If there is none, that is reported once. */
  get(from: string, path: string): Image | undefined {
    const reference = `${from}\0${path}`;
    if (!this.#byReference.has(reference)) this.#byReference.set(reference, this.#find(from, path));
    return this.#byReference.get(reference);
  }

  #find(from: string, path: string): Image | undefined {
    const place = { file: shown(from) };
    const exported = /\.ase(prite)?$/i.test(path) && this.#files.find(from, `${path}.png`);
    const file = exported || this.#files.find(from, path);
    if (file === undefined) {
      this.#problems.push(problem('missing-image', place, `the image "${path}" does not exist`));
      return undefined;
    }
    if (!this.#byFile.has(file)) this.#byFile.set(file, identify(this.#files.bytes(file)));
    const image = this.#byFile.get(file);
    if (!image) {
      const message = `"${path}" is not drawn: it is no PNG, JPEG, GIF, WebP or AVIF image`;
      this.#problems.push(problem('unreadable-image', place, message));
    }
    return image;
  }
}

function identify(bytes: Buffer): Image | undefined {
  const found = imageDimensionsFromData(bytes);
  if (!found || !DRAWABLE.includes(found.type)) return undefined;
  const hash = createHash('sha256').update(bytes).digest('hex').slice(0, 16);
  const { width, height, type } = found;
  return { id: `${hash}.${type}`, type: `image/${type}`, bytes, width, height };
}

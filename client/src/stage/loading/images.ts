import { ImageSource, type TextureSource } from 'pixi.js';
import type { Art } from '#shared/world/art';
import { STAGE_LIMITS } from '../limits.ts';

interface Entry {
  loaded: Promise<void>;
  source?: ImageSource;
  cancel: AbortController;
}

export function imageUrl(worldUrl: string, id: string): string {
  return `${worldUrl}/images/${encodeURIComponent(id)}`;
}

export function imageUrls(worldUrl: string, art: Art | undefined): string[] {
  const ids = new Set(art?.frames.map((frame) => frame.image));
  return [...ids].map((id) => imageUrl(worldUrl, id));
}

/** The world's images, by URL. Each is fetched once, and kept until `keepOnly` leaves it out. */
export class Images {
  readonly #entries = new Map<string, Entry>();

  /** The URLs that are loaded or on their way. */
  get urls(): string[] {
    return [...this.#entries.keys()];
  }

  get(url: string): TextureSource | undefined {
    return this.#entries.get(url)?.source;
  }

  /** Rejects once every try has failed. Asking again then starts afresh. */
  load(url: string): Promise<void> {
    const known = this.#entries.get(url);
    if (known) return known.loaded;
    const cancel = new AbortController();
    const loaded = fetchImage(url, cancel.signal).then(
      (resource) => {
        if (cancel.signal.aborted) resource.close();
        else entry.source = new ImageSource({ resource, scaleMode: 'nearest', label: url });
      },
      (error: unknown) => {
        if (cancel.signal.aborted) return;
        this.#entries.delete(url);
        throw error;
      },
    );
    const entry: Entry = { loaded, cancel };
    this.#entries.set(url, entry);
    return loaded;
  }

  keepOnly(urls: ReadonlySet<string>): void {
    for (const [url, { source, cancel }] of this.#entries) {
      if (urls.has(url)) continue;
      this.#entries.delete(url);
      cancel.abort();
      const bitmap = source?.resource as ImageBitmap | undefined;
      source?.destroy();
      bitmap?.close();
    }
  }
}

async function fetchImage(url: string, cancelled: AbortSignal): Promise<ImageBitmap> {
  for (let tries = 1; ; tries++) {
    try {
      const signal = AbortSignal.any([cancelled, AbortSignal.timeout(STAGE_LIMITS.imageMs)]);
      const response = await fetch(url, { signal });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      return await createImageBitmap(await response.blob(), { premultiplyAlpha: 'premultiply' });
    } catch (error) {
      if (cancelled.aborted || tries === STAGE_LIMITS.imageTries) throw error;
      await new Promise((resolve) => setTimeout(resolve, STAGE_LIMITS.imageRetryMs * tries));
    }
  }
}

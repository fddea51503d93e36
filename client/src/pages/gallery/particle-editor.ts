import { InputError, messageOf } from '#shared/errors';
import { blankImage, paintImage } from '../../particles/images.ts';
import { DEFAULTS, type ParticlePreset, parseParticlePreset } from '../../particles/preset.ts';
import { PARTICLE_PRESETS } from '../../particles/presets.ts';
import { byId, make, onClick } from './dom.ts';
import { ParticlePreview } from './particle-preview.ts';
import { PresetForm } from './preset-form.ts';
import { Screen } from './screen.ts';

const FILE_BYTES_MAX = 8 * 2 ** 20;

export async function showParticleEditor(): Promise<void> {
  const preview = new ParticlePreview(await Screen.open(byId('particle-screen', HTMLElement)));
  await new ParticleEditor(preview).startFrom('fireworks');
}

/** Shrinks a picture to the size that is drawn, so that it can travel inside the preset. */
async function imageOf(file: File): Promise<string> {
  const canvas = blankImage();
  const url = URL.createObjectURL(file);
  await paintImage(canvas, url).finally(() => URL.revokeObjectURL(url));
  return canvas.toDataURL('image/png');
}

class ParticleEditor {
  readonly #preview: ParticlePreview;
  readonly #form = new PresetForm(
    (fields) => void this.#edit(() => ({ ...this.#preset, ...fields })),
  );
  readonly #json = byId('preset-json', HTMLTextAreaElement);
  readonly #names = byId('preset', HTMLSelectElement);
  #preset: ParticlePreset = DEFAULTS;
  #edits = 0;

  constructor(preview: ParticlePreview) {
    this.#preview = preview;
    this.#names.append(...Object.keys(PARTICLE_PRESETS).map((name) => new Option(name)));
    this.#names.addEventListener('change', () => void this.startFrom(this.#names.value));
    this.#json.addEventListener('input', () => void this.#edit(() => this.#json.value, false));
    this.#onFile('import', (file) => file.text());
    this.#onFile('image-file', async (file) => {
      const image = await imageOf(file);
      return { ...this.#preset, image, colors: ['#ffffff'] };
    });
    onClick('export', () => {
      const href = `data:application/json,${encodeURIComponent(`${this.#text}\n`)}`;
      make('a', { href, download: 'particles.json' }).click();
    });
  }

  startFrom(name: string): Promise<void> {
    this.#names.value = name;
    return this.#edit(() => new Map(Object.entries(PARTICLE_PRESETS)).get(name));
  }

  get #text(): string {
    return JSON.stringify(this.#preset, null, 2);
  }

  #onFile(id: string, read: (file: File) => Promise<unknown>): void {
    const input = byId(id, HTMLInputElement);
    input.addEventListener('change', () => {
      const [file] = input.files ?? [];
      // Cleared, so that choosing the same file again is a change.
      input.value = '';
      if (!file) return;
      void this.#edit(() => {
        if (file.size <= FILE_BYTES_MAX) return read(file);
        throw new InputError(`${file.name} is over ${FILE_BYTES_MAX / 2 ** 20} MB.`);
      });
    });
  }

  /** Takes a preset in the way that a game would. A bad one is explained, and the last good one stays. */
  async #edit(source: () => unknown, rewriteJson = true): Promise<void> {
    const edit = ++this.#edits;
    const problem = byId('preset-error', HTMLElement);
    try {
      const preset = parseParticlePreset(await source());
      await this.#preview.pool.load(preset);
      if (edit !== this.#edits) return;
      this.#preset = preset;
      this.#form.show(preset);
      this.#preview.show(preset);
      if (rewriteJson) this.#json.value = this.#text;
      problem.textContent = '';
    } catch (error) {
      if (edit === this.#edits) problem.textContent = messageOf(error);
    }
  }
}

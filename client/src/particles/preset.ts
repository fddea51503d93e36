import { InputError, messageOf } from '#shared/errors';

export const SHAPES = ['cone', 'ring', 'star', 'heart'] as const;
export const IMAGES = ['glow', 'disc', 'square', 'spark'] as const;
export const BLENDS = ['normal', 'add'] as const;
export const COLORS_MAX = 8;
/** Characters in an image's data URL. */
export const IMAGE_LENGTH_MAX = 128 * 1024;

/** How particles look and move: plain JSON, in pixels, seconds and degrees. */
export interface ParticlePreset {
  /** Particles in a burst. */
  count: number;
  /** Particles a second in a stream. */
  rate: number;
  life: number;
  speed: number;
  /** 0 is right and -90 is up. A star or a heart stands upright at -90. */
  angle: number;
  /** The width of a cone. */
  spread: number;
  /** The share of its life, size and (in a cone) speed that a particle may lose by chance. */
  variety: number;
  gravity: number;
  /** How fast speed dies away: by a factor of e, this many times a second. */
  drag: number;
  /** The fastest that a particle turns, either way. */
  spin: number;
  startSize: number;
  endSize: number;
  startAlpha: number;
  endAlpha: number;
  /** Above 0, a burst first climbs this high as a firework's shell. */
  launch: number;
  shape: (typeof SHAPES)[number];
  blend: (typeof BLENDS)[number];
  /** Each particle takes one of these `#rrggbb` colours. */
  colors: readonly string[];
  /** `glow`, `disc`, `square`, `spark`, or the data URL of a PNG, JPEG or WebP image. */
  image: string;
}

export type NumberField = {
  [Key in keyof ParticlePreset]: ParticlePreset[Key] extends number ? Key : never;
}[keyof ParticlePreset];

export const RANGES: Readonly<Record<NumberField, { min: number; max: number; step: number }>> = {
  count: { min: 1, max: 500, step: 1 },
  rate: { min: 0, max: 500, step: 1 },
  life: { min: 0.05, max: 10, step: 0.05 },
  speed: { min: 0, max: 1000, step: 1 },
  angle: { min: -180, max: 180, step: 1 },
  spread: { min: 0, max: 360, step: 1 },
  variety: { min: 0, max: 0.9, step: 0.05 },
  gravity: { min: -1000, max: 1000, step: 1 },
  drag: { min: 0, max: 20, step: 0.1 },
  spin: { min: 0, max: 1440, step: 10 },
  startSize: { min: 0, max: 128, step: 0.5 },
  endSize: { min: 0, max: 128, step: 0.5 },
  startAlpha: { min: 0, max: 1, step: 0.05 },
  endAlpha: { min: 0, max: 1, step: 0.05 },
  launch: { min: 0, max: 1000, step: 1 },
};

export const DEFAULTS: Readonly<ParticlePreset> = {
  count: 24,
  rate: 0,
  life: 1,
  speed: 60,
  angle: -90,
  spread: 360,
  variety: 0.5,
  gravity: 0,
  drag: 0,
  spin: 0,
  startSize: 4,
  endSize: 4,
  startAlpha: 1,
  endAlpha: 0,
  launch: 0,
  shape: 'cone',
  blend: 'normal',
  colors: ['#ffffff'],
  image: 'disc',
};

const IMAGE_URL = /^data:image\/(png|jpeg|webp);base64,[A-Za-z0-9+/]+=*$/;

function isOneOf(choices: readonly string[], value: unknown): boolean {
  return typeof value === 'string' && choices.includes(value);
}

/** What a field must be, if this value is not that. */
function wanted(field: keyof ParticlePreset, value: unknown): string | false {
  if (field === 'shape') return !isOneOf(SHAPES, value) && `one of ${SHAPES.join(', ')}`;
  if (field === 'blend') return !isOneOf(BLENDS, value) && `one of ${BLENDS.join(', ')}`;
  if (field === 'colors') {
    const isColor = (color: unknown) => typeof color === 'string' && /^#[\da-f]{6}$/i.test(color);
    const fits = Array.isArray(value) && value.length > 0 && value.length <= COLORS_MAX;
    return !(fits && value.every(isColor)) && `a list of 1 to ${COLORS_MAX} #rrggbb colours`;
  }
  if (field === 'image') {
    const isUrl =
      typeof value === 'string' && value.length <= IMAGE_LENGTH_MAX && IMAGE_URL.test(value);
    const url = `a PNG, JPEG or WebP data URL of at most ${IMAGE_LENGTH_MAX / 1024} KB`;
    return !isOneOf(IMAGES, value) && !isUrl && `${IMAGES.join(', ')}, or ${url}`;
  }
  const { min, max } = RANGES[field];
  const inRange = typeof value === 'number' && value >= min && value <= max;
  if (field === 'count') {
    return !(inRange && Number.isInteger(value)) && `a whole number from ${min} to ${max}`;
  }
  return !inRange && `a number from ${min} to ${max}`;
}

function isField(name: string): name is keyof ParticlePreset {
  return Object.hasOwn(DEFAULTS, name);
}

function excerpt(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : String(JSON.stringify(value));
  return text.length > 40 ? `${text.slice(0, 40)}…` : text;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = messageOf(error).replace(/\s+/g, ' ');
    throw new InputError(`A particle preset must be JSON: ${cause}`);
  }
}

/** Checks a preset, given as JSON text or as an object. Fields left out take their defaults. */
export function parseParticlePreset(source: unknown): ParticlePreset {
  const fields = typeof source === 'string' ? parseJson(source) : source;
  if (typeof fields !== 'object' || fields === null || Array.isArray(fields)) {
    throw new InputError(`A particle preset must be an object, not ${excerpt(fields)}.`);
  }
  for (const [name, value] of Object.entries(fields)) {
    if (!isField(name)) throw new InputError(`A particle preset has no field ${excerpt(name)}.`);
    const rule = wanted(name, value);
    if (rule) {
      throw new InputError(`A particle preset's ${name} must be ${rule}, not ${excerpt(value)}.`);
    }
  }
  return { ...DEFAULTS, ...fields };
}

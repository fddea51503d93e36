import { InputError } from '#shared/errors';
import { DEFAULTS, IMAGE_LENGTH_MAX, parseParticlePreset } from './preset.ts';
import { PARTICLE_PRESETS } from './presets.ts';

test.each(Object.entries(PARTICLE_PRESETS))('%s survives being saved and loaded', (_, preset) => {
  expect(parseParticlePreset(JSON.stringify(preset))).toEqual(preset);
});

test('fields left out take their defaults', () => {
  expect(parseParticlePreset({ count: 3 })).toEqual({ ...DEFAULTS, count: 3 });
});

test.each([
  ['{"count":\n', /must be JSON/],
  ['[]', /must be an object, not \[\]/],
  [undefined, /must be an object, not undefined/],
  [{ cuont: 3 }, /no field "cuont"/],
  ['{"__proto__": {}}', /no field "__proto__"/],
  [{ count: 2.5 }, /count must be a whole number from 1 to 500, not 2.5/],
  [{ life: 0 }, /life must be a number from 0.05 to 10, not 0/],
  [{ speed: Number.NaN }, /speed must be .*, not NaN/],
  [{ speed: '3' }, /speed must be .*, not "3"/],
  [{ shape: 'cube' }, /shape must be one of cone, ring, star, heart/],
  [{ blend: 'screen' }, /blend must be one of normal, add/],
  [{ colors: [] }, /colors must be a list of 1 to 8/],
  [{ colors: ['red'] }, /colors must be/],
  [{ image: 'pictures/dust.png' }, /image must be glow, /],
  [{ image: `data:image/png;base64,${'A'.repeat(IMAGE_LENGTH_MAX)}` }, /at most 128 KB/],
])('refuses bad preset %# in one short line', (source, message) => {
  const parse = () => parseParticlePreset(source);
  expect(parse).toThrow(InputError);
  expect(parse).toThrow(message);
  expect(parse).toThrow(/^.{1,200}$/);
});

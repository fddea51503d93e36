// Paints the demo's images with demo/art/studio, and writes a Tiled tileset for each.
import { writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { withPage } from './browser.js';

const GREY_AND_ALPHA = 4;
const COLOUR_AND_ALPHA = 6;

/** Drops what the eye would not miss and PNG packs badly: the noise in colours that are nearly clear. */
function pack(png) {
  const { data } = png;
  let grey = true;
  for (let i = 0; i < data.length; i += 4) {
    const step = data[i + 3] < 250 ? 15 : 1;
    for (const at of [i, i + 1, i + 2]) data[at] = Math.round(data[at] / step) * step;
    grey &&= data[i] === data[i + 1] && data[i] === data[i + 2];
  }
  const colorType = grey ? GREY_AND_ALPHA : COLOUR_AND_ALPHA;
  const tries = [0, 1, 2, 4].map((filterType) =>
    PNG.sync.write(png, { colorType, filterType, deflateStrategy: 0 }),
  );
  return tries.reduce((best, next) => (next.length < best.length ? next : best));
}

function tileset({ name, width, height, columns, names, loops }, image) {
  const tiles = names.map((picture, id) => {
    const { frames = 0, ms } = loops[picture] ?? {};
    const steps = Array.from(
      { length: frames },
      (_, i) => `<frame tileid="${id + i}" duration="${ms}"/>`,
    );
    const animation = frames ? `<animation>${steps.join('')}</animation>` : '';
    return ` <tile id="${id}"><properties><property name="picture" value="${picture}"/></properties>${animation}</tile>`;
  });
  const count = columns * Math.ceil(names.length / columns);
  return `<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="${name}" tilewidth="${width}" tileheight="${height}" spacing="2" margin="1" tilecount="${count}" columns="${columns}">
 <image source="${name}.png" width="${image.width}" height="${image.height}"/>
${tiles.join('\n')}
</tileset>
`;
}

for (const sheet of await withPage('demo/art/studio/main.ts', (page) => page.evaluate('painted'))) {
  const image = PNG.sync.read(Buffer.from(sheet.url.split(',')[1], 'base64'));
  const bytes = pack(image);
  const path = (extension) => new URL(`../demo/art/${sheet.name}.${extension}`, import.meta.url);
  writeFileSync(path('png'), bytes);
  writeFileSync(path('tsx'), tileset(sheet, image));
  console.log(`Wrote demo/art/${sheet.name}.png (${Math.round(bytes.length / 1024)} KB).`);
}

import { canvasOf, diceOf, type Painter, times } from '../../browser/brush.ts';

/** One Tiled tileset: pictures of one size. Those in grey take their colour from a layer's tint. */
export interface Sheet {
  width: number;
  height: number;
  pictures: Record<string, Painter>;
  /** Pictures that play in a loop with those that follow them. */
  loops?: Record<string, { frames: number; ms: number }>;
}

const WIDEST = 1000;

/** Several throws of one painter, as `name0`, `name1` and so on. */
export function kinds(name: string, count: number, painter: Painter): Record<string, Painter> {
  return Object.fromEntries(times(count, (i) => [`${name}${i}`, painter]));
}

export function paintSheet({ width, height, pictures, loops = {} }: Sheet) {
  const names = Object.keys(pictures);
  // Each picture's edge is repeated around it, or filtering would blend it with its neighbours.
  const [stepX, stepY] = [width + 2, height + 2];
  const columns = Math.min(names.length, Math.ceil(WIDEST / stepX));
  const sheet = canvasOf(columns * stepX, Math.ceil(names.length / columns) * stepY);
  const { canvas } = sheet;
  sheet.imageSmoothingEnabled = false;
  Object.entries(pictures).forEach(([name, painter], i) => {
    const brush = canvasOf(width, height);
    painter(brush, diceOf(name));
    const [x, y] = [(i % columns) * stepX, Math.floor(i / columns) * stepY];
    sheet.drawImage(brush.canvas, x + 1, y + 1);
    sheet.drawImage(canvas, x + 1, y, 1, stepY, x, y, 1, stepY);
    sheet.drawImage(canvas, x + width, y, 1, stepY, x + width + 1, y, 1, stepY);
    sheet.drawImage(canvas, x, y + 1, stepX, 1, x, y, stepX, 1);
    sheet.drawImage(canvas, x, y + height, stepX, 1, x, y + height + 1, stepX, 1);
  });
  return { width, height, columns, names, loops, url: canvas.toDataURL() };
}

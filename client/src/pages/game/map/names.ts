import { clamp, overlaps, type Rect, type Size } from '#shared/world/geometry';

const FONT = '13px Georgia, "Times New Roman", serif';
const LINE = 14;
const PADDING = 4;

/** Writes each name at the top of what is in sight of its box, unless an earlier one is in the way. */
export function drawNames(
  brush: CanvasRenderingContext2D,
  names: { text: string; box: Rect; ink: string }[],
  screen: Size,
): void {
  const taken: Rect[] = [];
  const widthOf = (text: string) => brush.measureText(text).width;
  brush.font = FONT;
  brush.textAlign = 'center';
  brush.textBaseline = 'top';
  brush.strokeStyle = '#0b0a12dd';
  brush.lineWidth = PADDING;
  for (const { text, box, ink } of names) {
    const [left, right] = [Math.max(0, box.x), Math.min(screen.width, box.x + box.width)];
    const lines = wrap(text, (line) => widthOf(line) <= box.width);
    const width = Math.max(...lines.map(widthOf)) + PADDING;
    // The name would be further on the screen than its scene.
    if (right - left < Math.min(width, box.width) / 2) continue;
    const x = clamp((left + right - width) / 2, 0, screen.width - width);
    const place = { x, y: Math.max(0, box.y) + PADDING, width, height: lines.length * LINE };
    if (taken.some((other) => overlaps(other, place))) continue;
    taken.push(place);
    brush.fillStyle = ink;
    lines.forEach((line, index) => {
      brush.strokeText(line, x + width / 2, place.y + index * LINE);
      brush.fillText(line, x + width / 2, place.y + index * LINE);
    });
  }
}

function wrap(text: string, fits: (line: string) => boolean): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && fits(longer)) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

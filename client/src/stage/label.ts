import { Text } from 'pixi.js';

/** A line of plain text that can be read on any scene. It stands on its position. */
export function label(fill: string, fontSize = 13): Text {
  return new Text({
    anchor: { x: 0.5, y: 1 },
    roundPixels: true,
    style: {
      fontFamily: 'system-ui, sans-serif',
      fontSize,
      fontWeight: '600',
      fill,
      stroke: { color: '#100e1a', width: 3, join: 'round' },
    },
  });
}

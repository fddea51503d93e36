/** Where the scenes lie in the Tiled world, in tiles, for the page's map. A test compares the two. */
export const PLACES = [
  { id: 'cave', title: 'The Old Quarry', x: 0, y: -4, width: 72, height: 22 },
  { id: 'grotto', title: 'Glowcap Grotto', x: 72, y: -4, width: 60, height: 22 },
  { id: 'town', title: 'Wickhollow', x: 132, y: -10, width: 84, height: 22 },
  { id: 'inn', title: 'The Moth and Candle', x: 140, y: -27, width: 28, height: 16 },
  { id: 'cottage', title: 'The Tinker’s Cottage', x: 176, y: -27, width: 28, height: 16 },
  { id: 'well', title: 'The Well', x: 165, y: 12, width: 22, height: 46 },
  { id: 'cistern', title: 'The Cistern', x: 187, y: 32, width: 84, height: 26 },
  { id: 'thorns', title: 'Thornwood', x: 216, y: -12, width: 92, height: 24 },
  { id: 'mill', title: 'The Mill', x: 308, y: -10, width: 44, height: 20 },
  { id: 'shrine', title: 'The Sleeper’s Shrine', x: 352, y: -9, width: 44, height: 18 },
  { id: 'dream', title: 'A Dream of Fire', x: 280, y: -51, width: 84, height: 32 },
  { id: 'arena', title: 'The Roost', x: 396, y: -9, width: 32, height: 17 },
  { id: 'tower', title: 'The Beacon Tower', x: 400, y: -59, width: 24, height: 50 },
  { id: 'summit', title: 'The Beacon', x: 400, y: -79, width: 44, height: 20 },
] as const;

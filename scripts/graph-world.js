// Builds an LDtk project from a graph of rooms, for the world benchmark and the tests of scale.
// A graph is a list of gates: { scene, id, side, to: 'scene.gate' | null }.
const TILE = 16;
/** Further than a hero is thrown by coming up through a bottom gate. */
const SPACING = 9;
const [EMPTY, SOLID, LADDER] = [0, 1, 2];
const OPPOSITE = { left: 'right', right: 'left', top: 'bottom', bottom: 'top', door: 'door' };

/** From a Hollow Knight randomizer's `transitions.json`. */
export function graphOfTransitions(transitions) {
  return Object.values(transitions).map(({ SceneName, DoorName, Direction, VanillaTarget }) => ({
    scene: SceneName,
    id: DoorName,
    side: Direction === 'Bot' ? 'bottom' : Direction.toLowerCase(),
    to: VanillaTarget?.replace(/\[(.*)\]$/, '.$1') ?? null,
  }));
}

/** A connected graph of two-way links on every kind of side; by default as large as that game's. */
export function madeUpGraph(scenes = 362, links = 446) {
  const gates = [];
  const sides = ['right', 'bottom', 'right', 'left', 'top', 'left', 'door'];
  for (let link = 0; link < links; link++) {
    const from = link % scenes;
    const [a, b] = [from, (from + (link < scenes ? 1 : 7)) % scenes].map((n) => `Room_${n}`);
    const side = sides[link % sides.length];
    const [out, back] = [`${side}_out${link}`, `${OPPOSITE[side]}_in${link}`];
    gates.push({ scene: a, id: out, side, to: `${b}.${back}` });
    gates.push({ scene: b, id: back, side: OPPOSITE[side], to: `${a}.${out}` });
  }
  return gates;
}

/** The graph `count` times over, each copy under its own names. */
export function repeated(graph, count) {
  return Array.from({ length: count }, (_, copy) =>
    graph.map((gate) => {
      const prefix = copy === 0 ? '' : `Copy${copy}_`;
      return { ...gate, scene: prefix + gate.scene, to: gate.to && prefix + gate.to };
    }),
  ).flat();
}

export function projectOfGraph(graph) {
  const scenes = new Map();
  for (const gate of graph) scenes.set(gate.scene, [...(scenes.get(gate.scene) ?? []), gate]);
  const values = [
    { value: SOLID, identifier: 'wall' },
    { value: LADDER, identifier: 'ladder' },
  ];
  return {
    jsonVersion: '1.5.3',
    defaultGridSize: TILE,
    worldLayout: 'LinearHorizontal',
    defs: { layers: [{ uid: 1, identifier: 'Collisions', intGridValues: values }] },
    levels: [...scenes].map(([identifier, gates]) => room(identifier, gates)),
  };
}

/** A box with side gates on ledges, a ladder to each ledge and top gate, and the rest on the floor. */
function room(identifier, gates) {
  const count = (side) => gates.filter((gate) => gate.side === side).length;
  const rows = Math.max(12, 4 * Math.max(count('left'), count('right')) + 4);
  const cols = 20 + SPACING * Math.max(2, gates.length - count('left') - count('right'));
  const floor = rows - 1;
  const cells = Array.from({ length: cols * rows }, () => SOLID);
  const fill = (value, col, row, width, height) => {
    for (let y = row; y < row + height; y++)
      cells.fill(value, y * cols + col, y * cols + col + width);
    return { px: [col * TILE, row * TILE], width: width * TILE, height: height * TILE };
  };
  fill(EMPTY, 1, 1, cols - 2, rows - 2);
  const ledges = { left: 0, right: 0 };
  let col = 5;
  const carve = (side) => {
    if (side === 'left' || side === 'right') {
      const row = floor - 4 * ledges[side]++;
      fill(SOLID, side === 'left' ? 1 : cols - 6, row, 5, 1);
      fill(LADDER, side === 'left' ? 6 : cols - 7, row, 1, floor - row);
      return fill(EMPTY, side === 'left' ? 0 : cols - 1, row - 3, 1, 3);
    }
    col += SPACING;
    if (side === 'door') return fill(EMPTY, col, floor - 2, 1, 2);
    if (side === 'bottom') return fill(EMPTY, col, floor, 1, 1);
    return { ...fill(LADDER, col, 0, 1, floor), height: TILE };
  };
  const entities = gates.map(({ id, side, to }) => ({
    __identifier: 'Gate',
    ...carve(side),
    fieldInstances: Object.entries({ id, side, to }).map(([__identifier, __value]) => ({
      __identifier,
      __value,
    })),
  }));
  const layer = { __cWid: cols, __cHei: rows, __gridSize: TILE };
  return {
    identifier,
    pxWid: cols * TILE,
    pxHei: rows * TILE,
    layerInstances: [
      { ...layer, __identifier: 'Entities', __type: 'Entities', entityInstances: entities },
      {
        ...layer,
        __identifier: 'Collisions',
        __type: 'IntGrid',
        layerDefUid: 1,
        intGridCsv: cells,
      },
    ],
  };
}

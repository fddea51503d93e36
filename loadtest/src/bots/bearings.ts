// What a bot's step and searches know of the room that it is in.
import { type Solid, solidOf } from '#shared/movement/solids';
import type { OwnMessage, SceneResponse } from '#shared/protocol';
import type { RoomState } from '#shared/state';
import { findGate, withVariant } from '#shared/world/scene';
import type { Terrain } from '../paths/find-path.ts';

export type OwnMovement = Pick<Terrain, 'step' | 'buttons'>;

/** Good for as long as `own` and the room's variant stay the same. */
export class Bearings {
  readonly own: OwnMessage | undefined;
  readonly variant: string;
  /** As the hero meets it. */
  readonly terrain: Terrain;
  /** As it is searched: a gate that only waits for the party is one to go to. */
  readonly searched: Terrain;

  constructor(
    loaded: SceneResponse,
    state: RoomState,
    own: OwnMessage | undefined,
    visit: number,
    movement: OwnMovement,
  ) {
    this.own = own;
    this.variant = state.variant;
    const { rules } = loaded;
    const scene = withVariant(loaded, state.variant);
    const { step, buttons }: OwnMovement = rules.ownStep ? movement : {};
    const closed = own?.visit === visit ? own.closed : [];
    const locked = closed.filter((id) => !findGate(scene, id)?.group);
    this.terrain = { scene, rules, step, buttons, closed: new Set(closed), solids: undefined };
    this.searched = { ...this.terrain, closed: new Set(locked) };
  }

  /** After each patch. */
  placeSolids({ entities }: RoomState): void {
    let solids: Solid[] | undefined;
    for (const [id, entity] of entities)
      if (entity.solid) (solids ??= []).push(solidOf(id, entity));
    this.terrain.solids = this.searched.solids = solids;
  }
}

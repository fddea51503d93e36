import type { Gate } from '#shared/world/gate';
import type { Stay } from '../crossing/room/resident.ts';
import type { RoomPlay } from './room-play.ts';

/** Why this hero may not pass the gate now, if there is a reason. */
export function reasonClosed(play: RoomPlay, stay: Stay, gate: Gate): string | undefined {
  const { room, scene, game, hooks } = play;
  const { clock, lease } = room.node;
  if (gate.to === null) return undefined;
  for (const closed of lease.view.closedGates) {
    if (closed.scene === scene.id && closed.gate === gate.id) return 'closed';
  }
  const refusal = stay.refusals.get(gate.id);
  if (refusal && clock.now() < refusal.until) return refusal.reason;
  const target = game.world.scenes.get(gate.to.scene);
  if (!target || target.kind === 'menu') return 'missing';
  const name = gate.requires;
  if (name === undefined) return undefined;

  const { rules = {} } = game.definition;
  const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
  const player = play.playerOf(stay);
  return hooks.verdict(`rules.${name}`, player.id, () =>
    rule?.({ room: play.handle, player, gate }),
  );
}

import { placeAlong } from '#shared/hero/entry';
import { type Gate, type GateTarget, presentationOf } from '#shared/world/gate';
import type { Point } from '#shared/world/geometry';
import type { Scene } from '#shared/world/scene';
import type { Trip } from '../crossing/calls.ts';
import type { Stay } from '../crossing/room/resident.ts';

export function gateTrip(gate: Gate, to: GateTarget, at: Point): Trip {
  return {
    scene: to.scene,
    place: { gate: to.gate, along: gate.adjoining ? placeAlong(gate, at) : undefined },
    cue: { cause: 'gate', ...presentationOf(gate) },
    gate: gate.id,
    delay: gate.delay,
  };
}

/** To the respawn point, or to the last safe position if none has been set in this scene. */
export function hazardTrip(scene: Scene, stay: Stay): Trip {
  const { respawn } = stay.resident.record;
  const place = respawn?.scene === scene.id ? respawn.place : stay.safe;
  return { scene: scene.id, place, cue: { cause: 'hazard' } };
}

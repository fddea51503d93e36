// `onCross`: it runs in the instant of a crossing's commit, so nothing comes between the two.
import { drawnId } from '#shared/world/keys';
import { findGate } from '#shared/world/scene';
import type { GameRoom } from '../game/api.ts';
import type { Game } from '../game/prepare.ts';
import { keyOf } from '../ports/records.ts';
import type { Hooks } from './hooks.ts';
import type { Departure } from './intents.ts';
import type { PlayerHandles } from './player-handle.ts';

interface Given {
  game: Game;
  hooks: Hooks;
  room: GameRoom;
  handles: PlayerHandles;
}

/** Thrown, so that what the others of a group have paid is undone. */
class Refused extends Error {}

/** Every player who leaves pays, or none does. Returns the reason, if the game refuses. */
export function takeTolls(
  { game, hooks, room, handles }: Given,
  { leavers, trip }: Departure,
): string | undefined {
  const { onCross } = game.definition;
  const { cause } = trip.cue;
  // The dead and the returning have nowhere else to go.
  const asked = cause === 'gate' || cause === 'script' || cause === 'friend';
  const visits = leavers.flatMap(({ player }) => player.visit ?? []);
  if (!onCross || !asked || trip.forced || visits.length === 0) return undefined;

  const about = {
    room,
    cause,
    to: drawnId(trip.scene),
    key: trip.room && keyOf(trip.room),
    gate: findGate(room.scene, trip.gate ?? ''),
  };
  const payAll = () => {
    for (const visit of visits) {
      room.update((edit) => {
        const answer = onCross({ ...about, player: handles.of(visit), edit });
        if (typeof answer === 'string') throw new Refused(answer);
        return answer;
      });
    }
    return true;
  };
  const payers = visits.map(({ player }) => player);
  return handles.whilePaying(payers, () =>
    hooks.reason('onCross', payers[0]?.id, () => {
      try {
        return hooks.journal.run(payAll);
      } catch (error) {
        if (error instanceof Refused) return error.message;
        throw error;
      }
    }),
  );
}

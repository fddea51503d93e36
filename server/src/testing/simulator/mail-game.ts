// Any of the other games, with coins that also travel by mail. Each letter holds one coin.
import { z } from 'zod';
import type { AnyGame } from '../../game/define-game.ts';
import { CLUB, INN } from './key-play.ts';
import { PLANNED } from './troubled-game.ts';

export const ERRANDS = ['gift', 'letter', 'timer', 'cancel', 'pot', 'prize'] as const;

const players = ['p1', 'p2', 'p3', 'p4'];
const pick = (room, items) => items[Math.floor(room.random() * items.length)];
/** For parties, `b` is private and has no such address. */
const SHARED = [{ scene: 'a' }, { scene: 'c' }];
const KEYED = [{ scene: 'a' }, { scene: 'b', key: INN }, { scene: 'c', key: CLUB }];

/** Numbered, so that the world's data can tell whether each player's come in order. */
function payPot(edit, player, to?: string) {
  edit(player).coins--;
  edit(player).sent = (player.data.sent ?? 0) + 1;
  edit.global({ from: player.id, number: edit(player).sent, to });
}

const errands = {
  gift(edit, room, player) {
    edit(player).coins--;
    edit.give(pick(room, players), 'coin');
  },
  letter(edit, room, _player, addresses) {
    edit(room).chest--;
    edit.post(pick(room, addresses), 'coin', pick(room, [0, 0, 1, 2]));
  },
  // A timer that is replaced hands its coin on.
  timer(edit, room) {
    if (!room.data.waiting) edit(room).chest--;
    edit(room).waiting = room.random() + 1;
    edit.post(room, 'timer', edit(room).waiting, { after: room.random() * 0.3, key: 'timer' });
  },
  cancel(edit, room) {
    if (room.data.waiting) edit(room).chest++;
    edit(room).waiting = 0;
    edit.cancel('timer');
  },
  pot: (edit, _room, player) => payPot(edit, player),
  prize: (edit, room, player) => payPot(edit, player, pick(room, players)),
};

export function withMail(game: AnyGame): AnyGame {
  const addresses = game.keys ? KEYED : SHARED;
  return {
    ...game,
    global: {
      schema: z.object({
        pot: z.int().default(0),
        count: z.int().default(0),
        last: z.record(z.string(), z.int()).default({}),
      }),
      changes: {
        schema: z.object({ from: z.string(), number: z.int(), to: z.string().optional() }),
        apply(data, { from, number, to }, send) {
          if (number !== (data.last[from] ?? 0) + 1)
            data.wrong = `${from}'s change ${number} came out of turn`;
          data.last[from] = number;
          data.count++;
          if (to) send.give(to, 'coin');
          else data.pot++;
        },
      },
    },
    mail: {
      coin: {
        schema: z.int(),
        handle({ room, payload: hops }) {
          room.update((edit) =>
            hops > 0 ? edit.post(pick(room, addresses), 'coin', hops - 1) : edit(room).chest++,
          );
          if (room.random() < 0.1) throw PLANNED;
        },
      },
      timer: {
        schema: z.number(),
        handle: ({ room, payload }) =>
          room.update((edit) => {
            if (payload !== room.data.waiting)
              edit(room).wrong = 'a timer that was cancelled has arrived';
            edit(room).waiting = 0;
            edit(room).chest++;
          }),
      },
    },
    messages: {
      ...game.messages,
      errand: {
        schema: z.enum(ERRANDS),
        handle: ({ room, player, payload }) =>
          room.update((edit) => errands[payload](edit, room, player, addresses)),
      },
    },
    onTick(context) {
      const { room } = context;
      room.update((edit) => (edit(room).seen = room.global.count));
      game.onTick?.(context);
    },
    onCross({ room, player, edit }) {
      edit(player).tolls = (player.data.tolls ?? 0) + 1;
      payPot(edit, player);
      return room.random() < 0.05 ? 'toll' : undefined;
    },
  };
}

// What `waygate serve` plays when it is given no world. It uses the public API alone.
import { z } from 'zod';
import { defineGame, patrol } from '../index.ts';
import { world } from './world.ts';

const SMALL = { width: 0.6, height: 0.6 };

export default defineGame({
  world,
  player: {
    schema: z.object({ coins: z.int().default(0), key: z.boolean().default(false) }),
    sync: { coins: 'room', key: 'owner' },
  },
  room: { schema: z.object({ taken: z.array(z.string()).default([]) }) },
  rules: { key: ({ player }) => player.data.key },
  entities: {
    coin: {
      size: SMALL,
      exists: ({ room, id }) => !room.data.taken.includes(id),
      onTouch: ({ room, player, entity }) =>
        room.update((edit) => {
          edit(room).taken.push(entity.id);
          edit(player).coins++;
        }),
    },
    // It stays where it is, since everyone needs one.
    key: {
      size: SMALL,
      onTouch({ room, player }) {
        if (player.data.key) return;
        room.update((edit) => {
          edit(player).key = true;
        });
      },
    },
    crawler: {
      size: { width: 0.9, height: 0.6 },
      onTick: patrol(2),
      onTouch: ({ room, player }) => room.travel(player, 'checkpoint'),
    },
  },
});

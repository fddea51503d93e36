// The rules. This runs on the server, and decides everything.
import { defineGame } from 'waygate/server';
import { z } from 'zod';
import { world } from './world.ts';

export default defineGame({
  world,
  browser: new URL('browser.ts', import.meta.url),
  // Both are saved. Every field needs a default.
  player: {
    schema: z.object({ coins: z.int().default(0) }),
    sync: { coins: 'owner' },
  },
  room: { schema: z.object({ taken: z.array(z.string()).default([]) }) },
  entities: {
    coin: {
      exists: ({ room, id }) => !room.data.taken.includes(id),
      onTouch: ({ room, player, entity }) =>
        room.update((edit) => {
          edit(room).taken.push(entity.id);
          edit(player).coins++;
        }),
    },
  },
});

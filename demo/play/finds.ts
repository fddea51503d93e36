// What a hero lights, takes and breaks. All of it is noted on the player, and stays for the next.
import { BLOWS, HEARTS, STARS } from '../contract.ts';
import type { Thing } from './data.ts';
import { cue, send } from './stagecraft.ts';
import { tell } from './talk.ts';

function collected(list: 'lamps' | 'stars', name: 'lamp' | 'star'): Thing {
  return {
    onTouch({ room, player, entity }) {
      if (player.data[list].includes(entity.id)) return;
      room.update((edit) => edit(player)[list].push(entity.id));
      cue(player, name, entity);
    },
  };
}

export const lamp = collected('lamps', 'lamp');
export const star = collected('stars', 'star');

/** Tiles above a bench that count as passing it, so that nobody jumps over a checkpoint. */
const OVER_BENCH = 5;

export const bench: Thing = {
  onTick({ room, entity }) {
    for (const player of room.players) {
      const { hero, data } = player;
      const above = (entity.y - hero.y) / room.scene.tile;
      if (Math.abs(hero.x - entity.x) > entity.width / 2 || above < 0 || above >= OVER_BENCH)
        continue;
      if (data.bench === entity.id && data.hearts === HEARTS) continue;
      room.update((edit) => Object.assign(edit(player), { bench: entity.id, hearts: HEARTS }));
      player.setCheckpoint({ scene: room.scene.id, marker: entity.id });
      cue(player, 'bench', entity);
    }
  },
};

/** Their scene has a copy for each player, so they can be as whole as that player has left them. */
export const planks: Thing = {
  onTick({ room, entity }) {
    const hits = [...room.players, ...room.arriving][0]?.data.planks;
    if (hits === undefined || hits === entity.data.hits) return;
    if (hits < BLOWS) entity.data = { hits };
    else entity.remove();
  },
  onInteract({ room, player, entity }) {
    room.update((edit) => edit(player).planks++);
    cue(player, player.data.planks < BLOWS ? 'knock' : 'break', entity);
  },
};

export const key: Thing = {
  onTouch({ room, player, entity }) {
    if (player.data.key) return;
    room.update((edit) => (edit(player).key = true));
    cue(player, 'key', entity);
    send(player, 'say', { text: 'The key to the east gate. Now, back up the well.' });
  },
};

export const ember: Thing = {
  async onTouch(touch) {
    const { room, player, entity } = touch;
    if (player.data.ember) return;
    const missing = STARS - player.data.stars.length;
    if (missing > 0) return tell(touch, `The ember sleeps. Stars still to find: ${missing}.`);
    room.update((edit) => (edit(player).ember = true));
    cue(player, 'ember', entity);
    // If this is refused, the dream's own door still leads out.
    await room.travel(player, {
      scene: 'shrine',
      gate: 'door_dream',
      effect: 'fade-white',
      effectSeconds: 2,
      delay: 1,
      look: 'dream',
      audio: { atmosphere: 0.6, environment: 0.1, music: 0.7 },
    });
  },
};

// The Lamplighter's half in the browser: how everything looks and sounds.
import { defineBrowserGame } from 'waygate/pixi';
import type { Messages, Progress } from '../contract.ts';
import { beacon } from './beacon.ts';
import { bench, ember, key, lamp, planks, sign, star } from './finds.ts';
import { crawler, gloam, soot } from './foes.ts';
import { folk } from './folk.ts';
import { apprentice } from './hero.ts';
import { showProgress } from './hud.ts';
import { crate, pan, portcullis } from './pulley.ts';
import { roomLook } from './room.ts';
import { room, story } from './story.ts';
import { STYLE } from './style.ts';

document.head.append(Object.assign(document.createElement('style'), { textContent: STYLE }));

export default defineBrowserGame({
  title: 'The Lamplighter',
  titleScene: 'title',
  hero: apprentice,
  entities: {
    ...{ lamp, bench, sign, folk, planks, key, star, ember, beacon },
    ...{ crawler, soot, gloam, pan, portcullis, crate },
  },
  room: roomLook,
  gateMarks: false,
  messages: {
    say: (payload) => room.say?.(payload as Messages['say']),
    cue: (payload) => room.cue?.(payload as Messages['cue']),
    fireworks: (payload) => room.fireworks?.(payload as Messages['fireworks']),
  },
  hud(element, { player }) {
    story.progress = player;
    // It is empty until the room has sent it.
    if (player.lamps) showProgress(element, player as unknown as Progress);
  },
  refusals: {
    planks: 'Planks bar the way. Strike them with your lantern.',
    'needs-key': 'The east gate is locked.',
    portcullis: 'The portcullis is down. Something must weigh on the scale.',
    'needs-ember': 'It is too dark in there without an ember.',
    fighting: 'Not while the Gloam is awake.',
  },
});

// All that belongs to a room as a whole: its weather, its sparks and its words.
import { type Figure, type Look, type SeenRoom } from 'waygate/pixi';
import { BANG, CUES, shell } from './cues.ts';
import { type Apprentice, apprentice } from './hero.ts';
import { group } from './parts.ts';
import { span } from './pulley.ts';
import { sound } from './sounds.ts';
import { Speech } from './speech.ts';
import { room, story } from './story.ts';
import { weather } from './weather.ts';

/** About as long as a shell climbs. */
const CLIMB_SECONDS = 0.8;

export const roomLook: Look<SeenRoom> = (first, { tile, audio, burst }) => {
  const { scene } = first;
  const figures = [weather(first), ...(scene.kind === 'menu' ? [watcher(tile)] : [])];
  const speech = new Speech();
  const view = group(...span(scene), ...figures.map((figure) => figure.view));
  view.on('destroyed', () => speech.remove());

  room.say = (line) => speech.say(line, scene);
  room.cue = ({ name, x, y }) => {
    const cue = CUES[name];
    sound(audio, cue.sound);
    burst(cue.sparks, { x, y: y - cue.rise * tile });
    if (name === 'hurt') story.hurtAt = performance.now();
    if (['knock', 'break', 'strike', 'lamp', 'beacon'].includes(name))
      story.swungAt = performance.now();
  };
  room.fireworks = (launch) => {
    sound(audio, BANG, CLIMB_SECONDS);
    burst(shell(launch), launch);
  };
  return {
    view,
    update(seen, seconds) {
      for (const figure of figures) figure.update?.(seen, seconds);
      speech.update(view, seconds);
    },
  };
};

/** On the title, the apprentice looks out from the inn's roof. */
function watcher(tile: number): Figure<SeenRoom> {
  const still: Apprentice = {
    name: 'Wick',
    own: true,
    pose: 'idle',
    poseProgress: 0,
    vx: 0,
    vy: 0,
    data: {},
  };
  const figure = apprentice(still, { tile });
  figure.view.position.set(12.5 * tile, 9 * tile);
  return { view: figure.view, update: (_seen, seconds) => figure.update?.(still, seconds) };
}

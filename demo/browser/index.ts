import { defineBrowserGame } from 'waygate/pixi';
import type { Messages } from '../contract.ts';

export default defineBrowserGame({
  title: 'The Lamplighter',
  titleScene: 'title',
  messages: { say: (payload, play) => play.say((payload as Messages['say']).text) },
});

// The page at /effects.
import { messageOf } from '#shared/errors';
import { byId } from './dom.ts';
import { showEffects } from './effect-player.ts';
import { showParticleEditor } from './particle-editor.ts';
import { showPlainFrame } from './plain.ts';

async function show(query: URLSearchParams): Promise<void> {
  if (query.has('plain')) return showPlainFrame(query);
  byId('gallery', HTMLElement).hidden = false;
  await showEffects(query);
  await showParticleEditor();
}

show(new URLSearchParams(location.search)).then(
  () => document.body.setAttribute('data-ready', ''),
  (error: unknown) => {
    byId('gallery', HTMLElement).hidden = true;
    byId('failure', HTMLElement).textContent = messageOf(error);
    document.body.setAttribute('data-error', '');
  },
);

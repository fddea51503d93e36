import { defineWorld } from '#shared/world/define-world';
import type { DirectorScene } from '../director/scene.ts';
import type { Viewport } from './camera.ts';
import { Scenery } from './scenery/scenery.ts';
import { Vista } from './scenery/vista.ts';

const MAP = `
  ########################################
  #########......############....#########
  #####..............####...........######
  ###..................................###
  ##....................................##
  ........................................
  ........................................
  ........................................
  ......---.......................---.....
  ........................................
  ####..................................##
  ######........@....................#####
  ###########..######~~~~~~####...########
  ###################~~~~~~###############
  ########################################`;

/** The scene behind the title menu. It is the client's alone, and has no room. */
export function titleScene(screen: Viewport): DirectorScene {
  const [scene] = defineWorld({ scenes: { menu: { map: MAP, kind: 'menu' } } }).scenes.values();
  if (!scene) throw new Error('the title has no scene');
  const vista = new Vista();
  vista.scenery = new Scenery(scene, false);
  const middle = { x: scene.width / 2, y: scene.height / 2 };
  return {
    view: vista.view,
    update: (seconds) => vista.update(scene, screen, middle, seconds),
    cleanup: () => vista.destroy(),
  };
}

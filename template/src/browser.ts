// The looks. This is bundled into the page, and decides nothing.
import { Graphics } from 'pixi.js';
import { defineBrowserGame } from 'waygate/pixi';

export default defineBrowserGame({
  title: 'My Game',
  entities: {
    coin({ height }) {
      const view = new Graphics()
        .circle(0, -height / 2, height / 4)
        .fill('gold')
        .stroke('peru');
      return { view, update: () => (view.scale.x = Math.cos(performance.now() / 300)) };
    },
  },
  hud(element, { player }) {
    element.textContent = `Coins: ${Number(player.coins ?? 0)}`;
  },
});

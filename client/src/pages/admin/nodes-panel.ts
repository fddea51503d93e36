import type { AdminNode } from '#shared/admin';
import { button, confirmed, count, element, html, liveList, type Row, write } from './dom.ts';
import { type Commands, colourOf, labelOf, type View } from './view.ts';

type Card = AdminNode & { colour: string };

export function nodesPanel(commands: Commands): (view: View) => void {
  let ready: AdminNode[] = [];

  async function drain(node: AdminNode): Promise<void> {
    const consequence = ready.some(({ id }) => id !== node.id)
      ? 'Its players move to the other nodes, and its process ends.'
      : 'No other node is ready. Its players are saved, and wait until a node is started.';
    if (!(await confirmed(`Drain ${labelOf(node)}?`, consequence, 'Drain'))) return;
    await commands.act(`nodes/${node.id}/drain`, {}, `${labelOf(node)} is draining.`);
  }

  function card(node: Card): Row<Card> {
    const [state, load, ids] = [html('span', 'state'), html('p'), html('p', 'dim code')];
    const action = button('Drain', () => drain(node));
    const head = html('div', 'row', html('strong', '', labelOf(node)), state, action);
    const item = html('li', 'card', head, load, ids);
    return {
      element: item,
      update(now) {
        item.dataset.state = now.state;
        item.style.setProperty('--node', now.colour);
        action.disabled = now.state === 'draining' || now.state === 'silent';
        write(state, now.state.replace('-', ' '));
        const rooms =
          now.state === 'silent' ? 'at its last renewal' : `in ${count(now.rooms.length, 'room')}`;
        write(load, `${count(now.players, 'player')} ${rooms}`);
        write(ids, `${now.id} · world ${now.world.slice(0, 8)}`);
      },
    };
  }

  const showCards = liveList<Card>(element('#nodes'), ({ id }) => id, card);
  return ({ cluster: { nodes } }) => {
    ready = nodes.filter(({ state }) => state === 'ready');
    showCards(nodes.map((node, i) => ({ ...node, colour: colourOf(i) })));
    const total = (of: (node: AdminNode) => number) => nodes.reduce((sum, n) => sum + of(n), 0);
    const totals = [
      count(
        total(({ players }) => players),
        'player',
      ),
      count(
        total(({ rooms }) => rooms.length),
        'room',
      ),
      count(nodes.length, 'node'),
    ];
    write(element('#totals'), totals.join(' · '));
  };
}
